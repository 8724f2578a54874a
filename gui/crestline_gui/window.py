"""The main window: the first screen, then the workspaces."""

from functools import partial
from importlib import import_module

from PySide6.QtCore import QByteArray, QSize, Qt, QTimer
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QApplication, QMainWindow, QStackedWidget

from crestline_gui import appearance
from crestline_gui.commands.files import Files
from crestline_gui.commands.refreshing import refresh
from crestline_gui.dialogs import paths
from crestline_gui.dialogs.messages import show_error
from crestline_gui.menus import Menus, ViewCommands
from crestline_gui.panels.base import Panel
from crestline_gui.panels.welcome import welcome
from crestline_gui.state import State
from crestline_gui.widgets.busy import Busy
from crestline_gui.workspaces import Workspaces

FIRST_SIZE = QSize(1366, 720)  # fits a small laptop's screen
MESSAGE_TIME = 15_000  # ms in the status bar
# The panels load behind the first screen in two steps, each too short to be felt.
PLOTTING_DELAY = 50  # ms
PANELS_DELAY = 200  # ms
_open: set["Window"] = set()  # a window with no parent lives only while Python holds it


class Window(QMainWindow):
    def __init__(self, state: State) -> None:
        super().__init__()
        self.setAcceptDrops(True)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.state = state
        self.files = Files(self, state)
        self.successor: Window | None = None
        self._working: bool | None = None
        self.panels: dict[str, Panel] = {}
        self.workspaces = Workspaces()
        self.screens = QStackedWidget()
        self.screens.addWidget(self.workspaces)
        self.setCentralWidget(self.screens)
        view = ViewCommands(workspaces=self.workspaces, prefer=self.prefer)
        self.menus = Menus(self, state, self.files, view)
        for lane in (state.training, state.tasks, state.refreshing):
            busy = Busy(lane)
            self.statusBar().addPermanentWidget(busy)
            busy.setVisible(lane.busy)
        self.statusBar().setMinimumHeight(30)
        state.changed.connect(self._refresh)
        state.failed.connect(self._show_error)
        state.told.connect(self._tell)
        state.wanted.connect(self._bring)
        state.review_wanted.connect(self._review)
        geometry = appearance.preferences().value("geometry")
        if not (isinstance(geometry, QByteArray) and self.restoreGeometry(geometry)):
            self.resize(self.screen().availableSize().boundedTo(FIRST_SIZE))
        self._refresh()
        QTimer.singleShot(PLOTTING_DELAY, self, lambda: import_module("pyqtgraph"))
        QTimer.singleShot(PANELS_DELAY, self, self._load_panels)
        _open.add(self)

    def _load_panels(self) -> None:
        from crestline_gui.panels.kinds import KINDS

        if self.panels:
            return
        for name, kind in KINDS.items():
            panel = kind(self.state)
            self.panels[name] = panel
            if dock := self.workspaces.docks.get(name):
                dock.setWidget(panel)
                dock.visibilityChanged.connect(partial(self._panel_shown, name))
        self.workspaces.set_points(self.panels["points"])

    def _panel_shown(self, name: str, is_visible: bool) -> None:
        self.panels[name].sync_soon()
        if is_visible and self.state.opened:
            self.state.panel = name

    def _title(self) -> str:
        """Qt shows a star for [*] while there are unsaved changes."""
        if self.state.opened is None:
            return "Crestline[*]"
        name = self.state.file.path.name if self.state.file else self.state.site.name
        return f"{name}[*] – Crestline"

    def _refresh(self) -> None:
        self.setWindowTitle(self._title())
        self.setWindowModified(self.state.unsaved and not self.state.saving.busy)
        self.menus.refresh()
        QTimer.singleShot(0, self, lambda: refresh(self.state))
        working = self.state.opened is not None
        if working == self._working:
            return
        self._working = working
        if working:
            self._show_panels()
        else:
            self._show_welcome()

    def _show_panels(self) -> None:
        self._load_panels()
        self._bring(self.state.panel)
        if (first_screen := self.screens.currentWidget()) is not self.workspaces:
            self.screens.removeWidget(first_screen)
            first_screen.deleteLater()

    def _show_welcome(self) -> None:
        for panel in self.panels.values():
            panel.close_lanes()
        self.screens.setCurrentIndex(self.screens.addWidget(welcome(self.files)))

    def _keep_arrangement(self) -> None:
        self.workspaces.keep_layout()
        appearance.preferences().setValue("geometry", self.saveGeometry())

    def _bring(self, name: str) -> None:
        self.workspaces.bring(name)
        self.state.panel = name

    def _tell(self, text: str) -> None:
        self.statusBar().showMessage(text, MESSAGE_TIME)

    def _show_error(self, error: Exception) -> None:
        show_error(QApplication.activeModalWidget() or self, error)

    def _review(self) -> None:
        """A slot of the window's own, so that Qt disconnects it when a new window takes over the state."""
        self.files.review()

    def prefer(self, name: str, value: str) -> None:
        """A new language or theme gets a new window on the same state, so that jobs run on."""
        appearance.preferences().setValue(name, value)
        self._keep_arrangement()
        appearance.apply()
        self.successor = Window(self.state)
        self.successor.show()
        self.close()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if paths.dropped(event):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        files = paths.dropped(event)
        QTimer.singleShot(0, self, lambda: self.files.drop(files))  # Explorer waits until this handler returns

    def closeEvent(self, event: QCloseEvent) -> None:
        if not self.successor:
            if not self.files.may_leave():
                event.ignore()
                return
            self.state.close()
        for panel in self.panels.values():
            self.state.changed.disconnect(panel.sync)
            panel.close_lanes()
        self._keep_arrangement()
        _open.discard(self)
