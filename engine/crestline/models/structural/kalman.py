"""Residuals that persist in time: a Kalman filter for covariances that are sums of exponentials.

It takes a block of readings at a time, so that the work is linear in the readings and done by LAPACK.
"""

from dataclasses import dataclass

import numpy as np
from scipy.linalg import lapack

from crestline.arrays import Floats

BLOCK = 48


@dataclass(frozen=True, eq=False)
class Filtered:
    whitened: Floats  # each column's one-step errors, in standard deviations
    sd: Floats  # of those errors
    errors: Floats  # of predicting each row `ahead` rows before it; empty unless asked for
    variance: Floats  # of `errors`
    state: Floats  # each exponential's mean at the last row, per column
    learned: Floats  # the state's covariance there, less its prior covariance


class Timeline:
    """The decay between a set of reading times, for each of several lifetimes."""

    def __init__(self, days: Floats, lives: Floats) -> None:
        self.days, self.lives = days, lives
        blocks = -(-len(days) // BLOCK)
        t = np.pad(days, (0, blocks * BLOCK - len(days)), "edge").reshape(blocks, BLOCK)
        self._within = np.exp(np.abs(t[:, :, None] - t[:, None]) / -lives[:, None, None, None])
        self._from_start = np.exp((t - np.r_[days[0], t[:-1, -1]][:, None])[..., None] / -lives)
        self._to_end = np.exp((t[:, -1:] - t)[..., None] / -lives)

    def filter(self, x: Floats, amplitudes: Floats, noise: Floats, ahead: int = 0) -> Filtered:
        """Filter the columns of `x`, whose covariance is Σ amplitude · exp(−|Δt| / life), plus `noise` per row."""
        n, width = x.shape
        state, learned = np.zeros((len(self.lives), width)), np.zeros((len(self.lives),) * 2)
        whitened, sd = np.empty((n, width)), np.empty(n)
        errors = x.copy() if ahead else x[:0]
        variance = amplitudes.sum() + noise if ahead else noise[:0]
        priors = np.tensordot(amplitudes, self._within, 1)
        crosses = self._to_end * amplitudes
        for block, start in enumerate(range(0, n, BLOCK)):
            size = min(BLOCK, n - start)
            rows, decay = slice(start, start + size), self._from_start[block, :size]
            carried, end = decay @ learned, decay[-1]
            covariance = priors[block, :size, :size] + carried @ decay.T
            covariance.flat[:: size + 1] += noise[rows]
            root, failed = lapack.dpotrf(covariance.T, lower=1, overwrite_a=1)
            if failed:
                raise np.linalg.LinAlgError
            inverse = lapack.dtrtri(root, lower=1)[0]
            white = np.matmul(inverse, x[rows] - decay @ state, out=whitened[rows])
            gain = inverse @ (crosses[block, :size] + carried * end)
            sd[rows] = root.diagonal()
            if 1 < ahead < n - start:
                later = slice(start + ahead, min(n, start + size + ahead))
                count = later.stop - later.start
                days = self.days[later, None]
                reach = np.exp((days - self.days[max(start - 1, 0)]) / -self.lives)
                cross = np.exp(np.abs(days - self.days[rows])[..., None] / -self.lives) @ amplitudes
                seen = np.tril((cross + reach @ carried.T) @ inverse.T)[:count]
                errors[later] -= reach @ state + seen @ white
                variance[later] += np.sum((reach @ learned) * reach, 1) - np.sum(seen**2, 1)
            state = end[:, None] * state + gain.T @ white
            learned = end[:, None] * learned * end - gain.T @ gain
        if ahead == 1:
            errors, variance = whitened * sd[:, None], sd**2
        return Filtered(whitened, sd, errors, variance, state, learned)
