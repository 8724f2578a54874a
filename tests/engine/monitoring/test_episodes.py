"""Every reading is judged, and a breach is followed from check to check."""

from dataclasses import replace
from datetime import date, datetime, timedelta

import numpy as np
import pytest

from crestline import synthetic
from crestline.analysis.checking import check
from crestline.errors import CrestlineError
from crestline.monitoring.results import Handling, Rule, Status
from crestline.project.contents import Project
from crestline.settings.checks import Checks, Limits
from crestline.site import Role
from engine.sites import days_left, pit_of, series, shifted, until, with_load

ALARM, WATCH, UNKNOWN, NORMAL = Status
SIZE = Checks(limits={"*": Limits(size=30)})
RATE = Checks(limits={"*": Limits(rate=2)})
DAM = replace(site := synthetic.dam(2, points=9, years=7).site, points=site.points[:1])
TIMES = DAM.points[0].readings.times
BACK = np.arange(len(TIMES))[::-1]  # readings before the last


def day(number):
    return datetime(2024, 5, 1) + timedelta(number)


def pit(values):
    return pit_of(series(values))


def checked(project, site):
    project = project.with_site(site)
    return project.with_overview(check(site, project.checks))


def started(site, checks):
    return Project(site=site, checks=checks).with_overview(check(site, checks))


def status(project):
    return project.overview.assessments[0].status


def signed(project, close=False):
    return project.acknowledged(project.episodes, "Duty engineer", "inspected", close)


def test_a_breach_has_its_true_start_peak_and_end():
    values = [10, 20, -31, 10, 20, 28, 31, 36, 33, 29, 30.5, 25, *[20] * 10]
    (found,) = check(pit(values), SIZE).assessments
    spans = [(e.start, e.peak_time, e.peak, e.end, e.ongoing) for e in found.episodes]
    assert spans == [(day(2), day(2), -31, day(2), False), (day(6), day(7), 36, day(10), False)]


@pytest.mark.parametrize(("days_since", "expected"), [(1, ALARM), (7, ALARM), (8, NORMAL)])
def test_bare_files_look_back_a_week_on_a_pit(days_since, expected):
    (found,) = check(pit([0] * 5 + [12] * (1 + days_since)), RATE).assessments
    assert found.status == expected and [(e.rule, e.start, e.peak) for e in found.episodes] == [(Rule.RATE, day(5), 12)]


@pytest.mark.parametrize("checks", [SIZE, RATE])
@pytest.mark.parametrize("after", [1, 3])
def test_a_lone_spike_that_came_back_is_a_watch(checks, after):
    (found,) = check(pit([1, 1.2, 1.3, 1.6, 1.7, 45, *[2.0, 2.1, 2.3][:after]]), checks).assessments
    assert found.status == WATCH and "2024-05-06 came back" in found.reason


def test_two_spikes_close_together_are_not_lone():
    assert check(pit([1, 1.2, 1.3, 1.6, 1.7, 45, 2, 44, 2.2, 2.3]), SIZE).assessments[0].status == ALARM


def test_a_breach_since_the_previous_check_holds_the_alarm_until_it_is_acknowledged():
    values = [*[20] * 10, 35, 36, *[20] * 40]
    assert check(pit(values), SIZE).assessments[0].status == NORMAL
    project = checked(started(pit(values[:10]), SIZE), pit(values[:40]))
    assert status(project) == ALARM and "2024-05-11 is not acknowledged" in project.overview.assessments[0].reason
    project = checked(project, pit(values))
    assert status(project) == ALARM
    assert status(signed(project)) == status(checked(signed(project), pit([*values, 20]))) == NORMAL


def test_readings_added_in_several_updates_or_before_later_ones_are_all_judged():
    values = np.r_[[20] * 10, 35, 36, [20] * 40]
    whole = series(values)
    gapped = replace(whole, readings=whole.readings[np.r_[:8, 15:52]])
    assert status(checked(started(pit_of(gapped), SIZE), pit_of(whole))) == ALARM
    assert status(checked(started(pit(values[:5]), SIZE).with_site(pit(values[:30])), pit(values))) == ALARM


def test_one_breach_stays_one_episode_from_month_to_month():
    values = 20 + 0.5 * np.arange(100)
    project = signed(started(pit(values[:30]), SIZE))
    for count in (60, 100):
        project = checked(project, pit(values[:count]))
        (episode,) = project.episodes
        assert (episode.start, episode.end, episode.peak) == (day(20), day(count - 1), values[count - 1])
        assert (episode.handling, len(episode.signatures), status(project)) == (Handling.ACKNOWLEDGED, 1, ALARM)


@pytest.mark.parametrize(
    ("later", "close", "handling"),
    [
        ([31, 20, 20], False, Handling.ACKNOWLEDGED),
        ([60, 58, 20, 20], False, Handling.OPEN),
        ([20, 20], True, Handling.CLOSED),
        ([31], True, Handling.OPEN),
    ],
    ids=["ends", "was much worse unseen", "closed and over", "closed but goes on"],
)
def test_a_signed_episode_is_raised_again_only_by_news(later, close, handling):
    values = [20, 25, 31, 32]
    (episode,) = checked(signed(started(pit(values), SIZE), close), pit(values + later)).episodes
    assert (episode.handling, episode.signatures[0].name, episode.signatures[0].closes) == (
        handling,
        "Duty engineer",
        close,
    )


@pytest.mark.parametrize(("name", "note"), [(" ", "inspected"), ("Duty engineer", "")])
def test_a_signature_needs_a_name_and_a_note(name, note):
    project = started(pit([0, 31]), SIZE)
    with pytest.raises(CrestlineError):
        project.acknowledged(project.episodes, name, note)


def test_a_look_at_an_earlier_day_leaves_the_history_alone():
    project = started(pit([20] * 20 + [35, 36]), SIZE)
    earlier = project.with_overview(check(project.site, SIZE, date(2024, 5, 10)))
    assert status(earlier) == NORMAL and earlier.episodes == project.episodes


@pytest.mark.parametrize(("ended", "expected"), [(2, ALARM), (9, None)])
def test_bare_files_look_back_a_month_on_a_dam(ended, expected):
    (found,) = check(shifted(DAM, 3.0 * ((ended <= BACK) & (ended + 5 > BACK)))).assessments
    (episode,) = found.episodes
    assert (episode.start, episode.end) == (TIMES[-ended - 5].item(), TIMES[-ended - 1].item())
    assert episode.peak == pytest.approx(3, abs=0.8) and not episode.ongoing
    assert (found.status == ALARM) == (expected == ALARM)


def test_a_dams_departure_stays_one_episode_while_it_lasts():
    site = shifted(DAM, 3.0 * (BACK < 20))
    project = started(until(site, TIMES[-17]), Checks())
    for cut in (TIMES[-9], TIMES[-1] + 1):
        project = checked(signed(project), until(site, cut))
    assert [(e.start, e.end, e.handling) for e in project.episodes] == [
        (TIMES[-20].item(), TIMES[-1].item(), "acknowledged")
    ]


@pytest.mark.parametrize(("between", "second"), [(4, 5.0), (2, 5.0), (0, -5.0)])
def test_a_dams_second_or_opposite_departure_is_a_new_episode(between, second):
    first = (12 + between <= BACK) & (16 + between > BACK)
    site = shifted(DAM, 5.0 * first + second * ((BACK >= 8) & (BACK < 12)))
    project = checked(signed(started(until(site, TIMES[-12 - between]), Checks())), site)
    assert [(e.start, np.sign(e.peak), e.handling) for e in project.episodes] == [
        (TIMES[-16 - between].item(), 1, Handling.ACKNOWLEDGED),
        (TIMES[-12].item(), np.sign(second), Handling.OPEN),
    ]
    assert status(project) == ALARM


@pytest.mark.parametrize("missing", [1, 8])
def test_a_missing_level_never_clears_a_standing_alarm(missing):
    site = shifted(DAM, 3.0 * (BACK < 20))
    project = signed(started(until(site, TIMES[-12]), Checks()))
    gone = with_load(site, Role.LEVEL, lambda r: r[r.times <= TIMES[-missing - 1]])
    assert status(checked(project, gone)) == check(gone).assessments[0].status == ALARM
    assert status(checked(project, replace(site, loads=()))) == ALARM


def test_temperature_that_ends_early_does_not_refit_the_model():
    short = with_load(DAM, Role.TEMPERATURE, lambda r: r[r.times <= TIMES[-1] - np.timedelta64(3, "D")])
    (whole,), (found,) = check(DAM).assessments, check(short).assessments
    assert found.status == UNKNOWN and "Temperature is missing" in found.reason
    np.testing.assert_allclose(found.trace.expected[:-1], whole.trace.expected[:-1], rtol=1e-9)
    (jumped,) = check(shifted(short, 8.0 * (days_left(DAM) == 0))).assessments
    assert jumped.status == ALARM and "does without the missing load" in jumped.reason


def test_rain_that_is_written_only_on_wet_days_has_not_ended():
    wet = with_load(DAM, Role.RAINFALL, lambda r: r[(r.values > 0) & (r.times < TIMES[-3])])
    assert check(wet).assessments[0].status == NORMAL
