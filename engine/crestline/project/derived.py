"""Derived points: their readings are worked out anew from their sources' accepted readings after every change."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from crestline.arrays import Floats, to_days
from crestline.i18n import msg
from crestline.project.formulas import evaluated
from crestline.site import Formula, Load, Point, Readings, Series, Site, Source, Unread

SAME_SURVEY = 1.5  # days between two points' readings
LONGEST_BRIDGED = 10  # days between a load's readings
DIGITS = 10  # decimals, beyond which a result holds only the noise of binary arithmetic


def refreshed(site: Site) -> Site:
    """In the order of their definition, so that one may rest on an earlier one."""
    for point in [point for point in site.points if point.formula]:
        new = worked_out(site, point)
        is_same = np.array_equal(new.readings.times, point.readings.times) and new.unread == point.unread
        if not (is_same and np.array_equal(new.readings.values, point.readings.values)):
            site = replace(site, points=tuple(new if other is point else other for other in site.points))
    return site


def worked_out(site: Site, point: Point) -> Point:
    """At each reading of the first point in its formula at which all its sources are known."""
    assert point.formula
    sources = [site.series[key] for key in point.formula.sources]
    points = [source for source in sources if isinstance(source, Point)] or sources[:1]
    times = site.accepted(points[0]).times
    days = to_days(times)
    columns = np.array([_at(site.accepted(source), days, bridged=isinstance(source, Load)) for source in sources])
    known = np.isfinite(columns).all(0)
    values = np.round(evaluated(point.formula, list(columns[:, known])), DIGITS)
    readings = Readings(times[known], values)[np.isfinite(values)]
    return replace(point, readings=readings, unread=_unread(site, point.formula, points, readings))


def _at(readings: Readings, days: Floats, bridged: bool) -> Floats:
    """The reading of the same survey or, for a load, a line across a short gap. NaN where there is none."""
    if not len(readings) or not len(days):
        return np.full(len(days), np.nan)
    own = to_days(readings.times)
    nearest = np.searchsorted((own[1:] + own[:-1]) / 2, days)
    slack = SAME_SURVEY if bridged else _slack(days)
    values = np.where(abs(own[nearest] - days) <= slack, readings.values[nearest], np.nan)
    if bridged:
        gaps = np.diff(np.r_[-np.inf, own, np.inf])[np.searchsorted(own, days)]
        values = np.where(gaps <= LONGEST_BRIDGED, np.interp(days, own, readings.values), values)
    return values


def _unread(site: Site, formula: Formula, points: Sequence[Series], readings: Readings) -> tuple[Unread, ...]:
    """A source's newer entry that gave no value. While there is one, the derived point cannot be called normal."""
    newest = [site.accepted(point).times[-1:] for point in points]
    newest += [np.array([entry.time for entry in site.unread(point)[-1:]], "datetime64[s]") for point in points]
    times = np.concatenate(newest)
    days = to_days(readings.times)
    if not len(times) or (len(readings) and to_days(times.max()) <= days[-1] + _slack(days)):
        return ()
    reason = msg("a source has no reading of {date}, or the formula gives no number", date=times.max().item())
    return (Unread(times.max().item(), Source(""), "", formula.expression, reason),)


def _slack(days: Floats) -> float:
    """A reading that is nearer to another survey does not belong to this one."""
    return min(SAME_SURVEY, 0.49 * float(np.median(np.diff(days)))) if len(days) > 1 else SAME_SURVEY
