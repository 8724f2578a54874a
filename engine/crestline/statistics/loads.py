"""Loads on a daily grid: combined from every sheet, bridged over short gaps only, and lagged."""

from dataclasses import dataclass, field, replace

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from scipy.linalg import solve_banded

from crestline.arrays import YEAR, Floats, Ints, Mask, to_days
from crestline.i18n import Message, msg
from crestline.measures import extreme_in
from crestline.site import Readings, Role, Site

USED_ROLES = (Role.LEVEL, Role.TAILWATER, Role.TEMPERATURE, Role.RAINFALL)
BRIDGED_INTERVALS = 3
BRIDGED_DAYS = (10, 45)  # the bounds on that
DRY_SPELL = 120  # blank days between rain entries count as dry up to this long
HELD_DAYS = 2  # beyond either end of a load
AGREEING = 0.1  # of a load's standard deviation: the median difference of another series that may fill its gaps
SUB_DAILY = 0.75  # days between readings, below which the level is used at the time of each reading
FEWEST_FOR_SPIKES = 20
LEAST_SPIKE = 1.0  # in the level's unit
TYPICAL_DAYS = 3653  # ten years
TYPICAL_WINDOW = 7  # days on each side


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
                # sᵢ = vᵢ + k·sᵢ₋₁ is a banded system. The same sum over ones gives the total weight.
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
        exact = self.exact
        if exact is not None:
            earlier = exact[0] < after + 1
            exact = exact[0][earlier], exact[1][earlier]
        later = np.arange(1, len(values) + 1)
        known = np.r_[self.known[:kept], (later <= HELD_DAYS) | (after + later > today)]
        return replace(self, values=np.r_[self.values[:kept], values], known=known, exact=exact)


Loads = dict[Role, DailyLoad]


def site_loads(site: Site) -> tuple[Loads, dict[Role, list[Message]]]:
    """One daily series per role, and what the user should know about how it was made."""
    loads: Loads = {}
    notes: dict[Role, list[Message]] = {role: [] for role in USED_ROLES}
    for role in USED_ROLES:
        series = [(load.label, readings) for load in site.loads_of(role) if len(readings := site.accepted(load))]
        series = _with_extremes_averaged(series) if role == Role.TEMPERATURE else series
        if not series:
            continue
        label, readings = series[0]
        if role == Role.LEVEL and (spikes := _mistyped(readings.values)).any():
            first = readings.times[spikes][0].item().date()
            notes[role].append(
                msg(
                    "Isolated spikes in {load} were left out: {n}, the first on {date}.",
                    load=label,
                    n=spikes.sum(),
                    date=first,
                )
            )
            readings = readings[~spikes]
        days, values, differing = _filled_from(readings, series[1:], role)
        notes[role] += [
            msg("{other} differs from {load}, so only {load} is used.", other=other, load=label) for other in differing
        ]
        if role == Role.RAINFALL and Role.LEVEL in loads and values.all() and loads[Role.LEVEL].last > days[-1]:
            # Only wet days are written, so the record runs on, dry, for as long as the level's does.
            days = np.append(days, min(loads[Role.LEVEL].last, days[-1] + DRY_SPELL))
            values = np.append(values, 0.0)
        load = _bridged(days, values, role)
        loads[role] = replace(load, exact=_sub_daily(readings, days, values)) if role == Role.LEVEL else load
    return loads, notes


def _filled_from(main: Readings, others: list[tuple[str, Readings]], role: Role) -> tuple[Ints, Floats, list[str]]:
    """The days and daily values, with gaps filled from the series that agree, and the labels of those that do not."""
    days, values = _per_day(main, role)
    differing = []
    for label, other in others:
        other_days, other_values = _per_day(other, role)
        _, mine, theirs = np.intersect1d(days, other_days, return_indices=True)
        if len(mine) and np.median(np.abs(values[mine] - other_values[theirs])) > AGREEING * values.std():
            differing.append(label)
            continue
        days, first_given = np.unique(np.r_[days, other_days], return_index=True)
        values = np.r_[values, other_values][first_given]
    return days, values, differing


def _sub_daily(readings: Readings, days: Ints, values: Floats) -> tuple[Floats, Floats] | None:
    """The readings at their own times, if there are several a day, with the daily values of the days that have none."""
    times = to_days(readings.times)
    if len(times) < 2 or np.median(np.diff(times)) >= SUB_DAILY:
        return None
    unread = ~np.isin(days, np.floor(times))
    times, first_given = np.unique(np.r_[times, days[unread]], return_index=True)
    return times, np.r_[readings.values, values[unread]][first_given]


def _with_extremes_averaged(series: list[tuple[str, Readings]]) -> list[tuple[str, Readings]]:
    """The day's lowest and highest temperature stand for its mean, which is halfway between them."""
    extremes = {extreme_in(label)[0]: (label, readings) for label, readings in reversed(series)}
    if not extremes.keys() >= {"lowest", "highest"}:
        return series
    low_label, low = extremes["lowest"]
    high_label, high = extremes["highest"]
    times, lows, highs = np.intersect1d(low.times, high.times, return_indices=True)
    averaged = [(label, readings) for label, readings in series if not extreme_in(label)[0]]
    if len(times):
        averaged.append((f"{low_label}, {high_label}", Readings(times, (low.values[lows] + high.values[highs]) / 2)))
    return averaged or series


def _mistyped(values: Floats) -> Mask:
    """Lone levels further from those around them than the reservoir's whole usual range."""
    if len(values) < FEWEST_FOR_SPIKES:
        return np.zeros(len(values), bool)
    around = np.median(sliding_window_view(np.pad(values, 2, "edge"), 5), axis=1)
    usual_range = float(np.ptp(np.percentile(around, [1, 99])))
    return np.asarray(np.abs(values - around) > max(usual_range, LEAST_SPIKE))


def _per_day(readings: Readings, role: Role) -> tuple[Ints, Floats]:
    days, row, count = np.unique(np.floor(to_days(readings.times)), return_inverse=True, return_counts=True)
    sums = np.bincount(row, readings.values)
    return days.astype(np.int64), np.asarray(sums if role == Role.RAINFALL else sums / count, float)


def _bridged(days: Ints, values: Floats, role: Role) -> DailyLoad:
    every_day = np.arange(days[0], days[-1] + 1)
    gaps = np.diff(days, append=days[-1] + 1)
    if role == Role.RAINFALL:
        daily = np.zeros(len(every_day))
        daily[days - days[0]] = values
        longest = float(DRY_SPELL)
    else:
        daily = np.interp(every_day, days, values)
        longest = float(np.clip(BRIDGED_INTERVALS * np.median(gaps), *BRIDGED_DAYS))
    known = np.repeat(gaps <= longest, gaps)
    known[days - days[0]] = True
    return DailyLoad(int(days[0]), daily, known)


def typical_year(load: DailyLoad, days: Floats, until: float) -> Floats:
    """The mean of the last ten years up to `until`, within a week of each day of the year."""
    seen = load.first + np.arange(len(load.values))
    recent = load.known & (seen <= until) & (seen > min(until, load.last) - TYPICAL_DAYS)
    rows = recent if recent.any() else load.known
    day_of_year = (seen[rows] % YEAR).astype(int) % int(YEAR)
    sums = _around_each_day(np.bincount(day_of_year, load.values[rows], int(YEAR)))
    counts = _around_each_day(np.bincount(day_of_year, minlength=int(YEAR)))
    filled = np.flatnonzero(counts)
    return np.asarray(np.interp(days % YEAR, filled, sums[filled] / counts[filled], period=YEAR))


def _around_each_day(by_day: Floats | Ints) -> Floats:
    """Sums over a window that wraps round the year's end."""
    return np.asarray(np.convolve(np.pad(by_day, TYPICAL_WINDOW, "wrap"), np.ones(2 * TYPICAL_WINDOW + 1), "valid"))
