"""Stepwise regression and correlation, against a textbook implementation and planted truths."""

from datetime import date

import numpy as np
import pytest
from scipy import stats

from crestline.analysis.exploring import components, correlate, regress
from crestline.arrays import to_days
from crestline.errors import CrestlineError
from crestline.settings.regression import Regression
from crestline.site import Readings, Role
from crestline.statistics.stepwise import stepwise
from engine.sites import small_site, with_readings


def by_sweeps(x, y, significance):
    """Efroymson's method as the handbooks give it: eliminations on the correlation matrix, with no least squares."""
    n, m = x.shape
    r = np.corrcoef(np.c_[x, y].T)
    chosen = set()
    while True:
        gains = r[:m, m] ** 2 / np.diag(r)[:m]
        out = min(chosen, key=gains.__getitem__, default=None)
        into = max(set(range(m)) - chosen, key=gains.__getitem__, default=None)
        free = n - len(chosen) - 1
        if out is not None and gains[out] * free / r[m, m] < stats.f.isf(significance, 1, free):
            k = out
        elif into is not None and gains[into] * (free - 1) / (r[m, m] - gains[into]) > stats.f.isf(
            significance, 1, free - 1
        ):
            k = into
        else:
            picked = sorted(chosen)
            return picked, r[picked, m] * y.std() / x[:, picked].std(0), np.sqrt(1 - r[m, m])
        swept = r - np.outer(r[:, k], r[k]) / r[k, k]
        swept[k] = r[k] / r[k, k]
        swept[:, k] = -r[:, k] / r[k, k]
        swept[k, k] = 1 / r[k, k]
        r = swept
        chosen ^= {k}


@pytest.mark.parametrize("seed", range(40))
def test_the_same_factors_are_chosen_as_by_sweeps(seed):
    rng = np.random.default_rng(seed)
    x = rng.normal(size=(60, 8)) @ (np.eye(8) + rng.normal(0, 0.6, (8, 8)))
    y = x @ (rng.normal(size=8) * (rng.random(8) < 0.5)) + rng.normal(0, 2, 60)
    significance = (0.01, 0.05, 0.2)[seed % 3]
    assert stepwise(x, y, significance) == by_sweeps(x, y, significance)[0]


def planted(values_of):
    site = small_site("dam")
    level = site.loads_of(Role.LEVEL)[0].readings
    times = level.times[100::5]
    noise = np.random.default_rng(1).normal(0, 0.05, len(times))
    return with_readings(site, Readings(times, values_of(level, times) + noise)), level


def test_the_equation_r_and_s_agree_with_sweeps_over_the_chosen_dates():
    site, level = planted(lambda level, times: 0.3 * level.values[100::5] + 0.01 * (level.values[100::5] - 140) ** 2)
    point = site.points[0]
    start = point.readings.times[40].item().date()
    model = regress(site, point.label, Regression(factors=("level",), start=start))
    y = point.readings.values[40:]
    h = level.values[100::5][40:] - round(level.values[100::5][40:].mean(), 2)
    picked, slopes, r = by_sweeps(np.c_[h, h**2, h**3, h**4], y, 0.05)
    assert picked[:2] == [0, 1] and model.equation.terms[1:3] == ("h", "h²")
    assert model.equation.coefficients[1:] == pytest.approx(slopes)
    assert model.equation.r == pytest.approx(r)
    assert model.equation.s == pytest.approx(np.sqrt((1 - r**2) * len(y) * y.var() / (len(y) - len(picked) - 1)))
    assert model.shares == {"water": 1.0}


def test_a_period_with_too_few_readings_is_refused():
    site = small_site("dam")
    with pytest.raises(CrestlineError, match="needs 12 readings"):
        regress(site, site.points[0].id, Regression(end=date(1990, 1, 1)))


def test_a_planted_lag_and_slope_are_found():
    site, _ = planted(lambda level, times: -2 * np.interp(to_days(times) - 17, to_days(level.times), level.values))
    related = correlate(site, site.points[0].id, site.loads_of(Role.LEVEL)[0].label)
    assert (related.lag, related.slope, related.r) == (17, pytest.approx(-2, abs=0.01), pytest.approx(-1, abs=0.001))


def test_components_cover_the_whole_record_with_no_run():
    site = small_site("dam")
    times, explanation = components(site, site.points[0].id)
    assert times[-1] == site.points[0].readings.times[-1] and len(explanation.parts["water"].values) == len(times)
    pit = small_site("pit")
    with pytest.raises(CrestlineError, match="pit"):
        components(pit, pit.points[0].id)
