"""One series with the readings of a later workbook, or of a typed round, worked into it."""

from dataclasses import dataclass, replace
from typing import TypeVar

import numpy as np

from crestline.arrays import Ints, Mask
from crestline.i18n import Message
from crestline.importing.grid import address
from crestline.site import Origins, Readings, Series, Source, Unread

S = TypeVar("S", bound=Series)

ROUNDING = 1e-12  # values this close differ only in how they were stored
COMPARED_CELLS = 20  # the last shared readings, whose cells tell whether a table is the same
SHARE_IN_PLACE = 0.8  # of those, which must not have moved
RECENT_CELLS = 200  # the last readings, among which a corrected entry is looked for


@dataclass(frozen=True)
class Overlap:
    """The readings that two series have at the same times."""

    old: Ints  # their rows
    new: Ints
    differs: Mask
    telling: int  # how many are not zero, which any two instruments share at their datum

    @classmethod
    def of(cls, old: Readings, new: Readings) -> "Overlap":
        _, mine, theirs = np.intersect1d(old.times, new.times, assume_unique=True, return_indices=True)
        differs = abs(old.values[mine] - new.values[theirs]) > ROUNDING * (1 + abs(new.values[theirs]))
        return cls(mine, theirs, differs, int(np.count_nonzero(differs | (old.values[mine] != 0))))

    @property
    def agrees(self) -> bool:
        return bool(self.differs.sum() < self.telling / 2)

    @property
    def disagrees(self) -> bool:
        return bool(self.differs.sum() > self.telling / 2)

    def added(self, new: Readings) -> Mask:
        """The new readings at times that the old ones lack."""
        added = np.ones(len(new), bool)
        added[self.new] = False
        return added


def origins_of(series: Series) -> Origins:
    """Typed readings have a source with no file."""
    zeros = np.zeros(len(series.readings), np.int64)
    return series.origins or Origins((Source(""),), zeros, zeros, zeros)


def last_as_unread(series: Series, reason: Message) -> Unread:
    """Its last reading, with its cell, as an entry that cannot be judged."""
    origins = origins_of(series)
    return Unread(
        time=series.readings.times[-1].item(),
        source=origins.sources[origins.source[-1]],
        cell=address(int(origins.row[-1]), int(origins.column[-1])),
        text=f"{series.readings.values[-1]:.12g}",
        reason=reason,
    )


def with_rows(series: S, rows: Mask) -> S:
    readings = series.readings[rows]
    remarks = tuple(remark for remark in series.remarks if np.datetime64(remark.time) in readings.times)
    return replace(series, readings=readings, origins=origins_of(series)[rows], remarks=remarks)


def in_place(old: Series, new: Series, overlap: Overlap) -> bool:
    """Whether `new` comes from a later copy of the same table, with the readings they share in the same cells."""
    mine = origins_of(old)[overlap.old]
    theirs = origins_of(new)[overlap.new]
    same_cell = ((mine.row == theirs.row) & (mine.column == theirs.column))[-COMPARED_CELLS:]
    return bool(same_cell.sum() > SHARE_IN_PLACE * len(same_cell))


def _still_unread(old: Series, new: Series, overlap: Overlap) -> list[Unread]:
    """The old entries that gave no reading, without those that the new workbook has put right or gives again."""
    if not old.unread or not len(new.readings):
        return list(old.unread)
    origins = origins_of(new)
    first, last = new.readings.times[[0, -1]].tolist()
    cells: set[str] = set()
    if in_place(old, new, overlap):
        cells = set(map(address, origins.row[-RECENT_CELLS:].tolist(), origins.column[-RECENT_CELLS:].tolist()))

    def superseded(entry: Unread) -> bool:
        if first <= entry.time <= last:
            return True
        about_a_reading = np.datetime64(entry.time) in old.readings.times
        saved_again = entry.source in origins.sources and len(overlap.new) > 0
        return not about_a_reading and entry.time > last and (saved_again or entry.cell in cells)

    return [entry for entry in old.unread if not superseded(entry)]


def _merged_unread(old: Series, new: Series, overlap: Overlap) -> tuple[Unread, ...]:
    """One entry for each time and cell. An old entry stands unless the cell's text has changed."""
    entries = {(entry.time, entry.cell): entry for entry in (*new.unread, *_still_unread(old, new, overlap))}
    retyped = [entry for entry in new.unread if entries[entry.time, entry.cell].text != entry.text]
    entries |= {(entry.time, entry.cell): entry for entry in retyped}
    return tuple(entries[key] for key in sorted(entries))


def merged(old: S, new: Series, overwrite: bool) -> S:
    """`old` itself if nothing is new. With `overwrite`, a new value takes the place of an old one of the same time."""
    overlap = Overlap.of(old.readings, new.readings)
    kept = np.ones(len(old.readings), bool)
    taken = overlap.added(new.readings)
    if overwrite:
        kept[overlap.old[overlap.differs]] = False
        taken[overlap.new[overlap.differs]] = True
    unread = _merged_unread(old, new, overlap)
    noted = {remark.time: remark for remark in (*old.remarks, *new.remarks)}
    remarks = tuple(noted[time] for time in sorted(noted))
    if not taken.any():
        unchanged = set(unread) == set(old.unread) and remarks == old.remarks
        return old if unchanged else replace(old, unread=unread, remarks=remarks)
    order = np.argsort(np.concatenate([old.readings.times[kept], new.readings.times[taken]]))

    def joined(first: np.ndarray, second: np.ndarray) -> np.ndarray:
        return np.concatenate([first[kept], second[taken]])[order]

    mine = origins_of(old)
    theirs = origins_of(new)
    sources = tuple(dict.fromkeys(mine.sources + theirs.sources))
    renumbered = np.array([sources.index(source) for source in theirs.sources])[theirs.source]
    times = joined(old.readings.times, new.readings.times)
    values = joined(old.readings.values, new.readings.values)
    origins = Origins(
        sources, joined(mine.source, renumbered), joined(mine.row, theirs.row), joined(mine.column, theirs.column)
    )
    unit = old.unit or new.unit
    return replace(old, readings=Readings(times, values), origins=origins, unit=unit, unread=unread, remarks=remarks)
