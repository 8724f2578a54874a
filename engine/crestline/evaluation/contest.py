"""The contest on one point: train the models, score them on the raw test readings, and give the verdict."""

from dataclasses import dataclass, replace

import numpy as np

from crestline.arrays import Floats, Mask, to_times
from crestline.evaluation.bands import half_width
from crestline.evaluation.blend import blend
from crestline.evaluation.entries import Arena, Entry, enter, prepare
from crestline.evaluation.explanation import explain
from crestline.evaluation.fitness import cautions, obstacle
from crestline.evaluation.results import Curve, Estimate, Mode, ModelResult, PointResult
from crestline.evaluation.verdict import trusted, verdict
from crestline.i18n import Message, msg
from crestline.jobs import QUIET, Job, Progress
from crestline.models.neural import ssa_lstm
from crestline.models.registry import BASELINES, FAST, FEWEST_FOR_NETWORKS
from crestline.settings.recipe import MODEL_LABELS, MODEL_NAMES, NETWORKS, Lstm, Recipe
from crestline.site import Kind
from crestline.statistics.metrics import rms, score
from crestline.statistics.record import Record
from crestline.statistics.splits import training_size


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


def spread_over(values: Floats, covered: Mask) -> Floats:
    """From the readings whose loads are known to all of them."""
    whole = np.full(len(covered), np.nan)
    whole[covered] = values
    return whole


def unmodelled(case: Case, recipe: Recipe, reason: Message) -> PointResult:
    record, none = case.record, np.zeros(len(case.record), bool)
    return PointResult(
        point_id=case.point_id,
        label=case.label,
        unit=case.unit,
        fingerprint=record.fingerprint(),
        times=to_times(record.days),
        observed=record.values,
        n_train=training_size(len(record), recipe.train_fraction),
        flagged=none,
        cleaned=record[:0].readings,
        outside=none,
        n_excluded=case.n_excluded,
        n_resets=case.n_resets,
        verdict=reason,
        notes=case.notes,
    )


def members_of(names: set[str], kind: Kind) -> list[str]:
    """Of `auto`."""
    return [*FAST[kind], *(name for name in NETWORKS if name in names)]


def entries_for(
    names: set[str], arena: Arena, record: Record, tuned: Lstm | None, job: Job, keep: bool = False
) -> dict[str, Entry]:
    """These models and all that they rest on. `tuned` spares the sparrow search."""
    members, search = members_of(names, record.kind) if "auto" in names else [], None
    if "ssa-lstm" in names and tuned is None:
        tuned, search = ssa_lstm.search(arena.study, arena.base, job.part(0, 0.8))
    needed = [name for name in MODEL_NAMES if name != "auto" and name in {"structural", *names, *members}]
    entries: dict[str, Entry] = {}
    start = 0.8 if search else 0.0
    job.tell(start, msg("Training the models"))
    for name, entry in zip(
        needed, job.map(enter, [(name, arena, record, tuned, keep) for name in needed]), strict=True
    ):
        entries[name] = replace(entry, search=search) if name == "ssa-lstm" else entry
        text = msg("{model} is trained", model=msg(MODEL_LABELS[name]))
        job.progress(Progress(start + (1 - start) * len(entries) / len(needed), text, model=name, search=entry.search))
    if members:
        entries["auto"] = blend(arena, {name: entries[name] for name in members})
    return entries


def _training_part(record: Record, recipe: Recipe) -> Record:
    n_train = training_size(len(record), recipe.train_fraction)
    return record[:n_train][record.covered()[:n_train]]


def search_only(case: Case, recipe: Recipe, until: float, job: Job) -> Lstm | None:
    """The sparrow search alone, on the training readings before the day `until`."""
    training = _training_part(case.record, recipe)
    training = training[training.days < until]
    if len(training) < FEWEST_FOR_NETWORKS or obstacle(training, len(training)):
        return None
    arena = job.call(prepare, training, recipe)
    return ssa_lstm.search(arena.study, arena.base, job)[0]


def contest(case: Case, recipe: Recipe, tuned: Lstm | None = None, job: Job = QUIET) -> PointResult:
    record = case.record
    if reason := obstacle(record, training_size(len(record), recipe.train_fraction)):
        return unmodelled(case, recipe, reason)
    arena = job.call(prepare, _training_part(record, recipe), recipe)
    names: set[str] = {*recipe.models, *BASELINES[record.kind]} - ({"hst"} if record.kind == Kind.PIT else set())
    if len(arena.study.record) < FEWEST_FOR_NETWORKS and names.intersection(NETWORKS):
        note = msg("The networks need {n} training readings, so simpler models stand in.", n=FEWEST_FOR_NETWORKS)
        case, names = replace(case, notes=(*case.notes, note)), names.difference(NETWORKS) | {"auto"}
    entries = entries_for(names, arena, record[record.covered()], tuned, job)
    return job.call(_judge, case, arena, entries, [name for name in MODEL_NAMES if name in names])


def _judge(case: Case, arena: Arena, entries: dict[str, Entry], names: list[str]) -> PointResult:
    record, recipe, fit = case.record, arena.study.recipe, arena.base[-1]
    covered, n_train, dam = record.covered(), training_size(len(record), recipe.train_fraction), record.kind == Kind.DAM

    def curve(entry: Entry, mode: Mode) -> Curve:
        predicted = spread_over(entry.final[mode], covered)
        half = spread_over(half_width(arena, entry, entries["structural"], mode), covered)
        columns = (record.values, predicted, predicted - half, predicted + half)
        train, test = (score(*(column[rows] for column in columns)) for rows in (slice(n_train), slice(n_train, None)))
        validation = rms(np.concatenate(entry.held_out[mode]) - np.concatenate(arena.observed))
        found = Curve(*columns[1:], train, test, validation, weights=entry.weights.get(mode, {}))
        if entry.network_share is None:
            return found
        base = spread_over(entries["structural"].final[mode], covered)
        base_rmse = score(*(column[n_train:] for column in (record.values, base, base, base))).rmse
        return replace(found, base_rmse=base_rmse, contribution=predicted - base)

    models = {}
    for name in names:
        entry, modes = entries[name], list(Mode) if dam and name != "last-value" else [Mode.ROLLING]
        curves = {mode: curve(entry, mode) for mode in modes}
        models[name] = ModelResult(name, curves, entry.parameters, entry.chosen, entry.search, entry.network_share)
    best, flagged, explanation = trusted(models, Mode.LONG_RANGE if dam else Mode.ROLLING), covered & False, None
    flagged[np.flatnonzero(covered)[: fit.stage.n_fit]] = fit.stage.flagged
    if dam:
        found = explain(fit, record[covered])
        parts = {
            k: Estimate(spread_over(p.values, covered), spread_over(p.margin, covered)) for k, p in found.parts.items()
        }
        explanation = replace(found, parts=parts, corrected=spread_over(found.corrected, covered))
    return replace(
        unmodelled(case, recipe, verdict(models, best, record.values[n_train:])),
        flagged=flagged,
        cleaned=fit.stage.cleaned.readings,
        outside=record.outside(n_train),
        best=best,
        models=models,
        explanation=explanation,
        notes=case.notes + cautions(record, fit),
    )
