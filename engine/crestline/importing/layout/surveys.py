"""Tables of one day's readings, whose date is in a title, the sheet's name, a signature block or the file's name."""

import re
from collections.abc import Iterator
from pathlib import PurePath

import numpy as np

from crestline.arrays import Mask
from crestline.importing import spelling, words
from crestline.importing.grid import BLANK, DATE, NUMBER, TEXT
from crestline.importing.layout.sheet import Sheet
from crestline.importing.layout.table import SheetTable
from crestline.settings.mapping import Mapping

SIGNATURE_ROWS = 10  # under a table, in which its date may stand
DOUBTFUL, PLAIN, STATED = range(3)  # how surely a date is the survey's


def _dates_in(text: str, label: str, sheet: Sheet, mapping: Mapping) -> Iterator[tuple[str, float]]:
    """The dates within a text, each with the words before it."""
    start = 0
    for match in spelling.embedded_dates(text):
        written = match[0]
        if written.isdigit():
            written = f"{written[:4]}-{written[4:6]}-{written[6:]}"
        before = words.bare(match.string[start : match.start()])[-16:]
        label = label if before in ("", "~", "至", "到", "to") else before
        if not words.OTHER_DATE.search(label):
            meant = spelling.meanings([written], mapping, lambda _: str(sheet.source))
            yield from ((label, value) for kind, value in meant.values() if kind == DATE)
        start = match.end()


def day_in(sheet: Sheet, rows: range, mapping: Mapping, least: int = DOUBTFUL) -> float | None:
    """The latest of the dates in these rows that are most surely the survey's."""
    ranked = []
    for row in rows:
        label = ""
        signed = False
        labelled_days: list[tuple[str, float]] = []
        for column in np.flatnonzero(sheet.kinds[row]).tolist():
            if sheet.kinds[row, column] == TEXT:
                labelled_days += _dates_in(text := sheet.text(row, column), "", sheet, mapping)
                label = words.bare(text)
                signed = signed or bool(words.SIGNATURE.search(label))
            elif sheet.kinds[row, column] == DATE and not words.OTHER_DATE.search(label):
                labelled_days.append((label, float(sheet.values[row, column])))
        for label, day in labelled_days:
            other = re.search(r"[一-鿿](?:日期|时间)$", label) and not words.heads(words.DATE, label)
            ranked.append((STATED if words.SURVEY_DATE.search(label) else DOUBTFUL if signed or other else PLAIN, day))
    return max(ranked)[1] if ranked and max(ranked)[0] >= least else None


def day_at(sheet: Sheet, row: int, column: int, date_format: str, mapping: Mapping) -> float | None:
    """The date that one cell is, or holds."""
    if not (0 <= row < sheet.kinds.shape[0] and column < sheet.kinds.shape[1]):
        return None
    if date_format:
        return spelling.formatted(sheet.text(row, column), date_format)
    if sheet.kinds[row, column] == DATE:
        return float(sheet.values[row, column])
    return _day_named(sheet, sheet.text(row, column), mapping)


def _day_named(sheet: Sheet, name: str, mapping: Mapping) -> float | None:
    return max((day for _, day in _dates_in(name, "", sheet, mapping)), default=None)


def untitled_day(sheet: Sheet, above: range, below: range, mapping: Mapping) -> float | None:
    """The day of a table whose title does not plainly give it."""
    return (
        sheet.named_day
        or _day_named(sheet, sheet.source.sheet, mapping)
        or day_in(sheet, above, mapping)
        or day_in(sheet, below, mapping)
        or _day_named(sheet, PurePath(sheet.source.file).stem, mapping)
    )


def compares_two(survey: SheetTable, mapping: Mapping) -> bool:
    """Whether a daily sheet states its date, and sets it beside the last survey's in a row of sub-headings."""
    last = survey.sheet.kinds[survey.header[-1]]
    stated = day_in(survey.sheet, survey.header, mapping, STATED)
    return bool(stated and (last == DATE).sum() == (last != BLANK).sum() > 1)


def _name_headings(sheet: Sheet, numbered: Mask) -> Mask:
    """The cells that head a column of names or of depths."""
    everywhere = np.s_[:, :]
    names = sheet.where(lambda text: words.heads(words.NAME, text), everywhere)
    depths = sheet.where(lambda text: words.heads(words.ATTRIBUTES["depth"], text), everywhere)
    # A name with its value beside it is a note, not a heading.
    names &= ((sheet.kinds == TEXT).sum(axis=1) >= 2)[:, None] & ~numbered[:, None]
    names &= ~sheet.where(lambda text: text.strip()[-1] in ":：", everywhere)
    names[:-1][depths[1:].any(axis=1)] = False
    return np.asarray(names | (depths & ~np.asarray(names.any(axis=1))[:, None] & ~numbered[:, None]))


def survey_blocks(sheet: Sheet, mapping: Mapping) -> list[SheetTable]:
    """A row for each point or depth. A table with no date of its own has that of the table above it."""
    headings = _name_headings(sheet, np.asarray((sheet.kinds == NUMBER).any(axis=1)))
    numbered = sheet.rows_with_entries()
    starts = np.flatnonzero(headings.any(axis=1)).tolist()
    blocks = []
    top = 0
    day = None
    dated_by = ""  # where the first table has its date; the others have theirs in the same place
    for row, stop in zip(starts, [*starts[1:], len(headings)], strict=False):
        columns = np.flatnonzero(headings[row]).tolist()
        rows = row + 1 + np.flatnonzero((sheet.kinds[row + 1 : stop, columns[0]] != BLANK) & numbered[row + 1 : stop])
        titled = sheet.where(
            lambda text: ":" in text or "：" in text or words.is_time_heading(text), (rows, columns[0])
        )
        rows = rows[~titled]
        if not len(rows) or (sheet.kinds[rows] == DATE).any(axis=1).mean() > 0.5:
            continue
        above = range(top, rows[0])
        below = range(rows[-1] + 1, min(rows[-1] + 1 + SIGNATURE_ROWS, stop))
        own_day = day_in(sheet, above, mapping, PLAIN)
        if not top:
            dated_by = "title" if own_day else "above" if day_in(sheet, above, mapping) else "elsewhere"
        if not own_day and dated_by != "title":  # between two tables, a signature block belongs to the upper one
            own_day = untitled_day(sheet, above if dated_by == "above" else range(0), below, mapping)
        day = own_day or day
        if day is not None:
            blocks += [SheetTable(sheet, column, above, range(rows[0], rows[-1] + 1), survey=day) for column in columns]
            top = rows[-1] + 1
    return blocks
