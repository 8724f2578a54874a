"""From a project to its report: the material, and issuing it."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime
from pathlib import Path

from crestline.analysis.reporting import Material, write_document, written_document
from crestline.errors import CrestlineError
from crestline.i18n import msg
from crestline.jobs import QUIET, Job
from crestline.project.contents import Project
from crestline.project.issuing import Issue, fingerprint, next_number
from crestline.project.schema.codec import packed, unpacked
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
    templates = project.templates.get(project.report.kind, ())
    return Material(project.site, run, project.overview, forecasts, project.episodes, project.checks, templates)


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


def with_number(project: Project) -> Project:
    """With the number under which its report would be issued: the one typed, or else the next."""
    options = project.report
    if options.kind == "model":
        raise CrestlineError(msg("A model report is not issued. Its run is kept, so it can be saved again."))
    number = options.number.strip() or next_number(project.issues, options.kind)
    if any((old.kind, old.number) == (options.kind, number) for old in project.issues):
        raise CrestlineError(msg("A report of this kind was already issued with the number {number}.", number=number))
    return replace(project, report=options.model_copy(update={"number": number}))


def issue(project: Project, paths: Sequence[Path], job: Job = QUIET) -> Issue:
    """Write the project's report with its number. Add the result to `Project.issues` to keep it."""
    project = with_number(project)
    material = material_of(project)
    document = written_document(material, project.report, paths, job)
    assert document.edition
    return Issue(
        kind=project.report.kind,
        number=project.report.number,
        title=document.head.title,
        start=document.edition.start,
        end=document.edition.end,
        time=datetime.now().replace(microsecond=0),
        fingerprints={path.name: fingerprint(path) for path in paths},
        templates=tuple(material.templates),
        document=packed(document),
    )


def make_again(issued: Issue, paths: Sequence[Path], job: Job = QUIET) -> None:
    """With the words and numbers that it was issued with, in any format."""
    write_document(unpacked(issued.document), issued.templates, paths, job)
