"""A point's readings with the loads that go with them: what cleaning and the models work on."""

import hashlib
from dataclasses import dataclass, replace

import numpy as np

from crestline.arrays import Floats, Ints, Mask, to_days, to_times
from crestline.i18n import Message, msg
from crestline.instruments.registry import specification_of
from crestline.instruments.specification import Specification
from crestline.site import ROLE_LABELS, Point, Readings, Role, Site
from crestline.statistics.loads import Loads

LEAD_IN = 30.0  # days added to t, which keeps ln θ finite and tame at the first reading
OUTSIDE_MARGIN = 0.02  # of the range of levels seen
HEAT_MARGIN = 0.1  # of the range of temperatures seen
HEAT_HALF_LIFE = 15  # days
BELOW_BOUND = 0.02  # the share of readings that may lie below a bound by mistake
NEARLY_ALL = 0.9  # the share of the readings that a load must cover, unless the instrument needs it


@dataclass(frozen=True, eq=False)
class Record:
    days: Floats
    values: Floats
    specification: Specification
    origin: float  # the day on which t is 0
    loads: Loads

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
        covered = np.full(len(self), self.has_needed_loads)
        for load in self.loads.values():
            covered &= load.covers(self.days)
        return covered

    @property
    def has_needed_loads(self) -> bool:
        return all(role in self.loads for role in self.specification.needs)

    @property
    def lowest(self) -> float:
        """Below which nothing is predicted. Readings that lie below the instrument's own bound have another datum."""
        bound = self.specification.lowest
        return bound if bound is not None and np.quantile(self.values, BELOW_BOUND) >= bound else -np.inf

    def missing_loads(self) -> list[Role]:
        """At the latest reading."""
        return [role for role, load in self.loads.items() if not load.covers(self.days[-1:])[0]]

    def with_known_loads(self) -> "Record":
        return self[self.covered()]

    def outside(self, n_fit: int) -> Mask:
        """Where the level, or the last month's temperature, leaves the range that the first readings saw."""
        covered = self.covered()
        outside = np.zeros(len(self), bool)
        for role, load in self.loads.items():
            if role != Role.RAINFALL and covered[:n_fit].any():
                is_heat = role == Role.TEMPERATURE
                x = load.lagged(self.days, (HEAT_HALF_LIFE,))[:, 0] if is_heat else load.at(self.days)
                seen = x[:n_fit][covered[:n_fit]]
                margin = np.ptp(seen) * (HEAT_MARGIN if is_heat else OUTSIDE_MARGIN)
                outside |= (x < seen.min() - margin) | (x > seen.max() + margin)
        return outside & covered

    def fingerprint(self) -> str:
        digest = hashlib.blake2b(f"{self.specification.site} {self.origin}".encode(), digest_size=16)
        for array in (self.days, self.values):
            digest.update(array.tobytes())
        for role, load in self.loads.items() if len(self) else ():
            used = max(int(self.days[-1]) + 1 - load.first, 0)
            digest.update(f"{role} {load.first}".encode() + load.values[:used].tobytes() + load.at(self.days).tobytes())
        return digest.hexdigest()


def record_of(
    site: Site, point: Point, loads: Loads, before: float = np.inf, reference_end: float | None = None
) -> tuple[Record, tuple[Message, ...]]:
    """The point's accepted readings. A load that it can do without is used only if it covers nearly all of them.

    For a check, only the readings before `reference_end` decide that, so that later gaps cannot change a frozen model.
    """
    specification = specification_of(site, point)
    readings = site.accepted(point)
    readings = readings[to_days(readings.times) < before]
    days = to_days(readings.times)
    deciding = days[days < reference_end] if reference_end is not None and (days < reference_end).any() else days
    used = {}
    notes = []
    for role in specification.loads:
        if role not in loads or not len(days):
            continue
        covers = loads[role].covers(deciding)
        if role in specification.needs or (covers.mean() >= NEARLY_ALL and covers[-1]):
            used[role] = loads[role]
        else:
            name = msg(ROLE_LABELS[role])
            notes.append(
                msg("{load} is not used, because it is missing for too many or the latest readings.", load=name)
            )
    starts = [*to_days(point.readings.times[:1]), *([to_days(np.datetime64(site.start))] if site.start else [])]
    origin = float(min(starts, default=0)) - LEAD_IN
    return Record(days, readings.values, specification, origin, used), tuple(notes)
