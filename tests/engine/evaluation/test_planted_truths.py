"""What the models say of the synthetic sites, against what was planted in them."""

import numpy as np
import pytest
from scipy.signal import lfilter

from crestline import synthetic
from crestline.analysis import training
from crestline.evaluation.results import Mode
from crestline.evaluation.verdict import compare
from crestline.settings.recipe import Recipe
from engine.sites import pit_of, series, shifted

RECIPE = Recipe(models=("auto", "structural"))


@pytest.fixture(scope="module")
def fits():
    dams = [synthetic.dam(seed, points=3) for seed in range(6)]
    return [(result, dam.truth[result.point_id]) for dam in dams for result in training.run(dam.site, RECIPE).results]


@pytest.mark.parametrize("part", ["water", "temperature", "ageing"])
def test_components_are_recovered_within_their_margins(fits, part):
    inside, sizes = [], []
    for result, truth in fits:
        found, planted = result.explanation.parts[part], getattr(truth, part)
        misses = found.values - planted
        misses -= misses[: result.n_train].mean()  # which part holds the constant is a convention
        inside.append(np.mean(np.abs(misses) <= found.margin))
        sizes.append(np.median(found.margin) / np.ptp(planted))
    assert np.mean(inside) >= 0.92
    assert np.median(sizes) < 0.15


def test_the_parts_sum_to_the_prediction(fits):
    result, _ = fits[0]
    explanation, predicted = result.explanation, result.models["structural"].curves[Mode.LONG_RANGE].predicted
    np.testing.assert_allclose(sum(part.values for part in explanation.parts.values()), predicted, atol=1e-8)
    np.testing.assert_allclose(explanation.corrected - explanation.parts["ageing"].values, result.observed - predicted)
    assert sum(explanation.shares.values()) == pytest.approx(1)


def test_drift_is_recovered_within_its_margin(fits):
    drifts = [(r.explanation.drift, truth.drift(r.times[r.n_train - 1])) for r, truth in fits]
    assert np.mean([abs(found.per_year - planted) <= found.margin for found, planted in drifts]) >= 0.92
    assert np.median([found.margin for found, _ in drifts]) < 0.25


@pytest.mark.parametrize("mode", list(Mode))
def test_a_dams_bands_hold_without_being_idle(fits, mode):
    curves = [(r.models["auto"].curves[mode], r.n_train) for r, _ in fits]
    assert np.mean([curve.test.coverage for curve, _ in curves]) >= 0.92
    assert np.median([np.median((c.upper - c.predicted)[n:]) / (1.96 * c.test.rmse) for c, n in curves]) < 2.2


def test_long_range_bands_widen_with_lead_time(fits):
    for result, _ in fits:
        curve = result.models["auto"].curves[Mode.LONG_RANGE]
        width = (curve.upper - curve.lower)[result.n_train :]
        assert width[-20:].mean() > width[:4].mean()


def test_a_pits_bands_hold_and_widen_with_lead_time():
    site, widths = synthetic.pit(boreholes=1, depths=3).site, []
    for ahead in (1, 5):
        recipe = Recipe(ahead=ahead, train_fraction=0.45)  # the test part has two whole stages and the lulls between
        curves = [result.models["auto"].curves[Mode.ROLLING] for result in training.run(site, recipe).results]
        assert np.mean([curve.test.coverage for curve in curves]) >= 0.92
        widths.append(np.array([(curve.upper - curve.lower)[-1] for curve in curves]))
    assert np.quantile(widths[1] / widths[0], 0.25) > 1.3


def test_the_blend_beats_hst_where_the_temperature_matters(fits):
    ratios = [np.divide(*(r.models[m].curves[Mode.LONG_RANGE].test.rmse for m in ("auto", "hst"))) for r, _ in fits]
    assert np.median(ratios) < 0.9
    clear = [ratio for ratio, (r, _) in zip(ratios, fits, strict=True) if "better than HST" in str(r.verdict)]
    assert clear and max(clear) < 1


@pytest.mark.parametrize("seed", range(3))
def test_outliers_hardly_move_the_structural_model_with_cleaning_off(seed):
    site, rng = synthetic.dam(seed, points=3).site, np.random.default_rng(seed)
    spikes = np.zeros(len(site.points[0].readings))
    spikes[rng.choice(300, 9, replace=False)] = rng.uniform(5, 30, 9)
    recipe = Recipe().changed({"models": "structural", "cleaning.outliers": False})
    clean, spiked = (training.run(s, recipe, [site.points[0].id]).results[0] for s in (site, shifted(site, spikes)))
    errors = [result.models["structural"].curves[Mode.LONG_RANGE].test.rmse for result in (clean, spiked)]
    assert not spiked.flagged.any()
    assert errors[1] < 1.5 * errors[0]


@pytest.mark.parametrize(("n", "memory", "most"), [(12, 0, 0.06), (80, 0, 0.06), (40, 0.7, 0.08), (200, 0.9, 0.08)])
def test_equally_good_models_are_seldom_told_apart(n, memory, most):
    errors = lfilter([1], [1, -memory], np.random.default_rng(n).normal(size=(1500, 2, n + 50)))[..., 50:]
    assert 0.005 < np.mean([compare(*pair) != 0 for pair in errors]) < most


def test_a_clearly_better_model_is_told_apart():
    errors = np.random.default_rng(0).normal(size=(200, 2, 80)) * [[1], [2]]
    assert np.mean([compare(*pair) == 1 == -compare(*pair[::-1]) for pair in errors]) > 0.95


def test_nothing_is_said_to_beat_the_last_value_of_a_random_walk():
    walks = np.cumsum(np.random.default_rng(0).normal(size=(20, 100)), 1)
    results = training.run(pit_of(*(series(walk, name=f"P{k}") for k, walk in enumerate(walks)))).results
    assert all(result.models for result in results)
    assert sum("significantly better" in str(result.verdict) for result in results) <= 1
