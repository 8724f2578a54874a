"""Questions and errors, always as plain text."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import TypeVar

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QMessageBox, QWidget

from crestline.errors import CrestlineError
from crestline.i18n import tr
from crestline.logs import log_path

T = TypeVar("T")
ButtonRole = QMessageBox.ButtonRole


def _box(parent: QWidget | None, icon: QMessageBox.Icon, text: str) -> QMessageBox:
    box = QMessageBox(icon, "Crestline", text, parent=parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    return box


def inform(parent: QWidget, text: str) -> None:
    _box(parent, QMessageBox.Icon.Information, text).open()


def show_error(parent: QWidget | None, error: Exception) -> None:
    if isinstance(error, CrestlineError):
        _box(parent, QMessageBox.Icon.Warning, str(error.message)).open()
    else:
        show_unexpected(parent, error)


def show_log_folder() -> None:
    QDesktopServices.openUrl(QUrl.fromLocalFile(log_path().parent))


def show_unexpected(parent: QWidget | None, error: BaseException) -> None:
    if parent is not None and (isinstance(parent, QMessageBox) or parent.findChild(QMessageBox, "unexpected")):
        return  # an error that repeats must not bury the window in dialogs
    text = tr(
        "Something went wrong in Crestline. Your project is still open. The details are in {log}.", log=log_path()
    )
    box = _box(parent, QMessageBox.Icon.Critical, text)
    box.setObjectName("unexpected")
    box.setDetailedText(repr(error))
    box.addButton(tr("Open the log folder"), ButtonRole.ActionRole).clicked.connect(show_log_folder)
    box.addButton(QMessageBox.StandardButton.Close)
    if parent:
        box.show()
    else:
        box.exec()


def choose(parent: QWidget, text: str, answers: Sequence[tuple[T, str]]) -> T | None:
    """None if the user cancels."""
    box = _box(parent, QMessageBox.Icon.Question, text)
    picked: list[T] = []

    def pick(value: T, *_: object) -> None:
        picked.append(value)

    for value, name in answers:
        box.addButton(name, ButtonRole.AcceptRole).clicked.connect(partial(pick, value))
    box.addButton(QMessageBox.StandardButton.Cancel)
    box.exec()
    return picked[0] if picked else None


def confirm(parent: QWidget, text: str, answer: str) -> bool:
    return bool(choose(parent, text, [(True, answer)]))


def offer(parent: QWidget, text: str, name: str, act: Callable[[], object]) -> None:
    box = _box(parent, QMessageBox.Icon.Information, text)
    box.addButton(name, ButtonRole.AcceptRole).clicked.connect(lambda: act())
    box.addButton(QMessageBox.StandardButton.Close)
    box.open()
