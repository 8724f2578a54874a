"""Finding the tables on a sheet: which way the dates run, and where each table begins."""

from dataclasses import replace

import numpy as np

from crestline.arrays import Floats, Ints, Mask
from crestline.importing import vocabulary, words
from crestline.importing.grid import BLANK, DATE, NUMBER, TEXT
from crestline.importing.layout import axes, surveys, years
from crestline.importing.layout.bounds import bounded, without_notes
from crestline.importing.layout.sheet import Sheet
from crestline.importing.layout.table import SheetTable
from crestline.settings.mapping import Mapping

WIDEST_HEADING = 40  # columns that are looked at for a new heading among the rows


def find_dated(sheet: Sheet, mapping: Mapping) -> tuple[Sheet, list[SheetTable]]:
    """The sheet with all its dates recognised, and its tables."""
    sheet = axes.with_headed_dates(axes.with_headed_dates(sheet).turned()).turned()
    sheet = years.with_years(sheet, mapping)
    tables = _find(sheet, mapping)
    if all(table.sheet.across for table in tables):
        turned = sheet.turned()
        if (dated := years.with_years(turned, mapping)) is not turned:
            sheet = dated.upright()
            tables = _find(sheet, mapping)
    for way in () if tables else (sheet, sheet.turned()):
        if (dated := axes.with_bare_dates(way)) is not way:
            sheet = dated.upright()
            tables = _find(sheet, mapping)
            break
    return sheet, [without_notes(table) for table in tables]


def find_counted(sheet: Sheet, mapping: Mapping, guess: bool) -> list[SheetTable]:
    for way in (sheet, sheet.turned()):
        if (counted := axes.with_counts(way, mapping.first_day, guess and not way.across)) is not way:
            return [replace(table, counted=True) for table in _find(counted.upright(), mapping)]
    return []


def _find(sheet: Sheet, mapping: Mapping) -> list[SheetTable]:
    dates = sheet.kinds == DATE
    down = _dated_blocks(sheet, dates)
    across = _dated_blocks(sheet.turned(), dates.T) if _has_dates_in_a_row(sheet, dates) else []
    wide = _most_dates(across)
    tall = _most_dates(down)
    daily = surveys.survey_blocks(sheet, mapping) if wide <= 2 and tall <= 2 else []
    if wide > max(tall, 1) and not (daily and surveys.compares_two(daily[0], mapping)):
        return bounded(across)
    return bounded(daily or down)


def _has_dates_in_a_row(sheet: Sheet, dates: Mask) -> bool:
    """Whether a date follows another or a blank in its row, with no other date beneath it."""
    if not dates[:, 1:].any():
        return False
    before = sheet.kinds[:, :-1]
    beside = dates[:, 1:] & (before != TEXT) & (before != NUMBER)
    beside[:-1] &= ~dates[1:, 1:] | (sheet.values[1:, 1:] == sheet.values[:-1, 1:])
    return bool(beside.any())


def _most_dates(blocks: list[SheetTable]) -> int:
    """The most distinct dates in one column."""
    by_axis: dict[int, list[Floats]] = {}
    for block in blocks:
        part = np.s_[block.body.start : min(block.body.stop, block.body.start + 20_000), block.axis]
        by_axis.setdefault(block.axis, []).append(block.sheet.values[part][block.sheet.kinds[part] == DATE])
    return max((len(np.unique(np.concatenate(days))) for days in by_axis.values()), default=0)


def _dated_blocks(sheet: Sheet, dates: Mask) -> list[SheetTable]:
    """Each run of dates down a column, from one header to the next."""
    numbered = sheet.rows_with_entries()
    blocks = []
    for column in np.flatnonzero(dates.any(axis=0)).tolist():
        rows = np.flatnonzero(dates[:, column])
        if not numbered[rows].any():
            continue
        top = 0
        for run in filter(len, np.split(rows, np.unique(np.searchsorted(rows, _header_rows(sheet, column, rows))))):
            block = SheetTable(sheet, column, range(top, run[0]), range(run[0], run[-1] + 1))
            if _is_table(block, run, int(numbered[run].sum()), len(rows)):
                blocks.append(block)
                top = run[-1] + 1
    return blocks


def _is_table(block: SheetTable, dated: Ints, with_numbers: int, dates_in_column: int) -> bool:
    """Whether a run of dates is a table's, and not a few dates among numbers or notes."""
    sheet = block.sheet
    column = block.axis
    above = [sheet.text(row, column) for row in block.header[-8:]]
    if (sheet.kinds[dated[0] : dated[-1], column] == NUMBER).sum() > len(dated):
        return False
    if any(map(words.is_time_heading, above)):
        return with_numbers >= 1
    label = next((text for text in (above if sheet.across else reversed(above)) if text), "")
    beside = sheet.text(dated[0], column - 1) if column and not sheet.across else ""
    is_note = len(dated) <= 3 and (words.is_time_heading(beside) or beside.endswith((":", "：")))
    # After a heading in mid-table, beside a name, or as one day's round, one dated row is enough.
    is_named = label and (dates_in_column > 1 if sheet.across else _is_round(sheet, dated[0], column))
    fewest = 1 if block.header.start or is_named else 2
    return with_numbers >= fewest and not is_note and not words.OTHER_DATE.search(words.bare(label))


def _is_round(sheet: Sheet, row: int, column: int) -> bool:
    """Whether several numbers follow the date, each under a heading."""
    numbers = sheet.kinds[row, column + 1 :] == NUMBER
    return bool(numbers.sum() > 1 and (sheet.kinds[row - 1, column + 1 :][numbers] != BLANK).all())


def _header_rows(sheet: Sheet, column: int, dated: Ints) -> Ints:
    """Rows among the dates at which another table begins."""
    rows = dated[0] + np.flatnonzero(sheet.kinds[dated[0] : dated[-1], column] != DATE)
    first = sheet.text(dated[0] - 1, column) if dated[0] else ""

    def announces(text: str) -> bool:
        label = text.split(":")[0].split("：")[0]
        return text.strip() == first or words.is_time_heading(text) or words.heads(words.NAME, label)

    announced = sheet.where(announces, (rows, column))
    right = slice(column + 1, column + WIDEST_HEADING)
    read = (sheet.kinds[dated[:200], right] == NUMBER).mean(axis=0) > 0.3  # the columns of readings
    cells = sheet.kinds[rows, right][:, read]
    worded = ~((cells == NUMBER) | (cells == DATE)).any(axis=1) & (
        (cells == TEXT).sum(axis=1) >= max(read.sum() / 2, 1)
    )
    # In a long table, a row with a blank date belongs to the date above it, however its reading is spelt.
    named = np.asarray((sheet.kinds[dated[:200], right] == TEXT).mean(axis=0) > 0.9)
    worded &= ~(sheet.kinds[rows, right][:, named] != BLANK).any(axis=1)
    columns = (column + 1 + np.flatnonzero(read)).tolist()
    earlier = {words.bare(sheet.text(row, c)) for row in range(max(dated[0] - 8, 0), dated[0]) for c in columns}
    for at in np.flatnonzero(worded & ~announced).tolist():
        announced[at] = _are_headings([text for c in columns if (text := sheet.text(rows[at], c))], earlier)
    return np.asarray(rows[announced])


def _are_headings(texts: list[str], earlier: set[str]) -> bool:
    """Whether the words of a row with no date and no number head the columns anew, and are no note or summary."""
    names = [words.bare(text) for text in texts]
    if any(words.SUMMARY.search(name) or words.NO_READING.search(name) for name in names):
        return False
    telling = sum(
        bool(words.CODE.fullmatch(name) or words.split_unit(text)[1] or name in earlier or vocabulary.load_role(name))
        for text, name in zip(texts, names, strict=True)
    )
    return telling >= len(texts) / 2 or (len(set(names)) == len(names) > 1 and max(map(len, names)) <= 30)
