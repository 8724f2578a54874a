"""The networks of a group: all the points of a site that follow the same loads, whichever of them were asked for."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import product
from typing import TypeVar

import numpy as np

from crestline.cleaning.pipeline import clean
from crestline.i18n import msg
from crestline.jobs import Job, Search
from crestline.models.contract import Fold, Trained
from crestline.models.neural.shared.network import Network, Plan, trained_member
from crestline.models.neural.shared.read_out import read_outs
from crestline.models.neural.shared.samples import Samples, change_samples, load_samples
from crestline.models.neural.shared.search import Validation
from crestline.models.neural.shared.vintages import FINAL_SHARE, vintages_of
from crestline.models.part import TrainingPart
from crestline.settings.recipe import Recipe
from crestline.statistics.record import Record
from crestline.statistics.splits import FEWEST_FITTED

T = TypeVar("T")

SEEDS = 3  # members of a network
MOST_TEACHERS = 48  # points that a network learns from; the others only read it out
MOST_JUDGES = 10  # points that a candidate is validated on
SEARCH_FITTED = 0.75  # the share of the surveys that a candidate is trained on
FEWEST_JUDGED = 3  # readings


@dataclass(frozen=True, eq=False)
class SharedNetworks:
    """What one point takes from its site."""

    networks: tuple[Network, ...]  # for each fold
    chosen: dict[str, float] = field(default_factory=dict)
    search: Search | None = None

    def train(self, part: TrainingPart) -> Trained:
        return Trained(read_outs(self.networks, part.folds, part.record), self.chosen, self.search)


def _spread(items: Sequence[T], most: int) -> list[T]:
    return [items[place] for place in np.unique(np.linspace(0, len(items) - 1, min(most, len(items))).astype(int))]


class Group:
    def __init__(self, records: Mapping[str, Record], recipe: Recipe) -> None:
        """`records` are the points' training readings, by id. No other reading ever reaches a network."""
        self.records = records
        self.recipe = recipe
        self.vintages = vintages_of(records)
        self._samples: dict[float, Samples] = {}
        self._networks: dict[tuple[Plan, float], Network] = {}

    def networks(self, plan: Plan, keys: Sequence[str], job: Job) -> dict[str, tuple[Network, ...]]:
        """For these points' folds. Only the networks that they need are trained, and each only once."""
        needed = {until for key in keys for until in self.vintages[key] if (plan, until) not in self._networks}
        tasks = list(product(sorted(needed, reverse=True), range(SEEDS)))
        calls = ((plan, self._samples_until(until), (self.recipe.seed, member)) for until, member in tasks)
        members = []
        for (until, _), member in zip(tasks, job.map(trained_member, calls), strict=True):
            members.append(member)
            job.tell(len(members) / len(tasks), msg("Training the site's networks"))
            if len(members) % SEEDS == 0:
                self._networks[plan, until] = Network.of(plan, tuple(members[-SEEDS:]), self._samples[until])
        return {key: tuple(self._networks[plan, until] for until in self.vintages[key]) for key in keys}

    @property
    def search_end(self) -> float:
        """The last day that the search sees. A few points whose splits are far earlier than the rest go without it."""
        ends = sorted(dates[-1] for dates in self.vintages.values())
        start = min(record.days[0] for record in self.records.values())
        return next(end for end in ends if end - start >= FINAL_SHARE * (np.median(ends) - start))

    def validation(self) -> Validation | None:
        """None if no point has readings enough on both sides."""
        end = self.search_end
        records = [record[record.days <= end] for record in self.records.values()]
        until = float(np.quantile(np.unique(np.concatenate([record.days for record in records])), SEARCH_FITTED))
        sized = [(record, int(np.sum(record.days <= until))) for record in records]
        able = [(record, n_fit) for record, n_fit in sized if FEWEST_FITTED <= n_fit <= len(record) - FEWEST_JUDGED]
        points = [
            (Fold(n_fit, len(record), *clean(record[:n_fit], self.recipe.cleaning)), record)
            for record, n_fit in _spread(able, MOST_JUDGES)
        ]
        return Validation(self._samples_until(until), points, self.recipe.ahead, self.recipe.seed) if points else None

    def _samples_until(self, until: float) -> Samples:
        if until not in self._samples:
            known = [record[record.days <= until] for record in self.records.values()]
            teachers = _spread([record for record in known if len(record) >= FEWEST_FITTED], MOST_TEACHERS)
            cleaned = [clean(record, self.recipe.cleaning)[1] for record in teachers]
            follows_loads = cleaned[0].specification.long_range
            self._samples[until] = (
                load_samples(cleaned) if follows_loads else change_samples(cleaned, self.recipe.ahead)
            )
        return self._samples[until]
