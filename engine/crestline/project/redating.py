"""Readings that the project holds under a mistyped date, as a later workbook shows."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from datetime import datetime

import numpy as np

from crestline.arrays import Ints, to_days
from crestline.i18n import msg
from crestline.importing.result import Fate, SheetView
from crestline.project.merging import Overlap, in_place, last_as_unread, origins_of
from crestline.site import Series, Source

MOST_MISTYPED = 12  # readings in a row
LONG_GAP = 3.0  # usual intervals
FEWEST_BEFORE = 3  # readings before a gap, from which to tell the usual interval
RECENT = 20  # the most readings that it is told from
SPARE_READINGS = 2  # by which the overtaken readings may outnumber the workbook's


@dataclass(frozen=True)
class Redating:
    series: str  # label
    value: float
    old: datetime
    new: datetime | None  # None where the rows after it now show that its date is wrong


def redatings(old: Series, new: Series, sheets: Mapping[Source, SheetView]) -> list[Redating]:
    """The project's readings that the workbook holds in the same cell under another date.

    The value must be the same too, except in a last reading that the workbook's new ones show to be dated too late.
    """
    overlap = Overlap.of(old.readings, new.readings)
    mine = origins_of(old)
    theirs = origins_of(new)
    absent = np.setdiff1d(np.arange(len(old.readings)), overlap.old, assume_unique=True)
    added = np.flatnonzero(overlap.added(new.readings))
    overtaken = _overtaken(old, new, overlap)
    same_table = in_place(old, new, overlap)
    suspects = absent if same_table else overtaken
    if not len(suspects):
        return []
    by_cell = {
        (theirs.sources[theirs.source[at]].sheet, theirs.row[at], theirs.column[at]): at for at in added.tolist()
    }
    moved = []
    for row in suspects.tolist():
        source = mine.sources[mine.source[row]]
        if not source.file:  # typed by the engineer
            continue
        value = float(old.readings.values[row])
        time = old.readings.times[row].item()
        cell = int(mine.row[row]), int(mine.column[row])
        at = by_cell.get((source.sheet, *cell))
        retyped = at is not None and same_table and row in overtaken
        rows_moved = not retyped and (at is None or new.readings.values[at] != value)
        if rows_moved and row in overtaken and len(overlap.old):
            # With no cell to go by, the overtaken readings are set against the added ones in order.
            place = row - overtaken[0]
            if place < len(added):
                at = added[place]
        if at is not None and (new.readings.values[at] == value or retyped):
            moved.append(Redating(old.label, value, time, new.readings.times[at].item()))
        elif any(_left_out(sheets.get(other), *cell, value) for other in theirs.sources):
            moved.append(Redating(old.label, value, time, None))
    return moved


def _left_out(sheet: SheetView | None, row: int, column: int, value: float) -> bool:
    """Whether the import skipped this value in this cell for a date far from its neighbours."""
    if sheet is None:
        return False
    height, width = sheet.shape
    if row >= height or column >= width or sheet.fate(row, column) != Fate.FAR_DATE:
        return False
    return _without_final_zeros(sheet.text(row, column).strip()) == _without_final_zeros(f"{value:.15g}")


def _without_final_zeros(number: str) -> str:
    return number.rstrip("0").rstrip(".")


def _overtaken(old: Series, new: Series, overlap: Overlap, gap: float = LONG_GAP) -> Ints:
    """The project's last few readings, if they follow a long gap that the workbook's new readings begin to fill."""
    days = to_days(old.readings.times)
    added = to_days(new.readings.times[overlap.added(new.readings)])
    no_rows = np.zeros(0, np.int64)
    if len(days) <= FEWEST_BEFORE or not len(added) or new.readings.times[-1] >= old.readings.times[-1]:
        return no_rows
    first = int(np.searchsorted(days, added[-1]))
    if first < FEWEST_BEFORE or len(days) - first > MOST_MISTYPED or (overlap.old >= first).any():
        return no_rows
    usual_interval = np.median(np.diff(days[:first][-RECENT:]))
    follows_gap = days[first] - days[first - 1] > gap * usual_interval
    return np.arange(first, len(days)) if follows_gap else no_rows


def with_overtaken_marked(old: Series, new: Series) -> Series:
    """`new`, with a doubt on the project's last reading if that may be dated too late and so hide the new ones."""
    overlap = Overlap.of(old.readings, new.readings)
    overtaken = _overtaken(old, new, overlap)
    if not len(overtaken):
        after_any_gap = _overtaken(old, new, overlap, gap=0)
        if len(after_any_gap) == 1:  # even a day or two too late, it would make the new reading look like a spike
            overtaken = after_any_gap
    if not len(overtaken) or len(overtaken) > len(new.readings) + SPARE_READINGS:
        return new
    origins = origins_of(old)
    source = origins.sources[origins.source[-1]]
    if not source.file:  # a typed round was dated by the engineer, and workbooks may well come after it
        return new
    time = old.readings.times[-1].item()
    reason = msg(
        "it is dated {date}, yet earlier readings came after it; correct its date in the workbook, or exclude it",
        date=time,
    )
    return replace(new, unread=(*new.unread, last_as_unread(old, reason)))
