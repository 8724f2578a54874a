"""Healthy ageing: absent, levelling off, or at most steady. It cannot speed up, so it cannot learn a creep.

a(t) = c + Σₖ bₖ (1 − exp(−t / τₖ)),    with at most two bₖ other than 0, and those of one sign
"""

import numpy as np

from crestline.arrays import YEAR, Floats

LIFETIMES = YEAR * np.array([0.3, 0.6, 1, 1.6, 2.5, 4, 8, 1000])  # τ; the last is in effect a straight line
LONGEST_BOUNDED = 4 * YEAR  # for an instrument that has no steady ageing
LEAST_EXPLAINED = 0.15  # of the variance; ageing that explains less is taken to be absent
TINY = 1e-14


def ageing(coefficients: Floats, elapsed: Floats) -> Floats:
    """a(t), from c and each b."""
    return np.asarray(coefficients[0] + _curves(elapsed) @ coefficients[1:])


def _curves(elapsed: Floats) -> Floats:
    return np.asarray(-np.expm1(-elapsed[:, None] / LIFETIMES))


def fitted_ageing(elapsed: Floats, values: Floats, weights: Floats, longest_lifetime: float) -> Floats:
    """c and each b, by weighted least squares on every curve and every pair of curves."""
    weights = weights / weights.sum()
    curves = _curves(elapsed)
    centres = weights @ curves
    spreads = np.sqrt(weights @ (curves - centres) ** 2) + TINY
    x = (curves - centres) / spreads
    mean = weights @ values
    correlations = x.T * weights @ x
    singles = np.where(longest_lifetime >= LIFETIMES, x.T @ (weights * (values - mean)), 0.0)

    i, j = np.triu_indices(len(LIFETIMES), 1)
    determinants = 1 - correlations[i, j] ** 2 + TINY
    firsts = (singles[i] - correlations[i, j] * singles[j]) / determinants
    seconds = (singles[j] - correlations[i, j] * singles[i]) / determinants
    allowed = (firsts * seconds > 0) & (LIFETIMES[j] <= longest_lifetime)
    explained_by_pair = np.where(allowed, firsts * singles[i] + seconds * singles[j], 0.0)
    pair = explained_by_pair.argmax()
    single = abs(singles).argmax()

    scaled = np.zeros(len(LIFETIMES))
    if explained_by_pair[pair] > singles[single] ** 2:
        scaled[[i[pair], j[pair]]] = firsts[pair], seconds[pair]
    else:
        scaled[single] = singles[single]
    if scaled @ singles < LEAST_EXPLAINED * (weights @ (values - mean) ** 2):
        scaled[:] = 0
    b = scaled / spreads
    return np.asarray(np.r_[mean - b @ centres, b])
