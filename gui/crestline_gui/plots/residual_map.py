"""Standardised residuals as a map of points against time."""

from collections.abc import Sequence

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, Signal
from PySide6.QtWidgets import QWidget

from crestline.i18n import moment, tr
from crestline.presentation import palette
from crestline.presentation.diagnostics import ResidualMap
from crestline_gui.appearance import colour, is_dark
from crestline_gui.plots.axes import canvas, new_plot
from crestline_gui.plots.traces import seconds
from crestline_gui.widgets.basics import column, label

FULL_SCALE = 5  # standard deviations


class MapView(QWidget):
    chosen = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self.found: ResidualMap | None = None
        self.canvas, self.plot, self.image, self.readout = canvas(), new_plot(True), pg.ImageItem(), label(muted=True)
        self.canvas.setCentralItem(self.plot)
        self.plot.addItem(self.image)
        self.plot.vb.invertY()
        self.plot.vb.setMouseEnabled(True, True)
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
        self.setLayout(column(self.canvas, self.readout, grow=self.canvas))
        self.canvas.scene().sigMouseMoved.connect(self._hover)
        self.canvas.scene().sigMouseClicked.connect(lambda event: self._hover(event.scenePos(), choose=True))

    def show_map(self, found: ResidualMap | None) -> None:
        self.found = found
        self.canvas.setVisible(found is not None)
        self.readout.setText(tr("Click a row to select its point.") if found else tr("Check the dam to see this map."))
        if found:
            (left, right), rows = seconds(found.edges[[0, -1]]).tolist(), len(found.labels)
            self.image.setImage(found.values.T, autoLevels=False)
            self.image.setRect(QRectF(left, 0, right - left, rows))
            self.plot.vb.setRange(xRange=(left, right), yRange=(0, rows), padding=0)
            self.plot.getAxis("left").setTicks([_ticks(found.labels)])

    def _hover(self, position: QPointF, choose: bool = False) -> None:
        at, found = self.plot.vb.mapSceneToView(position), self.found
        if found is None:
            return
        row, place = int(np.floor(at.y())), int(np.searchsorted(seconds(found.edges), at.x())) - 1
        if 0 <= row < len(found.labels) and 0 <= place < found.values.shape[1]:
            value = f"{found.values[row, place]:+.1f}" if np.isfinite(found.values[row, place]) else "–"
            self.readout.setText(f"{found.labels[row]}     {moment(found.edges[place].item().date())}     {value}")
            if choose:
                self.chosen.emit(found.ids[row])


def _ticks(labels: Sequence[str]) -> list[tuple[float, str]]:
    return [(row + 0.5, text) for row, text in enumerate(labels)][:: len(labels) // 32 + 1]
