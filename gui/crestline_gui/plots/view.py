"""Shows the reports' charts with linked date axes, a legend and a hover read-out."""

import html
from collections.abc import Sequence
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, Qt, Signal
from PySide6.QtWidgets import QLabel, QSizePolicy, QWidget

from crestline.i18n import moment, tr
from crestline.presentation import palette
from crestline.presentation.chart import Chart, Plot
from crestline_gui.appearance import colour
from crestline_gui.plots.axes import canvas, name_axis, new_plot
from crestline_gui.plots.traces import Drawn, seconds
from crestline_gui.widgets.basics import column, label

_KEYS = {
    "line": "━",
    "dashed": "╍",
    "readings": "●",
    "dots": "●",
    "crosses": "✕",
    "rings": "○",
    "bars": "■",
    "band": "■",
}


def _dated(panel: Plot) -> bool:
    return not panel.x_label


class ChartView(QWidget):
    clicked = Signal(object, bool)  # the time of the nearest reading of the first trace, and whether Shift is held

    def __init__(self) -> None:
        super().__init__()
        self.canvas, self.legend = canvas(), QLabel(wordWrap=True, textFormat=Qt.TextFormat.RichText)
        self.empty, self.readout = label(wrap=True, muted=True), label(muted=True)
        self.empty.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.readout.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.chart: Chart | None = None
        self.plots: list[Any] = []
        self.drawn: list[list[Drawn]] = []
        self._shape: tuple[object, ...] = ()
        self._ranges: list[tuple[float, ...]] = []
        self._mark: Any = None
        self.setLayout(layout := column(self.legend, self.canvas, self.empty, self.readout, grow=self.canvas))
        layout.setStretchFactor(self.empty, 1)
        layout.setContentsMargins(0, 2, 0, 0)
        layout.setSpacing(2)
        self.canvas.scene().sigMouseMoved.connect(self._hover)
        self.canvas.scene().sigMouseClicked.connect(self._click)
        self.show_chart([])

    def show_chart(self, charts: Sequence[Chart], otherwise: str = "", keep_zoom: bool = False) -> None:
        """The first of `charts`, or the words `otherwise`."""
        self.chart = chart = charts[0] if charts and charts[0].panels else None
        self.empty.setText(otherwise)
        self.empty.setVisible(chart is None)
        for widget in (self.legend, self.canvas, self.readout):
            widget.setVisible(chart is not None)
        if chart is None:
            return
        keep_zoom &= self._arrange(chart)
        self.drawn, self._ranges, self._mark = [[] for _ in self.plots], [], None
        self.drawn = [self._fill(plot, panel, chart) for plot, panel in zip(self.plots, chart.panels, strict=True)]
        self.legend.setText(_legend(chart))
        self.readout.setText(tr("Scroll to zoom, drag to move, double-click to see everything."))
        if keep_zoom:
            self._thin()
        else:
            self.show_all()

    def _arrange(self, chart: Chart) -> bool:
        """Keep the plots if they fit the chart, since making them is slow."""
        shape = (chart.side_by_side, *((_dated(panel), panel.height) for panel in chart.panels))
        if shape == self._shape:
            return True
        self._shape, self.plots = shape, [new_plot(_dated(panel)) for panel in chart.panels]
        self.canvas.setCentralItem(grid := pg.GraphicsLayout())
        for place, (plot, panel) in enumerate(zip(self.plots, chart.panels, strict=True)):
            grid.addItem(plot, *((0, place) if chart.side_by_side else (place, 0)))
            if not chart.side_by_side:
                grid.layout.setRowStretchFactor(place, round(100 * panel.height))
                plot.setPreferredHeight(100 * panel.height)
                plot.getAxis("bottom").setStyle(showValues=place == len(self.plots) - 1)
                plot.setXLink(self.plots[0] if place else None)
        self.plots[0].vb.sigXRangeChanged.connect(self._thin)
        return False

    def _fill(self, plot: Any, panel: Plot, chart: Chart) -> list[Drawn]:
        plot.vb.clear()
        plot.vb.invertY(panel.downward)
        name_axis(plot, panel.y_label.replace("\n", ", "), inside=not chart.side_by_side and len(chart.panels) > 1)
        if panel.x_label:
            plot.setLabel("bottom", html.escape(panel.x_label))
        drawn = [Drawn(trace, plot) for trace in panel.traces if len(trace.y)]
        for rule in panel.rules:
            plot.vb.addItem(
                pg.InfiniteLine(rule.value, 0, pg.mkPen(colour(rule.colour), dash=[5, 3])), ignoreBounds=True
            )
        if chart.divider:
            place, pen = float(seconds(np.array([chart.divider[0]]))[0]), pg.mkPen(colour(palette.INK), dash=[5, 4])
            plot.vb.addItem(pg.InfiniteLine(place, 90, pen), ignoreBounds=True)
        rules = [np.array([np.nan, np.nan, rule.value, rule.value]) for rule in panel.rules]
        extents = np.array([np.full(4, np.nan), *(one.extent() for one in drawn), *rules])
        low, high = np.fmin.reduce(extents), np.fmax.reduce(extents)
        self._ranges.append((low[0], high[1], low[2], high[3]))
        return drawn

    def show_all(self) -> None:
        for place, (plot, (left, right, bottom, top)) in enumerate(zip(self.plots, self._ranges, strict=True)):
            if np.isfinite(bottom + top):
                room = (
                    (top - bottom) * min(20 / max(plot.vb.height() - 20, 1), 0.4) * bool(plot.caption.text)
                )  # for a caption
                plot.vb.setYRange(bottom, top + room, padding=0.06)
            if np.isfinite(left + right) and (place == 0 or self._shape[0]):
                plot.vb.setXRange(left, right, padding=0.02)
        self._thin()

    def mark(self, start: np.datetime64, end: np.datetime64) -> None:
        if self._mark:
            self.plots[0].vb.removeItem(self._mark)
        ends, pen = seconds(np.array([start, end])), pg.mkPen(colour(palette.ORANGE), width=2)
        self._mark = pg.LinearRegionItem(ends.tolist(), movable=False, brush=colour(palette.ORANGE, 50), pen=pen)
        self.plots[0].vb.addItem(self._mark, ignoreBounds=True)

    def _thin(self) -> None:
        for drawn in self.drawn:
            for one in drawn:
                one.show(*self.plots[0].vb.viewRange()[0])

    def _hover(self, position: QPointF) -> None:
        for plot, drawn in zip(self.plots, self.drawn, strict=False):
            if drawn and plot.vb.sceneBoundingRect().contains(position):
                at, (across, up) = plot.vb.mapSceneToView(position), np.ptp(plot.vb.viewRange(), axis=1)
                self.readout.setText(_readout([(one, one.nearest(at.x(), at.y(), (across, up))) for one in drawn]))

    def _click(self, event: Any) -> None:
        if event.double():
            self.show_all()
        elif self.drawn and self.drawn[0] and self.drawn[0][0].ordered:
            first, at = self.drawn[0][0], self.plots[0].vb.mapSceneToView(event.scenePos())
            shift = bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier)
            self.clicked.emit(first.trace.x[first.nearest(at.x(), at.y(), (1, 1))], shift)


def _readout(found: list[tuple[Drawn, int]]) -> str:
    first, row = found[0]
    parts = [moment(first.trace.x[row].item())] if first.ordered else []
    for one, k in found:
        trace = one.trace
        if np.isfinite(trace.y[k]) and (not first.ordered or one.x[k] == first.x[row]):
            value = f"{trace.y[k]:.5g}" if trace.upper is None else f"{trace.y[k]:.5g} … {trace.upper[k]:.5g}"
            parts.append(f"{trace.label} {value}" if one.ordered else f"{trace.label} ({one.x[k]:.5g}, {value})")
    return "     ".join(part.strip() for part in parts)


def _legend(chart: Chart) -> str:
    keys: dict[str, tuple[str, str]] = {}
    for panel in chart.panels:
        for trace in panel.traces:
            if trace.label and len(trace.y):
                shade = colour(trace.colour, 90 if trace.style == "band" else 255)
                keys[trace.label] = _KEYS[trace.style], shade.name(shade.NameFormat.HexArgb)
        keys |= {rule.label: (_KEYS["dashed"], colour(rule.colour).name()) for rule in panel.rules if rule.label}
    if chart.divider:
        keys[chart.divider[1]] = "┆", colour(palette.INK).name()
    items = [
        f'<nobr><span style="color:{c}">{key}</span> {html.escape(name)}</nobr>' for name, (key, c) in keys.items()
    ]
    note = f"<br>{html.escape(chart.note)}" if chart.note else ""
    return " &nbsp;&nbsp; ".join([f"<b>{html.escape(chart.title)}</b>", *items]) + note
