"""`daily` and `stage`."""

import sys
from dataclasses import replace
from datetime import date, datetime
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from crestline.cli.options import (
    Changes,
    Jobs,
    Lang,
    ProjectPath,
    Session,
    day,
    day_option,
    opened_project,
    running,
    setting_pairs,
)
from crestline.cli.output import exit_by_status, print_csv
from crestline.cli.report_commands import Out, deliver
from crestline.cli.updating import AcceptChanges, take_workbooks
from crestline.errors import CrestlineError
from crestline.i18n import msg, set_language
from crestline.monitoring.results import Status
from crestline.project import edits
from crestline.site import Stage, Topic

_FEW_FIGURES = 4  # boreholes whose pages are drawn sooner than worker processes start


def _take_round(opened: Session, files: list[Path], accept: bool | None) -> date:
    """Returns the day of the latest reading."""
    from crestline.analysis.checking import latest_day

    if files:
        opened.project = take_workbooks(opened.project, files, accept)
    latest = latest_day(opened.project.site)
    is_issued = any((old.kind, old.end) == ("daily", latest) for old in opened.project.issues)
    if files and is_issued and opened.project.overview:  # any new reading would have dropped that
        raise CrestlineError(msg("There is no new reading, and the report of {date} was issued.", date=latest))
    return latest


def daily(
    project: ProjectPath,
    out: Out,
    files: Annotated[list[Path] | None, Argument(metavar="[FILE...]", help="The day's round.")] = None,
    weather: Annotated[str | None, Option(metavar="TEXT")] = None,
    works: Annotated[str | None, Option(metavar="TEXT", help="Beside what the stages say.")] = None,
    inspection: Annotated[str | None, Option(metavar="TEXT")] = None,
    notice: Annotated[Path | None, Option(metavar="FILE", help="An alarm notice, if the round has an alarm.")] = None,
    accept: AcceptChanges = None,
    changes: Changes = None,
    lang: Lang = "en",
    jobs: Jobs = None,
) -> None:
    """Add a round, check it, and issue the daily report. It exits as `check` does."""
    from crestline.analysis import publishing, reporting

    set_language(lang)
    opened = opened_project(project)
    with running(jobs, light=len(opened.project.site.boreholes) <= _FEW_FIGURES) as job:
        reporting.warm_up(job)
        latest = _take_round(opened, files or [], accept)
        given = {Topic.WEATHER: weather, Topic.WORKS: works, Topic.INSPECTION: inspection}
        notes = {topic: text for topic, text in given.items() if text is not None}
        opened.project = replace(opened.project, site=edits.with_day_notes(opened.project.site, latest, notes))
        options = opened.project.report.for_round("daily")
        checked = publishing.completed(replace(opened.project, report=options.changed(setting_pairs(changes))), job)
        try:
            deliver(opened, checked, out, True, job)
        except BaseException:  # the round and its alarms are kept, whatever becomes of the report
            opened.keep(replace(checked, report=opened.project.report))
            raise
        overview = checked.overview
        assert overview
        if notice and any(
            one.status == Status.ALARM and one.time and one.time.date() == latest for one in overview.assessments
        ):
            deliver(
                opened, replace(opened.project, report=opened.project.report.of_kind("notice")), [notice], True, job
            )
    if silence := overview.silence(date.today()):
        print(silence, file=sys.stderr)
    exit_by_status(overview, is_silent=bool(silence))


def stage(
    project: ProjectPath,
    when: Annotated[datetime | None, day_option("The day of the stage to enter or remove.")] = None,
    depth: Annotated[float | None, Option(metavar="METRES", help="The depth that is then dug to.")] = None,
    note: Annotated[str, Option(metavar="TEXT", help="Such as the struts that are set.")] = "",
    zone: Annotated[str, Option(metavar="NAME", help="A location, block or group. By default the whole site.")] = "",
    planned: Annotated[bool, Option("--planned", help="It is still to come, and is to be forecast.")] = False,
    remove: Annotated[bool, Option("--remove")] = False,
    lang: Lang = "en",
) -> None:
    """Print the stages of the works as CSV, after entering or removing one."""
    set_language(lang)
    opened = opened_project(project)
    site = opened.project.site
    if on := day(when):
        old = [one for one in site.stages if (one.day, one.zone) == (on, zone)]
        if remove and not old:
            raise CrestlineError(msg("There is no stage on {date} in that zone.", date=on))
        site = (
            edits.remove_stage(site, old[0]) if remove else edits.add_stage(site, Stage(on, depth, note, zone, planned))
        )
        opened.keep(opened.project.with_site(site))
    elif depth is not None or note or remove:
        raise CrestlineError(msg("Give the stage's day with --when."))
    rows = ((one.day, one.zone, one.depth, int(one.is_planned), one.note) for one in site.stages)
    print_csv(("date", "zone", "depth", "planned", "note"), rows)
