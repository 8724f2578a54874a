"""Shows the reports' charts with linked date axes, a legend and a hover read-out."""

import html
from collections.abc import Sequence
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, Qt, Signal
from PySide6.QtGui import QPixmap, QTransform
from PySide6.QtWidgets import QGraphicsPixmapItem, QLabel, QSizePolicy, QWidget

from crestline.arrays import Bytes
from crestline.i18n import moment, tr
from crestline.presentation import palette
from crestline.presentation.chart import Chart, Mark, Plot
from crestline.presentation.chart_numbers import chart_table
from crestline.presentation.table import Table
from crestline_gui.appearance import OPAQUE, colour, css_colour
from crestline_gui.plots.axes import canvas, name_axis, new_plot
from crestline_gui.plots.sharing import ShareButton
from crestline_gui.plots.traces import Drawn, Extent, seconds
from crestline_gui.widgets.basics import column, label, row
from crestline_gui.widgets.table import NO_TABLE

PIXELS_PER_INCH = 100  # for sharing the height among stacked plots
CAPTION_HEIGHT = 20  # pixels
MOST_CAPTION_ROOM = 0.4  # of the range of the values
BEHIND_TRACES = -20  # a z value
BAND_KEY_ALPHA = 90  # of 255
_KEYS = {
    "line": "━",
    "dashed": "╍",
    "readings": "●",
    "dots": "●",
    "crosses": "✕",
    "rings": "○",
    "bars": "■",
    "band": "■",
    "discs": "●",
    "diamonds": "◆",
    "triangles": "▲",
}


def _dated(plot: Plot) -> bool:
    return not plot.x_label


class ChartView(QWidget):
    """Each `Plot` of the chart is drawn on one of `items`, which are pyqtgraph's."""

    clicked = Signal(object, bool)  # the time of the nearest reading of the first trace, and whether Shift is held

    def __init__(self) -> None:
        super().__init__()
        self.canvas = canvas()
        self.legend = QLabel(wordWrap=True, textFormat=Qt.TextFormat.RichText)
        self.empty = label(wrap=True, muted=True)
        self.readout = label(muted=True)
        self.empty.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.readout.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.chart: Chart | None = None
        self.items: list[Any] = []
        self.drawn: list[list[Drawn]] = []
        self._shape: tuple[object, ...] = ()
        self._extents: list[Extent] = []
        self._side_by_side = False
        self._mark: Any = None
        self._backdrop: tuple[Bytes, QPixmap] | None = None  # decoding is too slow for every redraw
        self.share = ShareButton(self, lambda: self.chart.title if self.chart else "", self.numbers)
        self.foot = row(self.readout, self.share, grow=self.readout)
        layout = column(self.legend, self.canvas, self.empty, self.foot, grow=self.canvas)
        self.setLayout(layout)
        layout.setStretchFactor(self.empty, 1)
        layout.setContentsMargins(0, 2, 0, 0)
        layout.setSpacing(2)
        self.canvas.scene().sigMouseMoved.connect(self.hover)
        self.canvas.scene().sigMouseClicked.connect(self.click)
        self.show_chart([])

    def show_chart(self, charts: Sequence[Chart], otherwise: str = "", keep_zoom: bool = False) -> None:
        """The first of `charts`, or the words `otherwise`."""
        chart = charts[0] if charts and charts[0].panels else None
        self.chart = chart
        self.empty.setText(otherwise)
        self.empty.setVisible(chart is None)
        for widget in (self.legend, self.canvas, self.readout, self.share):
            widget.setVisible(chart is not None)
        if chart is None:
            return
        shape = (chart.side_by_side, *((_dated(plot), plot.height) for plot in chart.panels))
        if shape != self._shape:  # items that fit the chart are kept, since making them is slow
            self._shape = shape
            self._arrange(chart)
            keep_zoom = False
        self._mark = None
        self.drawn = []  # drawing may move the axes, and the old traces must not be thinned then
        self.drawn = [_draw(item, plot, chart) for item, plot in zip(self.items, chart.panels, strict=True)]
        self._lay_backdrop(chart.panels[0])
        for place, mark in enumerate(chart.marks):
            self.items[0].vb.addItem(_mark_line(mark, place), ignoreBounds=True)
        self._extents = [_extent(plot, drawn) for plot, drawn in zip(chart.panels, self.drawn, strict=True)]
        self.legend.setText(_legend(chart))
        self.readout.setText(tr("Scroll to zoom, drag to move, double-click to see everything."))
        if keep_zoom:
            self._thin()
        else:
            self.show_all()

    def numbers(self) -> Table:
        return chart_table(self.chart) if self.chart else NO_TABLE

    def _lay_backdrop(self, plot: Plot) -> None:
        box = self.items[0].vb
        if plot.picture is None:
            box.setAspectLocked(False)
            return
        if self._backdrop is None or self._backdrop[0] is not plot.picture:
            self._backdrop = plot.picture, QPixmap()
            self._backdrop[1].loadFromData(plot.picture.tobytes())
        _, pixels = self._backdrop
        backdrop = QGraphicsPixmapItem(pixels)
        backdrop.setTransformationMode(Qt.TransformationMode.SmoothTransformation)
        backdrop.setTransform(QTransform().translate(0, 1).scale(1 / pixels.width(), -1 / pixels.height()))
        backdrop.setZValue(BEHIND_TRACES)
        box.addItem(backdrop, ignoreBounds=True)
        box.setAspectLocked(True, ratio=pixels.width() / pixels.height())

    def _arrange(self, chart: Chart) -> None:
        self._side_by_side = chart.side_by_side
        self.items = [new_plot(_dated(plot)) for plot in chart.panels]
        grid = pg.GraphicsLayout()
        self.canvas.setCentralItem(grid)
        for place, (item, plot) in enumerate(zip(self.items, chart.panels, strict=True)):
            if chart.side_by_side:
                grid.addItem(item, row=0, col=place)
                continue
            grid.addItem(item, row=place, col=0)
            height = PIXELS_PER_INCH * plot.height
            grid.layout.setRowStretchFactor(place, round(height))
            item.setPreferredHeight(height)
            item.getAxis("bottom").setStyle(showValues=item is self.items[-1])
            item.setXLink(self.items[0] if place else None)
        self.items[0].vb.sigXRangeChanged.connect(self._thin)

    def show_all(self) -> None:
        for item, (left, right, bottom, top) in zip(self.items, self._extents, strict=True):
            if item.vb.state["aspectLocked"]:
                item.vb.setRange(xRange=(left, right), yRange=(bottom, top), padding=0.02)
                continue
            if np.isfinite(bottom + top):
                item.vb.setYRange(bottom, top + (top - bottom) * _caption_room(item), padding=0.06)
            has_own_axis = self._side_by_side or item is self.items[0]
            if has_own_axis and np.isfinite(left + right):
                item.vb.setXRange(left, right, padding=0.02)
        self._thin()

    def mark(self, start: np.datetime64, end: np.datetime64) -> None:
        if self._mark:
            self.items[0].vb.removeItem(self._mark)
        ends = seconds(np.array([start, end])).tolist()
        pen = pg.mkPen(colour(palette.ORANGE), width=2)
        self._mark = pg.LinearRegionItem(ends, movable=False, brush=colour(palette.ORANGE, alpha=50), pen=pen)
        self.items[0].vb.addItem(self._mark, ignoreBounds=True)

    def _thin(self) -> None:
        for drawn in self.drawn:
            (left, right), _ = self.items[0].vb.viewRange()
            for one in drawn:
                one.show(left, right)

    def hover(self, position: QPointF) -> None:
        for item, drawn in zip(self.items, self.drawn, strict=False):
            if drawn and item.vb.sceneBoundingRect().contains(position):
                at = item.vb.mapSceneToView(position)
                width, height = np.ptp(item.vb.viewRange(), axis=1)
                nearest = [(one, one.nearest(at.x(), at.y(), width, height)) for one in drawn]
                self.readout.setText(_readout(nearest))

    def click(self, event: Any) -> None:
        if event.double():
            self.show_all()
            return
        on_top_plot = self.drawn[0] if self.drawn else []
        if on_top_plot and on_top_plot[0].dated:
            first = on_top_plot[0]
            at = self.items[0].vb.mapSceneToView(event.scenePos())
            shift = bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier)
            self.clicked.emit(first.trace.x[first.nearest_in_time(at.x())], shift)


def _draw(item: Any, plot: Plot, chart: Chart) -> list[Drawn]:
    item.vb.clear()
    item.vb.invertY(plot.downward)
    stacked = not chart.side_by_side and len(chart.panels) > 1
    name_axis(item, plot.y_label.replace("\n", ", "), inside=stacked)
    if plot.x_label:
        item.setLabel("bottom", html.escape(plot.x_label))
    for side in ("left", "bottom"):
        item.showAxis(side, plot.has_axes)
    drawn = [Drawn(trace, item) for trace in plot.traces if len(trace.y)]
    for name in plot.labels:
        text = pg.TextItem(name.text, colour(name.colour or palette.MUTED), anchor=(0.5, 0.5))
        text.setPos(name.x, name.y)
        item.vb.addItem(text, ignoreBounds=True)
    for guide_line in plot.rules:
        pen = pg.mkPen(colour(guide_line.colour), dash=[5, 3])
        item.vb.addItem(pg.InfiniteLine(guide_line.value, angle=0, pen=pen), ignoreBounds=True)
    if chart.divider:
        time, _ = chart.divider
        x = float(seconds(np.array([time])).item())
        pen = pg.mkPen(colour(palette.INK), dash=[5, 4])
        item.vb.addItem(pg.InfiniteLine(x, angle=90, pen=pen), ignoreBounds=True)
    return drawn


def _mark_line(mark: Mark, place: int) -> Any:
    """Neighbouring marks are named at different heights."""
    ink = colour(palette.BROWN)
    line = pg.InfiniteLine(float(seconds(np.array([mark.time])).item()), angle=90, pen=pg.mkPen(ink, dash=[2, 3]))
    as_format = mark.text.replace("{", "{{").replace("}", "}}")
    line.label = pg.InfLineLabel(line, as_format, position=0.08 + 0.1 * (place % 3), color=ink)
    return line


def _extent(plot: Plot, drawn: list[Drawn]) -> Extent:
    extent = Extent() if plot.picture is None else Extent(0, 1, 0, 1)
    for name in plot.labels:
        extent = extent.including(Extent(name.x, name.x, name.y, name.y))
    for one in drawn:
        extent = extent.including(one.extent())
    for guide_line in plot.rules:
        extent = extent.including(Extent(bottom=guide_line.value, top=guide_line.value))
    return extent


def _caption_room(item: Any) -> float:
    """The share of the values' range to leave free above them."""
    if not item.caption.text:
        return 0.0
    below_caption = max(item.vb.height() - CAPTION_HEIGHT, 1)
    return float(min(CAPTION_HEIGHT / below_caption, MOST_CAPTION_ROOM))


def _readout(nearest: list[tuple[Drawn, int]]) -> str:
    """Each trace at its nearest row. Among dates, only the traces that have a value at the first one's time."""
    first, first_row = nearest[0]
    parts = [moment(first.trace.x[first_row].item())] if first.dated else []
    for one, at in nearest:
        trace = one.trace
        at_other_time = first.dated and one.x[at] != first.x[first_row]
        if at_other_time or not np.isfinite(trace.y[at]):
            continue
        value = f"{trace.y[at]:.5g}"
        if trace.upper is not None:
            value += f" … {trace.upper[at]:.5g}"
        parts.append(f"{trace.label} {value}" if one.dated else f"{trace.label} ({one.x[at]:.5g}, {value})")
    return "     ".join(part.strip() for part in parts)


def _legend(chart: Chart) -> str:
    keys: dict[str, tuple[str, str]] = {}  # by label: a symbol and its colour
    for plot in chart.panels:
        for trace in plot.traces:
            if trace.label and len(trace.y):
                alpha = BAND_KEY_ALPHA if trace.style == "band" else OPAQUE
                keys[trace.label] = _KEYS[trace.style], css_colour(trace.colour, alpha)
        for guide_line in plot.rules:
            if guide_line.label:
                keys[guide_line.label] = _KEYS["dashed"], css_colour(guide_line.colour)
    if chart.divider:
        _, name = chart.divider
        keys[name] = "┆", css_colour(palette.INK)
    entries = [f"<b>{html.escape(chart.title)}</b>"]
    for name, (symbol, shade) in keys.items():
        entries.append(f'<nobr><span style="color:{shade}">{symbol}</span> {html.escape(name)}</nobr>')
    note = f"<br>{html.escape(chart.note)}" if chart.note else ""
    return " &nbsp;&nbsp; ".join(entries) + note
