"""A sortable table that copies to, and pastes from, a spreadsheet."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from PySide6.QtCore import (
    QAbstractTableModel,
    QItemSelection,
    QItemSelectionModel,
    QItemSelectionRange,
    QModelIndex,
    QPersistentModelIndex,
    QSize,
    Qt,
    Signal,
)
from PySide6.QtGui import QAction, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QAbstractItemView, QApplication, QTableView

from crestline.arrays import stretches
from crestline.i18n import tr
from crestline.monitoring.results import Status
from crestline.presentation.formats import Cell, cell_text, csv_text
from crestline.presentation.table import Table
from crestline_gui.icons import status_icon
from crestline_gui.widgets.basics import tip

Index = QModelIndex | QPersistentModelIndex
DataRole = Qt.ItemDataRole
TOP = QModelIndex()
RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
MEASURED_ROWS, WIDEST = 25, 260


def _sort_key(cell: Cell) -> tuple[int, Any]:
    if isinstance(cell, Status):
        return 0, list(Status).index(cell)
    return (0, cell) if isinstance(cell, int | float) else (1, cell_text(cell))


def selected_ranges(view: QAbstractItemView) -> list[QItemSelectionRange]:
    selection = view.selectionModel().selection()
    return [selection.at(k) for k in range(selection.count())]


class TableModel(QAbstractTableModel):
    def __init__(self) -> None:
        super().__init__()
        self.table, self.order = Table("", (), []), list[int]()
        self.editable: Callable[[int, str], bool] = lambda row, key: False
        self.edit: Callable[[int, str, Any], object] = lambda row, key, value: None

    def rowCount(self, parent: Index = TOP) -> int:
        return len(self.order)

    def columnCount(self, parent: Index = TOP) -> int:
        return len(self.table.columns)

    def cell(self, row: int, column: int) -> Cell:
        return self.table.rows[self.order[row]][column]

    def data(self, index: Index, role: int = DataRole.DisplayRole) -> Any:
        cell = self.cell(index.row(), index.column())
        if role in (0, 2):  # display and edit; plain numbers compare far faster than Qt's enums
            return cell_text(cell)
        if role == 7 and isinstance(cell, int | float):
            return RIGHT
        if role == 1 and isinstance(cell, Status):
            return status_icon(cell)
        return tip(cell) if role == 3 and isinstance(cell, str) and len(cell) > 25 else None

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = DataRole.DisplayRole) -> Any:
        if role == 7 and section == len(self.table.columns) - 1 and section > 0:  # it may be wider than the view
            return Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
        shown = role == 0 and orientation == Qt.Orientation.Horizontal and section < len(self.table.columns)
        return self.table.columns[section].title if shown else None

    def flags(self, index: Index) -> Qt.ItemFlag:
        editable = index.isValid() and self.editable(self.order[index.row()], self.table.columns[index.column()].key)
        return _EDITABLE if editable else _PLAIN

    def setData(self, index: Index, value: Any, role: int = DataRole.EditRole) -> bool:
        if value != self.data(index):
            self.edit(self.order[index.row()], self.table.columns[index.column()].key, value)
        return True

    def sort(self, column: int, order: Qt.SortOrder = Qt.SortOrder.AscendingOrder) -> None:
        self.show(self.table, column, order)

    def show(self, table: Table, column: int, order: Qt.SortOrder) -> None:
        """Blank cells sort last either way."""
        rows = list(range(len(table.rows)))
        if 0 <= column < len(table.columns):
            filled = [k for k in rows if table.rows[k][column] is not None]
            filled.sort(key=lambda k: _sort_key(table.rows[k][column]), reverse=order == Qt.SortOrder.DescendingOrder)
            rows = filled + [k for k in rows if table.rows[k][column] is None]
        if rows and rows == self.order and table.columns == self.table.columns:
            self.table = table
            self.dataChanged.emit(self.index(0, 0), self.index(len(rows) - 1, len(table.columns) - 1))
            return
        self.beginResetModel()
        self.table, self.order = table, rows
        self.endResetModel()


_PLAIN = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable
_EDITABLE = _PLAIN | Qt.ItemFlag.ItemIsEditable


class TableView(QTableView):
    """Rows are named by their place in the table given, whatever the sorting."""

    chosen = Signal(int)

    def __init__(self, by_rows: bool = True) -> None:
        super().__init__(wordWrap=False)
        self.setAlternatingRowColors(True)
        self.source, self._quiet = TableModel(), False
        self.setModel(self.source)
        self.setIconSize(QSize(14, 14))
        if by_rows:
            self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 7)
        header = self.horizontalHeader()
        header.setHighlightSections(False)
        header.setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        header.setSortIndicatorClearable(True)
        self.setSortingEnabled(True)
        self.selectionModel().currentRowChanged.connect(self._moved)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        for text, act in ((tr("Copy"), self.copy), (tr("Copy the whole table"), self.copy_all)):
            action = QAction(text, self)
            action.triggered.connect(act)
            self.addAction(action)

    @property
    def current(self) -> int | None:
        return self.source.order[self.currentIndex().row()] if self.currentIndex().isValid() else None

    @property
    def selected(self) -> list[int]:
        shown = {row for part in selected_ranges(self) for row in range(part.top(), part.bottom() + 1)}
        return sorted(self.source.order[row] for row in shown)

    def _moved(self) -> None:
        if self.current is not None and not self._quiet:
            self.chosen.emit(self.current)

    def go_to(self, row: int) -> None:
        """Without a signal."""
        if row != self.current:
            self._quiet = True
            flags = QItemSelectionModel.SelectionFlag.ClearAndSelect | QItemSelectionModel.SelectionFlag.Rows
            self.selectionModel().setCurrentIndex(self.source.index(self.source.order.index(row), 0), flags)
            self._quiet = False

    def select_rows(self, rows: set[int]) -> None:
        selection = QItemSelection()
        for first, last in stretches(np.array([row in rows for row in self.source.order], bool)):
            selection.select(self.source.index(first, 0), self.source.index(last, self.source.columnCount() - 1))
        self.selectionModel().select(selection, QItemSelectionModel.SelectionFlag.ClearAndSelect)

    def show_table(self, table: Table) -> None:
        header, metrics = self.horizontalHeader(), self.fontMetrics()
        self.source.show(table, header.sortIndicatorSection(), header.sortIndicatorOrder())
        some = table.rows[:: len(table.rows) // MEASURED_ROWS + 1]
        for place, head in enumerate(table.columns):
            texts = {cell_text(row[place]) + ("____" if isinstance(row[place], Status) else "") for row in some}
            widest = max(map(metrics.horizontalAdvance, {head.title + "_", *texts})) + 14
            self.setColumnWidth(place, widest if place == len(table.columns) - 1 else min(widest, WIDEST))
        header.setStretchLastSection(any(len(cell_text(row[-1])) > 15 for row in some))

    def copy(self) -> None:
        ranges = selected_ranges(self)
        if not ranges:
            self.copy_all()
            return
        rows = sorted({k for part in ranges for k in range(part.top(), part.bottom() + 1)})
        self._copy(rows, sorted({k for part in ranges for k in range(part.left(), part.right() + 1)}))

    def copy_all(self) -> None:
        self._copy(range(self.source.rowCount()), range(self.source.columnCount()))

    def _copy(self, rows: Sequence[int], columns: Sequence[int]) -> None:
        def field(cell: Cell) -> str:
            text = " ".join(cell_text(cell).split())
            text = csv_text(text) if isinstance(cell, str) else text
            return '"{}"'.format(text.replace('"', '""')) if '"' in text else text

        heads = (
            [[self.source.table.columns[k].title for k in columns]] if len(columns) == self.source.columnCount() else []
        )
        lines: list[Sequence[Cell]] = [*heads, *([self.source.cell(r, c) for c in columns] for r in rows)]
        QApplication.clipboard().setText("".join("\t".join(map(field, line)) + "\n" for line in lines))

    def paste(self) -> None:
        """Into the editable cells, from the current one on."""
        start = self.currentIndex()
        for down, line in enumerate(QApplication.clipboard().text().splitlines() if start.isValid() else ()):
            for across, text in enumerate(line.split("\t")):
                index = self.source.index(start.row() + down, start.column() + across)
                if index.isValid() and self.source.flags(index) == _EDITABLE:
                    self.source.setData(index, text.strip())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.matches(QKeySequence.StandardKey.Copy):
            self.copy()
        elif event.matches(QKeySequence.StandardKey.Paste):
            self.paste()
        else:
            super().keyPressEvent(event)
