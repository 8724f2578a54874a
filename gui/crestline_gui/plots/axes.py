"""Empty plots in the window's colours."""

import html
from datetime import datetime, timedelta
from typing import Any

import pyqtgraph as pg
from PySide6.QtWidgets import QApplication

from crestline.presentation import palette
from crestline_gui.appearance import colour

DAY = 86400
AXIS_WIDTH = 62


class DateAxis(pg.DateAxisItem):  # type: ignore[misc]
    """The site's own clock, written the same in every language."""

    def __init__(self) -> None:
        super().__init__(utcOffset=0)

    def tickStrings(self, values: list[float], scale: float, spacing: float) -> list[str]:
        form = (
            "%Y" if spacing > 300 * DAY else "%Y-%m" if spacing > 25 * DAY else "%m-%d" if spacing >= DAY else "%H:%M"
        )
        return [(datetime(1970, 1, 1) + timedelta(seconds=v)).strftime(form) if abs(v) < 5e10 else "" for v in values]


def canvas() -> Any:
    view = pg.GraphicsView(background=QApplication.palette().base().color())
    view.setMinimumHeight(110)
    return view


def new_plot(dated: bool) -> Any:
    plot = pg.PlotItem(axisItems={"bottom": DateAxis()} if dated else {}, enableMenu=False)
    plot.hideButtons()
    plot.vb.disableAutoRange()
    plot.vb.setMouseEnabled(x=True, y=not dated)
    plot.vb.setBorder(colour(palette.GREY, 110))
    for side in ("left", "bottom"):
        axis = plot.getAxis(side)
        axis.setPen(colour(palette.GREY))
        axis.setTextPen(colour(palette.INK))
        axis.enableAutoSIPrefix(False)
        axis.setStyle(maxTickLevel=1, maxTextLevel=1)
        axis.setGrid(45)
    plot.caption = pg.LabelItem("", parent=plot, color=colour(palette.MUTED))
    plot.caption.anchor((0, 0), (0, 0), (AXIS_WIDTH + 2, 0))
    plot.getAxis("left").setWidth(AXIS_WIDTH)
    return plot


def name_axis(plot: Any, text: str, inside: bool) -> None:
    """Stacked plots are too low for upright labels, so theirs stand in the top corner."""
    plot.caption.setText(html.escape(text) if inside else "")
    plot.setLabel("left", "" if inside else html.escape(text))
