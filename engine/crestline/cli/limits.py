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
# A number, which gives up none of its digits or its exponent to the unit, and then a unit.
_WITH_UNIT = re.compile(r"((?>[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?))\s*([^\d\s.].*)")


def with_limits(limits: dict[str, Limits], site: Site, texts: list[str] | None) -> dict[str, Limits]:
    limits = dict(limits)
    for text in texts or ():
        target, _, values = text.rpartition(":")
        if target not in ("", "*", *(point.group for point in site.points)):
            target = site.point(target).label
        target = target or "*"
        limits[target] = _changed(limits.get(target, Limits()), pairs(values.split(",")))
    return limits


def _changed(limits: Limits, changes: dict[str, Any]) -> Limits:
    """A bound that is written with a unit is converted to the unit that these limits have, or else gives them one."""
    unit = changes.get("unit", limits.unit)
    converted = {}
    for name, text in changes.items():
        written = _WITH_UNIT.fullmatch(text) if name in BOUNDS else None
        if written is None:
            continue
        number, own_unit = written.groups()
        if name == "rate":
            own_unit = re.sub("/(?:d|day|天|日)$", "", own_unit)
        numerator, per, _ = own_unit.partition("/")
        if per and units.is_length(numerator):
            raise CrestlineError(msg("Give {limit} as a rate per day.", limit=f"{name}={text}"))
        unit = unit or own_unit
        factor = units.factor(own_unit, unit)
        if factor is None:
            raise CrestlineError(msg("A limit in {own} cannot be converted to {unit}.", own=own_unit, unit=unit))
        converted[name] = number if factor == 1 else float(number) * factor
    return limits.changed(changes | converted | {"unit": unit})
