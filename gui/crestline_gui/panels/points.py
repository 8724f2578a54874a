"""The searchable list of points. Its selection is the selection everywhere."""

from typing import Any

import numpy as np
from PySide6.QtCore import QAbstractListModel, QItemSelection, QItemSelectionModel, Qt
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QLineEdit, QListView

from crestline.arrays import stretches
from crestline.i18n import tr
from crestline.monitoring.results import STATUS_LABELS, Status
from crestline.site import Point
from crestline_gui.icons import status_icon
from crestline_gui.panels.base import Panel
from crestline_gui.widgets.basics import Choice, column, label, tip
from crestline_gui.widgets.table import STATUS_ICON_SIZE, TOP, DataRole, Index, selected_rows

NARROWEST = 150  # pixels
WIDEST = 260


def group_options(points: tuple[Point, ...]) -> list[tuple[str | None, str]]:
    groups = dict.fromkeys(point.group for point in points)
    options: list[tuple[str | None, str]] = [(None, tr("All groups"))]
    if len(groups) > 1:
        options += [(group, group or tr("Other points")) for group in groups]
    return options


def _is_wanted(point: Point, group: str | None, words: list[str]) -> bool:
    return group in (None, point.group) and all(word in point.label.casefold() for word in words)


class _Model(QAbstractListModel):
    def __init__(self) -> None:
        super().__init__()
        self.points: list[Point] = []
        self.statuses: dict[str, Status] = {}
        self.is_stale = False

    def show(self, points: list[Point]) -> None:
        if points and [point.id for point in points] == [point.id for point in self.points]:  # no new layout is needed
            self.points = points
            return
        self.beginResetModel()
        self.points = points
        self.endResetModel()

    def rowCount(self, parent: Index = TOP) -> int:
        return len(self.points)

    def data(self, index: Index, role: int = DataRole.DisplayRole) -> Any:
        point = self.points[index.row()]
        status = self.statuses.get(point.id)
        if role == DataRole.DisplayRole:
            return point.label
        if role == DataRole.DecorationRole and status:
            mark = status_icon(status)
            return mark.pixmap(STATUS_ICON_SIZE, QIcon.Mode.Disabled) if self.is_stale else mark
        if role == DataRole.ToolTipRole:
            return tip(f"{point.label} {tr(STATUS_LABELS[status]) if status else ''}")
        return None


class PointsPanel(Panel):
    def build(self) -> None:
        self.search = QLineEdit(placeholderText=tr("Search"), clearButtonEnabled=True)
        self.group = Choice(chosen=self.refresh)
        self.count = label(muted=True, wrap=True)
        self.model = _Model()
        self.group.setSizeAdjustPolicy(Choice.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.list = QListView(uniformItemSizes=True)
        self.list.setSelectionMode(QListView.SelectionMode.ExtendedSelection)
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setMinimumWidth(NARROWEST)
        self.setMaximumWidth(WIDEST)
        self.list.setModel(self.model)
        self.list.setIconSize(STATUS_ICON_SIZE)
        self.list.setToolTip(tip(tr("Hold Ctrl or Shift to select several points, or press Ctrl+A for all.")))
        self._mirroring = False  # the list is following the state, and must not answer back
        self.search.textChanged.connect(self.refresh)
        self.list.selectionModel().selectionChanged.connect(self._picked)
        layout = column(self.search, self.group, self.list, self.count)
        self.setLayout(layout)
        layout.setContentsMargins(4, 4, 2, 4)

    def _picked(self) -> None:
        if self._mirroring:
            return
        current = self.list.currentIndex().row()
        current_first = sorted(selected_rows(self.list), key=lambda row: row != current)
        self.state.select(tuple(self.model.points[row].id for row in current_first))

    def refresh(self) -> None:
        points = self.state.site.points
        overview = self.state.overview
        is_stale = self.state.project.overview is None
        self._mirroring = True
        if self.changed("groups", points):
            self.group.offer(group_options(points))
            self.group.setVisible(self.group.count() > 1)
        words = self.search.text().casefold().split()
        group = self.group.value
        if self.changed("list", points, overview, is_stale, words, group):
            self.model.is_stale = is_stale
            self.model.statuses = {one.point_id: one.status for one in overview.assessments} if overview else {}
            self.model.show([point for point in points if _is_wanted(point, group, words)])
            self.list.viewport().update()
        selected = set(self.state.selected)
        self._select([row for row, point in enumerate(self.model.points) if point.id in selected])
        self._mirroring = False
        self.count.setText(tr("{selected} of {total} selected", selected=len(selected), total=len(points)))

    def _select(self, rows: list[int]) -> None:
        if rows == selected_rows(self.list):
            return
        selection = QItemSelection()
        is_selected = np.zeros(len(self.model.points), bool)
        is_selected[rows] = True
        for first, last in stretches(is_selected):
            selection.select(self.model.index(first), self.model.index(last))
        selector = self.list.selectionModel()
        selector.select(selection, QItemSelectionModel.SelectionFlag.ClearAndSelect)
        if rows:
            selector.setCurrentIndex(self.model.index(rows[0]), QItemSelectionModel.SelectionFlag.NoUpdate)
            self.list.scrollTo(self.model.index(rows[0]))
