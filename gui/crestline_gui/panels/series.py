"""Every series that was found, with its role and details open to correction."""

from typing import NamedTuple

from PySide6.QtCore import QAbstractItemModel, QTimer, Signal
from PySide6.QtWidgets import QStyledItemDelegate, QStyleOptionViewItem, QWidget

from crestline.errors import CrestlineError
from crestline.i18n import msg, tr
from crestline.importing.result import Cells
from crestline.presentation.formats import listed
from crestline.presentation.register import CHOICES, OF_IMPORT, in_register_order, is_editable, register_table
from crestline.presentation.table import Table
from crestline.project.register import Entry
from crestline.settings.checks import Checks
from crestline.site import Load, Point, Site, Source
from crestline_gui.dialogs.messages import show_error
from crestline_gui.widgets.basics import Choice
from crestline_gui.widgets.table import Index, TableView, Typed, pasted_rows, selected_rows


class Listed(NamedTuple):
    series: list[Point | Load]
    table: Table  # a row for each


def series_table(site: Site, checks: Checks | None = None, keys: tuple[str, ...] = OF_IMPORT) -> Listed:
    return Listed(in_register_order(site), register_table(site, checks or Checks(), keys))


class _Editors(QStyledItemDelegate):
    def createEditor(self, parent: QWidget, option: QStyleOptionViewItem, index: Index) -> QWidget:
        view = self.parent()
        assert isinstance(view, TableView)
        labels = CHOICES.get(view.source.table.columns[index.column()].key)
        if labels is None:
            return super().createEditor(parent, option, index)
        choice = Choice((value, tr(text)) for value, text in labels.items())
        choice.setParent(parent)
        choice.setCurrentText(index.data())
        for signal in (self.commitData, self.closeEditor):
            choice.activated.connect(lambda _, signal=signal: signal.emit(choice))
        QTimer.singleShot(0, choice, choice.showPopup)
        return choice

    def setModelData(self, editor: QWidget, model: QAbstractItemModel, index: Index) -> None:
        if isinstance(editor, Choice):
            model.setData(index, editor.currentText())
        else:
            super().setModelData(editor, model, index)


class SeriesTable(TableView):
    edited = Signal(object)  # a list of `Entry`

    def __init__(self) -> None:
        super().__init__(by_rows=False)
        self.series: list[Point | Load] = []
        self.setItemDelegate(_Editors(self))
        self.source.editable = lambda row, key: is_editable(self.series[row], key)
        self.source.selected_rows = lambda: selected_rows(self)
        self.source.edit = self._edit

    def show_series(self, shown: Listed) -> None:
        self.series = shown.series
        self.show_table(shown.table)

    def _edit(self, cells: list[Typed]) -> None:
        self.edited.emit([Entry(self.series[cell.row].id, cell.key, cell.text) for cell in cells])

    def paste(self) -> None:
        """Rows that begin with a series' name go to that series, and under a line of headings to those columns."""
        rows = [row for row in pasted_rows() if any(row)]
        shown_at = {self.series[place].label: row for row, place in enumerate(self.source.order)}
        if not any(len(row) > 1 and row[0] in shown_at for row in rows):
            super().paste()
            return
        titles = {head.title.casefold(): place for place, head in enumerate(self.source.table.columns)}
        headings = [titles.get(text.casefold()) for text in rows[0][1:]]
        has_headings = rows[0][0] not in shown_at and any(headings)
        body = rows[1:] if has_headings else rows
        unknown = [row[0] for row in body if row[0] not in shown_at]
        if has_headings:
            unknown += [text for text, column in zip(rows[0][1:], headings, strict=True) if text and column is None]
        if unknown:
            text = msg("Nothing was pasted. The register has no row or column named {names}.", names=listed(unknown, 5))
            show_error(self, CrestlineError(text))
            return
        columns = headings if has_headings else range(max(self.currentIndex().column(), 1), len(titles))
        self.source.put(
            (shown_at[name], column, text)
            for name, *texts in body
            for column, text in zip(columns, texts, strict=False)
            if column is not None
        )

    def first_cell(self, place: int) -> tuple[Source, Cells] | None:
        series = self.series[place]
        origins = series.origins
        if not origins or not len(series.readings):
            return None
        at = int(origins.row[0]), int(origins.column[0])
        return origins.sources[origins.source[0]], Cells(*at, *at)

    def holding(self, source: Source, row: int, column: int) -> int | None:
        """The series that holds this cell or, failing that, this column. Of several, the last."""
        with_cell = None
        with_column = None
        for place, series in enumerate(self.series):
            origins = series.origins
            if origins and source in origins.sources:
                on_sheet = origins.source == origins.sources.index(source)
                rows = origins.row[on_sheet & (origins.column == column)]
                if len(rows):
                    with_column = place
                if row in rows:
                    with_cell = place
        return with_column if with_cell is None else with_cell
