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
from matplotlib.ticker import MultipleLocator
from PIL import Image

from crestline.arrays import YEAR
from crestline.reports.chart import Chart, Panel, Trace
from crestline.reports.formats import printable, text_width
from crestline.reports.layout import PAGE_WIDTH, wrapped
from crestline.reports.palette import INK, MUTED, SHADE
from crestline_resources import FONT, FONT_FAMILY

WIDTH = PAGE_WIDTH / 72  # inches
_SIZE = 8  # points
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
        "axes.grid": True,
        "axes.axisbelow": True,
        "axes.formatter.useoffset": False,
        "axes.xmargin": 0.015,
        "grid.color": "#E3E7EB",
        "grid.linewidth": 0.5,
        "xtick.major.size": 2.5,
        "ytick.major.size": 2.5,
        "timezone": "UTC",
    }


def _plot(axes: Any, trace: Trace) -> Any:
    many = len(trace.x) > 5000  # too many for a vector file
    if trace.style == "band":
        return axes.fill_between(trace.x, trace.y, trace.upper, color=trace.colour, alpha=0.2, lw=0, rasterized=many)
    if trace.style == "bars":
        return axes.stairs(trace.y, trace.x, fill=True, color=trace.colour, alpha=0.75)
    style = "line" if trace.style == "readings" and len(trace.x) > 100 else trace.style
    return axes.plot(trace.x, trace.y, color=trace.colour, rasterized=many, **_STYLES[style])[0]


def _fill(axes: Any, panel: Panel, chart: Chart, legend: dict[str, Any]) -> None:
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


def _label(axes: Any, panel: Panel, width: float) -> float:
    """Label the axes, and return the inches that they need on their left."""
    lines = wrapped(printable(panel.y_label), (panel.height + 0.1) / _EM)[:3]
    axes.set_ylabel("\n".join(lines))
    if panel.x_label:
        whole = all((np.asarray(trace.x, float) % 1 == 0).all() for trace in panel.traces)
        axes.set_xlabel(wrapped(printable(panel.x_label), (width + 0.3) / _EM)[0])
        axes.xaxis.get_major_locator().set_params(nbins=round(0.6 + 1.4 * width), integer=whole)
    else:
        _mark_dates(axes)
    ticks = axes.yaxis.get_major_formatter().format_ticks(axes.get_yticks())
    return _EM * (max(map(text_width, ticks), default=0) + 1.4 + 1.25 * len(lines))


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
    lefts = [_label(axes, panel, across - 0.7) for axes, panel in zip(grid, chart.panels, strict=True)]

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
            axes.tick_params(labelbottom=axes is grid[-1])
            axes.yaxis.set_label_coords(0.04 / box[2] - box[0] / box[2], 0.5)
            axes.yaxis.label.set(verticalalignment="top")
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
