"""The sparrow search for a site's LSTM. Each candidate is trained in full, and judged on the site's later readings."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from crestline.arrays import Floats
from crestline.jobs import Job, Search
from crestline.models.contract import Fold
from crestline.models.neural.hyperparameters import bounds_of, progress_of, settings_at
from crestline.models.neural.shared.network import Network, Plan, trained_member
from crestline.models.neural.shared.read_out import read_outs
from crestline.models.neural.shared.samples import Samples
from crestline.optimizers.base import Problem
from crestline.optimizers.sparrow import sparrow_search
from crestline.settings.recipe import Lstm, Recipe
from crestline.statistics.metrics import rms
from crestline.statistics.record import Record

TINY = 1e-12

Improved = Callable[[Lstm, Search], None]  # hears of each new best candidate


@dataclass(frozen=True, eq=False)
class Validation:
    """The site up to one day, and some of its points' readings after it."""

    samples: Samples
    points: Sequence[tuple[Fold, Record]]
    ahead: int
    seed: int


def validation_error(validation: Validation, settings: Lstm) -> float:
    """The geometric mean, over the points, of the RMSE over the spread of the point's readings."""
    plan = Plan.of_lstm(settings)
    network = Network.of(plan, (trained_member(plan, validation.samples, (validation.seed,)),), validation.samples)
    shares = []
    for fold, record in validation.points:
        (fitted,) = read_outs([network], [fold], record)
        prediction = fitted.predict(record, validation.ahead)
        predicted = prediction.long_range if record.specification.long_range else prediction.rolling
        shares.append(rms((record.values - predicted)[fold.n_fit :]) / (record.values.std() + TINY))
    return float(np.exp(np.mean(np.log(np.array(shares) + TINY))))


def search(validation: Validation, recipe: Recipe, job: Job, improved: Improved) -> tuple[Lstm, Search]:
    tried: dict[Lstm, float] = {}

    def errors_of(positions: Floats) -> Floats:
        proposed = [settings_at(position) for position in positions]
        untried = [settings for settings in dict.fromkeys(proposed) if settings not in tried]
        tried.update(zip(untried, job.map(validation_error, ((validation, one) for one in untried)), strict=True))
        return np.array([tried[settings] for settings in proposed])

    errors: list[float] = []
    problem = Problem(errors_of, *bounds_of(recipe.ranges))
    for best in sparrow_search(problem, recipe.flock, np.random.default_rng(recipe.seed)):
        is_better = not errors or best.error < errors[-1]
        errors.append(best.error)
        chosen = settings_at(best.position)
        so_far = Search(tuple(errors), chosen.model_dump(), len(errors) * recipe.flock.size, len(tried), of_site=True)
        job.progress(progress_of(so_far, recipe.flock))
        if is_better and len(errors) <= recipe.flock.iterations:
            improved(chosen, so_far)
    return chosen, so_far
