"""`check` and `values`."""

import sys
from collections.abc import Mapping
from dataclasses import astuple, replace
from datetime import date, datetime
from typing import Annotated, Any

from typer import Context, Option

from crestline.cli.limits import LimitOptions, with_limits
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
    Repeats,
    Roles,
    Save,
    Separator,
    TableOut,
    UnitsOption,
    YearFirst,
    day,
    day_option,
    mapping_changes,
    named_points,
    pairs,
    running,
    session,
)
from crestline.cli.output import exit_by_status, print_csv
from crestline.cli.references import ReferenceFrom, ReferenceOptions, ReferenceUntil, with_references
from crestline.errors import CrestlineError
from crestline.i18n import msg, set_language, tr
from crestline.instruments.registry import usual_specification
from crestline.monitoring import characteristic
from crestline.monitoring.results import CHECK_COLUMNS
from crestline.presentation.formats import sentences
from crestline.presentation.unchecked import unchecked_table
from crestline.project.contents import Project
from crestline.settings.checks import Checks

FEW_POINTS = 12  # are checked sooner than worker processes start


def with_options(
    project: Project,
    start: datetime | None,
    until: datetime | None,
    references: list[str] | None,
    limits: list[str] | None,
) -> Checks:
    checks = project.checks
    given = {
        "limits": with_limits(checks.limits, project.site, limits),
        "references": with_references(checks.references, project.site, references),
        "reference_from": day(start) or checks.reference_from,
        "reference_until": day(until) or checks.reference_until,
    }
    return checks.model_copy(update=given)


def check(
    context: Context,
    files: FilesArgument,
    kind: KindOption = None,
    reference_from: ReferenceFrom = None,
    reference_until: ReferenceUntil = None,
    references: ReferenceOptions = None,
    as_of: Annotated[datetime | None, day_option("By default the date of the latest reading.")] = None,
    limits: LimitOptions = None,
    by_borehole: Annotated[bool, Option("--by-borehole", help="One row for all of a borehole's depths.")] = False,
    out: TableOut = None,
    changes: Changes = None,
    save: Save = None,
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
    """Print each point's status as CSV. Exits with 1 on any alarm, else with 3 if a point is not assessed.

    Without --as-of, a site that has stopped reporting also exits with 3.
    """
    from crestline.analysis import checking
    from crestline.monitoring.boreholes import instruments

    set_language(lang)
    mapping = mapping_changes(context)
    opened = session(files, mapping, kind, save)
    project = opened.project
    changed = replace(project, checks=project.checks.changed(pairs(changes)))
    checks = with_options(changed, reference_from, reference_until, references, limits)
    is_frozen = project.frozen and checks == project.checks
    fits_models = usual_specification(project.site.kind).has_reference and not is_frozen
    with running(jobs, cluster, light=not fits_models or len(project.site.points) < FEW_POINTS) as job:
        overview = checking.check(project.site, checks, day(as_of), job, project.frozen)
    # A project keeps its own settings' check. One with other options is a trial, unless it starts the project.
    if save:
        project = replace(project, checks=checks)
    checked = project.with_overview(overview)
    overview = checked.overview or overview
    rows = (
        [one.whole for one in instruments(project.site, overview.assessments)] if by_borehole else overview.assessments
    )
    print_csv(CHECK_COLUMNS, (assessment.row() for assessment in rows), out)
    unchecked = unchecked_table(project.site)
    for names, _, reason in unchecked.rows:
        print(tr("Not checked: {names}. {reason}", names=names, reason=reason), file=sys.stderr)
    for event in overview.events:
        print(event.id, sentences(event.sentences), file=sys.stderr)
    silence = None if as_of else overview.silence(date.today())
    if silence:
        print(silence, file=sys.stderr)
    is_trial = checks != project.checks or not overview.is_current
    if not is_trial and (save or _is_news(project, checked)):
        try:
            opened.keep(checked)
        except CrestlineError as error:  # a scheduler must still get the exit code of an alarm
            print(error.message, file=sys.stderr)
    exit_by_status(overview, is_silent=bool(silence))


def _is_news(before: Project, after: Project) -> bool:
    """Whether a check is worth saving. One that only repeats the last would disturb a window that has the file open."""
    unchecked = before.overview is None or before.overview.is_outdated
    refitted = [model.fingerprint for model in before.frozen] != [model.fingerprint for model in after.frozen]
    return unchecked or refitted or before.checks != after.checks or before.episodes != after.episodes


def values(
    context: Context,
    files: FilesArgument,
    point: Points = None,
    start: Annotated[datetime | None, day_option("With --end, one period instead of each year.")] = None,
    end: Annotated[datetime | None, day_option("The period's last day.")] = None,
    out: TableOut = None,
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
) -> None:
    """Print characteristic values as CSV: extremes with their dates, mean and range."""
    set_language(lang)
    mapping = mapping_changes(context)
    if (start is None) != (end is None):
        raise CrestlineError(msg("Give both --start and --end, or neither."))
    site = session(files, mapping).project.site
    rows = []
    for chosen in named_points(site, point):
        readings = site.accepted(chosen)
        periods: Mapping[Any, characteristic.Characteristic | None]
        if start and end:
            comparison = characteristic.compare(readings, start.date(), end.date())
            periods = {"period": comparison.period, "earlier": comparison.earlier}
        else:
            periods = characteristic.by_year(readings)
        for period, extremes in periods.items():
            if extremes:
                rows.append((chosen.label, period, *astuple(extremes), extremes.range))
    print_csv(
        ("point", "period", "n", "maximum", "maximum_time", "minimum", "minimum_time", "mean", "range"), rows, out
    )
