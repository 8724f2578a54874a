"""A point's forecast and band, from every candidate weighted by how well it explains the readings.

With z the earlier readings less the latest, w = L⁻¹z and n of them, a candidate's likelihood is

    |L|⁻¹ · (wᵀw)^(−n/2),    and with a curve u = L⁻¹φ,    wᵀw − (uᵀw)² / uᵀu    takes the place of wᵀw.

A movement that one of the steady candidates or curves explains is carried on in full. An irregular one comes in bursts
with rests between them and slows as the pit gets deeper, so a share of its long-run rate is carried on instead.
"""

from dataclasses import dataclass

import numpy as np
from scipy.special import stdtr, stdtrit

from crestline.arrays import Floats, Ints
from crestline.cleaning.outliers import flag_outliers
from crestline.models.trend.candidates import LEADS, Steps, candidates_for
from crestline.statistics.works import Works

FEWEST = 5  # readings
MOST_READINGS = 48  # half of them the latest, and half spread over the rest of the span
MOST_WITH_WORKS = 64
SPAN = 90  # days, or as many as hold the next
FEWEST_IN_SPAN = 20
SPIKE = 6.0  # as a threshold for `flag_outliers`
RATE_SPAN = 70  # days of the long-run rate
CARRIED = 0.45  # its share, which did best on the real pits that were replayed
JUDGED_LEAD = 13  # the place in LEADS of 14 days
TRIMMED = 0.25  # of the weight at each end, so that one wild candidate cannot carry the forecast away
FAR_FROM_ZERO = 20  # times their range: such readings are raw, and their datum is the first
# The band's two sides, against a symmetric one. A pit overshoots a forecast by more than it falls short of it.
ONWARD = 1.15
BACKWARD = 0.85
# Log odds before the readings are seen.
IRREGULAR_ODDS = -2.5  # of each such candidate, since there are a dozen to each steady one
CURVE_ODDS = -5.5  # for all the curves together, including the cost of a free size
CURVE_IN_BURSTS_ODDS = -4.0
RETURN_ODDS = -6.0  # of going on back towards the datum


@dataclass(frozen=True, eq=False)
class Outlook:
    """On the days `leads` after the latest reading. Each side of the band is Student's t with its own scale."""

    leads: Floats
    expected: Floats
    scales: dict[int, Floats]  # below (−1) and above (1)
    freedom: float

    def on(self, leads: Floats) -> "Outlook":
        scales = {sign: np.interp(leads, self.leads, scale) for sign, scale in self.scales.items()}
        return Outlook(leads, np.interp(leads, self.leads, self.expected), scales, self.freedom)

    def edge(self, sign: int) -> Floats:
        """Of the 95 % band."""
        return np.asarray(self.expected + sign * stdtrit(self.freedom, 0.975) * self.scales[sign])

    def chance_beyond(self, sign: int, bound: float) -> Floats:
        """That a reading on each day lies beyond the bound, in the direction of `sign`."""
        excess = sign * (self.expected - bound)
        return np.asarray(stdtr(self.freedom, excess / np.where(excess < 0, self.scales[sign], self.scales[-sign])))


def _sampled(days: Floats, values: Floats, has_works: bool) -> tuple[Floats, Floats]:
    """With days counted from the latest reading. A spike is replaced and not dropped, so that points share dates."""
    days = days - days[-1]
    if -days[0] >= FEWEST_IN_SPAN:  # one reading to a day is enough
        rows = np.flatnonzero(np.diff(np.ceil(days), append=1))
        days = days[rows]
        values = values[rows]
    spikes = flag_outliers(values, SPIKE)
    values = np.interp(days, days[~spikes], values[~spikes])
    first = 0 if has_works else min(int(np.searchsorted(days, -SPAN)), max(len(days) - FEWEST_IN_SPAN, 0))
    return days[first:], values[first:]


def _thinned(count: int, most: int) -> Ints:
    latest = np.arange(max(count - most // 2, 0), count)
    return np.unique(np.r_[np.linspace(0, latest[0], most // 2 + 1).round().astype(int), latest])


def _long_run_rate(days: Floats, values: Floats) -> float:
    recent = days >= min(-RATE_SPAN, days[-3])
    t = days[recent] - days[recent].mean()
    return float(t @ values[recent] / (t @ t))


def _trimmed(weights: Floats, movements: Floats) -> Floats:
    order = movements.argsort()
    kept = np.empty(len(weights))
    kept[order] = np.diff(np.clip(np.cumsum(weights[order]), TRIMMED, 1 - TRIMMED), prepend=TRIMMED)
    return np.asarray(kept / kept.sum())


def outlook(days: Floats, values: Floats, works: Works | None = None) -> Outlook:
    """From at least FEWEST readings."""
    latest = days[-1]
    datum = values[0] if abs(values[-1]) > FAR_FROM_ZERO * np.ptp(values) else 0.0
    days, values = _sampled(days, values, works is not None)
    outward = 1 if values[-1] >= datum else -1
    rate = _long_run_rate(days, values)
    rows = _thinned(len(days), MOST_WITH_WORKS if works else MOST_READINGS)[:-1]
    steps = works and Steps(tuple(works.days - latest), tuple(map(tuple, works.loadings)), tuple(works.places))
    candidates = candidates_for(tuple(days[rows].round(3).tolist()), steps)
    n = len(rows)

    # A column for each candidate alone, and then one for each curve added to it.
    whitened = candidates.whitening @ (values[rows] - values[-1])
    reach = np.sum(candidates.curves**2, axis=2) + 1e-300
    sizes = (candidates.curves @ whitened[:, :, None])[:, :, 0] / reach
    squares = np.sum(whitened**2, axis=1, keepdims=True)
    floor = 1e-12 * squares + 1e-24  # for readings that a curve fits exactly
    left = np.maximum(np.c_[squares, squares - sizes**2 * reach], floor)
    alone = (candidates.carrying @ whitened[:, :, None])[:, :, 0]
    judged = alone[:, [JUDGED_LEAD]] + np.c_[np.zeros(len(alone)), sizes * candidates.curves_ahead[:, :, JUDGED_LEAD]]
    odds = -candidates.log_determinant[:, None] - n / 2 * np.log(left)
    is_irregular = ~candidates.is_steady
    odds[:, 1:] += CURVE_ODDS - np.log(sizes.shape[1]) + CURVE_IN_BURSTS_ODDS * is_irregular[:, None]
    if works is None:
        alone[is_irregular] = alone[is_irregular, :1] / 2 + CARRIED * rate * (outward * rate > 0) * LEADS
        judged[:, 0] = alone[:, JUDGED_LEAD]
        is_returning = outward * judged < 0
        is_returning[is_irregular, 0] = False
        odds += RETURN_ODDS * is_returning + IRREGULAR_ODDS * is_irregular[:, None]
    weights = np.exp(odds - odds.max()).ravel()
    weights /= weights.sum()
    kept = _trimmed(weights, judged.ravel())
    # How a stage to come differs from the past ones is the very doubt that the band must keep.
    for_band = np.where(weights > 1e-4, weights, 0) if works else kept

    used = np.flatnonzero(kept + for_band)
    candidate, column = np.unravel_index(used, odds.shape)
    has_curve = (column > 0)[:, None]
    curves = candidates.curves_ahead[candidate, column - 1] * has_curve
    own = (candidates.carrying[candidate] @ whitened[candidate, :, None])[:, :, 0]
    means = np.where(has_curve, _never_back(own + curves * sizes[candidate, column - 1, None]), alone[candidate])
    variances = candidates.variance[candidate] + curves**2 / reach[candidate, column - 1, None]
    expected = kept[used] @ means
    scale = np.sqrt(for_band[used] @ (variances * left[candidate, column, None] / n + (means - expected) ** 2))
    scales = {outward: ONWARD * scale, -outward: BACKWARD * scale}
    return Outlook(LEADS, values[-1] + expected, scales, freedom=min(n, works.n_stages + 1) if works else n)


def _never_back(means: Floats) -> Floats:
    """A curve that slows comes to rest. It does not turn round."""
    way = np.where(means[:, [1]] < means[:, [0]], -1, 1)
    return np.asarray(way * np.maximum.accumulate(way * means, axis=1))
