"""Every series that was found, with its role and details open to correction."""

from typing import Any, NamedTuple

from PySide6.QtCore import QAbstractItemModel, QTimer, Signal
from PySide6.QtWidgets import QStyledItemDelegate, QStyleOptionViewItem, QWidget

from crestline.errors import CrestlineError
from crestline.i18n import msg, tr
from crestline.importing.result import Cells
from crestline.presentation.table import Row, Table, columns
from crestline.site import QUANTITY_LABELS, ROLE_LABELS, Load, Point, Role, Site, Source
from crestline_gui.widgets.basics import Choice
from crestline_gui.widgets.numbers import number
from crestline_gui.widgets.table import Index, TableView

_POSITIONS = ("chainage", "elevation", "depth")
_CHOICES: dict[str, dict[Any, str]] = {"role": ROLE_LABELS, "quantity": QUANTITY_LABELS}
_BASIC = 6  # columns before the details
_DETAILS = 8  # columns, which only a point fills
_READ_ONLY = ("name", "n", "first", "last")


class Listed(NamedTuple):
    series: list[Point | Load]
    table: Table  # a row for each


def _row(series: Point | Load) -> Row:
    times = series.readings.times
    first = times[0].item().date() if len(times) else None
    last = times[-1].item().date() if len(times) else None
    role = series.role if isinstance(series, Load) else Role.POINT
    basic = (series.label, tr(ROLE_LABELS[role]), series.unit, len(times), first, last)
    if isinstance(series, Load):
        return basic + (None,) * _DETAILS
    return (
        *basic,
        tr(QUANTITY_LABELS[series.quantity]),
        series.positive,
        series.group,
        series.location,
        series.block,
        series.chainage,
        series.elevation,
        series.depth,
    )


def series_table(site: Site, details: bool = True) -> Listed:
    """The loads in use come first, and other columns last."""
    in_use = [load for load in site.loads if load.role != Role.OTHER]
    others = [load for load in site.loads if load.role == Role.OTHER]
    series: list[Point | Load] = [*in_use, *site.points, *others]
    heads = columns(
        name=tr("Series"),
        role=tr("Role"),
        unit=tr("Unit"),
        n=tr("Readings"),
        first=tr("From"),
        last=tr("To"),
        quantity=tr("Quantity"),
        positive=tr("Positive direction"),
        group=tr("Group"),
        location=tr("Location"),
        block=tr("Dam block"),
        chainage=tr("Chainage (m)"),
        elevation=tr("Elevation (m)"),
        depth=tr("Depth (m)"),
    )
    shown = slice(None if details else _BASIC)
    return Listed(series, Table("", heads[shown], [_row(one)[shown] for one in series]))


class _Editors(QStyledItemDelegate):
    def createEditor(self, parent: QWidget, option: QStyleOptionViewItem, index: Index) -> QWidget:
        view = self.parent()
        assert isinstance(view, TableView)
        labels = _CHOICES.get(view.source.table.columns[index.column()].key)
        if labels is None:
            return super().createEditor(parent, option, index)
        choice = Choice((value, tr(text)) for value, text in labels.items())
        choice.setParent(parent)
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
    edited = Signal(str, str, object)  # the id of the series, the key of the column, and the new value
    failed = Signal(object)

    def __init__(self) -> None:
        super().__init__(by_rows=False)
        self.series: list[Point | Load] = []
        self.setItemDelegate(_Editors(self))
        self.source.editable = self._editable
        self.source.edit = self._edit

    def show_series(self, listed: Listed) -> None:
        self.series = listed.series
        self.show_table(listed.table)

    def _editable(self, row: int, key: str) -> bool:
        if isinstance(self.series[row], Point):
            return key not in _READ_ONLY
        return key in ("role", "unit")

    def _edit(self, row: int, key: str, text: str) -> None:
        try:
            self.edited.emit(self.series[row].id, key, _parsed(key, text.strip()))
        except CrestlineError as error:
            self.failed.emit(error)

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


def _parsed(key: str, text: str) -> Any:
    if key in _POSITIONS:
        return number(text) if text else None
    if key not in _CHOICES:
        return text
    for value, name in _CHOICES[key].items():
        if text in (value, tr(name)):
            return value
    raise CrestlineError(msg("{text} is not one of the choices.", text=text))
