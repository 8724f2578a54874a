"""When a point may reach its limit, and how likely that is. Both are read off its forecast."""

from datetime import date, datetime, timedelta

import numpy as np

from crestline.arrays import Mask, time_of, to_days
from crestline.models.trend.outlook import FEWEST, Outlook, outlook
from crestline.monitoring.results import PointLimits, Reach
from crestline.site import Point, Site
from crestline.statistics.record import Record, record_of
from crestline.statistics.works import Works, works_of

LEADS = np.arange(1.0, 61)  # days ahead within which a date is given
WEEK = 7
TAIL = 0.025  # the chance beyond one edge of the band


def _record_until(site: Site, point: Point, until: datetime | None) -> tuple[Record, Works | None]:
    before = float(to_days(np.datetime64(until))) + 1e-6 if until else np.inf
    record, _ = record_of(site, point, {}, before)
    return record, works_of(site, point, record.days)


def outlook_for(site: Site, point: Point, until: datetime | None) -> Outlook | None:
    """From its readings up to that time."""
    record, works = _record_until(site, point, until)
    return outlook(record.days, record.values, works) if len(record) >= FEWEST else None


def reach_for(site: Site, point: Point, limits: PointLimits | None, until: datetime | None = None) -> Reach | None:
    record, works = _record_until(site, point, until)
    initial = float(record.values[0]) if limits and limits.from_first and len(record) else 0.0
    return reach_of(record, limits, initial, works)


def reach_of(record: Record, limits: PointLimits | None, initial: float, works: Works | None) -> Reach | None:
    """From the day when the near edge of the 95 % band passes a limit, to the day when all of it has."""
    bounds = [(sign, initial + bound) for sign, bound in limits.bounds] if limits else []
    if not bounds or len(record) < FEWEST or any(sign * (record.values[-1] - bound) >= 0 for sign, bound in bounds):
        return None
    ahead = outlook(record.days, record.values, works).on(LEADS)
    today = time_of(record.days, -1).date()

    def first(passed: Mask) -> date | None:
        return today + timedelta(int(LEADS[passed.argmax()])) if passed.any() else None

    chances = np.max([ahead.chance_beyond(sign, bound) for sign, bound in bounds], axis=0)
    earliest = first(chances >= TAIL)
    if earliest is None:
        return None
    return Reach(earliest, first(chances >= 1 - TAIL), float(chances[:WEEK].max()), float(chances[: 2 * WEEK].max()))
