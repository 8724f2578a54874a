"""Updates, typed rounds and the engineer's corrections."""

from copy import deepcopy
from dataclasses import replace
from datetime import datetime, timedelta

import numpy as np
import pytest
from openpyxl import Workbook

from crestline.analysis import training
from crestline.analysis.keeping import open_project, plan_update
from crestline.errors import CrestlineError
from crestline.evaluation.results import Mode
from crestline.project import edits, rounds
from crestline.project.contents import Project
from crestline.project.questions import Answer
from crestline.project.register import Entry, entered
from crestline.project.update import Change, apply, compare
from crestline.settings.mapping import Mapping
from crestline.site import Kind, Readings, Role
from engine.sites import assert_same, pit_of, series, shifted, small_site, with_load

SITE = pit_of(series([10, 10.2, 10.5, 10.6, 10.9, 11, 11.3, 11.4]))


def may(day):
    return datetime(2024, 5, day)


@pytest.fixture
def book(tmp_path):
    def write(days, sheets=("May",), names=("A1", "A2"), changed=None):
        workbook = Workbook()
        workbook.remove(workbook.active)
        for number, title in enumerate(sheets):
            sheet = workbook.create_sheet(title)
            sheet.append(["date", *names])
            for day in days:
                values = (100 * number + 10 * int(name[1]) + day**2 / 100 for name in names)
                sheet.append(
                    [may(day), *((changed or {}).get((n, day), v) for n, v in zip(names, values, strict=True))]
                )
        workbook.save(path := tmp_path / f"{len(list(tmp_path.iterdir()))}.xlsx")
        return [path]

    return write


def updated(project, paths, accept=False):
    return apply(project, plan_update(project, paths), accept)


def readings(project):
    return [point.readings for point in project.site.points]


@pytest.mark.parametrize("sheet", ["May", "Renamed"])
@pytest.mark.parametrize("days", [range(1, 13), range(9, 13)], ids=["whole", "only the new"])
def test_an_update_adds_what_is_new_and_a_second_adds_nothing(book, sheet, days):
    project, later = open_project(book(range(1, 9)))[0], book(days, [sheet])
    plan = plan_update(project, later)
    assert (plan.added, plan.changes, plan.new_series, plan.absent) == (8, (), (), ())
    once = apply(project, plan, False)
    assert_same(readings(once), readings(open_project(book(range(1, 13)))[0]))
    origins = once.site.points[1].origins
    assert [origins.sources[k].file for k in origins.source[[0, -1]]] == ["0.xlsx", later[0].name]
    assert (origins.row[-1], origins.column[-1]) == (len(days), 2)
    assert updated(once, later) is once


def test_changed_values_are_shown_and_taken_only_when_accepted(book):
    project, later = open_project(book(range(1, 9)))[0], book(range(1, 10), changed={("A2", 5): 7.5})
    assert plan_update(project, later).changes == (Change("A2", may(5), 20.25, 7.5),)
    kept, taken = updated(project, later), updated(project, later, True)
    assert [(len(r[1]), r[1].values[4]) for r in (readings(kept), readings(taken))] == [(9, 20.25), (9, 7.5)]
    assert "20.25 changed to 7.5" in str(taken.site.log[-1].text)


def test_new_and_absent_points_are_named_and_none_is_removed(book):
    project, later = open_project(book(range(1, 9)))[0], book(range(1, 11), names=("A2", "A3"))
    plan = plan_update(project, later)
    assert (plan.new_series, plan.absent) == (("A3",), ("A1",))
    assert [len(r) for r in readings(apply(project, plan, True))] == [8, 10, 10]


def test_points_that_share_a_name_stay_apart_whatever_the_order_of_the_sheets(book):
    project = open_project(book(range(1, 9), ["East", "West"]))[0]
    assert_same(
        readings(updated(project, book(range(9, 13), ["East", "West"]))),
        readings(open_project(book(range(1, 13), ["East", "West"]))[0]),
    )
    swapped = plan_update(project, book(range(9, 13), ["West", "East"]))
    assert [question.label for question in swapped.questions] == ["West A1", "West A2"]
    swapped = compare(project.site, swapped.incoming, dict.fromkeys(["West/A1", "West/A2"], Answer.APPEND))
    last = [r.values[-1] for r in readings(apply(project, swapped, False))]
    assert last == pytest.approx([111.44, 121.44, 11.44, 21.44])


@pytest.mark.parametrize("sheet", ["May", "Renamed"])
def test_an_update_keeps_roles_and_corrections(book, sheet):
    project = open_project(book(range(1, 9), names=("A1", "A2", "A3")), Mapping(roles={"A2": Role.LEVEL}))[0]
    first, third = (point.id for point in project.site.points)
    project = project.with_site(edits.exclude(project.site, first, may(2), may(3), "fog"))
    site = updated(
        entered(project, [Entry(third, "role", "temperature")]), book(range(1, 13), [sheet], ("A1", "A2", "A3"))
    ).site
    assert [len(site.accepted(point)) for point in site.points] == [10]
    assert {load.role: len(load.readings) for load in site.loads} == {Role.LEVEL: 12, Role.TEMPERATURE: 12}


def test_a_typed_round_takes_its_place_in_time_and_is_logged():
    site = rounds.enter(rounds.enter(SITE, may(10), {"P": 11.9}), may(9), {"P": 11.6})
    assert site.points[0].readings.values[-3:].tolist() == [11.4, 11.6, 11.9]
    assert rounds.previous(site.points[0], may(10)) == (may(9), 11.6)
    assert len(site.log) == 2 and len(SITE.points[0].readings) == 8


@pytest.mark.parametrize("time", [may(2), may(2) + timedelta(microseconds=5)])
def test_typing_over_a_reading_is_queried_and_leaves_the_old_value_in_the_log(time):
    assert "replaces" in str(rounds.query(SITE, "P", time, 10.3))
    assert "10.2 changed to 10.3" in str(rounds.enter(SITE, time, {"P": 10.3}).log[0].text)


def test_implausible_entries_are_queried_and_impossible_ones_refused():
    assert rounds.query(SITE, "P", may(9), 11.6) is None
    assert "sign" in str(rounds.query(SITE, "P", may(9), -11.6))
    assert "far above the usual" in str(rounds.query(SITE, "P", may(9), 116))
    for time, value in ((datetime.now() + timedelta(3), 1.0), (may(9), np.nan)):
        with pytest.raises(CrestlineError):
            rounds.enter(SITE, time, {"P": value})


def test_part_of_an_exclusion_can_be_restored():
    site = edits.exclude(SITE, "P", may(2), may(6), "fog")
    assert site.accepted(site.points[0]).values.tolist() == [10, 11.3, 11.4]
    site = edits.restore(site, "P", may(4), may(4))
    assert site.accepted(site.points[0]).values.tolist() == [10, 10.6, 11.3, 11.4]
    assert edits.restore(site, "P", may(1), may(8)).exclusions == ()
    assert site.points[0].readings is SITE.points[0].readings and len(site.log) == 2


@pytest.mark.parametrize(("start", "end", "reason"), [(2, 3, " "), (3, 2, "fog")])
def test_an_exclusion_needs_a_reason_and_a_period(start, end, reason):
    with pytest.raises(CrestlineError):
        edits.exclude(SITE, "P", may(start), may(end), reason)


def test_resets_add_up_and_can_be_withdrawn_after_reopening():
    site = edits.record_reset(edits.record_reset(SITE, "P", may(5), 1, "new wire"), "P", may(8), -3, "moved")
    assert site.accepted(site.points[0]).values[3:] == pytest.approx([10.6, 9.9, 10, 10.3, 13.4])
    assert edits.remove_reset(deepcopy(site), site.resets[0]).resets == site.resets[1:]


def test_scores_follow_the_corrections_and_count_them():
    site = small_site("pit")
    key, times = site.points[0].id, site.points[0].readings.times.tolist()
    rows = np.arange(len(times))
    site = edits.exclude(site, key, times[-2], times[-2], "fog")
    faulty = edits.record_reset(shifted(site, 8.0 * (rows >= 30) + 99 * (rows == rows[-2])), key, times[30], 8, "new")
    sound, mended = (training.run(some).results[0] for some in (site, faulty))
    assert (mended.n_excluded, mended.n_resets, len(mended.times)) == (1, 1, len(times) - 1)
    scores = [result.models["auto"].curves[Mode.ROLLING].test.rmse for result in (sound, mended)]
    assert scores[1] == pytest.approx(scores[0], 1e-3)


def test_a_run_is_out_of_date_exactly_where_its_inputs_changed():
    site = small_site("dam", 2)
    run, (first, second) = training.run(site), (point.id for point in site.points)
    time = site.points[0].readings.times[-1]

    def level(change):
        return with_load(site, Role.LEVEL, lambda r: Readings(r.times, r.values + change(r.times)))

    for changed, expected in (
        (entered(Project(site=site), [Entry(first, "group", "Other")]).site, set()),
        (level(lambda times: times > time + 86400), set()),
        (edits.exclude(site, first, time.item(), time.item(), "fog"), {first}),
        (edits.record_reset(site, second, time.item(), 1, "new"), {second}),
        (rounds.enter(site, time.item() + timedelta(3), {second: 1.0}), {second}),
        (replace(site, points=site.points[:1]), {second}),
        (level(lambda times: times == times[100]), {first, second}),
        (edits.set_kind(site, Kind.PIT), {first, second}),
        (edits.set_start(site, datetime(2010, 1, 1).date()), {first, second}),
    ):
        assert training.out_of_date(changed, run) == expected
