"""The rows and columns that belong to each table, among the other tables and the notes of its sheet."""

import re
from dataclasses import replace

import numpy as np

from crestline.importing import screening, words
from crestline.importing.grid import BLANK, DATE, NUMBER, TEXT
from crestline.importing.layout.sheet import Sheet
from crestline.importing.layout.table import SheetTable

FEW_ROWS = 0.7  # of a table's, which a block of notes does not fill


def bounded(blocks: list[SheetTable]) -> list[SheetTable]:
    """Give each run of dates the columns up to the next one beside it, and the rows up to the next one below."""
    kept = sorted(_with_readings(blocks), key=lambda block: (block.body.start, block.axis))
    tables: list[SheetTable] = []
    for block in kept:
        columns = _columns_of(block, kept)
        stacked = [other for other in kept if other.axis in columns and other is not block]
        above = [other.body.stop for other in (*stacked, *tables) if other.axis in columns]
        below = [other.body.start for other in stacked if other.body.start >= block.body.stop]
        start = _first_row(block, columns)
        stop = _row_after(block, columns, min(below)) if below else len(block.sheet.kinds)
        top = max((row for row in above if row <= start), default=0)
        tables.append(replace(block, header=range(top, start), body=range(start, stop), columns=columns))
    return [
        _apart_from(table, block, tables[at + 1 :]) for at, (table, block) in enumerate(zip(tables, kept, strict=True))
    ]


def _beside(block: SheetTable, blocks: list[SheetTable]) -> set[int]:
    """The axes of the blocks that share rows with this one."""
    rows = block.body
    return {b.axis for b in blocks if b.axis != block.axis and b.header.stop < rows.stop and rows.start < b.body.stop}


def _has_numbers(sheet: Sheet, rows: range, left: int, right: int) -> bool:
    return bool((sheet.kinds[rows.start : rows.stop, left:right] == NUMBER).any())


def _left_edge(sheet: Sheet, axis: int, body: range) -> int:
    """A table's name and counter columns may stand before its dates."""
    above = range(max(body.start - 6, 0), body.start)
    leading = (words.NAME, words.SERIAL, words.SURVEY)
    edge = axis
    while edge and any(words.heads(pattern, sheet.text(row, edge - 1)) for row in above for pattern in leading):
        edge -= 1
    # Over dates across the columns, so may its titles.
    while (
        sheet.across and edge and sheet.kinds[above, edge - 1].any() and not _has_numbers(sheet, body, edge - 1, edge)
    ):
        edge -= 1
    return edge


def _with_readings(blocks: list[SheetTable]) -> list[SheetTable]:
    """Of two columns of dates with no readings between them, or none after them, the second is no table's axis."""
    kept = list(blocks)
    for block in sorted(blocks, key=lambda block: -block.axis):
        sheet = block.sheet
        others = _beside(block, kept)
        before = max((axis for axis in others if axis < block.axis), default=None)
        after = min((axis for axis in others if axis > block.axis), default=sheet.kinds.shape[1])
        if before is not None:
            between = _has_numbers(sheet, block.body, before + 1, _left_edge(sheet, block.axis, block.body))
            if not (between and _has_numbers(sheet, block.body, block.axis + 1, after)):
                kept.remove(block)
    return kept


def _columns_of(block: SheetTable, blocks: list[SheetTable]) -> range:
    sheet = block.sheet
    others = _beside(block, blocks)
    left = _left_edge(sheet, block.axis, block.body) if any(axis < block.axis for axis in others) else 0
    edges = [_left_edge(sheet, axis, block.body) for axis in others if axis > block.axis]
    return range(left, max(min(edges, default=sheet.kinds.shape[1]), block.axis + 1))


def _is_stray_record(block: SheetTable, row: int, columns: range) -> bool:
    """Whether a row next to a table is one of its own that lacks a sound date or, in a survey, a sound reading."""
    sheet = block.sheet
    entry = sheet.text(row, block.axis)
    cells = sheet.kinds[row, columns.start : columns.stop]
    if block.survey is not None and entry:
        return bool(words.CODE.fullmatch(words.bare(entry)) and (cells != BLANK).sum() > 1)
    mistyped = re.match(r"\d+ ?[-/.年月] ?\d", entry)
    return bool((not entry or mistyped) and (cells == NUMBER).any())


def _first_row(block: SheetTable, columns: range) -> int:
    """A first record that lacks its date or its reading may seem to be part of the header.

    That matters in a survey, and where dates run newest first.
    """
    sheet = block.sheet
    start = block.body.start
    rows = slice(start, block.body.stop)
    days = sheet.values[rows, block.axis][sheet.kinds[rows, block.axis] == DATE]
    if block.survey is None and screening.direction(days) >= 0:
        return start
    labels = {row: sheet.text(row, block.axis) for row in block.header[-8:]}
    headings = [row for row, text in labels.items() if words.is_time_heading(text) or words.heads(words.NAME, text)]
    while headings and start - 1 > headings[-1]:
        label = labels[start - 1]
        numbers = block.survey is None and (sheet.kinds[start - 1, columns.start : columns.stop] == NUMBER).any()
        is_record = _is_stray_record(block, start - 1, columns) or numbers
        if (
            not is_record
            or words.attribute(label)
            or words.is_summary(label)
            or words.OTHER_DATE.search(words.bare(label))
        ):
            break
        start -= 1
    return start


def _row_after(block: SheetTable, columns: range, next_table: int) -> int:
    stop = block.body.stop
    while stop < next_table and _is_stray_record(block, stop, columns):
        stop += 1
    return stop


def _apart_from(table: SheetTable, block: SheetTable, later: list[SheetTable]) -> SheetTable:
    """So that no cell is read twice. A table gives up rows below its last date, and else columns."""
    for other in later:
        if other.body.start >= table.body.stop:
            break
        if max(table.columns.start, other.columns.start) >= min(table.columns.stop, other.columns.stop):
            continue
        if other.body.start < block.body.stop and table.axis < other.columns.start:
            table = replace(table, columns=range(table.columns.start, other.columns.start))
        elif other.body.start < block.body.stop and table.axis >= other.columns.stop:
            table = replace(table, columns=range(other.columns.stop, table.columns.stop))
        else:
            table = replace(table, body=range(table.body.start, other.body.start))
    return table


def without_notes(table: SheetTable) -> SheetTable:
    """Leave out a block on either side of the readings in which a few labels have their values next to them."""
    if table.survey is not None or not table.header:
        return table
    kinds = table.sheet.kinds[table.body.start : table.body.stop, : table.columns.stop]
    worded = np.asarray((kinds == TEXT).any(axis=0))
    if not worded.any():
        return table
    numbers = kinds == NUMBER
    numbered = np.asarray(numbers.any(axis=0))
    heading = table.sheet.kinds[table.header[-1]]
    empty = ~np.asarray(kinds.any(axis=0)) & (heading[: table.columns.stop] == BLANK)
    records = int((kinds[:, table.axis] == DATE).sum())

    def are_notes(labels: int, stop: int, set_apart: bool) -> bool:
        """Whether each number between these columns has a label, and they are few or every label is different."""
        rows = np.flatnonzero(numbers[:, labels:stop].any(axis=1))
        if not len(rows) or not (kinds[rows, labels] == TEXT).all():
            return False
        distinct = len(np.unique(table.sheet.values[table.body.start + rows, labels])) == len(rows)
        return len(rows) < FEW_ROWS * records or (set_apart and distinct)

    def is_the_tables(column: int) -> bool:
        """Whether a column of words has a heading and runs down the table, as one of names or units does."""
        return bool(heading[column] == TEXT and (kinds[:, column] == TEXT).sum() >= FEW_ROWS * records)

    left, right = table.columns.start, table.columns.stop
    for labels in np.flatnonzero(worded[:-1] & ~numbered[:-1]).tolist():
        if labels > table.axis and numbered[table.axis + 1 : labels].any():
            apart = bool(empty[labels - 1])
            adjoins = heading[labels + 1] != TEXT and not is_the_tables(labels)
            if (apart or adjoins) and are_notes(labels, right, apart):
                return replace(table, columns=range(left, labels))
        elif left <= labels < table.axis and numbered[table.axis + 1 :].any():
            gap = next((column for column in range(labels + 2, table.axis) if empty[column]), None)
            if gap is not None and are_notes(labels, gap, set_apart=True):
                left = gap
    return replace(table, columns=range(left, right))
