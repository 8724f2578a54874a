"""A Kalman filter for the residuals and the noise, equations (3) and (4).

Their covariance over the reading times is K = Σₖ aₖ exp(−|Δt| / τₖ) + diag(σ² + e). With its Cholesky factor, K = LLᵀ,
the filter gives L⁻¹x, which is white, without ever forming K. The state is each rₖ at the last reading seen.

A block of readings is taken at a time, so that the work is linear in the readings and is done by LAPACK. Let m be the
state's mean before a block, P its covariance less the prior's, D the decay from then to each of the block's readings,
and d the last row of D. Then

    C = K_block + D P Dᵀ = L Lᵀ                 the block's covariance, given all earlier readings
    w = L⁻¹ (x − D m)                           its whitened errors
    G = L⁻¹ cov(block, state at its end)        the gain
    m ← d m + Gᵀw,    P ← d P d − GᵀG
"""

from dataclasses import dataclass

import numpy as np
from scipy.linalg import lapack

from crestline.arrays import Floats

BLOCK = 48  # readings
_DAY_DECIMALS = 8  # under a millisecond


@dataclass(frozen=True, eq=False)
class Filtered:
    whitened: Floats  # w: each column's one-step errors, in standard deviations
    sd: Floats  # of those errors; the diagonal of L
    errors: Floats  # of predicting each row `ahead` rows before it; empty unless asked for
    variance: Floats  # of `errors`
    state: Floats  # m at the last row, for each column
    state_covariance: Floats  # P there, which is negative: what the readings took off the prior covariance


def cholesky(matrix: Floats) -> Floats:
    """The lower factor of a symmetric matrix, which is overwritten. SciPy's checks would take longer than this."""
    lower, failed = lapack.dpotrf(matrix.T, lower=1, overwrite_a=1)
    if failed:
        raise np.linalg.LinAlgError
    return np.asarray(lower)


class KalmanFilter:
    """For one set of reading times. The decays between them are worked out once, for any variances."""

    def __init__(self, days: Floats, lifetimes: Floats) -> None:
        self.days = days
        self.lifetimes = lifetimes
        n_blocks = -(-len(days) // BLOCK)
        t = np.pad(days, (0, n_blocks * BLOCK - len(days)), "edge").reshape(n_blocks, BLOCK)
        before_block = np.r_[days[0], t[:-1, -1]]
        # A logger's blocks are nearly all spaced alike, and share one matrix.
        spacings, self._spacing_of = np.unique((t - t[:, :1]).round(_DAY_DECIMALS), axis=0, return_inverse=True)
        self._decay_within = np.exp(np.abs(spacings[:, :, None] - spacings[:, None]) / -lifetimes[:, None, None, None])
        self._decay_from_start = np.exp((t - before_block[:, None])[..., None] / -lifetimes)
        self._decay_to_end = np.exp((t[:, -1:] - t)[..., None] / -lifetimes)

    def run(self, x: Floats, amplitudes: Floats, noise: Floats, ahead: int = 0) -> Filtered:
        """Filter each column of `x`. `noise` is σ² + e for each row."""
        n, width = x.shape
        state = np.zeros((len(self.lifetimes), width))
        state_covariance = np.zeros((len(self.lifetimes), len(self.lifetimes)))
        whitened = np.empty((n, width))
        sd = np.empty(n)
        # Before any reading is seen, the prediction is 0 and its variance is the prior's.
        errors = x.copy() if ahead else x[:0]
        variance = amplitudes.sum() + noise if ahead else noise[:0]
        prior_within = np.tensordot(amplitudes, self._decay_within, 1)
        prior_to_end = self._decay_to_end * amplitudes

        for block, start in enumerate(range(0, n, BLOCK)):
            size = min(BLOCK, n - start)
            rows = slice(start, start + size)
            decay = self._decay_from_start[block, :size]  # D
            end_decay = decay[-1]  # d
            carried = decay @ state_covariance  # D P

            covariance = prior_within[self._spacing_of[block], :size, :size] + carried @ decay.T  # C
            covariance.flat[:: size + 1] += noise[rows]
            lower = cholesky(covariance)
            inverse = lapack.dtrtri(lower, lower=1)[0]
            white = np.matmul(inverse, x[rows] - decay @ state, out=whitened[rows])
            gain = inverse @ (prior_to_end[block, :size] + carried * end_decay)
            sd[rows] = lower.diagonal()

            if 1 < ahead < n - start:  # the rows that are predicted from this block's
                later = slice(start + ahead, min(n, start + size + ahead))
                later_days = self.days[later, None]
                from_state = np.exp((later_days - self.days[max(start - 1, 0)]) / -self.lifetimes)
                with_block = np.exp(np.abs(later_days - self.days[rows])[..., None] / -self.lifetimes) @ amplitudes
                # The triangle hides from each row the readings that are less than `ahead` before it.
                from_white = np.tril((with_block + from_state @ carried.T) @ inverse.T)[: len(later_days)]
                errors[later] -= from_state @ state + from_white @ white
                variance[later] += np.sum((from_state @ state_covariance) * from_state, 1) - np.sum(from_white**2, 1)

            state = end_decay[:, None] * state + gain.T @ white
            state_covariance = end_decay[:, None] * state_covariance * end_decay - gain.T @ gain

        if ahead == 1:
            errors = whitened * sd[:, None]
            variance = sd**2
        return Filtered(whitened, sd, errors, variance, state, state_covariance)
