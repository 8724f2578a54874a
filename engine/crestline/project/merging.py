"""One series with the readings of a later workbook, or of a typed round, worked into it."""

from dataclasses import dataclass, replace
from typing import TypeVar

import numpy as np

from crestline.arrays import Ints, Mask
from crestline.i18n import Message
from crestline.importing.grid import address
from crestline.site import Origins, Readings, Series, Source, Unread

S = TypeVar("S", bound=Series)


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
        differs = ~np.isclose(old.values[mine], new.values[theirs], rtol=1e-12, atol=1e-12)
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
    none = np.zeros(len(series.readings), np.int64)
    return series.origins or Origins((Source(""),), none, none, none)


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
    mine, theirs = origins_of(old)[overlap.old], origins_of(new)[overlap.new]
    same = (mine.row == theirs.row) & (mine.column == theirs.column)
    return bool(same[-20:].sum() > 0.8 * len(same[-20:]))


def _still_unread(old: Series, new: Series, overlap: Overlap) -> list[Unread]:
    """The old entries that gave no reading, without those that the new workbook has put right or gives again."""
    if not old.unread or not len(new.readings):
        return list(old.unread)
    origins = origins_of(new)
    first, last = new.readings.times[[0, -1]].tolist()
    same_table = in_place(old, new, overlap)
    cells = set(map(address, origins.row[-200:].tolist(), origins.column[-200:].tolist())) if same_table else set()

    def superseded(entry: Unread) -> bool:
        if first <= entry.time <= last:
            return True
        about_a_reading = np.datetime64(entry.time) in old.readings.times
        saved_again = entry.source in origins.sources and len(overlap.new) > 0
        return not about_a_reading and entry.time > last and (saved_again or entry.cell in cells)

    return [entry for entry in old.unread if not superseded(entry)]


def merged(old: S, new: Series, overwrite: bool) -> S:
    """`old` itself if nothing is new. With `overwrite`, a new value takes the place of an old one of the same time."""
    overlap = Overlap.of(old.readings, new.readings)
    kept = np.ones(len(old.readings), bool)
    taken = overlap.added(new.readings)
    if overwrite:
        kept[overlap.old[overlap.differs]] = False
        taken[overlap.new[overlap.differs]] = True
    entries = {(entry.time, entry.cell): entry for entry in (*new.unread, *_still_unread(old, new, overlap))}
    entries |= {(e.time, e.cell): e for e in new.unread if entries[e.time, e.cell].text != e.text}
    unread = tuple(entries[key] for key in sorted(entries))
    noted = {remark.time: remark for remark in (*old.remarks, *new.remarks)}
    remarks = tuple(noted[time] for time in sorted(noted))
    if not taken.any():
        unchanged = set(unread) == set(old.unread) and remarks == old.remarks
        return old if unchanged else replace(old, unread=unread, remarks=remarks)
    order = np.argsort(np.concatenate([old.readings.times[kept], new.readings.times[taken]]))

    def joined(first: np.ndarray, second: np.ndarray) -> np.ndarray:
        return np.concatenate([first[kept], second[taken]])[order]

    mine, theirs = origins_of(old), origins_of(new)
    sources = tuple(dict.fromkeys(mine.sources + theirs.sources))
    renumbered = np.array([sources.index(source) for source in theirs.sources])[theirs.source]
    times = joined(old.readings.times, new.readings.times)
    values = joined(old.readings.values, new.readings.values)
    origins = Origins(
        sources, joined(mine.source, renumbered), joined(mine.row, theirs.row), joined(mine.column, theirs.column)
    )
    unit = old.unit or new.unit
    return replace(old, readings=Readings(times, values), origins=origins, unit=unit, unread=unread, remarks=remarks)
