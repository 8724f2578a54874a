"""Spreadsheets store a date as a serial number. Only the way it is shown tells it from any other number."""

import re
from math import isfinite

import numpy as np

from crestline.arrays import Floats
from crestline.importing.grid import CLOCK, DATE, NUMBER, Codes

_LAST_SERIAL = 2_900_000  # near the year 9999, where calendars end
# The format General as Excel and WPS name it in other languages. The libraries see date codes in these names.
_GENERAL = re.compile(
    r"G/(?:通用格式|標準|标准|표준)|Standaa?rd|Est[aá]ndar|G[eé]n[eé]r[ae]l|Geral|Genel|Allmänt|Yleinen|Normál"
    r"|V[sš]eobecn|Obecn|Ogólny|Основной|Общий",
    re.IGNORECASE,
)
_LITERAL = re.compile(r'"[^"]*"|\[[^\]]*\]|\\.')


def is_general(number_format: str) -> bool:
    return bool(_GENERAL.search(_LITERAL.sub("", number_format)))


def stored_number(stored: str) -> float | None:
    """A number as a spreadsheet program writes it into markup, whatever the user's language."""
    try:
        number = float(stored)
    except ValueError:
        return None
    return number if isfinite(number) and "_" not in stored else None  # float() takes the id 12_3 for 123


def dates_of(serials: Floats, epoch: float) -> tuple[Codes, Floats]:
    """The kinds and values of numbers that are shown as dates or times."""
    kinds = np.full(serials.shape, NUMBER, np.uint8)
    kinds[(serials >= 0) & (serials < _LAST_SERIAL)] = DATE
    kinds[(serials >= 0) & (serials < 1)] = CLOCK
    return kinds, np.where(kinds == DATE, serials + epoch, serials)
