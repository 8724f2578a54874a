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
    mine, theirs = origins_of(old), origins_of(new)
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
    found = []
    for row in suspects.tolist():
        source, value = mine.sources[mine.source[row]], float(old.readings.values[row])
        at = by_cell.get((source.sheet, mine.row[row], mine.column[row]))
        retyped = at is not None and same_table and row in overtaken
        rows_moved = not retyped and (at is None or new.readings.values[at] != value)
        if rows_moved and row in overtaken and len(overlap.old) and row - overtaken[0] < len(added):
            at = added[row - overtaken[0]]
        if not source.file:
            continue
        if at is not None and (new.readings.values[at] == value or retyped):
            found.append(Redating(old.label, value, old.readings.times[row].item(), new.readings.times[at].item()))
        elif any(_left_out(sheets.get(s), int(mine.row[row]), int(mine.column[row]), value) for s in theirs.sources):
            found.append(Redating(old.label, value, old.readings.times[row].item(), None))
    return found


def _left_out(sheet: SheetView | None, row: int, column: int, value: float) -> bool:
    if sheet is None or row >= sheet.shape[0] or column >= sheet.shape[1] or sheet.fate(row, column) != Fate.FAR_DATE:
        return False
    return sheet.text(row, column).strip().rstrip("0").rstrip(".") == f"{value:.15g}".rstrip("0").rstrip(".")


def _overtaken(old: Series, new: Series, overlap: Overlap, gap: float = LONG_GAP) -> Ints:
    """The project's last few readings, if they follow a long gap that the workbook's new readings begin to fill."""
    days = to_days(old.readings.times)
    added = to_days(new.readings.times[overlap.added(new.readings)])
    if len(days) < 4 or not len(added) or new.readings.times[-1] >= old.readings.times[-1]:
        return np.zeros(0, np.int64)
    first = int(np.searchsorted(days, added[-1]))
    if first < 3 or len(days) - first > MOST_MISTYPED or (overlap.old >= first).any():
        return np.zeros(0, np.int64)
    usual = np.median(np.diff(days[:first][-20:]))
    return np.arange(first, len(days) if days[first] - days[first - 1] > gap * usual else first)


def with_overtaken_marked(old: Series, new: Series) -> Series:
    """`new`, with a doubt on the project's last reading if that may be dated too late and so hide the new ones."""
    overlap = Overlap.of(old.readings, new.readings)
    overtaken = _overtaken(old, new, overlap)
    if not len(overtaken) and len(last := _overtaken(old, new, overlap, gap=0)) == 1:
        overtaken = last  # even a day or two too late, it would make the new reading look like a spike
    if not len(overtaken) or len(overtaken) > len(new.readings) + 2:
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
