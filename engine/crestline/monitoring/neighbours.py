"""Whether the points around one moved too, which tells a structural movement from an instrument fault."""

from dataclasses import replace

import numpy as np

from crestline.i18n import msg
from crestline.monitoring.results import Assessment, Status
from crestline.site import Point, Site

COUNT = 4
SAME_ROUND = 7  # days


def neighbours_of(site: Site, point: Point) -> list[Point]:
    """The nearest points of its group that measure the same thing: by position if known, else by column."""
    alike = [
        p for p in site.points if (p.group, p.quantity, p.positive) == (point.group, point.quantity, point.positive)
    ]
    place = alike.index(point)

    def distance(entry: tuple[int, Point]) -> tuple[float, int]:
        pairs = [(getattr(point, name), getattr(entry[1], name)) for name in ("chainage", "elevation", "depth")]
        known = [(a - b) ** 2 for a, b in pairs if a is not None and b is not None]
        return sum(known) if known else np.inf, abs(entry[0] - place)

    return [p for _, p in sorted(enumerate(alike), key=distance) if p is not point][:COUNT]


def _moved(mine: Assessment, other: Assessment) -> bool | None:
    """None if the other point cannot say."""
    if not (mine.time and other.time) or abs((mine.time - other.time).days) > SAME_ROUND:
        return None
    if mine.trace:
        if other.trace is None or other.expected is None or mine.expected is None:
            return None
        own, z = mine.trace.standardised[-1], other.trace.standardised[-1]
        return bool(z * np.sign(own) > 2)
    by_rate = mine.limits and mine.limits.rate and abs(mine.rate or 0) >= mine.limits.warning * mine.limits.rate
    a, b = (mine.rate, other.rate) if by_rate else (mine.cumulative, other.cumulative)
    return None if not a or b is None else b / a > 0.5


def with_neighbours(site: Site, assessments: list[Assessment]) -> list[Assessment]:
    by_id = {assessment.point_id: assessment for assessment in assessments}

    def told(mine: Assessment) -> Assessment:
        departs = mine.trace is None or abs(mine.trace.standardised[-1]) > 2
        if mine.status != Status.ALARM and not (mine.status == Status.WATCH and departs):
            return mine
        answers = {
            p.label: _moved(mine, by_id[p.id]) for p in neighbours_of(site, site.point(mine.point_id)) if p.id in by_id
        }
        moved, still = ([label for label, answer in answers.items() if answer is side] for side in (True, False))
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
