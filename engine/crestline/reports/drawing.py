"""Draws a chart with matplotlib. Margins are reckoned from the labels, so that a figure is rendered only once."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

import matplotlib.dates
import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.font_manager import fontManager
from matplotlib.lines import Line2D
from matplotlib.ticker import MultipleLocator
from matplotlib.transforms import offset_copy
from PIL import Image

from crestline.arrays import YEAR
from crestline.presentation.chart import Chart, Plot, Trace
from crestline.presentation.formats import printable, text_width
from crestline.presentation.palette import INK, MUTED, SHADE
from crestline.reports.layout import PAGE_WIDTH, wrapped
from crestline_resources import FONT, FONT_FAMILY

WIDTH = PAGE_WIDTH / 72  # inches
_SIZE, _TICK = 8, 2.5  # points
_GRID = "#E3E7EB"
_EM, _LINE = _SIZE / 72, 1.5 * _SIZE / 72
_STYLES: dict[str, dict[str, Any]] = {
    "line": {"lw": 1.1},
    "dashed": {"lw": 0.9, "ls": "--"},
    "readings": {"lw": 1.0, "marker": "o", "ms": 2.4, "mew": 0},
    "dots": {"ls": "", "marker": "o", "ms": 2.2, "mew": 0, "zorder": 2.5},
    "crosses": {"ls": "", "marker": "x", "ms": 5, "mew": 1.1, "zorder": 3},
    "rings": {"ls": "", "marker": "o", "ms": 4, "mew": 0.6, "mfc": "none", "zorder": 3},
}


@cache
def _style() -> Any:
    fontManager.addfont(FONT)
    return {
        "font.family": [FONT_FAMILY, "DejaVu Sans"],
        "font.size": _SIZE,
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


def _plot(axes: Any, trace: Trace) -> Any:
    many = len(trace.x) > 5000  # too many for a vector file
    if trace.style == "band":
        return axes.fill_between(trace.x, trace.y, trace.upper, color=trace.colour, alpha=0.2, lw=0, rasterized=many)
    if trace.style == "bars":
        return axes.stairs(trace.y, trace.x, fill=True, color=trace.colour, alpha=0.75)
    x: Any = trace.x
    y, style = trace.y, _STYLES[trace.style]
    if trace.style == "readings" and len(x) > 100:
        # Too many to mark, so a line across a long gap would pass for readings: it breaks between two marks.
        gaps = np.flatnonzero(np.diff(x) > (x[-1] - x[0]) / 25) + 1 if x.dtype.kind == "M" else np.zeros(0, int)
        x, y, breaks = np.insert(x, gaps, x[gaps]), np.insert(y, gaps, np.nan), gaps + np.arange(len(gaps))
        style = style | {"markevery": [*(breaks - 1), *(breaks + 1)]} if len(gaps) else _STYLES["line"]
    return axes.plot(x, y, color=trace.colour, rasterized=many, **style)[0]


def _fill(axes: Any, panel: Plot, chart: Chart, legend: dict[str, Any]) -> None:
    for trace in panel.traces:
        if np.isfinite(trace.y).any():
            legend.setdefault(trace.label, _plot(axes, trace))
    for rule in panel.rules:
        legend.setdefault(rule.label, axes.axhline(rule.value, color=rule.colour, lw=0.7, ls="--", zorder=1.8))
    if chart.divider:
        legend.setdefault(chart.divider[1], axes.axvline(chart.divider[0], color=INK, lw=0.8, ls=":"))
    if chart.period:
        legend.setdefault(chart.period[2], axes.axvspan(*chart.period[:2], color=SHADE, lw=0, zorder=0))
    if panel.downward:
        axes.invert_yaxis()
    axes.yaxis.get_major_locator().set_params(nbins=round(2 + 2 * panel.height))


def _mark_dates(axes: Any) -> None:
    """Evenly spaced: matplotlib's own choice crowds the last days of a month against the first of the next."""
    dates: Any = matplotlib.dates  # it has no annotations
    first, last = axes.get_xlim()
    days = last - first
    if days > 1500:
        step = next(n for n in (1, 2, 5, 10, 20, 50, 2000) if days / YEAR / n < 11)
        locator, pattern = dates.YearLocator(step), "%Y"
    elif days > 110:
        step = next(n for n in (1, 2, 3, 6) if days / 30 / n < 9)
        locator, pattern = dates.MonthLocator(range(1, 13, step)), "%Y-%m"
    elif days > 3:
        locator, pattern = MultipleLocator(np.ceil(days / 6)), "%Y-%m-%d"
    else:
        step = next(n for n in (1, 2, 3, 6, 12, 24) if 24 * days / n < 5)
        locator, pattern = MultipleLocator(step / 24), "%Y-%m-%d %H:%M"
    axes.xaxis.set(major_locator=locator, major_formatter=dates.DateFormatter(pattern))


def _ticks(axis: Any) -> dict[float, str]:
    low, high = sorted(axis.get_view_interval())
    places, formatter, slack = axis.get_majorticklocs(), axis.get_major_formatter(), 1e-9 * (high - low)
    texts = formatter.format_ticks(places)
    if formatter.get_offset():  # a common power of ten, for which there is no room
        texts = [f"{place:.9g}" for place in places]
    return {place: text for place, text in zip(places, texts, strict=True) if low - slack <= place <= high + slack}


def _scale(axes: Any, across: bool, numbered: bool = True) -> float:
    """Grid, ticks and numbers of one axis, and the inches that the widest number takes.

    The grid is one line and the ticks another: matplotlib's five artists to a tick take a third of a figure's time.
    """
    axis, frame = (axes.xaxis, axes.get_xaxis_transform()) if across else (axes.yaxis, axes.get_yaxis_transform())
    axis.set_visible(False)
    ticks, order = _ticks(axis), 1 if across else -1
    grid = (np.repeat(list(ticks), 3), np.tile([0, 1, np.nan], len(ticks)))[::order]
    axes.add_artist(Line2D(*grid, transform=frame, color=_GRID, lw=0.5, zorder=0.5))
    feet = (list(ticks), np.zeros(len(ticks)))[::order]
    look: dict[str, Any] = {"ls": "", "marker": 3 if across else 0, "ms": _TICK, "mew": 0.6, "clip_on": False}
    axes.add_artist(Line2D(*feet, transform=frame, color=MUTED, **look))
    x, y = (0, -_TICK - 3.5)[::order]
    beside = offset_copy(frame, axes.figure, x, y, "points")
    align = {"ha": "center", "va": "top"} if across else {"ha": "right", "va": "center_baseline"}
    for place, text in ticks.items() if numbered else ():
        axes.text(*(place, 0)[::order], text, transform=beside, **align)
    return _EM * max(map(text_width, ticks.values()), default=0)


def _y_label(panel: Plot) -> list[str]:
    return wrapped(printable(panel.y_label), (panel.height + 0.1) / _EM)[:3]


def _label(axes: Any, panel: Plot, width: float, numbered: bool) -> float:
    """Number the axes, and return the inches that they need on their left."""
    if panel.x_label:
        whole = all((np.asarray(trace.x, float) % 1 == 0).all() for trace in panel.traces)
        axes.xaxis.get_major_locator().set_params(nbins=round(0.6 + 1.4 * width), integer=whole)
        below = offset_copy(axes.transAxes, axes.figure, y=-_TICK - 2 * _SIZE, units="points")
        name = wrapped(printable(panel.x_label), (width + 0.3) / _EM)[0]
        axes.text(0.5, 0, name, transform=below, ha="center", va="top")
    else:
        _mark_dates(axes)
    _scale(axes, True, numbered)
    return _scale(axes, False) + _EM * (1.4 + 1.25 * len(_y_label(panel)))


def _legend_columns(labels: Sequence[str]) -> int:
    for count in range(len(labels), 1, -1):
        stacks = np.array_split([text_width(label) + 3.6 for label in labels], count)
        if sum(stack.max() for stack in stacks) * _EM < WIDTH - 0.2:
            return count
    return 1


def _figure(chart: Chart, titled: bool) -> Figure:
    figure = Figure()
    legend: dict[str, Any] = {}
    grid: list[Any] = []
    for panel in chart.panels:
        grid.append(figure.add_axes((0, 0, 1, 1), sharex=grid[0] if grid and not chart.side_by_side else None))
        _fill(grid[-1], panel, chart, legend)
    legend.pop("", None)
    across = WIDTH / (len(grid) if chart.side_by_side else 1)
    lefts = [
        _label(axes, panel, across - 0.7, chart.side_by_side or axes is grid[-1])
        for axes, panel in zip(grid, chart.panels, strict=True)
    ]

    labels = [wrapped(printable(label), WIDTH / _EM - 8)[0] for label in legend]
    count = _legend_columns(labels)
    title = wrapped(printable(chart.title), (WIDTH - 0.2) / _EM / 1.25) if titled else []
    note = wrapped(printable(chart.note), (WIDTH - 0.2) / _EM) if chart.note else []
    above = 1.4 * _LINE * len(title)
    top = above + 0.14 + _LINE * -(-len(labels) // count)
    bottom = 0.26 + _LINE * (len(note) + bool(chart.panels[-1].x_label))
    heights = [panel.height + 0.14 for panel in chart.panels]
    height = top + bottom - 0.14 + (max(heights) if chart.side_by_side else sum(heights))
    figure.set_size_inches(WIDTH, height)

    for i, (axes, panel) in enumerate(zip(grid, chart.panels, strict=True)):
        if chart.side_by_side:
            box = (i * across + lefts[i], bottom, across - lefts[i] - 0.26)
        else:
            box = (max(lefts), bottom + sum(heights[i + 1 :]), WIDTH - max(lefts) - 0.36)
        middle = ((0.04 + i * across * chart.side_by_side) / WIDTH, (box[1] + panel.height / 2) / height)
        figure.text(*middle, "\n".join(_y_label(panel)), rotation=90, rotation_mode="anchor", ha="center", va="top")
        axes.set_position((box[0] / WIDTH, box[1] / height, box[2] / WIDTH, panel.height / height))
    if labels:
        place: dict[str, Any] = {"loc": "upper center", "bbox_to_anchor": (0.5, 1 - above / height)}
        spacing: dict[str, Any] = {"handlelength": 1.6, "handletextpad": 0.5, "columnspacing": 1.4, "borderaxespad": 0}
        figure.legend(list(legend.values()), labels, ncols=count, frameon=False, **place, **spacing)
    if title:
        figure.text(0.5, 1 - 0.06 / height, "\n".join(title), ha="center", va="top", size=1.25 * _SIZE)
    if note:
        figure.text(0.1 / WIDTH, 0.04 / height, "\n".join(note), va="bottom", color=MUTED)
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
