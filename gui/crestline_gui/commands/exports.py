"""Saving reports, tables and figures."""

from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QApplication, QWidget

from crestline.analysis import publishing, reporting
from crestline.errors import CrestlineError
from crestline.i18n import tr
from crestline.jobs import Job
from crestline.project.contents import Project
from crestline.project.issuing import Issue
from crestline.project.rechecking import is_overtaken
from crestline.settings.report import FORMATS, ReportOptions
from crestline_gui.dialogs import messages, paths
from crestline_gui.state import State

PREPARING_SHARE = 0.3  # of the progress bar, for the run or the check that a report lacks


def adopt(state: State, before: Project, completed: Project) -> None:
    """Keep the run or the check that a report needed, so that it can be made again with the same numbers."""
    if completed.runs != before.runs:
        state.keep_run(completed.runs[-1])
    checked_for_report = completed.overview is not before.overview
    checked_meanwhile = state.project.overview is not before.overview
    if completed.overview and checked_for_report and not checked_meanwhile and not is_overtaken(before, state.project):
        state.update(state.project.with_overview(completed.overview))


def announce(state: State, path: Path) -> None:
    text = tr("Saved {name}", name=path)
    state.told.emit(text)
    if parent := QApplication.activeWindow():
        messages.offer(parent, text, tr("Open"), lambda: QDesktopServices.openUrl(QUrl.fromLocalFile(path)))


def save_report(parent: QWidget, state: State, options: ReportOptions, suffix: str, is_issued: bool = False) -> None:
    project = replace(state.project, report=options)
    run_id = state.run_id
    try:
        project = publishing.with_number(project) if is_issued else project
        name = reporting.report_name(publishing.material_of(project, run_id), project.report)
    except CrestlineError as error:
        messages.show_error(parent, error)
        return
    path = paths.to_save(parent, name, suffix, tr(FORMATS[suffix]))
    if path is None:
        return

    def work(job: Job) -> tuple[Project, Issue | None]:
        ready = publishing.completed(project, job.part(0, PREPARING_SHARE))
        job = job.part(PREPARING_SHARE, 1)
        if is_issued:
            return ready, publishing.issue(ready, [path], job)
        reporting.write_report(publishing.material_of(ready, run_id), options, [path], job)
        return ready, None

    def done(outcome: tuple[Project, Issue | None]) -> None:
        ready, issued = outcome
        adopt(state, project, ready)
        if issued:
            state.set(issues=(*state.project.issues, issued))
        announce(state, path)

    state.tasks.start(work, done)


def export_run(parent: QWidget, state: State, suffix: str) -> None:
    """The model report of the run on show, with nothing more to choose."""
    if run := state.shown_run():
        state.show_run(run.id)
    save_report(parent, state, state.project.report.of_kind("model").changed({"points": ()}), suffix)


def export_forecasts(parent: QWidget, state: State) -> None:
    """Those of the scenario in use."""
    project = state.project
    forecasts = project.forecasts_of(project.scenario)
    name = f"{project.site.name} {project.scenario.name or tr('Forecast')}"
    if path := paths.to_save(parent, name, ".xlsx", tr(FORMATS[".xlsx"])):
        state.tasks.start(
            lambda job: reporting.write_forecasts(project.site, project.checks, forecasts, path, job),
            lambda _: announce(state, path),
        )


def export_files(parent: QWidget, state: State, figures: bool) -> None:
    """The figures, or the CSV tables, of the run on show."""
    run = state.shown_run() or state.project.runs[-1]
    folder = paths.folder(parent)
    if folder is None:
        return
    material = replace(publishing.material_of(replace(state.project, report=ReportOptions())), run=run)

    def work(job: Job) -> object:
        if figures:
            return reporting.export_figures(material, folder, job=job)
        return job.call(reporting.write_tables, run, folder)

    state.tasks.start(work, lambda _: announce(state, folder))
