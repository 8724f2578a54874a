"""The first screen."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QLabel, QWidget

from crestline.i18n import tr
from crestline_gui.commands.files import Files, recent_files
from crestline_gui.widgets.basics import Item, button, column, holding, label, row
from crestline_resources import ICON


def welcome(files: Files) -> QWidget:
    def opener(path: Path) -> Callable[[], None]:
        return lambda: files.open([path])

    logo, name = QLabel(), label("Crestline", bold=True)
    logo.setPixmap(QIcon(str(ICON)).pixmap(QSize(64, 64), files.window.devicePixelRatio()))
    name.setStyleSheet("font-size: 26pt")
    first = button(tr("Open workbook…"), files.choose, main=True)
    first.setMinimumHeight(42)
    hint = label(tr("Or drop Excel or CSV files, a folder or a project on this window."), muted=True)
    hint.setAlignment(Qt.AlignmentFlag.AlignCenter)
    demos = row(
        button(tr("Demo dam"), lambda: files.open_demo("dam")), button(tr("Demo pit"), lambda: files.open_demo("pit"))
    )
    recent: list[Item] = [button(path.name.replace("&", "&&"), opener(path), str(path)) for path in recent_files()[:5]]
    middle = column(
        None,
        row(logo, name, None),
        label(tr("Predicts and checks the deformation of dams and foundation pits.")),
        *("", first, hint, ""),
        *(label(tr("Try it on synthetic data"), bold=True), demos),
        *(["", label(tr("Recent"), bold=True), *recent] if recent else []),
        None,
    )
    middle.setSpacing(8)
    return holding(row(None, middle, None))
