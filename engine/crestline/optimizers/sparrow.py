"""Sparrow search, in the published frame or in one centred on the best sparrow.

With the flock ranked i = 1 … n from best to worst, Q normal, α uniform on (0, 1] and T the number of iterations:

    producers, the best few     x · exp(−i / (α T)) while it is safe, and else x + Q
    followers, up to rank n/2   the best producer, plus the mean of ±|x − that producer|
    the starving, the rest      Q · exp((x_worst − x) / i²)
    scouts, a few at random     x_best + Q |x − x_best|, or for the best itself a step that depends on the worst
"""

from collections.abc import Iterator

import numpy as np

from crestline.arrays import Floats
from crestline.optimizers.base import Best, Memory, Problem
from crestline.settings.recipe import Flock

LEAST_SPREAD = 1e-12  # of a flock that has gathered at one place
LARGEST_EXPONENT = 50  # keeps exp finite
LEAST_GAP = 1e-50  # between two errors that are divided by


def sparrow_search(problem: Problem, flock: Flock, rng: np.random.Generator) -> Iterator[Best]:
    memory = Memory(problem, problem.scatter(flock.size, rng))
    yield memory.best()
    for _ in range(flock.iterations):
        order = np.argsort(memory.errors, kind="stable")
        ranked = memory.positions[order]
        # Two of the moves pull towards the origin, which is of use only if the best sparrow sits there.
        origin = ranked[0] if flock.centred else 0.0
        unit = ranked.std(axis=0) + LEAST_SPREAD if flock.centred else 1.0
        moved = origin + unit * _moves((ranked - origin) / unit, memory.errors[order], flock, rng)
        memory.visit(np.clip(moved, problem.low, problem.high)[np.argsort(order)])
        yield memory.best()


def _moves(x: Floats, errors: Floats, flock: Flock, rng: np.random.Generator) -> Floats:
    """New positions for a flock ranked best first."""
    n, dimensions = x.shape
    rank = np.arange(1, n + 1)[:, None]
    q = rng.normal(size=(n, dimensions if flock.centred else 1))
    is_safe = rng.random() < flock.safety
    producers = x * np.exp(-rank / ((1 - rng.random((n, 1))) * flock.iterations)) if is_safe else x + q
    if flock.centred:  # the best sparrow is at the origin, where its own move would leave it
        producers[0] = x[0] + q[0] / np.sqrt(dimensions)
    starving = q * np.exp(np.minimum((x[-1] - x) / rank**2, LARGEST_EXPONENT))
    signs = rng.choice([-1, 1], x.shape)
    followers = producers[0] + np.mean(signs * np.abs(x - producers[0]), axis=1, keepdims=True)
    is_producer = rank <= max(1, round(flock.producers * n))
    moved = np.where(is_producer, producers, np.where(rank > n / 2, starving, followers))
    scouts = rng.choice(n, round(flock.scouts * n), replace=False)
    for i in scouts:
        if errors[i] > errors[0]:
            moved[i] = x[0] + rng.normal(size=dimensions) * np.abs(x[i] - x[0])
        else:
            moved[i] = x[i] + rng.uniform(-1, 1) * np.abs(x[i] - x[-1]) / (errors[i] - errors[-1] + LEAST_GAP)
    return moved
