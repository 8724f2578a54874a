"""Numbers and dates as people type or paste them, in half-width or full-width characters."""

import math
import re
import unicodedata
from contextlib import suppress
from datetime import datetime
from typing import Any

from crestline.errors import CrestlineError
from crestline.i18n import msg

_SEPARATED = r"([12]\d{3})[-/.年 ](\d\d?)[-/.月 ](\d\d?)日?"
_COMPACT = r"([12]\d{3})(\d\d)(\d\d)"
_CLOCK = r"[ T]+(\d\d?):(\d\d)(?::(\d\d))?"
_MOMENT = re.compile(f"(?:{_SEPARATED}|{_COMPACT})(?:{_CLOCK})?")
_AS_TYPED = str.maketrans({"。": ".", "−": "-", "–": "-", "—": "-", "_": " "})  # Python would read 1_0 as 10


def _plain(text: str) -> str:
    return unicodedata.normalize("NFKC", text).translate(_AS_TYPED).strip()


def typed_number(text: str) -> float:
    with suppress(ValueError):
        value = float(_plain(text))
        if math.isfinite(value):
            return value
    raise CrestlineError(msg("{text} is not a number. Use a point for decimals.", text=text))


def typed_moment(text: str) -> datetime:
    """Year first, so that no date has two meanings. The time of day may be left out."""
    typed = _MOMENT.fullmatch(_plain(text))
    if typed:
        numbers: list[Any] = [int(part) for part in typed.groups() if part]  # from the year down
        with suppress(ValueError):
            return datetime(*numbers)
    raise CrestlineError(msg("“{text}” is not a date. Type it year first, as 2024-03-15.", text=text))
