"""One trace on a plot, thinned to what the screen can show without losing a peak."""

from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
import pyqtgraph as pg
from numpy.typing import NDArray
from PySide6.QtCore import Qt
from PySide6.QtGui import QPainterPath
from PySide6.QtWidgets import QApplication, QGraphicsPathItem

from crestline.arrays import Floats, Ints, Times, outline_rows
from crestline.presentation.chart import Trace
from crestline_gui.appearance import colour

BUCKETS = 700  # across a plot: about one for each pixel
MOST_UNDATED = 10_000  # points that are all drawn: in a picture of the site, every mark counts
SMOOTH_UP_TO = 600  # points; antialiasing more is slow
SMOOTH_WIDTH = 1.6  # pixels
_SYMBOLS = {  # shape, pixels
    "readings": ("o", 4),
    "dots": ("o", 4),
    "crosses": ("x", 11),
    "rings": ("o", 8),
    "discs": ("o", 8),
    "diamonds": ("d", 14),
    "triangles": ("t1", 13),
    "halos": ("o", 19),
}
_BEHIND_ALL = -10  # a z value
_ALL_TIME = (-1e15, 1e15)  # s


class Extent(NamedTuple):
    """NaN on a side that nothing bounds."""

    left: float = np.nan
    right: float = np.nan
    bottom: float = np.nan
    top: float = np.nan

    def including(self, other: "Extent") -> "Extent":
        return Extent(
            left=np.fmin(self.left, other.left),
            right=np.fmax(self.right, other.right),
            bottom=np.fmin(self.bottom, other.bottom),
            top=np.fmax(self.top, other.top),
        )


def seconds(x: Times | Floats) -> NDArray[Any]:
    """Dates as whole seconds, without a copy."""
    return x.astype("datetime64[s]", copy=False).view(np.int64) if x.dtype.kind == "M" else np.asarray(x, float)


def extremes(y: Floats, first: int, last: int) -> Ints:
    """The rows from `first` to before `last`: all of them, or each bucket's lowest and highest."""
    return first + outline_rows(y[first:last], 2 * BUCKETS)


def _parts(trace: Trace, x: Floats) -> list[Any]:
    """The items that draw a trace. All but bars are empty until `Drawn.show` fills them."""
    ink = colour(trace.colour)
    if trace.style == "bars":
        background = QApplication.palette().base().color()
        return [pg.BarGraphItem(x0=x[:-1], x1=x[1:], height=trace.y, brush=ink, pen=background)]
    if trace.style == "band":
        band = QGraphicsPathItem()
        band.setBrush(colour(trace.colour, alpha=48))
        band.setPen(Qt.PenStyle.NoPen)
        band.setZValue(_BEHIND_ALL)
        return [band]
    parts = []
    if trace.style in ("line", "dashed", "readings"):
        parts.append(pg.PlotCurveItem(connect="finite"))
    if trace.style in _SYMBOLS:
        symbol, size = _SYMBOLS[trace.style]
        if trace.style in ("rings", "halos"):
            parts.append(pg.ScatterPlotItem(symbol=symbol, size=size, pen=ink, brush=None))
        else:
            parts.append(pg.ScatterPlotItem(symbol=symbol, size=size, pen=None, brush=ink))
    return parts


class Drawn:
    def __init__(self, trace: Trace, plot: Any) -> None:
        self.trace = trace
        self.x = seconds(trace.x)
        self.dated = trace.x.dtype.kind == "M"  # and so in order of x
        self._shown_rows: tuple[int, int] | None = None
        self._parts = _parts(trace, self.x)
        for part in self._parts:
            plot.vb.addItem(part, ignoreBounds=True)
        self.show(*_ALL_TIME)

    def show(self, left: float, right: float) -> None:
        first, last = self._rows_between(left, right)
        if (first, last) == self._shown_rows or self.trace.style == "bars":
            return
        self._shown_rows = (first, last)
        may_thin = self.dated or last - first > MOST_UNDATED
        rows = extremes(self.trace.y, first, last) if may_thin else np.arange(first, last)
        x = self.x[rows].astype(float)
        y = self.trace.y[rows]
        for part in self._parts:
            if isinstance(part, QGraphicsPathItem) and self.trace.upper is not None:
                part.setPath(_band(x, y, self.trace.upper[rows]))
            elif isinstance(part, pg.ScatterPlotItem):
                part.setData(x[np.isfinite(y)], y[np.isfinite(y)])
            else:
                smooth = len(x) <= SMOOTH_UP_TO
                part.setData(x, y, pen=self._pen(smooth), antialias=smooth)

    def _rows_between(self, left: float, right: float) -> tuple[int, int]:
        """With one more on each side, so that the line reaches the edges. A short trace is always drawn whole."""
        count = len(self.trace.y)
        if not self.dated or count < 2 * BUCKETS:
            return 0, count
        before, after = np.searchsorted(self.x, [int(left), int(right)]).tolist()
        return max(before - 1, 0), min(after + 1, count)

    def _pen(self, smooth: bool) -> Any:
        width = SMOOTH_WIDTH * QApplication.primaryScreen().devicePixelRatio() if smooth else 1
        dash = [4, 3] if smooth and self.trace.style == "dashed" else None
        return pg.mkPen(colour(self.trace.colour), width=width, dash=dash)

    def extent(self) -> Extent:
        rows = extremes(self.trace.y, 0, len(self.trace.y))
        y = self.trace.y[rows] if self.dated else self.trace.y
        if self.trace.upper is not None:
            y = np.r_[y, self.trace.upper[rows]]
        if self.trace.style == "bars":
            y = np.r_[y, 0]  # they stand on zero
        y = y[np.isfinite(y)]
        x = self.x[[0, -1]] if self.dated else self.x[np.isfinite(self.x)]
        if not len(x) or not len(y):
            return Extent()
        return Extent(left=float(x.min()), right=float(x.max()), bottom=float(y.min()), top=float(y.max()))

    def nearest_in_time(self, x: float) -> int:
        if len(self.x) == 1:
            return 0
        after = int(np.clip(np.searchsorted(self.x, int(x)), 1, len(self.x) - 1))
        before = after - 1
        return before if x - self.x[before] < self.x[after] - x else after

    def nearest(self, x: float, y: float, width: float, height: float) -> int:
        """The row nearest a place in a view that spans this width and height."""
        if self.dated:
            return self.nearest_in_time(x)
        across = (self.x[: len(self.trace.y)] - x) / width  # bars have one edge more than they have heights
        up = (self.trace.y - y) / height
        return int(np.nan_to_num(np.hypot(across, up), nan=np.inf).argmin())


def _band(x: Floats, lower: Floats, upper: Floats) -> QPainterPath:
    """Broken where a prediction is missing."""
    known = np.isfinite(lower + upper)
    path = QPainterPath()
    breaks = np.flatnonzero(np.diff(known)) + 1
    for start, end in pairwise([0, *breaks, len(x)]):
        if end > start and known[start]:
            rows = slice(start, end)
            path.addPath(pg.arrayToQPath(np.r_[x[rows], x[rows][::-1]], np.r_[lower[rows], upper[rows][::-1]]))
    return path
