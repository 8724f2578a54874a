"""Particle swarms: the standard one, and the modified one that has no velocity."""

from collections.abc import Callable, Iterator

import numpy as np

from crestline.arrays import Floats
from crestline.optimizers.base import Best, Memory, Problem
from crestline.settings.recipe import Swarm

STANDARD_PULL = 2.0
TOP_SPEED = 0.2  # of the box, per iteration
INERTIA_SD = 0.2
REVERSAL_CHANCE = 0.1

Optimizer = Callable[[Problem, Swarm, np.random.Generator], Iterator[Best]]


def _pull(x: Floats, memory: Memory, own: float, social: float, rng: np.random.Generator) -> Floats:
    pull: Floats = rng.random(x.shape, x.dtype)  # in place from here on, as a swarm of weights is large
    other = rng.random(x.shape, x.dtype)
    pull *= own
    pull *= memory.positions - x
    other *= social
    other *= memory.best().position - x
    pull += other
    return pull


def pso(problem: Problem, swarm: Swarm, rng: np.random.Generator) -> Iterator[Best]:
    x = problem.scatter(swarm.size, rng)
    memory, velocity, top = Memory(problem, x), np.zeros_like(x), TOP_SPEED * (problem.high - problem.low)
    yield memory.best()
    for inertia in np.linspace(*swarm.inertia[::-1], swarm.iterations).tolist():
        velocity = np.clip(inertia * velocity + _pull(x, memory, STANDARD_PULL, STANDARD_PULL, rng), -top, top)
        x = np.clip(x + velocity, problem.low, problem.high)
        memory.visit(x)
        yield memory.best()


def mpso(problem: Problem, swarm: Swarm, rng: np.random.Generator) -> Iterator[Best]:
    x = problem.scatter(swarm.size, rng)
    memory = Memory(problem, x)
    yield memory.best()
    lows, spans = np.tile(problem.low, swarm.size), np.tile(problem.high - problem.low, swarm.size)
    (w_min, w_max), (c_min, c_max), each = swarm.inertia, swarm.learning, (swarm.size, 1)
    for done in np.linspace(0, 1, swarm.iterations).tolist():
        falling, drawn = w_max - done * (w_max - w_min), rng.normal(rng.uniform(w_min, w_max, each), INERTIA_SD)
        inertia = np.where(rng.random(each) < REVERSAL_CHANCE, -1, 1) * (falling + drawn) / 2
        shift = done * (c_max - c_min)
        x = inertia.astype(x.dtype) * x + _pull(x, memory, c_max - shift, c_min + shift, rng)
        strays = np.flatnonzero((x < problem.low) | (x > problem.high))
        x.put(strays, lows.take(strays) + spans.take(strays) * rng.random(len(strays), x.dtype))
        memory.visit(x)
        yield memory.best()
