"""One network for a whole site."""

import numpy as np
import pytest

from crestline import synthetic
from crestline.analysis import forecasting, training
from crestline.arrays import to_days
from crestline.evaluation.results import Mode
from crestline.models.neural.shared import group, learning
from crestline.models.neural.shared.vintages import FINAL_SHARE, vintages_of
from crestline.settings.checks import Scenario
from crestline.settings.recipe import Recipe
from crestline.statistics.splits import validation_stretches
from engine.sites import assert_same, pit_of, record, series, shifted, small_site, tiny_recipe


def test_the_networks_learn_an_effect_of_the_loads_history_that_the_structural_model_cannot():
    site = synthetic.dam(points=3, years=8, every=3).site
    air = site.loads[1].readings
    weekly = np.convolve(air.values, np.ones(7) / 7)[: len(air)]
    swing = np.abs(weekly - np.roll(weekly, 7))  # from one week to the next, whichever way
    effect = np.interp(to_days(site.points[0].readings.times), to_days(air.times), swing)
    for index in range(3):
        site = shifted(site, 0.8 * effect / effect.std(), index)
    result = training.run(site, Recipe(models=("lstm", "mpso-bp", "structural")), [site.points[0].id]).results[0]
    errors = {name: result.models[name].curves[Mode.LONG_RANGE].test.rmse for name in ("lstm", "mpso-bp", "structural")}
    assert errors["lstm"] < 0.9 * errors["structural"] and errors["mpso-bp"] < errors["structural"]


def test_the_search_runs_once_and_what_it_reports_is_what_is_trained(monkeypatch):
    plans = []
    monkeypatch.setattr(
        learning, "learn", lambda plan, *rest, real=learning.learn: plans.append(plan) or real(plan, *rest)
    )
    recipe = tiny_recipe(models=("ssa-lstm",), **{"ranges.epochs": (9, 30), "flock.size": 4})
    models = [result.models["ssa-lstm"] for result in training.run(small_site("dam", 3), recipe).results]
    search = models[0].search
    assert all(model.search == search and model.chosen == search.best for model in models)
    assert search.proposals == 8 and len(set(plans)) == search.trained
    for plan in plans[search.trained :]:
        assert [plan.rate, plan.epochs, plan.batch, plan.memory, *plan.layers] == list(search.best.values())
    assert 9 <= search.best["epochs"] <= 30 and len(plans) <= search.trained + 3 * group.SEEDS


@pytest.mark.parametrize("seed", range(5))
def test_a_fit_takes_a_recent_network_from_before_its_last_reading_and_they_are_few(seed):
    rng = np.random.default_rng(seed)
    spans = [(rng.integers(0, 300), rng.integers(20, 700)) for _ in range(200)]
    records = {k: record(pit_of(series(np.zeros(n), first + np.arange(n)))) for k, (first, n) in enumerate(spans)}
    vintages = vintages_of(records)
    start = min(one.days[0] for one in records.values())
    for key, own in records.items():
        ends = own.days[[*(n_fit - 1 for n_fit, _ in validation_stretches(len(own))), -1]]
        assert np.all(vintages[key] <= ends) and vintages[key][-1] - start >= FINAL_SHARE * (ends[-1] - start)
    assert len(set().union(*vintages.values())) < 18


def test_a_pit_network_carries_a_steady_rate_to_every_lead_time_in_either_direction():
    rng = np.random.default_rng(0)
    rates = [0.2, -0.5, 1.0, -0.1, 30.0]
    points = [series(rate * (np.arange(80) + rng.normal(0, 0.3, 80)), name=f"P{k}") for k, rate in enumerate(rates)]
    for rate, ahead in zip(rates, forecasting.forecast(pit_of(*points), Scenario(model="mpso-bp")), strict=True):
        assert ahead.model == "mpso-bp"
        np.testing.assert_allclose(ahead.predicted / rate, 80 + np.arange(14), atol=1.5)


def test_early_results_are_marked_and_give_way_to_the_same_run_as_without_them():
    site, recipe, kept = small_site("dam", 2), tiny_recipe(models=("auto", "ssa-lstm")), []
    done = training.run(site, recipe, keep=kept.append, early=True)
    first, second = (run.results[0] for run in kept[:2])
    assert first.is_provisional and "first result" in str(first.notes[0])
    assert "ssa-lstm" not in first.models and len(second.models["ssa-lstm"].search.errors) == 1
    assert_same(done.results, training.run(site, recipe).results)
    assert_same(training.resume(site, kept[1]).results, done.results)


def test_a_network_that_fails_is_left_out_and_named(monkeypatch):
    monkeypatch.setattr(learning, "learn", lambda *_: 1 / 0)
    result = training.run(small_site("dam"), tiny_recipe(models=("lstm",))).results[0]
    assert set(result.models) == {"auto", "hst", "last-value"} and "could not be trained" in str(result.notes[0])
    assert set(result.models["auto"].curves[Mode.LONG_RANGE].weights) == {"structural", "hst"}


def test_a_verdict_never_recommends_a_model_that_the_test_shows_to_be_worse():
    site = small_site("dam")
    result = training.run(site, Recipe(models=("structural",))).results[0]
    hst, structural = (result.models[name].curves[Mode.LONG_RANGE].predicted for name in ("hst", "structural"))
    is_test = np.arange(len(hst)) >= result.n_train
    following_hst = np.where(is_test, hst + 3 * (hst - structural) - result.observed, 0)
    changed = training.run(shifted(site, following_hst), Recipe(models=("structural",))).results[0]
    assert changed.best == "structural" and str(changed.verdict).startswith("Validation and test disagree")
