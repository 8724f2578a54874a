"""From a project to the material of its report."""

from crestline.analysis.reporting import Material
from crestline.jobs import QUIET, Job
from crestline.project.contents import Project
from crestline.settings.report import ReportKind, ReportOptions


def usual_kind(project: Project) -> ReportKind:
    """The kind of report that the project last made, or a periodic one if it has made none."""
    return "periodic" if project.report == ReportOptions() else project.report.kind


def material_of(project: Project, run_id: str = "") -> Material:
    """With the named run or, failing that, the latest that holds the report's points."""
    wanted = {project.site.point(key).id for key in project.report.points}
    suitable = [run for run in project.runs if run.results and wanted <= {result.point_id for result in run.results}]
    latest = suitable[-1] if suitable else None
    run = next((run for run in suitable if run.id == run_id), latest)
    forecasts = project.forecasts_of(project.scenario)
    if not forecasts and project.forecasts:  # as after options on the command line
        forecasts = project.forecasts_of(project.forecasts[-1].scenario or project.scenario)
    return Material(project.site, run, project.overview, forecasts, project.episodes, project.checks)


def completed(project: Project, job: Job = QUIET) -> Project:
    """The project with whatever its report still needs: a run for a model report, and a check.

    A model report needs the check only to mention the alarms of a project that has been checked before.
    """
    from crestline.analysis import checking, training

    of_models = project.report.kind == "model"
    if of_models and material_of(project).run is None:
        project = project.with_run(training.run(project.site, project.recipe, project.report.points, job))
    needs_check = project.is_monitored or not of_models
    if needs_check and (project.overview is None or project.overview.is_outdated):
        project = project.with_overview(checking.check(project.site, project.checks, job=job, frozen=project.frozen))
    return project
