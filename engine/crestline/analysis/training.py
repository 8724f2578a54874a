"""Training and scoring models on a site's points."""

import uuid
from collections.abc import Callable, Sequence
from dataclasses import replace
from datetime import datetime
from functools import partial
from importlib import import_module

import numpy as np

from crestline import __version__
from crestline.analysis.batch import cases_of, chosen_points, over_points, refuse_unsuited
from crestline.analysis.pooling import Pool
from crestline.cleaning.pipeline import clean
from crestline.cleaning.result import Cleaned
from crestline.evaluation.contest import Case, contest, search_only, training_record, unmodelled
from crestline.evaluation.results import PointResult, Run
from crestline.i18n import msg
from crestline.instruments.registry import with_provisional_kind
from crestline.jobs import QUIET, Job, Search
from crestline.models.neural.hyperparameters import average
from crestline.models.registry import FEWEST_FOR_NETWORKS, NETWORKS
from crestline.settings.recipe import Lstm, Recipe
from crestline.site import Site
from crestline.statistics.splits import training_size

POOLED = 0.6  # the share of the progress that the site's networks take
UNSEARCHED = ("auto", "lstm", "bp", "structural", "trees")  # the models that are ready before any search ends


def run(
    site: Site,
    recipe: Recipe | None = None,
    points: Sequence[str] = (),
    job: Job = QUIET,
    keep: Callable[[Run], None] = lambda _: None,
    early: bool = False,
) -> Run:
    """Train the recipe's models on these points, or on all. `keep` is given the run so far as each point ends.

    With `early`, it is also given provisional results for the first point, while the site's search goes on.
    """
    recipe = recipe or Recipe()
    kind = site.chosen_kind()
    refuse_unsuited(site, recipe.models)
    ids = tuple(point.id for point in chosen_points(site, points))
    created = datetime.now().replace(microsecond=0)
    begun = Run(id=uuid.uuid4().hex, created=created, version=__version__, kind=kind, recipe=recipe, point_ids=ids)
    return resume(site, begun, job, keep, early)


def resume(
    site: Site, begun: Run, job: Job = QUIET, keep: Callable[[Run], None] = lambda _: None, early: bool = False
) -> Run:
    """Train the points that a run lacks or has no model for, and those whose readings have changed since."""
    recipe = begun.recipe
    cases = cases_of(site, chosen_points(site, begun.point_ids))
    stale = _changed(begun, cases)
    results = {
        result.point_id: result
        for result in begun.results
        if result.models and not result.is_provisional and result.point_id not in stale
    }
    waiting = [case for case in cases if case.point_id not in results]

    def so_far() -> Run:
        in_order = tuple(results[point_id] for point_id in begun.point_ids if point_id in results)
        return replace(begun, kind=site.chosen_kind(), results=in_order)

    def finished(result: PointResult) -> None:
        results[result.point_id] = result
        keep(so_far())

    if waiting:
        _train(site, waiting, recipe, job, finished, early)
    return so_far()


def _train(
    site: Site, cases: list[Case], recipe: Recipe, job: Job, finished: Callable[[PointResult], None], early: bool
) -> None:
    pool = Pool(lambda: {case.point_id: training_record(case, recipe) for case in cases_of(site, site.points)}, recipe)
    pooled = pool.needs(recipe.models, cases)
    published = set(NETWORKS).intersection(recipe.models) if recipe.as_published else set()
    if job.workers and (pooled or published):
        for _ in range(job.workers.count):
            job.workers.submit(_load_torch)

    def show_first(models: Sequence[str], settings: Lstm | None = None, search: Search | None = None) -> None:
        first = cases[0]
        silent = replace(job, progress=lambda _: None)
        shared = pool.train(models, [first], silent, {first.point_id: (settings, search)} if settings else None)
        result = job.call(contest, first, recipe.model_copy(update={"models": models}), shared[first.point_id])
        note = msg("This is a first result: the site's search had not ended.")
        finished(replace(result, is_provisional=True, notes=(note, *result.notes)))

    ready = tuple(name for name in recipe.models if name in UNSEARCHED)
    early = early and "ssa-lstm" in pooled
    if early:
        show_first(ready)
    share = POOLED if pooled else 0.0
    improved = partial(show_first, (*ready, "ssa-lstm")) if early else lambda *_: None
    shared = pool.train(recipe.models, cases, job.part(0, share), improved=improved)
    job = job.part(share, 1)

    optimum = None
    if "ssa-lstm" in published and 0 < recipe.flock.search_points < len(site.points):
        optimum = _mean_optimum(cases_of(site, site.points), recipe, job.part(0, 0.5))
        job = job.part(0.5, 1)
    # A published search, or the published networks of a lone point, are spread over the workers.
    spread = ("ssa-lstm" in published and not optimum) or (published and len(cases) == 1)

    def work(case: Case, job: Job) -> PointResult:
        if spread:
            return contest(case, recipe, shared[case.point_id], optimum, job)
        return job.call(contest, case, recipe, shared[case.point_id], optimum)

    over_points(cases, work, lambda case, reason: unmodelled(case, recipe, reason), job, finished)


def _load_torch() -> None:
    """For each worker to run while the samples are prepared."""
    import_module("torch")


def _mean_optimum(cases: list[Case], recipe: Recipe, job: Job) -> Lstm | None:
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
