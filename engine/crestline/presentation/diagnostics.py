"""What the residuals of a fit look like."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from crestline.arrays import Floats, Times, to_days, to_times
from crestline.evaluation.results import Mode, PointResult
from crestline.monitoring.results import Assessment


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


@dataclass(frozen=True, eq=False)
class ResidualMap:
    ids: tuple[str, ...]
    labels: tuple[str, ...]
    edges: Times
    values: Floats  # points × periods: the standardised residual furthest from zero, or NaN


def residual_map(assessments: Sequence[Assessment], most_periods: int = 200) -> ResidualMap | None:
    traces = {one: one.trace for one in assessments if one.trace}
    if not traces:
        return None
    days = [to_days(trace.times) for trace in traces.values()]
    first, last = min(d[0] for d in days), max(d[-1] for d in days)
    usual = 2 * max(float(np.median(np.diff(d))) for d in days)
    edges = np.linspace(first, last, int(np.clip((last - first) / usual, 1, most_periods)) + 1)
    high, low = (np.full((len(traces), len(edges) - 1), np.nan) for _ in range(2))
    for row, (trace, when) in enumerate(zip(traces.values(), days, strict=True)):
        period = np.searchsorted(edges[1:-1], when)
        np.fmax.at(high[row], period, trace.standardised)
        np.fmin.at(low[row], period, trace.standardised)
    ids, labels = tuple(one.point_id for one in traces), tuple(one.label for one in traces)
    return ResidualMap(ids, labels, to_times(edges), np.where(high > -low, high, low).astype(float))
