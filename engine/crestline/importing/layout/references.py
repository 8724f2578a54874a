"""Columns, rows and cells as a spreadsheet's user writes them, and as numbers counted from 0."""

import re
from collections.abc import Iterable

import numpy as np

from crestline.arrays import stretches
from crestline.importing.grid import letters

MOST_LINES = 20_000  # in one reference


def _number(line: str) -> int:
    if line.isdecimal():
        return int(line) - 1
    return sum((ord(letter) - ord("A") + 1) * 26**place for place, letter in enumerate(reversed(line))) - 1


def are_rows(text: str) -> bool:
    return text[:1].isdecimal()


def is_cell(text: str) -> bool:
    return bool(re.fullmatch(r"[A-Z]+\d+", text))


def lines_in(text: str) -> tuple[int, ...]:
    """The columns in B,D:F or the rows in 1:3, in the order written."""
    lines: list[int] = []
    for part in filter(None, text.split(",")):
        ends = sorted(map(_number, part.split(":")))
        lines += range(ends[0], min(ends[-1] + 1, ends[0] + MOST_LINES))
    return tuple(dict.fromkeys(lines))


def cell_in(text: str) -> tuple[int | None, int | None]:
    """The row and the column in B7; either may be left out."""
    column, row = re.findall(r"^([A-Z]*)(\d*)", text)[0]
    return _number(row) if row else None, _number(column) if column else None


def area_in(text: str, height: int, width: int) -> tuple[range, range]:
    """The rows and columns of A3:F40, within a sheet of this size. An end that is left out is the sheet's."""
    first, _, last = text.partition(":")
    top, left = cell_in(first)
    bottom, right = cell_in(last)
    rows = range(top or 0, height if bottom is None else min(bottom + 1, height))
    return rows, range(left or 0, width if right is None else min(right + 1, width))


def written(lines: Iterable[int], as_rows: bool) -> str:
    chosen = list(lines)
    mask = np.zeros(max(chosen, default=-1) + 1, bool)
    mask[chosen] = True
    spans = (dict.fromkeys(span) for span in stretches(mask))
    return ",".join(":".join(str(end + 1) if as_rows else letters(end) for end in span) for span in spans)
