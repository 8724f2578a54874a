"""The entries of a column that gave no reading and might be its newest. A check must not pass over them."""

from datetime import timedelta

import numpy as np

from crestline.arrays import Floats, Mask
from crestline.i18n import N_, msg
from crestline.importing import screening
from crestline.importing.grid import NUMBER, Codes, moment_of
from crestline.importing.layout import remarks
from crestline.importing.layout.records import Records
from crestline.importing.layout.sheet import Sheet
from crestline.importing.layout.table import SheetTable
from crestline.importing.meaning.cells import CellValues
from crestline.importing.meaning.columns import SeriesColumn
from crestline.importing.result import REASONS, Fate
from crestline.site import Unread

MOST_UNREAD = 100  # of one column; the newest are kept
NEXT_MOMENT = timedelta(seconds=1)  # places an entry with no sound date after the reading written before it
OUT_OF_SEQUENCE = N_("it is written last, but a row before it has a later date")


def unread_cell(sheet: Sheet, row: int, column: int, day: float, fate: Fate) -> Unread:
    """A cell that is dated soundly but was not taken as a reading."""
    text = sheet.text(row, column)
    at_least, at_most = remarks.bounds(text) if fate == Fate.BOUND else (None, None)
    return Unread(moment_of(day), sheet.source, sheet.address(row, column), text, msg(REASONS[fate]), at_least, at_most)


def misdated_cell(table: SheetTable, row: int, column: int, after: float, reason: str) -> Unread:
    """A cell whose date is missing or doubtful, so that it may be newer than the day `after`."""
    sheet = table.sheet
    cause = msg(reason)
    if table.survey is None and reason != REASONS[Fate.UNNAMED]:
        cause = msg("{reason} (see {cell})", reason=cause, cell=sheet.address(row, table.axis))
    time = moment_of(after) + NEXT_MOMENT
    return Unread(time, sheet.source, sheet.address(row, column), sheet.text(row, column), cause)


def unread_entries(
    table: SheetTable, records: Records, columns: list[SeriesColumn], block: CellValues
) -> list[tuple[Unread, ...]]:
    """For each of these columns, which are the block's."""
    fates = block.fates
    read = block.read
    sound = records.days[read.any(axis=1)]
    way = screening.direction(sound)
    in_order = bool((way * np.diff(sound) >= 0).all()) and way != 0
    doubtful = (fates.max(axis=0) >= Fate.OUTSIDE) | (not in_order) | bool(len(records.undated) or len(records.unnamed))
    entries: list[tuple[Unread, ...]] = [()] * len(columns)
    for at in np.flatnonzero(doubtful).tolist():
        index = columns[at].index
        far = fates[:, at] == Fate.FAR_DATE
        dated = _dated(table.sheet, records, index, fates[:, at], way)
        entries[at] = (*dated, *_misdated(table, records, index, read[:, at], far, way))
    places = {column.index: at for at, column in enumerate(columns)}
    for at, column in enumerate(columns):
        if column.companions:
            companions = [places[index] for index in column.companions if index in places]
            entries[at] += _left_blank(table.sheet, records, column.index, block, at, companions, columns)
    return entries


def _dated(sheet: Sheet, records: Records, column: int, all_fates: Codes, way: int) -> list[Unread]:
    """The first and last of each stretch of skipped cells, which is all that a check as of any day needs."""
    filled = np.flatnonzero((all_fates != Fate.EMPTY) & (all_fates != Fate.FAR_DATE))[:: way or 1]
    filled = filled[np.argsort(records.days[filled], kind="stable")]
    fates = all_fates[filled]
    lost = fates != Fate.READING
    if not lost.any():
        return []
    measured_again = np.append(np.diff(records.days[filled]) == 0, False)
    inside = np.append(False, lost[:-1]) & np.append(lost[1:], False)
    read_later = np.logical_or.accumulate(~lost[::-1])[::-1]
    padding = read_later & ((fates == Fate.ZERO_ROW) | (fates == Fate.COPIED_ROW))  # days between two surveys
    listed = lost & ~measured_again & ~padding
    # Entries off the scale each count towards an episode, unless there are too many.
    with_bounds = listed & ((fates == Fate.BOUND) | ~inside)
    kept = filled[with_bounds if with_bounds.sum() <= MOST_UNREAD else listed & ~inside][-MOST_UNREAD:]
    return [
        unread_cell(sheet, records.rows[at], column, records.days[at], Fate(int(all_fates[at]))) for at in kept.tolist()
    ]


def _left_blank(
    sheet: Sheet,
    records: Records,
    column: int,
    block: CellValues,
    at: int,
    companions: list[int],
    columns: list[SeriesColumn],
) -> tuple[Unread, ...]:
    """A point's cell that is blank in a newer row than its last, though that row has its raw reading or its change."""
    latest = records.days[block.fates[:, at] != Fate.EMPTY].max(initial=-np.inf)
    given = (block.fates[:, companions] == Fate.READING) & (block.values[:, companions] != 0)
    newer = np.flatnonzero(given.any(axis=1) & (records.days > latest))
    if not len(newer):
        return ()
    last = newer[records.days[newer].argmax()]
    row = records.rows[last]
    beside = columns[companions[int(given[last].argmax())]].index
    reason = msg("the point's own cell {cell} in that row is blank", cell=sheet.address(row, column))
    return (
        Unread(
            moment_of(records.days[last]), sheet.source, sheet.address(row, beside), sheet.text(row, beside), reason
        ),
    )


def begins_with_number(sheet: Sheet, row: int, column: int) -> bool:
    """Whether a cell begins with a number or a bound. Notes and signatures under a table do not."""
    return sheet.kinds[row, column] == NUMBER or remarks.is_numeric(sheet.text(row, column))


def _misdated(table: SheetTable, records: Records, column: int, read: Mask, far: Mask, way: int) -> list[Unread]:
    """The entry written after the column's last reading, if its date is missing or doubtful."""
    sheet = table.sheet
    rows = records.rows[read]
    days: Floats = records.days[read] if read.any() else records.days[~far]
    if not len(days):
        return []
    latest = float(days.max())

    def is_newer(row: int) -> bool:
        """A table that runs newest first may also be continued at its foot. One in no order has no end."""
        return not len(rows) or way == 0 or row > rows[-1] or (way < 0 and row < rows[0])

    entered = [row for row in records.undated[-MOST_UNREAD:].tolist() if begins_with_number(sheet, row, column)]
    suspects = [(row, REASONS[Fate.UNDATED]) for row in entered if is_newer(row)]
    suspects += [(row, REASONS[Fate.FAR_DATE]) for row in records.rows[far].tolist() if is_newer(row)]
    unnamed = records.unnamed[records.unnamed_days > latest]
    suspects += [
        (row, REASONS[Fate.UNNAMED])
        for row in unnamed[-MOST_UNREAD:].tolist()
        if begins_with_number(sheet, row, column)
    ]
    last = -1 if way > 0 else 0
    if way and len(rows) and days[last] < latest:
        suspects.append((int(rows[last]), OUT_OF_SEQUENCE))
    return [misdated_cell(table, row, column, latest, reason) for row, reason in sorted(suspects)[-1:]]
