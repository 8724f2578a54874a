"""A few columns that stand for any smooth function of some inputs."""

from dataclasses import dataclass

import numpy as np

from crestline.arrays import Floats, stride_for

MOST_CANDIDATES = 1500  # readings among which the centres are chosen
NEGLIGIBLE = 1e-3  # of a reading's variance, left unexplained by the centres so far


@dataclass(frozen=True, eq=False)
class SmoothBasis:
    """Columns φ(z) with φ(z)·φ(z′) ≈ exp(−|z − z′|² / 2), from a pivoted Cholesky factorisation of that covariance."""

    centres: Floats
    mixing: Floats  # the inverse of the factor at the centres

    @classmethod
    def of(cls, z: Floats, size: int) -> "SmoothBasis":
        """The first centre is the most ordinary reading. Each next one is where the others explain least."""
        z = z[:: stride_for(len(z), MOST_CANDIDATES)]
        half_squares = 0.5 * np.sum(z**2, 1)
        unexplained = np.ones(len(z))
        factor = np.zeros((size, len(z)))
        chosen = []
        for k in range(size):
            pivot = int(unexplained.argmax()) if k else int(half_squares.argmin())
            if unexplained[pivot] < NEGLIGIBLE:
                break
            covariance = np.exp(z @ z[pivot] - half_squares - half_squares[pivot])
            factor[k] = (covariance - factor[:k, pivot] @ factor[:k]) / np.sqrt(unexplained[pivot])
            unexplained -= factor[k] ** 2
            chosen.append(pivot)
        return cls(z[chosen], np.asarray(np.linalg.inv(factor[: len(chosen), chosen]), float))

    def __call__(self, z: Floats) -> Floats:
        exponent = z @ self.centres.T - 0.5 * np.sum(z**2, 1)[:, None] - 0.5 * np.sum(self.centres**2, 1)
        return np.asarray(np.exp(exponent) @ self.mixing)
