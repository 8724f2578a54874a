"""Which points stand near each other. Each is compared with a bounded number, so the cost is linear in the points."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from crestline.measures import axis_of, measures_of
from crestline.site import Point, Site

NEAREST = 4
REACH = 16  # points on each side in a line, among which neighbours are sought
SMALL_SITE = 64  # points, all of which may be each other's witnesses
_COORDINATES = ("chainage", "elevation", "depth")


def _channel(point: Point) -> tuple[object, ...]:
    """Points with one channel measure the same thing, in the same direction."""
    return (
        point.group,
        bool(point.formula),
        point.quantity,
        point.unit,
        point.positive,
        measures_of(point)[0],
        axis_of(point),
    )


def _in_line(points: Sequence[Point]) -> list[Point]:
    """By position where that is known, and otherwise as their columns stand."""
    return sorted(points, key=lambda point: [getattr(point, name) or 0.0 for name in _COORDINATES])


def _around(line: Sequence[Point], place: int) -> list[Point]:
    """Nearest first."""
    point = line[place]

    def distance(other: int) -> tuple[float, int]:
        pairs = [(getattr(point, name), getattr(line[other], name)) for name in _COORDINATES]
        squares = [(mine - theirs) ** 2 for mine, theirs in pairs if mine is not None and theirs is not None]
        return sum(squares) if squares else np.inf, abs(other - place)

    within = range(max(place - REACH, 0), min(place + REACH + 1, len(line)))
    return [line[other] for other in sorted(within, key=distance) if other != place]


class Places:
    def __init__(self, site: Site) -> None:
        by_channel = defaultdict(list)
        for point in site.points:
            by_channel[_channel(point)].append(point)
        lines = [_in_line(points) for points in by_channel.values()]
        self._in_channel = {point.id: (line, place) for line in lines for place, point in enumerate(line)}
        self._site = _in_line(site.points)
        self._in_site = {point.id: place for place, point in enumerate(self._site)}

    def nearest(self, point_id: str) -> list[Point]:
        """Of its group and channel."""
        return _around(*self._in_channel[point_id])[:NEAREST]

    def candidates(self, point_id: str) -> list[str]:
        """The points that may move with it: those along its own line, and those of any kind that stand near it."""
        line, place = self._in_channel[point_id]
        if line[place].formula:  # it moves with its sources by construction, which proves nothing
            return []
        in_site = self._in_site[point_id]
        near = [
            *line[max(place - REACH, 0) : place + REACH + 1],
            *self._site[max(in_site - REACH, 0) : in_site + REACH + 1],
        ]
        near = self._site if len(self._site) <= SMALL_SITE else near
        return [key for key in dict.fromkeys(point.id for point in near if not point.formula) if key != point_id]
