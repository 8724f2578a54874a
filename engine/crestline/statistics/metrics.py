"""Scores of predictions against raw readings."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from crestline.arrays import Floats
from crestline.i18n import N_

NO_MAPE = N_("MAPE is blank where readings cross or near zero, because a percentage of them means nothing.")


@dataclass(frozen=True)
class Metrics:
    """None stands for a score that is not defined."""

    n: int  # readings that have a prediction
    mae: float | None = None
    rmse: float | None = None
    mape: float | None = None  # percent; see NO_MAPE
    r2: float | None = None
    coverage: float | None = None  # the share inside the 95 % band


def rms(errors: Floats) -> float:
    return float(np.sqrt(np.mean(np.square(errors))))


def persistence(stretches: Sequence[Floats]) -> float:
    """The correlation of errors with those one reading earlier, from 0 to just below 1."""
    lagged, squares = sum(e[1:] @ e[:-1] for e in stretches), sum(e @ e for e in stretches)
    return float(np.clip(lagged / squares, 0, 0.995)) if squares else 0.0


def robust_sd(values: Floats) -> float:
    """The standard deviation that the median absolute deviation implies."""
    return float(1.4826 * np.median(np.abs(values - np.median(values))))


def score(observed: Floats, predicted: Floats, lower: Floats, upper: Floats) -> Metrics:
    known = np.isfinite(predicted)
    if not known.any():
        return Metrics(0)
    observed, lower, upper = observed[known], lower[known], upper[known]
    errors, size = observed - predicted[known], np.abs(observed)
    clear_of_zero = observed.min() * observed.max() > 0 and size.min() > 0.05 * size.max()
    return Metrics(
        n=len(errors),
        mae=float(np.abs(errors).mean()),
        rmse=rms(errors),
        mape=float(100 * np.mean(np.abs(errors) / size)) if clear_of_zero else None,
        r2=float(1 - np.mean(errors**2) / observed.var()) if np.ptp(observed) > 0 else None,
        coverage=float(np.mean((lower <= observed) & (observed <= upper))) if np.isfinite(lower).all() else None,
    )
