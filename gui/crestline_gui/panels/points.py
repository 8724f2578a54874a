"""The searchable list of points. Its selection is the selection everywhere."""

from typing import Any

from PySide6.QtCore import QAbstractListModel, QItemSelection, QItemSelectionModel, QSize
from PySide6.QtWidgets import QLineEdit, QListView

from crestline.i18n import tr
from crestline.monitoring.results import STATUS_LABELS, Status
from crestline.site import Point
from crestline_gui.icons import status_icon
from crestline_gui.panels.base import Panel
from crestline_gui.widgets.basics import Choice, column, label, tip
from crestline_gui.widgets.table import TOP, DataRole, Index, selected_ranges


def group_options(points: tuple[Point, ...]) -> list[tuple[str | None, str]]:
    groups = dict.fromkeys(point.group for point in points)
    return [(None, tr("All groups")), *((group, group or tr("Other points")) for group in groups if len(groups) > 1)]


class _Model(QAbstractListModel):
    def __init__(self) -> None:
        super().__init__()
        self.points: list[Point] = []
        self.statuses: dict[str, Status] = {}

    def rowCount(self, parent: Index = TOP) -> int:
        return len(self.points)

    def data(self, index: Index, role: int = DataRole.DisplayRole) -> Any:
        point = self.points[index.row()]
        status = self.statuses.get(point.id)
        if role == DataRole.DisplayRole:
            return point.label
        if role == DataRole.DecorationRole and status:
            return status_icon(status)
        return (
            tip(f"{point.label} {tr(STATUS_LABELS[status]) if status else ''}")
            if role == DataRole.ToolTipRole
            else None
        )


class PointsPanel(Panel):
    def build(self) -> None:
        self.search = QLineEdit(placeholderText=tr("Search"), clearButtonEnabled=True)
        self.group, self.count, self.model = Choice(chosen=self.refresh), label(muted=True, wrap=True), _Model()
        self.group.setSizeAdjustPolicy(Choice.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.list = QListView(uniformItemSizes=True)
        self.list.setSelectionMode(QListView.SelectionMode.ExtendedSelection)
        self.list.setModel(self.model)
        self.list.setIconSize(QSize(14, 14))
        self.list.setToolTip(tip(tr("Hold Ctrl or Shift to select several points, or press Ctrl+A for all.")))
        self._mirroring = False
        self.search.textChanged.connect(self.refresh)
        self.list.selectionModel().selectionChanged.connect(self._picked)
        self.setLayout(layout := column(self.search, self.group, self.list, self.count))
        layout.setContentsMargins(4, 4, 2, 4)

    def _picked(self) -> None:
        if not self._mirroring:
            rows, current = self._selected_rows(), self.list.currentIndex().row()
            self.state.select(tuple(self.model.points[k].id for k in sorted(rows, key=lambda k: (k != current, k))))

    def _selected_rows(self) -> set[int]:
        return {k for part in selected_ranges(self.list) for k in range(part.top(), part.bottom() + 1)}

    def refresh(self) -> None:
        points, overview = self.state.site.points, self.state.project.overview
        self._mirroring = True
        if self.changed("groups", points):
            self.group.offer(group_options(points))
            self.group.setVisible(self.group.count() > 1)
        words, group = self.search.text().casefold().split(), self.group.value
        if self.changed("list", points, overview, words, group):
            self.model.beginResetModel()
            self.model.points = [
                p for p in points if group in (None, p.group) and all(w in p.label.casefold() for w in words)
            ]
            self.model.statuses = {one.point_id: one.status for one in overview.assessments} if overview else {}
            self.model.endResetModel()
        selected = set(self.state.selected)
        rows = [k for k, point in enumerate(self.model.points) if point.id in selected]
        if set(rows) != self._selected_rows():
            selection = QItemSelection()
            for k in rows:
                selection.select(self.model.index(k), self.model.index(k))
            self.list.selectionModel().select(selection, QItemSelectionModel.SelectionFlag.ClearAndSelect)
            if rows:
                self.list.selectionModel().setCurrentIndex(
                    self.model.index(rows[0]), QItemSelectionModel.SelectionFlag.NoUpdate
                )
        self._mirroring = False
        self.count.setText(tr("{selected} of {total} selected", selected=len(selected), total=len(points)))
