"""`bp`, `pso-bp` and `mpso-bp`: back-propagation from random weights, or from a swarm's best."""

from dataclasses import replace
from typing import Any

import numpy as np

from crestline.arrays import Floats
from crestline.jobs import Search
from crestline.models.contract import Trained
from crestline.models.group import TrainingPart, point_by_point
from crestline.models.neural.descent import BpNet, Checkpoint, Net, Weights, descend, outputs
from crestline.models.neural.network import SEEDS, train_networks
from crestline.models.neural.training_set import Samples, TrainingSet
from crestline.optimizers.base import Problem
from crestline.optimizers.swarm import Optimizer, mpso, pso

BOX = 2.0  # the swarm's bounds, in those of a random start


def weight_problem(net: Net, samples: Samples) -> Problem:
    """A particle is all the weights and thresholds; its fitness is the training error."""

    def errors(particles: Floats) -> Floats:
        misses = outputs(net, particles, samples.x) - samples.y
        return np.asarray(np.einsum("ij,ij->i", misses, misses) / len(samples.y), float)

    high: Any = (BOX * net.bounds).astype(np.float32)
    return Problem(errors, -high, high)


@point_by_point
def train(part: TrainingPart) -> Trained:
    return _trained(part, None)


@point_by_point
def train_from_pso(part: TrainingPart) -> Trained:
    return _trained(part, pso)


@point_by_point
def train_from_mpso(part: TrainingPart) -> Trained:
    return _trained(part, mpso)


def _trained(part: TrainingPart, optimizer: Optimizer | None) -> Trained:
    recipe = part.recipe
    searches = []

    def fit(training_set: TrainingSet, rng: np.random.Generator) -> tuple[Net, Weights]:
        samples = training_set.samples
        net = BpNet(samples.x[0].size, recipe.bp.layers)
        starts = rng.uniform(-net.bounds, net.bounds, (SEEDS if training_set.base else 1, len(net.bounds)))
        if optimizer:
            histories = [list(optimizer(weight_problem(net, samples), recipe.swarm, rng)) for _ in starts]
            starts = np.array([history[-1].position for history in histories])
            rmse = tuple(float(np.sqrt(best.error) * training_set.y_scaler.spread) for best in histories[0])
            evaluations = len(rmse) * recipe.swarm.size
            searches.append(Search(rmse, {}, evaluations, evaluations))
        trained = descend(
            net,
            Checkpoint.at(starts),
            samples.x,
            samples.y,
            rate=recipe.bp.rate,
            batch=recipe.bp.batch,
            until=recipe.bp.epochs,
            seed=recipe.seed,
            sparsity=training_set.sparsity,
        )
        return net, trained.weights

    trained = train_networks(part, fit, flat=True)
    return replace(trained, search=searches[-1] if searches else None)
