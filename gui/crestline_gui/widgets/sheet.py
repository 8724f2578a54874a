"""A sheet as it was read, with each cell shaded by what became of it."""

from typing import Any

from PySide6.QtCore import QAbstractTableModel, QItemSelection, QItemSelectionModel, Qt
from PySide6.QtWidgets import QTableView

from crestline.importing.grid import NUMBER, letters
from crestline.importing.result import Cells, Fate, SheetView
from crestline.reports import palette
from crestline_gui.appearance import colour
from crestline_gui.widgets.basics import tip
from crestline_gui.widgets.table import RIGHT, TOP, Index, Role


class _Model(QAbstractTableModel):
    sheet: SheetView | None = None

    def rowCount(self, parent: Index = TOP) -> int:
        return self.sheet.shape[0] if self.sheet else 0

    def columnCount(self, parent: Index = TOP) -> int:
        return self.sheet.shape[1] if self.sheet else 0

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        if self.sheet is None or role not in (0, 3, 7, 8):  # display, tooltip, alignment, background
            return None
        at = index.row(), index.column()
        if role == 0:  # the tooltip has every digit
            text = self.sheet.text(*at)
            return (
                f"{self.sheet.grid.values[at]:.7g}" if len(text) > 9 and self.sheet.grid.kinds[at] == NUMBER else text
            )
        if role == 3:
            return tip(" – ".join(str(text) for text in (self.sheet.text(*at), self.sheet.reason(*at)) if text))
        fate = self.sheet.fate(*at)
        if role == 7:
            return RIGHT if fate == Fate.READING else None
        return (
            colour(palette.SKY, 40) if fate == Fate.LABEL else colour(palette.ORANGE, 90) if fate > Fate.LABEL else None
        )

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> Any:
        return None if role else letters(section) if orientation == Qt.Orientation.Horizontal else str(section + 1)


class SheetTable(QTableView):
    def __init__(self) -> None:
        super().__init__(wordWrap=False)
        self.source = _Model()
        self.setModel(self.source)
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 6)
        self.horizontalHeader().setDefaultSectionSize(self.fontMetrics().horizontalAdvance("2024-12-31") + 22)
        for header in (self.verticalHeader(), self.horizontalHeader()):
            header.setSectionsClickable(False)  # selecting a column of a million cells would stall
        self.setCornerButtonEnabled(False)
        self.setSelectionMode(QTableView.SelectionMode.SingleSelection)

    def show_sheet(self, sheet: SheetView | None) -> None:
        if sheet is not self.source.sheet:
            self.source.beginResetModel()
            self.source.sheet = sheet
            self.source.endResetModel()

    def show_cells(self, cells: Cells) -> None:
        first = self.source.index(cells.row, cells.column)
        last = self.source.index(min(cells.last_row, cells.row + 50), min(cells.last_column, cells.column + 50))
        if first.isValid():
            self.selectionModel().setCurrentIndex(first, QItemSelectionModel.SelectionFlag.NoUpdate)
            self.selectionModel().select(
                QItemSelection(first, last if last.isValid() else first),
                QItemSelectionModel.SelectionFlag.ClearAndSelect,
            )
            self.scrollTo(first, QTableView.ScrollHint.PositionAtCenter)
