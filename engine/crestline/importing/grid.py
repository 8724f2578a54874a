"""A sheet's cells as two arrays, so that millions of them are cheap to search and to send between processes."""

from dataclasses import dataclass
from datetime import datetime, timedelta

import numpy as np
from numpy.typing import NDArray

from crestline.arrays import Floats

Codes = NDArray[np.uint8]
Box = tuple[int, int, int, int]  # top, left, bottom, right; inclusive, from 0

BLANK, NUMBER, TEXT, DATE, CLOCK, ORDINAL, UNSAVED = range(7)
EPOCH = datetime(1970, 1, 1)
EXCEL_EPOCH = -25569.0  # serial number 0, in days since 1970
EPOCH_1904 = EXCEL_EPOCH + 1462


def letters(column: int) -> str:
    return (letters(column // 26 - 1) if column >= 26 else "") + chr(65 + column % 26)


def address(row: int, column: int) -> str:
    return f"{letters(column)}{row + 1}"


def days_of(moment: datetime) -> float:
    return (moment - EPOCH).total_seconds() / 86400


def moment_of(days: float) -> datetime:
    return EPOCH + timedelta(seconds=round(days * 86400))


def date_text(days: float) -> str:
    return str(moment_of(days)).removesuffix(" 00:00:00")


@dataclass(frozen=True, eq=False)
class Grid:
    """`values` holds a NUMBER itself, a DATE as days since 1970, a CLOCK as part of a day, a TEXT's place in `texts`.

    An UNSAVED cell is a formula whose result the file does not hold.
    """

    kinds: Codes
    values: Floats
    texts: list[str]
    merges: tuple[Box, ...] = ()
    strays: tuple[tuple[int, int], ...] = ()  # cells so far from the rest that they were left out

    def text(self, row: int, column: int) -> str:
        kind = self.kinds[row, column]
        value = float(self.values[row, column])
        if kind == TEXT:
            return self.texts[int(value)]
        if kind == NUMBER:
            return f"{value:.15g}"
        if kind == DATE:
            return date_text(value)
        if kind == CLOCK:
            return str(timedelta(seconds=round(value * 86400)))
        return "=" if kind == UNSAVED else ""


class Texts(dict[str, int]):
    """Numbers each distinct text in the order in which it is first looked up."""

    def __missing__(self, text: str) -> int:
        self[text] = place = len(self)
        return place
