"""From a project to the material of its report."""

from crestline.analysis.reporting import Material
from crestline.jobs import QUIET, Job
from crestline.project.contents import Project


def material_of(project: Project, run_id: str = "") -> Material:
    """With the named run or, failing that, the latest that holds the report's points."""
    wanted = {project.site.point(key).id for key in project.report.points}
    runs = [run for run in project.runs if run.results and wanted <= {result.point_id for result in run.results}]
    run = next((run for run in runs if run.id == run_id), runs[-1] if runs else None)
    return Material(project.site, run, project.overview, project.forecasts, project.alarms)


def completed(project: Project, job: Job = QUIET) -> Project:
    """The project with whatever its report still needs: a run for a model report, a check for the others."""
    from crestline.analysis import checking, training

    if project.report.kind == "model" and material_of(project).run is None:
        return project.with_run(training.run(project.site, project.recipe, project.report.points, job))
    if project.report.kind != "model" and project.overview is None:
        return project.with_overview(checking.check(project.site, project.checks, job=job))
    return project
