"""Choosing the user's own template for a kind of report."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QMenu, QPushButton, QSizePolicy
from shiboken6 import isValid

from crestline.analysis import reporting
from crestline.i18n import tr
from crestline.presentation.formats import listed
from crestline.reports.document import Template
from crestline.reports.tags import tag_table
from crestline.reports.templates import SUFFIXES
from crestline.settings.report import FORMATS
from crestline_gui.commands.exports import announce
from crestline_gui.dialogs import paths
from crestline_gui.dialogs.base import Buttons, Dialog
from crestline_gui.state import State
from crestline_gui.widgets.basics import label, tip
from crestline_gui.widgets.table import TableView


class TemplateButton(QPushButton):
    def __init__(self, state: State, kind: Callable[[], str]) -> None:
        super().__init__(autoDefault=False)
        self.state = state
        self.kind = kind
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.setToolTip(tip(tr("It shapes files of its own format. For a PDF in its look, save that file as PDF.")))
        self.setMenu(QMenu(self))
        self.choose = self.menu().addAction(tr("Use my own template…"), self._choose)
        self.remove = self.menu().addAction(tr("Use the built-in look"), lambda: self._use(None))
        self.menu().addSeparator()
        self.examples = [
            self.menu().addAction(
                tr("Save an example: {format}…", format=tr(FORMATS[suffix])), partial(self._save_example, suffix)
            )
            for suffix in SUFFIXES
        ]
        self.tags = self.menu().addAction(tr("List of tags"), self._list_tags)

    def refresh(self) -> None:
        names = [template.name for template in self.state.project.templates.get(self.kind(), ())]
        self.setText(listed(names).replace("&", "&&") or tr("Built in"))
        self.remove.setEnabled(bool(names))

    def _use(self, template: Template | None) -> None:
        if isValid(self):  # the dialog may be closed by now
            self.state.update(self.state.project.with_template(self.kind(), template))
            self.refresh()

    def _choose(self) -> None:
        if path := paths.file_to_open(self, tr("Template"), SUFFIXES):
            self.state.tasks.start(lambda job: job.call(reporting.read_template, path), self._use)

    def _save_example(self, suffix: str) -> None:
        if path := paths.to_save(self, tr("Template"), suffix, tr(FORMATS[suffix])):
            self.state.tasks.start(
                lambda _: reporting.write_example_template(path), lambda _: announce(self.state, path)
            )

    def _list_tags(self) -> None:
        dialog = Dialog(self, tr("List of tags"))
        dialog.buttons.setStandardButtons(Buttons.Close)
        dialog.resize(640, 560)
        table = TableView()
        table.show_table(tag_table())
        hint = tr(
            "Type a tag, with its braces, into your template. A section, table or figure needs its own paragraph."
        )
        dialog.present(label(hint, wrap=True), table, grow=table)
