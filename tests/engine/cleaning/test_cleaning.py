from dataclasses import replace
from itertools import product

import numpy as np
import pytest
from scipy.ndimage import gaussian_filter1d

from crestline import synthetic
from crestline.analysis.keeping import open_steps
from crestline.analysis.training import preview_cleaning, run
from crestline.cleaning.pipeline import clean
from crestline.project import edits
from crestline.settings.recipe import PRESETS, Cleaning, Recipe
from crestline.site import Readings, Role
from engine.sites import assert_same, pit_of, record, series, shifted, small_site, tiny_recipe, with_load

SMOOTH = 5 * np.sin(np.arange(200) / 25)
NOISY = SMOOTH + np.random.default_rng(0).normal(0, 0.2, 200)


def cleaned(values, days=None, **settings):
    return clean(record(pit_of(series(values, days))), Cleaning(**settings))


@pytest.mark.parametrize("seed", range(3))
def test_planted_spikes_are_found_and_little_else(seed):
    dam = synthetic.dam(seed, points=6)
    flags = [set(np.flatnonzero(clean(record(dam.site, k), Cleaning())[0])) for k in range(6)]
    planted = [set(truth.outliers) for truth in dam.truth.values()]
    assert sum(len(p - f) for p, f in zip(planted, flags, strict=True)) <= 1
    assert sum(len(f - p) for p, f in zip(planted, flags, strict=True)) <= 2


def test_a_sustained_step_and_the_latest_readings_are_kept():
    rows = np.arange(200)
    flagged, kept = cleaned(NOISY + 20 * (rows >= 100) + 9 * np.isin(rows, [40, 199]))
    assert np.flatnonzero(flagged).tolist() == [40] and len(kept) == 199


def test_a_jump_that_the_level_explains_is_kept():
    site = synthetic.dam(points=3).site
    times = site.points[0].readings.times
    site = with_load(site, Role.LEVEL, lambda r: Readings(r.times, r.values + 12 * np.isin(r.times, times[[90, 200]])))
    whole = record(site)
    whole = replace(whole, values=0.5 * whole.level + np.random.default_rng(0).normal(0, 0.05, len(whole)))
    flagged, smoothed = clean(whole, Cleaning(gaussian=True, wavelet=True))
    assert not flagged.any() and np.abs(smoothed.values - whole.values).max() < 0.25
    assert clean(whole, Cleaning(spare_loads=False))[0][[90, 200]].all()


def test_coarsely_rounded_readings_are_not_all_outliers():
    assert not cleaned(np.where(np.arange(100) % 17 == 5, 3.1, 3.0))[0].any()


def test_each_step_can_be_switched_and_raw_readings_stay_as_they_are():
    days = np.delete(np.arange(203), [70, 71, 150])
    raw = record(pit_of(series(NOISY + 9 * (np.arange(200) == 40), days)))
    raw.values.flags.writeable = raw.days.flags.writeable = False
    steps = ("outliers", "interpolate", "gaussian", "wavelet")
    found = [clean(raw, Cleaning(**dict(zip(steps, on, strict=True))))[1] for on in product([False, True], repeat=4)]
    assert_same(found[0].readings, raw.readings)
    assert len({one.values.tobytes() for one in found}) == 16


def test_normalising_changes_only_the_networks():
    recipes = (tiny_recipe("paper", models=["bp"], **{"cleaning.normalise": on}) for on in (True, False))
    on, off = (run(small_site("dam"), recipe).results[0].models for recipe in recipes)
    assert_same(on["hst"], off["hst"])
    assert off["bp"].parameters["output scale"].tolist() == [0, 1] != on["bp"].parameters["output scale"].tolist()


def test_only_short_gaps_are_interpolated():
    days = np.r_[0:20, 22:40, 50:70]
    _, filled = cleaned(2.0 * days + 99 * (days == 10), days, interpolate=True)
    assert filled.values == pytest.approx(2.0 * np.r_[0:40, 50:70])


def test_the_gaussian_filter_is_the_usual_one_and_does_not_cross_a_gap():
    found = cleaned(NOISY, gaussian=True, sigma=2)[1].values
    assert found[20:-20] == pytest.approx(gaussian_filter1d(NOISY, 2, truncate=8)[20:-20])
    sides = np.repeat([0.0, 10.0], 20)
    assert cleaned(sides, np.r_[0:20, 80:100], gaussian=True)[1].values == pytest.approx(sides)


def test_wavelets_remove_noise():
    assert np.std(cleaned(NOISY, wavelet=True)[1].values - SMOOTH) < 0.65 * np.std(NOISY - SMOOTH)


@pytest.mark.parametrize("preset", ["default", "paper"])
def test_the_preview_is_what_the_models_learn_from(preset):
    site, recipe = small_site("dam"), Recipe().changed(PRESETS[preset])
    preview, result = preview_cleaning(site, site.points[0].id, recipe), run(site, recipe).results[0]
    assert_same((preview.raw, preview.flagged), (site.points[0].readings, result.flagged))
    assert_same(preview.cleaned, result.cleaned)
    assert preview.cleaned.times[-1] < result.times[result.n_train]


def test_a_step_is_asked_about_until_the_engineer_decides():
    site = synthetic.dam(points=3).site
    point = site.points[0]
    assert open_steps(site) == []
    site = shifted(site, 6.0 * (np.arange(len(point.readings)) >= 250))
    (step,) = open_steps(site)
    assert (step.point_id, step.time) == (point.id, point.readings.times[250].item())
    assert step.size == pytest.approx(6, abs=0.7)
    assert open_steps(edits.confirm_movement(site, point.id, step.time)) == []
    assert open_steps(edits.record_reset(site, point.id, step.time, 6, "new wire")) == []
