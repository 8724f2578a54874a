"""Piezometers and flows on a synthetic dam."""

from dataclasses import replace

import numpy as np

from crestline import synthetic
from crestline.analysis.checking import check
from crestline.analysis.forecasting import forecast
from crestline.analysis.training import run
from crestline.arrays import to_days
from crestline.evaluation.results import Mode
from crestline.settings.checks import Scenario
from crestline.settings.recipe import Recipe
from crestline.site import Quantity, Readings, Role

DAM = synthetic.dam(5, points=3, years=6).site
TIMES = DAM.points[0].readings.times
LEVEL = DAM.loads[0]
HEAD = np.interp(to_days(TIMES), to_days(LEVEL.readings.times), LEVEL.readings.values)
NOISE = np.random.default_rng(0).normal(0, 0.05, len(TIMES))


def gauge(quantity, unit, values):
    return replace(
        DAM, points=(replace(DAM.points[0], quantity=quantity, unit=unit, readings=Readings(TIMES, values)),)
    )


def test_a_flow_that_runs_dry_is_never_predicted_negative_nor_called_stuck():
    site = gauge(Quantity.FLOW, "L/s", np.maximum(0.5 * (HEAD - np.median(HEAD)) + NOISE, 0).round(2))
    (ahead,) = forecast(site, Scenario(loads="typical"))
    curve = run(site, Recipe()).results[0].models["auto"].curves[Mode.LONG_RANGE]
    (found,) = check(site).assessments
    assert ahead.lower.min() == np.nanmin(curve.lower) == np.nanmin(found.trace.lower) == 0
    assert not found.is_stuck


def test_a_piezometer_follows_the_tailwater():
    days = to_days(LEVEL.readings.times)
    tail = 80 + np.sin(days / 23) + np.sin(days / 71)
    tailwater = replace(LEVEL, id="T", label="T", role=Role.TAILWATER, readings=Readings(LEVEL.readings.times, tail))
    site = gauge(Quantity.PRESSURE, "m", 0.2 * HEAD + 0.8 * np.interp(to_days(TIMES), days, tail) + NOISE)
    (found,) = check(replace(site, loads=(*site.loads, tailwater))).assessments
    assert found.status == "normal" and found.validation_rmse < 0.08


def test_a_head_that_has_levelled_off_is_not_carried_on():
    years = (to_days(TIMES) - to_days(TIMES[0])) / 365
    site = gauge(Quantity.PRESSURE, "m", 0.2 * HEAD + 3 * np.exp(-years / 0.8) + NOISE)
    (ahead,) = forecast(site, Scenario(model="structural", days=3650, loads="typical"))
    yearly = [
        ahead.predicted[(ahead.times >= end - np.timedelta64(365, "D")) & (ahead.times < end)].mean()
        for end in ahead.times[[len(ahead.times) // 4, -1]]
    ]
    assert abs(yearly[1] - yearly[0]) < 0.1
