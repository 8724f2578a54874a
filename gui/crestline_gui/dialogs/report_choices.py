"""What the user chooses for a report: its kind and period, who signs it, and the project's facts."""

from datetime import date
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QGroupBox, QPlainTextEdit, QTabWidget

from crestline.analysis import reporting
from crestline.errors import CrestlineError
from crestline.i18n import msg, tr
from crestline.instruments.registry import usual_specification
from crestline.settings.report import (
    ONE_DAY_KINDS,
    PARTIES,
    PERIOD_LABELS,
    REPORT_LABELS,
    SECTION_LABELS,
    SECTIONS,
    ReportOptions,
    named_period,
)
from crestline_gui.dialogs import paths, templates
from crestline_gui.state import State
from crestline_gui.widgets.basics import Choice, button, check_box, column, holding, scrolling
from crestline_gui.widgets.form import Form, fields_of

WIDTH = 350  # pixels
_NAMES = ("organisation", "author", "checker", "reviewer", "approver")


class ReportChoices(QTabWidget):
    failed = Signal(object)
    kind_changed = Signal()

    def __init__(self, state: State, options: ReportOptions) -> None:
        super().__init__(documentMode=True)
        self.state = state
        self.setFixedWidth(WIDTH)
        self._kind = options.kind
        self.form = Form(options, ["kind", "start", "end", "language", "title", "number"])
        specification = usual_specification(state.site.kind)
        kinds = self.form.editors["kind"].widget
        assert isinstance(kinds, Choice)
        kinds.offer((kind, tr(REPORT_LABELS[kind])) for kind in specification.reports)
        self.form.edited.connect(self._follow)
        self.period = Choice(
            [
                (None, tr("Of the latest readings")),
                *((key, tr(text)) for key, text in PERIOD_LABELS.items() if state.site.stages or key != "this-stage"),
            ],
            self._use_period,
        )
        self.points = Choice(
            [((), tr("Every point")), (state.selected, tr("The selected points ({n})", n=len(state.selected)))]
        )
        self.points.setCurrentIndex(1 if options.points else 0)
        self.template = templates.TemplateButton(state, lambda: self.form.settings.kind)
        self.form.rows.insertRow(1, tr("Period"), self.period)
        self.form.rows.insertRow(4, tr("Points"), self.points)
        self.form.rows.insertRow(8, tr("Template"), self.template)
        self.remarks = QPlainTextEdit(options.remarks, placeholderText=tr("Remarks"), tabChangesFocus=True)
        self.remarks.setMaximumHeight(60)
        self.sections = {key: check_box(tr(text), key in options.sections) for key, text in SECTION_LABELS.items()}
        box = QGroupBox(tr("Sections"))
        box.setLayout(boxes := column(*self.sections.values()))
        boxes.setSpacing(2)

        self.names = Form(options, _NAMES)
        self.logo = options.logo
        self.logo_button = button("", self._choose_logo)
        self.names.rows.insertRow(1, tr("Logo"), self.logo_button)
        self.facts = Form(
            options.facts, fields_of(options.facts, but=["description", *PARTIES]) if specification.cyclic else PARTIES
        )
        self.description = QPlainTextEdit(
            options.facts.description, placeholderText=tr("Description"), tabChangesFocus=True
        )
        self.description.setVisible(specification.cyclic)
        for title, layout in (
            (tr("Report"), column(self.form, self.remarks, box, None)),
            (tr("Signatures"), column(self.names, None)),
            (tr("Project facts"), column(self.facts, self.description, grow=self.description)),
        ):
            self.addTab(scrolling(holding(layout, margin=6)), title)
        self._arrange()

    def options(self) -> ReportOptions:
        """Raises, with the tab that holds it in front, if a typed value stands refused."""
        forms: list[Form[Any]] = [self.form, self.names, self.facts]
        for tab, form in enumerate(forms):
            if not form.commit():
                self.setCurrentIndex(tab)
                raise CrestlineError(msg("{cause}", cause=next(iter(form.refused.values()))))
        more = {
            "points": self.points.value,
            "sections": [key for key, box in self.sections.items() if box.isChecked()],
            "logo": self.logo,
            "remarks": self.remarks.toPlainText(),
            "facts": self.facts.settings.model_dump() | {"description": self.description.toPlainText()},
            "edits": self.state.project.report.edits,
        }
        return self.form.settings.changed(more | self.names.settings.model_dump(include=set(_NAMES)))

    def _follow(self, options: ReportOptions) -> None:
        if options.kind != self._kind:
            before = options.model_copy(update={"kind": self._kind})
            self._kind = options.kind
            self.form.show_settings(before.of_kind(options.kind))
            self.kind_changed.emit()
        self._arrange()

    def _use_period(self) -> None:
        start, end = (
            named_period(self.period.value, date.today(), self.state.site.stages) if self.period.value else (None, None)
        )
        self.form.show_settings(self.form.settings.changed({"start": start, "end": end}))

    def _arrange(self) -> None:
        kind = self.form.settings.kind
        for key, box in self.sections.items():
            box.setVisible(key in SECTIONS[kind])
        has_start = kind not in ("model", *ONE_DAY_KINDS)
        self.form.set_row_visible("start", has_start)
        self.form.rows.setRowVisible(self.period, has_start)
        for path in ("end", "number"):
            self.form.set_row_visible(path, kind != "model")
        self.logo_button.setText(tr("Remove the logo") if self.logo else tr("Choose a picture…"))
        self.template.refresh()

    def _choose_logo(self) -> None:
        path = None if self.logo else paths.file_to_open(self, tr("Logo"), paths.PICTURES)  # or the button removes it
        try:
            self.logo = reporting.read_logo(path) if path else ""
        except CrestlineError as error:
            self.failed.emit(error)
        self._arrange()
