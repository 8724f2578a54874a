"""The dockable panels, arranged in workspaces that each remember their layout."""

from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QByteArray, QSize, Qt, QTimer
from PySide6.QtGui import QAction, QActionGroup
from PySide6.QtWidgets import QDockWidget, QMainWindow, QSplitter, QStackedWidget, QTabWidget, QToolBar, QWidget

from crestline.i18n import N_, tr
from crestline_gui.appearance import preferences
from crestline_gui.icons import icon
from crestline_gui.widgets.basics import column, holding, row


class Workspace(NamedTuple):
    title: str
    panels: dict[str, str]  # their titles by name


WORKSPACES = {
    "site": Workspace(N_("Site"), {"site": N_("Events"), "overview": N_("Statuses"), "alarms": N_("Alarm history")}),
    "readings": Workspace(
        N_("Readings"), {"readings": N_("Plot and table"), "data": N_("Workbook"), "corrections": N_("Corrections")}
    ),
    "instruments": Workspace(
        N_("Instruments"), {"register": N_("Instrument register"), "diary": N_("Diary"), "stages": N_("Stages")}
    ),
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
LAYOUT_VERSION = 2
POINTS_WIDTH = 180  # pixels
RAIL_ICON_SIZE = QSize(24, 24)


def _dock(name: str, title: str) -> QDockWidget:
    dock = QDockWidget(title)
    dock.setObjectName(name)
    dock.setFeatures(dock.features() & ~QDockWidget.DockWidgetFeature.DockWidgetClosable)
    return dock


class _Page(QMainWindow):
    """One workspace. Qt docks panels only in a main window, so each is one."""

    def __init__(self, name: str) -> None:
        super().__init__(animated=False, dockNestingEnabled=True)
        self.preference = f"layouts/{name}"
        self.setDockOptions(self.dockOptions() | QMainWindow.DockOption.GroupedDragging)
        self.setTabPosition(Qt.DockWidgetArea.AllDockWidgetAreas, QTabWidget.TabPosition.North)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.NoContextMenu)
        self.docks = {panel: _dock(panel, tr(title)) for panel, title in WORKSPACES[name].panels.items()}
        self.reset_layout()
        if isinstance(layout := preferences().value(self.preference), QByteArray):
            self.restoreState(layout, LAYOUT_VERSION)
        self._no_titles = {dock: holding(column()) for dock in self.docks.values()}
        for dock in self.docks.values():
            for moved in (dock.topLevelChanged, dock.dockLocationChanged):
                moved.connect(lambda _: QTimer.singleShot(0, self, self._fit_titles))
        self._fit_titles()

    def _fit_titles(self) -> None:
        """A panel's tab names it and drags it. Only one that has lost its tab needs a title bar."""
        for dock, no_title in self._no_titles.items():
            needs_title = dock.isFloating() or (len(self.docks) > 1 and not self.tabifiedDockWidgets(dock))
            wanted = None if needs_title else no_title
            if dock.titleBarWidget() is not wanted:
                dock.setTitleBarWidget(wanted)  # type: ignore[arg-type]

    def reset_layout(self) -> None:
        first, *others = self.docks.values()
        for dock in self.docks.values():
            self.addDockWidget(Qt.DockWidgetArea.RightDockWidgetArea, dock)
            dock.setFloating(False)
        for dock in others:
            self.tabifyDockWidget(first, dock)
        first.raise_()


class Workspaces(QWidget):
    """The buttons that choose a workspace, the list of points that all share, and the chosen one."""

    def __init__(self) -> None:
        super().__init__()
        self.pages = {name: _Page(name) for name in WORKSPACES}
        self.docks = {panel: dock for page in self.pages.values() for panel, dock in page.docks.items()}
        self.stack = QStackedWidget()
        self.buttons: dict[str, QAction] = {}
        rail = QToolBar(orientation=Qt.Orientation.Vertical, iconSize=RAIL_ICON_SIZE)
        rail.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextUnderIcon)
        group = QActionGroup(rail)
        for name, page in self.pages.items():
            self.stack.addWidget(page)
            action = rail.addAction(icon(name), tr(WORKSPACES[name].title), partial(self.enter, name))
            action.setCheckable(True)
            group.addAction(action)
            self.buttons[name] = action
        buttons = [rail.widgetForAction(action) for action in self.buttons.values()]
        for button in buttons:
            button.setMinimumWidth(max(other.sizeHint().width() for other in buttons))
        self.splitter = QSplitter(childrenCollapsible=False)
        self.splitter.addWidget(self.stack)
        layout = row(rail, self.splitter, grow=self.splitter)
        layout.setContentsMargins(0, 0, 0, 0)
        self.setLayout(layout)

    def set_points(self, points: QWidget) -> None:
        self.splitter.insertWidget(0, points)
        self.splitter.setStretchFactor(1, 1)
        self.splitter.setSizes([POINTS_WIDTH, 1])

    def enter(self, name: str) -> None:
        self.buttons[name].setChecked(True)
        self.stack.setCurrentWidget(self.pages[name])

    def bring(self, panel: str) -> None:
        self.enter(next(name for name, page in self.pages.items() if panel in page.docks))
        self.docks[panel].show()
        self.docks[panel].raise_()

    def reset_layout(self) -> None:
        for page in self.pages.values():
            page.reset_layout()

    def keep_layout(self) -> None:
        for page in self.pages.values():
            preferences().setValue(page.preference, page.saveState(LAYOUT_VERSION))
