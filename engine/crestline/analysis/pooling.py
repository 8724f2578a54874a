"""Training what a site's points share. It rests on all of them, so no point's result depends on which were chosen."""

import logging
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence

from crestline.errors import Cancelled, CrestlineError
from crestline.evaluation.contest import Case
from crestline.evaluation.entries import BLENDED_NETWORK
from crestline.jobs import Job
from crestline.models.neural.shared.group import Group, SharedNetworks
from crestline.models.neural.shared.search import Improved
from crestline.models.neural.shared.site_networks import Tuned, groups_of, train_shared
from crestline.models.registry import NETWORKS
from crestline.settings.recipe import Recipe
from crestline.statistics.record import Record

SEARCH_WEIGHT = 8  # a sparrow search takes this many times another network's share of the progress

Shared = dict[str, dict[str, SharedNetworks]]  # by point id, and then by model


class Pool:
    def __init__(self, records: Callable[[], Mapping[str, Record]], recipe: Recipe) -> None:
        """`records` gives the readings that every point of the site may learn from. It is asked only if need be."""
        self.recipe = recipe
        self._records = records
        self._groups: list[Group] = []

    def needs(self, models: Sequence[str], cases: Sequence[Case]) -> list[str]:
        """The models that have a shared part. That of `auto` is its network."""
        names = [] if self.recipe.as_published else [name for name in NETWORKS if name in models]
        blends_network = any(BLENDED_NETWORK in case.record.specification.blended for case in cases)
        return ["auto", *names] if "auto" in models and blends_network else names

    def train(
        self,
        models: Sequence[str],
        cases: Sequence[Case],
        job: Job,
        tuned: Tuned | None = None,
        improved: Improved = lambda *_: None,
    ) -> Shared:
        """`improved` hears of the search that serves the first of the cases."""
        shared: Shared = defaultdict(dict)
        names = self.needs(models, cases)
        if names and not self._groups:
            self._groups = groups_of(self._records(), self.recipe)
        asked = [(group, [case.point_id for case in cases if case.point_id in group.records]) for group in self._groups]
        tasks = [(name, group, keys) for name in names for group, keys in asked if keys]
        weights = [SEARCH_WEIGHT if name == "ssa-lstm" else 1 for name, _, _ in tasks]
        for place, (name, group, keys) in enumerate(tasks):
            step = job.part(sum(weights[:place]) / sum(weights), sum(weights[: place + 1]) / sum(weights))
            hearing = improved if cases[0].point_id in keys else lambda *_: None
            # The blend's network has the usual settings, whatever those of the chosen networks are.
            model, recipe = (BLENDED_NETWORK, Recipe()) if name == "auto" else (name, self.recipe)
            try:
                trained = train_shared(model, group, keys, recipe, step, tuned or {}, hearing)
            except (Cancelled, CrestlineError):
                raise
            except Exception:  # the points still get their other models, and say that this one is missing
                job.check()
                logging.getLogger(__name__).exception("The site's %s failed", name)
                continue
            for key, networks in trained.items():
                shared[key][name] = networks
        return shared
