"""The first screen."""

from functools import partial

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QLabel, QWidget

from crestline.i18n import tr
from crestline_gui.commands.files import Files, recent_files
from crestline_gui.widgets.basics import Item, button, column, holding, label, row
from crestline_resources import ICON

MOST_OFFERED = 5  # recent files
_GAP = ""  # an empty label


def welcome(files: Files) -> QWidget:

    logo = QLabel()
    name = label("Crestline", bold=True)
    logo.setPixmap(QIcon(str(ICON)).pixmap(QSize(64, 64), files.window.devicePixelRatio()))
    name.setStyleSheet("font-size: 26pt")
    first = button(tr("Open workbook…"), files.choose, main=True)
    first.setMinimumHeight(42)
    hint = label(tr("Or drop Excel or CSV files, a folder or a project on this window."), muted=True)
    hint.setAlignment(Qt.AlignmentFlag.AlignCenter)
    dam = button(tr("Demo dam"), lambda: files.open_demo("dam"))
    pit = button(tr("Demo pit"), lambda: files.open_demo("pit"))
    items: list[Item] = [
        row(logo, name, None),
        label(tr("Predicts and checks the deformation of dams and foundation pits.")),
        _GAP,
        first,
        hint,
        _GAP,
        label(tr("Try it on synthetic data"), bold=True),
        row(dam, pit),
    ]
    if recent := recent_files()[:MOST_OFFERED]:
        items += [_GAP, label(tr("Recent"), bold=True)]
        items += [button(path.name.replace("&", "&&"), partial(files.open, [path]), str(path)) for path in recent]
    middle = column(None, *items, None)
    middle.setSpacing(8)
    return holding(row(None, middle, None))
