"""The application object and what it needs for its whole life."""

import argparse
import gc
import logging
import sys
from pathlib import Path
from types import TracebackType

from PySide6.QtCore import QObject, QTimer
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QApplication

from crestline.logs import start_log
from crestline_gui import appearance
from crestline_gui.dialogs.messages import show_unexpected
from crestline_gui.state import State
from crestline_gui.window import Window
from crestline_resources import DEMOS, ICON

COLLECT_EVERY = 100  # ms; often, so that each pass is short
MOST_YOUNG = 2000  # new objects, beyond which the youngest generation is collected
MOST_YOUNG_PASSES = 5  # such collections, beyond which the middle generation is too
SWITCH_INTERVAL = 0.0001  # s, so that a busy thread hands back to the window soon


class Collector(QObject):
    """Collects cycles on the GUI thread alone: on another, the collector could destroy a widget."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        gc.disable()
        gc.freeze()
        timer = QTimer(self)
        timer.timeout.connect(self._collect)
        timer.start(COLLECT_EVERY)

    def _collect(self) -> None:
        young, young_passes, _ = gc.get_count()
        if young <= MOST_YOUNG:
            return
        if young_passes <= MOST_YOUNG_PASSES:
            gc.collect(generation=0)
        else:
            gc.collect(generation=1)
            gc.freeze()  # a pass over the long-lived objects, nearly all freed by counting, would stall the window


def _unexpected(kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
    logging.getLogger(__name__).error("Unexpected error", exc_info=(kind, error, trace))
    show_unexpected(QApplication.activeWindow(), error)


def start(application: QApplication) -> Window:
    application.setOrganizationName("Crestline")
    application.setApplicationName("Crestline")
    application.setWindowIcon(QIcon(str(ICON)))
    sys.setswitchinterval(SWITCH_INTERVAL)
    appearance.apply()
    window = Window(State(application))
    window.show()
    Collector(application)
    return window


def launch(arguments: list[str]) -> int:
    parser = argparse.ArgumentParser(prog="crestline-gui", description="The Crestline window.")
    parser.add_argument("files", nargs="*", type=Path, metavar="FILE", help="workbooks, folders, or one project")
    parser.add_argument("--demo", nargs="?", const="dam", choices=list(DEMOS), help="open a synthetic site")
    options = parser.parse_args(arguments)
    start_log()
    sys.excepthook = _unexpected
    application = QApplication(sys.argv[:1])
    window = start(application)
    if options.demo:
        window.files.open_demo(options.demo)
    elif options.files:
        window.files.open(options.files)
    return application.exec()
