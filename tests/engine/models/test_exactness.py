"""The fast computations against slow, plain ones."""

import numpy as np
import pytest

from crestline import synthetic
from crestline.analysis import training
from crestline.arrays import to_days
from crestline.evaluation.results import Mode
from crestline.models.part import TrainingPart
from crestline.models.structural.kalman import BLOCK, KalmanFilter
from crestline.settings.recipe import Recipe
from engine.sites import record, small_site


def decaying(days, amplitudes, lives):
    return sum(a * np.exp(-np.abs(days[:, None] - days) / life) for a, life in zip(amplitudes, lives, strict=True))


def conditional(covariance, y, row, known):
    """The mean and variance of one row of a Gaussian vector, given its first `known` rows."""
    known = max(known, 0)
    weights = np.linalg.solve(covariance[:known, :known], covariance[:known, row])
    return weights @ y[:known], covariance[row, row] - weights @ covariance[:known, row]


@pytest.mark.parametrize("n", [1, BLOCK, BLOCK + 1, 2 * BLOCK + 17])
@pytest.mark.parametrize("ahead", [1, 2, 7, BLOCK + 5])
def test_the_block_filter_is_gaussian_conditioning(n, ahead):
    rng = np.random.default_rng(n)
    days, x, noise = np.cumsum(rng.exponential(5, n)), rng.normal(size=(n, 2)), rng.uniform(0.05, 1, n)
    amplitudes, lives = np.array([2.0, 0.7, 0.3]), np.array([700.0, 55, 3])
    covariance = decaying(days, amplitudes, lives) + np.diag(noise)
    found = KalmanFilter(days, lives).run(x, amplitudes, noise, ahead)
    root = np.linalg.cholesky(covariance)
    np.testing.assert_allclose(found.whitened, np.linalg.solve(root, x), atol=1e-9)
    np.testing.assert_allclose(found.sd, root.diagonal())
    for row in range(n):
        mean, variance = conditional(covariance, x, row, row - ahead + 1)
        np.testing.assert_allclose([*found.errors[row], found.variance[row]], [*(x[row] - mean), variance], atol=1e-9)


@pytest.mark.parametrize("kind", ["dam", "pit"])
@pytest.mark.parametrize("ahead", [1, 5])
def test_the_structural_model_is_its_dense_gaussian_process(kind, ahead):
    whole = record(synthetic.dam(points=3, years=3).site if kind == "dam" else synthetic.pit().site)
    n = len(whole) - BLOCK - 9
    fit = TrainingPart.of(whole[:n], Recipe()).base[-1]
    found, centre, spread = fit.predict(whole, ahead), fit.scaler.centre, fit.scaler.spread
    kept = np.r_[~fit.fold.flagged, np.ones(len(whole) - n, bool)]
    seen, n_seen = whole[kept], int(kept[:n].sum())
    x, y, variances = fit.design(seen), (seen.values - centre) / spread, fit.variances
    covariance = (x * variances.groups[fit.design.groups]) @ x.T + np.diag(
        variances.ordinary_noise + np.pad(variances.outlier_noise, (0, len(y) - n_seen))
    )
    covariance += decaying(seen.days, variances.amplitudes(fit.prior), fit.prior.lifetimes)
    later = range(n_seen, len(y))
    mean, variance = np.array([conditional(covariance, y, row, n_seen) for row in later]).T
    np.testing.assert_allclose(found.long_range[n:], centre + spread * mean, atol=1e-4)
    np.testing.assert_allclose(found.long_range_sd[n:], spread * np.sqrt(variance), rtol=1e-4)
    mean, variance = np.array([conditional(covariance, y, row, row - ahead + 1) for row in later]).T
    np.testing.assert_allclose(found.rolling[n:], centre + spread * mean, atol=1e-4)
    # The spread keeps the coefficients as uncertain as they were at the split, so it errs on the wide side.
    assert np.all((found.rolling_sd[n:] > 0.99 * spread * np.sqrt(variance))[ahead - 1 :])


def test_hst_is_least_squares_on_the_nine_factors():
    site = small_site("dam")
    result = training.run(site, Recipe().changed({"models": ["hst"], "cleaning.outliers": False})).results[0]
    equation, n, y = result.explanation.equation, result.n_train, result.observed
    days, level = to_days(result.times), site.loads[0].readings
    h = np.interp(days, to_days(level.times), level.values) - equation.level_centre
    t = days - to_days(np.datetime64(equation.origin))
    waves = [wave(k * 2 * np.pi * t / 365) for k in (1, 2) for wave in (np.sin, np.cos)]
    x = np.column_stack([h**0, h, h**2, h**3, *waves, t / 100, np.log(t / 100)])
    coefficients = np.linalg.lstsq(x[:n], y[:n])[0]
    np.testing.assert_allclose(equation.coefficients, coefficients, 1e-6)
    np.testing.assert_allclose(result.models["hst"].curves[Mode.LONG_RANGE].predicted, x @ coefficients, atol=1e-8)
    assert equation.r == pytest.approx(np.corrcoef(y[:n], x[:n] @ coefficients)[0, 1])
    assert equation.s == pytest.approx(np.sqrt(np.sum((y - x @ coefficients)[:n] ** 2) / (n - 10)))


def test_last_value_repeats_the_reading_so_many_back():
    result = training.run(small_site("pit"), Recipe(ahead=3)).results[0]
    np.testing.assert_array_equal(result.models["last-value"].curves[Mode.ROLLING].predicted[3:], result.observed[:-3])


def test_auto_is_the_recorded_blend_of_its_members():
    result = training.run(small_site("dam"), Recipe(models=("auto", "structural", "lstm"))).results[0]
    for mode, curve in result.models["auto"].curves.items():
        assert set(curve.weights) == {"structural", "lstm", "hst"}
        assert sum(curve.weights.values()) == pytest.approx(1)
        blended = sum(w * result.models[name].curves[mode].predicted for name, w in curve.weights.items())
        np.testing.assert_allclose(curve.predicted, blended)
