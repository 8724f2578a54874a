from dataclasses import replace
from datetime import date, datetime, timedelta

import numpy as np
import pytest

from crestline import synthetic
from crestline.analysis import training
from crestline.analysis.forecasting import forecast
from crestline.errors import CrestlineError
from crestline.models.neural.shared import site_networks
from crestline.models.registry import MODEL_NAMES
from crestline.monitoring import characteristic
from crestline.settings.checks import Scenario
from crestline.site import Readings, Role
from engine.sites import assert_same, pit_of, series, small_site, tiny_recipe, until, with_load, with_readings

WHOLE = replace(whole := synthetic.dam(1, points=3, years=6).site, points=whole.points[:1])
RAW = WHOLE.points[0].readings
SITE = with_readings(WHOLE, RAW[:-50])
TODAY = RAW.times[-51]


def one(site, **scenario):
    return forecast(site, Scenario(**scenario))[0]


def test_the_workbooks_loads_give_the_readings_that_followed():
    found = one(SITE)
    assert (found.times[0], found.times[-1]) == (TODAY + 86400, SITE.loads[0].readings.times[-1])
    rows, later = np.searchsorted(found.times, RAW.times[-50:]), RAW.values[-50:]
    assert np.mean((found.lower[rows] < later) & (later < found.upper[rows])) >= 0.9
    assert np.std(found.predicted[rows] - later) < 0.15 * later.std()
    assert np.mean((found.upper - found.lower)[-30:]) > np.mean((found.upper - found.lower)[:7])
    assert "given in the workbook" in str(found.assumption)


def test_a_typical_year_ignores_the_workbooks_future_and_stands_in_for_a_missing_one():
    typical, default = one(SITE, loads="typical"), one(until(SITE, TODAY + 1))
    assert len(typical.times) == 365 and "typical year" in str(typical.assumption)
    assert_same(replace(typical, scenario=None), replace(default, scenario=None))
    assert typical.predicted.mean() == pytest.approx(RAW.values[-150:-50].mean(), abs=1)
    assert not typical.outside.any()


def test_the_assumption_says_where_the_workbooks_loads_end():
    assert "then a typical year" in str(one(SITE, days=1000).assumption)
    level_alone = with_load(SITE, Role.TEMPERATURE, lambda r: r[r.times <= TODAY])
    assert "typical year" in str(one(level_alone).assumption)


def test_a_typed_level_scenario_drives_the_forecast():
    day = TODAY.item().date() + timedelta(20)
    low, high, flood = (one(SITE, loads="levels", levels=((day, level),), days=90) for level in (132, 146, 160))
    assert "typed" in str(low.assumption)
    assert 2 < high.predicted[-1] - low.predicted[-1] < 6  # 3.4 to 4.2 was planted
    assert not high.outside[-1] and flood.outside[-1]
    past = one(SITE, loads="levels", levels=((date(2018, 1, 1), 140),))
    assert not len(past.times) and "after the latest reading" in str(past.assumption)


def test_readings_whose_level_is_unknown_are_not_fitted_to_a_typical_one():
    site = with_load(SITE, Role.LEVEL, lambda r: r[r.times < RAW.times[-80]])
    wild = with_readings(site, Readings(RAW.times[:-50], RAW.values[:-50] + 50 * (RAW.times[:-50] > RAW.times[-79])))
    assert len(one(site).times) == 365
    assert_same(one(wild).predicted, one(site).predicted)


@pytest.mark.parametrize("kind", ["dam", "pit"])
@pytest.mark.parametrize("model", MODEL_NAMES)
def test_every_model_forecasts(kind, model):
    site, scenario = small_site(kind), Scenario(model=model, days=5)
    if (kind, model) == ("pit", "hst"):
        with pytest.raises(CrestlineError, match="reservoir level"):
            forecast(site, scenario)
        return
    (found,) = forecast(site, scenario, tiny_recipe())
    assert (found.model, len(found.times)) == ("trend" if (kind, model) == ("pit", "auto") else model, 5), str(
        found.assumption
    )
    assert np.all((found.lower < found.predicted) & (found.predicted < found.upper))
    assert abs(found.predicted[0] - found.history.values[-1]) < 1.5


def test_a_runs_optimum_spares_a_second_search(monkeypatch):
    site, recipe = small_site("pit"), tiny_recipe(models=["ssa-lstm"])
    run = training.run(site, recipe)
    monkeypatch.delattr(site_networks, "search")
    assert len(forecast(site, Scenario(model="ssa-lstm", days=3), recipe, run=run)[0].times) == 3


def test_a_pits_forecast_carries_its_trend_on_inside_a_widening_band():
    found = one(pit_of(series(0.5 * np.arange(150) + np.random.default_rng(0).normal(0, 0.1, 150))))
    true = 0.5 * np.arange(150, 164)
    assert np.all((found.lower < true) & (true < found.upper)) and found.predicted[-1] > 79
    assert np.all(np.diff(found.upper - found.lower) > 0)


def test_a_point_that_cannot_be_forecast_says_why():
    short, empty = forecast(pit_of(series([1, 2, 3]), series([], name="Q")))
    assert not len(short.times) and "needs 5 readings" in str(short.assumption)
    assert "no reading" in str(empty.assumption)


def test_characteristic_values():
    readings = series([1, 5, -2, 3, 7, 2], [0, 10, 100, 300, 310.5, 311]).readings
    years = characteristic.by_year(readings)
    assert years[2024] == characteristic.Characteristic(3, 5, datetime(2024, 5, 11), -2, datetime(2024, 8, 9), 4 / 3)
    assert (years[2025].range, years[2025].mean) == (5, 4)
    both = characteristic.compare(readings, date(2025, 2, 25), date(2025, 3, 7))
    assert (both.period.n, both.earlier, both.new_maximum, both.new_minimum) == (2, years[2024], True, False)
    assert characteristic.compare(readings, date(2020, 1, 1), date(2020, 2, 1)) == characteristic.Comparison(None, None)
