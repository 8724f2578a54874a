"""Loads on a daily grid: combined from every sheet, bridged over short gaps only, and lagged."""

from dataclasses import dataclass, field, replace

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from scipy.linalg import solve_banded

from crestline.arrays import Floats, Ints, Mask, to_days
from crestline.i18n import Message, msg
from crestline.measures import extreme_in
from crestline.site import Readings, Role, Site

USED_ROLES = (Role.LEVEL, Role.TEMPERATURE, Role.RAINFALL)
BRIDGED_DAYS = (10, 45)  # a gap of three usual intervals is bridged, within these bounds
DRY_SPELL = 120  # blank days between rain entries count as dry up to this long
HELD_DAYS = 2  # beyond either end of a load


@dataclass(frozen=True, eq=False)
class DailyLoad:
    first: int  # days since 1970
    values: Floats  # finite everywhere, so that lags can be computed; `known` says where to trust them
    known: Mask
    exact: tuple[Floats, Floats] | None = None  # the days and values of a load read several times a day
    _lagged: dict[float, Floats] = field(default_factory=dict, init=False, repr=False)

    @property
    def last(self) -> int:
        return self.first + len(self.values) - 1

    def _rows(self, days: Floats) -> Ints:
        rows: Ints = np.clip(np.floor(days).astype(np.int64) - self.first, 0, len(self.values) - 1)
        return rows

    def covers(self, days: Floats) -> Mask:
        return self.known[self._rows(days)] & (days >= self.first - HELD_DAYS) & (days < self.last + 1 + HELD_DAYS)

    def at(self, days: Floats) -> Floats:
        if self.exact is None:
            return self.values[self._rows(days)]
        return np.where(days < self.exact[0][-1] + 1, np.interp(days, *self.exact), self.values[self._rows(days)])

    def lagged(self, days: Floats, half_lives: tuple[float, ...]) -> Floats:
        """Exponentially weighted means of the past, a column per half-life in days."""
        for life in half_lives:
            if life not in self._lagged:
                ones = np.ones(len(self.values))
                sums = solve_banded((1, 0), np.stack([ones, -(0.5 ** (1 / life)) * ones]), np.c_[self.values, ones])
                self._lagged[life] = sums[:, 0] / sums[:, 1]
        rows = self._rows(days)
        return np.column_stack([self._lagged[life][rows] for life in half_lives])

    def means(self, days: Floats, edges: tuple[int, ...]) -> Floats:
        """Means over the windows between `edges`, given as falling numbers of days back."""
        total = np.r_[0, np.cumsum(np.r_[np.full(edges[0], self.values[0]), self.values])]
        ends = self._rows(days)[:, None] + 1 + edges[0] - np.array(edges)
        return np.asarray(np.diff(total[ends], axis=1) / -np.diff(edges))

    def continued(self, after: int, values: Floats, today: int) -> "DailyLoad":
        """This load up to and including the day `after`, then `values`, which stand for no day that has passed."""
        kept = after + 1 - self.first
        exact = self.exact and (self.exact[0][self.exact[0] < after + 1], self.exact[1][self.exact[0] < after + 1])
        later = np.arange(1, len(values) + 1)
        known = np.r_[self.known[:kept], (later <= HELD_DAYS) | (after + later > today)]
        return replace(self, values=np.r_[self.values[:kept], values], known=known, exact=exact)


Loads = dict[Role, DailyLoad]


def site_loads(site: Site) -> tuple[Loads, tuple[Message, ...]]:
    """One daily series per role, and what the user should know about how it was made."""
    loads: Loads = {}
    notes = []
    for role in USED_ROLES:
        series = [(load.label, readings) for load in site.loads_of(role) if len(readings := site.accepted(load))]
        series = _with_extremes_averaged(series) if role == Role.TEMPERATURE else series
        if not series:
            continue
        main, readings = series[0]
        if role == Role.LEVEL and (spikes := _mistyped(readings.values)).any():
            first = readings.times[spikes][0].item().date()
            text = msg(
                "Isolated spikes in {load} were left out: {n}, the first on {date}.",
                load=main,
                n=spikes.sum(),
                date=first,
            )
            notes.append(text)
            readings = readings[~spikes]
        days, values = _per_day(readings, role)
        for label, other in series[1:]:
            more_days, more = _per_day(other, role)
            _, mine, theirs = np.intersect1d(days, more_days, return_indices=True)
            if len(mine) and np.median(np.abs(values[mine] - more[theirs])) > 0.1 * values.std():
                notes.append(msg("{other} differs from {load}, so only {load} is used.", other=label, load=main))
                continue
            days, source = np.unique(np.r_[days, more_days], return_index=True)
            values = np.r_[values, more][source]
        if role == Role.RAINFALL and Role.LEVEL in loads and values.all() and loads[Role.LEVEL].last > days[-1]:
            # Only wet days are written, so the record runs on, dry, for as long as the level's does.
            days = np.append(days, min(loads[Role.LEVEL].last, days[-1] + DRY_SPELL))
            values = np.append(values, 0.0)
        load = _bridged(days, values, role)
        exact = to_days(readings.times)
        if role == Role.LEVEL and len(exact) > 1 and np.median(np.diff(exact)) < 0.75:
            extra = ~np.isin(days, np.floor(exact))
            exact, source = np.unique(np.r_[exact, days[extra]], return_index=True)
            load = replace(load, exact=(exact, np.r_[readings.values, values[extra]][source]))
        loads[role] = load
    return loads, tuple(notes)


def _with_extremes_averaged(series: list[tuple[str, Readings]]) -> list[tuple[str, Readings]]:
    """The day's lowest and highest temperature stand for its mean, which is halfway between them."""
    extremes = {extreme_in(label)[0]: (label, readings) for label, readings in reversed(series)}
    if not extremes.keys() >= {"lowest", "highest"}:
        return series
    (low_label, low), (high_label, high) = extremes["lowest"], extremes["highest"]
    times, lows, highs = np.intersect1d(low.times, high.times, return_indices=True)
    mean = [(f"{low_label}, {high_label}", Readings(times, (low.values[lows] + high.values[highs]) / 2))] * bool(
        len(times)
    )
    return [*(one for one in series if not extreme_in(one[0])[0]), *mean] or series


def _mistyped(values: Floats) -> Mask:
    """Lone levels further from those around them than the reservoir's whole usual range."""
    if len(values) < 20:
        return np.zeros(len(values), bool)
    around = np.median(sliding_window_view(np.pad(values, 2, "edge"), 5), axis=1)
    return np.asarray(np.abs(values - around) > max(float(np.ptp(np.percentile(around, [1, 99]))), 1.0))


def _per_day(readings: Readings, role: Role) -> tuple[Ints, Floats]:
    days, row, count = np.unique(np.floor(to_days(readings.times)), return_inverse=True, return_counts=True)
    sums = np.bincount(row, readings.values)
    return days.astype(np.int64), np.asarray(sums if role == Role.RAINFALL else sums / count, float)


def _bridged(days: Ints, values: Floats, role: Role) -> DailyLoad:
    grid, gaps = np.arange(days[0], days[-1] + 1), np.diff(days, append=days[-1] + 1)
    if role == Role.RAINFALL:
        daily, longest = np.zeros(len(grid)), float(DRY_SPELL)
        daily[days - days[0]] = values
    else:
        daily, longest = np.interp(grid, days, values), float(np.clip(3 * np.median(gaps), *BRIDGED_DAYS))
    known = np.repeat(gaps <= longest, gaps)
    known[days - days[0]] = True
    return DailyLoad(int(days[0]), daily, known)


def typical_year(load: DailyLoad, days: Floats, until: float) -> Floats:
    """The mean of the last ten years up to `until`, within a week of each day of the year."""
    seen = load.first + np.arange(len(load.values))
    rows = load.known & (seen <= until) & (seen > min(until, load.last) - 3653)
    rows = rows if rows.any() else load.known
    day = (seen[rows] % 365.25).astype(int) % 365
    sums, counts = (
        np.convolve(np.pad(np.bincount(day, weights, 365), 7, "wrap"), np.ones(15), "valid")
        for weights in (load.values[rows], None)
    )
    filled = np.flatnonzero(counts)
    return np.asarray(np.interp(days % 365.25, filled, sums[filled] / counts[filled], period=365.25))
