"""`alarms` and `acknowledge`."""

from datetime import datetime
from typing import Annotated

from typer import Option

from crestline.cli.options import Lang, ProjectPath, day_option, opened_project
from crestline.cli.output import print_csv
from crestline.errors import CrestlineError
from crestline.i18n import msg, set_language, speaking, tr
from crestline.monitoring.history import with_unraised
from crestline.monitoring.results import Episode, Handling
from crestline.presentation.formats import sentences
from crestline.site import Site

_HEADER = (
    "point",
    "rule",
    "start",
    "peak_time",
    "peak",
    "unit",
    "end",
    "ongoing",
    "handling",
    "name",
    "note",
    "reason",
)


def _row(episode: Episode) -> tuple[object, ...]:
    signature = episode.signatures[-1] if episode.signatures else None
    return (
        episode.label,
        episode.rule.value,
        episode.start,
        episode.peak_time,
        episode.peak,
        episode.unit,
        episode.end,
        int(episode.ongoing),
        episode.handling.value,
        signature.name if signature else "",
        signature.note if signature else "",
        sentences(episode.reasons),
    )


def _point_ids(site: Site, names: list[str]) -> set[str]:
    """A name is that of a group or, failing that, of a point."""
    ids = set()
    for name in names:
        members = {point.id for point in site.points if point.group == name}
        ids |= members or {site.point(name).id}
    return ids


def alarms(project: ProjectPath, lang: Lang = "en") -> None:
    """Print the episodes that the project's checks have found, as CSV."""
    set_language(lang)
    opened = opened_project(project).project
    with speaking("en"):
        print_csv(_HEADER, map(_row, with_unraised(opened.episodes, opened.overview)))


def acknowledge(
    project: ProjectPath,
    name: Annotated[str, Option(help="Who signs.")],
    note: Annotated[str, Option(help="What was found or done.")],
    point: Annotated[list[str] | None, Option(metavar="NAME", help="Repeatable: a point or a group.")] = None,
    every: Annotated[bool, Option("--all", help="The episodes of every point.")] = False,
    start: Annotated[datetime | None, day_option("Only the episodes that began on this day.")] = None,
    close: Annotated[bool, Option("--close", help="Close them as dealt with.")] = False,
    lang: Lang = "en",
) -> None:
    """Acknowledge or close the episodes that the project's checks have raised."""
    set_language(lang)
    if bool(point) == every:
        raise CrestlineError(msg("Give either --point or --all."))
    opened = opened_project(project)
    ids = _point_ids(opened.project.site, point or [])
    waiting = (Handling.OPEN, Handling.ACKNOWLEDGED) if close else (Handling.OPEN,)
    chosen = [
        episode
        for episode in opened.project.episodes
        if episode.handling in waiting
        and (every or episode.point_id in ids)
        and (start is None or episode.start.date() == start.date())
    ]
    if not chosen:
        raise CrestlineError(msg("No such episode is waiting. crestline alarms lists those that a check has found."))
    opened.keep(opened.project.acknowledged(chosen, name, note, close))
    for episode in chosen:
        reason = sentences(episode.reasons)
        print(tr("{point}, from {date}: {reason}", point=episode.label, date=episode.start, reason=reason))
    print(tr("Episodes closed: {n}.", n=len(chosen)) if close else tr("Episodes acknowledged: {n}.", n=len(chosen)))
