"""The contest on one point: train the models, score them on the raw test readings, and give the verdict."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from crestline.arrays import spread_over, to_times
from crestline.evaluation.bands import half_width
from crestline.evaluation.entries import entries_for, lacking_networks
from crestline.evaluation.entry import Entry
from crestline.evaluation.explanation import explain
from crestline.evaluation.fitness import cautions, obstacle
from crestline.evaluation.results import Curve, Mode, ModelResult, PointResult
from crestline.evaluation.verdict import trusted, verdict
from crestline.i18n import Message, msg
from crestline.jobs import QUIET, Job
from crestline.models.neural.published import ssa_lstm
from crestline.models.part import Shared, TrainingPart
from crestline.models.registry import FEWEST_FOR_NETWORKS, MODEL_NAMES, suits
from crestline.settings.recipe import Lstm, Recipe
from crestline.statistics.metrics import rms, score
from crestline.statistics.record import Record
from crestline.statistics.splits import training_size
from crestline.statistics.works import Works


@dataclass(frozen=True, eq=False)
class Case:
    """A point as a worker needs it."""

    point_id: str
    label: str
    unit: str
    record: Record
    n_excluded: int = 0
    n_resets: int = 0
    notes: tuple[Message, ...] = ()
    works: Works | None = None


def unmodelled(case: Case, recipe: Recipe, reason: Message) -> PointResult:
    record = case.record
    return PointResult(
        point_id=case.point_id,
        label=case.label,
        unit=case.unit,
        fingerprint=record.fingerprint(),
        times=to_times(record.days),
        observed=record.values,
        n_train=training_size(len(record), recipe.train_fraction),
        flagged=np.zeros(len(record), bool),
        cleaned=record[:0].readings,
        outside=np.zeros(len(record), bool),
        n_excluded=case.n_excluded,
        n_resets=case.n_resets,
        verdict=reason,
        notes=case.notes,
    )


def _obstacle(case: Case, recipe: Recipe) -> Message | None:
    return obstacle(case.record, training_size(len(case.record), recipe.train_fraction))


def training_record(case: Case, recipe: Recipe) -> Record:
    return case.record[: training_size(len(case.record), recipe.train_fraction)].with_known_loads()


def search_only(case: Case, recipe: Recipe, until: float, job: Job) -> Lstm | None:
    """The sparrow search alone, on the training readings before the day `until`."""
    training = training_record(case, recipe)
    training = training[training.days < until]
    if len(training) < FEWEST_FOR_NETWORKS or obstacle(training, len(training)):
        return None
    optimum, _ = ssa_lstm.search(job.call(TrainingPart.of, training, recipe), job)
    return optimum


def contest(
    case: Case, recipe: Recipe, shared: Mapping[str, Shared], tuned: Lstm | None = None, job: Job = QUIET
) -> PointResult:
    if reason := _obstacle(case, recipe):
        return unmodelled(case, recipe, reason)
    specification = case.record.specification
    part = job.call(TrainingPart.of, training_record(case, recipe), recipe)
    names = {name for name in (*recipe.models, *specification.baselines) if suits(name, specification.loads)}
    notes = list(case.notes)
    if lacking := lacking_networks(names, part, shared):
        if len(part.record) < FEWEST_FOR_NETWORKS:
            notes.append(
                msg("The networks need {n} training readings, so simpler models stand in.", n=FEWEST_FOR_NETWORKS)
            )
        else:
            notes.append(msg("A network could not be trained, so simpler models stand in. The log has the cause."))
        names = names - lacking | {"auto"}
    entries = entries_for(names, part, case.record.with_known_loads(), shared, tuned, job)
    if "ssa-lstm" in shared and not entries["ssa-lstm"].search:
        notes.append(
            msg("Its training part ends too early for the site's search, so SSA-LSTM has the settings of LSTM.")
        )
    case = replace(case, notes=tuple(notes))
    return job.call(_judged, case, part, entries, [name for name in MODEL_NAMES if name in names])


def _judged(case: Case, part: TrainingPart, entries: dict[str, Entry], names: list[str]) -> PointResult:
    record = case.record
    long_range = record.specification.long_range
    n_train = training_size(len(record), part.recipe.train_fraction)
    models = {}
    for name in names:
        entry = entries[name]
        modes = list(Mode) if long_range and name != "last-value" else [Mode.ROLLING]
        curves = {mode: _curve(record, n_train, part, entry, entries["structural"], mode) for mode in modes}
        models[name] = ModelResult(name, curves, entry.parameters, entry.chosen, entry.search, entry.convergence)
    best = trusted(models, Mode.LONG_RANGE if long_range else Mode.ROLLING)
    fit = part.base[-1]
    return replace(
        unmodelled(case, part.recipe, verdict(models, best, record.values[n_train:])),
        flagged=fit.fold.flagged_in(record),
        cleaned=fit.fold.cleaned.readings,
        outside=record.outside(n_train),
        best=best,
        models=models,
        explanation=explain(fit, record) if long_range else None,
        notes=case.notes + cautions(record, fit),
    )


def _curve(record: Record, n_train: int, part: TrainingPart, entry: Entry, structural: Entry, mode: Mode) -> Curve:
    covered = record.covered()
    predicted = spread_over(entry.final[mode], covered)
    half = spread_over(half_width(part, entry, structural, mode), covered)
    lower = np.maximum(predicted - half, part.record.lowest)
    columns = (record.values, predicted, lower, predicted + half)
    return Curve(
        predicted=predicted,
        lower=lower,
        upper=predicted + half,
        train=score(*(column[:n_train] for column in columns)),
        test=score(*(column[n_train:] for column in columns)),
        validation_rmse=rms(np.concatenate(entry.errors(part, mode))),
        weights=entry.weights.get(mode, {}),
    )
