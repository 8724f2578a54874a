"""The sheets of an import, with the series and the doubts that point into them."""

from collections.abc import Mapping, Sequence

from PySide6.QtCore import QModelIndex, QObject, Signal
from PySide6.QtWidgets import QSizePolicy

from crestline.importing.grid import Codes
from crestline.importing.result import Cells, Notice, SheetView, Skipped
from crestline.site import Source
from crestline_gui.panels.series import SeriesTable
from crestline_gui.widgets.basics import Choice, label
from crestline_gui.widgets.doubts import Doubts
from crestline_gui.widgets.sheet import CellTable, sheet_names
from crestline_gui.widgets.table import TableView


class SheetBrowser(QObject):
    """Linked widgets for its owner to lay out. Choosing a series or a doubt reveals its cells on their sheet."""

    sheet_shown = Signal()
    series_clicked = Signal(int)  # the place in `series` of the one whose cell was clicked

    def __init__(self, parent: QObject, for_marking: bool = False) -> None:
        super().__init__(parent)
        self.sheets = Choice(chosen=self._show_sheet)
        self.layout_text = label(muted=True)
        self.layout_text.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.cells = CellTable(for_marking)
        self.series = SeriesTable()
        self.doubts = TableView()
        self._views: Sequence[SheetView] = ()
        self._uses: Mapping[Source, Codes] = {}
        self._entries: list[Notice | Skipped] = []
        self.series.chosen.connect(self._reveal_series)
        self.doubts.chosen.connect(self._reveal_doubt)
        self.cells.clicked.connect(self._find_series)

    @property
    def sheet(self) -> SheetView:
        """The one on show. There must be one."""
        return self._views[self.sheets.currentIndex()]

    def show_sheets(
        self, sheets: Sequence[SheetView], uses: Mapping[Source, Codes] | None = None, preferred: Source | None = None
    ) -> None:
        self._views = sheets
        self._uses = uses or {}
        self.sheets.offer(zip(sheets, sheet_names(sheets), strict=True), self._view_of(preferred))
        self._show_sheet()

    def show_doubts(self, doubts: Doubts) -> None:
        self._entries = doubts.entries
        self.doubts.show_table(doubts.table)

    def reveal(self, source: Source, cells: Cells | None = None) -> None:
        view = self._view_of(source)
        self.sheets.choose(view)
        self._show_sheet()
        if view and cells:
            self.cells.show_cells(cells)

    def _view_of(self, source: Source | None) -> SheetView | None:
        return next((view for view in self._views if view.source == source), None)

    def _show_sheet(self) -> None:
        if self._views:
            self.cells.show_sheet(self.sheet, self._uses.get(self.sheet.source))
            self.layout_text.setText(str(self.sheet.layout))
            self.sheet_shown.emit()
        else:
            self.cells.show_sheet(None)
            self.layout_text.clear()

    def _reveal_series(self, place: int) -> None:
        if first := self.series.first_cell(place):
            self.reveal(*first)

    def _reveal_doubt(self, place: int) -> None:
        entry = self._entries[place]
        self.reveal(entry.source, entry.cells)

    def _find_series(self, index: QModelIndex) -> None:
        place = self.series.holding(self.sheet.source, index.row(), index.column())
        if place is not None:
            self.series_clicked.emit(place)
