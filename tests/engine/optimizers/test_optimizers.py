import numpy as np
import pytest

from benchmarks.optimizers import HIGH, LOW, OPTIMIZERS, median_error
from crestline.optimizers.base import Problem
from crestline.optimizers.swarm import mpso, pso
from crestline.settings.recipe import Swarm


def test_sparrow_search_has_at_most_a_tenth_of_random_searchs_error_on_the_shifted_sphere():
    assert median_error("sparrow", "sphere") <= 0.1 * median_error("random", "sphere")


@pytest.mark.parametrize(("optimizer", "allowed"), [(pso, 1e-4), (mpso, 0.05)])
def test_the_swarms_find_an_optimum_away_from_the_origin(optimizer, allowed):
    def error(seed):
        rng = np.random.default_rng(seed)
        optimum = rng.choice([-1, 1], 5) * rng.uniform(0.3, 0.8, 5)  # staying at the origin would score about 1.6
        problem = Problem(lambda x: ((x - optimum) ** 2).sum(1), -np.ones(5), np.ones(5))
        return list(optimizer(problem, Swarm(), rng))[-1].error

    assert np.median([error(seed) for seed in range(15)]) < allowed


@pytest.mark.parametrize("name", OPTIMIZERS)
def test_an_optimizer_keeps_its_budget_its_box_and_its_best(name):
    def run():
        tried = []

        def objective(x):
            tried.extend(x.copy())
            return np.where(x[:, 1] > 180, np.nan, np.abs(x - 60).sum(1))  # some candidates diverge

        return list(OPTIMIZERS[name](Problem(objective, LOW, HIGH), np.random.default_rng(4))), np.array(tried)

    bests, tried = run()
    errors = [best.error for best in bests]
    assert len(tried) == 220 and np.all((tried >= LOW) & (tried <= HIGH))
    assert len(errors) == 11 and errors == sorted(errors, reverse=True)
    assert errors[-1] == np.abs(tried[tried[:, 1] <= 180] - 60).sum(1).min() == np.abs(bests[-1].position - 60).sum()
    np.testing.assert_array_equal(run()[1], tried)
