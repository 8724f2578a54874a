"""The options that set reference periods."""

from datetime import datetime
from typing import Annotated

from typer import Option

from crestline.cli.options import day_option, pairs
from crestline.errors import CrestlineError
from crestline.i18n import msg
from crestline.settings.checks import Reference
from crestline.site import Site

ReferenceFrom = Annotated[datetime | None, day_option("By default the project's, else chosen for each point.")]
ReferenceUntil = Annotated[
    datetime | None, day_option("By default the project's, else a year before the latest reading.")
]
ReferenceOptions = Annotated[
    list[str] | None,
    Option(
        "--reference",
        metavar="POINT:start=DATE,until=DATE",
        help="Repeatable: the reference period of a point or a group.",
    ),
]


def with_references(references: dict[str, Reference], site: Site, texts: list[str] | None) -> dict[str, Reference]:
    references = dict(references)
    for text in texts or ():
        target, _, values = text.rpartition(":")
        if not target:
            raise CrestlineError(msg("Name a point or a group before the colon in --reference {text}.", text=text))
        if target not in (point.group for point in site.points):
            target = site.point(target).label
        references[target] = references.get(target, Reference()).changed(pairs(values.split(",")))
    return references
