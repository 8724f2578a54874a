"""Odd names, bad options, failing disks and Cancel."""

import base64
import errno
import io
import shutil
import subprocess
import sys
import tempfile
import zipfile
from dataclasses import replace
from datetime import date, datetime
from pathlib import Path, PureWindowsPath

import docx
import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from crestline.analysis import checking, training
from crestline.analysis.reporting import Material, export_figures, preview, read_logo, write_report
from crestline.errors import Cancelled, CrestlineError
from crestline.files import replacing, safe_name, safe_names
from crestline.jobs import Job
from crestline.reports.writers import excel
from crestline.settings.report import FORMATS, ReportOptions
from crestline.site import Reset
from crestline.workers import Workers

NAMES = ["=1+1", "<b>", r"$\x$", "../a", "<r>x</r>", "_a & b\x07"]
DAILY = ReportOptions(kind="daily", sections=("signatures",))


@pytest.fixture(scope="module")
def odd(pit):
    points = tuple(replace(pit.site.points[0], id=n, name=n, label=n, group="=Sheet1!A1", unit="<i>") for n in NAMES)
    site = replace(pit.site, name="<h1>", points=points)
    return Material(site, training.run(site), checking.check(site))


@pytest.mark.parametrize("kind", ["model", "periodic"])
def test_names_stay_text(odd, kind, tmp_path, read):
    options = ReportOptions(kind=kind, sections=("statuses", "plots"), title="=A1 <u>", remarks="a < b\x00\n=2+2")
    paths = [tmp_path / f"report{suffix}" for suffix in FORMATS]
    write_report(odd, options, paths)
    for path in paths:
        text = read(path)[0]
        brief = path.suffix == ".pptx" and kind == "periodic"
        assert all(name in text for name in [*([] if brief else NAMES[:-1]), "=A1 <u>", "=2+2"]), path
    book = openpyxl.load_workbook(paths[-1])
    assert not [cell for sheet in book for row in sheet for cell in row if cell.data_type == "f"]
    with zipfile.ZipFile(paths[-1]) as package:
        assert b"<c:f>1+1" not in package.read("xl/charts/chart1.xml")
    html = preview(odd, options).html
    assert "&lt;b&gt;" in html
    assert not any(tag in html for tag in ("<b>", "<u>", "<i>", "<h1>"))


def test_figures_stay_inside_their_folder(odd, tmp_path):
    paths = export_figures(odd, tmp_path / "figures", points=["../a"], language="en")
    assert set(paths) == {path for path in tmp_path.rglob("*") if path.is_file()}
    assert {path.parent.name for path in paths} == {"figures"}
    assert {path.suffix for path in paths} == {".png", ".svg"}
    with Image.open(paths[0]) as picture:
        assert picture.width > 2000


@given(st.text())
def test_a_safe_name_is_one_plain_part_of_a_path(text):
    name = safe_name(text)
    assert PureWindowsPath("C:/out", name).parent == PureWindowsPath("C:/out")
    assert name.strip(". ") == name != ""
    assert len(name.encode()) <= 245


def test_reserved_and_colliding_names():
    assert safe_names(["NUL", "com1.txt", "a/b", "A:b", "console"]) == [
        "_NUL",
        "_com1.txt",
        "a_b",
        "A_b (2)",
        "console",
    ]


@pytest.mark.parametrize(
    ("owner", "step", "error", "cause"),
    [
        (Path, "replace", PermissionError(errno.EACCES, "in use"), "open in another program"),
        (shutil, "copyfile", OSError(errno.ENOSPC, "no space"), "disk is full"),
    ],
)
def test_a_failed_save_leaves_the_old_file_whole(pit, tmp_path, monkeypatch, owner, step, error, cause):
    def fail(*_):
        raise error

    path = tmp_path / "old.xlsx"
    path.write_bytes(b"last month")
    monkeypatch.setattr(owner, step, fail)
    with pytest.raises(CrestlineError, match=rf"old\.xlsx.*{cause}"):
        write_report(pit, DAILY, [path])
    assert [(file.name, file.read_bytes()) for file in tmp_path.iterdir()] == [("old.xlsx", b"last month")]


def test_a_missing_folder_is_named(tmp_path):
    with pytest.raises(CrestlineError, match="folder does not exist"), replacing(tmp_path / "gone" / "a.csv"):
        pass


@pytest.mark.parametrize(
    ("name", "options", "cause"),
    [
        ("a.txt", {}, "must end in"),
        ("a.pdf", {"points": ("nowhere",)}, "no point nowhere"),
        ("a.pdf", {"points": ("DB-3",)}, "needs a trained point"),
        ("a.pdf", {"kind": "periodic", "start": date(2030, 1, 1)}, "after its end"),
        ("a.pdf", {"logo": "bm8gcGljdHVyZQ=="}, "picture cannot be read"),
    ],
)
def test_bad_requests_are_refused(pit, tmp_path, name, options, cause):
    with pytest.raises(CrestlineError, match=cause):
        write_report(pit, ReportOptions(**options), [tmp_path / name])
    assert not list(tmp_path.iterdir())


def test_the_logo_and_very_long_texts_reach_every_format(pit, tmp_path, read):
    Image.new("CMYK", (3000, 1000)).save(tmp_path / "logo.jpg")
    logo = read_logo(tmp_path / "logo.jpg")
    assert Image.open(io.BytesIO(base64.b64decode(logo))).width == 800
    site = replace(pit.site, resets=(Reset("DB-3", datetime(2024, 3, 5), 1, "because " * 3000 + "END"),))
    options = ReportOptions(kind="daily", logo=logo, sections=("corrections",), title="长" * 200, remarks="词" * 20_000)
    paths = [tmp_path / f"report{suffix}" for suffix in FORMATS]
    write_report(replace(pit, site=site), options, paths)
    assert len(docx.Document(paths[0]).inline_shapes) == 1
    assert "END" in read(paths[1])[0]
    assert read(paths[1])[0].count("词") == 20_000


def test_a_period_before_any_reading_shows_nothing_as_normal(pit, tmp_path, read):
    write_report(pit, ReportOptions(kind="periodic", end=date(2020, 1, 1)), [tmp_path / "a.docx", tmp_path / "a.xlsx"])
    assert "No point could be assessed" in read(tmp_path / "a.docx")[0]


def test_rows_beyond_a_sheet_go_on_in_the_next(pit, tmp_path, monkeypatch):
    monkeypatch.setattr(excel, "MOST_ROWS", 400)
    write_report(pit, ReportOptions(), [tmp_path / "a.xlsx"])
    book = openpyxl.load_workbook(tmp_path / "a.xlsx")
    rows = book["Predictions"].max_row + book["Predictions 2"].max_row - 2
    assert rows == sum(len(result.times) for result in pit.run.results)


def test_workers_write_the_same_report_and_cancel_leaves_nothing(pit, tmp_path, monkeypatch, read):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    options, fractions = ReportOptions(kind="periodic", language="zh"), []
    paths = [tmp_path / "here.docx", tmp_path / "there.docx"]
    write_report(pit, options, paths[:1])
    with Workers(2) as workers:
        write_report(pit, options, paths[1:], Job(lambda p: fractions.append(p.fraction), workers=workers))
        job = Job(lambda p: p.fraction > 0.2 and job.cancel.set(), workers=workers)
        with pytest.raises(Cancelled):
            write_report(pit, options, [tmp_path / "never.pdf"], job)
    assert read(paths[0]) == read(paths[1])
    assert fractions == sorted(fractions)
    assert fractions[-1] == 1
    assert sorted(tmp_path.iterdir()) == paths


def test_what_the_window_imports_is_light():
    modules = ["formats", "palette", "table", "run_tables", "site_tables", "diagnostics", "profiles"]
    imports = ", ".join(
        ["sys", "crestline.analysis.reporting", *(f"crestline.presentation.{name}" for name in modules)]
    )
    loaded = subprocess.check_output([sys.executable, "-c", f"import {imports}; print(*sys.modules)"], text=True)
    assert not {"matplotlib", "docx", "pptx", "reportlab", "xlsxwriter", "PIL", "scipy", "torch"} & set(loaded.split())
