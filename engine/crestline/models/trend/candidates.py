"""The ways in which a point may be moving. Each is a Gaussian process for the readings less the latest one.

    y(t) = noise + random walk + bursts that fade in days + a rate that lasts + the answer to the works + b · φ(t)

A steady candidate has no bursts, and its rate never fades. An irregular one has a rate that fades over months. Each is
tried alone and with one curve φ of any size b: a bend, an acceleration from some day, or an exponential. Variances are
in units of the noise's, which is left to the readings.

All that depends on the dates alone is worked out here, once for the points that share them.
"""

from dataclasses import dataclass
from functools import lru_cache
from itertools import product
from typing import NamedTuple

import numpy as np

from crestline.arrays import Floats, Mask

# The days ahead on which every candidate is worked out.
LEADS = np.r_[1:29, 32, 36, 42, 50, 60, 90, 180, 365, 7320].astype(float)
BURST_LIFETIME = 6.0  # days
RATE_LIFETIME = 60.0
FREE_RATE = 10.0  # the variance of a steady rate: so large that the readings decide
ONSETS = (8, 11, 15, 20, 27, 36, 48, 65)  # days ago, of a bend or an acceleration
FEWEST_SINCE_ONSET = 6  # readings; fewer could be a slip, or a step
GROWTH_TIMES = (10, 15, 25, -15, -40)  # days, of an exponential; a negative one levels off
LONGEST_CURVED = 21  # days ahead, from which a curve goes straight on
LAGS = (1.5, 4.0, 10.0, 25.0)  # days in which the ground gives 63 % of its answer to a step of the work
DELAYS = (-4.0, 0.0, 3.0)  # days from the date of that step to the start of the answer
ANSWER_SIZES = (300.0, 10_000.0)  # the variance of the answer to all past steps
OWN_SHARES = (0.04, 0.5)  # of that variance, in which one stage differs from the others


class Background(NamedTuple):
    walk: float  # variance gained in a day
    burst: float  # variance of the rate
    rate: float
    is_steady: bool


_ALONE = (
    *(Background(walk, burst=0, rate=FREE_RATE, is_steady=True) for walk in (0.005, 0.05)),
    *(
        Background(walk, burst, rate, is_steady=False)
        for walk, burst, rate in product((0.05, 0.5, 3), (0, 0.05, 0.5, 5), (0.01, 0.3))
        if burst or walk > 0.05  # or it would pass for a steady one
    ),
)
_WITH_WORKS = (Background(0.01, burst=0, rate=0.003, is_steady=True), Background(0.3, 0.05, 0.01, is_steady=False))


class Steps(NamedTuple):
    """`statistics.works.Works` as tuples, with days counted from the latest reading."""

    days: tuple[float, ...]
    loadings: tuple[tuple[float, ...], ...]
    places: tuple[float, ...]


@dataclass(frozen=True, eq=False)
class Candidates:
    """Arrays run over candidates, then any curves, then earlier readings or leads."""

    is_steady: Mask
    whitening: Floats  # L⁻¹, where LLᵀ is the covariance of the earlier readings
    log_determinant: Floats  # of L
    carrying: Floats  # from whitened readings to the mean on each lead
    variance: Floats  # on each lead
    curves: Floats  # whitened
    curves_ahead: Floats  # on each lead, less what `carrying` already makes of them


def _fading(lag: Floats, lifetime: float) -> Floats:
    """Half the variance of the movement, over a lag, of a rate of variance 1 that fades."""
    return np.asarray(lifetime**2 * (lag / lifetime + np.expm1(-lag / lifetime)))


def _background(days: Floats, n: int, backgrounds: tuple[Background, ...]) -> tuple[Floats, Floats]:
    """The covariances of `days` with the first n of them, and their own variances."""
    weights = np.array([(1, b.walk, b.burst, b.rate * b.is_steady, b.rate * (not b.is_steady)) for b in backgrounds])

    def half_variance(lag: Floats) -> Floats:
        parts = (lag > 0, lag / 2, _fading(lag, BURST_LIFETIME), lag**2 / 2, _fading(lag, RATE_LIFETIME))
        return np.tensordot(weights, np.array(parts), 1)

    from_latest = half_variance(abs(days))
    between = half_variance(abs(days[:, None] - days[:n]))
    return from_latest[:, :, None] + from_latest[:, None, :n] - between, 2 * from_latest


def _answers(days: Floats, n: int, steps: Steps) -> tuple[Floats, Floats]:
    """As `_background`, for each way in which the ground may answer the works."""
    places = np.array(steps.places)
    likeness = np.exp(-abs(places[:, None] - places))
    covariances = []
    variances = []
    for lag, delay, loading, own in product(LAGS, DELAYS, steps.loadings, OWN_SHARES):
        elapsed = np.r_[days, 0][:, None] - np.array(steps.days) - delay
        answered = -np.expm1(-np.maximum(elapsed, 0) / lag) * np.array(loading)
        answered = answered[:-1] - answered[-1]
        shared = answered @ (1 + own * likeness)
        covariances += [size * shared @ answered[:n].T for size in ANSWER_SIZES]
        variances += [size * np.sum(shared * answered, axis=1) for size in ANSWER_SIZES]
    return np.array(covariances), np.array(variances)


def _curves(days: Floats, n: int) -> Floats:
    """φ on `days`, less its value at the latest reading."""

    def at(t: Floats) -> Floats:
        onsets = [onset for onset in ONSETS if (days[:n] > -onset).sum() + 1 >= FEWEST_SINCE_ONSET]
        bends = [np.maximum(t + onset, 0) ** power for onset in onsets if -onset > days[0] for power in (1, 2)]
        return np.array([*bends, t**2, *(np.exp(np.minimum(t / growth, 50)) for growth in GROWTH_TIMES)])

    zero, before_end, end = at(np.array([0.0, LONGEST_CURVED - 1, LONGEST_CURVED])).T[:, :, None]
    return np.asarray(
        at(np.minimum(days, LONGEST_CURVED)) + (end - before_end) * np.maximum(days - LONGEST_CURVED, 0) - zero
    )


@lru_cache(maxsize=16)
def candidates_for(earlier: tuple[float, ...], steps: Steps | None) -> Candidates:
    """`earlier` are the days of the readings before the latest, counted from it."""
    n = len(earlier)
    days = np.r_[earlier, LEADS]
    backgrounds = _WITH_WORKS if steps else _ALONE
    covariance, variance = _background(days, n, backgrounds)
    is_steady = np.array([background.is_steady for background in backgrounds])
    if steps:
        answers, answer_variances = _answers(days, n, steps)
        covariance = (covariance[:, None] + answers).reshape(-1, len(days), n)
        variance = (variance[:, None] + answer_variances).reshape(-1, len(days))
        is_steady = np.repeat(is_steady, len(answers))
    root = np.linalg.cholesky(covariance[:, :n])
    whitening = np.linalg.inv(root)
    carrying = covariance[:, n:] @ whitening.mT
    curves = _curves(days, n)
    whitened = curves[:, :n] @ whitening.mT
    return Candidates(
        is_steady=is_steady,
        whitening=whitening,
        log_determinant=np.log(np.diagonal(root, axis1=1, axis2=2)).sum(axis=1),
        carrying=carrying,
        variance=np.maximum(variance[:, n:] - np.sum(carrying**2, axis=2), 0),
        curves=whitened,
        curves_ahead=curves[:, n:] - whitened @ carrying.mT,
    )
