"""What the residuals of a fit look like."""

import numpy as np

from crestline.arrays import Floats
from crestline.evaluation.results import Mode, PointResult


def residuals(result: PointResult, model: str, mode: Mode) -> Floats:
    """Observed less predicted; NaN where there is no prediction."""
    return result.observed - result.models[model].curves[mode].predicted


def histogram(errors: Floats) -> tuple[Floats, Floats]:
    """The counts, and the edges of their bins."""
    errors = errors[np.isfinite(errors)]
    bins = int(np.clip(np.sqrt(len(errors)), 5, 40))
    spread = len(errors) > 0 and np.ptp(errors) > 1e-9 * np.abs(errors).max()
    counts, edges = np.histogram(errors, bins, None if spread or not len(errors) else (errors[0] - 1, errors[0] + 1))
    return counts.astype(float), edges


def autocorrelation(errors: Floats, most: int = 30) -> tuple[Floats, float]:
    """The correlation at lags of 1, 2, … readings, and the size that chance alone passes one time in twenty."""
    known = np.isfinite(errors)
    n = int(known.sum())
    if n < 4 or np.ptp(errors[known]) == 0:
        return np.empty(0), 1.0
    centred = np.where(known, errors - errors[known].mean(), 0)  # missing readings keep their place
    sums = [centred[lag:] @ centred[:-lag] for lag in range(1, min(most, n // 2) + 1)]
    return np.array(sums) / (centred @ centred), float(1.96 / np.sqrt(n))
