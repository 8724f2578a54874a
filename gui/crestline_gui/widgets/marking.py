"""The markings of one sheet, typed or taken from the selected cells."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QLineEdit, QWidget

from crestline.i18n import tr
from crestline.importing.layout.pointing import POINTED, reference
from crestline.settings.marking import Marking
from crestline_gui.widgets.basics import Choice, button, column, label, row
from crestline_gui.widgets.form import Form
from crestline_gui.widgets.sheet import CellTable

_FIELDS = ("range", "headings", "date", "name", "keys", "unit", "values", "date_format", "alike", "skip")
_FOR_ALL_TABLES = ("alike", "skip")


class MarkingEditor(QWidget):
    edited = Signal(object)  # all the markings of the sheet; none to have it read automatically

    def __init__(self, sheet: CellTable) -> None:
        super().__init__()
        self.sheet = sheet
        self.markings = [Marking()]
        self.tables = Choice(chosen=self._show_table)
        self.form = Form(Marking(), _FIELDS)
        self.form.edited.connect(self._change)
        self.pointers = {name: button(tr("Mark"), partial(self._point, name)) for name in POINTED}
        for name, pointer in self.pointers.items():
            self.form.add_beside(name, pointer)
        self.remove = button(tr("Remove"), self._remove)
        self.reset = button(tr("Guess again"), lambda: self.edited.emit(()), tr("Drop this sheet's markings."))
        hint = label(tr("Select cells, a column or a row, and press Mark."), wrap=True, muted=True)
        tables = row(self.tables, button(tr("Add a table"), self._add), self.remove, self.reset, None)
        self.setLayout(column(hint, self.form, tables, None))

    def show_markings(self, markings: Sequence[Marking], is_marked: bool) -> None:
        self.markings = list(markings) or [Marking()]
        self._offer(min(self.tables.value or 0, len(self.markings) - 1))
        self.reset.setEnabled(is_marked)

    def _offer(self, place: int) -> None:
        count = len(self.markings)
        options = [(at, tr("Table {at} of {count}", at=at + 1, count=count)) for at in range(count)]
        self.tables.offer(options, preferred=place)
        self.tables.setVisible(count > 1)
        self.remove.setVisible(count > 1)
        self._show_table()

    def _show_table(self) -> None:
        marking = self.markings[self.tables.value]
        if not self._is_typing():
            self.form.show_settings(marking)

    def _is_typing(self) -> bool:
        """A preview that arrives must not wipe what is being typed."""
        return any(line.hasFocus() and line.isModified() for line in self.form.findChildren(QLineEdit))

    def _change(self, marking: Marking) -> None:
        shared = {name: getattr(marking, name) for name in _FOR_ALL_TABLES}
        self.markings = [other.model_copy(update=shared) for other in self.markings]
        self.markings[self.tables.value] = marking
        self.edited.emit(self.markings)

    def _point(self, name: str) -> None:
        selection = self.sheet.selection()
        sheet = self.sheet.source.sheet
        if selection and sheet:
            marking = self.form.settings
            self.form.show_settings(marking.changed({name: reference(name, selection, marking, sheet.grid)}))
            self._change(self.form.settings)

    def _add(self) -> None:
        self.markings.append(Marking(alike=self.markings[0].alike))
        self._offer(len(self.markings) - 1)

    def _remove(self) -> None:
        del self.markings[self.tables.value]
        self._offer(0)
        self.edited.emit(self.markings)
