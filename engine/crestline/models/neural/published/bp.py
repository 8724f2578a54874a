"""`bp`, `pso-bp` and `mpso-bp`: back-propagation from random weights, or from a swarm's best."""

from dataclasses import replace
from typing import Any

import numpy as np

from crestline.arrays import Floats, Singles
from crestline.jobs import Search
from crestline.models.contract import Trained
from crestline.models.neural.descent import BpNet, Checkpoint, Net, descend, outputs
from crestline.models.neural.published.network import train_networks
from crestline.models.neural.published.training_set import Samples, TrainingSet
from crestline.models.part import TrainingPart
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


def train(part: TrainingPart) -> Trained:
    return _trained(part, None)


def train_from_pso(part: TrainingPart) -> Trained:
    return _trained(part, pso)


def train_from_mpso(part: TrainingPart) -> Trained:
    return _trained(part, mpso)


def _trained(part: TrainingPart, optimizer: Optimizer | None) -> Trained:
    """Repeated runs show how much the convergence varies. The first of them is the model."""
    recipe = part.recipe
    curves = []

    def fit(training_set: TrainingSet, rng: np.random.Generator) -> tuple[Net, Singles]:
        samples = training_set.samples
        net = BpNet(samples.x[0].size, recipe.bp.layers)
        n_runs = recipe.repeats if training_set.fold is part.folds[-1] else 1
        starts = rng.uniform(-net.bounds, net.bounds, (n_runs, len(net.bounds)))
        swarmed = np.empty((n_runs, 0))
        if optimizer:
            histories = [list(optimizer(weight_problem(net, samples), recipe.swarm, rng)) for _ in starts]
            starts = np.array([history[-1].position for history in histories])
            swarmed = np.array([[best.error for best in history] for history in histories])
        bp = recipe.bp
        trained = descend(
            net,
            Checkpoint.at(starts),
            samples.x,
            samples.y,
            rate=bp.rate,
            batch=bp.batch,
            until=bp.epochs,
            seed=recipe.seed,
        )
        curves.append(np.sqrt(np.hstack([swarmed, np.transpose(trained.errors)])) * training_set.y_scaler.spread)
        return net, trained.weights[:1]

    trained = train_networks(part, fit, flat=True)
    of_swarm = tuple(curves[-1][0, : -recipe.bp.epochs].tolist())
    particles = len(of_swarm) * recipe.swarm.size
    search = Search(of_swarm, {}, particles, particles) if optimizer else None
    return replace(trained, search=search, convergence=curves[-1] if recipe.repeats > 1 else None)
