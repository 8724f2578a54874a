"""Options that several commands share, and the work they all begin with."""

import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from datetime import date, datetime
from pathlib import Path
from time import monotonic
from typing import Annotated, Any, Literal

from typer import Argument, Context, Option

from crestline.analysis.keeping import is_project, open_project
from crestline.errors import CrestlineError
from crestline.files import check_suffix, check_writable
from crestline.i18n import msg
from crestline.importing.result import Imported
from crestline.jobs import Job, Progress
from crestline.project import edits
from crestline.project.contents import Project
from crestline.project.store import SUFFIX, ProjectFile
from crestline.reports import plain_tables
from crestline.settings.mapping import Mapping
from crestline.settings.mapping_file import load_mapping
from crestline.site import Kind, Point, Site
from crestline.workers import Workers

MOST_NOTICES = 20
_PROGRESS_INTERVAL = 1  # seconds between lines of progress
_READING = "Reading the files"


def day_option(text: str, **more: Any) -> Any:
    return Option(help=text, formats=["%Y-%m-%d"], metavar="DATE", **more)


FilesArgument = Annotated[
    list[Path], Argument(metavar="FILE...|PROJECT", help="Workbooks, text files, folders, or one project.")
]
ProjectPath = Annotated[Path, Argument(help="The project file.")]
KindOption = Annotated[Kind | None, Option("--kind", help="By default a dam, if a reservoir level is found.")]
Points = Annotated[list[str] | None, Option("--point", metavar="NAME", help="Repeatable. By default every point.")]
Jobs = Annotated[int | None, Option(min=1, metavar="N", help="Worker processes. By default one per core.")]
ClusterOption = Annotated[str | None, Option("--cluster", metavar="ADDRESS", help="Compute on this Dask scheduler.")]
Lang = Annotated[Literal["en", "zh"], Option(help="The language of messages and reports.")]
Save = Annotated[Path | None, Option(metavar="PROJECT", help="Keep the readings and results in a new project file.")]
Changes = Annotated[list[str] | None, Option("--set", metavar="NAME=VALUE", help="Any setting; see docs/settings.md.")]
DayFirst = Annotated[
    bool | None, Option("--day-first/--month-first", help="How to read 03/04/2024.", rich_help_panel=_READING)
]
YearFirst = Annotated[
    bool | None, Option("--year-first/--year-last", help="How to read 24/03/04.", rich_help_panel=_READING)
]
Comma = Annotated[
    bool | None, Option("--decimal-comma/--decimal-point", help="How to read 1,234.", rich_help_panel=_READING)
]
FirstDay = Annotated[datetime | None, day_option("The date of day 0 or survey 1.", rich_help_panel=_READING)]
Roles = Annotated[
    list[str] | None, Option("--role", metavar="NAME=ROLE", help="Correct a role.", rich_help_panel=_READING)
]
UnitsOption = Annotated[
    list[str] | None, Option("--unit", metavar="NAME=UNIT", help="Correct a unit.", rich_help_panel=_READING)
]
KeepFar = Annotated[
    bool, Option("--keep-far-dates", help="Read rows whose year looks mistyped.", rich_help_panel=_READING)
]
KeepFiller = Annotated[
    bool, Option("--keep-filler", help="Read zero rows, copied rows and placeholders.", rich_help_panel=_READING)
]
MappingFile = Annotated[
    Path | None,
    Option("--mapping", metavar="FILE", help="Markings and other corrections, as JSON.", rich_help_panel=_READING),
]
Encoding = Annotated[str, Option(metavar="NAME", help="Of text files, such as gbk.", rich_help_panel=_READING)]
Separator = Annotated[str, Option(metavar="MARK", help="One character, tab or space.", rich_help_panel=_READING)]
Hidden = Annotated[
    bool | None, Option("--read-hidden/--skip-hidden", help="What to do with hidden sheets.", rich_help_panel=_READING)
]
Repeats = Annotated[
    Literal["series", "rounds", "last"] | None,
    Option(help="What rows are that share a date and disagree.", rich_help_panel=_READING),
]


def day(moment: datetime | None) -> date | None:
    return moment.date() if moment else None


def setting_pairs(texts: Sequence[str] | None) -> dict[str, Any]:
    """A setting's value may hold an equals sign, as a series' name may."""
    return pairs(texts, str.partition)


def pairs(texts: Sequence[str] | None, split: Callable[[str, str], tuple[str, ...]] = str.rpartition) -> dict[str, Any]:
    values: dict[str, Any] = {}
    for text in texts or ():
        name, equals, value = split(text, "=")
        if not equals or not name:
            raise CrestlineError(msg("Write {text} as NAME=VALUE.", text=text))
        values[name] = value
    return values


def only_given(options: dict[str, Any]) -> dict[str, Any]:
    """Without the options that were left out. False and 0 are answers too."""
    return {name: value for name, value in options.items() if value is not None}


def mapping_changes(context: Context) -> dict[str, Any]:
    """The changes to a Mapping that a command's reading options ask for. An option overrides the mapping file.

    Every command that reads files declares all of those options, under the names used here.
    """
    given = context.params
    file = given["mapping_file"]
    filed = load_mapping(Path(file)).model_dump(exclude_defaults=True) if file is not None else {}
    answers = {
        "day_first": given["day_first"],
        "year_first": given["year_first"],
        "decimal_comma": given["decimal_comma"],
        "first_day": day(given["first_day"]),
        "hidden_sheets": given["hidden_sheets"],
        "repeats": given["repeats"],
    }
    additions = {
        "roles": filed.get("roles", {}) | pairs(given["roles"]),
        "units": filed.get("units", {}) | pairs(given["units"]),
        "keep_far_dates": given["keep_far_dates"],
        "keep_filler": given["keep_filler"],
        "encoding": given["encoding"],
        "separator": given["separator"],
    }
    added = {name: value for name, value in additions.items() if value}
    return filed | only_given(answers) | added


def _table_file(path: Path | None) -> Path | None:
    if path:
        check_suffix(path, plain_tables.SUFFIXES)
        check_writable(path)
    return path


TableOut = Annotated[
    Path | None, Option("--out", metavar="FILE", callback=_table_file, help="A .csv or .xlsx file for Excel.")
]


@dataclass
class Session:
    """The open project, and its file if it has one."""

    project: Project
    file: ProjectFile | None

    def keep(self, project: Project) -> None:
        self.project = project
        if self.file:
            self.file.save(project)


def named_points(site: Site, names: list[str] | None) -> Sequence[Point]:
    """Those of `--point`, or all."""
    return [site.point(name) for name in names] if names else site.points


def mention_skipped(read: Project | Imported) -> None:
    if read.skipped or read.notices:
        text = msg(
            "Cells skipped: {cells}; notes: {notes}. crestline inspect lists them.",
            cells=sum(entry.count for entry in read.skipped),
            notes=len(read.notices),
        )
        print(text, file=sys.stderr)
    for notice in read.notices[:MOST_NOTICES]:  # a reading that was left out could hide an alarm
        print(f"{notice.source} {notice.cells or ''}: {notice.text}", file=sys.stderr)


def require_project(project: Path) -> None:
    if not is_project(project):
        raise CrestlineError(msg("Name the project first; its name ends in {suffix}.", suffix=SUFFIX))


def session(files: list[Path], mapping: dict[str, Any], kind: Kind | None = None, save: Path | None = None) -> Session:
    if save and (save.exists() or not is_project(save)):
        raise CrestlineError(msg("--save needs a new file whose name ends in {suffix}.", suffix=SUFFIX))
    project, file = open_project(files, Mapping().changed(mapping))
    if file and mapping:
        raise CrestlineError(msg("Options for reading files do not apply to a project, which is read already."))
    if kind and kind != project.site.kind:
        site = edits.set_kind(project.site, kind) if file else replace(project.site, kind=kind)
        project = project.with_site(site)
    if not file:
        mention_skipped(project)
    opened = Session(project, ProjectFile(save) if save else file)
    if save:
        opened.keep(project)
    return opened


def opened_project(project: Path) -> Session:
    require_project(project)
    return session([project], {})


@contextmanager
def running(jobs: int | None, cluster: str | None = None, *, light: bool = False) -> Iterator[Job]:
    """A job that reports on stderr. A `light` one is done before workers could start."""
    last_shown = monotonic()

    def show(progress: Progress) -> None:
        nonlocal last_shown
        if monotonic() - last_shown > _PROGRESS_INTERVAL:
            last_shown = monotonic()
            print(f"{progress.fraction:4.0%} {progress.text}", file=sys.stderr, flush=True)

    in_this_process = jobs == 1 or (light and jobs is None)
    if in_this_process and not cluster:
        yield Job(show)
        return
    from crestline.cluster import Cluster

    with Cluster(cluster) if cluster else Workers(jobs) as pool:
        yield Job(show, workers=pool)
