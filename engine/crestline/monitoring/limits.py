"""The designer's limits that hold for each point: inherited field by field, and in the point's own unit."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from typing import Any

from crestline import units
from crestline.i18n import Message, msg
from crestline.monitoring.results import PointLimits
from crestline.settings.checks import BOUNDS, Checks, Limits
from crestline.site import Point, Quantity, Site

# A bare number that is usual in millimetres, but would allow this much in a coarser unit, is probably not in that unit.
UNLIKELY_MILLIMETRES = {"size": 100.0, "rate": 10.0}
USUAL_FROM = {"size": 1.0, "rate": 0.5}

_FIELDS = tuple(name for name in Limits.model_fields if name != "unit")


@dataclass(frozen=True)
class Applied:
    limits: PointLimits | None  # None if no bound holds for the point
    refusal: Message | None = None  # why a bound that is meant for it cannot be applied


def _sources(point: Point, checks: Checks) -> dict[str, str]:
    """For each field that is set, the key of the nearest limits that set it: the point's, its group's, or *."""
    sources: dict[str, str] = {}
    for key in ("*", point.group, point.label):
        if limits := checks.limits.get(key):
            sources |= {name: key for name in _FIELDS if getattr(limits, name) is not None}
    return sources


def usual_unit(counts: Counter[str]) -> str:
    """That in which a limit without one is meant, given how many of its points have each."""
    return "mm" if "mm" in counts else counts.most_common(1)[0][0]


def applied_limits(site: Site, checks: Checks) -> dict[str, Applied]:
    """By point id."""
    sources = {point.id: _sources(point, checks) for point in site.points}
    served: dict[str, Counter[str]] = defaultdict(Counter)
    for point in site.points:
        for key in {key for name, key in sources[point.id].items() if name in BOUNDS and point.unit}:
            served[key][point.unit] += 1
    implied = {key: usual_unit(counts) for key, counts in served.items()}
    return {point.id: _applied(point, checks, sources[point.id], implied) for point in site.points}


def _applied(point: Point, checks: Checks, sources: dict[str, str], implied: dict[str, str]) -> Applied:
    """`implied` gives, for limits with no unit, the unit of most of the points that they serve."""
    values: dict[str, Any] = {}
    refusal = None
    for name, key in sources.items():
        limits = checks.limits[key]
        value = getattr(limits, name)
        if name not in BOUNDS:
            values[name] = value
        elif not limits.unit:
            doubt = _doubt(point, name, value, implied.get(key, ""))
            values |= {} if doubt else {name: value}
            refusal = refusal or doubt
        elif not point.unit:
            refusal = msg("Its limit is in {unit}, but its readings have no unit. Give theirs.", unit=limits.unit)
        elif (factor := units.factor(limits.unit, point.unit)) is not None:
            values[name] = value * factor
        elif key == point.label:  # a wider limit on another quantity is simply not this point's
            refusal = msg(
                "Its limit in {unit} cannot be applied to readings in {own}.", unit=limits.unit, own=point.unit
            )
    return Applied(PointLimits(**values) if values.keys() & BOUNDS else None, refusal)


def _doubt(point: Point, name: str, value: float, implied: str) -> Message | None:
    """Why a bound with no unit may not be in the point's own."""
    millimetres = units.factor(point.unit, "mm") or 1.0
    mixed = point.unit and units.factor(implied, point.unit) != 1
    unlikely = (
        point.quantity == Quantity.DISPLACEMENT
        and millimetres > 1
        and name in USUAL_FROM
        and value >= USUAL_FROM[name]
        and value * millimetres >= UNLIKELY_MILLIMETRES[name]
    )
    if not (mixed or unlikely):
        return None
    return msg("The limit {value} has no unit, and may not be in {own}. Give its unit.", value=value, own=point.unit)
