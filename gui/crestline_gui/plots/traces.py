"""One trace on a plot, thinned to what the screen can show without losing a peak."""

from itertools import pairwise
from typing import Any

import numpy as np
import pyqtgraph as pg
from numpy.typing import NDArray
from PySide6.QtCore import Qt
from PySide6.QtGui import QPainterPath
from PySide6.QtWidgets import QApplication, QGraphicsPathItem

from crestline.arrays import Floats, Ints, Times
from crestline.presentation.chart import Trace
from crestline_gui.appearance import colour

BUCKETS = 700
SMOOTH_UP_TO = 600  # points; antialiasing more is slow
_SYMBOLS = {"readings": ("o", 4), "dots": ("o", 4), "crosses": ("x", 11), "rings": ("o", 8)}


def seconds(x: Times | Floats) -> NDArray[Any]:
    """Dates as whole seconds, without a copy."""
    return x.astype("datetime64[s]", copy=False).view(np.int64) if x.dtype.kind == "M" else np.asarray(x, float)


def extremes(y: Floats, first: int, last: int) -> Ints:
    """The rows from `first` to before `last`: all of them, or each bucket's lowest and highest."""
    size = (last - first) // BUCKETS
    if size < 2:
        return np.arange(first, last)
    count = (last - first) // size
    whole, starts = y[first : first + count * size].reshape(count, size), first + size * np.arange(count)
    rest = y[first + count * size : last]
    tail = [first + count * size + pick(rest) for pick in (np.argmin, np.argmax) if len(rest)]
    return np.unique(np.r_[first, starts + whole.argmin(1), starts + whole.argmax(1), tail, last - 1].astype(np.int64))


class Drawn:
    def __init__(self, trace: Trace, plot: Any) -> None:
        self.trace, self.x, self._shown = trace, seconds(trace.x), (-1, -1)
        self.ordered = trace.x.dtype.kind == "M"
        ink = colour(trace.colour)
        self._parts: list[Any] = []
        if trace.style == "bars":
            self._parts = [
                pg.BarGraphItem(
                    x0=self.x[:-1], x1=self.x[1:], height=trace.y, brush=ink, pen=QApplication.palette().base().color()
                )
            ]
        elif trace.style == "band":
            self._parts = [band := QGraphicsPathItem()]
            band.setBrush(colour(trace.colour, 48))
            band.setPen(Qt.PenStyle.NoPen)
            band.setZValue(-10)
        if trace.style in ("line", "dashed", "readings"):
            self._parts.append(pg.PlotCurveItem(connect="finite"))
        if trace.style in _SYMBOLS:
            (symbol, size), hollow = _SYMBOLS[trace.style], trace.style == "rings"
            self._parts.append(
                pg.ScatterPlotItem(symbol=symbol, size=size, pen=ink if hollow else None, brush=None if hollow else ink)
            )
        for part in self._parts:
            plot.vb.addItem(part, ignoreBounds=True)
        self.show(-1e15, 1e15)

    def show(self, left: float, right: float) -> None:
        first, last = 0, len(self.trace.y)
        if self.ordered and last >= 2 * BUCKETS:
            before, after = np.searchsorted(self.x, [int(left), int(right)]).tolist()
            first, last = max(before - 1, 0), min(after + 1, last)
        if (first, last) == self._shown or self.trace.style == "bars":
            return
        self._shown, rows = (first, last), extremes(self.trace.y, first, last)
        x, y = self.x[rows].astype(float), self.trace.y[rows]
        for part in self._parts:
            if isinstance(part, QGraphicsPathItem) and self.trace.upper is not None:
                part.setPath(_band(x, y, self.trace.upper[rows]))
            elif isinstance(part, pg.ScatterPlotItem):
                part.setData(x[np.isfinite(y)], y[np.isfinite(y)])
            else:
                few, dashed = len(x) <= SMOOTH_UP_TO, self.trace.style == "dashed"
                pen = pg.mkPen(
                    colour(self.trace.colour),
                    width=1.6 * QApplication.primaryScreen().devicePixelRatio() if few else 1,
                    dash=[4, 3] if dashed and few else None,
                )
                part.setData(x, y, pen=pen, antialias=few)

    def extent(self) -> Floats:
        """Least and greatest x, then y, of what is drawn."""
        rows = extremes(self.trace.y, 0, len(self.trace.y))
        ys = np.r_[
            self.trace.y[rows],
            self.trace.upper[rows] if self.trace.upper is not None else [],
            [0] * (self.trace.style == "bars"),
        ]
        xs, ys = self.x[[0, -1]] if self.ordered else self.x[np.isfinite(self.x)], ys[np.isfinite(ys)]
        return np.array([xs.min(), xs.max(), ys.min(), ys.max()]) if len(xs) and len(ys) else np.full(4, np.nan)

    def nearest(self, x: float, y: float, scale: tuple[float, float]) -> int:
        if self.ordered:
            after = int(np.clip(np.searchsorted(self.x, int(x)), 1, max(len(self.x) - 1, 1)))
            return after - int(after >= len(self.x) or x - self.x[after - 1] < self.x[after] - x)
        distance = np.hypot((self.x[: len(self.trace.y)] - x) / scale[0], (self.trace.y - y) / scale[1])
        return int(np.nan_to_num(distance, nan=np.inf).argmin())


def _band(x: Floats, lower: Floats, upper: Floats) -> QPainterPath:
    """Broken where a prediction is missing."""
    known = np.isfinite(lower + upper)
    path = QPainterPath()
    for start, end in pairwise([0, *(np.flatnonzero(np.diff(known)) + 1), len(x)]):
        if end > start and known[start]:
            rows = slice(start, end)
            path.addPath(pg.arrayToQPath(np.r_[x[rows], x[rows][::-1]], np.r_[lower[rows], upper[rows][::-1]]))
    return path
