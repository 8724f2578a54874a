"""`check`, `values` and `report`."""

import sys
from dataclasses import astuple, replace
from datetime import datetime
from pathlib import Path
from typing import Annotated, Any, Literal

from typer import Exit, Option

from crestline.cli.options import Changes, Files, KindOption, Points, Save, day, day_option, pairs, running, session
from crestline.cli.output import print_csv
from crestline.errors import CrestlineError
from crestline.files import make_folder
from crestline.i18n import msg, speaking
from crestline.monitoring import characteristic
from crestline.monitoring.results import Assessment, Status
from crestline.project.contents import Project
from crestline.settings.checks import Checks, Limits
from crestline.site import Kind

LimitOptions = Annotated[
    list[str] | None,
    Option(
        "--limit", metavar="[GROUP:]size=30,rate=2", help="Repeatable: the designer's limits for a point, group or all."
    ),
]
ReferenceUntil = Annotated[
    datetime | None, day_option("By default the project's, else a year before the latest reading.")
]
_FIGURES = ("time", "value", "expected", "lower", "upper", "change", "cumulative", "rate")


def _checks(project: Project, until: datetime | None, limits: list[str] | None, changes: dict[str, Any]) -> Checks:
    checks, site = project.checks.changed(changes), project.site
    found = dict(checks.limits)
    for text in limits or ():
        target, _, values = text.rpartition(":")
        if target not in ("", "*", *(point.group for point in site.points)):
            target = site.point(target).label
        found[target or "*"] = found.get(target or "*", Limits()).changed(pairs(values.split(",")))
    return checks.model_copy(update={"limits": found, "reference_until": day(until) or checks.reference_until})


def _row(a: Assessment) -> tuple[object, ...]:
    figures = (getattr(a, name) for name in _FIGURES)
    drift, reach = astuple(a.drift)[:2] if a.drift else (None, None), astuple(a.reach) if a.reach else (None, None)
    return a.label, a.status.value, a.group, a.unit, *figures, *drift, *reach, a.reason, str(a.neighbours or "")


def check(
    files: Files,
    mapping: dict[str, Any],
    workers: tuple[int | None, str | None],
    kind: KindOption = None,
    reference_until: ReferenceUntil = None,
    as_of: Annotated[datetime | None, day_option("By default the date of the latest reading.")] = None,
    limits: LimitOptions = None,
    changes: Changes = None,
    save: Save = None,
) -> None:
    """Print each point's status as CSV. Exits with 1 on any alarm, else with 3 if a point is not assessed."""
    from crestline.analysis import checking

    opened = session(files, mapping, kind, save)
    project = opened.project
    checks = _checks(project, reference_until, limits, pairs(changes))
    with running(workers, project.site.kind == Kind.PIT or len(project.site.points) < 12) as job:
        overview = checking.check(project.site, checks, day(as_of), job)
    with speaking("en"):
        header = ("point", "status", "group", "unit", *_FIGURES, "drift", "drift_margin", "reach_from", "reach_to")
        print_csv((*header, "reason", "neighbours"), map(_row, overview.assessments))
    # A project keeps its own settings' check. One with other options is a trial, unless it starts the project.
    project = replace(project, checks=checks) if save else project
    if checks == project.checks and (as_of is None or overview.as_of.date() >= checking.latest_day(project.site)):
        checked = project.with_overview(overview)
        if save or (checked.checks, checked.alarms) != (project.checks, project.alarms):
            try:
                opened.keep(checked)
            except CrestlineError as error:  # a scheduler must still get the exit code of an alarm
                print(error.message, file=sys.stderr)
    raise Exit(1 if overview.counts[Status.ALARM] else 3 if overview.counts[Status.NOT_ASSESSED] else 0)


def values(
    files: Files,
    mapping: dict[str, Any],
    point: Points = None,
    start: Annotated[datetime | None, day_option("With --end, one period instead of each year.")] = None,
    end: Annotated[datetime | None, day_option("The period's last day.")] = None,
) -> None:
    """Print characteristic values as CSV: extremes with their dates, mean and range."""
    if (start is None) != (end is None):
        raise CrestlineError(msg("Give both --start and --end, or neither."))
    site, rows = session(files, mapping).project.site, []
    for one in map(site.point, point) if point else site.points:
        periods: dict[Any, characteristic.Characteristic | None] = {**characteristic.by_year(site.accepted(one))}
        if start and end:
            both = characteristic.compare(site.accepted(one), start.date(), end.date())
            periods = {"period": both.period, "earlier": both.earlier}
        rows += [(one.label, name, *astuple(found), found.range) for name, found in periods.items() if found]
    print_csv(("point", "period", "n", "maximum", "maximum_time", "minimum", "minimum_time", "mean", "range"), rows)


def report(
    files: Files,
    out: Annotated[list[Path], Option(metavar="FILE", help="Repeatable: a .docx, .pdf, .pptx or .xlsx file to write.")],
    mapping: dict[str, Any],
    workers: tuple[int | None, str | None],
    report_type: Annotated[
        Literal["model", "periodic", "daily"] | None, Option("--type", help="By default the project's, else periodic.")
    ] = None,
    kind: KindOption = None,
    point: Points = None,
    start: Annotated[datetime | None, day_option("The period's first day.")] = None,
    end: Annotated[datetime | None, day_option("The period's last day, or the day of a daily sheet.")] = None,
    logo: Annotated[Path | None, Option(metavar="FILE", help="A picture for the first page.")] = None,
    reference_until: ReferenceUntil = None,
    limits: LimitOptions = None,
    changes: Changes = None,
) -> None:
    """Write a report. Set its title, organisation, author, reviewer, remarks and sections with --set."""
    from crestline.analysis import publishing, reporting

    opened = session(files, mapping, kind)
    project = opened.project
    checks = _checks(project, reference_until, limits, {})
    if checks != project.checks:
        project = replace(project, checks=checks, overview=None)
    given = {
        "kind": report_type or (None if opened.file else "periodic"),
        "points": point,
        "start": day(start),
        "end": day(end),
        "logo": logo and reporting.read_logo(logo),
    }
    options = project.report.changed({name: value for name, value in given.items() if value} | pairs(changes))
    for path in out:
        make_folder(path.absolute().parent)
    with running(workers) as job:
        project = publishing.completed(replace(project, report=options), job.part(0, 0.3))
        reporting.write_report(publishing.material_of(project), options, out, job.part(0.3, 1))
