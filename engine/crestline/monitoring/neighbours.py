"""Whether the points around one moved too, which tells a structural movement from an instrument fault."""

from collections import defaultdict
from dataclasses import replace
from datetime import timedelta

import numpy as np

from crestline.i18n import msg
from crestline.measures import axis_of, measures_of
from crestline.monitoring.results import Assessment, Status
from crestline.site import Point, Site

COUNT = 4
LONGEST_ROUND = 3.0  # days that one round of a site may take
DEPARTS = 2.0  # standard deviations
FOLLOWS = 0.5  # of the point's own movement


def _channel(point: Point) -> tuple[object, ...]:
    """Points with one channel measure the same thing, in the same direction."""
    return point.group, point.quantity, point.unit, point.positive, measures_of(point)[0], axis_of(point)


def _nearest(alike: list[Point], point: Point) -> list[Point]:
    place = alike.index(point)

    def distance(entry: tuple[int, Point]) -> tuple[float, int]:
        pairs = [(getattr(point, name), getattr(entry[1], name)) for name in ("chainage", "elevation", "depth")]
        known = [(a - b) ** 2 for a, b in pairs if a is not None and b is not None]
        return sum(known) if known else np.inf, abs(entry[0] - place)

    return [p for _, p in sorted(enumerate(alike), key=distance) if p is not point][:COUNT]


def neighbours_of(site: Site, point: Point) -> list[Point]:
    """The nearest points of its group and channel: by position if known, else by column."""
    return _nearest([p for p in site.points if p.group == point.group and _channel(p) == _channel(point)], point)


def _moved(mine: Assessment, other: Assessment, slack: timedelta) -> bool | None:
    """None if the other point cannot say. It must have been read within `slack` of this one."""
    if not (mine.time and other.time) or other.unread or abs(mine.time - other.time) > slack:
        return None
    if mine.trace:
        if other.trace is None or other.expected is None or mine.expected is None:
            return None
        return bool(other.trace.standardised[-1] * np.sign(mine.trace.standardised[-1]) > DEPARTS)
    by_rate = mine.limits and mine.limits.rate and abs(mine.rate or 0) >= mine.limits.warning * mine.limits.rate
    own, theirs = (mine.rate, other.rate) if by_rate else (mine.cumulative, other.cumulative)
    return None if not own or theirs is None else theirs / own > FOLLOWS


def _slack(point: Point, mine: Assessment) -> timedelta:
    """A neighbour read nearer to the point's reading before than to its latest saw nothing of what happened since."""
    times = point.readings.times[point.readings.times <= np.datetime64(mine.time)]
    interval = (times[-1] - times[-2]) / np.timedelta64(1, "D") if len(times) > 1 else 1.0
    return timedelta(min(0.49 * float(interval), LONGEST_ROUND))


def with_neighbours(site: Site, assessments: list[Assessment]) -> list[Assessment]:
    by_id = {assessment.point_id: assessment for assessment in assessments}
    channels = defaultdict(list)
    for point in site.points:
        channels[_channel(point)].append(point)

    def told(mine: Assessment) -> Assessment:
        departs = mine.trace is None or abs(mine.trace.standardised[-1]) > DEPARTS
        flagged = mine.status == Status.ALARM or (mine.status == Status.WATCH and departs)
        if not flagged or mine.unread or mine.time is None:
            return mine
        point = site.point(mine.point_id)
        slack = _slack(point, mine)
        answers = {p.label: _moved(mine, by_id[p.id], slack) for p in _nearest(channels[_channel(point)], point)}
        moved = [label for label, answer in answers.items() if answer is True]
        still = [label for label, answer in answers.items() if answer is False]
        if moved:
            text = msg("{points} moved too, which suggests a real movement.", points=", ".join(moved))
        elif still:
            text = msg(
                "{points} did not move with it: check the instrument, or look for a local cause.",
                points=", ".join(still),
            )
        else:
            text = msg("No neighbouring point was read at the same time.")
        return replace(mine, neighbours=text)

    return [told(assessment) for assessment in assessments]
