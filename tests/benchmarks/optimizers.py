"""Median best error of each optimizer on shifted test functions: 5 dimensions, 220 evaluations, 150 seeds."""

import numpy as np

from crestline.optimizers.base import Problem, random_search
from crestline.optimizers.sparrow import sparrow_search
from crestline.optimizers.swarm import mpso, pso
from crestline.settings.recipe import PRESETS, Recipe, Swarm

PUBLISHED = Recipe().changed(PRESETS["paper"])
CENTRED = PUBLISHED.changed({"flock.centred": True})

LOW, HIGH = np.array(list(PUBLISHED.ranges.model_dump().values()), float).T
SWARM = Swarm(size=20, iterations=10)


def rosenbrock(u):
    z = 4 * u + 1
    return (100 * (z[:, 1:] - z[:, :-1] ** 2) ** 2 + (1 - z[:, :-1]) ** 2).sum(1)


def rastrigin(u):
    z = 10.24 * u
    return (z**2 + 10 - 10 * np.cos(2 * np.pi * z)).sum(1)


# Each takes the distance from the optimum, as a share of the range.
FUNCTIONS = {"sphere": lambda u: (u**2).sum(1), "Rosenbrock": rosenbrock, "Rastrigin": rastrigin}
OPTIMIZERS = {
    "sparrow": lambda problem, rng: sparrow_search(problem, CENTRED.flock, rng),
    "sparrow, as published": lambda problem, rng: sparrow_search(problem, PUBLISHED.flock, rng),
    "PSO": lambda problem, rng: pso(problem, SWARM, rng),
    "MPSO": lambda problem, rng: mpso(problem, SWARM, rng),
    "random": lambda problem, rng: random_search(problem, 20, 10, rng),
}


def median_error(optimizer, function, seeds=150):
    def best(seed):
        rng = np.random.default_rng(seed)
        optimum = rng.uniform(LOW, HIGH)
        problem = Problem(lambda x: FUNCTIONS[function]((x - optimum) / (HIGH - LOW)), LOW, HIGH)
        return list(OPTIMIZERS[optimizer](problem, rng))[-1].error

    return float(np.median([best(seed) for seed in range(seeds)]))


if __name__ == "__main__":
    for name in OPTIMIZERS:
        print(f"{name:<24}", *(f"{function} {median_error(name, function):<10.3g}" for function in FUNCTIONS))
