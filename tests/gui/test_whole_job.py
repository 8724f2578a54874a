import csv
import multiprocessing
import subprocess
import sys
import threading

import numpy as np
import openpyxl
import pypdf
import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

from crestline import synthetic
from crestline.evaluation.results import Mode
from crestline.settings.recipe import PRESETS, WINDOW_MODELS
from crestline_gui import state
from engine.sites import TINY

QUICK = {
    "flock.size": 3,
    "flock.iterations": 2,
    "ranges.epochs": "2,3",
    "ranges.batch": "40,80",
    "ranges.units1": "4,8",
    "ranges.units2": "4,8",
    "swarm.size": 4,
    "swarm.iterations": 3,
    "bp.epochs": 3,
}


@pytest.fixture(scope="module")
def small_dam(tmp_path_factory):
    path = tmp_path_factory.mktemp("site") / "dam.xlsx"
    synthetic.write_workbook(synthetic.dam(points=4, years=4, every=14).site, path)
    return path


def traces(view):
    return {trace.label: trace for plot in view.chart.panels for trace in plot.traces}


def test_from_workbook_to_export_with_the_command_lines_numbers(user, small_dam, qtbot, tmp_path):
    user.state.training.workers.count = 1  # each worker would load PyTorch anew
    user.state.tasks.workers.count = 1
    user.open(small_dam)
    name, points = user.state.site.points[2].label, user.window.panels["points"]
    qtbot.keyClicks(points.search, name.lower())
    assert points.model.rowCount() == 1
    qtbot.mouseClick(
        points.list.viewport(), Qt.MouseButton.LeftButton, pos=points.list.visualRect(points.model.index(0)).center()
    )

    cleaning = user.panel("preprocessing")
    assert cleaning.chart.chart.title.startswith(name)
    assert len(traces(cleaning.chart)["Flagged"].y) >= 1
    cleaning.form.editors["cleaning.outliers"].widget.click()
    user.wait()
    assert len(traces(cleaning.chart)["Flagged"].y) == 0
    cleaning.form.editors["cleaning.outliers"].widget.click()

    user.state.set(recipe=user.state.project.recipe.changed(QUICK))
    user.panel("optimizer")
    for text in ("SSA-LSTM", "MPSO-BP", f"Train {name}"):
        user.click(text)
    assert len(user.window.panels["training"].searches[""]["ssa-lstm"].errors) == 3
    results, (_, result) = user.window.panels["results"], user.state.shown_result()
    assert results.verdict.isVisible()
    results.model.setCurrentText("MPSO-BP")
    assert np.array_equal(
        traces(results.chart)["MPSO-BP"].y, result.models["mpso-bp"].curves[Mode.LONG_RANGE].predicted
    )
    drawn_in_view = {
        0: result.observed,
        1: result.models["ssa-lstm"].curves[Mode.LONG_RANGE].predicted,
        3: result.explanation.parts["water"].values,
        4: result.explanation.level_response.values,
    }
    for view, expected in drawn_in_view.items():
        results.views.setCurrentIndex(view)
        drawn = np.concatenate([trace.y for plot in results.chart.chart.panels for trace in plot.traces])
        assert np.isin(expected[-20:], drawn).all(), view
    results.views.setCurrentIndex(2)
    histogram = traces(results.chart)["MPSO-BP"]
    errors = (result.observed - result.models["mpso-bp"].curves[Mode.LONG_RANGE].predicted)[result.n_train :]
    assert histogram.y.tolist() == np.histogram(errors, histogram.x)[0].tolist() and histogram.y.sum() == len(errors)

    options = [word for key, value in QUICK.items() for word in ("--set", f"{key}={value}")]
    options += ["--model", "auto", "--model", "ssa-lstm", "--model", "mpso-bp", "--point", name, "--report", "none"]
    command = [sys.executable, "-c", "from crestline.cli import main; main()", "run", small_dam, "--jobs", "1"]
    subprocess.run([*command, "--out", tmp_path / "command", *options], check=True, capture_output=True)
    user.picks(tmp_path)
    user.do("csv")
    for table in ("predictions.csv", "metrics.csv"):
        assert (tmp_path / table).read_bytes() == (tmp_path / "command" / table).read_bytes()

    results.table.sortByColumn(
        [c.key for c in results.table.source.table.columns].index("rmse"), Qt.SortOrder.DescendingOrder
    )
    user.dismiss()
    user.click("Copy table")
    pasted = [
        float(row["RMSE"]) for row in csv.DictReader(QApplication.clipboard().text().splitlines(), delimiter="\t")
    ]
    scores = [
        model.curves[Mode.LONG_RANGE].test.rmse for model in result.models.values() if Mode.LONG_RANGE in model.curves
    ]
    assert pasted == pytest.approx(sorted(scores, reverse=True), abs=5e-4)

    for action, target in (
        ("xlsx", tmp_path / "r.xlsx"),
        ("pdf", tmp_path / "r.pdf"),
        ("figures", tmp_path / "figures"),
    ):
        user.picks(target)
        user.do(action)
        user.dismiss()
    assert {"Predictions", "Settings"} <= set(openpyxl.load_workbook(tmp_path / "r.xlsx").sheetnames)
    assert name in pypdf.PdfReader(tmp_path / "r.pdf").pages[0].extract_text()
    assert {path.suffix for path in (tmp_path / "figures").iterdir()} == {".png", ".svg"}


@pytest.mark.parametrize("how", ["cancel", "close"])
def test_stopping_a_search_leaves_nothing_behind(dam, qtbot, how):
    before = set(multiprocessing.active_children())
    dam.state.set(recipe=dam.state.project.recipe.changed({"models": ["ssa-lstm"]}))
    dam.do("train", wait=False)
    qtbot.waitUntil(lambda: len(set(multiprocessing.active_children()) - before) > 0, timeout=60_000)
    if how == "cancel":
        dam.do("cancel")
    else:
        dam.answers = ["Stop it", "Discard"]
        assert dam.window.close()
    assert not dam.state.training.busy
    assert not dam.state.project.runs
    assert set(multiprocessing.active_children()) <= before


def test_a_cancelled_batch_keeps_its_points_and_resumes(user, small_dam, qtbot, monkeypatch):
    user.open(small_dam)
    state = user.state
    state.set(recipe=state.project.recipe.changed({"models": ["bp"], "bp.epochs": 3}))
    state.training.workers.count = 1
    offer = state.training.offer
    cancelled = threading.Event()

    def offer_and_hold(run):
        """So small a batch could otherwise end before it is cancelled."""
        offer(run)
        cancelled.wait(timeout=60)

    monkeypatch.setattr(state.training, "offer", offer_and_hold)
    user.do("train all", wait=False)
    qtbot.waitUntil(lambda: bool(state.project.runs), timeout=120_000)
    user.do("cancel", wait=False)
    cancelled.set()
    user.wait()
    kept = state.project.runs[0].results
    assert 0 < len(kept) < len(state.site.points)
    user.panel("training")
    user.click("Resume")
    (run,) = state.project.runs
    assert len(run.results) == len(state.site.points)
    assert set(kept) <= set(run.results)


def test_a_refused_setting_is_explained_and_blocks_training(dam):
    form = dam.panel("optimizer").forms[""]
    dam.type(form.editors["train_fraction"].widget, "1.5")
    assert form.problem.text() == "Training share: it must be at most 0.95."
    dam.click(f"Train {dam.state.point.label}")
    assert not dam.state.project.runs
    assert dam.state.project.recipe.train_fraction == 0.8


def test_train_runs_both_networks_and_shows_a_first_result_while_the_search_goes_on(user, monkeypatch, small_dam):
    monkeypatch.setattr(state, "WINDOW_MODELS", WINDOW_MODELS)
    user.open(small_dam)
    user.state.set(recipe=user.state.project.recipe.changed(TINY))
    seen = []
    user.state.training.partial.connect(lambda run: seen.append(run.results[0].is_provisional))
    user.do("train")
    _, result = user.state.shown_result()
    assert set(result.models) == {"auto", "ssa-lstm", "lstm", "mpso-bp", "pso-bp", "bp", "hst", "last-value"}
    assert seen[0] and not result.is_provisional

    monkeypatch.setitem(PRESETS, "comparison", PRESETS["comparison"] | TINY)
    user.do("papers")
    results = user.window.panels["results"]
    for tab, title in ((5, "whole record"), (6, "BP networks")):
        results.views.setCurrentIndex(tab)
        assert title in results.chart.chart.title
    assert not user.state.project.recipe.as_published


def test_a_preset_changes_the_recipe_but_keeps_the_models(dam):
    panel = dam.panel("optimizer")
    dam.click("LSTM")
    panel.preset.setCurrentText("As in the papers")
    recipe = dam.state.project.recipe
    assert (recipe.models, recipe.as_published, recipe.cleaning.wavelet) == (("auto", "lstm"), True, True)
    dam.click("Networks and searches")
    dam.type(panel.forms["lstm"].editors["lstm.rate"].widget, "0.002")
    assert panel.preset.currentIndex() == -1
