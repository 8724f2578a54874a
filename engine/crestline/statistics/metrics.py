"""Scores of predictions against raw readings."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from crestline.arrays import Floats
from crestline.i18n import N_

NO_MAPE = N_("MAPE is blank where readings cross or near zero, because a percentage of them means nothing.")
NEAR_ZERO = 0.05  # of the largest reading
MOST_PERSISTENCE = 0.995
Z95 = 1.96  # standard deviations in the half-width of a 95 % band
SD_PER_MAD = 1.4826  # for a normal distribution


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
    lagged = sum(errors[1:] @ errors[:-1] for errors in stretches)
    squares = sum(errors @ errors for errors in stretches)
    return float(np.clip(lagged / squares, 0, MOST_PERSISTENCE)) if squares else 0.0


def robust_sd(values: Floats) -> float:
    """The standard deviation that the median absolute deviation implies."""
    return float(SD_PER_MAD * np.median(np.abs(values - np.median(values))))


def score(observed: Floats, predicted: Floats, lower: Floats, upper: Floats) -> Metrics:
    known = np.isfinite(predicted)
    if not known.any():
        return Metrics(0)
    observed = observed[known]
    lower = lower[known]
    upper = upper[known]
    errors = observed - predicted[known]
    size = np.abs(observed)
    clear_of_zero = observed.min() * observed.max() > 0 and size.min() > NEAR_ZERO * size.max()
    return Metrics(
        n=len(errors),
        mae=float(np.abs(errors).mean()),
        rmse=rms(errors),
        mape=float(100 * np.mean(np.abs(errors) / size)) if clear_of_zero else None,
        r2=float(1 - np.mean(errors**2) / observed.var()) if np.ptp(observed) > 0 else None,
        coverage=float(np.mean((lower <= observed) & (observed <= upper))) if np.isfinite(lower).all() else None,
    )
