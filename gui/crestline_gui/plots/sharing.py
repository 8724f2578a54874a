"""The menu of every plot: copy it, save it, or copy its numbers."""

from collections.abc import Callable

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QAction, QKeySequence, QPixmap, QRegion
from PySide6.QtWidgets import QApplication, QMenu, QToolButton, QWidget

from crestline.errors import CrestlineError
from crestline.files import replacing
from crestline.i18n import msg, tr
from crestline.presentation.table import Table
from crestline_gui.dialogs import messages, paths
from crestline_gui.widgets.table import copy_rows

SHARPNESS = 2  # pixels of the picture to one of the screen's


class ShareButton(QToolButton):
    """Stands at the foot of `view`. The picture is all that lies above it."""

    def __init__(self, view: QWidget, title: Callable[[], str], numbers: Callable[[], Table]) -> None:
        super().__init__(autoRaise=True)
        self.view = view
        self.title = title
        self.numbers = numbers
        self.setText(tr("Copy or save"))
        self.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        self.setMenu(QMenu(self))
        self.commands: dict[str, QAction] = {}
        for name, text, act in (
            ("copy", tr("Copy the picture"), self._copy),
            ("save", tr("Save the picture…"), self._save),
            ("numbers", tr("Copy the numbers"), self._copy_numbers),
        ):
            self.commands[name] = self.menu().addAction(text, act)
            view.addAction(self.commands[name])
        self.commands["copy"].setShortcut(QKeySequence.StandardKey.Copy)
        self.commands["copy"].setShortcutContext(Qt.ShortcutContext.WidgetWithChildrenShortcut)
        view.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)

    def picture(self) -> QPixmap:
        width = self.view.width()
        height = self.y()
        picture = QPixmap(SHARPNESS * width, SHARPNESS * height)
        picture.setDevicePixelRatio(SHARPNESS)
        picture.fill(self.palette().base().color())
        self.view.render(picture, QPoint(), QRegion(0, 0, width, height), QWidget.RenderFlag.DrawChildren)
        return picture

    def _copy(self) -> None:
        QApplication.clipboard().setImage(self.picture().toImage())

    def _save(self) -> None:
        path = paths.to_save(self, self.title().replace(": ", " - "), ".png", tr("Picture"))
        if path is None:
            return
        try:
            with replacing(path) as draft:
                if not self.picture().save(str(draft), "PNG"):
                    raise CrestlineError(msg("The picture could not be saved as {name}.", name=path.name))
        except CrestlineError as error:
            messages.show_error(self, error)

    def _copy_numbers(self) -> None:
        table = self.numbers()
        copy_rows([[head.title for head in table.columns], *table.rows])
