"""One model, fitted to all of a point's readings and carried on from there: the ground of every forecast."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from crestline.arrays import Floats, spread_over, to_times
from crestline.errors import CrestlineError
from crestline.evaluation.bands import half_width
from crestline.evaluation.entries import entries_for, lacking_networks
from crestline.evaluation.entry import Entry
from crestline.evaluation.fitness import obstacle
from crestline.evaluation.results import Mode, Projection
from crestline.jobs import QUIET, Job
from crestline.models.contract import Fitted
from crestline.models.part import Shared, TrainingPart
from crestline.settings.recipe import Lstm, Recipe
from crestline.statistics.record import Record


def project(
    record: Record,
    future: Floats,
    model: str,
    recipe: Recipe,
    shared: Mapping[str, Shared],
    tuned: Lstm | None = None,
    job: Job = QUIET,
) -> Projection:
    n_fit = len(record)
    if reason := obstacle(record, n_fit):
        raise CrestlineError(reason)
    long_range = record.specification.long_range
    whole = replace(record, days=np.r_[record.days, future], values=np.pad(record.values, (0, len(future)), "edge"))
    covered = whole.covered()
    part = TrainingPart.of(record.with_known_loads(), recipe.model_copy(update={"ahead": 1}))
    if lacking_networks({model}, part, shared):
        model = "auto"
    entries = entries_for({model}, part, whole[covered], shared, tuned, job, keep=not long_range)
    entry = entries[model]
    structural = entries["structural"]
    if long_range:
        expected = entry.final[Mode.LONG_RANGE]
        half = half_width(part, entry, structural, Mode.LONG_RANGE)
    else:
        expected = _carried_on(entries, model, whole, n_fit)
        # Lead times beyond one reading are validated for the structural model; another's band grows in step.
        rolling_half = half_width(part, entry, structural, Mode.ROLLING)
        widening = np.median(rolling_half / half_width(part, structural, structural, Mode.ROLLING))
        half = half_width(part, structural, structural, Mode.LONG_RANGE) * max(1.0, float(widening))
    expected = spread_over(expected, covered)[n_fit:]
    half = spread_over(half, covered)[n_fit:]
    return Projection(
        model=model,
        times=to_times(future),
        outside=whole.outside(n_fit)[n_fit:],
        expected=expected,
        lower=np.maximum(expected - half, part.record.lowest),
        upper=expected + half,
    )


def _carried_on(entries: dict[str, Entry], model: str, whole: Record, n_fit: int) -> Floats:
    """A forecast from the last reading. A blend's members are each carried on alone, and then weighted."""
    weights = entries[model].weights.get(Mode.LONG_RANGE) or {model: 1.0}
    expected = np.zeros(len(whole))
    for name, weight in weights.items():
        entry = entries[name]
        ahead = entry.final[Mode.LONG_RANGE]
        if entry.fitted and np.isnan(ahead[n_fit:]).any():  # it knows only the next reading
            ahead = _step_by_step(entry.fitted, whole, n_fit)
        expected += weight * np.r_[whole.values[:n_fit], ahead[n_fit:]]
    return expected


def _step_by_step(fitted: Fitted, whole: Record, n_fit: int) -> Floats:
    """Each prediction stands in for its reading while the next is made."""
    values = whole.values.copy()
    for row in range(n_fit, len(whole)):
        values[row] = fitted.predict(replace(whole, values=values)[: row + 1], 1).rolling[-1]
    return values
