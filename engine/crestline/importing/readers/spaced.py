"""Text whose cells are parted by spaces, where a missing reading leaves no mark but its gap."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import pairwise

from crestline.errors import CrestlineError
from crestline.i18n import msg
from crestline.importing import words

_DAY = r"\d+[-/.]\d+[-/.]\d+"
_CELL = r'"([^"]*)"|((?:{joined}\d+:\S+(?: [AP]M\b)?|\S+)(?: [(\[]\S*[)\]])?)'
_DATED = re.compile(rf'\s*"?(?:{_DAY}|\d{{4}}年|\d{{8}})')
_NUMBER = re.compile(r"[-+]?[\d.,]+")


@dataclass(frozen=True)
class _Columns:
    """What the dated lines at the head of a file show of its columns."""

    cell: re.Pattern[str]
    width: int  # up to the last number
    longest: int  # with any remarks after it
    aligned: bool  # padded with spaces, not parted by one each
    starts: dict[int, int]  # the column that always starts at a place in the line
    ends: dict[int, int]


def spaced_rows(file: str, head: list[str], lines: Iterable[str], strict: bool = True) -> Iterator[list[str]]:
    """A line whose cells cannot be placed is refused, or, unless `strict`, given as its words."""
    columns = _columns(head)
    for number, line in enumerate(lines, 1):
        row = [quoted or bare for quoted, bare in columns.cell.findall(line)]
        is_heading = number <= len(head) and row and words.heads(words.DATE, row[0])
        try:
            if is_heading and 0 < columns.longest < len(row):
                row = _heading(file, number, line, row, columns.longest)
            elif 1 < len(row) < columns.width and _DATED.match(line) and any(map(_NUMBER.fullmatch, row[1:])):
                row = _with_gaps(file, number, line, row, columns)
        except CrestlineError:
            if strict:
                raise
        yield row


def _columns(head: list[str]) -> _Columns:
    # A date and its time are one cell, unless the heading gives each a word.
    apart = any(
        words.heads(words.DATE, first) and words.heads(words.DATE, second)
        for line in head
        for first, second in zip(line.split()[:4], line.split()[1:], strict=False)
    )
    cell = re.compile(_CELL.format(joined="" if apart else f"(?:{_DAY} +)?"))
    dated = [list(cell.finditer(line)) for line in head if _DATED.match(line)]
    width = max((at + 1 for row in dated for at, entry in enumerate(row) if _NUMBER.fullmatch(entry[0])), default=0)
    full = [row[:width] for row in dated if len(row) >= width]
    starts = [{row[at].start() for row in full} for at in range(width)]
    ends = [{row[at].end() for row in full} for at in range(width)]
    return _Columns(
        cell,
        width,
        longest=max(map(len, dated), default=0),
        aligned=any("  " in row[0].string[row[0].end() : row[-1].end()] for row in full if row),
        starts={min(places): at for at, places in enumerate(starts) if len(places) == 1},
        ends={min(places): at for at, places in enumerate(ends) if len(places) == 1},
    )


def _heading(file: str, number: int, line: str, row: list[str], width: int) -> list[str]:
    """A heading line with more words than there are columns."""
    is_note = ":" in line or "：" in line or _DATED.match(row[1])
    if is_note or all(words.REMARK.search(words.bare(word)) for word in row[width:]):
        return row
    if len(cells := re.split(r"\s{2,}", line.strip())) == width:
        return cells
    raise CrestlineError(
        msg(
            "{file}, line {line}: the heading has more words than there are columns. "
            "Put names that contain a space in quotation marks.",
            file=file,
            line=number,
        )
    )


def _with_gaps(file: str, number: int, line: str, row: list[str], columns: _Columns) -> list[str]:
    """A dated line with too few cells, each put in its column."""
    places = [0]
    for before, cell in pairwise(columns.cell.finditer(line)):
        if columns.aligned:
            places.append(columns.ends.get(cell.end(), columns.starts.get(cell.start(), 0)))
        else:
            places.append(places[-1] + cell.start() - before.end())  # each space is one column on
    if places != sorted(set(places)) or places[-1] >= columns.width:
        raise CrestlineError(
            msg(
                "{file}, line {line}: a reading is missing, and the spaces do not show which. Put a dash in its place.",
                file=file,
                line=number,
            )
        )
    placed = dict(zip(places, row, strict=True))
    return [placed.get(at, "") for at in range(columns.width)]
