"""Retakes the screenshots of the README and the user guide, from the synthetic demos."""

import tempfile
import time
from pathlib import Path

from PySide6.QtCore import QEvent, QSettings, Qt
from PySide6.QtWidgets import QApplication

from crestline_gui import appearance
from crestline_gui.state import State
from crestline_gui.window import Window
from crestline_resources import ROOT

GUIDE_WIDTH = 820


def take(language):
    appearance.preferences().setValue("language", language)
    appearance.preferences().setValue("theme", "light")
    appearance.apply()
    window = Window(state := State())
    window.resize(1280, 720)
    window.show()

    def picture(action, name=""):
        window.menus.actions[action].trigger() if isinstance(action, str) else action()
        quiet = 0
        while quiet < 20:
            QApplication.processEvents()
            QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
            time.sleep(0.01)
            quiet = 0 if any(lane.busy for lane in (state.tasks, state.training, state.refreshing)) else quiet + 1
        window.statusBar().clearMessage()
        shot = (QApplication.activeModalWidget() or window).grab()
        if name:
            small = shot.scaledToWidth(GUIDE_WIDTH, Qt.TransformationMode.SmoothTransformation)
            small.save(str(ROOT / "guide" / f"{language}-{name}.png"))
        return shot

    picture("dam")
    picture("show data", "data")
    picture("review", "review")
    QApplication.activeModalWidget().reject()
    overview = picture("show site", "overview")
    if language == "en":
        overview.save(str(Path(__file__).with_name("overview.png")))
    state.select(tuple(point.id for point in state.site.points[:3]))
    picture("show readings", "readings")
    state.select((state.site.points[2].id,))
    picture("train", "results")
    picture("report")
    dialog = QApplication.activeModalWidget()
    dialog.choices.form.editors["kind"].widget.setCurrentIndex(2)
    picture(dialog.preview.click, "report")
    dialog.close()
    state.open(None)
    picture("pit")
    picture("routine", "routine")
    QApplication.activeModalWidget().reject()
    state.open(None)
    window.close()


if __name__ == "__main__":
    application = QApplication([])
    for code in ("en", "zh"):
        with tempfile.TemporaryDirectory() as folder:
            QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, folder)
            take(code)
