"""Reports are read back with other libraries, and their numbers compared with the results."""

import re
from dataclasses import replace
from datetime import date, datetime

import docx
import numpy as np
import openpyxl
import pptx
import pypdf
import pytest

from crestline import __version__, i18n
from crestline.analysis import checking
from crestline.analysis.opening import open_files
from crestline.analysis.reporting import Material, preview, write_report
from crestline.evaluation.results import Mode
from crestline.models.registry import MODELS
from crestline.monitoring.results import STATUS_LABELS, Status
from crestline.settings.report import FORMATS, SECTION_LABELS, SECTIONS, ReportOptions
from crestline.site import Kind
from crestline.statistics.metrics import NO_MAPE


def written(material, folder, suffixes=FORMATS, **options):
    paths = {suffix: folder / f"report{suffix}" for suffix in suffixes}
    write_report(material, ReportOptions(**options), list(paths.values()))
    return paths


def records(tables, *titles):
    """The rows, as dictionaries, of each table that has these headings."""
    return [[dict(zip(t[0], row, strict=True)) for row in t[1:]] for t in tables if t and set(titles) <= set(t[0])]


@pytest.fixture(scope="module")
def model(dam, tmp_path_factory):
    return written(dam, tmp_path_factory.mktemp("model"), author="First author", remarks="Look again", language="en")


@pytest.fixture(scope="module")
def periodic(dam, tmp_path_factory):
    return written(dam, tmp_path_factory.mktemp("periodic"), kind="periodic", start=date(2020, 1, 1), language="en")


@pytest.mark.parametrize("suffix", FORMATS)
def test_every_format_states_its_sources(model, periodic, read, suffix):
    for paths in (model, periodic):
        text = read(paths[suffix])[0]
        for fact in ("rounds.xlsx (Crest)", "Period", f"Crestline {__version__}"):
            assert fact in text
    assert all(words in read(model[suffix])[0] for words in ("First author", "Look again", "Seed"))


def test_each_mode_is_ranked_apart_with_the_scores_of_the_run(dam, model, read):
    result = dam.run.results[0]
    tables, pdf = records(read(model[".docx"])[1], "MAE"), read(model[".pdf"])[0]
    for mode, rows in zip(Mode, tables, strict=True):
        scores = {MODELS[name].label: m.curves[mode].test for name, m in result.models.items() if mode in m.curves}
        assert [row["Model"] for row in rows] == sorted(scores, key=lambda name: scores[name].rmse)
        for row in rows:
            assert float(row["RMSE"]) == pytest.approx(scores[row["Model"]].rmse, abs=5e-4)
            assert (row["Excluded"], row["Resets"]) == (str(result.n_excluded), "1")
            assert row["RMSE"] in pdf
    assert result.n_excluded > 0


def test_a_point_without_a_model_says_why(dam, model, read):
    failed = dam.run.results[1]
    assert not failed.models
    for suffix in (".docx", ".pptx", ".xlsx"):
        assert str(failed.verdict) in read(model[suffix])[0]


def test_the_workbook_holds_real_numbers_dates_and_charts(dam, model):
    result, book = dam.run.results[0], openpyxl.load_workbook(model[".xlsx"])
    assert {"Metrics (Long-range)", "Metrics (Rolling)", "Predictions", "Settings"} <= set(book.sheetnames)
    columns = {column[0]: column[1:] for column in zip(*book["Predictions"].values, strict=True)}
    n, curve = len(result.times), result.models["hst"].curves[Mode.LONG_RANGE]
    assert list(columns["Date"][:n]) == result.times.tolist()
    assert columns["Part"][:n].count("Test part") == n - result.n_train
    np.testing.assert_allclose(np.array(columns["HST regression\nLong-range\nPredicted"][:n], float), curve.predicted)
    assert book["Predictions"].freeze_panes == "B2"
    assert len(book["Charts"]._charts) == 3


def test_the_printed_equation_gives_the_regression(dam, model, read):
    equation = dam.run.results[0].explanation.equation
    line = next(line for line in read(model[".docx"])[0].splitlines() if line.startswith("HST equation"))
    printed = [float(f"{sign}{size}".replace("−", "-")) for sign, size in re.findall(r"(?:= |([+−]) )([\d.e-]+)", line)]
    np.testing.assert_allclose(printed, equation.coefficients, rtol=1e-5)


def test_word_has_a4_pages_and_real_headings(model):
    file = docx.Document(model[".docx"])
    assert file.sections[0].page_width.mm == pytest.approx(210, abs=0.1)
    assert [p.text for p in file.paragraphs if p.style.name == "Heading 1"][:2] == ["1  Summary", "2  EX-1"]
    assert len(file.inline_shapes) == sum(p.text.startswith("Figure ") for p in file.paragraphs) > 5


def test_slides_are_few_and_nothing_leaves_them(periodic):
    deck = pptx.Presentation(periodic[".pptx"])
    assert len(deck.slides) <= 16
    for slide in deck.slides:
        assert slide.shapes.title.text
        for shape in slide.shapes:
            assert shape.left + shape.width <= deck.slide_width
            assert shape.top + shape.height <= deck.slide_height


def test_the_first_page_stands_alone(dam, periodic, read):
    first = pypdf.PdfReader(periodic[".pdf"]).pages[0].extract_text()
    assert all(words in first for words in ("Events", "EX-2", "a drift of", "LD-3", "a step of", "Data gaps"))
    assert first.index("a drift of") < first.index("Data gaps")
    numbers, names = read(periodic[".docx"])[1][0]
    assert dict(zip(names, map(int, numbers), strict=True)) == {
        STATUS_LABELS[s]: dam.overview.counts[s] for s in Status
    }


def test_the_first_page_holds_even_when_every_point_is_in_alarm(dam, tmp_path):
    worst = dam.overview.assessments[0]
    points = tuple(replace(dam.site.point(worst.point_id), id=f"P{i}", label=f"P{i}") for i in range(80))
    assessments = tuple(replace(worst, point_id=point.id, label=point.label, event="") for point in points)
    material = Material(replace(dam.site, points=points), overview=replace(dam.overview, assessments=assessments))
    pages = pypdf.PdfReader(written(material, tmp_path, [".pdf"], kind="periodic", sections=())[".pdf"]).pages
    assert "more are listed further on" in pages[0].extract_text()
    assert "Findings in detail" in pages[1].extract_text()
    assert "P79" in "".join(page.extract_text() for page in pages)


def test_characteristic_values_follow_exclusions_and_resets(dam, periodic, read):
    raw = dam.site.point("EX-1").readings
    times = raw.times.tolist()
    kept = [
        (value - 0.25, time)
        for time, value in zip(times, raw.values, strict=True)
        if time.year == 2020 and not datetime(2020, 3, 1) <= time <= datetime(2020, 4, 15)
    ]
    for suffix in (".docx", ".xlsx"):
        tables = [t for t in read(periodic[suffix])[1] if "Earlier maximum" in t[0]]
        heading, row = next((t[0], row) for t in tables for row in t if row[0] == "EX-1")
        at = heading.index("Maximum")
        assert int(row[at - 1]) == len(kept)
        assert float(row[at]) == pytest.approx(max(kept)[0])
        assert str(row[at + 1])[:10] == str(max(kept)[1].date())


def test_alarms_corrections_and_the_forecast_assumption_are_reported(dam, periodic, read):
    for suffix in (".docx", ".xlsx"):
        text = read(periodic[suffix])[0]
        for words in ("Sudden jump", "Wire freed", "Wire snagged", "New reading frame", "Excluded after inspection"):
            assert words in text
        assert str(dam.forecasts[0].assumption) in text


def test_a_past_period_has_the_statuses_of_its_own_end(dam, tmp_path, read):
    end = date(2020, 2, 29)
    tables = read(written(dam, tmp_path, [".xlsx"], kind="periodic", end=end)[".xlsx"])[1]
    rows = {row["Point"]: row for row in records(tables, "Status")[0]}
    assert dam.overview.assessments[0].status == Status.ALARM
    assert rows["EX-2"]["Status"] != "Alarm"
    assert max(row["Date"] for row in rows.values()).date() <= end
    assert ["Period", "2019-03-01 to 2020-02-29"] in tables[0]


def test_the_daily_sheet_has_each_point_with_its_limits(pit, tmp_path, read):
    text, tables = read(written(pit, tmp_path, [".docx"], kind="daily")[".docx"])
    rows = {row["Point"]: row for table in records(tables, "This change") for row in table}
    assert rows.keys() == {"DB-3", "DB-4", "CX-1-10m"}  # a borehole stands as its largest movement
    readings, row = pit.site.point("DB-3").readings, rows["DB-3"]
    change, days = np.diff(readings.values)[-1], np.diff(readings.times)[-1] / np.timedelta64(1, "D")
    shown = [float(row[title]) for title in ("Cumulative", "This change", "Rate per day")]
    assert shown == pytest.approx([readings.values[-1], change, change / days], abs=0.0051)
    assert readings.values[-1] < -20
    assert records(tables, "Monitoring item")[0][0]["Limit on size"] == "-20.00"
    assert row["Status"] == "Alarm"
    assert "Measured by" in text


def test_a_borehole_gets_one_chapter_and_a_profile_but_every_depth_in_excel(pit, tmp_path, read):
    paths = written(pit, tmp_path, [".docx", ".xlsx"])
    text, moved = read(paths[".docx"])[0], max(pit.run.results, key=lambda result: result.observed[-1])
    assert re.findall(r"(CX-1-\d+m): fit", text) == [moved.label]
    assert "CX-1: profile by depth" in text
    assert len(records(read(paths[".xlsx"])[1], "Verdict")[0]) == 12
    assert NO_MAPE in read(paths[".xlsx"])[0]


def test_sections_and_points_can_be_left_out(dam):
    html = preview(dam, ReportOptions(sections=("metrics",), points=("EX-1",))).html
    for section in SECTIONS["model"]:
        assert (f"  {SECTION_LABELS[section]}</h" in html) == (section == "metrics")
    assert "LD-3" not in html
    assert "covers 1 of the site" in html


def test_nominal_dates_and_outdated_results_are_declared(dam):
    options = ReportOptions(sections=())
    assert not re.search("nominal|out of date", preview(dam, options).html)
    html = preview(replace(dam, site=replace(dam.site, dated=False, resets=())), options).html
    assert "dates are nominal" in html
    assert "The inputs of EX-1 have changed" in html


def test_the_preview_has_the_figures_of_the_report(dam, periodic):
    shown = preview(dam, ReportOptions(kind="periodic", start=date(2020, 1, 1)))
    assert re.findall(r'src="([^"]+)"', shown.html) == list(shown.images)
    assert len(shown.images) == len(docx.Document(periodic[".docx"]).inline_shapes)
    assert all(png.startswith(b"\x89PNG") for png in shown.images.values())


@pytest.mark.filterwarnings("error:Glyph")
def test_chinese_reports_leave_the_program_in_english(pit, tmp_path, read):
    for path in written(pit, tmp_path, kind="daily", language="zh").values():
        text = read(path)[0]
        assert "监测日报表" in text
        assert "Daily report" not in text
    assert i18n.language() == "en"


@pytest.mark.parametrize("name", ["gravity-dam.xlsx", "pit-inclinometers.xls"])
def test_real_sites_give_reports_of_a_usable_length(real_data, name, tmp_path):
    site = open_files([real_data / "raw" / name]).site
    site = replace(site, kind=site.kind or Kind.PIT)
    site = replace(site, points=site.points[:6]) if site.kind == Kind.DAM else site
    paths = written(Material(site, overview=checking.check(site)), tmp_path, [".pdf"], kind="periodic")
    pages = pypdf.PdfReader(paths[".pdf"]).pages
    assert len(pages) < 25
    assert name in "".join(page.extract_text() for page in pages[-2:])
