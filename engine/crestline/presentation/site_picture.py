"""The structure with its points' statuses and its events, for the window and the reports alike."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np

from crestline.arrays import Floats, Times, to_days, to_times
from crestline.i18n import moment, tr
from crestline.monitoring.results import STATUS_LABELS, Event, Overview, Status
from crestline.presentation import palette
from crestline.presentation.chart import Chart, Label, Plot, Style, Trace
from crestline.presentation.site_layout import Layout
from crestline.site import Site

MOST_OUTLINED = 12  # events
MOST_DISCS = 400  # points; more are drawn smaller where they are normal
FRAMES = 120  # of a replay
LONGEST_STEM = 3.0  # cells
_SHAPES: dict[Status, Style] = {
    Status.NORMAL: "discs",
    Status.NOT_ASSESSED: "rings",
    Status.WATCH: "diamonds",
    Status.ALARM: "triangles",
}
_AROUND = np.exp(2j * np.pi * np.arange(16) / 16)  # directions


@dataclass(frozen=True, eq=False)
class Replay:
    times: Times
    # A row for each time: each point's since its first reading, as a share of the largest in its unit.
    movements: Floats


def replay_of(site: Site) -> Replay | None:
    readings = [site.accepted(point) for point in site.points]
    ends = [to_days(own.times[[0, -1]]) for own in readings if len(own)]
    if not ends:
        return None
    days = np.linspace(np.min(ends), np.max(ends), FRAMES)
    movements = np.full((FRAMES, len(readings)), np.nan)
    for column, own in enumerate(readings):
        if len(own):
            movements[:, column] = np.interp(days, to_days(own.times), own.values - own.values[0], np.nan, np.nan)
    units = np.array([point.unit for point in site.points])
    for unit in set(units):
        alike = movements[:, units == unit]
        movements[:, units == unit] = alike / (np.nanmax(abs(alike), initial=0) or 1)
    return Replay(to_times(days), movements)


def _outline(layout: Layout, members: Sequence[int]) -> tuple[Floats, Floats]:
    """A closed line around them: in each direction, just beyond the furthest."""
    across, up = layout.cell
    places = layout.x[list(members)] / across + 1j * layout.y[list(members)] / up
    furthest = (places[:, None] * _AROUND.conj()).real.argmax(0)
    corners = places[furthest] + 0.75 * _AROUND
    corners = np.r_[corners, corners[0]]
    return corners.real * across, corners.imag * up


def _event_marks(
    site: Site, layout: Layout, events: Sequence[Event], chosen: Event | None
) -> tuple[list[Trace], list[Label]]:
    index_of = {point.id: index for index, point in enumerate(site.points)}
    outlines: dict[str, list[Floats]] = {}  # by colour
    labels = []
    for event in dict.fromkeys([*events[:MOST_OUTLINED], *([chosen] if chosen else [])]):
        if members := [index_of[key] for key in event.point_ids if key in index_of]:
            x, y = _outline(layout, members)
            colour = palette.INK if event == chosen else palette.STATUS_COLOURS[event.status]
            outlines.setdefault(colour, []).append(np.c_[[x, y], [np.nan, np.nan]])  # a NaN lifts the pen
            corner = int(np.argmax(x / layout.cell[0] - y / layout.cell[1]))
            labels.append(
                Label(
                    float(x[corner] + 0.7 * layout.cell[0]), float(y[corner] - 0.2 * layout.cell[1]), event.id, colour
                )
            )
    traces = []
    for colour, lines in outlines.items():
        x, y = np.hstack(lines)
        traces.append(Trace("", x, y, colour, "line" if colour == palette.INK else "dashed"))
    return traces, labels


def site_chart(
    site: Site,
    layout: Layout,
    overview: Overview | None,
    *,
    event: Event | None = None,
    selected: Collection[str] = (),
    replay: tuple[Replay, int] | None = None,
) -> Chart:
    """`event` is outlined boldly, and the `selected` points are ringed. `replay` adds a frame's movements."""
    x = layout.x
    y = layout.y
    traces = [Trace("", *layout.body[:2], palette.GREY, "band", layout.body[2])] if layout.body else []
    note = ""
    if replay:
        frames, frame = replay
        tips = y + LONGEST_STEM * layout.cell[1] * frames.movements[frame]
        stems = np.column_stack([y, tips, np.full(len(y), np.nan)])  # a NaN lifts the pen
        traces.append(Trace("", np.repeat(x, 3), stems.ravel(), palette.BLUE))
        day = moment(frames.times[frame].item().date())
        note = tr("Stems: the movement up to {date}, positive upwards. The statuses stay the latest.", date=day)
    outlines, names = _event_marks(site, layout, overview.events if overview else (), event)
    by_id = {one.point_id: one.status for one in overview.assessments} if overview else {}
    statuses = np.array([by_id.get(point.id, Status.NOT_ASSESSED) for point in site.points])
    shapes = _SHAPES if len(x) <= MOST_DISCS else {**_SHAPES, Status.NORMAL: "dots"}
    marks = [
        Trace(
            tr(STATUS_LABELS[status]),
            x[statuses == status],
            y[statuses == status],
            palette.STATUS_COLOURS[status],
            shape,
        )
        for status, shape in shapes.items()
    ]
    is_selected = np.array([point.id in selected for point in site.points], bool)
    marks.append(Trace("", x[is_selected], y[is_selected], palette.BLUE, "halos"))
    plot = Plot(
        tr("Elevation (m)") if layout.is_to_scale else "",
        [*traces, *outlines, *marks],
        height=2.6,
        x_label=tr("Chainage (m)"),
        labels=(*layout.labels, *names),
        picture=site.drawing.picture if site.drawing else None,
        has_axes=layout.is_to_scale,
    )
    return Chart(tr("The site"), [plot], note=note)
