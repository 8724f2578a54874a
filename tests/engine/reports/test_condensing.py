"""Large sites make short reports that lose nothing, and a PDF holds its figures pixel for pixel."""

from collections import Counter
from dataclasses import replace
from datetime import date, datetime

import numpy as np
import pypdf
from PIL import Image

from crestline.analysis import checking
from crestline.analysis.reporting import Material
from crestline.i18n import msg
from crestline.presentation.chart import Chart
from crestline.presentation.table import Table
from crestline.reports import model_report
from crestline.reports.document import Document, Heading, Letterhead, Text, numbered
from crestline.reports.publishing import compose, write
from crestline.settings.checks import Checks, Limits
from crestline.settings.report import ReportOptions
from crestline.site import Kind, Point, Readings, Role, Site, Source, Unread
from engine.sites import pit_of, series


def composed(material, **options):
    return compose(material.scope(ReportOptions(**options)), "en")


def table(document, title):
    return next(block for block in numbered(document.blocks) if isinstance(block, Table) and title in block.title)


def test_groups_no_longer_read_share_a_row_and_are_named_in_the_conclusion():
    def point(name, days, rate):
        readings = Readings(np.datetime64("2024-01-01", "s") + 86400 * np.arange(days), rate * np.arange(days))
        return Point(id=name, name=name, label=name, group=name[0], unit="mm", readings=readings)

    points = (point("A1", 10, 0.1), point("A2", 10, -0.2), point("B1", 30, 0.1), point("C1", 100, 0.1))
    site = Site(name="Pit", kind=Kind.PIT, points=points)
    overview = checking.check(site, Checks(limits={"*": Limits(size=50)}))
    document = composed(Material(site, overview=overview), kind="daily")
    assert table(document, "were not read").cells("points") == ["B1", "A2, A1"]
    assert table(document, "Table 2").cells("point") == ["C1"]
    assert "Not read, so nothing new is known of them: B1, A2, A1." in texts(document)
    assert len(next(sheet for sheet in document.worksheets if sheet.name == "Status").rows) == 4


def texts(document):
    return " ".join(block.text for block in document.blocks if isinstance(block, Text))


def test_a_report_lists_every_episode_of_its_period_and_a_borehole_shares_its_rows():
    values = np.r_[np.tile([20, 21, 35, 36, 22], 9), [20] * 20]
    points = [series(values + depth, name=f"CX-{depth}m", group="CX", depth=float(depth)) for depth in (1, 2, 3, 4)]
    site = pit_of(*points, series(values, name="DB"))
    material = Material(site, overview=checking.check(site, Checks(limits={"*": Limits(size=30)})))
    document = composed(material, kind="periodic", start=date(2024, 5, 7))
    assert Counter(table(document, "Alarm history").cells("point")) == {"CX-4m": 8, "DB": 8}
    assert len(next(sheet for sheet in document.worksheets if sheet.name == "Alarm history").rows) == 40


def test_page_1_says_what_was_not_judged_and_cites_no_limit_that_is_not_set():
    entry = Unread(datetime(2024, 5, 4), Source("pit.xlsx"), "B5", "buried", msg("text, not a number"))
    site = pit_of(series([0, 1, 2], unread=(entry,)))
    site = replace(site, loads=(series([3, 4, 5], name="Depth dug").in_role(Role.OTHER),))
    document = composed(Material(site, overview=checking.check(site)), kind="daily")
    assert "No designer's limits apply" in texts(document) and "compared with the designer" not in texts(document)
    assert "were not checked: 1 (Depth dug)" in texts(document) and "2024-05-03, is" in texts(document)
    assert "“buried” in pit.xlsx cell B5" in table(document, "need attention").cells("reason")[0]


def test_chapters_are_limited_unless_the_points_are_chosen(pit, monkeypatch):
    monkeypatch.setattr(model_report, "MOST_CHAPTERS", 1)
    site = replace(pit.site, points=tuple(replace(point, depth=None) for point in pit.site.points))
    material, labels = replace(pit, site=site), [result.label for result in pit.run.results]

    def chapters(document):
        titles = (block.text for block in document.blocks if isinstance(block, Heading))
        return [title for title in titles if title in labels]

    largest = max(pit.run.results, key=lambda result: abs(result.observed[-1] - result.observed[0]))
    assert chapters(document := composed(material)) == [largest.label]
    assert [row[0] for row in next(sheet for sheet in document.worksheets if sheet.name == "Verdicts").rows] == labels
    assert chapters(composed(material, points=tuple(labels))) == labels


def test_a_pdf_holds_a_figure_pixel_for_pixel(tmp_path):
    pixels = np.random.default_rng(0).integers(0, 256, (150, 401, 3), np.uint8)
    Image.fromarray(pixels).save(tmp_path / "figure.png")
    document, chart = Document(Letterhead("Title", "", "", "", "", b"")), Chart("Noise", [])
    document.figures([chart, chart])
    write(document, {chart: tmp_path / "figure.png"}, tmp_path / "report.pdf", "en")
    np.testing.assert_array_equal(pypdf.PdfReader(tmp_path / "report.pdf").pages[0].images[0].image, pixels)
