"""A point's readings with the loads that go with them: what cleaning and the models work on."""

import hashlib
from dataclasses import dataclass, replace

import numpy as np

from crestline.arrays import Floats, Ints, Mask, to_days, to_times
from crestline.i18n import Message, msg
from crestline.site import ROLE_LABELS, Kind, Point, Readings, Role, Site
from crestline.statistics.loads import Loads

LEAD_IN = 30.0  # days added to t, which keeps ln θ finite and tame at the first reading
OUTSIDE_MARGIN = 0.02  # of the range seen


@dataclass(frozen=True, eq=False)
class Record:
    days: Floats
    values: Floats
    kind: Kind
    origin: float  # the day on which t is 0
    loads: Loads  # none for a pit

    def __len__(self) -> int:
        return len(self.days)

    def __getitem__(self, rows: slice | Mask | Ints) -> "Record":
        return replace(self, days=self.days[rows], values=self.values[rows])

    @property
    def readings(self) -> Readings:
        return Readings(to_times(self.days), self.values)

    @property
    def level(self) -> Floats:
        return self.loads[Role.LEVEL].at(self.days)

    @property
    def interval(self) -> float:
        """The usual days between readings."""
        return float(np.median(np.diff(self.days))) if len(self) > 1 else 1.0

    def covered(self) -> Mask:
        """The readings whose loads are all known."""
        if self.kind == Kind.DAM and Role.LEVEL not in self.loads:
            return np.zeros(len(self), bool)
        return np.asarray(np.all([np.ones(len(self), bool), *(x.covers(self.days) for x in self.loads.values())], 0))

    def outside(self, n_fit: int) -> Mask:
        """Where the level, or the last month's temperature, leaves the range that the first readings saw."""
        covered, found = self.covered(), np.zeros(len(self), bool)
        for role, load in self.loads.items():
            if role != Role.RAINFALL and covered[:n_fit].any():
                x = load.at(self.days) if role == Role.LEVEL else load.lagged(self.days, (15,))[:, 0]
                seen = x[:n_fit][covered[:n_fit]]
                margin = OUTSIDE_MARGIN * np.ptp(seen) * (1 if role == Role.LEVEL else 5)
                found |= (x < seen.min() - margin) | (x > seen.max() + margin)
        return found & covered

    def fingerprint(self) -> str:
        digest = hashlib.blake2b(f"{self.kind} {self.origin}".encode(), digest_size=16)
        for array in (self.days, self.values):
            digest.update(array.tobytes())
        for role, load in self.loads.items() if len(self) else ():
            used = max(int(self.days[-1]) + 1 - load.first, 0)
            digest.update(f"{role} {load.first}".encode() + load.values[:used].tobytes() + load.at(self.days).tobytes())
        return digest.hexdigest()


def record_of(
    site: Site, point: Point, loads: Loads, before: float = np.inf, reference_end: float | None = None
) -> tuple[Record, tuple[Message, ...]]:
    """The point's accepted readings. Temperature and rain are used only if they cover nearly all of them.

    For a check, only the readings before `reference_end` decide that, so that later gaps cannot change a frozen model.
    """
    readings, kind = site.accepted(point), site.chosen_kind()
    readings = readings[to_days(readings.times) < before]
    days, used, notes = to_days(readings.times), {}, []
    deciding = days[days < reference_end] if reference_end is not None and (days < reference_end).any() else days
    for role, load in loads.items() if kind == Kind.DAM and len(days) else ():
        covers = load.covers(deciding)
        if role == Role.LEVEL or (covers.mean() >= 0.9 and covers[-1]):
            used[role] = load
        else:
            notes.append(
                msg(
                    "{load} is not used, because it is missing for too many or the latest readings.",
                    load=msg(ROLE_LABELS[role]),
                )
            )
    starts = [*to_days(point.readings.times[:1]), *([to_days(np.datetime64(site.start))] if site.start else [])]
    return Record(days, readings.values, kind, float(min(starts, default=0)) - LEAD_IN, used), tuple(notes)
