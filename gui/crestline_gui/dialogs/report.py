"""Choosing, previewing, saving and issuing a report."""

from dataclasses import replace

from PySide6.QtWidgets import QWidget
from shiboken6 import isValid

from crestline.analysis import publishing, reporting
from crestline.errors import CrestlineError
from crestline.i18n import tr
from crestline.instruments.registry import usual_specification
from crestline.jobs import Job
from crestline.project.contents import Project
from crestline.settings.report import FORMATS, ReportOptions
from crestline_gui.commands.exports import adopt, save_report
from crestline_gui.dialogs.base import Buttons, Dialog
from crestline_gui.dialogs.report_choices import ReportChoices
from crestline_gui.dialogs.report_pages import Pages, PageView
from crestline_gui.state import State
from crestline_gui.widgets.basics import Choice, button, column, holding, row
from crestline_gui.widgets.busy import Busy

PREPARING_SHARE = 0.4  # of the progress bar, for the run or the check that a report lacks


class ReportDialog(Dialog):
    def __init__(self, parent: QWidget, state: State) -> None:
        super().__init__(parent, tr("Report"))
        self.state = state
        options = state.project.report.undated()
        kinds = usual_specification(state.site.kind).reports
        if options.kind not in kinds or (options == ReportOptions() and not state.project.runs):
            options = options.of_kind(kinds[0])
        self.view = PageView(state)
        self.choices = ReportChoices(state, options)
        self.choices.failed.connect(lambda error: self.problem.say(error.message))
        self.choices.kind_changed.connect(lambda: self.view.show_pages(None))
        self.choices.kind_changed.connect(self._enable)
        self.format = Choice((suffix, tr(text)) for suffix, text in FORMATS.items())
        self.preview = button(tr("Preview"), self._preview, main=True)
        self.save = button(tr("Save as…"), lambda: self._save(is_issued=False))
        about_issue = tr("Save it with its number, and record it in the project so that it can be made again.")
        self.issue = button(tr("Issue…"), lambda: self._save(is_issued=True), about_issue)
        self.buttons.setStandardButtons(Buttons.Close)
        state.tasks.busy_changed.connect(self._enable)
        self.finished.connect(self._remember)
        self._enable()
        self.resize(1110, 660)
        left = column(self.choices, row(self.preview, self.format), row(self.save, self.issue))
        body = holding(row(left, column(self.view, Busy(state.tasks, wide=True), grow=self.view)))
        self.present(body, grow=body)

    def _enable(self) -> None:
        is_idle = not self.state.tasks.busy
        for control in (self.preview, self.save, self.choices.template):
            control.setEnabled(is_idle)
        self.issue.setEnabled(is_idle and self.choices.form.settings.kind != "model")

    def _remember(self) -> ReportOptions | None:
        try:
            options = self.choices.options()
        except CrestlineError as error:
            self.problem.say(error.message)
            return None
        self.state.set(report=options.undated())
        self.problem.say()
        return options

    def _save(self, is_issued: bool) -> None:
        if options := self._remember():
            save_report(self, self.state, options, self.format.value, is_issued)

    def _preview(self) -> None:
        options = self._remember()
        if options is None:
            return
        state = self.state
        project = replace(state.project, report=options)
        run_id = state.run_id
        pixel_ratio = self.devicePixelRatioF()

        def work(job: Job) -> tuple[Project, Pages]:
            ready = publishing.completed(project, job.part(0, PREPARING_SHARE))
            preview = reporting.preview(publishing.material_of(ready, run_id), options, job.part(PREPARING_SHARE, 1))
            return ready, Pages.of(preview, pixel_ratio)

        def done(outcome: tuple[Project, Pages]) -> None:
            ready, pages = outcome
            adopt(state, project, ready)
            if isValid(self):  # the dialog may be closed by now
                self.view.show_pages(pages)

        state.tasks.start(work, done)
