"""How closely one series follows another, and how many days behind."""

from dataclasses import dataclass

import numpy as np

from crestline.arrays import Floats, Times, stride_for, to_days
from crestline.errors import CrestlineError
from crestline.i18n import msg
from crestline.site import Readings

LONGEST_LAG = 90  # days; a quarter of a year, beyond which the season comes round with the other sign
BRIDGED = 3  # usual intervals
FEWEST = 5  # pairs
MOST_PAIRS = 20_000  # a logger's record is thinned evenly


@dataclass(frozen=True, eq=False)
class Correlation:
    times: Times
    x: Floats  # the other series, `lag` days before each reading
    y: Floats
    lag: int
    r: float
    slope: float
    intercept: float
    r_by_lag: Floats  # from 0 days on


def correlation(readings: Readings, other: Readings, lag: int | None = None) -> Correlation:
    """With no lag given, at the one where r is furthest from zero. Every lag is judged on the same readings."""
    readings = readings[:: stride_for(len(readings), MOST_PAIRS)]
    too_few = CrestlineError(msg("The two have too few readings in common, or one of them never changes."))
    if min(len(readings), len(other)) < FEWEST:
        raise too_few
    days = to_days(readings.times)
    own = to_days(other.times)
    longest = max(int(min(LONGEST_LAG, np.ptp(days) / 4)), lag or 0)
    earlier = days - np.arange(longest + 1)[:, None]  # a row for each lag
    gaps = np.diff(np.r_[-np.inf, own, np.inf])
    nearest_gap = np.minimum(gaps[np.searchsorted(own, earlier)], gaps[np.searchsorted(own, earlier, "right")])
    known = (nearest_gap <= BRIDGED * np.median(np.diff(own))).all(0)
    x = np.interp(earlier[:, known], own, other.values)
    y = readings.values[known]
    if len(y) < FEWEST or not np.ptp(y) or not np.ptp(x, 1).all():
        raise too_few
    r_by_lag = (x - x.mean(1, keepdims=True)) @ (y - y.mean()) / (len(y) * x.std(1) * y.std())
    lag = int(abs(r_by_lag).argmax()) if lag is None else lag
    slope = float(r_by_lag[lag] * y.std() / x[lag].std())
    intercept = float(y.mean() - slope * x[lag].mean())
    return Correlation(readings.times[known], x[lag], y, lag, float(r_by_lag[lag]), slope, intercept, r_by_lag)
