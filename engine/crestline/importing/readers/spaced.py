"""Text whose cells are parted by spaces, where a missing reading leaves no mark but its gap."""

import re
from collections.abc import Iterable, Iterator

from crestline.errors import CrestlineError
from crestline.i18n import msg
from crestline.importing import words

_DAY = r"\d+[-/.]\d+[-/.]\d+"
_CELL = r'"([^"]*)"|((?:{joined}\d+:\S+(?: [AP]M\b)?|\S+)(?: [(\[]\S*[)\]])?)'
_DATED = re.compile(rf'\s*"?(?:{_DAY}|\d{{4}}年|\d{{8}})')
_NUMBER = re.compile(r"[-+]?[\d.,]+")


def _heading(file: str, number: int, line: str, row: list[str], width: int) -> list[str]:
    """A heading line with more words than there are columns."""
    if (
        ":" in line
        or "：" in line
        or _DATED.match(row[1])
        or all(words.REMARK.search(words.bare(word)) for word in row[width:])
    ):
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


def spaced_rows(file: str, head: list[str], lines: Iterable[str]) -> Iterator[list[str]]:
    """A date and its time are one cell, unless the heading gives each a word."""
    apart = any(
        words.heads(words.DATE, first) and words.heads(words.DATE, second)
        for line in head
        for first, second in zip(line.split()[:4], line.split()[1:], strict=False)
    )
    cell = re.compile(_CELL.format(joined="" if apart else f"(?:{_DAY} +)?"))
    dated = [list(cell.finditer(line)) for line in head if _DATED.match(line)]
    width = max((at + 1 for row in dated for at, found in enumerate(row) if _NUMBER.fullmatch(found[0])), default=0)
    longest = max(map(len, dated), default=0)
    full = [row[:width] for row in dated if len(row) >= width]
    aligned = any("  " in row[0].string[row[0].end() : row[-1].end()] for row in full if row)
    starts, ends = (
        {edges.pop(): at for at in range(width) if len(edges := {row[at].span()[side] for row in full}) == 1}
        for side in (0, 1)
    )
    for number, line in enumerate(lines, 1):
        row = [quoted or bare for quoted, bare in cell.findall(line)]
        if number <= len(head) and row and words.heads(words.DATE, row[0]) and len(row) > longest > 0:
            row = _heading(file, number, line, row, longest)
        elif 1 < len(row) < width and _DATED.match(line) and any(map(_NUMBER.fullmatch, row[1:])):
            places, end = [0], 0
            for at, found in enumerate(cell.finditer(line)):
                if at and aligned:
                    places.append(ends.get(found.end(), starts.get(found.start(), 0)))
                elif at:
                    places.append(places[-1] + found.start() - end)
                end = found.end()
            if places != sorted(set(places)) or places[-1] >= width:
                raise CrestlineError(
                    msg(
                        "{file}, line {line}: a reading is missing, and the spaces do not show which. "
                        "Put a dash in its place.",
                        file=file,
                        line=number,
                    )
                )
            placed = dict(zip(places, row, strict=True))
            row = [placed.get(at, "") for at in range(width)]
        yield row
