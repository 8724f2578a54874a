"""Choosing, previewing and saving a report."""

from dataclasses import dataclass, replace
from functools import partial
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

PAGE_WIDTH = 700  # pixels
MOST_PREVIEWED = 60_000  # characters of HTML; laying out more would stall the window
PREPARING_SHARE = 0.4  # of the progress bar, for the run or the check that a report lacks
PICTURE_PIXEL_RATIO = 2  # the preview's pictures are drawn for a screen this dense


@dataclass(frozen=True, eq=False)
class _Previewed:
    project: Project  # with the run or the check that the report needed
    html: str
    images: dict[str, QImage]


def _shortened(html: str) -> str:
    cut = html.find("\n<", MOST_PREVIEWED)
    if cut < 0:
        return html
    return f"{html[:cut]}</table><p><b>{tr('The saved report goes on from here.')}</b></p>"


def _image(data: bytes, pixel_ratio: float) -> QImage:
    image = QImage.fromData(data)
    scale = min(pixel_ratio / PICTURE_PIXEL_RATIO, 1)
    return image.scaledToWidth(round(image.width() * scale), Qt.TransformationMode.SmoothTransformation)


def _previewed(project: Project, run_id: str, pixel_ratio: float, job: Job) -> _Previewed:
    ready = publishing.completed(project, job.part(0, PREPARING_SHARE))
    pages = reporting.preview(publishing.material_of(ready, run_id), ready.report, job.part(PREPARING_SHARE, 1))
    html = _shortened(pages.html)
    images = {name: _image(data, pixel_ratio) for name, data in pages.images.items() if f'"{name}"' in html}
    return _Previewed(ready, html, images)


class ReportDialog(Dialog):
    def __init__(self, parent: QWidget, state: State) -> None:
        super().__init__(parent, tr("Report"))
        self.state = state
        options = state.project.report.undated()
        if options == ReportOptions() and not state.project.runs:
            options = options.changed({"kind": usual_specification(state.site.kind).usual_report})
        self.options = options
        self.form = Form(options, ["kind", "language", "title", "organisation", "author", "reviewer", "start", "end"])
        self.form.edited.connect(self._arrange)
        self.points = Choice(
            [((), tr("Every point")), (state.selected, tr("The selected points ({n})", n=len(state.selected)))]
        )
        self.points.setCurrentIndex(1 if options.points else 0)
        self.logo = options.logo
        self.logo_button = button("", self._choose_logo)
        self.form.rows.insertRow(1, tr("Points"), self.points)
        self.form.rows.insertRow(5, tr("Logo"), self.logo_button)
        self.remarks = QPlainTextEdit(options.remarks, placeholderText=tr("Remarks"), tabChangesFocus=True)
        self.remarks.setMaximumHeight(70)
        self.sections = {key: check_box(tr(text), key in options.sections) for key, text in SECTION_LABELS.items()}
        box = QGroupBox(tr("Sections"))
        layout = column(*self.sections.values())
        box.setLayout(layout)
        layout.setSpacing(2)
        self.page = QTextBrowser(openLinks=False)
        self.page.setMinimumWidth(PAGE_WIDTH)
        self.page.setPlaceholderText(tr("Press Preview to see the report."))
        self.page.setStyleSheet("QTextBrowser {background: white; color: #222222}")
        self.page.document().setDocumentMargin(12)
        self.format = Choice((suffix, tr(text)) for suffix, text in FORMATS.items())
        self.preview = button(tr("Preview"), self._preview)
        self.save = button(tr("Save as…"), self._save, main=True)
        self.buttons.setStandardButtons(Buttons.Close)
        state.tasks.busy_changed.connect(self._arrange)
        self.finished.connect(self._remember)
        self._arrange()
        self.resize(1090, 660)
        left = column(
            scrolling(holding(column(self.form, self.remarks, box, None)), width=340),
            row(self.preview, self.format, self.save),
        )
        body = holding(row(left, column(self.page, Busy(state.tasks, wide=True))))
        self.present(body, grow=body)

    def _arrange(self) -> None:
        kind = self.form.settings.kind
        for key, box in self.sections.items():
            box.setVisible(key in SECTIONS[kind])
        self.form.set_row_visible("start", kind == "periodic")
        self.form.set_row_visible("end", kind != "model")
        self.logo_button.setText(tr("Remove the logo") if self.logo else tr("Choose a picture…"))
        for control in (self.preview, self.save):
            control.setEnabled(not self.state.tasks.busy)

    def _choose_logo(self) -> None:
        name = ""
        if not self.logo:  # otherwise the button removes it
            name, _ = QFileDialog.getOpenFileName(self, tr("Logo"), "", "*.png *.jpg *.jpeg *.bmp")
        try:
            self.logo = reporting.read_logo(Path(name)) if name else ""
        except CrestlineError as error:
            self.problem.say(error.message)
        self._arrange()

    def _remember(self) -> bool:
        valid = self.form.commit()
        sections = [key for key, box in self.sections.items() if box.isChecked()]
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
        state = self.state
        project = replace(state.project, report=self.options)

        def done(previewed: _Previewed) -> None:
            adopt(state, project, previewed.project)
            if isValid(self):  # the dialog may be closed by now
                self.page.clear()
                for name, image in previewed.images.items():
                    self.page.document().addResource(QTextDocument.ResourceType.ImageResource, QUrl(name), image)
                self.page.setHtml(previewed.html)

        state.tasks.start(partial(_previewed, project, state.run_id, self.devicePixelRatioF()), done)
