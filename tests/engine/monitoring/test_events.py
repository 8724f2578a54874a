"""Points are judged with their neighbours, and findings are joined into events."""

from dataclasses import replace

import numpy as np
import pytest

from crestline import synthetic
from crestline.analysis.checking import check
from crestline.monitoring.places import REACH, Places
from crestline.monitoring.results import Cause, Status
from crestline.presentation.events import event_charts
from crestline.presentation.scope import Scope
from crestline.settings.checks import Checks, Limits
from crestline.settings.report import ReportOptions
from crestline.site import Readings
from engine import planted_events
from engine.sites import days_left, pit_of, series, shifted, with_readings

DAM = synthetic.dam(4, points=24, years=6).site
LEFT = days_left(DAM)
TIMES = DAM.points[0].readings.times
BACK = np.arange(len(LEFT))[::-1]
SHARED = np.random.default_rng(0).normal(0, 0.5, len(LEFT))  # such as a wire's own sway


def wire(faults=()):
    """Eight points in a row that share most of their noise. `faults` gives what is added to some, by their places."""
    site = replace(DAM, points=DAM.points[:8])
    for index in range(8):
        site = shifted(site, SHARED + dict(faults).get(index, 0), index)
    return site


def alarmed(overview):
    return {one.point_id for one in overview.assessments if one.status == Status.ALARM}


def test_planted_events_are_told_by_kind_members_and_onset():
    told = [outcome for seed in range(100, 110) for outcome in planted_events.outcomes(seed)]
    assert np.mean([kind == kind_told for kind, kind_told, _, _ in told]) >= 0.9
    assert np.mean([members for _, _, members, _ in told]) >= 0.85
    assert all(abs(error) <= 2 for kind, _, _, error in told if kind == "step")


def test_the_neighbours_reveal_a_step_that_the_shared_noise_hides():
    site = wire({3: 1.3 * (BACK < 5)})
    assert not alarmed(check(replace(site, points=site.points[3:4])))
    assert alarmed(check(site)) == {site.points[3].id}


@pytest.mark.parametrize("size", [5, -200])
def test_a_faulty_point_accuses_no_neighbour(size):
    overview = check(wire({3: size * (BACK < 5)}))
    (event,) = overview.events
    assert alarmed(overview) == set(event.point_ids) == {DAM.points[3].id}
    assert (event.kind, event.cause, event.since) == ("step", Cause.INSTRUMENT, TIMES[-5].item())
    assert event.size == pytest.approx(size, abs=1)


def test_a_movement_of_the_whole_structure_is_not_explained_away():
    overview = check(wire({index: (4 + index) * np.clip(1 - LEFT / 200, 0, 1) for index in range(8)}))
    (event,) = overview.events
    assert (event.kind, event.cause, event.growing, len(alarmed(overview))) == ("drift", Cause.STRUCTURE, True, 8)
    assert event.size == pytest.approx(11, abs=1.5) and str(event.what[0]).startswith("EX-1 to EX-8")
    assert {one.event for one in overview.assessments} == {"E1"}


def test_opposite_or_distant_onsets_are_separate_events():
    overview = check(wire({2: 6.0 * (BACK < 5), 3: -6.0 * (BACK < 5), 4: 6.0 * (BACK < 35)}))
    assert sorted(event.point_ids for event in overview.events) == [(point.id,) for point in DAM.points[2:5]]


def test_equal_steps_may_be_a_shifted_datum():
    (event,) = check(wire(dict.fromkeys(range(8), 8.0 * (BACK < 6)))).events
    assert event.cause == Cause.UNCLEAR and "datum" in str(event.why)


def test_a_missed_reading_is_estimated_from_the_neighbours_and_never_taken_for_a_reading():
    site = wire()
    whole = site.points[3].readings
    missed = np.isin(BACK, [0, 9, 10, 11, 30])
    (found,) = [one for one in check(with_readings(site, whole[~missed], 3)).assessments if one.missed]
    assert (found.missed.times.astype("datetime64[D]") == TIMES[missed].astype("datetime64[D]")).all()
    assert abs(found.missed.values - whole.values[missed]).max() < 0.5
    assert (found.time, found.value) == (TIMES[-2].item(), whole.values[-2])
    errors = [
        (found.trace.observed - values)[-45:].std() for values in (found.trace.from_neighbours, found.trace.expected)
    ]
    assert errors[0] < 0.5 * errors[1]


def test_a_point_is_compared_with_a_bounded_number_of_others():
    site = pit_of(*(series([0], name=f"P{k}", chainage=float(k)) for k in range(2000)))
    assert 2 * REACH <= len(Places(site).candidates("P1000")) <= 4 * REACH


def test_an_accelerating_event_has_an_inverse_velocity_plot_and_no_date_of_failure():
    site = wire({3: 30 * np.clip(1 - LEFT / 300, 0, 1) ** 3})
    overview = check(site)
    _, inverse = event_charts(Scope(site, ReportOptions(kind="periodic"), overview=overview), overview.events[0])
    (trace,) = inverse.panels[0].traces
    assert trace.y[-1] < trace.y[-2] < trace.y[-3] and trace.x[-1] < TIMES[-1]
    assert trace.y[-1] == pytest.approx(1 / 0.2, rel=0.4)


def test_pit_points_that_pass_their_limit_together_are_one_event():
    ends = [10, 34, 38, 33, 12]
    site = pit_of(*(series(np.linspace(0, -end, 30), name=f"S{k}", chainage=10.0 * k) for k, end in enumerate(ends)))
    (event,) = check(site, Checks(limits={"*": Limits(size=30)})).events
    assert (event.kind, event.point_ids, event.size, event.growing) == ("limit", ("S2", "S1", "S3"), -38, True)


NOISE = np.random.default_rng(1).normal(0, 0.2, 60)


@pytest.mark.parametrize(
    ("values", "is_stuck"),
    [
        (np.r_[(NOISE - 0.1 * np.arange(60)).round(2), [-6.02] * 8], True),
        (np.r_[NOISE.round(2), [0.13] * 3], False),
        (np.r_[np.linspace(0, -4, 15).round(), [-4] * 25], False),
        (np.r_[(NOISE / 5).round(1), [0] * 8], False),
    ],
    ids=["frozen", "a short run", "a coarse gauge at rest", "a quiet gauge"],
)
def test_a_pit_gauge_is_stuck_only_if_its_repeats_are_no_chance(values, is_stuck):
    (found,) = check(pit_of(series(values)), Checks(limits={"*": Limits(size=30)})).assessments
    assert (found.is_stuck, found.status) == (is_stuck, Status.NOT_ASSESSED if is_stuck else Status.NORMAL)


def test_a_stuck_dam_gauge_is_an_event_of_the_instrument_and_no_movement():
    site = wire()
    values = site.points[3].readings.values
    (event,) = check(with_readings(site, Readings(TIMES, np.where(BACK < 30, values[-31], values)), 3)).events
    assert (event.kind, event.cause, event.since) == ("stuck", Cause.INSTRUMENT, TIMES[-31].item())
