"""Draws a chart with matplotlib. Margins are reckoned from the labels, so that a figure is rendered only once."""

import io
import math
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

import matplotlib
import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.font_manager import fontManager
from matplotlib.lines import Line2D
from matplotlib.markers import TICKDOWN, TICKLEFT
from matplotlib.transforms import offset_copy
from PIL import Image

from crestline.presentation.chart import Chart, Plot, Trace
from crestline.presentation.formats import printable, text_width
from crestline.presentation.palette import INK, MUTED, SHADE
from crestline.reports.date_ticks import mark_dates
from crestline.reports.layout import PAGE_WIDTH, POINTS_PER_INCH, first_line, wrapped
from crestline_resources import FONT, FONT_FAMILY

# In points.
_FONT_SIZE = 8
_SMALL = 6.5
_TICK_LENGTH = 2.5
_NUMBER_GAP = 3.5  # from a tick to its number

# In inches.
_WIDTH = PAGE_WIDTH / POINTS_PER_INCH
_EM = _FONT_SIZE / POINTS_PER_INCH
_LINE = 1.5 * _EM
_TEXT_INSET = 0.1  # of the title, legend and note, from either side
_TITLE_INSET = 0.06  # from the top
_EDGE = 0.04  # left of a y label, and below the note
_PLOT_GAP = 0.14  # above each plot
_X_NUMBERS = 0.26  # below the lowest plot
_USUAL_MARGINS = 0.7  # beside a plot, as guessed before its numbers are known
_RIGHT_OF_STACK = 0.36  # for half of the last date
_RIGHT_OF_PLOT = 0.26  # when plots are side by side
_X_LABEL_OVERHANG = 0.3  # by which a label may be longer than its axis
_Y_LABEL_OVERHANG = 0.1

# In ems.
_TITLE_SIZE = 1.25
_Y_LABEL_LINE = 1.25
_Y_LABEL_GAPS = 1.4  # the ticks, and the spaces around the label and numbers
_LEGEND_KEY = 3.6  # a label's sample and the spaces around it
_BESIDE_LEGEND_LABEL = 6  # that a label leaves free

_TITLE_LINE = 1.4 * _LINE
_MOST_Y_LABEL_LINES = 3
_MOST_VECTOR_READINGS = 5000  # a longer trace is a bitmap, even in a vector file
_MOST_MARKED_READINGS = 100
_GAPS_PER_RECORD = 25  # an unmarked line breaks where a wait exceeds 1/25 of its length
_GRID_COLOUR = "#E3E7EB"
_STYLES: dict[str, dict[str, Any]] = {
    "line": {"lw": 1.1},
    "dashed": {"lw": 0.9, "ls": "--"},
    "readings": {"lw": 1.0, "marker": "o", "ms": 2.4, "mew": 0},
    "dots": {"ls": "", "marker": "o", "ms": 2.2, "mew": 0, "zorder": 2.5},
    "crosses": {"ls": "", "marker": "x", "ms": 5, "mew": 1.1, "zorder": 3},
    "rings": {"ls": "", "marker": "o", "ms": 4, "mew": 0.6, "mfc": "none", "zorder": 3},
    "discs": {"ls": "", "marker": "o", "ms": 4.2, "mew": 0, "zorder": 3},
    "diamonds": {"ls": "", "marker": "D", "ms": 4.6, "mew": 0, "zorder": 3},
    "triangles": {"ls": "", "marker": "^", "ms": 6, "mew": 0, "zorder": 3},
    "halos": {"ls": "", "marker": "o", "ms": 10, "mew": 1, "mfc": "none", "zorder": 3},
}


@cache
def _style() -> Any:
    fontManager.addfont(FONT)
    return {
        "font.family": [FONT_FAMILY, "DejaVu Sans"],
        "font.size": _FONT_SIZE,
        "text.parse_math": False,  # a point may be named $x$
        "text.color": INK,
        "axes.edgecolor": MUTED,
        "axes.linewidth": 0.6,
        "axes.spines.top": False,
        "axes.spines.right": False,
        "axes.titley": 1.0,  # or each drawing measures the axes to place an empty title
        "axes.formatter.useoffset": False,
        "axes.xmargin": 0.015,
        "timezone": "UTC",
    }


def _draw_trace(axes: Any, trace: Trace) -> Any:
    as_bitmap = len(trace.x) > _MOST_VECTOR_READINGS
    if trace.style == "band":
        return axes.fill_between(
            trace.x, trace.y, trace.upper, color=trace.colour, alpha=0.2, lw=0, rasterized=as_bitmap
        )
    if trace.style == "bars":
        return axes.stairs(trace.y, trace.x, fill=True, color=trace.colour, alpha=0.75)
    style = _STYLES[trace.style]
    if trace.style == "readings" and len(trace.x) > _MOST_MARKED_READINGS:
        trace, marked = _broken_at_gaps(trace)
        style = style | {"markevery": marked} if marked else _STYLES["line"]
    (line,) = axes.plot(trace.x, trace.y, color=trace.colour, rasterized=as_bitmap, **style)
    return line


def _broken_at_gaps(trace: Trace) -> tuple[Trace, list[int]]:
    """With a NaN in each long gap, where a line would pass for readings, and the places of the readings beside them."""
    times: Any = trace.x
    if not np.issubdtype(times.dtype, np.datetime64):
        return trace, []
    longest_wait = (times[-1] - times[0]) / _GAPS_PER_RECORD
    after_gap = np.flatnonzero(np.diff(times) > longest_wait) + 1
    broken = replace(trace, x=np.insert(times, after_gap, times[after_gap]), y=np.insert(trace.y, after_gap, np.nan))
    breaks = after_gap + np.arange(len(after_gap))  # each NaN moves the later ones on by a place
    return broken, [*(breaks - 1), *(breaks + 1)]


def _draw_plot(axes: Any, plot: Plot, chart: Chart, legend: dict[str, Any]) -> None:
    """Also adds to `legend` the first artist of each label."""
    for trace in plot.traces:
        if np.isfinite(trace.y).any():
            legend.setdefault(trace.label, _draw_trace(axes, trace))
    for guide in plot.rules:
        legend.setdefault(guide.label, axes.axhline(guide.value, color=guide.colour, lw=0.7, ls="--", zorder=1.8))
    if chart.divider:
        time, label = chart.divider
        legend.setdefault(label, axes.axvline(time, color=INK, lw=0.8, ls=":"))
    if chart.period:
        start, end, label = chart.period
        legend.setdefault(label, axes.axvspan(start, end, color=SHADE, lw=0, zorder=0))
    for mark in chart.marks:
        axes.axvline(mark.time, color=MUTED, lw=0.5, zorder=1.5)
        if plot is chart.panels[0]:
            upright: dict[str, Any] = {"rotation": 90, "ha": "right", "va": "top", "size": _SMALL, "color": MUTED}
            axes.text(mark.time, 1, mark.text, transform=axes.get_xaxis_transform(), **upright)
    for name in plot.labels:
        axes.text(name.x, name.y, printable(name.text), ha="center", va="center", size=_SMALL, color=name.colour or INK)
        axes.update_datalim([(name.x, name.y)])
    if plot.picture is not None:
        image = Image.open(io.BytesIO(plot.picture.tobytes()))
        axes.imshow(image, extent=(0, 1, 0, 1), aspect=image.height / image.width, zorder=0)
        axes.use_sticky_edges = False
    if plot.labels or plot.picture is not None:
        axes.margins(x=0.05)
        axes.autoscale()
    if plot.downward:
        axes.invert_yaxis()
    axes.yaxis.get_major_locator().set_params(nbins=round(2 + 2 * plot.height))  # two more to each inch


def _ticks(axis: Any) -> dict[float, str]:
    """The numbers that are in view, by their places."""
    places = axis.get_majorticklocs()
    formatter = axis.get_major_formatter()
    texts = formatter.format_ticks(places)
    if formatter.get_offset():  # a common power of ten, for which there is no room
        texts = [f"{place:.9g}" for place in places]
    low, high = sorted(axis.get_view_interval())
    slack = 1e-9 * (high - low)  # keeps a tick that rounding has put just outside
    return {place: text for place, text in zip(places, texts, strict=True) if low - slack <= place <= high + slack}


def _draw_scale(axes: Any, horizontal: bool, numbered: bool = True) -> float:
    """Grid, ticks and numbers of one axis. Returns the inches that the widest number takes.

    The grid is one line and the ticks another: matplotlib's five artists to a tick take a third of a figure's time.
    """

    def xy(along: Any, across: Any) -> tuple[Any, Any]:
        return (along, across) if horizontal else (across, along)

    axis = axes.xaxis if horizontal else axes.yaxis
    axis.set_visible(False)
    ticks = _ticks(axis)
    places = list(ticks)
    # In this frame, places along the axis are values, and places across it run from 0 to 1.
    frame = axes.get_xaxis_transform() if horizontal else axes.get_yaxis_transform()
    grid = xy(np.repeat(places, 3), np.tile([0, 1, np.nan], len(places)))  # a NaN lifts the pen
    axes.add_artist(Line2D(*grid, transform=frame, color=_GRID_COLOUR, lw=0.5, zorder=0.5))
    feet = xy(places, np.zeros(len(places)))
    marker = TICKDOWN if horizontal else TICKLEFT
    look: dict[str, Any] = {"ls": "", "marker": marker, "ms": _TICK_LENGTH, "mew": 0.6, "clip_on": False}
    axes.add_artist(Line2D(*feet, transform=frame, color=MUTED, **look))
    if numbered:
        beside = offset_copy(frame, axes.figure, *xy(0, -_TICK_LENGTH - _NUMBER_GAP), units="points")
        align = {"ha": "center", "va": "top"} if horizontal else {"ha": "right", "va": "center_baseline"}
        for place, text in ticks.items():
            axes.text(*xy(place, 0), text, transform=beside, **align)
    return _EM * max(map(text_width, ticks.values()), default=0)


def _y_label(plot: Plot) -> list[str]:
    return wrapped(printable(plot.y_label), (plot.height + _Y_LABEL_OVERHANG) / _EM)[:_MOST_Y_LABEL_LINES]


def _label_axes(axes: Any, plot: Plot, width: float, x_numbered: bool) -> float:
    """Number the axes, and return the inches that they need on their left."""
    if not plot.has_axes:
        axes.set_axis_off()
        return _RIGHT_OF_STACK
    if plot.x_label:
        whole = all((np.asarray(trace.x, float) % 1 == 0).all() for trace in plot.traces)
        axes.xaxis.get_major_locator().set_params(nbins=round(0.6 + 1.4 * width), integer=whole)  # 1.4 to an inch
        below = offset_copy(axes.transAxes, axes.figure, y=-_TICK_LENGTH - 2 * _FONT_SIZE, units="points")
        name = first_line(printable(plot.x_label), (width + _X_LABEL_OVERHANG) / _EM)
        axes.text(0.5, 0, name, transform=below, ha="center", va="top")
    else:
        mark_dates(axes, width / _WIDTH)
    _draw_scale(axes, horizontal=True, numbered=x_numbered)
    numbers_width = _draw_scale(axes, horizontal=False)
    return numbers_width + _EM * (_Y_LABEL_GAPS + _Y_LABEL_LINE * len(_y_label(plot)))


def _legend_columns(labels: Sequence[str], room: float) -> int:
    for count in range(len(labels), 1, -1):
        stacks = np.array_split([text_width(label) + _LEGEND_KEY for label in labels], count)
        if sum(stack.max() for stack in stacks) * _EM < room:
            return count
    return 1


def _place_plots(figure: Figure, chart: Chart, bottom: float) -> None:
    """Label each plot and put it in its place, with the lowest edge `bottom` inches up the figure."""
    figure_height = figure.get_figheight()
    figure_width = figure.get_figwidth()
    column_width = figure_width / len(chart.panels) if chart.side_by_side else figure_width
    margins = []
    for axes, plot in zip(figure.axes, chart.panels, strict=True):
        x_numbered = chart.side_by_side or axes is figure.axes[-1]
        margins.append(_label_axes(axes, plot, column_width - _USUAL_MARGINS, x_numbered))
    for index, (axes, plot) in enumerate(zip(figure.axes, chart.panels, strict=True)):
        if chart.side_by_side:
            column_left = index * column_width
            margin = margins[index]
            width = column_width - margin - _RIGHT_OF_PLOT
            foot = bottom
        else:
            column_left = 0
            margin = max(margins)
            width = column_width - margin - _RIGHT_OF_STACK
            foot = bottom + sum(lower.height + _PLOT_GAP for lower in chart.panels[index + 1 :])
        left = column_left + margin
        axes.set_position(
            (left / figure_width, foot / figure_height, width / figure_width, plot.height / figure_height)
        )
        label_x = (column_left + _EDGE) / figure_width
        label_y = (foot + plot.height / 2) / figure_height
        label = "\n".join(_y_label(plot))
        figure.text(label_x, label_y, label, rotation=90, rotation_mode="anchor", ha="center", va="top")


def _figure(chart: Chart, titled: bool) -> Figure:
    """From the top: title, legend, plots and note."""
    figure = Figure()
    width = chart.width * _WIDTH
    text_room = width - 2 * _TEXT_INSET
    legend: dict[str, Any] = {}
    for plot in chart.panels:
        shared = figure.axes[0] if figure.axes and not chart.side_by_side else None
        _draw_plot(figure.add_axes((0, 0, 1, 1), sharex=shared), plot, chart, legend)
    legend.pop("", None)

    labels = [first_line(printable(label), text_room / _EM - _BESIDE_LEGEND_LABEL) for label in legend]
    legend_columns = _legend_columns(labels, text_room)
    title = wrapped(printable(chart.title), text_room / _EM / _TITLE_SIZE) if titled else []
    note = wrapped(printable(chart.note), text_room / _EM) if chart.note else []
    title_height = _TITLE_LINE * len(title)
    top = title_height + _PLOT_GAP + _LINE * math.ceil(len(labels) / legend_columns)
    lines_below = len(note) + 1 if chart.panels[-1].x_label else len(note)
    bottom = _X_NUMBERS + _LINE * lines_below
    with_gaps = [plot.height + _PLOT_GAP for plot in chart.panels]
    plots_height = max(with_gaps) if chart.side_by_side else sum(with_gaps)
    height = top + bottom - _PLOT_GAP + plots_height  # the first plot's gap is in `top` too
    figure.set_size_inches(width, height)

    _place_plots(figure, chart, bottom)
    if labels:
        place: dict[str, Any] = {"loc": "upper center", "bbox_to_anchor": (0.5, 1 - title_height / height)}
        spacing: dict[str, Any] = {"handlelength": 1.6, "handletextpad": 0.5, "columnspacing": 1.4, "borderaxespad": 0}
        figure.legend(list(legend.values()), labels, ncols=legend_columns, frameon=False, **place, **spacing)
    if title:
        size = _TITLE_SIZE * _FONT_SIZE
        figure.text(0.5, 1 - _TITLE_INSET / height, "\n".join(title), ha="center", va="top", size=size)
    if note:
        figure.text(_TEXT_INSET / width, _EDGE / height, "\n".join(note), va="bottom", color=MUTED)
    return figure


def draw(chart: Chart, paths: Sequence[Path], dpi: int, titled: bool) -> None:
    """Write the chart to each path, in the format of its suffix."""
    with matplotlib.rc_context(_style()):
        figure = _figure(chart, titled)
        for path in paths:
            if path.suffix == ".png":
                figure.set_dpi(dpi)
                canvas = FigureCanvasAgg(figure)
                canvas.draw()  # type: ignore[no-untyped-call]
                pixels = np.asarray(canvas.buffer_rgba())  # type: ignore[no-untyped-call]
                Image.fromarray(pixels).convert("RGB").save(path, dpi=(dpi, dpi), compress_level=3)
            else:
                figure.savefig(path, dpi=dpi)
