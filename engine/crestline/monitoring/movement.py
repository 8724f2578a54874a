"""What any point's latest reading says without a model: change, rate, the designer's limits, and staleness."""

from dataclasses import replace
from datetime import date, timedelta

import numpy as np
from scipy.special import stdtrit

from crestline.arrays import Floats, to_times
from crestline.i18n import msg
from crestline.monitoring.results import Assessment, Finding, Reach, Status
from crestline.settings.checks import Checks, Limits
from crestline.site import Kind, Point
from crestline.statistics.record import Record
from crestline.units import Amount

SHORTEST_STALE = {Kind.DAM: 10.0, Kind.PIT: 3.0}  # days
RATE_SPAN = 0.9  # days; a logger's rate is taken over about a day, not between two minutes
TREND_READINGS = 8
FURTHEST_REACH = 365  # days


def limits_for(point: Point, checks: Checks) -> Limits | None:
    return next((checks.limits[key] for key in (point.label, point.group, "*") if key in checks.limits), None)


def has_bounds(limits: Limits | None) -> bool:
    return limits is not None and any(v is not None for v in (limits.upper, limits.lower, limits.size, limits.rate))


def rates(record: Record) -> Floats:
    """Per day of real elapsed time, for each reading but the first."""
    before = np.searchsorted(record.days, record.days[1:] - RATE_SPAN, "right") - 1
    before = np.maximum(before, 0)
    return np.asarray((record.values[1:] - record.values[before]) / (record.days[1:] - record.days[before]))


def latest(point: Point, record: Record, limits: Limits | None) -> Assessment:
    """The figures, with the findings of the designer's limits if there are any."""
    found = Assessment(
        point_id=point.id, label=point.label, group=point.group, unit=point.unit, findings=(), limits=limits
    )
    if not len(record):
        return found
    value, initial = float(record.values[-1]), float(record.values[0]) if limits and limits.from_first else 0.0
    time = to_times(record.days[-1:])[0].item()
    found = replace(found, time=time, value=value, initial=initial, cumulative=value - initial)
    if len(record) > 1:
        found = replace(found, change=value - float(record.values[-2]), rate=float(rates(record)[-1]))
    if limits is None:
        return found
    checked = [
        *_value_findings(value - initial, limits, point.unit),
        *_rate_findings(rates(record), limits, point.unit),
    ]
    findings = tuple(finding for _, finding in checked if finding)
    severity = max((share for share, _ in checked), default=0.0)
    return replace(found, findings=findings, severity=severity, reach=_reach(record, initial, limits, time.date()))


def _bounds(limits: Limits) -> list[tuple[int, float]]:
    """Each limit on the value, with the direction in which it is passed."""
    signs = {"both": (1, -1), "positive": (1,), "negative": (-1,)}[limits.adverse]
    sized = [(sign, sign * limits.size) for sign in signs] if limits.size else []
    return sized + [(sign, bound) for sign, bound in ((1, limits.upper), (-1, limits.lower)) if bound is not None]


def _value_findings(value: float, limits: Limits, unit: str) -> list[tuple[float, Finding | None]]:
    checked: list[tuple[float, Finding | None]] = []
    for sign, bound in _bounds(limits):
        # Shares count from zero or, where a range does not span zero, from its middle.
        origin = 0.0
        if limits.upper is not None and limits.lower is not None and not limits.lower < 0 < limits.upper:
            origin = (limits.upper + limits.lower) / 2
        room = sign * (bound - origin)
        share = sign * (value - origin) / room if room > 0 else 0.0
        values, finding = {"value": Amount(value, unit), "limit": Amount(bound, unit)}, None
        if sign * (value - bound) >= -1e-9:
            share, finding = (
                max(share, 1),
                Finding(Status.ALARM, msg("{value} has reached the limit of {limit}.", **values)),
            )
        elif share >= limits.warning - 1e-9:
            text = msg("{value} is {share} % of the way to the limit of {limit}.", share=int(100 * share), **values)
            finding = Finding(Status.WATCH, text)
        checked.append((share, finding))
    return checked


def _rate_findings(per_day: Floats, limits: Limits, unit: str) -> list[tuple[float, Finding | None]]:
    if limits.rate is None or not len(per_day):
        return []
    sign = {"both": np.sign(per_day[-1]), "positive": 1, "negative": -1}[limits.adverse]
    shares = sign * per_day / limits.rate + 1e-9
    values = {
        "rate": Amount(per_day[-1], unit),
        "limit": Amount(limits.rate, unit),
        "share": round(100 * limits.warning),
    }
    finding = None
    if shares[-1] >= 1:
        finding = Finding(Status.ALARM, msg("The rate of {rate} a day has reached the limit of {limit}.", **values))
    elif len(shares) >= limits.persistence and shares[-limits.persistence :].min() >= limits.warning:
        text = msg("The rate has been above {share} % of its limit for {n} readings.", n=limits.persistence, **values)
        finding = Finding(Status.ALARM, text)
    elif shares[-1] >= limits.warning:
        finding = Finding(
            Status.WATCH, msg("The rate of {rate} a day is above {share} % of the limit of {limit}.", **values)
        )
    return [(float(shares[-1]), finding)]


def _reach(record: Record, initial: float, limits: Limits, today: date) -> Reach | None:
    """From the 90 % interval of the slope of the last readings, carried on undiminished."""
    recent = record[min(max(len(record) - TREND_READINGS, 0), int(np.searchsorted(record.days, record.days[-1] - 5))) :]
    if len(recent) < 4:
        return None
    t = recent.days - recent.days.mean()
    slope = t @ recent.values / (t @ t)
    scatter = np.sum((recent.values - recent.values.mean() - slope * t) ** 2) / (len(t) - 2)
    margin = stdtrit(len(t) - 2, 0.95) * np.sqrt(scatter / (t @ t))
    gaps = [sign * (bound - (record.values[-1] - initial)) for sign, bound in _bounds(limits) if sign * slope > 0]
    if not gaps or not 0 < min(gaps) <= FURTHEST_REACH * (abs(slope) + margin):
        return None
    slowest, gap = abs(slope) - margin, min(gaps)
    last = today + timedelta(int(np.ceil(gap / slowest))) if gap <= 10 * FURTHEST_REACH * slowest else None
    return Reach(today + timedelta(int(gap / (abs(slope) + margin))), last)


def staleness(record: Record, as_of: float, checks: Checks) -> Finding | None:
    if not len(record):
        return Finding(Status.NOT_ASSESSED, msg("There is no reading."))
    recent = record[-11:]
    usual = 0.0
    if len(recent) > 1:  # a longer last interval may be a new schedule, up to a monthly one
        usual = max(recent.interval, min(float(np.diff(recent.days)[-1]), 31) / 2)
    age = as_of - record.days[-1]
    if age <= max(checks.stale_after * usual, SHORTEST_STALE[record.kind]):
        return None
    return Finding(Status.NOT_ASSESSED, msg("The latest reading is {days} days old.", days=int(age)))


def concluded(found: Assessment, stale: Finding | None, normal: Finding) -> Assessment:
    """Order the findings. An old reading keeps its alarm, but says nothing else about today."""
    findings = list(found.findings)
    if stale:
        findings = [*(finding for finding in findings if finding.status == Status.ALARM), stale]
    findings.sort(key=lambda finding: list(Status).index(finding.status))
    return replace(found, findings=tuple(findings) or (normal,))
