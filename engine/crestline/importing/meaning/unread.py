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
from crestline.importing.layout.tables import Table
from crestline.importing.result import REASONS, Fate
from crestline.site import Unread

MOST_UNREAD = 100  # of one column; the newest are kept
NEXT_MOMENT = timedelta(seconds=1)  # places an entry with no sound date after the reading written before it
OUT_OF_SEQUENCE = N_("it is written last, but a row before it has a later date")


def unread_cell(sheet: Sheet, row: int, column: int, day: float) -> Unread:
    """A cell that is dated soundly but was not taken as a reading."""
    fate = Fate(int(sheet.fates[row, column]))
    text = sheet.text(row, column)
    at_least, at_most = remarks.bounds(text) if fate == Fate.BOUND else (None, None)
    return Unread(moment_of(day), sheet.source, sheet.address(row, column), text, msg(REASONS[fate]), at_least, at_most)


def misdated_cell(table: Table, row: int, column: int, after: float, reason: str) -> Unread:
    """A cell whose date is missing or doubtful, so that it may be newer than the day `after`."""
    sheet = table.sheet
    cause = msg(reason)
    if table.survey is None and reason != REASONS[Fate.UNNAMED]:
        cause = msg("{reason} (see {cell})", reason=cause, cell=sheet.address(row, table.axis))
    time = moment_of(after) + NEXT_MOMENT
    return Unread(time, sheet.source, sheet.address(row, column), sheet.text(row, column), cause)


def unread_entries(table: Table, records: Records, columns: list[int], fates: Codes) -> list[tuple[Unread, ...]]:
    """For each of these columns. `fates` has a row for each record and a column for each of `columns`."""
    read = fates == Fate.READING
    skipped = fates >= Fate.OUTSIDE
    sound = records.days[read.any(axis=1)]
    way = screening.direction(sound)
    in_order = bool((way * np.diff(sound) >= 0).all()) and way != 0
    doubtful = skipped.any(axis=0) | (not in_order) | bool(len(records.undated) or len(records.unnamed))
    entries: list[tuple[Unread, ...]] = [()] * len(columns)
    for at in np.flatnonzero(doubtful).tolist():
        far = fates[:, at] == Fate.FAR_DATE
        dated = _dated(table.sheet, records, columns[at], read[:, at], skipped[:, at] & ~far, way)
        entries[at] = (*dated, *_misdated(table, records, columns[at], read[:, at], far, way))
    return entries


def _dated(sheet: Sheet, records: Records, column: int, read: Mask, skipped: Mask, way: int) -> list[Unread]:
    """The first and last of each stretch of skipped cells, which is all that a check as of any day needs."""
    if not skipped.any():
        return []
    filled = np.flatnonzero(read | skipped)[:: way or 1]
    filled = filled[np.argsort(records.days[filled], kind="stable")]
    lost = skipped[filled]
    measured_again = np.append(np.diff(records.days[filled]) == 0, False)
    inside = np.append(False, lost[:-1]) & np.append(lost[1:], False)
    fates = sheet.fates[records.rows[filled], column]
    read_later = np.logical_or.accumulate(~lost[::-1])[::-1]
    padding = read_later & ((fates == Fate.ZERO_ROW) | (fates == Fate.COPIED_ROW))  # days between two surveys
    kept = filled[lost & ~measured_again & ~padding & ((fates == Fate.BOUND) | ~inside)][-MOST_UNREAD:]
    return [unread_cell(sheet, records.rows[at], column, records.days[at]) for at in kept.tolist()]


def _is_entry(sheet: Sheet, row: int, column: int) -> bool:
    """Whether a cell begins with a number or a bound. Notes and signatures under a table do not."""
    return sheet.kinds[row, column] == NUMBER or remarks.is_numeric(sheet.text(row, column))


def _misdated(table: Table, records: Records, column: int, read: Mask, far: Mask, way: int) -> list[Unread]:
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

    entered = [row for row in records.undated[-MOST_UNREAD:].tolist() if _is_entry(sheet, row, column)]
    suspects = [(row, REASONS[Fate.UNDATED]) for row in entered if is_newer(row)]
    suspects += [(row, REASONS[Fate.FAR_DATE]) for row in records.rows[far].tolist() if is_newer(row)]
    unnamed = records.unnamed[records.unnamed_days > latest]
    suspects += [
        (row, REASONS[Fate.UNNAMED]) for row in unnamed[-MOST_UNREAD:].tolist() if _is_entry(sheet, row, column)
    ]
    last = -1 if way > 0 else 0
    if way and len(rows) and days[last] < latest:
        suspects.append((int(rows[last]), OUT_OF_SEQUENCE))
    return [misdated_cell(table, row, column, latest, reason) for row, reason in sorted(suspects)[-1:]]
