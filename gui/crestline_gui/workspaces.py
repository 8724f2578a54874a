"""The dockable panels, arranged in workspaces that each remember their layout."""

from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QByteArray, QSize, Qt
from PySide6.QtGui import QAction, QActionGroup
from PySide6.QtWidgets import QDockWidget, QMainWindow, QTabWidget, QToolBar

from crestline.i18n import N_, tr
from crestline_gui.appearance import preferences
from crestline_gui.icons import icon
from crestline_gui.widgets.basics import column, holding


class Workspace(NamedTuple):
    title: str
    panels: dict[str, str]  # their titles by name


WORKSPACES = {
    "site": Workspace(N_("Site"), {"site": N_("Events"), "overview": N_("Statuses"), "alarms": N_("Alarm history")}),
    "readings": Workspace(
        N_("Readings"), {"readings": N_("Plot and table"), "data": N_("Workbook"), "corrections": N_("Corrections")}
    ),
    "instruments": Workspace(N_("Instruments"), {"register": N_("Instrument register"), "diary": N_("Diary")}),
    "analysis": Workspace(
        N_("Analysis"),
        {
            "regression": N_("Stepwise regression"),
            "correlation": N_("Correlation"),
            "components": N_("Components"),
            "plots": N_("Site plots"),
        },
    ),
    "models": Workspace(
        N_("Models"),
        {
            "optimizer": N_("Optimizer"),
            "preprocessing": N_("Preprocessing"),
            "training": N_("Training"),
            "results": N_("Results"),
        },
    ),
    "forecast": Workspace(N_("Forecast"), {"forecast": N_("Forecast")}),
}
POINTS = "points"  # the panel that every workspace has
LAYOUT_VERSION = 2
POINTS_WIDTH = 180  # pixels
RAIL_ICON_SIZE = QSize(24, 24)


class Workspaces:
    def __init__(self, window: QMainWindow) -> None:
        self.window = window
        self.current = ""  # none on the first screen
        window.setDockOptions(window.dockOptions() | QMainWindow.DockOption.GroupedDragging)
        window.setTabPosition(Qt.DockWidgetArea.AllDockWidgetAreas, QTabWidget.TabPosition.North)
        self.docks = {POINTS: self._dock(POINTS, tr("Points"))}
        self.rail = QToolBar(tr("Workspaces"), movable=False, iconSize=RAIL_ICON_SIZE)
        self.rail.setObjectName("workspaces")
        self.rail.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextUnderIcon)
        self.rail.toggleViewAction().setVisible(False)
        self.rail.hide()
        self.buttons: dict[str, QAction] = {}
        group = QActionGroup(self.rail)
        for name, workspace in WORKSPACES.items():
            self.docks |= {panel: self._dock(panel, tr(title)) for panel, title in workspace.panels.items()}
            action = self.rail.addAction(icon(name), tr(workspace.title), partial(self.enter, name))
            action.setCheckable(True)
            group.addAction(action)
            self.buttons[name] = action
        buttons = [self.rail.widgetForAction(action) for action in self.buttons.values()]
        for button in buttons:
            button.setMinimumWidth(max(other.sizeHint().width() for other in buttons))
        window.addToolBar(Qt.ToolBarArea.LeftToolBarArea, self.rail)

    def _dock(self, name: str, title: str) -> QDockWidget:
        """Its tab names it, and drags it. It has a title bar only while it floats."""
        dock = QDockWidget(title, self.window)
        dock.setObjectName(name)
        dock.setFeatures(dock.features() & ~QDockWidget.DockWidgetFeature.DockWidgetClosable)
        no_title = holding(column())
        dock.setTitleBarWidget(no_title)
        dock.topLevelChanged.connect(lambda floats: dock.setTitleBarWidget(None if floats else no_title))  # type: ignore[arg-type]
        dock.hide()
        return dock

    def enter(self, name: str) -> None:
        if name == self.current:
            return
        self.keep_layout()
        self.current = name
        self.rail.show()
        self.buttons[name].setChecked(True)
        self._clear()
        layout = preferences().value(f"layouts/{name}")
        if not (isinstance(layout, QByteArray) and self.window.restoreState(layout, LAYOUT_VERSION)):
            self.reset_layout()

    def leave(self) -> None:
        self.keep_layout()
        self.current = ""
        for part in (self.rail, *self.docks.values()):
            part.hide()

    def bring(self, panel: str) -> None:
        self.enter(next((name for name, one in WORKSPACES.items() if panel in one.panels), self.current))
        self.docks[panel].show()
        self.docks[panel].raise_()

    def _clear(self) -> None:
        for name, dock in self.docks.items():
            dock.setFloating(False)
            if name != POINTS:
                self.window.removeDockWidget(dock)

    def reset_layout(self) -> None:
        points = self.docks[POINTS]
        first, *others = (self.docks[panel] for panel in WORKSPACES[self.current].panels)
        self._clear()
        self.window.addDockWidget(Qt.DockWidgetArea.LeftDockWidgetArea, points)
        self.window.addDockWidget(Qt.DockWidgetArea.RightDockWidgetArea, first)
        for dock in others:
            self.window.tabifyDockWidget(first, dock)
        for dock in (points, first, *others):
            dock.show()
        widths = [POINTS_WIDTH, self.window.width() - POINTS_WIDTH]
        self.window.resizeDocks([points, first], widths, Qt.Orientation.Horizontal)
        first.raise_()

    def keep_layout(self) -> None:
        if self.current:
            preferences().setValue(f"layouts/{self.current}", self.window.saveState(LAYOUT_VERSION))
