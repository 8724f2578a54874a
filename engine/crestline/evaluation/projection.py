"""One model, fitted up to a date and carried on from there: the ground of every check and forecast."""

from dataclasses import replace

import numpy as np

from crestline.arrays import Floats, spread_over, to_times
from crestline.errors import CrestlineError
from crestline.evaluation.bands import half_width
from crestline.evaluation.entries import entries_for
from crestline.evaluation.entry import Entry
from crestline.evaluation.explanation import drift
from crestline.evaluation.fitness import obstacle
from crestline.evaluation.results import Mode, Projection
from crestline.jobs import QUIET, Job
from crestline.models.contract import Fitted, Fold
from crestline.models.group import TrainingPart
from crestline.models.registry import FEWEST_FOR_NETWORKS, NETWORKS
from crestline.models.structural.model import Structural, fit
from crestline.settings.recipe import Lstm, Recipe
from crestline.statistics.record import Record


def project(
    record: Record, n_fit: int, future: Floats, model: str, recipe: Recipe, tuned: Lstm | None = None, job: Job = QUIET
) -> Projection:
    """Fit the first `n_fit` readings; predict the rest, and the days in `future`."""
    if reason := obstacle(record, n_fit):
        raise CrestlineError(reason)
    long_range = record.specification.long_range
    whole = replace(record, days=np.r_[record.days, future], values=np.pad(record.values, (0, len(future)), "edge"))
    covered = whole.covered()
    part = TrainingPart.of(record[:n_fit].with_known_loads(), recipe.model_copy(update={"ahead": 1}))
    if model in NETWORKS and len(part.record) < FEWEST_FOR_NETWORKS:
        model = "auto"
    entries = entries_for({model}, part, whole[covered], tuned, job, keep=not long_range)
    entry = entries[model]
    structural = entries["structural"]
    rolling_half = half_width(part, entry, structural, Mode.ROLLING)
    if long_range:
        expected = entry.final[Mode.LONG_RANGE]
        half = half_width(part, entry, structural, Mode.LONG_RANGE)
    else:
        expected = _carried_on(entries, model, whole, n_fit)
        # Lead times beyond one reading are validated for the structural model; another's band grows in step.
        widening = np.median(rolling_half / half_width(part, structural, structural, Mode.ROLLING))
        half = half_width(part, structural, structural, Mode.LONG_RANGE) * max(1.0, float(widening))
    rolling = np.where(np.flatnonzero(covered) < len(record), entry.final[Mode.ROLLING], np.nan)
    return Projection(
        model=model,
        times=to_times(whole.days),
        observed=np.r_[record.values, np.full(len(future), np.nan)],
        n_fitted=n_fit,
        flagged=part.folds[-1].flagged_in(whole),
        outside=whole.outside(n_fit),
        expected=spread_over(expected, covered),
        half_width=spread_over(half, covered),
        rolling=spread_over(rolling, covered),
        rolling_half_width=spread_over(rolling_half, covered),
        held_out=tuple(entry.errors(part, Mode.LONG_RANGE if long_range else Mode.ROLLING)),
        drift=drift(_refitted(part.base[-1], record.with_known_loads())) if long_range else None,
    )


def _refitted(earlier: Structural, record: Record) -> Structural:
    """The structural model on every reading, for the drift as it is now."""
    if len(record) == earlier.fold.n_fit:
        return earlier
    return fit(Fold.whole(record, earlier.fold.flagged_in(record)), earlier)


def _carried_on(entries: dict[str, Entry], model: str, whole: Record, n_fit: int) -> Floats:
    """A forecast from the last reading. A blend's members are each carried on alone, and then weighted."""
    weights = entries[model].weights.get(Mode.LONG_RANGE) or {model: 1.0}
    expected = np.zeros(len(whole))
    for name, weight in weights.items():
        entry = entries[name]
        ahead = entry.final[Mode.LONG_RANGE]
        # A model that gives its own spread knows every lead time. The others know only the next reading.
        if entry.fitted and not entry.spreads.final:
            ahead = _step_by_step(entry.fitted, whole, n_fit)
        expected += weight * np.r_[whole.values[:n_fit], ahead[n_fit:]]
    return expected


def _step_by_step(fitted: Fitted, whole: Record, n_fit: int) -> Floats:
    """Each prediction stands in for its reading while the next is made."""
    values = whole.values.copy()
    for row in range(n_fit, len(whole)):
        values[row] = fitted.predict(replace(whole, values=values)[: row + 1], 1).rolling[-1]
    return values
