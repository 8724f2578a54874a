"""Standardised residuals as a map of points against time."""

from collections.abc import Sequence

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, Signal
from PySide6.QtWidgets import QWidget

from crestline.i18n import moment, tr
from crestline.presentation import palette
from crestline.presentation.diagnostics import ResidualMap
from crestline.presentation.formats import fixed
from crestline.presentation.table import Column, Row, Table
from crestline_gui.appearance import colour, is_dark
from crestline_gui.plots.axes import canvas, new_plot
from crestline_gui.plots.sharing import ShareButton
from crestline_gui.plots.traces import seconds
from crestline_gui.widgets.basics import column, label, row
from crestline_gui.widgets.table import NO_TABLE

FULL_SCALE = 5  # standard deviations
MOST_LABELS = 32  # of points, on the axis


class MapView(QWidget):
    chosen = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self.residuals: ResidualMap | None = None
        self.canvas = canvas()
        self.plot = new_plot(dated=True)
        self.image = pg.ImageItem()
        self.readout = label(muted=True)
        self.canvas.setCentralItem(self.plot)
        self.plot.addItem(self.image)
        self.plot.vb.invertY()
        self.plot.vb.setMouseEnabled(x=True, y=True)
        self.plot.getAxis("left").setGrid(False)
        self.plot.getAxis("left").setWidth(130)
        shades = [colour(palette.BLUE), "#30343A" if is_dark() else "#EEF0F2", colour(palette.VERMILION)]
        bar = self.plot.addColorBar(
            self.image,
            colorMap=pg.ColorMap(None, shades),
            values=(-FULL_SCALE, FULL_SCALE),
            interactive=False,
            colorMapMenu=False,
            label=tr("Residual, in standard deviations"),
        )
        for side in ("left", "right"):
            bar.getAxis(side).setTextPen(colour(palette.INK))
        self.share = ShareButton(self, lambda: tr("Residual map"), self._numbers)
        self.setLayout(column(self.canvas, row(self.readout, self.share, grow=self.readout), grow=self.canvas))
        self.canvas.scene().sigMouseMoved.connect(self._hover)
        self.canvas.scene().sigMouseClicked.connect(lambda event: self._hover(event.scenePos(), choose=True))

    def show_map(self, residuals: ResidualMap | None) -> None:
        self.residuals = residuals
        self.canvas.setVisible(residuals is not None)
        self.share.setVisible(residuals is not None)
        if residuals is None:
            self.readout.setText(tr("Check the dam to see this map."))
            return
        self.readout.setText(tr("Click a row to select its point."))
        left, right = seconds(residuals.edges[[0, -1]]).tolist()
        rows = len(residuals.labels)
        self.image.setImage(residuals.values.T, autoLevels=False)
        self.image.setRect(QRectF(left, 0, right - left, rows))
        self.plot.vb.setRange(xRange=(left, right), yRange=(0, rows), padding=0)
        self.plot.getAxis("left").setTicks([_ticks(residuals.labels)])

    def _numbers(self) -> Table:
        if self.residuals is None:
            return NO_TABLE
        days = [moment(edge.date()) for edge in self.residuals.edges[:-1].tolist()]
        by_point = zip(self.residuals.labels, self.residuals.values.tolist(), strict=True)
        rows: list[Row] = [(name, *map(fixed, values)) for name, values in by_point]
        return Table("", tuple(Column(title, title) for title in (tr("Point"), *days)), rows)

    def _hover(self, position: QPointF, choose: bool = False) -> None:
        residuals = self.residuals
        if residuals is None:
            return
        at = self.plot.vb.mapSceneToView(position)
        row = int(np.floor(at.y()))
        period = int(np.searchsorted(seconds(residuals.edges), at.x())) - 1
        if 0 <= row < len(residuals.labels) and 0 <= period < residuals.values.shape[1]:
            residual = residuals.values[row, period]
            value = f"{residual:+.1f}" if np.isfinite(residual) else "–"
            day = residuals.edges[period].item().date()
            self.readout.setText(f"{residuals.labels[row]}     {moment(day)}     {value}")
            if choose:
                self.chosen.emit(residuals.ids[row])


def _ticks(labels: Sequence[str]) -> list[tuple[float, str]]:
    step = len(labels) // MOST_LABELS + 1
    return [(row + 0.5, labels[row]) for row in range(0, len(labels), step)]
