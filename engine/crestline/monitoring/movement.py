"""What a point's readings say without a model: change and rate."""

import numpy as np

from crestline.arrays import Floats, decimals_of, time_of
from crestline.monitoring.episodes import in_a_row
from crestline.monitoring.results import Assessment, PointLimits
from crestline.site import Point
from crestline.statistics.record import Record

RATE_SPAN = 0.9  # days; a logger's rate is taken over about a day, not between two minutes
UNTIMED_READINGS = 3  # in a row at midnight, which show that the time of day is not recorded


def rates(record: Record) -> Floats:
    """Per day, for each reading but the first.

    A rate is taken over the time since the last reading that is about a day old or older. What moved within the last
    day counts as a whole day's movement if that is more: a sudden move is not averaged away, and the survey noise
    between two close readings is not blown up.
    """
    days = record.days
    values = record.values
    now = np.arange(1, len(days))
    older = np.searchsorted(days, days[now] - RATE_SPAN, "right") - 1
    since = np.maximum(older, 0)
    elapsed = days[now] - days[since]
    # Readings with only a date were not made at midnight, so a timed one after them is whole days later.
    untimed = in_a_row(days % 1 == 0, UNTIMED_READINGS)[since]
    elapsed = np.where(untimed, np.maximum(np.floor(elapsed), 1), elapsed)
    per_day = np.where(older >= 0, (values[now] - values[since]) / elapsed, 0.0)
    for within in (older + 1, np.maximum(older + 1, now - 1)):  # the first and the last reading within that day
        moved = values[now] - values[within]
        per_day = np.where(abs(moved) > abs(per_day), moved, per_day)
    return np.asarray(per_day)


def figures(point: Point, record: Record, limits: PointLimits | None) -> Assessment:
    """The figures of the latest reading, with no findings yet."""
    if not len(record):
        return Assessment(
            point_id=point.id, label=point.label, group=point.group, unit=point.unit, findings=(), limits=limits
        )
    value = float(record.values[-1])
    initial = float(record.values[0]) if limits and limits.from_first else 0.0
    time = time_of(record.days, -1)
    return Assessment(
        point_id=point.id,
        label=point.label,
        group=point.group,
        unit=point.unit,
        findings=(),
        limits=limits,
        decimals=decimals_of(record.values, point.unit),
        time=time,
        value=value,
        initial=initial,
        cumulative=value - initial,
        change=value - float(record.values[-2]) if len(record) > 1 else None,
        rate=float(rates(record)[-1]) if len(record) > 1 else None,
    )
