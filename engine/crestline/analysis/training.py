"""Training and scoring models on a site's points."""

import uuid
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace
from datetime import datetime

import numpy as np

from crestline import __version__
from crestline.analysis.batch import cases_of, chosen_points, over_points, refuse_unsuited
from crestline.cleaning.pipeline import clean
from crestline.cleaning.result import Cleaned
from crestline.evaluation.contest import Case, contest, pooled_entries, search_only, unmodelled
from crestline.evaluation.entry import Entry
from crestline.evaluation.results import PointResult, Run
from crestline.instruments.registry import with_provisional_kind
from crestline.instruments.specification import Specification
from crestline.jobs import QUIET, Job
from crestline.models.neural.ssa_lstm import average, load_torch
from crestline.models.registry import FEWEST_FOR_NETWORKS, MODELS, NETWORKS, suits
from crestline.settings.recipe import Lstm, Recipe
from crestline.site import Site
from crestline.statistics.splits import training_size


def run(
    site: Site,
    recipe: Recipe | None = None,
    points: Sequence[str] = (),
    job: Job = QUIET,
    keep: Callable[[Run], None] = lambda _: None,
) -> Run:
    """Train the recipe's models on these points, or on all. `keep` is given the run so far as each point ends."""
    recipe = recipe or Recipe()
    kind = site.chosen_kind()
    refuse_unsuited(site, recipe.models)
    ids = tuple(point.id for point in chosen_points(site, points))
    created = datetime.now().replace(microsecond=0)
    begun = Run(id=uuid.uuid4().hex, created=created, version=__version__, kind=kind, recipe=recipe, point_ids=ids)
    return resume(site, begun, job, keep)


def resume(site: Site, begun: Run, job: Job = QUIET, keep: Callable[[Run], None] = lambda _: None) -> Run:
    """Train the points that a run lacks or has no model for, and those whose readings have changed since."""
    recipe = begun.recipe
    cases = cases_of(site, chosen_points(site, begun.point_ids))
    stale = _changed(begun, cases)
    results = {result.point_id: result for result in begun.results if result.models and result.point_id not in stale}
    waiting = [case for case in cases if case.point_id not in results]
    searches = bool(waiting) and "ssa-lstm" in recipe.models
    if searches and job.workers:
        for _ in range(min(job.workers.count, recipe.flock.size)):
            job.workers.submit(load_torch)
    shared = None
    if searches and 0 < recipe.flock.search_points < len(cases):
        shared = _shared_optimum(cases, recipe, job.part(0, 0.5))
        job = job.part(0.5, 1)
    pooled = _pooled(site, waiting, recipe, job)
    # A search, or the networks of a lone point, are spread over the workers; otherwise each takes whole points.
    spread = (searches and not shared) or (len(waiting) == 1 and set(NETWORKS) & set(recipe.models))

    def work(case: Case, job: Job) -> PointResult:
        if spread:
            return contest(case, recipe, shared, pooled[case.point_id], job)
        return job.call(contest, case, recipe, shared, pooled[case.point_id])

    def so_far() -> Run:
        in_order = tuple(results[point_id] for point_id in begun.point_ids if point_id in results)
        return replace(begun, kind=site.chosen_kind(), results=in_order)

    def finished(result: PointResult) -> None:
        results[result.point_id] = result
        keep(so_far())

    over_points(waiting, work, lambda case, reason: unmodelled(case, recipe, reason), job, finished)
    return so_far()


def _pooled(site: Site, waiting: list[Case], recipe: Recipe, job: Job) -> dict[str, dict[str, Entry]]:
    """By point id, the models that learn from all the site's points of one kind, whichever of them were chosen."""
    pooled: dict[str, dict[str, Entry]] = defaultdict(dict)
    names = [name for name in recipe.models if MODELS[name].pools]
    groups: dict[Specification, list[Case]] = {case.record.specification: [] for case in waiting}
    for case in cases_of(site, site.points) if names else ():
        groups.get(case.record.specification, []).append(case)
    for specification, cases in groups.items():
        for name in (name for name in names if suits(name, specification.loads)):
            for point_id, entry in pooled_entries(name, cases, recipe, job).items():
                pooled[point_id][name] = entry
    return pooled


def _shared_optimum(cases: list[Case], recipe: Recipe, job: Job) -> Lstm | None:
    """The paper's shortcut: search on a few points spread over the site, and average their optima."""
    few = [cases[k] for k in np.linspace(0, len(cases) - 1, recipe.flock.search_points).round().astype(int)]
    # These settings serve every point, so the search must not see a reading later than any point's split.
    sizes = [training_size(len(case.record), recipe.train_fraction) for case in cases]
    splits = (case.record.days[n] for case, n in zip(cases, sizes, strict=True) if n >= FEWEST_FOR_NETWORKS)
    until = min(splits, default=-np.inf)
    optima = over_points(few, lambda case, job: search_only(case, recipe, until, job), lambda *_: None, job)
    return average([optimum for optimum in optima if optimum]) if any(optima) else None


def _changed(run: Run, cases: list[Case]) -> set[str]:
    now = {case.point_id: case.record.fingerprint() for case in cases}
    return {result.point_id for result in run.results if now.get(result.point_id) != result.fingerprint}


def out_of_date(site: Site, run: Run) -> set[str]:
    """The ids of the run's points whose readings, loads or corrections have changed since."""
    ids = set(run.point_ids)
    return _changed(run, cases_of(site, [p for p in site.points if p.id in ids]) if site.kind else [])


def preview_cleaning(site: Site, point: str, recipe: Recipe) -> Cleaned:
    """The point's training part as the models will learn it. Later readings are never cleaned."""
    (case,) = cases_of(with_provisional_kind(site), [site.point(point)])
    record = case.record
    flagged = np.zeros(len(record), bool)
    n_train = training_size(len(record), recipe.train_fraction)
    rows = np.flatnonzero(record.covered()[:n_train])
    flagged[rows], cleaned = clean(record[rows], recipe.cleaning)
    return Cleaned(record.readings, flagged, cleaned.readings)
