"""Defining a point by a formula."""

import re

from PySide6.QtWidgets import QLineEdit, QWidget

from crestline.i18n import tr
from crestline.project import edits
from crestline.project.formulas import EXAMPLES
from crestline.site import Role
from crestline_gui.dialogs.base import Dialog
from crestline_gui.state import State
from crestline_gui.widgets.basics import Choice, form_rows, label


class DerivedDialog(Dialog):
    def __init__(self, parent: QWidget, state: State) -> None:
        super().__init__(parent, tr("New derived point"))
        self.state = state
        self.name = QLineEdit()
        self.formula = QLineEdit()
        self.unit = QLineEdit(placeholderText=tr("As the first series in the formula"))
        self.example = Choice([(formula, tr(title)) for title, formula in EXAMPLES.items()], self._use_example)
        self.series = Choice([(one.label, one.label) for one in state.site.series.values()])
        self.series.setPlaceholderText(tr("Choose"))
        self.series.choose_nothing()
        self.series.activated.connect(self._insert)
        self._use_example()
        self.offer(tr("Add"), self._add)
        self.resize(620, 0)
        form = form_rows(
            (tr("Name"), self.name),
            (tr("Start from"), self.example),
            (tr("Formula"), self.formula),
            (tr("Insert a series"), self.series),
            (tr("Unit"), self.unit),
        )
        hint = tr(
            "Name each series in square brackets, and put in your own constants. "
            "Use + - * / ^ ( ), abs, sqrt, ln, atan, min, max, and first for a series' first reading."
        )
        self.present(form, label(hint, wrap=True, muted=True))

    def _use_example(self) -> None:
        site = self.state.site
        labels = dict(zip("AB", (site.series[key].label for key in self.state.selected), strict=False))
        for letter, role in (("L", Role.LEVEL), ("T", Role.TAILWATER)):
            if loads := site.loads_of(role):
                labels[letter] = loads[0].label
        self.formula.setText(re.sub(r"(?<=\[)\w(?=\])", lambda name: labels.get(name[0], "?"), self.example.value))

    def _insert(self) -> None:
        """In the place of the first series that is still to be named, if there is one."""
        if (gap := self.formula.text().find("[?]")) >= 0:
            self.formula.setSelection(gap, len("[?]"))
        self.formula.insert(f"[{self.series.value}]")
        self.series.choose_nothing()

    def _add(self) -> None:
        site = edits.derive(self.state.site, self.name.text(), self.formula.text(), self.unit.text().strip() or None)
        self.state.commit(self.state.project.with_site(site))
        self.state.select((site.points[-1].id,))
