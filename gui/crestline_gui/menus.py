"""The menus and the toolbar, and which of their actions are enabled."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAction, QActionGroup, QKeySequence
from PySide6.QtWidgets import QMainWindow, QMenu, QToolBar

from crestline.i18n import tr
from crestline.instruments.registry import usual_specification
from crestline_gui import appearance
from crestline_gui.commands import exports, jobs, refreshing
from crestline_gui.commands.files import Files, recent_files
from crestline_gui.dialogs.guide import show_about, show_guide
from crestline_gui.dialogs.issued import IssuedDialog
from crestline_gui.dialogs.messages import show_log_folder
from crestline_gui.dialogs.report import ReportDialog
from crestline_gui.dialogs.round_entry import RoundDialog
from crestline_gui.icons import ICONS, icon
from crestline_gui.state import State
from crestline_gui.workspaces import WORKSPACES, Workspaces

_TOOL_GROUPS = (
    ("open", "save"),
    ("routine", "update", "type", "undo", "redo"),
    ("check", "train", "forecast"),
    ("report",),
)


def _always() -> bool:
    return True


@dataclass(frozen=True, kw_only=True)
class ViewCommands:
    """What the View menu asks of the window."""

    workspaces: Workspaces
    prefer: Callable[[str, str], None]  # a preference and its new value


class Menus:
    def __init__(self, window: QMainWindow, state: State, files: Files, view: ViewCommands) -> None:
        self.window = window
        self.state = state
        self.files = files
        self.view = view
        self.actions: dict[str, QAction] = {}
        self._conditions: dict[str, Callable[[], object]] = {}
        bar = window.menuBar()
        self._file(bar.addMenu(tr("&File")))
        self._edit(bar.addMenu(tr("&Edit")))
        self._analysis(bar.addMenu(tr("&Analysis")))
        self._view(bar.addMenu(tr("&View")))
        self._help(bar.addMenu(tr("&Help")))
        self.toolbar = QToolBar(tr("Toolbar"), movable=False, iconSize=QSize(20, 20))
        self.toolbar.setObjectName("toolbar")
        self.toolbar.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self.toolbar.toggleViewAction().setVisible(False)
        for place, names in enumerate(_TOOL_GROUPS):
            if place > 0:
                self.toolbar.addSeparator()
            self.toolbar.addActions([self.actions[name] for name in names])
        window.addToolBar(self.toolbar)

    def refresh(self) -> None:
        for name, condition in self._conditions.items():
            self.actions[name].setEnabled(bool(self.state.opened and condition()))
        has_routine = self.state.opened and usual_specification(self.state.site.kind).reports[0] == "daily"
        self.actions["routine"].setVisible(bool(has_routine))

    def _add(
        self,
        menu: QMenu,
        name: str,
        text: str,
        act: Callable[[], object],
        keys: str = "",
        when: Callable[[], object] | None = None,
    ) -> None:
        """An action with a condition also needs an open project."""
        action = menu.addAction(text)
        self.actions[name] = action
        action.triggered.connect(lambda: act())
        action.setShortcut(QKeySequence(keys))
        if name in ICONS:
            action.setIcon(icon(name))
            caption, _, _ = text.partition("(&")  # a Chinese text ends in its access key, as in 打开(&O)
            action.setIconText(caption.replace("&", "").rstrip("…"))
            action.setToolTip(f"{action.iconText()} ({keys})")
        if when:
            self._conditions[name] = when

    def _idle(self) -> bool:
        return not self.state.tasks.busy

    def _ready(self) -> bool:
        return self.state.can_analyse and self._idle()

    def _can_export(self) -> bool:
        return bool(self.state.project.runs) and self._ready()

    def _file(self, menu: QMenu) -> None:
        window = self.window
        state = self.state
        files = self.files
        self._add(menu, "new", tr("&New"), files.close, "Ctrl+N", when=_always)
        self._add(menu, "open", tr("&Open…"), files.choose, "Ctrl+O")
        self._add(menu, "folder", tr("Open a &folder…"), files.choose_folder)
        recent = menu.addMenu(tr("Open &recent"))
        demos = menu.addMenu(tr("Open a &demo"))
        menu.aboutToShow.connect(partial(self._list_recent, recent))
        self._add(demos, "dam", tr("Demo dam"), lambda: files.open_demo("dam"))
        self._add(demos, "pit", tr("Demo pit"), lambda: files.open_demo("pit"))
        menu.addSeparator()
        self._add(menu, "save", tr("&Save"), files.save, "Ctrl+S", when=lambda: state.unsaved or not state.file)
        self._add(menu, "save as", tr("Save &as…"), files.save_as, "Ctrl+Shift+S", when=_always)
        menu.addSeparator()
        self._add(menu, "report", tr("Re&port…"), lambda: ReportDialog(window, state), "Ctrl+P", when=self._ready)
        self._add(
            menu,
            "issued",
            tr("&Issued reports…"),
            lambda: IssuedDialog(window, state),
            when=lambda: bool(state.project.issues) and self._idle(),
        )
        self._export(menu.addMenu(tr("&Export results")))
        menu.addSeparator()
        self._add(menu, "exit", tr("E&xit"), window.close, "Ctrl+Q")

    def _export(self, menu: QMenu) -> None:
        run_as = partial(exports.export_run, self.window, self.state)
        files = partial(exports.export_files, self.window, self.state)
        self._add(menu, "xlsx", tr("Excel workbook…"), lambda: run_as(".xlsx"), "Ctrl+E", when=self._can_export)
        self._add(menu, "pdf", tr("PDF report…"), lambda: run_as(".pdf"), when=self._can_export)
        self._add(menu, "figures", tr("Figures as PNG and SVG…"), lambda: files(figures=True), when=self._can_export)
        self._add(menu, "csv", tr("Tables as CSV…"), lambda: files(figures=False), when=self._can_export)
        menu.addSeparator()
        self._add(
            menu,
            "forecasts",
            tr("Forecasts as an Excel workbook…"),
            partial(exports.export_forecasts, self.window, self.state),
            when=lambda: self.state.can_export_forecasts,
        )

    def _open_routine(self) -> None:
        from crestline_gui.dialogs.routine import RoutineDialog

        RoutineDialog(self.window, self.state, self.files.update)

    def _list_recent(self, menu: QMenu) -> None:
        menu.clear()
        for path in recent_files():
            menu.addAction(str(path).replace("&", "&&"), partial(self.files.open, [path]))
        menu.setEnabled(not menu.isEmpty())

    def _edit(self, menu: QMenu) -> None:
        window = self.window
        state = self.state
        self._add(menu, "undo", tr("&Undo"), state.undo, "Ctrl+Z", when=lambda: state.history.can_undo)
        self._add(menu, "redo", tr("&Redo"), state.redo, "Ctrl+Y", when=lambda: state.history.can_redo)
        menu.addSeparator()
        self._add(menu, "routine", tr("Today's r&ound…"), self._open_routine, "Ctrl+D", when=self._ready)
        self._add(menu, "update", tr("U&pdate from workbook…"), self.files.choose_update, "Ctrl+U", when=self._idle)
        self._add(menu, "type", tr("&Type readings…"), lambda: RoundDialog(window, state), "Ctrl+T", when=self._ready)
        self._add(menu, "review", tr("Re&view the import…"), self.files.review, when=self._idle)
        self._add(menu, "mapping", tr("How &files are read…"), self.files.ask_mapping, when=self._idle)

    def _analysis(self, menu: QMenu) -> None:
        state = self.state

        def can_train() -> bool:
            return state.can_train

        self._add(menu, "check", tr("&Check site"), lambda: refreshing.check(state), "F6", when=self._ready)
        self._add(menu, "train", tr("&Train"), lambda: jobs.train(state, state.selected), "F5", when=can_train)
        self._add(menu, "train all", tr("Train &every point"), lambda: jobs.train(state, ()), "Ctrl+F5", when=can_train)
        self._add(menu, "papers", tr("&Paper comparison"), lambda: jobs.compare_as_in_papers(state), when=can_train)
        self._add(
            menu, "cancel", tr("Ca&ncel training"), state.training.cancel, "Shift+F5", when=lambda: state.training.busy
        )
        self._add(
            menu, "forecast", tr("&Forecast"), lambda: jobs.forecast(state, state.selected), "F7", when=self._ready
        )

    def _view(self, menu: QMenu) -> None:
        workspaces = self.view.workspaces
        for place, (name, workspace) in enumerate(WORKSPACES.items(), start=1):
            submenu = menu.addMenu(tr(workspace.title)) if len(workspace.panels) > 1 else menu
            for panel, title in workspace.panels.items():
                self._add(submenu, f"show {panel}", tr(title), partial(self.state.wanted.emit, panel), when=_always)
            workspaces.buttons[name].setShortcut(QKeySequence(f"Ctrl+{place}"))
            workspaces.buttons[name].setToolTip(f"{tr(workspace.title)} (Ctrl+{place})")
        menu.addSeparator()
        self._add(menu, "layout", tr("&Reset the layout"), workspaces.reset_layout, when=_always)
        system = tr("As the system")
        for key, title, options in (
            ("language", "&Language / 语言", {"system": system, "en": "English", "zh": "简体中文"}),
            ("theme", tr("&Colours"), {"system": system, "light": tr("Light"), "dark": tr("Dark")}),
        ):
            submenu = menu.addMenu(title)
            group = QActionGroup(submenu)
            for value, text in options.items():
                name = f"{key} {value}"
                self._add(submenu, name, text, partial(self.view.prefer, key, value))
                self.actions[name].setCheckable(True)
                self.actions[name].setChecked(appearance.choice(key) == value)
                group.addAction(self.actions[name])

    def _help(self, menu: QMenu) -> None:
        self._add(menu, "help", tr("User &guide"), lambda: show_guide(self.window), "F1")
        self._add(menu, "log", tr("Open the log folder"), show_log_folder)
        self._add(menu, "about", tr("&About Crestline"), lambda: show_about(self.window))
