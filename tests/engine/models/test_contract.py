"""What every model owes, on a dam and a pit, as recommended and as published."""

from dataclasses import replace
from functools import cache

import numpy as np
import pytest

from crestline import synthetic
from crestline.analysis import training
from crestline.errors import CrestlineError
from crestline.evaluation.results import Mode
from crestline.jobs import Job
from crestline.models import registry
from crestline.models.registry import MODEL_NAMES, NETWORKS
from crestline.site import Readings, Role
from engine.sites import assert_same, shifted, small_site, tiny_recipe, with_load, with_readings

SETTINGS = [(kind, preset) for kind in ("dam", "pit") for preset in ("default", "paper")]
everywhere = pytest.mark.parametrize(("kind", "preset"), SETTINGS)


def result_of(site, recipe, **more):
    return training.run(site, recipe, **more).results[0]


@cache
def usual(kind, preset, ahead=1):
    site = small_site(kind)
    if kind == "pit":  # a zigzag, so that the networks have something to learn
        site = shifted(site, np.resize([0, 1, 1, 0, -2.0], len(site.points[0].readings)))
    return site, result_of(site, tiny_recipe(preset, ahead=ahead))


def curves(result):
    return {(name, mode): curve for name, model in result.models.items() for mode, curve in model.curves.items()}


def bands(curve):
    return np.array([curve.predicted, curve.lower, curve.upper])


@everywhere
def test_every_raw_test_reading_is_scored_by_every_model(kind, preset):
    site, result = usual(kind, preset)
    raw = site.points[0].readings
    n_train = len(raw) * 4 // 5
    names = [name for name in MODEL_NAMES if kind == "dam" or name != "hst"]
    long_range = [(name, Mode.LONG_RANGE) for name in names if kind == "dam" and name != "last-value"]
    assert set(curves(result)) == {*long_range, *((name, Mode.ROLLING) for name in names)}
    assert_same((result.times, result.observed, result.n_train), (raw.times, raw.values, n_train))
    assert not result.flagged[n_train:].any()
    for key, curve in curves(result).items():
        assert np.all((curve.lower < curve.predicted) & (curve.predicted < curve.upper)), key
        assert curve.test.n == len(raw) - n_train
        assert curve.test.rmse == pytest.approx(np.sqrt(np.mean((raw.values - curve.predicted)[n_train:] ** 2)))


@everywhere
@pytest.mark.parametrize(("ahead", "into_test"), [(1, 0), (4, 0), (4, 5)])
def test_later_readings_do_not_leak(kind, preset, ahead, into_test):
    site, before = usual(kind, preset, ahead)
    first = before.n_train + into_test
    noise = np.random.default_rng(0).normal(40, 10, len(before.times))
    after = result_of(shifted(site, noise * (np.arange(len(noise)) >= first)), tiny_recipe(preset, ahead=ahead))
    for (name, mode), curve in curves(before).items():
        other = after.models[name].curves[mode]
        rows = slice(None if mode == Mode.LONG_RANGE else first + ahead)
        np.testing.assert_allclose(bands(other)[:, rows], bands(curve)[:, rows], 0, 1e-8, err_msg=f"{name} {mode}")
        assert other.validation_rmse == curve.validation_rmse
        assert_same(after.models[name].parameters, before.models[name].parameters, name)
    assert after.best == before.best
    for name in ("structural", "last-value"):  # the change is seen as soon as it may be
        moved = after.models[name].curves[Mode.ROLLING].predicted - before.models[name].curves[Mode.ROLLING].predicted
        assert abs(moved[first + ahead]) > 0.1


@everywhere
def test_the_same_seed_gives_the_same_result_with_or_without_workers(kind, preset, workers):
    site, result = usual(kind, preset)
    assert_same(result_of(site, tiny_recipe(preset), job=Job(workers=workers)), result)


def test_another_seed_gives_other_networks():
    site, result = usual("dam", "default")
    other = result_of(site, tiny_recipe(seed=1))
    for name in NETWORKS:
        assert not np.array_equal(other.models[name].parameters["weights"], result.models[name].parameters["weights"])


def staggered(kind):
    """Three points whose splits lie far apart."""
    site = small_site(kind, 3)
    count = len(site.points[0].readings)
    return with_readings(
        with_readings(site, site.points[1].readings[: count * 6 // 10], 1), site.points[2].readings[9:], 2
    )


@pytest.mark.parametrize("kind", ["dam", "pit"])
def test_a_result_depends_on_neither_the_other_points_nor_the_other_models_chosen(kind, workers):
    site = staggered(kind)
    batch = training.run(site, tiny_recipe(), job=Job(workers=workers))
    for index, name in ((2, "auto"), (0, "ssa-lstm"), (1, "mpso-bp")):
        alone = result_of(site, tiny_recipe(models=(name,)), points=[site.points[index].id])
        assert_same(alone.models[name], batch.results[index].models[name], name)


@pytest.mark.parametrize("kind", ["dam", "pit"])
@pytest.mark.parametrize("index", [0, 1])
def test_no_network_sees_any_points_reading_from_after_a_split_or_any_test_reading(kind, index):
    site = altered = staggered(kind)
    times = site.points[index].readings.times
    for other, point in enumerate(site.points):
        own = point.readings.times
        unseen = (own >= times[len(times) * 4 // 5]) | (np.arange(len(own)) >= len(own) * 4 // 5)
        altered = shifted(altered, np.random.default_rng(other).normal(0, 30, len(own)) * unseen, other)
    before, after = (result_of(some, tiny_recipe(), points=[site.points[index].id]) for some in (site, altered))
    for (name, mode), curve in curves(before).items():
        rows = slice(None if mode == Mode.LONG_RANGE else before.n_train + 1)
        other = after.models[name].curves[mode]
        np.testing.assert_allclose(bands(other)[:, rows], bands(curve)[:, rows], 0, 1e-8, err_msg=f"{name} {mode}")


def test_the_search_shortcut_sees_no_reading_after_any_points_split():
    site = small_site("dam", 3)
    site = with_readings(site, site.points[1].readings[:60], 1)
    recipe = tiny_recipe("paper", models=("ssa-lstm",), **{"flock.search_points": 2, "flock.size": 8})
    split, altered = site.points[1].readings.times[48], site
    for index, point in enumerate(site.points):
        noise = np.random.default_rng(index).normal(0, 30, len(point.readings))
        altered = shifted(altered, noise * (point.readings.times >= split), index)
    before, after = (
        [result.models["ssa-lstm"] for result in training.run(some, recipe).results] for some in (site, altered)
    )
    assert all(model.chosen == before[0].chosen and model.search is None for model in before + after)
    assert_same(bands(after[1].curves[Mode.LONG_RANGE]), bands(before[1].curves[Mode.LONG_RANGE]))


def awkward(kind, name):
    site = small_site(kind)
    raw = site.points[0].readings
    rows = np.arange(len(raw))
    match name:
        case "empty" | "one" | "nine" | "ten" | "short":
            return with_readings(site, raw[: {"empty": 0, "one": 1, "nine": 9, "ten": 10, "short": 26}[name]])
        case "constant":
            return with_readings(site, Readings(raw.times, 0 * raw.values + 2.5))
        case "wakes late":
            return with_readings(site, Readings(raw.times, np.where(rows > 0.72 * len(raw), raw.values, 0.0)))
        case "one flicker":
            return with_readings(site, Readings(raw.times, 0.1 * (rows == 20)))
        case "exact line":
            return with_readings(site, Readings(raw.times, (raw.times - raw.times[0]).astype(float) / 86400))
        case "gappy":
            return with_readings(site, raw[(rows < 12) | (rows > len(raw) - 25)])
        case "stepped":
            return shifted(site, 50.0 * (rows > 0.45 * len(raw)))
        case "elevations":
            return with_readings(site, Readings(raw.times, 3.2e6 + raw.values / 1000))
        case "sub-daily" if kind == "dam":
            return replace(hourly := synthetic.dam(points=3, years=0.03, every=1 / 12).site, points=hourly.points[:1])
        case "sub-daily":
            return with_readings(site, Readings(raw.times[0] + 600 * rows, raw.values))
        case "constant level":
            return with_load(site, Role.LEVEL, lambda r: Readings(r.times, 0 * r.values + 140.1))
        case "no level":
            return replace(site, loads=site.loads[1:])
        case "level alone":
            return replace(site, loads=site.loads[:1])
        case "one level":
            return with_load(site, Role.LEVEL, lambda r: r[:1])
        case "level gap":
            return with_load(site, Role.LEVEL, lambda r: r[(np.arange(len(r)) + 200) % 700 < 550])
        case "level ends":
            return with_load(site, Role.LEVEL, lambda r: r[:1000])
        case "temperature ends":
            return with_load(site, Role.TEMPERATURE, lambda r: r[:700])


DECLINED = {
    "empty": "needs 8 readings",
    "one": "needs 8 readings",
    "nine": "needs 8 readings",
    "constant": "never change",
    "no level": "needs a reservoir level",
    "one level": "loads are known for only 0",
}
NOTED = {
    "ten": "simpler models stand in",
    "short": "scores and bands are rough",
    "stepped": "readings step on",
    "level gap": "a load is missing",
    "level ends": "untested",
    "temperature ends": "Temperature is not used",
}
OTHERS = (
    "wakes late",
    "one flicker",
    "exact line",
    "gappy",
    "elevations",
    "sub-daily",
    "constant level",
    "level alone",
)


@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize(
    ("kind", "preset", "name"),
    [
        (kind, preset, name)
        for kind, preset in SETTINGS
        for name in (*DECLINED, *NOTED, *OTHERS)
        if kind == "dam" or not ("level" in name or "temperature" in name)
    ],
)
def test_an_awkward_record_gets_a_simpler_model_or_a_plain_reason(kind, preset, name):
    site = awkward(kind, name)
    result = result_of(site, tiny_recipe(preset))
    said = " ".join(map(str, (result.verdict, *result.notes)))
    assert "calculation failed" not in said
    assert bool(result.models) == (name not in DECLINED)
    if name != "stepped" or preset == "default":  # the published filters round a step off
        assert (DECLINED | NOTED).get(name, "") in said
    missing = name in ("level gap", "level ends")
    for key, curve in curves(result).items():
        known = np.isfinite(bands(curve)).all(0)
        assert known.all() != missing, key
        assert curve.test.n == known[result.n_train :].sum()
        assert np.all(curve.upper[known] > curve.lower[known]), key


@everywhere
def test_looking_further_ahead_than_the_record_is_long(kind, preset):
    result = result_of(awkward(kind, "short"), tiny_recipe(preset, ahead=100))
    assert result.models, str(result.verdict)
    assert all(np.isfinite(bands(curve)).all() for curve in curves(result).values())


def test_the_registry_refuses_an_unknown_name():
    with pytest.raises(CrestlineError, match="no model strutural"):
        registry.trainer_of("strutural")
