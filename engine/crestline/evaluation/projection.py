"""One model, fitted up to a date and carried on from there: the ground of every check and forecast."""

from dataclasses import replace

import numpy as np

from crestline.arrays import Floats, to_times
from crestline.errors import CrestlineError
from crestline.evaluation.bands import half_width
from crestline.evaluation.contest import entries_for, spread_over
from crestline.evaluation.entries import Arena, Entry, prepare
from crestline.evaluation.explanation import drift
from crestline.evaluation.fitness import obstacle
from crestline.evaluation.results import Mode, Projection
from crestline.jobs import QUIET, Job
from crestline.models.contract import Stage
from crestline.models.registry import FEWEST_FOR_NETWORKS
from crestline.models.structural import model as structural
from crestline.settings.recipe import NETWORKS, Lstm, Recipe
from crestline.site import Kind
from crestline.statistics.record import Record


def project(
    record: Record, n_fit: int, future: Floats, model: str, recipe: Recipe, tuned: Lstm | None = None, job: Job = QUIET
) -> Projection:
    """Fit the first `n_fit` readings; predict the rest, and the days in `future`."""
    if reason := obstacle(record, n_fit):
        raise CrestlineError(reason)
    n, dam = len(record), record.kind == Kind.DAM
    whole = replace(record, days=np.r_[record.days, future], values=np.pad(record.values, (0, len(future)), "edge"))
    covered = whole.covered()
    arena = prepare(record[:n_fit][covered[:n_fit]], recipe.model_copy(update={"ahead": 1}))
    seen = len(arena.study.record)
    if model in NETWORKS and seen < FEWEST_FOR_NETWORKS:
        model = "auto"
    entries = entries_for({model}, arena, whole[covered], tuned, job, keep=not dam)
    entry, shape = entries[model], entries["structural"]
    expected, rolling = entry.final[Mode.LONG_RANGE], entry.final[Mode.ROLLING]
    rolling_half = half_width(arena, entry, shape, Mode.ROLLING)
    if dam:
        half = half_width(arena, entry, shape, Mode.LONG_RANGE)
    else:
        expected = _step_by_step(entries, model, whole, n_fit)
        # Lead times beyond one reading are validated for the structural model; another's band grows in step.
        own = half_width(arena, shape, shape, Mode.LONG_RANGE)
        half = own * max(1.0, float(np.median(rolling_half / half_width(arena, shape, shape, Mode.ROLLING))))
    rolling = np.where(np.flatnonzero(covered) < n, rolling, np.nan)
    flagged = np.zeros(len(whole), bool)
    flagged[np.flatnonzero(covered)[:seen]] = arena.study.stages[-1].flagged
    mode = Mode.LONG_RANGE if dam else Mode.ROLLING
    return Projection(
        model=model,
        times=to_times(whole.days),
        observed=np.r_[record.values, np.full(len(future), np.nan)],
        n_fitted=n_fit,
        flagged=flagged,
        outside=whole.outside(n_fit),
        expected=spread_over(expected, covered),
        half_width=spread_over(half, covered),
        rolling=spread_over(rolling, covered),
        rolling_half_width=spread_over(rolling_half, covered),
        held_out=tuple(y - p for y, p in zip(arena.observed, entry.held_out[mode], strict=True)),
        drift=drift(_on_all(arena, record[covered[:n]])) if dam else None,
    )


def _on_all(arena: Arena, record: Record) -> structural.Structural:
    """The structural model on every reading, for the drift as it is now."""
    fit = arena.base[-1]
    if len(record) == fit.stage.n_fit:
        return fit
    flagged = np.pad(fit.stage.flagged, (0, len(record) - fit.stage.n_fit))
    return structural.fit(Stage(len(record), len(record), flagged, record[~flagged]), fit)


def _step_by_step(entries: dict[str, Entry], model: str, whole: Record, n_fit: int) -> Floats:
    """A pit's forecast: each prediction stands in for its reading while the next is made."""
    weights = entries[model].weights.get(Mode.LONG_RANGE) or {model: 1.0}
    fits = [(fit, weight) for name, weight in weights.items() if (fit := entries[name].fitted)]
    expected = np.zeros(len(whole))
    for fit, weight in fits:
        values = whole.values.copy()
        for row in range(n_fit, len(whole)):
            values[row] = fit.predict(replace(whole, values=values)[: row + 1], 1).rolling[-1]
        expected += weight * values
    return expected
