"""Particle swarms: the standard one, and the modified one that has no velocity.

Each particle is pulled towards its own best place p and the swarm's best g, with r₁ and r₂ uniform on [0, 1):

    pull = c₁ r₁ (p − x) + c₂ r₂ (g − x)
    PSO     v ← w v + pull,    x ← x + v
    MPSO    x ← w x + pull

In PSO the inertia w falls steadily. In MPSO it is half falling and half random, and is sometimes reversed, while c₁
falls and c₂ rises, so that the particles first explore and then gather.
"""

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
    memory = Memory(problem, x)
    velocity = np.zeros_like(x)
    top_speed = TOP_SPEED * (problem.high - problem.low)
    yield memory.best()
    for inertia in np.linspace(*swarm.inertia[::-1], swarm.iterations).tolist():
        pull = _pull(x, memory, own=STANDARD_PULL, social=STANDARD_PULL, rng=rng)
        velocity = np.clip(inertia * velocity + pull, -top_speed, top_speed)
        x = np.clip(x + velocity, problem.low, problem.high)
        memory.visit(x)
        yield memory.best()


def mpso(problem: Problem, swarm: Swarm, rng: np.random.Generator) -> Iterator[Best]:
    x = problem.scatter(swarm.size, rng)
    memory = Memory(problem, x)
    yield memory.best()
    lows = np.tile(problem.low, swarm.size)
    spans = np.tile(problem.high - problem.low, swarm.size)
    w_min, w_max = swarm.inertia
    c_min, c_max = swarm.learning
    per_particle = (swarm.size, 1)
    for progress in np.linspace(0, 1, swarm.iterations).tolist():
        falling = w_max - progress * (w_max - w_min)
        drawn = rng.normal(rng.uniform(w_min, w_max, per_particle), INERTIA_SD)
        sign = np.where(rng.random(per_particle) < REVERSAL_CHANCE, -1, 1)
        inertia = sign * (falling + drawn) / 2
        shift = progress * (c_max - c_min)
        x = inertia.astype(x.dtype) * x + _pull(x, memory, own=c_max - shift, social=c_min + shift, rng=rng)
        strays = np.flatnonzero((x < problem.low) | (x > problem.high))  # these coordinates are drawn afresh
        x.put(strays, lows.take(strays) + spans.take(strays) * rng.random(len(strays), x.dtype))
        memory.visit(x)
        yield memory.best()
