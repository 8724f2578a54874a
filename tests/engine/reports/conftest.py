from dataclasses import replace
from datetime import datetime

import docx
import openpyxl
import pptx
import pypdf
import pytest

from crestline import synthetic
from crestline.analysis import checking, forecasting, reporting, training
from crestline.analysis.reporting import Material
from crestline.i18n import msg
from crestline.monitoring.results import Episode, Handling, Rule, Signature
from crestline.settings.checks import Checks, Limits
from crestline.site import Exclusion, LogEntry, Origins, Reset, Source


@pytest.fixture(autouse=True)
def small_pictures(monkeypatch):
    monkeypatch.setattr(reporting, "REPORT_DPI", 40)
    monkeypatch.setattr(reporting, "PREVIEW_DPI", 40)


@pytest.fixture(scope="session")
def dam():
    """EX-1 is trained and forecast, EX-2 drifts, and LD-3 is too short for any model."""
    site = synthetic.dam(points=9, years=4, every=10, faults=True).site
    first, *others, last = site.points
    cells = first.readings.values.astype(int) * 0
    first = replace(first, origins=Origins((Source("rounds.xlsx", "Crest"),), cells, cells, cells))
    site = replace(
        site,
        points=(first, *others, replace(last, readings=last.readings[:2])),
        exclusions=(Exclusion("EX-1", datetime(2020, 3, 1), datetime(2020, 4, 15), "Wire snagged"),),
        resets=(Reset("EX-1", datetime(2019, 1, 1), 0.25, "New reading frame"),),
        log=(LogEntry(datetime(2021, 1, 5, 9, 30), msg("{cause}", cause="Excluded after inspection")),),
    )
    reasons = (msg("{cause}", cause="Sudden jump"),)
    day = datetime(2020, 3, 10)
    alarm = Episode(
        point_id="EX-1",
        label="EX-1",
        unit="mm",
        rule=Rule.DEPARTURE,
        reasons=reasons,
        start=day,
        peak_time=day,
        end=day,
        peak=9.87,
        ongoing=False,
        handling=Handling.CLOSED,
        signatures=(Signature(datetime(2020, 3, 11, 8), "Duty engineer", "Wire freed", True),),
    )
    run = training.run(site, points=["EX-1", "LD-3"])
    return Material(site, run, checking.check(site), forecasting.forecast(site, points=["EX-1"]), (alarm,))


@pytest.fixture(scope="session")
def pit():
    site = synthetic.pit(days=60, boreholes=1).site
    site = replace(site, points=site.points[2:4] + site.points[9:])
    checks = Checks(limits={"Surface settlement": Limits(size=20, rate=5), "CX-1": Limits(size=500, rate=50)})
    run = training.run(site, points=[point.id for point in site.points if point.depth])
    return Material(site, run, checking.check(site, checks))


def _read(path):
    """A file's text, and its tables as lists of rows."""
    if path.suffix == ".pdf":
        return "\n".join(page.extract_text() for page in pypdf.PdfReader(path).pages), []
    if path.suffix == ".docx":
        file = docx.Document(path)
        texts = [paragraph.text for paragraph in file.paragraphs]
        tables = [[[cell.text for cell in row.cells] for row in table.rows] for table in file.tables]
    elif path.suffix == ".pptx":
        shapes = [shape for slide in pptx.Presentation(path).slides for shape in slide.shapes]
        texts = [shape.text for shape in shapes if shape.has_text_frame]
        tables = [[[cell.text for cell in row.cells] for row in s.table.rows] for s in shapes if s.has_table]
    else:
        book = openpyxl.load_workbook(path)
        texts, tables = book.sheetnames, [list(map(list, sheet.values)) for sheet in book]
    return "\n".join([*texts, *(str(cell) for table in tables for row in table for cell in row)]), tables


@pytest.fixture(scope="session")
def read():
    return _read
