"""The picture of the site, in which points are clicked and, on a drawing, dragged into place."""

from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, Qt, Signal

from crestline.i18n import tr
from crestline.presentation.chart import Chart
from crestline.presentation.site_layout import Layout
from crestline.presentation.table import Table, columns
from crestline.site import Site
from crestline_gui.plots.axes import name_axis
from crestline_gui.plots.view import ChartView

REACH = 14  # pixels from a point, within which the pointer takes it


class SiteView(ChartView):
    chosen = Signal(str)
    dropped = Signal(str, float, float)

    def __init__(self) -> None:
        super().__init__()
        self.site: Site | None = None
        self.places: Layout | None = None
        self._dragged: int | None = None

    def show_site(self, site: Site, places: Layout, chart: Chart) -> None:
        self.show_chart([chart], keep_zoom=places is self.places)
        self.site = site
        self.places = places
        self.items[0].vb.mouseDragEvent = self._drag
        self.items[0].showLabel("bottom", False)  # the picture needs the height
        if places.is_to_scale:
            name_axis(self.items[0], tr("Elevation by chainage (m)"), inside=False)
        self.readout.setText(self._hint())

    def _hint(self) -> str:
        return tr("Drag each point into place.") if self.site and self.site.drawing else tr("Click a point to open it.")

    def numbers(self) -> Table:
        points = self.site.points if self.site else ()
        heads = columns(point=tr("Point"), chainage=tr("Chainage (m)"), elevation=tr("Elevation (m)"))
        return Table("", heads, [(point.label, point.chainage, point.elevation) for point in points])

    def _point_at(self, position: QPointF) -> int | None:
        if self.places is None or not len(self.places.x):
            return None
        box = self.items[0].vb
        at = box.mapSceneToView(position)
        across, up = box.viewPixelSize()
        distances = np.hypot((self.places.x - at.x()) / across, (self.places.y - at.y()) / up)
        return int(distances.argmin()) if distances.min() <= REACH else None

    def hover(self, position: QPointF) -> None:
        index = self._point_at(position)
        self.readout.setText(self.site.points[index].label if self.site and index is not None else self._hint())

    def click(self, event: Any) -> None:
        index = self._point_at(event.scenePos())
        if event.double():
            self.show_all()
        elif self.site and index is not None:
            self.chosen.emit(self.site.points[index].id)

    def _drag(self, event: Any, axis: int | None = None) -> None:
        box = self.items[0].vb
        if event.isStart():
            self._dragged = self._point_at(event.buttonDownScenePos()) if self.site and self.site.drawing else None
        if self._dragged is None or self.site is None:
            pg.ViewBox.mouseDragEvent(box, event, axis)
            return
        event.accept()
        if event.isFinish():
            self.canvas.viewport().unsetCursor()
            at = box.mapSceneToView(event.scenePos())
            self.dropped.emit(self.site.points[self._dragged].id, at.x(), at.y())
        else:
            self.canvas.viewport().setCursor(Qt.CursorShape.CrossCursor)
