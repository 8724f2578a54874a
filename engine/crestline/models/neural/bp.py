"""`bp`, `pso-bp` and `mpso-bp`: back-propagation from random weights, or from a swarm's best."""

from dataclasses import replace
from typing import Any

import numpy as np

from crestline.arrays import Floats
from crestline.jobs import Search
from crestline.models.contract import Study, Trained
from crestline.models.neural.descent import BpNet, Net, State, Weights, descend, outputs
from crestline.models.neural.lessons import Lesson, Samples
from crestline.models.neural.network import SEEDS, train_networks
from crestline.models.structural.model import Structural
from crestline.optimizers.base import Problem
from crestline.optimizers.swarm import Optimizer

BOX = 2.0  # the swarm's bounds, in those of a random start


def weight_problem(net: Net, samples: Samples) -> Problem:
    """A particle is all the weights and thresholds; its fitness is the training error."""

    def errors(particles: Floats) -> Floats:
        misses = outputs(net, particles, samples.x) - samples.y
        return np.asarray(np.einsum("ij,ij->i", misses, misses) / len(samples.y), float)

    high: Any = (BOX * net.bounds).astype(np.float32)
    return Problem(errors, -high, high)


def train(study: Study, base: tuple[Structural, ...], optimizer: Optimizer | None = None) -> Trained:
    recipe, searches = study.recipe, []

    def fit(lesson: Lesson, rng: np.random.Generator) -> tuple[Net, Weights]:
        samples = lesson.samples
        net = BpNet(samples.x[0].size, recipe.bp.layers)
        starts = rng.uniform(-net.bounds, net.bounds, (SEEDS if lesson.base else 1, len(net.bounds)))
        if optimizer:
            runs = [list(optimizer(weight_problem(net, samples), recipe.swarm, rng)) for _ in starts]
            starts = np.array([run[-1].position for run in runs])
            errors = tuple(float(np.sqrt(best.error) * lesson.y_scaler.spread) for best in runs[0])
            searches.append(Search(errors, {}, len(errors) * recipe.swarm.size, len(errors) * recipe.swarm.size))
        bp = recipe.bp
        state = descend(
            net,
            State.at(starts),
            samples.x,
            samples.y,
            bp.rate,
            bp.batch,
            bp.epochs,
            recipe.seed,
            lesson.sparsity,
        )
        return net, state.weights

    trained = train_networks(study, base, True, fit)
    return replace(trained, search=searches[-1] if searches else None)
