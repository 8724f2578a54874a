"""Empty plots in the window's colours."""

import html
from datetime import datetime, timedelta
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtWidgets import QApplication

from crestline.presentation import palette
from crestline_gui.appearance import colour

DAY = 86400  # s
AXIS_WIDTH = 62  # pixels; the same on every plot, so that stacked ones line up
GRID_ALPHA = 45  # of 255
MONTH = 30.44 * DAY
TICK_ROOM = 75  # pixels for each date on an axis
_MONTH_STEPS = (1, 2, 3, 6, 12, 24, 60, 120, 240)
_EPOCH = datetime(1970, 1, 1)
_FARTHEST = 5e10  # s from the epoch; zooming out further would leave the years that Python has


def _date_format(spacing: float) -> str:
    """For ticks this many seconds apart."""
    if spacing > 300 * DAY:
        return "%Y"
    if spacing > 25 * DAY:
        return "%Y-%m"
    if spacing >= DAY:
        return "%m-%d"
    return "%H:%M"


class DateAxis(pg.DateAxisItem):  # type: ignore[misc]
    """The site's own clock, written the same in every language."""

    def __init__(self) -> None:
        super().__init__(utcOffset=0)

    def tickValues(self, first: float, last: float, pixels: float) -> Any:
        """Whole months or years where they fit. Left alone, pyqtgraph names only the years of a two-year plot."""
        needed = (last - first) / MONTH * TICK_ROOM / max(pixels, 1)
        step = next((months for months in _MONTH_STEPS if months >= needed), None)
        if step is None or last - first < 3 * MONTH:
            return super().tickValues(first, last, pixels)
        months = np.arange(first // MONTH // step * step, last / MONTH + 1, step).astype(int).astype("datetime64[M]")
        ticks = months.astype("datetime64[s]").astype(float)
        return [(step * MONTH, ticks[(ticks >= first) & (ticks <= last)].tolist())]

    def tickStrings(self, values: list[float], scale: float, spacing: float) -> list[str]:
        form = _date_format(spacing)
        return [(_EPOCH + timedelta(seconds=tick)).strftime(form) if abs(tick) < _FARTHEST else "" for tick in values]


def canvas() -> Any:
    view = pg.GraphicsView(background=QApplication.palette().base().color())
    view.setMinimumHeight(110)
    return view


def new_plot(dated: bool) -> Any:
    plot = pg.PlotItem(axisItems={"bottom": DateAxis()} if dated else {}, enableMenu=False)
    plot.hideButtons()
    plot.vb.disableAutoRange()
    plot.vb.setMouseEnabled(x=True, y=not dated)
    plot.vb.setBorder(colour(palette.GREY, alpha=110))
    for side in ("left", "bottom"):
        axis = plot.getAxis(side)
        axis.setPen(colour(palette.GREY))
        axis.setTextPen(colour(palette.INK))
        axis.enableAutoSIPrefix(False)
        axis.setStyle(maxTickLevel=1, maxTextLevel=1)
        axis.setGrid(GRID_ALPHA)
    plot.caption = pg.LabelItem("", parent=plot, color=colour(palette.MUTED))
    plot.caption.anchor(itemPos=(0, 0), parentPos=(0, 0), offset=(AXIS_WIDTH + 2, 0))
    plot.getAxis("left").setWidth(AXIS_WIDTH)
    return plot


def name_axis(plot: Any, text: str, inside: bool) -> None:
    """Stacked plots are too low for upright labels, so theirs stand in the top corner."""
    plot.caption.setText(html.escape(text) if inside else "")
    plot.setLabel("left", "" if inside else html.escape(text))
    plot.getAxis("left").resizeEvent()  # which centres the new label
