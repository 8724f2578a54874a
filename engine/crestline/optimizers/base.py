"""What the optimizers share, and random search, the yardstick for the others."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from crestline.arrays import Floats


@dataclass(frozen=True, eq=False)
class Problem:
    """Minimise `objective`, which scores a whole population (one row each) at once, inside a box.

    The swarms compute in the precision of the bounds.
    """

    objective: Callable[[Floats], Floats]
    low: Floats
    high: Floats

    def scatter(self, size: int, rng: np.random.Generator) -> Floats:
        return self.low + (self.high - self.low) * rng.random((size, len(self.low)), self.low.dtype)

    def errors(self, positions: Floats) -> Floats:
        errors = self.objective(positions)
        return np.where(np.isfinite(errors), errors, np.finfo(float).max)


@dataclass(frozen=True, eq=False)
class Best:
    position: Floats
    error: float


class Memory:
    """The best place that each member of a population has seen."""

    def __init__(self, problem: Problem, positions: Floats) -> None:
        self.problem = problem
        self.positions = positions.copy()
        self.errors = problem.errors(positions)

    def visit(self, positions: Floats) -> None:
        errors = self.problem.errors(positions)
        better = errors < self.errors
        self.positions[better] = positions[better]
        self.errors[better] = errors[better]

    def best(self) -> Best:
        first = self.errors.argmin()
        return Best(self.positions[first].copy(), float(self.errors[first]))


def random_search(problem: Problem, size: int, iterations: int, rng: np.random.Generator) -> Iterator[Best]:
    """Like every optimizer here, yields the best so far after the first placing and after each iteration."""
    memory = Memory(problem, problem.scatter(size, rng))
    yield memory.best()
    for _ in range(iterations):
        memory.visit(problem.scatter(size, rng))
        yield memory.best()
