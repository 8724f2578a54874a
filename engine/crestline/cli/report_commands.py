"""`report`, `issued` and `template`."""

from dataclasses import replace
from datetime import date, datetime
from pathlib import Path
from typing import Annotated

from typer import Argument, Context, Option

from crestline.cli.limits import LimitOptions
from crestline.cli.options import (
    Changes,
    ClusterOption,
    Comma,
    DayFirst,
    Encoding,
    FilesArgument,
    FirstDay,
    Hidden,
    Jobs,
    KeepFar,
    KeepFiller,
    KindOption,
    Lang,
    MappingFile,
    Points,
    ProjectPath,
    Repeats,
    Roles,
    Separator,
    Session,
    UnitsOption,
    YearFirst,
    day,
    day_option,
    mapping_changes,
    opened_project,
    running,
    session,
    setting_pairs,
)
from crestline.cli.output import print_csv
from crestline.cli.references import ReferenceFrom, ReferenceOptions, ReferenceUntil
from crestline.cli.site_commands import with_options
from crestline.errors import CrestlineError
from crestline.files import make_folder
from crestline.i18n import msg, set_language
from crestline.jobs import Job
from crestline.project.contents import Project
from crestline.project.issuing import issue_of, numbered_issue
from crestline.settings.report import PeriodName, ReportKind, named_period

_PREPARED = 0.3  # the share of a report's progress that its run and check take
_OF_ONE_REPORT = {"points", "remarks"}  # settings that an issued report does not hand on to the next
_DATED_NAME = "{name}"

ReportType = Annotated[ReportKind | None, Option("--type", help="By default the project's, else periodic.")]
Out = Annotated[
    list[Path],
    Option(metavar="FILE", help="Repeatable: a .docx, .pdf, .pptx or .xlsx file. {name} in it becomes a dated name."),
]


def deliver(
    opened: Session, project: Project, out: list[Path], is_issued: bool, job: Job, is_trial: bool = False
) -> None:
    """Write the report that `project` describes. An issued one is recorded in the project, with its settings.

    A trial is one with other checks than the project's, so that its statuses are not kept.
    """
    from crestline.analysis import publishing, reporting

    if is_issued and opened.file is None:
        raise CrestlineError(msg("Only a project can record an issued report. Make one with crestline update."))
    project = publishing.with_number(project) if is_issued else project
    project = publishing.completed(project, job.part(0, _PREPARED))
    material = publishing.material_of(project)
    name = reporting.report_name(material, project.report)
    paths = [Path(str(path).replace(_DATED_NAME, name)) for path in out]
    for path in paths:
        make_folder(path.absolute().parent)
    if is_issued:
        issued = publishing.issue(project, paths, job.part(_PREPARED, 1))
        kept = replace(opened.project if is_trial else project, templates=project.templates)
        lasting = project.report.undated().model_copy(update=opened.project.report.model_dump(include=_OF_ONE_REPORT))
        opened.keep(replace(kept, report=lasting, issues=(*kept.issues, issued)))
    else:
        reporting.write_report(material, project.report, paths, job.part(_PREPARED, 1))
    for path in paths if paths != out else ():
        print(path)


def report(
    context: Context,
    files: FilesArgument,
    out: Out,
    report_type: ReportType = None,
    kind: KindOption = None,
    point: Points = None,
    start: Annotated[datetime | None, day_option("The period's first day.")] = None,
    end: Annotated[datetime | None, day_option("The period's last day, or the day of a daily report.")] = None,
    period: Annotated[PeriodName | None, Option(help="In place of --start and --end.")] = None,
    logo: Annotated[Path | None, Option(metavar="FILE", help="A picture for the first page.")] = None,
    template: Annotated[list[Path] | None, Option(metavar="FILE", help="Your own file with tags.")] = None,
    is_issued: Annotated[bool, Option("--issue", help="Number it, and record it in the project.")] = False,
    reference_from: ReferenceFrom = None,
    reference_until: ReferenceUntil = None,
    references: ReferenceOptions = None,
    limits: LimitOptions = None,
    changes: Changes = None,
    lang: Lang = "en",
    day_first: DayFirst = None,
    year_first: YearFirst = None,
    decimal_comma: Comma = None,
    first_day: FirstDay = None,
    roles: Roles = None,
    units: UnitsOption = None,
    keep_far_dates: KeepFar = False,
    keep_filler: KeepFiller = False,
    encoding: Encoding = "",
    separator: Separator = "",
    hidden_sheets: Hidden = None,
    repeats: Repeats = None,
    mapping_file: MappingFile = None,
    jobs: Jobs = None,
    cluster: ClusterOption = None,
) -> None:
    """Write a report. Set its title, number, organisation, names, facts, remarks and sections with --set."""
    from crestline.analysis import publishing, reporting

    set_language(lang)
    opened = session(files, mapping_changes(context), kind)
    project = opened.project
    checks = with_options(project, reference_from, reference_until, references, limits)
    if checks != project.checks:
        project = replace(project, checks=checks, overview=None)
    first, last = named_period(period, date.today(), project.site.stages) if period else (None, None)
    given = {
        "points": point,
        "start": day(start) or first,
        "end": day(end) or last,
        "logo": reporting.read_logo(logo) if logo else None,
    }
    options = project.report.undated().of_kind(report_type or publishing.usual_kind(project))
    options = options.changed({name: value for name, value in given.items() if value} | setting_pairs(changes))
    for path in template or ():
        project = project.with_template(options.kind, reporting.read_template(path))
    with running(jobs, cluster) as job:
        deliver(opened, replace(project, report=options), out, is_issued, job, is_trial=checks != opened.project.checks)


def issued(
    project: ProjectPath,
    number: Annotated[str, Option(help="With --out, the report to make again.")] = "",
    report_type: Annotated[ReportKind | None, Option("--type", help="If several kinds have that number.")] = None,
    out: Annotated[list[Path] | None, Option(metavar="FILE", help="Repeatable.")] = None,
    verify: Annotated[Path | None, Option(metavar="FILE", help="List only the issue that this file is.")] = None,
    lang: Lang = "en",
    jobs: Jobs = None,
) -> None:
    """Print the issued reports as CSV, or make one again with the numbers that it was issued with."""
    from crestline.analysis import publishing

    set_language(lang)
    issues = opened_project(project).project.issues
    if number or out:
        issues = (numbered_issue(issues, report_type, number),)
    if out:
        with running(jobs) as job:
            publishing.make_again(issues[0], out, job)
    if verify:
        same = issue_of(issues, verify)
        if same is None:
            raise CrestlineError(
                msg("{name} was not issued from this project, or was changed since.", name=verify.name)
            )
        issues = (same,)
    rows = (
        (one.kind, one.number, one.start, one.end, one.time, name, fingerprint)
        for one in issues
        for name, fingerprint in one.fingerprints.items()
    )
    print_csv(("type", "number", "start", "end", "issued", "file", "sha256"), rows)


def template(
    out: Annotated[Path | None, Argument(metavar="FILE", help="Where to write an example.")] = None, lang: Lang = "en"
) -> None:
    """Write an example template or, with no file, print the list of tags."""
    from crestline.analysis import reporting
    from crestline.reports.tags import tag_table

    set_language(lang)
    if out:
        reporting.write_example_template(out)
    else:
        print_csv(("tag", "meaning"), tag_table().rows)
