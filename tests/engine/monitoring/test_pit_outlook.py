"""A pit's forecast and its date of reaching a limit, on synthetic pits that answer in forms that the model lacks."""

from dataclasses import replace
from datetime import date, timedelta

import numpy as np
import pytest

from crestline.analysis.checking import check
from crestline.analysis.forecasting import forecast
from crestline.analysis.keeping import open_project
from crestline.settings.checks import Checks, Limits, Scenario
from crestline.site import Kind, Role, Stage
from engine.sites import pit_of, series, until

START = date(2024, 5, 1)  # of `series`
FORTNIGHT = Scenario(days=14)
ANSWERS = {
    "hyperbola": lambda t: t / (t + 4),
    "ramp and creep": lambda t: 0.8 * np.minimum(t / 6, 1) + 0.06 * np.log1p(t),
    "late S": lambda t: t**3 / (t**3 + 125),
}


def staged_pit(seed, answer):
    """Four stages that were read, and a fifth that begins just after the last reading. And the truth 14 days on."""
    rng = np.random.default_rng(seed)
    begins = np.cumsum(rng.integers(16, 27, 5)) - 10
    depths = np.cumsum(rng.uniform(2.5, 4, 5))
    sizes = np.diff(depths**1.3, prepend=0) * rng.lognormal(0, 0.12, 5)
    days = np.arange(begins[-1] + 13)
    truth = sum(size * answer(np.maximum(days - begin, 0.0)) for size, begin in zip(sizes, begins, strict=True))
    read = truth[:-14] + rng.normal(0, 0.2, len(days) - 14)
    stages = [Stage(START + timedelta(int(day)), float(depth)) for day, depth in zip(begins, depths, strict=True)]
    stages[-1] = replace(stages[-1], is_planned=True)
    return replace(pit_of(series(read)), stages=tuple(stages)), truth[-1]


@pytest.mark.parametrize("form", ANSWERS)
def test_knowing_the_next_stage_halves_the_error_across_it(form):
    knowing, blind, held = [], [], []
    for seed in range(12):
        site, truth = staged_pit(seed, ANSWERS[form])
        (planned,) = forecast(site, FORTNIGHT)
        (unaware,) = forecast(replace(site, stages=site.stages[:-1]), FORTNIGHT)
        knowing.append(abs(planned.predicted[-1] - truth))
        blind.append(abs(unaware.predicted[-1] - truth))
        held.append(planned.lower[-1] <= truth <= planned.upper[-1])
    print(form, np.mean(knowing) / np.mean(blind), sum(held))
    assert np.mean(knowing) <= np.mean(blind) / 2
    assert sum(held) >= 11
    assert "learnt from: 4" in str(planned.assumption)


@pytest.mark.parametrize(
    "movement",
    [
        lambda t: 0.3 * t,
        lambda t: -0.15 * t,
        lambda t: 0.004 * t**2,
        lambda t: 2 * np.exp(t / 30),
        lambda t: 0.1 * t + 0.012 * np.maximum(t - 50, 0) ** 2,
    ],
    ids=["steady", "settling", "square", "exponential", "late"],
)
def test_a_clear_movement_is_carried_in_full(movement):
    truth = movement(np.arange(84.0))
    shares = []
    for seed in range(12):
        read = truth[:70] + np.random.default_rng(seed).normal(0, 0.15, 70)
        (ahead,) = forecast(pit_of(series(read)), FORTNIGHT)
        shares.append((ahead.predicted[-1] - truth[69]) / (truth[-1] - truth[69]))
    print(np.mean(shares))
    assert 0.9 <= np.mean(shares) <= 1.2


def steady(days=60, name="P"):
    return series(0.3 * np.arange(days) + np.random.default_rng(1).normal(0, 0.2, days), name=name)


def reach_at(limit, *points):
    overview = check(pit_of(*points), Checks(limits={"*": Limits(size=limit)}))
    return next(one.reach for one in overview.assessments if one.point_id == "P")


def test_the_date_is_where_the_forecasts_band_meets_the_limit():
    reach = reach_at(21, steady())
    (ahead,) = forecast(pit_of(steady()), Scenario(days=30))
    assert reach.earliest == ahead.times[np.argmax(ahead.upper >= 21)].item().date()
    assert reach.earliest <= START + timedelta(70) <= reach.latest  # 21 / 0.3
    assert reach.within_week < 0.05 and reach.within_fortnight > 0.9


def test_a_point_past_its_limit_or_no_longer_read_has_no_date():
    assert reach_at(15, steady()) is None
    assert reach_at(21, steady(), steady(120, name="Q")) is None


def test_a_tunnels_face_is_a_load_that_its_forecast_follows(real_data):
    site = replace(open_project([real_data / "raw" / "tunnel-sections.xlsx"])[0].site, kind=Kind.PIT)
    assert site.loads_of(Role.FACE)
    errors = {"face": [], "last": []}
    for point in site.points:
        readings = site.accepted(point)
        if len(readings) >= 20:
            (ahead,) = forecast(until(site, readings.times[9]), Scenario(days=7), points=[point.id])
            if "face" in str(ahead.assumption):
                later = np.interp(ahead.times[-1].astype(float), readings.times.astype(float), readings.values)
                errors["face"].append(abs(ahead.predicted[-1] - later))
                errors["last"].append(abs(ahead.history.values[-1] - later))
    print(len(errors["face"]), np.mean(errors["face"]) / np.mean(errors["last"]))
    assert len(errors["face"]) >= 5 and np.mean(errors["face"]) < np.mean(errors["last"])
