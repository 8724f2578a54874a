"""The rows above a table, and what each one is: a title, headings, a fact about each column, or something to skip."""

import re
from dataclasses import dataclass, replace
from enum import Enum, auto

import numpy as np

from crestline.importing import words
from crestline.importing.grid import BLANK, DATE, NUMBER, ORDINAL, TEXT
from crestline.importing.layout.table import Marks, SheetTable
from crestline.importing.spelling import normal

DEEPEST = 30  # header rows
LONGEST_HEADING = 30  # characters; a lone longer text is a title

RowTexts = dict[int, str]  # by column


class RowKind(Enum):
    TITLE = auto()
    HEADINGS = auto()
    FACTS = auto()  # such as each column's elevation
    SUMMARY = auto()  # limits or initial values
    UNDATED = auto()  # numbers with no date
    OTHER = auto()


@dataclass(frozen=True)
class HeaderRow:
    index: int
    written: RowTexts
    cells: RowTexts  # with merged cells filled in
    label: str  # its text over the axis, or the nearest before that
    kind: RowKind = RowKind.OTHER
    fact: str = ""  # the key of `words.ATTRIBUTES` that it gives
    is_main: bool = False  # it heads the axis, or failing that is the last with words


def header_rows(table: SheetTable) -> tuple[list[HeaderRow], list[list[str]]]:
    """The rows, and the titles that lie across them where the dates run across the columns."""
    sheet = table.sheet
    left, right = table.columns.start, table.columns.stop
    written = {}
    for row in table.header[-DEEPEST:]:
        filled = (left + np.flatnonzero(sheet.kinds[row, left:right])).tolist()
        if cells := {column: text for column in filled if (text := sheet.text(row, column))}:
            written[row] = cells
    crossing = _crossing_titles(table, written) if sheet.across else []
    preamble = [[cells[column] for cells in written.values() if column in cells] for column in crossing]
    if crossing:
        written = {row: {c: text for c, text in cells.items() if c not in crossing} for row, cells in written.items()}
        written = {row: cells for row, cells in written.items() if cells}
    if table.marks:
        titles = written.keys() - {*table.marks.heading_rows, table.marks.name_row, table.marks.unit_row}
    else:
        titles = {row for row, cells in written.items() if _is_title(table, row, cells)}
    filled_in = _unmerged(
        table, {row: _with_surveys_named(table, row, written[row], row in titles) for row in written}, titles
    )
    rows = [
        HeaderRow(row, written[row], cells, _label(table, cells), RowKind.TITLE if row in titles else RowKind.OTHER)
        for row, cells in filled_in.items()
    ]
    return _classified(table, rows), preamble


def _crossing_titles(table: SheetTable, written: dict[int, RowTexts]) -> list[int]:
    """The columns before the dates, except one that heads the names."""

    def heads_names(column: int) -> bool:
        return table.sheet.kinds[table.body.start, column] != BLANK and any(
            words.heads(words.NAME, cells.get(column, "")) and table.axis not in cells for cells in written.values()
        )

    return [column for column in range(table.columns.start, table.axis) if not heads_names(column)]


def _label(table: SheetTable, cells: RowTexts) -> str:
    return next((cells[c] for c in range(table.axis, table.columns.start - 1, -1) if c in cells), "")


def _is_title(table: SheetTable, row: int, cells: RowTexts) -> bool:
    """A line of text over the table, or a row of "key: value" notes."""
    if row == table.header[-1] and len(cells) > 1 and words.heads(words.DATE, cells.get(table.axis, "")):
        return False
    texts = [normal(text) for column, text in cells.items() if table.sheet.kinds[row, column] == TEXT]
    if sum(":" in words.split_unit(text)[0] and not text.startswith("Unnamed") for text in texts) * 3 >= len(cells):
        return True
    return _alternates(table, row, cells) or _is_lone_text(table, row, cells) or _is_lone_note(table, row, cells)


def _alternates(table: SheetTable, row: int, cells: RowTexts) -> bool:
    """Known labels, each with its value in the next cell, above the row that heads the axis."""
    known = [bool(words.attribute(text) or words.NOTE.search(words.bare(text))) for text in cells.values()]
    if sum(known[::2]) < 2 or any(known[1::2]) or not known[0]:
        return False
    pattern = words.DATE if table.survey is None else words.NAME
    return any(words.heads(pattern, table.sheet.text(r, table.axis)) for r in range(row + 1, table.header.stop))


def _is_lone_text(table: SheetTable, row: int, cells: RowTexts) -> bool:
    if len(cells) != 1:
        return False
    ((column, text),) = cells.items()
    merges = table.sheet.merges
    covers = any(top == row and left == column and right > table.axis for top, left, _, right in merges)
    return (column <= table.axis and (covers or not words.heads(words.DATE, text))) or len(text) > LONGEST_HEADING


def _is_lone_note(table: SheetTable, row: int, cells: RowTexts) -> bool:
    """A label with one value beside it, over a wider table."""
    first = min(cells)
    if list(cells) != [first, first + 1] or first > table.axis or row == table.header[-1]:
        return False
    numbers = (
        table.sheet.kinds[table.body.start : table.body.start + 200, table.axis + 1 : table.columns.stop] == NUMBER
    )
    spans = any(top == row and left == first + 1 and right > left for top, left, _, right in table.sheet.merges)
    return bool(numbers.any(axis=0).sum() > 1 and not spans and not words.heads(words.DATE, cells[first]))


def _with_surveys_named(table: SheetTable, row: int, cells: RowTexts, is_title: bool) -> RowTexts:
    """A daily sheet may head two columns with the last survey's date and this one's."""
    if table.survey is None or is_title:
        return cells
    sheet = table.sheet
    dated = [column for column in cells if column > table.axis and sheet.kinds[row, column] == DATE]
    if len(dated) == len(cells) > 1:
        return {column: "current" if sheet.values[row, column] == table.survey else "previous" for column in dated}
    return cells


def _unmerged(table: SheetTable, rows: dict[int, RowTexts], titles: set[int]) -> dict[int, RowTexts]:
    filled = {row: dict(cells) for row, cells in rows.items()}
    for top, left, bottom, right in table.sheet.merges:
        reaches_headings = table.marks and any(top <= row <= bottom for row in table.marks.heading_rows)
        if top in filled and (top not in titles or reaches_headings) and (text := filled[top].get(left)):
            for row in filled.keys() & range(top, min(bottom + 1, table.header.stop)):
                filled[row] |= dict.fromkeys(range(left, min(right + 1, table.columns.stop)), text)
    return filled


def _main_row(table: SheetTable, rows: list[HeaderRow]) -> HeaderRow | None:
    """The row that heads the axis; failing that, the last one with words over the readings."""
    patterns = (words.DATE, words.ELAPSED, words.SURVEY)
    if table.survey is not None or table.sheet.across:
        patterns = (words.NAME, words.ATTRIBUTES["depth"], words.DATE)
    for pattern in patterns:
        for row in reversed(rows):
            if words.heads(pattern, row.cells.get(table.axis, "")):
                return row
    rows = [row for row in rows if not words.SUMMARY.search(words.bare(row.label))]
    for row in reversed(rows):
        worded = any(table.sheet.kinds[row.index, c] in (TEXT, ORDINAL) for c in row.cells if c != table.axis)
        beyond = [text.strip("()[]") for column, text in row.cells.items() if column > table.axis]
        # Where the dates come last, the headings are all before them.
        if worded and (not all(map(words.UNIT.fullmatch, beyond)) or table.axis == table.columns[-1]):
            return row
    # Numbers over the readings are headings unless they stand by a date that could not be read.
    return next((row for row in rows if not re.search(r"\d", row.label)), None)


def _captions(table: SheetTable) -> int | None:
    """Under dates across the columns may come a row of further headings, such as "change" and "cumulative"."""
    under = table.sheet.kinds[table.body.start : table.body.stop, table.axis + 1 : table.axis + 2]
    return table.axis + 1 if table.sheet.across and (under == TEXT).any() and not (under == NUMBER).any() else None


def _classified(table: SheetTable, rows: list[HeaderRow]) -> list[HeaderRow]:
    main = _main_row(table, [row for row in rows if row.kind != RowKind.TITLE])
    captions = _captions(table)
    classified = []
    fact = ""
    for row in rows:
        if captions is not None and words.heads(words.NAME, row.cells.get(captions, "")):  # it heads the names
            row = replace(row, cells={column: text for column, text in row.cells.items() if column != captions})
        over_readings = [column for column in row.cells if column > table.axis and column != captions]
        numeric = all(table.sheet.kinds[row.index, column] in (NUMBER, BLANK) for column in over_readings)
        continues_chainage = fact == "chainage" and numeric and not row.label
        fact = fact if continues_chainage else words.attribute(row.label)
        row = replace(row, fact=fact, is_main=main is not None and row.index == main.index)
        if row.kind != RowKind.TITLE:
            kind = _kind(table, row, main, numeric) if main else RowKind.TITLE
            row = _as_marked(replace(row, kind=kind), table.marks) if table.marks else replace(row, kind=kind)
        classified.append(row)
    return classified


def _kind(table: SheetTable, row: HeaderRow, main: HeaderRow, numeric: bool) -> RowKind:
    axis = table.axis
    heads_axis = row.is_main or (axis in main.cells and row.cells.get(axis) == main.cells[axis])
    below_main = row.index > main.index
    summary = words.SUMMARY.search(words.bare(row.label))
    if heads_axis and (table.survey is not None or axis in row.cells) and not (row.fact and table.sheet.across):
        return RowKind.HEADINGS
    if row.fact:
        return RowKind.FACTS
    if below_main and summary:
        return RowKind.SUMMARY
    if below_main and numeric:
        return RowKind.UNDATED
    if row.is_main or not (row.label or numeric) or (below_main and not words.OTHER_DATE.search(row.label)):
        return RowKind.HEADINGS
    if summary:
        return RowKind.SUMMARY
    return RowKind.TITLE if sum(column > axis for column in row.cells) < 2 else RowKind.OTHER


def _as_marked(row: HeaderRow, marks: Marks) -> HeaderRow:
    if row.index == marks.name_row:
        return replace(row, kind=RowKind.FACTS, fact="name")
    if row.index == marks.unit_row:
        return replace(row, kind=RowKind.FACTS, fact="unit")
    return row if row.kind in (RowKind.FACTS, RowKind.SUMMARY) else replace(row, kind=RowKind.HEADINGS)
