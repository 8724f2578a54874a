"""Readings along the dam by chainage, up a block by elevation, and down a borehole by depth."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from crestline.arrays import Floats, Times
from crestline.measures import axis_of
from crestline.site import Point, Site

_FEWEST_PLACES = 3  # that make a profile
_ELEVATION_JUMP = 5  # metres; a larger one parts two lines, such as crest and gallery


@dataclass(frozen=True, eq=False)
class Alignment:
    """Points of one group that lie along one line, in order."""

    group: str
    axis: Literal["chainage", "elevation", "depth"]
    points: tuple[Point, ...]
    positions: Floats
    elevation: float | None = None  # where the group has lines at several
    block: str = ""  # of a deflection line


def alignments(points: Iterable[Point]) -> list[Alignment]:
    """Every line of at least three places. Points of another unit, quantity or direction are never joined."""
    alike: dict[tuple[object, ...], list[Point]] = defaultdict(list)
    for point in points:
        if point.depth is not None or point.chainage is not None:
            channel = axis_of(point) if point.depth is None else None
            alike[point.group, point.depth is None, point.unit, point.quantity, point.positive, channel].append(point)
    lines = []
    for members in alike.values():
        axis: Literal["chainage", "depth"] = "chainage" if members[0].depth is None else "depth"
        by_elevation = _by_elevation(members) if axis == "chainage" else {None: members}
        for elevation, on_line in by_elevation.items():
            ordered = tuple(sorted(on_line, key=lambda point: getattr(point, axis)))
            positions = np.array([getattr(point, axis) for point in ordered], float)
            if len(set(positions)) >= _FEWEST_PLACES:
                lines.append(Alignment(ordered[0].group, axis, ordered, positions, elevation))
    return lines


def deflection_lines(points: Iterable[Point]) -> list[Alignment]:
    """For each block, the points of one channel that stand above one another. A chainage stands in for a block."""
    alike: dict[tuple[object, ...], list[Point]] = defaultdict(list)
    for point in points:
        block = point.block or point.location or ("" if point.chainage is None else f"{point.chainage:g} m")
        if block and point.elevation is not None and point.depth is None:
            alike[block, point.group, point.unit, point.quantity, point.positive, axis_of(point)].append(point)
    lines = []
    for key, members in alike.items():
        ordered = tuple(sorted(members, key=lambda point: point.elevation or 0))
        positions = np.array([point.elevation for point in ordered], float)
        if np.ptp(positions) > _ELEVATION_JUMP:
            lines.append(Alignment(ordered[0].group, "elevation", ordered, positions, block=str(key[0])))
    return lines


def _by_elevation(points: list[Point]) -> dict[float | None, list[Point]]:
    """The points of each line, under its highest elevation. A new line starts wherever the elevations jump."""
    highest_first = sorted(points, key=lambda point: np.inf if point.elevation is None else -point.elevation)
    lines: dict[float | None, list[Point]] = {}
    line_elevation = None
    previous_elevation = np.inf
    for point in highest_first:
        if point.elevation is None or previous_elevation - point.elevation > _ELEVATION_JUMP:
            line_elevation = point.elevation
        previous_elevation = point.elevation or 0.0
        lines.setdefault(line_elevation, []).append(point)
    return lines if len(lines) > 1 else {None: points}


def survey_days(site: Site, line: Alignment) -> Times:
    """The days on which at least half of the line was read."""
    read = [np.unique(site.accepted(point).times.astype("datetime64[D]")) for point in line.points]
    days, counts = np.unique(np.concatenate(read), return_counts=True)
    return days[2 * counts >= len(line.points)].astype("datetime64[s]")


def spread_out(days: Times, count: int = 5) -> Times:
    """The last of `days`, and others evenly spaced before it."""
    places = np.linspace(len(days) - 1, 0, min(count, len(days)))
    return np.unique(days[places.round().astype(int)])


def profiles(site: Site, line: Alignment, days: Times | Sequence[np.datetime64]) -> Floats:
    """A row per day: each point's last accepted reading of that day, or NaN. Nothing is interpolated."""
    wanted = np.asarray(days, "datetime64[D]")
    values = np.full((len(wanted), len(line.points)), np.nan)
    for column, point in enumerate(line.points):
        readings = site.accepted(point)
        if len(readings):
            read = readings.times.astype("datetime64[D]")
            last = np.searchsorted(read, wanted, "right") - 1
            values[:, column] = np.where(read[last] == wanted, readings.values[last], np.nan)
    return values
