"""Pit checks: the designer's limits on value and rate."""

from dataclasses import replace

from crestline.i18n import msg
from crestline.monitoring.movement import concluded, has_bounds, latest, limits_for, staleness
from crestline.monitoring.results import Assessment, Finding, Status
from crestline.settings.checks import Checks
from crestline.site import Point
from crestline.statistics.record import Record


def assess_pit(point: Point, record: Record, as_of: float, checks: Checks) -> Assessment:
    limits = limits_for(point, checks)
    found, unknown = latest(point, record, limits), None
    if limits is None or not has_bounds(limits):
        unknown = msg("No limit is set for this point.")
    elif limits.rate is not None and found.rate is None:
        unknown = msg("A rate needs two readings.")
    if unknown:
        found = replace(found, findings=(*found.findings, Finding(Status.NOT_ASSESSED, unknown)))
    return concluded(found, staleness(record, as_of, checks), Finding(Status.NORMAL, msg("Within its limits.")))
