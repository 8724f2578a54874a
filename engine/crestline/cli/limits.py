"""The `--limit` option."""

import re
from typing import Annotated, Any

from typer import Option

from crestline import units
from crestline.cli.options import pairs
from crestline.errors import CrestlineError
from crestline.i18n import msg
from crestline.settings.checks import BOUNDS, Limits
from crestline.site import Site

LimitOptions = Annotated[
    list[str] | None,
    Option(
        "--limit",
        metavar="[GROUP:]size=30mm,rate=2mm",
        help="Repeatable: the designer's limits for a point, a group or all. A rate is per day.",
    ),
]
_WITH_UNIT = re.compile(r"((?>[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?))\s*([^\d\s.].*)")


def with_limits(limits: dict[str, Limits], site: Site, texts: list[str] | None) -> dict[str, Limits]:
    limits = dict(limits)
    for text in texts or ():
        target, _, values = text.rpartition(":")
        if target not in ("", "*", *(point.group for point in site.points)):
            target = site.point(target).label
        limits[target or "*"] = _changed(limits.get(target or "*", Limits()), pairs(values.split(",")))
    return limits


def _changed(limits: Limits, changes: dict[str, Any]) -> Limits:
    """A bound that is written with a unit is converted to the unit that these limits have, or else gives them one."""
    unit = changes.setdefault("unit", limits.unit)
    for name in [name for name in changes if name in BOUNDS]:
        if written := _WITH_UNIT.fullmatch(changes[name]):
            own = re.sub("/(?:d|day|天|日)$", "", written[2]) if name == "rate" else written[2]
            if "/" in own and units.is_length(own.partition("/")[0]):
                raise CrestlineError(msg("Give {limit} as a rate per day.", limit=f"{name}={changes[name]}"))
            changes["unit"] = unit = unit or own
            if (factor := units.factor(own, unit)) is None:
                raise CrestlineError(msg("A limit in {own} cannot be converted to {unit}.", own=own, unit=unit))
            changes[name] = written[1] if factor == 1 else float(written[1]) * factor
    return limits.changed(changes)
