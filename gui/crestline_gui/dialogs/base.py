"""A dialog that stays open, and says why, while what was typed is refused."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QPushButton, QWidget

from crestline.errors import CrestlineError
from crestline_gui.widgets.basics import Banner, Item, column
from crestline_gui.widgets.form import Form

Buttons = QDialogButtonBox.StandardButton


class Dialog(QDialog):
    def __init__(self, parent: QWidget, title: str) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setMinimumWidth(420)
        self.problem = Banner()
        self.buttons = QDialogButtonBox(Buttons.Cancel)
        self.buttons.rejected.connect(self.reject)

    def offer(self, text: str, act: Callable[[], object]) -> QPushButton:
        """A button. The dialog closes unless a form holds a refused value, or `act` raises or returns False."""

        def attempt() -> None:
            try:
                if all(form.commit() for form in self.findChildren(Form)) and act() is not False:
                    self.accept()
            except CrestlineError as error:
                self.problem.say(error.message)

        offered = self.buttons.addButton(text, QDialogButtonBox.ButtonRole.AcceptRole)
        offered.clicked.connect(attempt)
        return offered

    def present(self, *items: Item, grow: QWidget | None = None) -> None:
        self.setLayout(column(*items, self.problem, self.buttons, grow=grow))
        self.open()
