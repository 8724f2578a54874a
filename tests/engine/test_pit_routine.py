"""A pit's morning on synthetic sites: its workbook, its boreholes, a typed round, and the three reports."""

from dataclasses import replace
from datetime import date, datetime, timedelta

import openpyxl
import pypdf
import pytest

from crestline import synthetic
from crestline.analysis.checking import check
from crestline.analysis.keeping import open_project, plan_update
from crestline.analysis.reporting import Material, read_template, report_name, write_example_template, write_report
from crestline.errors import CrestlineError
from crestline.instruments.registry import specification_named
from crestline.monitoring.boreholes import instruments
from crestline.monitoring.results import Status
from crestline.presentation.table import Table
from crestline.project import edits, rounds
from crestline.project.contents import Project
from crestline.project.update import apply
from crestline.reports.publishing import compose
from crestline.settings.checks import Checks, Limits
from crestline.settings.report import ReportOptions
from crestline.site import Kind, Service, Stage, Topic
from crestline.statistics.works import depth_on
from engine.sites import pit_of, series

LIMITS = Checks(limits={"*": Limits(size=30)})
DAY = date(2024, 5, 20)  # the last of 20 daily readings


def borehole(name="CX", rate=0.2, days=20):
    """Ten depths, of which 5 m moves most: by `rate` a day."""
    return [
        series(
            [rate * day * (1 - abs(depth - 5) / 10) for day in range(days)],
            name=f"{name}-{depth}m",
            group=name,
            depth=depth,
        )
        for depth in range(1, 11)
    ]


def material(*points):
    site = pit_of(*points)
    return Material(site, overview=check(site, LIMITS))


def table(document, title):
    return next(block for block in document.blocks if isinstance(block, Table) and title in block.title)


def csv_project(tmp_path, rows, name="pit.csv"):
    (tmp_path / name).write_text("\n".join(",".join(map(str, row)) for row in rows), "utf-8")
    return Project(site=replace(open_project([tmp_path / name])[0].site, kind=Kind.PIT))


def test_a_borehole_has_one_status_and_the_figures_of_its_largest_movement():
    given = material(*borehole(rate=2), series([0.1 * day for day in range(20)]))
    whole, point = (one.whole for one in instruments(given.site, given.overview.assessments))
    assert (whole.label, whole.status, whole.cumulative, point.label) == ("CX", Status.ALARM, 38, "P")
    assert str(whole.texts[0]).startswith("At 5 m: 38")


def test_depths_that_are_no_longer_read_give_none_of_todays_figures():
    depths = borehole(days=60)
    depths[-1] = series([20] * 5 + [25], name="CX-10m", group="CX", depth=10)
    given = material(*depths)
    (one,) = instruments(given.site, given.overview.assessments)
    assert (one.largest.label, len(one.depths), one.whole.status) == ("CX-5m", 9, Status.NOT_ASSESSED)


def test_stages_are_read_from_their_columns(tmp_path):
    rows = [(DAY + timedelta(k), -k, 3 if k < 4 else 6.5, "第一层开挖" if k < 4 else "第二层开挖") for k in range(8)]
    site = csv_project(tmp_path, [("日期", "DB1沉降(mm)", "开挖深度(m)", "工况"), *rows]).site
    assert [(stage.day, stage.note) for stage in site.stages] == [
        (DAY, "第一层开挖"),
        (DAY + timedelta(4), "第二层开挖"),
    ]
    assert [depth_on(site, site.points[0], (DAY - date(1970, 1, 1)).days + k) for k in (3, 4)] == [3, 6.5]


@pytest.mark.parametrize(
    ("heading", "item"),
    [("地表沉降 DB1", "Ground settlement"), ("建筑物沉降 JZ1", "Building settlement"), ("裂缝 LF1", "Crack")],
)
def test_an_item_is_known_by_its_heading(tmp_path, heading, item):
    site = csv_project(tmp_path, [("日期", f"{heading}(mm)"), *((DAY + timedelta(k), k / 10) for k in range(8))]).site
    assert specification_named(check(site, LIMITS).assessments[0].instrument).label == item


def test_a_crack_gauges_zeros_are_data(tmp_path):
    rows = [(DAY + timedelta(k), 0, 0, 0.1 * (k > 25)) for k in range(30)]
    site = csv_project(tmp_path, [("日期", "裂缝1(mm)", "裂缝2(mm)", "裂缝3(mm)"), *rows]).site
    assert [len(point.readings) for point in site.points] == [30] * 3
    assert {one.status for one in check(site, LIMITS).assessments} == {Status.NORMAL}


@pytest.mark.parametrize(("added", "n_readings"), [(0, 3), (0.01, 4)])
def test_a_round_that_only_repeats_the_last_survey_is_not_a_reading(tmp_path, added, n_readings):
    heading = ("时间/深度", *(k / 2 for k in range(12)))
    surveys = [(DAY + timedelta(day), *(round(day * (1 + k / 7), 2) for k in range(12))) for day in range(3)]
    (tmp_path / "next").mkdir()
    csv_project(tmp_path / "next", [heading, (DAY + timedelta(3), *(value + added for value in surveys[-1][1:]))])
    project = csv_project(tmp_path, [heading, *surveys])
    site = apply(project, plan_update(project, [tmp_path / "next" / "pit.csv"]), False).site
    assert {len(point.readings) for point in site.points} == {n_readings}
    assert (Status.NORMAL in {one.status for one in check(site, LIMITS).assessments}) == bool(added)


@pytest.mark.parametrize(
    ("typed", "state"),
    [("/", Service.IN_SERVICE), ("／遮挡", Service.BLOCKED), ("/Destroyed", Service.DESTROYED)],
)
def test_a_slash_leaves_a_point_not_assessed(typed, state):
    assert rounds.outage_in(typed) == state
    site = rounds.enter(pit_of(series(range(20))), datetime(2024, 5, 21), {}, {"P": state})
    assert check(site, LIMITS).assessments[0].status == Status.NOT_ASSESSED


def test_an_elevation_is_taken_from_its_datum():
    point = series([0, -1], datum=4.21)
    assert rounds.from_elevation(point, 4.2073) == -2.7
    assert rounds.from_elevation(replace(point, positive="下沉"), 4.2073) == 2.7
    with pytest.raises(CrestlineError, match="datum"):
        rounds.from_elevation(series([0]), 4.2)


def test_the_daily_report_has_two_pages_and_one_for_each_borehole_that_was_read(tmp_path):
    given = material(*borehole("A", 2), *borehole("B"), *borehole("C", days=3))
    site = edits.with_day_notes(edits.add_stage(given.site, Stage(date(2024, 5, 9), 6)), DAY, {Topic.WEATHER: "Rain"})
    write_report(replace(given, site=site), ReportOptions(kind="daily"), [tmp_path / "a.pdf"])
    first, _, *boreholes = (page.extract_text() for page in pypdf.PdfReader(tmp_path / "a.pdf").pages)
    for text in ("Rain", "Dug to 6 m.", "38.0", "In alarm: A.", "known of them: C.", "Approved by"):
        assert text in " ".join(first.split())
    assert ["A: Alarm" in boreholes[0], "B: Normal" in boreholes[1], len(boreholes)] == [True, True, 2]
    assert "seed" not in first.lower()


def test_all_clear_is_said_only_of_what_has_limits():
    site = pit_of(series([0, 0.1, 0.2]), series([0, 0.1, 0.2], name="Q"))
    given = Material(site, overview=check(site, Checks(limits={"P": Limits(size=30)})))
    conclusion = compose(given.scope(ReportOptions(kind="daily")), "en").values["conclusion"]
    assert "No designer's limits apply to Q." in conclusion and "Everything" not in conclusion


def test_the_weekly_report_gives_the_periods_change_and_rate():
    given = material(*borehole(rate=0.5))
    options = ReportOptions(kind="weekly")
    rows = table(compose(given.scope(options), "en"), "Wall movement at depth")
    assert [rows.cells(key) for key in ("before", "change", "rate")] == [[6], [3.5], [0.5]]
    assert report_name(given, options) == "Synthetic pit Weekly report 2024-05-14_2024-05-20"


def test_a_notice_is_one_page_and_needs_an_alarm(tmp_path):
    for count in (3, 40):
        points = (series([0, 10, 20, 31 + k], name=f"P{k}") for k in range(count))
        write_report(material(*points), ReportOptions(kind="notice"), [tmp_path / "a.pdf"])
        assert len(pypdf.PdfReader(tmp_path / "a.pdf").pages) == 1
    with pytest.raises(CrestlineError, match="Nothing is in alarm"):
        write_report(material(series([0, 1])), ReportOptions(kind="notice"), [tmp_path / "a.pdf"])


def in_workbook(tmp_path, given, **options):
    with_template = replace(given, templates=[read_template(tmp_path / "own.xlsx")])
    write_report(with_template, ReportOptions(kind="daily", **options), [tmp_path / "a.xlsx"])
    return openpyxl.load_workbook(tmp_path / "a.xlsx").active


def own_workbook(tmp_path, *rows):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    book.active["B2"].number_format = "0.0;[Red]-0.0"
    book.active.print_area = "A1:D9"
    book.active.page_setup.orientation = "landscape"
    book.save(tmp_path / "own.xlsx")


def test_a_firms_workbook_keeps_its_formats_formulas_and_print_layout(tmp_path):
    own_workbook(tmp_path, ["{{organisation}}"], ["CX", "{{row:cumulative}}", "=B2/30", "{{row:depth}}"])
    sheet = in_workbook(tmp_path, material(*borehole()), organisation="=1+1")
    assert [cell.value for cell in sheet[2]] == ["CX", 3.8, "=B2/30", 5]
    assert (sheet["A1"].value, sheet["A1"].data_type) == ("=1+1", "s")
    assert sheet["B2"].number_format == "0.0;[Red]-0.0"
    assert sheet.print_area.endswith("$A$1:$D$9") and sheet.page_setup.orientation == "landscape"


@pytest.mark.parametrize(
    ("rows", "problem"),
    [
        ([["{{table:summary}}"], ["Signed"]], "A2 is in use"),
        ([["XX", "{{row:value}}"]], "no point of this report"),
        ([["{{title}}", "=cmd|' /c calc'!A0"]], "would run a program"),
    ],
)
def test_a_workbook_that_cannot_be_filled_says_where(tmp_path, rows, problem):
    own_workbook(tmp_path, *rows)
    with pytest.raises(CrestlineError, match=problem):
        in_workbook(tmp_path, material(*borehole()))


def test_the_example_workbook_takes_the_demo_pit(tmp_path):
    write_example_template(tmp_path / "own.xlsx")
    site = synthetic.demo("pit")
    sheet = in_workbook(tmp_path, Material(site, overview=check(site, LIMITS)))
    assert (sheet["A1"].value, sheet["A5"].value) == ("Synthetic pit: Daily report", "Monitoring item")


def test_one_days_round_is_read_though_its_date_has_no_heading(tmp_path):
    site = csv_project(tmp_path, [("Point", "DB-1", "DB-2"), ("Unit", "mm", "mm"), (DAY, -9.4, -17.5)]).site
    assert [(point.name, *point.readings.values) for point in site.points] == [("DB-1", -9.4), ("DB-2", -17.5)]
