"""A sortable table that copies to, and pastes from, a spreadsheet."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np
from PySide6.QtCore import (
    QAbstractTableModel,
    QItemSelection,
    QItemSelectionModel,
    QItemSelectionRange,
    QModelIndex,
    QPersistentModelIndex,
    QRect,
    QSize,
    Qt,
    QTimer,
    Signal,
)
from PySide6.QtGui import QAction, QKeyEvent, QKeySequence, QResizeEvent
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
NO_TABLE = Table("", (), [])

# Qt asks for every role of every cell in view, and plain numbers compare far faster than its enums.
DISPLAY = DataRole.DisplayRole.value
DECORATION = DataRole.DecorationRole.value
EDIT = DataRole.EditRole.value
TOOLTIP = DataRole.ToolTipRole.value
ALIGNMENT = DataRole.TextAlignmentRole.value
BACKGROUND = DataRole.BackgroundRole.value

MEASURED_ROWS = 25  # the sample that sets the widths of the columns
WIDEST = 260  # pixels, for any column but the last
NARROWEST_WRAPPED = 380  # pixels
CELL_PADDING = 14  # pixels
ROW_PADDING = 7  # pixels
STATUS_ICON_SIZE = QSize(14, 14)
TOOLTIP_BEYOND = 25  # characters, of a text that may be cut short
STRETCH_BEYOND = 15  # characters, of a text for which the last column fills the view
_ICON_ROOM = "____"
_SORT_ARROW_ROOM = "_"
_PLAIN = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable
_EDITABLE = _PLAIN | Qt.ItemFlag.ItemIsEditable


class Typed(NamedTuple):
    """What was typed or pasted into a cell."""

    row: int  # of the table given, whatever the sorting
    key: str
    text: str


def _sort_key(cell: Cell) -> tuple[int, Any]:
    """Statuses and numbers come before texts."""
    if isinstance(cell, Status):
        return 0, list(Status).index(cell)
    return (0, cell) if isinstance(cell, int | float) else (1, cell_text(cell))


def _selected_ranges(view: QAbstractItemView) -> list[QItemSelectionRange]:
    selection = view.selectionModel().selection()
    return [selection.at(place) for place in range(selection.count())]


def selected_rows(view: QAbstractItemView) -> list[int]:
    return sorted({row for part in _selected_ranges(view) for row in range(part.top(), part.bottom() + 1)})


def selected_columns(view: QAbstractItemView) -> list[int]:
    return sorted({column for part in _selected_ranges(view) for column in range(part.left(), part.right() + 1)})


def _clipboard_text(cell: Cell) -> str:
    text = " ".join(cell_text(cell).split())
    if isinstance(cell, str):
        text = csv_text(text)
    if '"' in text:
        text = '"' + text.replace('"', '""') + '"'
    return text


def copy_rows(rows: Iterable[Sequence[Cell]]) -> None:
    QApplication.clipboard().setText("".join("\t".join(map(_clipboard_text, row)) + "\n" for row in rows))


def pasted_rows() -> list[list[str]]:
    return [[text.strip() for text in line.split("\t")] for line in QApplication.clipboard().text().splitlines()]


def _measured_text(cell: Cell) -> str:
    return cell_text(cell) + (_ICON_ROOM if isinstance(cell, Status) else "")


class TableModel(QAbstractTableModel):
    def __init__(self) -> None:
        super().__init__()
        self.table = NO_TABLE
        self.order: list[int] = []  # the table's row for each row shown
        self.editable: Callable[[int, str], bool] = lambda row, key: False
        self.edit: Callable[[list[Typed]], object] = lambda cells: None
        self.selected_rows: Callable[[], list[int]] = list  # as shown

    def rowCount(self, parent: Index = TOP) -> int:
        return len(self.order)

    def columnCount(self, parent: Index = TOP) -> int:
        return len(self.table.columns)

    def cell(self, row: int, column: int) -> Cell:
        return self.table.rows[self.order[row]][column]

    def data(self, index: Index, role: int = DataRole.DisplayRole) -> Any:
        cell = self.cell(index.row(), index.column())
        if role in (DISPLAY, EDIT):
            return cell_text(cell)
        if role == ALIGNMENT and isinstance(cell, int | float):
            return RIGHT
        if role == DECORATION and isinstance(cell, Status):
            return status_icon(cell)
        if role == TOOLTIP and isinstance(cell, str) and len(cell) > TOOLTIP_BEYOND:
            return tip(cell)
        return None

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = DataRole.DisplayRole) -> Any:
        if orientation == Qt.Orientation.Vertical:
            return cell_text(self.cell(section, 0)) if role == DISPLAY and section < len(self.order) else None
        is_last = section > 0 and section == len(self.table.columns) - 1
        if role == ALIGNMENT and is_last:  # it may be wider than the view
            return Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
        shown = role == DISPLAY and section < len(self.table.columns)
        return self.table.columns[section].title if shown else None

    def flags(self, index: Index) -> Qt.ItemFlag:
        editable = index.isValid() and self.editable(self.order[index.row()], self.table.columns[index.column()].key)
        return _EDITABLE if editable else _PLAIN

    def setData(self, index: Index, value: Any, role: int = DataRole.EditRole) -> bool:
        """It fills the selected cells of its column."""
        selected = self.selected_rows()
        rows = selected if index.row() in selected else [index.row()]
        self.put((row, index.column(), str(value).strip()) for row in rows)
        return True

    def put(self, cells: Iterable[tuple[int, int, str]]) -> None:
        """As one edit, by row and column as shown. Cells that are fixed or unchanged are passed over."""
        typed = [
            Typed(self.order[row], self.table.columns[column].key, text)
            for row, column, text in cells
            if row < len(self.order)
            and column < len(self.table.columns)
            and self.editable(self.order[row], self.table.columns[column].key)
            and text != cell_text(self.cell(row, column))
        ]
        if typed:
            self.edit(typed)

    def sort(self, column: int, order: Qt.SortOrder = Qt.SortOrder.AscendingOrder) -> None:
        self.show(self.table, column, order)

    def show(self, table: Table, column: int, order: Qt.SortOrder) -> None:
        """Blank cells sort last either way."""
        rows = list(range(len(table.rows)))
        if 0 <= column < len(table.columns):
            cells = [row[column] for row in table.rows]
            filled = [row for row in rows if cells[row] is not None]
            blank = [row for row in rows if cells[row] is None]
            filled.sort(key=lambda row: _sort_key(cells[row]), reverse=order == Qt.SortOrder.DescendingOrder)
            rows = filled + blank
        if rows and rows == self.order and table.columns == self.table.columns:  # the selection and the scrolling stay
            self.table = table
            self.dataChanged.emit(self.index(0, 0), self.index(len(rows) - 1, len(table.columns) - 1))
            return
        self.beginResetModel()
        self.table = table
        self.order = rows
        self.endResetModel()


class TableView(QTableView):
    """Rows are named by their place in the table given, whatever the sorting."""

    chosen = Signal(int)

    def __init__(self, by_rows: bool = True) -> None:
        super().__init__(wordWrap=False)
        self.setAlternatingRowColors(True)
        self.source = TableModel()
        self.clears = False  # Delete empties the selected cells
        self._quiet = False
        self._must_reveal = False
        self._fitting = QTimer(self, singleShot=True, interval=0)
        self._fitting.timeout.connect(self._fit_rows)
        self.setModel(self.source)
        self.setIconSize(STATUS_ICON_SIZE)
        if by_rows:
            self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + ROW_PADDING)
        header = self.horizontalHeader()
        header.setHighlightSections(False)
        # With the view's own selection, a heading asks every row whether it is selected each time it is painted.
        header.setSelectionModel(QItemSelectionModel(self.source, header))
        header.setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        header.setSortIndicatorClearable(True)
        self.setSortingEnabled(True)
        self.selectionModel().currentRowChanged.connect(self._moved)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        for text, act in ((tr("Copy"), self.copy), (tr("Copy the whole table"), self.copy_all)):
            action = QAction(text, self)
            action.triggered.connect(act)
            self.addAction(action)

    def pin_first_column(self) -> None:
        """It stays in view as the rows' headings."""
        self.verticalHeader().show()
        self.source.modelReset.connect(lambda: self.hideColumn(0))

    def wrap_last_column(self) -> None:
        """The rows in view grow to hold it. Where it would be too narrow, the columns before it give way."""
        self.setWordWrap(True)
        self.verticalScrollBar().valueChanged.connect(lambda _: self._fitting.start())
        self.source.modelReset.connect(self._fitting.start)

    def _fit_rows(self) -> None:
        last = self.source.columnCount() - 1
        if not self.wordWrap() or last < 0:
            return
        room_left = self.viewport().width()
        is_full = False
        for column in range(last):
            self.showColumn(column)
            is_full = is_full or (column > 1 and room_left - self.columnWidth(column) < NARROWEST_WRAPPED)
            self.setColumnHidden(column, is_full)
            room_left -= self.columnWidth(column)
        self.setColumnWidth(last, room_left)
        row = max(self.rowAt(0), 0)
        while row < self.source.rowCount() and self.rowViewportPosition(row) < self.viewport().height():
            room = QRect(0, 0, self.columnWidth(last) - CELL_PADDING, 0)
            text = cell_text(self.source.cell(row, last)) or " "
            needed = self.fontMetrics().boundingRect(room, Qt.TextFlag.TextWordWrap, text)
            self.setRowHeight(row, needed.height() + ROW_PADDING)
            row += 1
        if self._must_reveal:  # the rows above it may have grown
            self._must_reveal = False
            self.scrollTo(self.currentIndex(), QTableView.ScrollHint.PositionAtTop)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fitting.start()

    @property
    def current(self) -> int | None:
        return self.source.order[self.currentIndex().row()] if self.currentIndex().isValid() else None

    @property
    def selected(self) -> list[int]:
        return sorted(self.source.order[row] for row in selected_rows(self))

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
            self._must_reveal = True
            self._fitting.start()

    def follow(self, ids: Sequence[str], selected: Sequence[str]) -> None:
        """Go to the row of the first selected point, if it has one. `ids` has an entry for each row."""
        if selected and selected[0] in ids:
            self.go_to(ids.index(selected[0]))

    def select_rows(self, rows: set[int]) -> None:
        selection = QItemSelection()
        for first, last in stretches(np.array([row in rows for row in self.source.order], bool)):
            selection.select(self.source.index(first, 0), self.source.index(last, self.source.columnCount() - 1))
        self.selectionModel().select(selection, QItemSelectionModel.SelectionFlag.ClearAndSelect)

    def show_table(self, table: Table) -> None:
        header = self.horizontalHeader()
        metrics = self.fontMetrics()
        self.source.show(table, header.sortIndicatorSection(), header.sortIndicatorOrder())
        sample = table.rows[:: len(table.rows) // MEASURED_ROWS + 1]
        for place, head in enumerate(table.columns):
            texts = {head.title + _SORT_ARROW_ROOM, *(_measured_text(row[place]) for row in sample)}
            width = max(map(metrics.horizontalAdvance, texts)) + CELL_PADDING
            is_last = place == len(table.columns) - 1
            self.setColumnWidth(place, width if is_last else min(width, WIDEST))
        header.setStretchLastSection(any(len(cell_text(row[-1])) > STRETCH_BEYOND for row in sample))
        self._fitting.start()

    def copy(self) -> None:
        if rows := selected_rows(self):
            self._copy(rows, selected_columns(self))
        else:
            self.copy_all()

    def copy_all(self) -> None:
        self._copy(range(self.source.rowCount()), range(self.source.columnCount()))

    def _copy(self, rows: Sequence[int], columns: Sequence[int]) -> None:
        """Whole rows go with their headings."""
        lines: list[Sequence[Cell]] = []
        if len(columns) == self.source.columnCount():
            lines.append([head.title for head in self.source.table.columns])
        for row in rows:
            lines.append([self.source.cell(row, column) for column in columns])
        copy_rows(lines)

    def paste(self) -> None:
        """Into the editable cells, from the current one on. A single value is taken as if typed."""
        start = self.currentIndex()
        rows = pasted_rows()
        if not start.isValid():
            return
        if [len(row) for row in rows] == [1]:
            self.source.setData(start, rows[0][0])
            return
        if self.selectionModel().hasSelection():
            start = self.source.index(selected_rows(self)[0], selected_columns(self)[0])
        self.source.put(
            (start.row() + down, start.column() + across, text)
            for down, row in enumerate(rows)
            for across, text in enumerate(row)
        )

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.matches(QKeySequence.StandardKey.Copy):
            self.copy()
        elif event.matches(QKeySequence.StandardKey.Paste):
            self.paste()
        elif self.clears and event.key() in (Qt.Key.Key_Delete, Qt.Key.Key_Backspace):
            cells = [*self.selectedIndexes(), self.currentIndex()]
            self.source.put((cell.row(), cell.column(), "") for cell in cells if cell.isValid())
        else:
            super().keyPressEvent(event)
