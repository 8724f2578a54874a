"""What the residuals of a fit look like."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from crestline.arrays import Floats, Times, to_days, to_times
from crestline.evaluation.results import Mode, PointResult
from crestline.monitoring.results import Assessment
from crestline.statistics.metrics import Z95

_FEWEST_BINS = 5
_MOST_BINS = 40
_ROUNDING = 1e-9  # residuals whose range is a smaller share of their size are all the same
_FEWEST_TO_CORRELATE = 4  # readings


def residuals(result: PointResult, model: str, mode: Mode) -> Floats:
    """Observed less predicted; NaN where there is no prediction."""
    return result.observed - result.models[model].curves[mode].predicted


def histogram(errors: Floats) -> tuple[Floats, Floats]:
    """The counts, and the edges of their bins."""
    errors = errors[np.isfinite(errors)]
    bins = int(np.clip(np.sqrt(len(errors)), _FEWEST_BINS, _MOST_BINS))
    all_the_same = len(errors) > 0 and np.ptp(errors) <= _ROUNDING * np.abs(errors).max()
    extent = (errors[0] - 1, errors[0] + 1) if all_the_same else None
    counts, edges = np.histogram(errors, bins, range=extent)
    return counts.astype(float), edges


def autocorrelation(errors: Floats, most: int = 30) -> tuple[Floats, float]:
    """The correlation at lags of 1, 2, … readings, and the size that chance alone passes one time in twenty."""
    known = np.isfinite(errors)
    n = int(known.sum())
    if n < _FEWEST_TO_CORRELATE or np.ptp(errors[known]) == 0:
        return np.empty(0), 1.0
    centred = np.where(known, errors - errors[known].mean(), 0)  # missing readings keep their place
    sums = [centred[lag:] @ centred[:-lag] for lag in range(1, min(most, n // 2) + 1)]
    return np.array(sums) / (centred @ centred), float(Z95 / np.sqrt(n))


@dataclass(frozen=True, eq=False)
class ResidualMap:
    ids: tuple[str, ...]
    labels: tuple[str, ...]
    edges: Times
    values: Floats  # points × periods: the standardised residual furthest from zero, or NaN


def residual_map(assessments: Sequence[Assessment], most_periods: int = 200) -> ResidualMap | None:
    traces = {assessment: assessment.trace for assessment in assessments if assessment.trace}
    if not traces:
        return None
    days_by_point = [to_days(trace.times) for trace in traces.values()]
    first = min(days[0] for days in days_by_point)
    last = max(days[-1] for days in days_by_point)
    # Two usual intervals of the point that is read least often, so that few periods are empty.
    period_length = 2 * max(float(np.median(np.diff(days))) for days in days_by_point)
    n_periods = int(np.clip((last - first) / period_length, 1, most_periods))
    edges = np.linspace(first, last, n_periods + 1)
    highest = np.full((len(traces), n_periods), np.nan)
    lowest = highest.copy()
    for row, (trace, days) in enumerate(zip(traces.values(), days_by_point, strict=True)):
        period = np.searchsorted(edges[1:-1], days)
        np.fmax.at(highest[row], period, trace.standardised)
        np.fmin.at(lowest[row], period, trace.standardised)
    return ResidualMap(
        ids=tuple(assessment.point_id for assessment in traces),
        labels=tuple(assessment.label for assessment in traces),
        edges=to_times(edges),
        values=np.where(highest > -lowest, highest, lowest).astype(float),
    )
