"""Each network's name as a plan, and a site's points as groups that train it."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace

from crestline.i18n import msg
from crestline.jobs import Job, Progress, Search
from crestline.models.neural.shared.group import Group, SharedNetworks
from crestline.models.neural.shared.network import Plan
from crestline.models.neural.shared.search import Improved, search
from crestline.models.registry import FEWEST_FOR_NETWORKS, MODELS
from crestline.settings.recipe import Lstm, Recipe
from crestline.statistics.record import Record

SEARCH_SHARE = 0.85  # of the progress of `ssa-lstm`

Tuned = Mapping[str, tuple[Lstm, Search | None]]  # by point id, what an earlier search has found


def groups_of(records: Mapping[str, Record], recipe: Recipe) -> list[Group]:
    """`records` are all the site's training readings, by point id."""
    by_loads: dict[object, dict[str, Record]] = defaultdict(dict)
    for key, record in records.items():
        if len(record) >= FEWEST_FOR_NETWORKS:
            by_loads[tuple(record.loads)][key] = record
    return [Group(alike, recipe) for alike in by_loads.values()]


def train_shared(
    name: str, group: Group, keys: Sequence[str], recipe: Recipe, job: Job, tuned: Tuned, improved: Improved
) -> dict[str, SharedNetworks]:
    """One model's networks for these points of the group."""
    if name == "ssa-lstm":
        return _searched(group, keys, recipe, job, tuned, improved)
    if name == "lstm":
        return _with_settings(group, keys, recipe.lstm, None, job)
    plan = Plan.of_bp(recipe.bp)
    if name != "bp":
        plan = replace(plan, start="mpso" if name == "mpso-bp" else "pso", swarm=recipe.swarm)
    shared = {}
    for key, networks in group.networks(plan, keys, job).items():
        errors = networks[-1].members[0].swarm_errors
        particles = len(errors) * recipe.swarm.size
        shared[key] = SharedNetworks(networks, {}, Search(errors, {}, particles, particles, True) if errors else None)
    text = msg("{model} is trained", model=msg(MODELS[name].label))
    job.progress(Progress(1.0, text, model=name, search=shared[keys[0]].search))
    return shared


def _with_settings(
    group: Group, keys: Sequence[str], settings: Lstm, searched: Search | None, job: Job
) -> dict[str, SharedNetworks]:
    by_point = group.networks(Plan.of_lstm(settings), keys, job)
    return {key: SharedNetworks(networks, settings.model_dump(), searched) for key, networks in by_point.items()}


def _searched(
    group: Group, keys: Sequence[str], recipe: Recipe, job: Job, tuned: Tuned, improved: Improved
) -> dict[str, SharedNetworks]:
    outcomes = dict(tuned)
    end = group.search_end
    served = [key for key in keys if key not in tuned and group.vintages[key][-1] >= end]
    if served and (validation := group.validation()):
        outcomes |= dict.fromkeys(served, search(validation, recipe, job.part(0, SEARCH_SHARE), improved))
    shared: dict[str, SharedNetworks] = {}
    for key in keys:
        settings, searched = outcomes.get(key, (recipe.lstm, None))
        shared |= _with_settings(group, [key], settings, searched, job.part(SEARCH_SHARE, 1))
    return shared
