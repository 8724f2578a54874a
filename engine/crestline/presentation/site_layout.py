"""Where each point stands in the picture of its site."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from crestline.arrays import Floats
from crestline.i18n import tr
from crestline.presentation.chart import Label
from crestline.site import Point, Site

MOST_NAMED = 8  # points of a row that stands on no structure
NAME_DROP = 0.45  # of a row's height
FEWEST_PLACED = 3  # points with a chainage and an elevation, for the structure to be drawn
ACROSS = 48  # cells of the grid on which a small site's points are kept apart
UP = 14
CROWDED = 150  # points, beyond which the grid grows finer
IN_A_ROW = 24  # points that have no place
TRAY_ROW = 0.06  # of a drawing's height


@dataclass(frozen=True, eq=False)
class Layout:
    """`x` and `y` run over the site's points."""

    x: Floats
    y: Floats
    cell: tuple[float, float]  # the room that one point takes, across and up
    body: tuple[Floats, Floats, Floats] | None = None  # the structure's outline: x, its foot and its top
    labels: tuple[Label, ...] = ()
    is_to_scale: bool = False  # x is the chainage and y the elevation


def layout_of(site: Site) -> Layout:
    """On the user's drawing; else by chainage and elevation; and in rows beneath, whatever has no place."""
    points = site.points
    fineness = max(np.sqrt(len(points) / CROWDED), 1.0)
    if site.drawing:
        places = site.drawing.places
        x, y = np.reshape([places.get(point.id, (np.nan, np.nan)) for point in points], (-1, 2)).T.copy()
        cell = (1 / ACROSS / fineness, TRAY_ROW / fineness)
        return Layout(x, y, cell, labels=_in_rows(points, x, y, (0, 1), 0, cell))
    x = np.array([point.chainage for point in points], float)
    y = np.array([point.elevation for point in points], float)
    placed = np.isfinite(x + y)
    if placed.sum() < FEWEST_PLACED or not np.ptp(x[placed]):
        x[:] = np.nan
        cell = (1 / ACROSS / fineness, 1.0)
        return Layout(x, y, cell, labels=_in_rows(points, x, y, (0, 1), 0, cell))

    span = (float(x[placed].min()), float(x[placed].max()))
    cell = ((span[1] - span[0]) / ACROSS / fineness, (float(np.ptp(y[placed])) or UP) / UP / fineness)
    x[~placed] = np.nan
    blocks = _block_labels(points, x, float(y[placed].max()) + 1.6 * cell[1])
    _keep_apart(x, y, cell)
    body = _outline(x[placed], y[placed], cell)
    rows = _in_rows(points, x, y, span, float(body[1].min()), cell)
    return Layout(x, y, cell, body, (*blocks, *rows), is_to_scale=bool(placed.all()))


def _keep_apart(x: Floats, y: Floats, cell: tuple[float, float]) -> None:
    """A point that would hide another goes to the first free place beneath it."""
    taken: dict[int, list[tuple[float, float]]] = {}
    for index in np.flatnonzero(np.isfinite(x)).tolist():
        across = x[index] / cell[0]
        near = [place for column in range(round(across) - 1, round(across) + 2) for place in taken.get(column, ())]
        for other in sorted((up for at, up in near if abs(at - across) < 1), reverse=True):
            if abs(other - y[index]) < 0.99 * cell[1]:
                y[index] = other - cell[1]
        taken.setdefault(round(across), []).append((across, y[index]))


def _outline(x: Floats, y: Floats, cell: tuple[float, float]) -> tuple[Floats, Floats, Floats]:
    """A level crest over a valley that falls from each bank to the lowest point."""
    along = np.unique(x)
    lowest = np.array([y[x == at].min() for at in along])
    corners: list[int] = []  # of the lower convex hull
    for index in range(len(along)):
        while len(corners) > 1 and lowest[corners[-1]] >= np.interp(
            along[corners[-1]], along[[corners[-2], index]], lowest[[corners[-2], index]]
        ):
            corners.pop()
        corners.append(index)
    top = y.max() + cell[1]
    edge = np.r_[along[0] - 2 * cell[0], along[corners], along[-1] + 2 * cell[0]]
    return edge, np.r_[top - cell[1], lowest[corners] - 1.5 * cell[1], top - cell[1]], np.full(len(edge), top)


def _block_labels(points: Sequence[Point], x: Floats, height: float) -> list[Label]:
    """Of the blocks, or the locations, that each lie at one stretch of the crest."""
    by_name: dict[str, list[float]] = {}
    for point, at in zip(points, x.tolist(), strict=True):
        if np.isfinite(at) and (name := point.block or point.location):
            by_name.setdefault(name, []).append(at)
    width = np.nanmax(x) - np.nanmin(x)
    middles = sorted((float(np.median(own)), name) for name, own in by_name.items() if np.ptp(own) < width / 4)
    labels: list[Label] = []
    for middle, name in middles:
        if not labels or middle - labels[-1].x > width / 12:
            labels.append(Label(middle, height, name))
    return labels


def _in_rows(
    points: Sequence[Point], x: Floats, y: Floats, span: tuple[float, float], top: float, cell: tuple[float, float]
) -> tuple[Label, ...]:
    """Gives a place to each point that lacks one: a row to a group, and a column to a borehole. Returns their names."""
    groups: dict[tuple[bool, str], list[int]] = {}
    for index in np.flatnonzero(np.isnan(x)).tolist():
        groups.setdefault((points[index].depth is not None, points[index].group), []).append(index)
    left, right = span
    in_a_row = max(IN_A_ROW, round((right - left) / cell[0] / 2))
    labels = []
    for (is_borehole, name), members in groups.items():
        if not is_borehole:
            members.sort(key=lambda index: points[index].chainage or 0)
            rows, places = np.divmod(np.arange(len(members)), in_a_row)
            labels.append(Label((left + right) / 2, top - cell[1], name or tr("Points with no place")))
            x[members] = left + (right - left) * (places + 0.5) / min(in_a_row, len(members))
            y[members] = top - cell[1] * (2 + rows)
            if len(members) <= MOST_NAMED:
                labels += [
                    Label(float(x[index]), float(y[index]) - NAME_DROP * cell[1], points[index].label)
                    for index in members
                ]
            top = float(y[members].min()) - cell[1] / 2
    boreholes = [(name, members) for (is_borehole, name), members in groups.items() if is_borehole]
    deepest = max((abs(points[index].depth or 0) for _, members in boreholes for index in members), default=0) or 1
    for place, (name, members) in enumerate(boreholes):
        x[members] = left + (right - left) * (place + 0.5) / len(boreholes)
        y[members] = [top - cell[1] * (2 + UP * abs(points[index].depth or 0) / deepest) for index in members]
        labels.append(Label(float(x[members[0]]), top - cell[1], name))
    return tuple(labels)
