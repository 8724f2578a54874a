from dataclasses import replace
from datetime import date, timedelta

import numpy as np
import pytest
from scipy import stats

from crestline import synthetic
from crestline.analysis.checking import check
from crestline.arrays import YEAR, to_days
from crestline.monitoring import customary, rules
from crestline.monitoring.results import Status
from crestline.project import edits
from crestline.project.contents import Project
from crestline.settings.checks import Checks, Limits
from crestline.site import Readings, Role
from engine.sites import assert_same, days_left, series, shifted, until, with_load, with_readings

DAM = synthetic.dam(2, points=9, years=7)
GROUP = replace(DAM.site, points=DAM.site.points[:3])
SITE = replace(DAM.site, points=DAM.site.points[:1])
RAW, LEFT = SITE.points[0].readings, days_left(SITE)
LAST = RAW.times[-1].item()


def assessed(site, checks=None, as_of=None):
    return next(a for a in check(site, checks, as_of).assessments if a.point_id == SITE.points[0].id)


@pytest.fixture(scope="module")
def healthy():
    return assessed(SITE)


def test_a_healthy_point_is_normal_and_has_its_figures(healthy):
    assert healthy.status == Status.NORMAL and healthy.reason
    assert (healthy.time, healthy.value) == (LAST, RAW.values[-1])
    assert healthy.lower < healthy.value < healthy.upper
    assert healthy.rate == pytest.approx((RAW.values[-1] - RAW.values[-2]) / LEFT[-2])
    assert healthy.trace.n_reference == np.sum(LEFT >= 365)
    assert healthy.validation_r2 > 0.9 and healthy.neighbours is None


@pytest.mark.parametrize("sign", [1, -1])
@pytest.mark.parametrize(
    ("fault", "status", "words"),
    [
        (3.0 * (LEFT == 0), Status.ALARM, "jumped"),
        (1.6 * (LEFT[-3] >= LEFT), Status.ALARM, "last 3 readings have stepped"),
        (2.0 * (LEFT[-9] >= LEFT), Status.ALARM, "readings have stepped"),
        (2.5 * np.clip(1 - LEFT / 365, 0, 1), Status.ALARM, "last 3 readings are all far"),
        (2.5 * np.clip(2 - LEFT / 180, 0, 1), Status.ALARM, "too long to be chance"),
        (0.75 * (LEFT == 0), Status.WATCH, "changed suddenly"),
        (3.0 * (LEFT[-2] == LEFT), Status.WATCH, "changed suddenly"),
    ],
    ids=["jump", "step", "older step", "drift", "older drift", "one odd reading", "a spike that has passed"],
)
def test_a_fault_is_found_and_not_learned_away(healthy, fault, status, words, sign):
    found = assessed(shifted(SITE, sign * fault))
    assert found.status == status and words in found.reason
    assert (found.expected, found.upper) == (healthy.expected, healthy.upper)


def test_a_return_to_the_expected_value_is_no_new_step():
    assert "stepped" not in assessed(shifted(SITE, 3.0 * ((LEFT < 150) & (LEFT[-3] < LEFT)))).reason


def test_the_cumulative_sum_needs_a_lasting_departure_and_recovers():
    assert rules.cumulative_sum(np.r_[np.zeros(20), 100], 10)[0][-1] < 0.5
    shares, onsets = rules.cumulative_sum(np.r_[np.zeros(5), np.full(20, -2.5)], 10)
    assert (shares[12], onsets[11], onsets[12], onsets[-1]) == (1, -1, 5, 5)
    assert rules.cumulative_sum(np.r_[np.full(200, 4), np.zeros(20)], 10)[0][-1] == 0


@pytest.mark.parametrize(
    ("ageing", "watched"),
    [
        (lambda t: 0 * t, False),
        (lambda t: 1.5 * np.log1p(2 * t), False),
        (lambda t: 6 * (1 - np.exp(-t / 2.5)), False),
        (lambda t: -0.5 * t, True),
        (lambda t: 0.04 * t**2, True),
        (lambda t: np.log1p(2 * t) + 0.5 * np.maximum(t - 4.5, 0), True),
    ],
    ids=["none", "logarithmic", "settling", "steady", "accelerating", "starting again"],
)
def test_a_drift_is_watched_unless_it_slows(ageing, watched):
    site = GROUP
    for index, point in enumerate(GROUP.points):
        site = shifted(site, ageing((LEFT[0] - LEFT) / YEAR) - DAM.truth[point.id].ageing, index)
    assert sum("not slowing" in found.reason for found in check(site).assessments) in ([3] if watched else [0, 1])


def test_a_band_too_wide_to_notice_anything_is_watched():
    found = assessed(with_readings(SITE, Readings(RAW.times, np.random.default_rng(0).uniform(-1, 1, len(RAW)))))
    assert found.status == Status.WATCH and "too wide" in found.reason


def test_loads_outside_the_reference_range_are_watched():
    site = with_load(SITE, Role.LEVEL, lambda r: Readings(r.times, np.where(r.times > RAW.times[-3], 153, r.values)))
    found = assessed(site)
    assert found.status in (Status.WATCH, Status.ALARM) and "outside the range" in found.reason


UNKNOWN = {
    "days old": (SITE, None, LAST.date() + timedelta(40)),
    "Reservoir level is missing": (with_load(SITE, Role.LEVEL, lambda r: r[r.times < RAW.times[-3]]), None, None),
    "needs a reservoir level": (replace(SITE, loads=()), None, None),
    "needs a year": (with_readings(SITE, RAW[-70:]), None, None),
    "never change": (with_readings(SITE, Readings(RAW.times, 0 * RAW.values)), None, None),
    "no reading after": (SITE, Checks(reference_until=LAST.date()), None),
    "There is no reading": (SITE, None, date(2000, 1, 1)),
}


@pytest.mark.parametrize("words", UNKNOWN)
def test_unknown_is_never_normal(words):
    found = assessed(*UNKNOWN[words])
    assert found.status == Status.NOT_ASSESSED and words in found.reason
    assert "behaves as" not in found.reason


def test_one_long_gap_does_not_excuse_another():
    site = with_readings(SITE, RAW[(LEFT > 300) | (LEFT == 0)])
    assert "days old" in assessed(site, as_of=LAST.date() + timedelta(200)).reason


def test_an_alarm_outlasts_its_readings_freshness():
    found = assessed(shifted(SITE, 3.0 * (LEFT == 0)), as_of=LAST.date() + timedelta(90))
    assert found.status == Status.ALARM and "90 days old" in found.reason


def test_a_designers_limit_alarms_on_one_reading_even_without_a_model():
    checks = Checks(limits={"*": Limits(upper=RAW.values[-1])})
    assert assessed(SITE, checks).status == assessed(replace(SITE, loads=()), checks).status == Status.ALARM


def test_a_check_as_of_a_date_uses_nothing_later():
    site = with_load(shifted(SITE, 9.0 * (LEFT[-30] > LEFT)), Role.TEMPERATURE, lambda r: r[r.times < RAW.times[-20]])
    day = RAW.times[-30].item().date()
    assert_same(assessed(site, as_of=day), assessed(until(SITE, np.datetime64(day) + 1), as_of=day))


@pytest.mark.parametrize(("times", "status"), [(1.9, None), (-2.1, Status.WATCH), (3.1, Status.ALARM)])
def test_the_2s_and_3s_limits_apply_when_asked_for(healthy, times, status):
    site = shifted(SITE, (healthy.hst_expected + times * healthy.hst_s - healthy.value) * (LEFT == 0))
    said = [f.status for f in assessed(site, Checks(customary=True)).findings if "HST" in str(f.text)]
    assert said == ([status] if status else [])
    assert "HST" not in assessed(site).reason


def test_small_probability_limits_are_prediction_limits_of_the_annual_extremes():
    highs = np.array([4.0, 5, 6, 5.5, 4.5, 5.2])
    times = np.arange("2010-01", "2016-01", dtype="datetime64[M]").astype("datetime64[s]")
    readings = Readings(times, np.outer(highs, [0, 1, -2, *[0] * 9]).ravel())
    high = highs.mean() + stats.t.ppf(0.99, 5) * highs.std(ddof=1) * np.sqrt(7 / 6)
    assert customary.improbable_values(readings, 0.01) == pytest.approx((-2 * high, high))
    assert customary.improbable_values(readings[:52], 0.01) is None
    assert customary.improbable_values(series([1, 2]).readings, 0.01) is None


def test_small_probability_limits_alarm_or_are_declined(healthy):
    checks = Checks(small_probability=True)
    beyond = shifted(SITE, (healthy.improbable[1] + 0.1 - healthy.value) * (LEFT == 0))
    assert "outside the small-probability limits" in assessed(beyond, checks).reason
    assert "declined" in assessed(with_readings(SITE, RAW[-200:]), checks).reason


def test_neighbours_tell_an_instrument_from_a_movement():
    alone = shifted(GROUP, 3.0 * (LEFT == 0), 1)
    overview = check(alone)
    assert (overview.assessments[0].label, overview.assessments[0].status) == ("EX-2", Status.ALARM)
    assert "did not move" in str(overview.assessments[0].neighbours)
    first, second, _ = check(shifted(alone, 6.0 * (LEFT == 0), 2)).assessments
    assert (first.label, second.label) == ("EX-3", "EX-2")
    assert str(second.neighbours).startswith("EX-3 moved too")
    unread = with_readings(with_readings(alone, RAW[:-3], 0), RAW[:-3], 2)
    assert "No neighbouring point" in str(check(unread).assessments[0].neighbours)


def test_an_alarm_stays_in_the_history_when_its_reading_is_excluded():
    site = shifted(SITE, 3.0 * (LEFT == 0))
    project = Project(site=site).with_overview(check(site)).with_overview(check(site))
    (episode,) = project.episodes
    assert (episode.start, episode.end, episode.handling) == (LAST, LAST, "open")
    assert episode.peak == pytest.approx(RAW.values[-1] + 3 - project.overview.assessments[0].expected)
    project = project.with_site(edits.exclude(site, episode.point_id, LAST, LAST, "knocked"))
    project = project.with_overview(check(project.site, project.checks))
    assert project.overview.counts[Status.ALARM] == 1
    project = project.acknowledged(project.episodes, "Duty engineer", "wire was knocked")
    assert project.overview.counts[Status.ALARM] == 0
    assert [entry.signatures[0].note for entry in project.episodes] == ["wire was knocked"]


def test_new_readings_do_not_move_the_reference_period():
    early = until(SITE, RAW.times[-40])
    project = Project(site=early).with_overview(check(early))
    fixed = RAW.times[-41].item().date() - timedelta(365)
    project = project.with_site(SITE).with_overview(overview := check(SITE, project.checks))
    assert project.checks.reference_until == fixed
    assert overview.assessments[0].trace.n_reference == np.sum(to_days(RAW.times) <= to_days(np.datetime64(fixed)))


def test_the_demo_dam_shows_its_two_planted_faults_and_little_else():
    dam = synthetic.dam(faults=True)
    overview = check(dam.site)
    assert {a.point_id for a in overview.assessments[:2]} == {dam.drifting, dam.stepped}
    assert overview.counts[Status.ALARM] == 2 and overview.counts[Status.NORMAL] >= 9
