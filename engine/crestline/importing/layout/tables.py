"""Finding the tables on a sheet: where the dates run, and which rows and columns belong to them."""

import re
from dataclasses import dataclass, replace

import numpy as np

from crestline.arrays import Floats, Ints, Mask
from crestline.importing import screening, words
from crestline.importing.grid import BLANK, CLOCK, DATE, NUMBER, TEXT
from crestline.importing.layout import axes, surveys, years
from crestline.importing.layout.sheet import Sheet
from crestline.settings.mapping import Mapping


@dataclass(frozen=True, eq=False)
class Table:
    """On a sheet turned so that the records run down. `axis` is the column of dates, or of names in a survey."""

    sheet: Sheet
    axis: int
    header: range
    body: range
    columns: range = range(0)
    survey: float | None = None  # the day of a table that holds one survey
    counted: bool = False  # its dates come from elapsed days or survey numbers


def find_dated(sheet: Sheet, mapping: Mapping) -> list[Table]:
    for way in (sheet, sheet.turned()):
        axes.mark_headed_dates(way)
    years.mark_yearless(sheet, mapping)
    tables = _find(sheet, mapping)
    if all(table.sheet.across for table in tables) and years.mark_yearless(sheet.turned(), mapping):
        tables = _find(sheet, mapping)
    if not tables and any(map(axes.mark_bare_dates, (sheet, sheet.turned()))):
        tables = _find(sheet, mapping)
    return [_without_notes(table) for table in tables]


def find_counted(sheet: Sheet, mapping: Mapping, guess: bool) -> list[Table]:
    if axes.mark_counts(sheet, mapping.first_day, guess) or axes.mark_counts(sheet.turned(), mapping.first_day, False):
        return [replace(table, counted=True) for table in _find(sheet, mapping)]
    return []


def _find(sheet: Sheet, mapping: Mapping) -> list[Table]:
    down = _dated_blocks(sheet)
    dates = sheet.kinds == DATE
    # Dates side by side in a row, with no more dates beneath them.
    beside = dates[:, 1:] & (sheet.kinds[:, :-1] != TEXT) & (sheet.kinds[:, :-1] != NUMBER)
    beside[:-1] &= ~dates[1:, 1:] | (sheet.values[1:, 1:] == sheet.values[:-1, 1:]) if beside.any() else True
    across = _dated_blocks(sheet.turned()) if beside.any() else []
    wide, tall = _count(across), _count(down)
    daily = _surveys(sheet, mapping) if wide <= 2 and tall <= 2 else []
    if wide > max(tall, 1) and not (daily and _compares(daily[0], mapping)):
        return _share_columns(across)
    return _share_columns(daily or down)


def _compares(survey: Table, mapping: Mapping) -> bool:
    """Whether a daily sheet states its date, and sets it beside the last survey's in a row of sub-headings."""
    last = survey.sheet.kinds[survey.header[-1]]
    stated = surveys.day_in(survey.sheet, survey.header, mapping, surveys.STATED)
    return bool(stated and (last == DATE).sum() == (last != BLANK).sum() > 1)


def _count(blocks: list[Table]) -> int:
    """The most distinct dates in one column."""
    by_axis: dict[int, list[Floats]] = {}
    for b in blocks:
        part = np.s_[b.body.start : min(b.body.stop, b.body.start + 20_000), b.axis]
        by_axis.setdefault(b.axis, []).append(b.sheet.values[part][b.sheet.kinds[part] == DATE])
    return max((len(np.unique(np.concatenate(days))) for days in by_axis.values()), default=0)


def _is_time_heading(text: str) -> bool:
    return any(words.heads(pattern, text) for pattern in (words.DATE, words.ELAPSED, words.SURVEY))


def _dated_blocks(sheet: Sheet) -> list[Table]:
    """Each run of dates down a column, from one header to the next."""
    numbered: Mask = np.asarray(((sheet.kinds == NUMBER) | (sheet.kinds > CLOCK)).any(axis=1))
    dates = sheet.kinds == DATE
    blocks = []
    for column in np.flatnonzero(dates[numbered].any(axis=0)).tolist():
        rows = np.flatnonzero(dates[:, column])
        runs = np.split(rows, np.unique(np.searchsorted(rows, _header_rows(sheet, column, rows))))
        top = 0
        for run in filter(len, runs):
            above = [sheet.text(r, column) for r in range(max(top, run[0] - 8), run[0])]
            label = next((text for text in (above if sheet.across else reversed(above)) if text), "")
            headed = any(map(_is_time_heading, above))
            beside = sheet.text(run[0], column - 1) if column and not sheet.across else ""
            numbers = (sheet.kinds[run[0] : run[-1], column] == NUMBER).sum()
            if (
                numbered[run].sum() >= (1 if headed or (label and sheet.across and len(rows) > 1) else 2)
                and numbers <= len(run)
                and (headed or not words.OTHER_DATE.search(words.bare(label)))
                and (headed or not (len(run) <= 3 and (_is_time_heading(beside) or beside.endswith((":", "：")))))
            ):
                blocks.append(Table(sheet, column, range(top, run[0]), range(run[0], run[-1] + 1)))
                top = run[-1] + 1
    return blocks


def _header_rows(sheet: Sheet, column: int, dated: Ints) -> Ints:
    """Rows among the dates at which another table begins."""
    rows = dated[0] + np.flatnonzero(sheet.kinds[dated[0] : dated[-1], column] != DATE)
    first = sheet.text(dated[0] - 1, column) if dated[0] else ""

    def announces(text: str) -> bool:
        return (
            text.strip() == first
            or _is_time_heading(text)
            or words.heads(words.NAME, text.split(":")[0].split("：")[0])
        )

    announced = sheet.where(announces, (rows, column))
    # Or a row of point names, with nothing over the dates.
    right = np.s_[column + 1 : column + 40]
    codes = sheet.where(lambda text: words.CODE.fullmatch(words.bare(text)), (rows, right)).any(axis=1)
    unnumbered = ~(sheet.kinds[rows, right] == NUMBER).any(axis=1) & ~(sheet.kinds[rows, right] == DATE).any(axis=1)
    named = codes & unnumbered & (sheet.kinds[rows, column] == BLANK) & (not first)
    found: Ints = rows[announced | named]
    return found


def _share_columns(blocks: list[Table]) -> list[Table]:
    """Give each block the columns up to the next one beside it, and the rows up to the next one below."""
    if not blocks:
        return []
    sheet = blocks[0].sheet
    height, width = sheet.kinds.shape
    by_axis: dict[int, list[Table]] = {}
    for block in blocks:
        by_axis.setdefault(block.axis, []).append(block)

    def beside(block: Table) -> list[int]:
        return [
            axis
            for axis, others in by_axis.items()
            if axis != block.axis
            and any(o.header.stop < block.body.stop and block.body.start < o.body.stop for o in others)
        ]

    def left_edge(axis: int, body: range) -> int:
        """A table's name and counter columns may stand before its dates."""
        above = range(max(body.start - 6, 0), body.start)
        leading = (words.NAME, words.SERIAL, words.SURVEY)
        while axis and any(words.heads(p, sheet.text(r, axis - 1)) for r in above for p in leading):
            axis -= 1
        # Over dates across the columns, so may its titles.
        while sheet.across and axis and sheet.kinds[above, axis - 1].any() and not has_numbers(body, axis - 1, axis):
            axis -= 1
        return axis

    def has_numbers(body: range, left: int, right: int) -> bool:
        return bool((sheet.kinds[body.start : body.stop, left:right] == NUMBER).any())

    # Of two columns of dates with no readings between them, or none after them, the second is no table's axis.
    for block in sorted(blocks, key=lambda b: -b.axis):
        others = beside(block)
        before = max((axis for axis in others if axis < block.axis), default=None)
        after = min((axis for axis in others if axis > block.axis), default=width)
        if before is not None and not (
            has_numbers(block.body, before + 1, left_edge(block.axis, block.body))
            and has_numbers(block.body, block.axis + 1, after)
        ):
            by_axis[block.axis].remove(block)

    tables: list[Table] = []
    kept = sorted((block for found in by_axis.values() for block in found), key=lambda b: (b.body.start, b.axis))
    for block in kept:
        others = beside(block)
        left = left_edge(block.axis, block.body) if any(axis < block.axis for axis in others) else 0
        right = min((left_edge(axis, block.body) for axis in others if axis > block.axis), default=width)
        stacked = [b for b in kept if left <= b.axis < right and b is not block]
        top = max((b.body.stop for b in stacked if b.body.stop <= block.body.start), default=0)
        last = not any(b.body.start >= block.body.stop for b in stacked)
        stop = height if last else block.body.stop
        below = min((b.body.start for b in stacked if b.body.start >= block.body.stop), default=height)
        while stop < below and _is_stray_record(block, stop, range(left, right)):
            stop += 1
        body = range(_first_row(block, range(left, right)), stop)
        top = max(
            top, max((t.body.stop for t in tables if t.axis == block.axis and t.body.stop <= body.start), default=0)
        )
        tables.append(replace(block, header=range(top, body.start), body=body, columns=range(left, right)))
    return tables


def _is_stray_record(block: Table, row: int, columns: range) -> bool:
    """Whether a row next to a table is one of its own that lacks a sound date or, in a survey, a sound reading."""
    sheet = block.sheet
    entry = sheet.text(row, block.axis)
    cells = sheet.kinds[row, columns.start : columns.stop]
    if block.survey is not None and entry:
        return bool(words.CODE.fullmatch(words.bare(entry)) and (cells != BLANK).sum() > 1)
    mistyped = re.match(r"\d+ ?[-/.年月] ?\d", entry)
    return bool((not entry or mistyped) and (cells == NUMBER).any())


def _first_row(block: Table, columns: range) -> int:
    """Where dates run newest first, the newest row may have lost its date and so seem to be part of the header."""
    sheet, start = block.sheet, block.body.start
    rows = np.s_[start : block.body.stop]
    days = sheet.values[rows, block.axis][sheet.kinds[rows, block.axis] == DATE]
    if block.survey is None and screening.direction(days) < 0:
        headings = [row for row in block.header[-8:] if _is_time_heading(sheet.text(row, block.axis))]
        while headings and start - 1 > headings[-1] and _is_stray_record(block, start - 1, columns):
            start -= 1
    return start


def _without_notes(table: Table) -> Table:
    """Leave out a block beside the readings in which a few labels have their values next to them."""
    kinds = table.sheet.kinds[table.body.start : table.body.stop, : table.columns.stop]
    if table.survey is not None or not table.header or not (worded := (kinds == TEXT).any(axis=0)).any():
        return table
    numbers, heading = kinds == NUMBER, table.sheet.kinds[table.header[-1]]
    numbered = numbers.any(axis=0)
    for column in np.flatnonzero(worded[:-1] & ~numbered[:-1]).tolist():
        if numbered[table.axis + 1 : column].any():
            apart = not (kinds[:, column - 1].any() or heading[column - 1]) or heading[column + 1] != TEXT
            rows = numbers[:, column:].any(axis=1)
            few = 0 < rows.sum() < 0.7 * (kinds[:, table.axis] == DATE).sum()
            if apart and few and (kinds[rows, column] == TEXT).all():
                return replace(table, columns=range(table.columns.start, column))
    return table


def _surveys(sheet: Sheet, mapping: Mapping) -> list[Table]:
    """Tables of one day's readings: a row for each point or depth, and the date in a title or a name."""
    everywhere = np.s_[:, :]
    found = sheet.where(lambda text: words.heads(words.NAME, text), everywhere)
    depths = sheet.where(lambda text: words.heads(words.ATTRIBUTES["depth"], text), everywhere)
    numbered = (sheet.kinds == NUMBER).sum(axis=1)
    found[numbered > 0] = False
    # A name with its value beside it is a note, not a heading.
    found &= ((sheet.kinds == TEXT).sum(axis=1) >= 2)[:, None] & ~sheet.where(
        lambda t: t.strip()[-1] in ":：", everywhere
    )
    found[:-1][depths[1:].any(axis=1)] = False
    found |= depths & ~np.asarray(found.any(axis=1))[:, None] & (numbered == 0)[:, None]
    starts = np.flatnonzero(found.any(axis=1)).tolist()
    blocks, top, day, first = [], 0, None, None
    for row, stop in zip(starts, [*starts[1:], len(found)], strict=False):
        columns = np.flatnonzero(found[row]).tolist()
        rows = (
            row
            + 1
            + np.flatnonzero((sheet.kinds[row + 1 : stop, columns[0]] != BLANK) & (numbered[row + 1 : stop] > 0))
        )
        titled = sheet.where(lambda text: ":" in text or "：" in text or _is_time_heading(text), (rows, columns[0]))
        rows = rows[~titled]
        if not len(rows) or (sheet.kinds[rows] == DATE).any(axis=1).mean() > 0.5:
            continue
        # Between two tables, a signature block belongs to the upper one.
        above, below = range(top, rows[0]), range(rows[-1] + 1, min(rows[-1] + 11, stop))
        given = surveys.day_in(sheet, above, mapping, surveys.PLAIN)
        if not top:
            first = "title" if given else "above" if surveys.day_in(sheet, above, mapping) else "elsewhere"
        if not given and first != "title":
            given = surveys.untitled_day(sheet, above if first == "above" else range(0), below, mapping)
        day = given or day
        if day is not None:
            header, body = range(top, rows[0]), range(rows[0], rows[-1] + 1)
            blocks += [Table(sheet, column, header, body, survey=day) for column in columns]
            top = body.stop
    return blocks
