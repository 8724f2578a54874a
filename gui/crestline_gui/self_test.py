"""The window's part of `crestline self-test`."""

import os
import sys

from PySide6.QtWidgets import QApplication

from crestline_gui.plots.view import ChartView


def draws_a_plot() -> bool:
    """It needs Qt's libraries, its plug-in for the screen, and pyqtgraph. Nothing is shown."""
    has_screen = sys.platform != "linux" or "DISPLAY" in os.environ
    QApplication.setDesktopSettingsAware(False)  # asking for them aborts under Wine 8, where products are built
    application = QApplication(["crestline", *(() if has_screen else ("-platform", "offscreen"))])
    is_drawn = not ChartView().grab().isNull()
    application.shutdown()
    return is_drawn
