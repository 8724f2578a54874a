"""What the searches add: each against no search, and against a random search with the same budget.

python tests/benchmarks/searches.py FILE.csv... [--seeds 5]

Each file is one dam. A figure is the long-range test RMSE over that of the same network with no search, as a geometric
mean over the points and seeds, with the least and the largest seed's in brackets.
"""

import argparse
from concurrent.futures import ProcessPoolExecutor
from itertools import product
from pathlib import Path
from unittest.mock import patch

import numpy as np

from crestline.analysis.opening import open_files
from crestline.analysis.training import run
from crestline.evaluation.results import Mode
from crestline.models.neural.shared import learning, search
from crestline.optimizers.base import random_search
from crestline.settings.recipe import Recipe

UNSEARCHED = {"ssa-lstm": "lstm", "random lstm": "lstm", "mpso-bp": "bp", "pso-bp": "bp", "random bp": "bp"}


def at_random(problem, settings, rng):
    return random_search(problem, settings.size, settings.iterations, rng)


def log_errors(site, seed, *models):
    results = run(site, Recipe(models=models, seed=seed)).results
    return {
        name: np.mean([np.log(r.models[name].curves[Mode.LONG_RANGE].test.rmse) for r in results]) for name in models
    }


def trial(path, seed):
    site = open_files([path]).site
    errors = log_errors(site, seed, "ssa-lstm", "lstm", "mpso-bp", "pso-bp", "bp")
    with patch.object(search, "sparrow_search", at_random), patch.object(learning, "mpso", at_random):
        errors["random lstm"], errors["random bp"] = log_errors(site, seed, "ssa-lstm", "mpso-bp").values()
    return [errors[name] - errors[plain] for name, plain in UNSEARCHED.items()]


def line(name, by_seed):
    ratios = zip(UNSEARCHED, *np.exp([by_seed.mean(0), by_seed.min(0), by_seed.max(0)]), strict=True)
    print(f"{name:<12}", *(f"{model} {mean:.3f} ({low:.2f} to {high:.2f}) " for model, mean, low, high in ratios))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", type=Path)
    parser.add_argument("--seeds", type=int, default=5)
    options = parser.parse_args()
    with ProcessPoolExecutor() as pool:
        trials = pool.map(trial, *zip(*product(options.files, range(options.seeds)), strict=True))
        logs = np.reshape(list(trials), (len(options.files), options.seeds, -1))
    for path, by_seed in zip(options.files, logs, strict=True):
        line(path.stem, by_seed)
    line("all", logs.mean(0))
