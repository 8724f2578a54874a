"""Stepwise regression, as the profession uses it to choose a statistical model's factors.

Each step first takes out the weakest chosen factor, if it is no longer significant, and otherwise lets in the strongest
of the rest, if it is. With RSS the residual sum of squares, and k factors in the larger of two models,

    F = (RSS_smaller − RSS_larger) / (RSS_larger / (n − k − 1))    is tested against F(1, n − k − 1).
"""

import numpy as np
from scipy.special import fdtrc

from crestline.arrays import Floats
from crestline.statistics.factors import Scaler

COLLINEAR = 1e-8  # the share of a factor's variance that the chosen ones must leave, for it to be tried
EXACT = 1e-20  # of the readings' own sum of squares: such a fit leaves nothing to test against


def stepwise(x: Floats, y: Floats, significance: float) -> list[int]:
    """The columns that are chosen, in the order of x."""
    x = Scaler.of(x)(x)
    y = y - y.mean()
    least = EXACT * (y @ y)
    # The triangular factor has the same sums of squares and products as the readings, in a few rows.
    table = np.asarray(np.linalg.qr(np.column_stack([x, y]), mode="r"))

    def chance(gain: float, left: float, n_factors: int) -> float:
        """That a factor with no effect would gain as much."""
        freedom = len(y) - n_factors - 1
        return float(fdtrc(1, freedom, gain / (left + least) * freedom)) if freedom > 0 and left + least else 1.0

    chosen: list[int] = []
    seen = set()
    while frozenset(chosen) not in seen:
        seen.add(frozenset(chosen))
        solver = np.linalg.pinv(table[:, chosen])
        unexplained = table - table[:, chosen] @ (solver @ table)
        residuals = unexplained[:, -1]
        left = float(residuals @ residuals)
        losses = (solver @ table[:, -1]) ** 2 / np.sum(solver**2, axis=1)  # what taking each out would add to RSS
        if chosen and chance(losses.min(), left, len(chosen)) > significance:
            chosen.pop(int(losses.argmin()))
            continue
        squares = np.sum(unexplained[:, :-1] ** 2, axis=0)
        is_new = squares > COLLINEAR * len(y)
        gains = is_new * (residuals @ unexplained[:, :-1]) ** 2 / np.where(is_new, squares, 1)
        if is_new.any() and chance(gains.max(), max(left - gains.max(), 0), len(chosen) + 1) < significance:
            chosen.append(int(gains.argmax()))
    return sorted(chosen)
