"""A sheet as it was read, with each cell shaded by what became of it."""

import html
from collections.abc import Sequence
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QItemSelection, QItemSelectionModel, Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QApplication, QLabel, QTableView

from crestline.i18n import N_, tr
from crestline.importing.grid import NUMBER, Codes, letters
from crestline.importing.layout.pointing import Selection
from crestline.importing.result import Cells, Fate, SheetView, Use
from crestline.presentation import palette
from crestline_gui.appearance import colour
from crestline_gui.widgets.basics import tip
from crestline_gui.widgets.table import (
    ALIGNMENT,
    BACKGROUND,
    DISPLAY,
    RIGHT,
    TOOLTIP,
    TOP,
    DataRole,
    Index,
    selected_columns,
    selected_rows,
)

SHOWN_AS_SELECTED = 300  # cells of a whole column or row; selecting a million would stall
MOST_REVEALED = 50  # further rows, and columns, that are selected to show a block of cells
LONGEST_NUMBER = 9  # characters; a longer one is rounded, and its tooltip has every digit
ROW_PADDING = 6  # pixels
COLUMN_PADDING = 22  # pixels, beside a date
# A shade is a colour and its alpha.
_LABEL_SHADE = palette.SKY, 40
_SKIPPED_SHADE = palette.ORANGE, 90
_SHADES = {Use.POINT: (palette.GREEN, 45), Use.LOAD: (palette.PURPLE, 70), Use.OTHER: (palette.GREY, 55)}
_KEY = (
    (N_("Points"), _SHADES[Use.POINT]),
    (N_("Loads"), _SHADES[Use.LOAD]),
    (N_("Other"), _SHADES[Use.OTHER]),
    (N_("Headings, dates, names"), _LABEL_SHADE),
    (N_("Left out"), _SKIPPED_SHADE),
)


def colour_key() -> QLabel:
    swatch = '<span style="background-color: rgba{}">&nbsp;&nbsp;{}&nbsp;&nbsp;</span>'
    entries = (swatch.format(colour(*shade).getRgb(), html.escape(tr(text))) for text, shade in _KEY)
    return QLabel("&nbsp;".join(entries), textFormat=Qt.TextFormat.RichText)


def sheet_names(sheets: Sequence[SheetView]) -> list[str]:
    if len({sheet.source.file for sheet in sheets}) > 1:
        return [str(sheet.source) for sheet in sheets]
    return [sheet.source.sheet or sheet.source.file for sheet in sheets]


def _shown_text(sheet: SheetView, row: int, column: int) -> str:
    text = sheet.text(row, column)
    if len(text) > LONGEST_NUMBER and sheet.grid.kinds[row, column] == NUMBER:
        return f"{sheet.grid.values[row, column]:.7g}"
    return text


class _Model(QAbstractTableModel):
    sheet: SheetView | None = None
    uses: Codes | None = None

    def rowCount(self, parent: Index = TOP) -> int:
        return self.sheet.shape[0] if self.sheet else 0

    def columnCount(self, parent: Index = TOP) -> int:
        return self.sheet.shape[1] if self.sheet else 0

    def data(self, index: Index, role: int = DataRole.DisplayRole) -> Any:
        if self.sheet is None or role not in (DISPLAY, TOOLTIP, ALIGNMENT, BACKGROUND):
            return None
        at = index.row(), index.column()
        if role == DISPLAY:
            return _shown_text(self.sheet, *at)
        if role == TOOLTIP:
            return tip(" – ".join(str(text) for text in (self.sheet.text(*at), self.sheet.reason(*at)) if text))
        fate = self.sheet.fate(*at)
        if role == ALIGNMENT:
            return RIGHT if fate == Fate.READING else None
        return self._shade(fate, *at)

    def _shade(self, fate: Fate, row: int, column: int) -> QColor | None:
        if fate == Fate.READING and self.uses is not None:
            return colour(*_SHADES[Use(int(self.uses[row, column]))])
        if fate == Fate.LABEL:
            return colour(*_LABEL_SHADE)
        if fate >= Fate.OUTSIDE:
            return colour(*_SKIPPED_SHADE)
        return None

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = DataRole.DisplayRole) -> Any:
        if role != DISPLAY:
            return None
        return letters(section) if orientation == Qt.Orientation.Horizontal else str(section + 1)


class CellTable(QTableView):
    def __init__(self, for_marking: bool = False) -> None:
        super().__init__(wordWrap=False)
        self.source = _Model()
        self.setModel(self.source)
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + ROW_PADDING)
        self.horizontalHeader().setDefaultSectionSize(
            self.fontMetrics().horizontalAdvance("2024-12-31") + COLUMN_PADDING
        )
        self.setCornerButtonEnabled(False)
        self._whole: Selection | None = None  # the columns or rows that were picked by their headers
        self.selectionModel().selectionChanged.connect(lambda: setattr(self, "_whole", None))
        for header, as_rows in ((self.verticalHeader(), True), (self.horizontalHeader(), False)):
            header.setSectionsClickable(for_marking)
            header.setHighlightSections(False)
            header.sectionPressed.disconnect()
            header.sectionEntered.disconnect()
            header.sectionPressed.connect(lambda line, as_rows=as_rows: self.pick(line, as_rows))
            header.sectionEntered.connect(lambda line, as_rows=as_rows: self.pick(line, as_rows, dragged=True))
        if not for_marking:
            self.setSelectionMode(QTableView.SelectionMode.SingleSelection)

    def show_sheet(self, sheet: SheetView | None, uses: Codes | None = None) -> None:
        old = self.source.sheet
        if sheet is not None and old is not None and sheet.grid is old.grid:  # the selection and the scrolling stay
            self.source.sheet = sheet
            self.source.uses = uses
            self.viewport().update()
        elif sheet is not old:
            self.source.beginResetModel()
            self.source.sheet = sheet
            self.source.uses = uses
            self._whole = None
            self.source.endResetModel()

    def pick(self, line: int, as_rows: bool, dragged: bool = False) -> None:
        """Select a whole row or column. Shift extends the selection and Ctrl adds to it, as in a spreadsheet."""
        before: Sequence[int] = ()
        if self._whole:
            before = self._whole.rows if as_rows else self._whole.columns
        keys = QApplication.keyboardModifiers()
        lines = [*before, line] if keys & Qt.KeyboardModifier.ControlModifier else [line]
        if before and (dragged or keys & Qt.KeyboardModifier.ShiftModifier):
            step = 1 if line >= before[0] else -1
            lines = list(range(before[0], line + step, step))
        length = min(self.source.columnCount() if as_rows else self.source.rowCount(), SHOWN_AS_SELECTED)
        shown = QItemSelection()
        for at in lines[:SHOWN_AS_SELECTED]:
            if as_rows:
                shown.select(self.source.index(at, 0), self.source.index(at, length - 1))
            else:
                shown.select(self.source.index(0, at), self.source.index(length - 1, at))
        self.selectionModel().select(shown, QItemSelectionModel.SelectionFlag.ClearAndSelect)
        self._whole = Selection(lines, ()) if as_rows else Selection((), lines)

    def selectAll(self) -> None:
        """Not offered, since it stalls on a large sheet and marks nothing that an empty field does not."""

    def selection(self) -> Selection | None:
        if self._whole:
            return self._whole
        rows = selected_rows(self)
        return Selection(rows, selected_columns(self)) if rows else None

    def show_cells(self, cells: Cells) -> None:
        first = self.source.index(cells.row, cells.column)
        last = self.source.index(
            min(cells.last_row, cells.row + MOST_REVEALED), min(cells.last_column, cells.column + MOST_REVEALED)
        )
        if first.isValid():
            self.selectionModel().setCurrentIndex(first, QItemSelectionModel.SelectionFlag.NoUpdate)
            self.selectionModel().select(
                QItemSelection(first, last if last.isValid() else first),
                QItemSelectionModel.SelectionFlag.ClearAndSelect,
            )
            self.scrollTo(first, QTableView.ScrollHint.PositionAtCenter)
