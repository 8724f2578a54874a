"""Choosing, previewing and saving a report."""

from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QImage, QTextDocument
from PySide6.QtWidgets import QFileDialog, QGroupBox, QPlainTextEdit, QTextBrowser, QWidget
from shiboken6 import isValid

from crestline.analysis import publishing, reporting
from crestline.errors import CrestlineError
from crestline.i18n import tr
from crestline.instruments.registry import usual_specification
from crestline.jobs import Job
from crestline.project.contents import Project
from crestline.settings.report import FORMATS, SECTION_LABELS, SECTIONS, ReportOptions
from crestline_gui.commands.exports import adopt, save_report
from crestline_gui.dialogs.base import Buttons, Dialog
from crestline_gui.state import State
from crestline_gui.widgets.basics import Choice, button, check_box, column, holding, row, scrolling
from crestline_gui.widgets.busy import Busy
from crestline_gui.widgets.form import Form

PAGE_WIDTH = 700
MOST_PREVIEWED = 60_000  # characters of HTML; laying out more would stall the window


class ReportDialog(Dialog):
    def __init__(self, parent: QWidget, state: State) -> None:
        super().__init__(parent, tr("Report"))
        self.state, options = state, state.project.report.undated()
        if options == ReportOptions() and not state.project.runs:
            options = options.changed({"kind": usual_specification(state.site.kind).usual_report})
        self.options = options
        self.form = Form(options, ["kind", "language", "title", "organisation", "author", "reviewer", "start", "end"])
        self.form.edited.connect(self._arrange)
        self.points = Choice(
            [((), tr("Every point")), (state.selected, tr("The selected points ({n})", n=len(state.selected)))]
        )
        self.points.setCurrentIndex(bool(options.points))
        self.logo, self.logo_button = options.logo, button("", self._choose_logo)
        self.form.rows.insertRow(1, tr("Points"), self.points)
        self.form.rows.insertRow(5, tr("Logo"), self.logo_button)
        self.remarks = QPlainTextEdit(options.remarks, placeholderText=tr("Remarks"), tabChangesFocus=True)
        self.remarks.setMaximumHeight(70)
        self.sections = {key: check_box(tr(text), key in options.sections) for key, text in SECTION_LABELS.items()}
        box = QGroupBox(tr("Sections"))
        box.setLayout(layout := column(*self.sections.values()))
        layout.setSpacing(2)
        self.page = QTextBrowser(openLinks=False)
        self.page.setMinimumWidth(PAGE_WIDTH)
        self.page.setPlaceholderText(tr("Press Preview to see the report."))
        self.page.setStyleSheet("QTextBrowser {background: white; color: #222222}")
        self.page.document().setDocumentMargin(12)
        self.format = Choice((suffix, tr(text)) for suffix, text in FORMATS.items())
        self.preview, self.save = button(tr("Preview"), self._preview), button(tr("Save as…"), self._save, main=True)
        self.buttons.setStandardButtons(Buttons.Close)
        state.tasks.busy_changed.connect(self._arrange)
        self.finished.connect(self._remember)
        self._arrange()
        self.resize(1090, 660)
        left = column(
            scrolling(holding(column(self.form, self.remarks, box, None)), 340),
            row(self.preview, self.format, self.save),
        )
        body = holding(row(left, column(self.page, Busy(state.tasks, wide=True))))
        self.present(body, grow=body)

    def _arrange(self) -> None:
        kind = self.form.settings.kind
        for key, box in self.sections.items():
            box.setVisible(key in SECTIONS[kind])
        self.form.rows.setRowVisible(self.form.editors["start"][0], kind == "periodic")
        self.form.rows.setRowVisible(self.form.editors["end"][0], kind != "model")
        self.logo_button.setText(tr("Remove the logo") if self.logo else tr("Choose a picture…"))
        for control in (self.preview, self.save):
            control.setEnabled(not self.state.tasks.busy)

    def _choose_logo(self) -> None:
        name = "" if self.logo else QFileDialog.getOpenFileName(self, tr("Logo"), "", "*.png *.jpg *.jpeg *.bmp")[0]
        try:
            self.logo = reporting.read_logo(Path(name)) if name else ""
        except CrestlineError as error:
            self.problem.say(error.message)
        self._arrange()

    def _remember(self) -> bool:
        valid, sections = self.form.commit(), [key for key, box in self.sections.items() if box.isChecked()]
        more = {
            "points": self.points.value,
            "sections": sections,
            "logo": self.logo,
            "remarks": self.remarks.toPlainText(),
        }
        try:
            self.options = self.form.settings.changed(more)
        except CrestlineError as error:
            self.problem.say(error.message)
            return False
        self.state.set(report=self.options.undated())
        self.problem.say()
        return valid

    def _save(self) -> None:
        if self._remember():
            save_report(self, self.state, self.options, self.format.value)

    def _preview(self) -> None:
        if not self._remember():
            return
        state, project, run_id, ratio = (
            self.state,
            replace(self.state.project, report=self.options),
            self.state.run_id,
            self.devicePixelRatioF(),
        )

        def work(job: Job) -> tuple[Project, str, dict[str, QImage]]:
            ready = publishing.completed(project, job.part(0, 0.4))
            found = reporting.preview(publishing.material_of(ready, run_id), ready.report, job.part(0.4, 1))
            cut = found.html.find("\n<", MOST_PREVIEWED)
            html = (
                found.html
                if cut < 0
                else f"{found.html[:cut]}</table><p><b>{tr('The saved report goes on from here.')}</b></p>"
            )
            images = {name: QImage.fromData(data) for name, data in found.images.items() if f'"{name}"' in html}
            smooth = Qt.TransformationMode.SmoothTransformation
            return (
                ready,
                html,
                {k: v.scaledToWidth(round(v.width() * min(ratio / 2, 1)), smooth) for k, v in images.items()},
            )

        def done(made: tuple[Project, str, dict[str, QImage]]) -> None:
            adopt(state, project, made[0])
            if isValid(self):  # the dialog may be closed by now
                self.page.clear()
                for name, image in made[2].items():
                    self.page.document().addResource(QTextDocument.ResourceType.ImageResource, QUrl(name), image)
                self.page.setHtml(made[1])

        state.tasks.start(work, done)
