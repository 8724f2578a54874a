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

    def left_by(chosen: list[int], values: Floats) -> Floats:
        return np.asarray(values - x[:, chosen] @ np.linalg.lstsq(x[:, chosen], values)[0]) if chosen else values

    def chance(smaller: list[int], factor: int) -> float:
        """That a factor with no effect would gain as much."""
        freedom = len(y) - len(smaller) - 2
        before, after = (np.sum(left_by(chosen, y) ** 2) + EXACT * (y @ y) for chosen in (smaller, [*smaller, factor]))
        is_new = left_by(smaller, x[:, factor]).var() > COLLINEAR
        return (
            float(fdtrc(1, freedom, max(before - after, 0) / after * freedom))
            if freedom > 0 and is_new and after
            else 1.0
        )

    def gain(smaller: list[int], factor: int) -> float:
        """Ranks factors whose chances are all too small for a float to tell apart."""
        return -float(np.sum(left_by([*smaller, factor], y) ** 2))

    chosen: list[int] = []
    seen = set()
    while frozenset(chosen) not in seen:
        seen.add(frozenset(chosen))
        staying = {factor: chance([other for other in chosen if other != factor], factor) for factor in chosen}
        entering = [
            factor for factor in range(x.shape[1]) if factor not in chosen and chance(chosen, factor) < significance
        ]
        if staying and max(staying.values()) > significance:
            chosen.remove(max(staying, key=staying.__getitem__))
        elif entering:
            chosen.append(max(entering, key=lambda factor: gain(chosen, factor)))
    return sorted(chosen)
