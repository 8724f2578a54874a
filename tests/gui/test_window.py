import subprocess
import sys
import threading

import numpy as np
import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent
from PySide6.QtWidgets import QTextBrowser

from crestline_gui import appearance
from crestline_gui.lane import Lane
from crestline_gui.panels.kinds import KINDS
from crestline_gui.plots.traces import extremes
from crestline_gui.window import Window
from crestline_resources import DEMOS


def enabled(user):
    return {name for name, action in user.window.menus.actions.items() if action.isEnabled() and " " not in name}


def test_which_actions_are_enabled(user):
    always = {"open", "folder", "dam", "pit", "exit", "help", "log", "about"}
    assert enabled(user) == always
    user.do("dam")
    with_site = always | {"new", "save", "report", "update", "type", "mapping", "check", "train", "forecast", "layout"}
    with_site |= {"review", "papers"}
    assert enabled(user) == with_site
    user.do("train", wait=False)
    assert enabled(user) == with_site - {"train", "papers"} | {"cancel"}
    user.wait()
    assert enabled(user) == with_site | {"xlsx", "pdf", "figures", "csv"}


def test_a_dropped_file_opens(user):
    files = QMimeData()
    files.setUrls([QUrl.fromLocalFile(DEMOS["dam"])])
    user.window.dropEvent(
        QDropEvent(
            QPointF(9, 9), Qt.DropAction.CopyAction, files, Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
        )
    )
    user.wait()
    assert len(user.state.site.points) == 12


@pytest.mark.parametrize(("language", "theme"), [("en", "light"), ("zh", "dark")])
def test_every_panel_fits_a_small_screen_and_the_guide_opens(dam, language, theme):
    dam.do("train")
    for choice in (f"theme {theme}", f"language {language}"):
        old = dam.window
        old.menus.actions[choice].trigger()
        dam.window = old.successor
    for name in KINDS.keys() - {"points"}:
        assert dam.panel(name).built
        assert dam.window.minimumSizeHint().width() <= 1366
        assert dam.window.minimumSizeHint().height() <= 690
    assert dam.window.workspaces.docks["results"].windowTitle() == {"en": "Results", "zh": "结果"}[language]
    assert {"en": "Use ", "zh": "建议采用"}[language] in dam.window.panels["results"].verdict.text()
    assert appearance.is_dark() == (theme == "dark")
    dam.do("help")
    assert "F6" in dam.dialog.findChild(QTextBrowser).toPlainText()


def test_the_layout_is_remembered_and_can_be_reset(dam):
    dam.panel("results")
    dam.window.workspaces.docks["results"].setFloating(True)
    project = dam.state.project
    assert dam.window.close()
    dam.qtbot.wait(20)
    dam.state.open(None)
    dam.window = Window(dam.state)
    dam.window.show()
    dam.state.open(project)
    docks = dam.window.workspaces.docks
    dam.panel("training")
    assert (docks["site"].isVisible(), docks["results"].isFloating()) == (False, True)
    dam.do("layout")
    assert (docks["site"].isVisible(), docks["results"].isFloating()) == (False, False)


def test_hovering_reads_out_the_nearest_reading_on_linked_axes(dam):
    view, readings = dam.panel("preprocessing").chart, dam.state.point.readings
    box, at = view.items[0].vb, readings.times[100].astype(float)
    box.setXRange(at - 5e6, at + 5e6)
    view.canvas.scene().sigMouseMoved.emit(box.mapViewToScene(QPointF(at + 3600, readings.values[100])))
    assert view.readout.text().startswith(f"{readings.times[100].item().date()}     Observed {readings.values[100]:g}")
    assert view.items[1].vb.viewRange()[0] == pytest.approx(box.viewRange()[0], abs=1e5)


def test_thinning_keeps_every_lone_peak():
    rng = np.random.default_rng(0)
    y, peaks = rng.normal(size=1_000_003), [0, 5_000, 500_000, 1_000_001]
    y[peaks] = [50, -50, 50, -50]
    rows = extremes(y, 0, len(y))
    assert set(peaks) <= set(rows)
    assert len(rows) < 3000


def test_a_superseded_job_never_delivers(qtbot):
    lane, gate, got = Lane(None), threading.Event(), []
    lane.start(lambda job: gate.wait() and "old", got.append)
    lane.start(lambda job: "skipped", got.append)
    lane.start(lambda job: "new", got.append)
    gate.set()
    qtbot.waitUntil(lambda: not lane.busy)
    assert got == ["new"]


def test_an_unexpected_error_is_logged_and_the_project_survives(dam, caplog):
    project = dam.state.project
    dam.state.tasks.start(lambda job: 1 / 0, lambda _: None)
    dam.wait()
    assert "crestline.log" in dam.dismiss()
    assert "ZeroDivisionError" in caplog.text
    assert dam.state.project is project


def test_start_up_loads_no_heavy_library():
    heavy = {"torch", "scipy.linalg", "matplotlib", "lightgbm", "docx", "pyqtgraph"}
    code = f"import sys, crestline_gui.launch; print({heavy} & set(sys.modules))"
    assert (
        subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.strip()
        == "set()"
    )
