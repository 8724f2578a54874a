from dataclasses import replace
from datetime import date, timedelta

import numpy as np
import pytest
from scipy import stats

from crestline import synthetic
from crestline.analysis.checking import check
from crestline.analysis.training import run
from crestline.arrays import YEAR, to_days
from crestline.monitoring import customary, frozen, reference
from crestline.monitoring.results import Status
from crestline.project import edits
from crestline.project.contents import Project
from crestline.settings.checks import Checks, Limits, Reference
from crestline.settings.recipe import Recipe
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
        (3.0 * (LEFT == 0), Status.ALARM, "jumped by"),
        (1.6 * (LEFT[-3] >= LEFT), Status.ALARM, "stepped by"),
        (2.0 * (LEFT[-9] >= LEFT), Status.ALARM, "stepped by"),
        (2.5 * np.clip(1 - LEFT / 365, 0, 1), Status.ALARM, "drifted by"),
        (2.5 * np.clip(2 - LEFT / 180, 0, 1), Status.ALARM, "drifted by"),
        (2.5 * np.clip(1 - LEFT / 365, 0, 1) ** 3, Status.ALARM, "faster and faster"),
        (3.0 * (LEFT[-2] == LEFT), Status.WATCH, "came back"),
    ],
    ids=["jump", "step", "older step", "drift", "drift that stopped", "accelerating", "a spike that has passed"],
)
def test_a_fault_is_found_and_not_learned_away(healthy, fault, status, words, sign):
    found = assessed(shifted(SITE, sign * fault))
    assert found.status == status and words in found.reason
    assert (found.expected, found.upper) == (healthy.expected, healthy.upper)


@pytest.mark.parametrize("since", [1, 3, 6, 9])
def test_a_return_to_the_expected_value_is_no_new_step(since):
    found = assessed(shifted(SITE, 3.0 * ((LEFT < 150) & (LEFT[-since] < LEFT))))
    assert [np.sign(episode.peak) for episode in found.episodes] == [1]


def test_a_step_that_one_reading_caught_half_done_is_a_step():
    (finding,) = assessed(shifted(SITE, 1.5 * (LEFT[-20] >= LEFT) + 1.5 * (LEFT[-19] >= LEFT))).findings
    assert (finding.kind, finding.since) == ("step", RAW.times[-20].item())
    assert finding.size == pytest.approx(3, abs=0.4)


@pytest.mark.parametrize(("years_ago", "status"), [(1.5, Status.WATCH), (3, Status.NORMAL)])
def test_a_step_inside_the_reference_period_is_reported_and_widens_no_band(healthy, years_ago, status):
    found = assessed(shifted(SITE, 2.0 * (years_ago * YEAR > LEFT)))
    (step,) = [finding for finding in found.findings if finding.kind == "step"]
    assert found.status == status and step.since == RAW.times[years_ago * YEAR > LEFT][0].item()
    assert step.size == pytest.approx(2, abs=0.3)
    assert found.upper - found.lower < 1.2 * (healthy.upper - healthy.lower)


def test_a_creep_that_began_inside_the_reference_period_is_an_alarm_with_its_rates():
    found = assessed(shifted(SITE, -12 * np.clip(1 - LEFT / (3 * YEAR), 0, 1) ** 2))
    assert (found.status, found.findings[0].kind) == (Status.ALARM, "accelerating")
    assert found.speeds.rising and "still rising" in found.reason
    days_left = to_days(RAW.times[-1]) - to_days(found.speeds.times[-1])
    assert found.speeds.per_day[-1] == pytest.approx(-24 * (1 - days_left / (3 * YEAR)) / (3 * YEAR), rel=0.25)


@pytest.mark.parametrize("back", [2, 10, 30, 60, 150])
def test_one_mistyped_reading_is_never_taken_for_ageing(back):
    found = assessed(shifted(SITE, 90.0 * (LEFT[-back] == LEFT)))
    assert found.status != Status.ALARM and {finding.kind for finding in found.findings} <= {"spike", "step", None}


def test_a_replaced_gauge_is_judged_by_its_own_scatter(healthy):
    noisy = np.random.default_rng(0).normal(0, 2, len(RAW)) * (LEFT > 3.5 * YEAR)
    found = assessed(shifted(SITE, noisy + 2.0 * (LEFT[-4] >= LEFT)))
    assert found.status == Status.ALARM and LEFT[found.trace.first_reference] == pytest.approx(3.5 * YEAR, abs=30)
    lately = assessed(shifted(SITE, np.random.default_rng(0).normal(0, 2, len(RAW)) * (LEFT > 1.6 * YEAR)))
    assert (lately.status, lately.findings[0].kind) == (Status.NOT_ASSESSED, "replaced")


def test_a_reference_period_is_the_points_own_or_its_groups_or_the_sites():
    first, second, third = GROUP.points
    site = replace(GROUP, points=(first, second, replace(third, group="Other")))
    own = {first.label: Reference(start=date(2020, 1, 1)), first.group: Reference(until=date(2022, 6, 30))}
    checks = Checks(reference_from=date(2019, 1, 1), reference_until=date(2022, 12, 31), references=own)
    traces = {one.point_id: one.trace for one in check(site, checks).assessments}
    months = [
        [
            str(traces[point.id].times[row])[:7]
            for row in (traces[point.id].first_reference, traces[point.id].n_reference - 1)
        ]
        for point in site.points
    ]
    assert months == [["2020-01", "2022-06"], ["2019-01", "2022-06"], ["2019-01", "2022-12"]]


def test_a_later_check_reuses_the_frozen_models_unless_their_readings_changed(monkeypatch):
    early = until(GROUP, RAW.times[-4])
    project = Project(site=early).with_overview(check(early))
    afresh = check(GROUP, project.checks)
    fitted = []
    monkeypatch.setattr(
        frozen, "freeze", lambda key, record, real=frozen.freeze: fitted.append(key) or real(key, record)
    )
    assert_same(check(GROUP, project.checks, frozen=project.frozen), afresh)
    assert not fitted
    check(shifted(GROUP, 0.1 * (LEFT[-100] == LEFT), 1), project.checks, frozen=project.frozen)
    assert fitted == [GROUP.points[1].id]


def test_one_points_failure_leaves_it_unassessed_and_the_others_checked(monkeypatch):
    def failing(assessment, *others, real=reference.assess):
        return 1 / 0 if assessment.point_id == SITE.points[0].id else real(assessment, *others)

    monkeypatch.setattr(reference, "assess", failing)
    assert check(GROUP).counts == {Status.NOT_ASSESSED: 1, Status.NORMAL: 2}


def test_the_drift_is_the_same_figure_in_a_run_and_in_a_check():
    site = shifted(SITE, -0.6 * (LEFT[0] - LEFT) / YEAR - DAM.truth[SITE.points[0].id].ageing)
    drift = assessed(site).drift
    assert drift == run(site, Recipe(models=("structural",))).results[0].explanation.drift
    assert drift.per_year == pytest.approx(-0.6, abs=drift.margin) and drift.end.date() == LAST.date()


def first_filling(added=0.0):
    rng = np.random.default_rng(3)
    level = np.linspace(100, 150, 40) + rng.normal(0, 1, 40)
    point = series(0.1 * level + rng.normal(0, 0.2, 40) + added, 7 * np.arange(40))
    load = replace(SITE.loads[0], readings=Readings(point.readings.times, level))
    return check(replace(SITE, points=(point,), loads=(load,))).assessments[0]


def test_first_filling_can_alarm_but_is_never_called_normal():
    assert (first_filling().status, first_filling().findings[0].kind) == (Status.NOT_ASSESSED, "short-record")
    runaway = first_filling(np.r_[np.zeros(35), 5, 10, 20, 40, 80])
    assert (runaway.status, runaway.findings[0].kind) == (Status.ALARM, "accelerating")
    assert first_filling(np.r_[np.zeros(37), 6, 6, 6]).findings[0].kind == "step"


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
def test_a_drift_needs_attention_unless_it_slows(ageing, watched):
    site = GROUP
    for index, point in enumerate(GROUP.points):
        site = shifted(site, ageing((LEFT[0] - LEFT) / YEAR) - DAM.truth[point.id].ageing, index)
    assert sum(found.findings[0].kind in ("drift", "accelerating") for found in check(site).assessments) in (
        [3] if watched else [0, 1]
    )


def test_a_band_too_wide_to_notice_anything_is_not_assessed():
    found = assessed(with_readings(SITE, Readings(RAW.times, np.random.default_rng(0).uniform(-1, 1, len(RAW)))))
    assert (found.status, found.findings[0].kind) == (Status.NOT_ASSESSED, "weak-model")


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
