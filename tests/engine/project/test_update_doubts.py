"""An update asks before it appends what may be something else, and follows a workbook that was corrected."""

from datetime import datetime, timedelta

import openpyxl
import pytest

from crestline.analysis.checking import check
from crestline.analysis.keeping import open_project, plan_update
from crestline.errors import CrestlineError
from crestline.project import edits
from crestline.project.questions import Answer, Doubt
from crestline.project.register import Entry, entered
from crestline.project.update import apply, compare
from crestline.settings.checks import Checks, Limits
from crestline.site import Kind

DAYS = [datetime(2024, 3, 1) + timedelta(k) for k in range(30)]
VALUES = [round(-0.6 * k - 0.1 * (k % 3), 2) for k in range(30)]


@pytest.fixture
def book(tmp_path):
    def write(days, values, heading="S1 (mm)", sheet="Settlement", file="site.xlsx"):
        workbook = openpyxl.Workbook()
        workbook.active.title = sheet
        for row in [("Date", heading), *zip(days, values, strict=True)]:
            workbook.active.append(row)
        workbook.save(tmp_path / file)
        return [tmp_path / file]

    return write


@pytest.fixture
def project(book):
    return open_project(book(DAYS[:20], VALUES[:20]))[0]


def answered(project, paths, answer):
    plan = plan_update(project, paths)
    return apply(project, compare(project.site, plan.incoming, {q.series_id: answer for q in plan.questions}), False)


def updated(project, paths):
    return apply(project, plan_update(project, paths), False)


def assessed(project):
    site = edits.set_kind(project.site, Kind.PIT)
    assessments = check(site, Checks(limits={"*": Limits(size=30)})).assessments
    return next(assessment for assessment in assessments if assessment.point_id == site.points[0].id)


@pytest.mark.parametrize(
    ("values", "options", "doubt"),
    [
        (VALUES[20:], {"sheet": "Horizontal displacement"}, Doubt.MEASURE),
        (VALUES[20:], {"sheet": "水平位移"}, Doubt.MEASURE),
        (VALUES[20:], {"sheet": "Sheet1", "file": "crack widths.xlsx"}, Doubt.MEASURE),
        ([-4.0] * 10, {"sheet": "East wall"}, Doubt.MEASURE),
        ([v / 10 for v in VALUES[20:]], {"heading": "S1 (cm)"}, Doubt.UNIT),
        ([v / 10 for v in VALUES[20:]], {"heading": "S1"}, Doubt.UNIT),
        ([-3.2 - 0.1 * k for k in range(10)], {"heading": "S1"}, Doubt.UNIT),
        ([v * 1000 for v in VALUES[20:]], {"heading": "S1"}, Doubt.UNIT),
        ([0] * 10, {}, Doubt.ZEROS),
    ],
)
def test_what_may_be_something_else_is_asked_about(project, book, values, options, doubt):
    plan = plan_update(project, book(DAYS[20:], values, **options))
    assert [(question.label, question.doubt) for question in plan.questions] == [("S1", doubt)] and not plan.added
    with pytest.raises(CrestlineError, match="S1"):
        apply(project, plan, True)


def test_appending_converts_the_unit(project, book):
    later = book(DAYS[20:], [v / 1000 for v in VALUES[20:]], "S1 (m)")
    assert answered(project, later, Answer.APPEND).site.points[0].readings.values.tolist() == VALUES
    with pytest.raises(CrestlineError, match="in kN cannot be added"):
        answered(project, book(DAYS[20:], VALUES[20:], "S1 (kN)"), Answer.APPEND)


@pytest.mark.parametrize("answer", [Answer.APPEND, Answer.SEPARATE])
def test_an_answer_is_not_asked_for_again(project, book, answer):
    project = answered(project, book(DAYS[20:25], [1.0] * 5, sheet="Horizontal"), answer)
    project = updated(project, book(DAYS[25:], [1.0] * 5, sheet="Horizontal"))
    assert [len(point.readings) for point in project.site.points] == ([30] if answer == Answer.APPEND else [20, 10])


def test_zeros_that_are_left_out_leave_the_point_unassessed(project, book):
    project = answered(project, book(DAYS[20:22], [0, 0]), Answer.LEAVE_OUT)
    assert len(project.site.points[0].readings) == 20
    assert assessed(project).status == "not-assessed" and "B3" in assessed(project).reason


@pytest.mark.parametrize(
    "heading", ["s1 (mm)", "S-1 (mm)", "Ｓ_01", "S 1(毫米)", "S1(报警)", "S1累计(mm)", "S 1 /mm", "S1 settlement (mm)"]
)
def test_another_spelling_of_a_name_continues_the_series(project, book, heading):
    (point,) = updated(project, book(DAYS[20:], VALUES[20:], heading)).site.points
    assert (point.label, point.readings.values.tolist()) == ("S1", VALUES)


def test_series_named_after_their_file_continue_under_next_months_name(tmp_path):
    def write(name, rows):
        lines = [f"{DAYS[k]:%Y-%m-%d},{VALUES[k]},{VALUES[k] * 2},{VALUES[k] * 3}" for k in rows]
        (tmp_path / name).write_text("\n".join(["Date,0.5,1.0,1.5", *lines]))
        return [tmp_path / name]

    project = open_project(write("CX1 first.csv", range(20)))[0]
    site = updated(project, write("CX1 second.csv", range(20, 30))).site
    assert [len(point.readings) for point in site.points] == [30, 30, 30]
    assert len(plan_update(project, write("CX2 second.csv", range(20, 30))).questions) == 3


def test_an_implausible_reading_is_taken_and_queried(project, book):
    plan = plan_update(project, book(DAYS[20:23], [-12.3, -45, -45.5]))
    (addition,) = plan.additions
    assert addition.readings.values.tolist() == [-12.3, -45, -45.5] and list(addition.queries) == [1]
    assert assessed(apply(project, plan, False)).status == "alarm"


@pytest.mark.parametrize("whole", [True, False], ids=["whole workbook", "only the new row"])
@pytest.mark.parametrize("file", ["site.xlsx", "copy.xlsx"])
def test_an_unread_entry_enters_the_project_and_leaves_when_corrected(project, book, whole, file):
    first = 0 if whole else 20
    rows = [[*DAYS[first:21], DAYS[21]], [*VALUES[first:21], "blocked"]]
    project = updated(project, book(*rows))
    assert "blocked" in assessed(project).reason and updated(project, book(*rows)) is project
    assert assessed(updated(project, book(DAYS[first:22], VALUES[first:22], file=file))).status == "normal"


def test_a_workbook_with_nothing_but_an_unread_entry_for_a_point_marks_it(tmp_path):
    (tmp_path / "a.csv").write_text("Date,Crest left,Crest right\n2024-03-01,1.0,2.0\n2024-03-02,1.1,2.1\n")
    (tmp_path / "b.csv").write_text("Date,Crest left,Crest right\n2024-03-03,buried,2.2\n")
    project = updated(open_project([tmp_path / "a.csv"])[0], [tmp_path / "b.csv"])
    assert (assessed(project).label, assessed(project).status) == ("Crest left", "not-assessed")


MISTYPED = [*DAYS[:19], datetime(2024, 5, 20)]


@pytest.mark.parametrize("mistyped", [MISTYPED, [*DAYS[:19], datetime(2024, 2, 20)], [*DAYS[:19], None]])
@pytest.mark.parametrize("count", [20, 30])
def test_correcting_a_date_in_the_workbook_corrects_the_project(book, mistyped, count):
    project = open_project(book(mistyped, VALUES[:20]))[0]
    project = updated(project, book(DAYS[:count], VALUES[:count], file="corrected.xlsx"))
    assert project.site.points[0].readings.times.tolist() == DAYS[:count] and assessed(project).status == "normal"


def test_rows_added_under_a_date_typed_too_late_are_not_hidden_by_it(book):
    project = open_project(book(MISTYPED, VALUES[:20]))[0]
    site = updated(project, book([*MISTYPED, *DAYS[20:]], VALUES)).site
    assert site.points[0].readings.times.tolist() == [*DAYS[:19], *DAYS[20:]] and "taken out" in str(site.log[-1].text)
    project = updated(project, book(DAYS[20:25], VALUES[20:25], file="next.xlsx"))
    project = updated(project, book(DAYS[25:], VALUES[25:], file="next.xlsx"))
    assert assessed(project).status == "not-assessed" and "site.xlsx:Settlement cell B21" in assessed(project).reason


def test_a_workbook_of_the_last_rounds_only_removes_nothing(book):
    project = open_project(book(DAYS[:20], [-4.0] * 20))[0]
    assert len(updated(project, book(DAYS[10:], [-4.0] * 20)).site.points[0].readings) == 30


def test_a_role_that_is_changed_and_changed_back_keeps_the_details(project):
    for key, text in (("depth", "2.5"), ("role", "other"), ("role", "point")):
        project = entered(project, [Entry("Settlement/S1", key, text)])
    (point,) = project.site.points
    assert (point.group, point.depth) == ("Settlement", 2.5)


@pytest.mark.parametrize(("entry", "status"), [("destroyed", "not-assessed"), ("--", "not-assessed"), (">50", "alarm")])
def test_an_update_of_nothing_but_unread_entries_is_kept(project, book, entry, status):
    found = assessed(updated(project, book(DAYS[20:22], [entry] * 2, file="next.xlsx")))
    assert found.status == status and "next.xlsx:Settlement cell B3" in found.reason


def test_an_update_with_no_date_is_refused(project, book):
    with pytest.raises(CrestlineError, match="no dates"):
        plan_update(project, book([None], [-45], file="next.xlsx"))


def test_a_last_date_two_days_late_does_not_hide_the_next_reading(book):
    project = open_project(book([*DAYS[:19], DAYS[21]], VALUES[:20]))[0]
    found = assessed(updated(project, book([DAYS[20]], [-45], file="next.xlsx")))
    assert found.status in ("alarm", "not-assessed") and "site.xlsx:Settlement cell B21" in found.reason


def test_correcting_both_the_date_and_the_value_corrects_the_project(book):
    project = open_project(book(MISTYPED, [*VALUES[:19], -1.15]))[0]
    (point,) = updated(project, book(DAYS, VALUES)).site.points
    assert (point.readings.times.tolist(), point.readings.values.tolist()) == (DAYS, VALUES)


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ([round(-4 + 0.15 * k, 2) for k in range(20)], [-0.15, 0.1, 0.05]),
        ([0.3, -0.2, 0.1, -0.4, 0.5] * 4, [0.0]),
        ([0, 0, -1, 0, -1] * 4, [0, 0, 0]),
    ],
    ids=["crosses zero", "scatters about zero", "read to whole millimetres"],
)
def test_a_point_near_zero_is_not_asked_about(book, before, after):
    project = open_project(book(DAYS[:20], before))[0]
    project = updated(project, book(DAYS[20 : 20 + len(after)], after, file="next.xlsx"))
    assert project.site.points[0].readings.values.tolist() == before + after and assessed(project).status == "normal"


def test_an_update_with_a_change_but_no_cumulative_value_is_not_normal(tmp_path):
    head = "Date,Point,Change (mm),Cumulative (mm)\n"
    (tmp_path / "a.csv").write_text(head + "2024-03-01,S1,-0.5,-1.0\n2024-03-02,S1,-0.5,-1.5\n")
    (tmp_path / "b.csv").write_text(head + "2024-03-03,S1,-37,\n")
    project = updated(open_project([tmp_path / "a.csv"])[0], [tmp_path / "b.csv"])
    assert assessed(project).status == "not-assessed" and "b.csv cell C2" in assessed(project).reason


@pytest.mark.parametrize("heading", ["S1本次沉降(mm)", "S1 change (mm)", "S1 rate (mm/d)"])
def test_an_update_with_only_a_points_change_is_not_normal(project, book, heading):
    project = updated(project, book(DAYS[20:22], [-0.5, -37], heading, file="next.xlsx"))
    assert assessed(project).status == "not-assessed" and "next.xlsx:Settlement cell B3" in assessed(project).reason
    assert assessed(updated(project, book(DAYS, VALUES))).status == "normal"


def test_a_long_table_with_only_changes_is_not_normal(tmp_path):
    (tmp_path / "a.csv").write_text(
        "日期,点号,本次沉降(mm),累计沉降(mm)\n2024-03-01,S1,-0.5,-1.0\n2024-03-02,S1,-0.5,-1.5\n", "utf-8-sig"
    )
    (tmp_path / "b.csv").write_text("日期,点号,本次沉降(mm)\n2024-03-03,S1,-37\n", "utf-8-sig")
    project = updated(open_project([tmp_path / "a.csv"])[0], [tmp_path / "b.csv"])
    assert assessed(project).status == "not-assessed" and "b.csv cell C2" in assessed(project).reason
