"""A round of readings, typed or pasted beside the previous ones."""

from datetime import date, datetime, time

from PySide6.QtCore import QTime, QTimer
from PySide6.QtWidgets import QAbstractItemDelegate, QTimeEdit, QWidget

from crestline.errors import CrestlineError
from crestline.i18n import msg, tr
from crestline.presentation.formats import fixed, listed
from crestline.presentation.table import Row, Table, columns
from crestline.project import rounds
from crestline.site import SERVICE_LABELS, WORKS, Load, Point, Role, Service
from crestline.typed import typed_number
from crestline_gui.commands.jobs import add_readings
from crestline_gui.dialogs.base import Dialog
from crestline_gui.dialogs.messages import confirm
from crestline_gui.panels.points import group_options
from crestline_gui.state import State
from crestline_gui.widgets.basics import Choice, check_box, label, row
from crestline_gui.widgets.dates import DayEdit
from crestline_gui.widgets.table import TableView, Typed

ENTRY = 4  # the column that is typed in
ENTRY_WIDTH = 110  # pixels


class RoundDialog(Dialog):
    def __init__(self, parent: QWidget, state: State) -> None:
        super().__init__(parent, tr("Type a round of readings"))
        self.state = state
        self.typed: dict[str, str] = {}  # by series id
        self.series: list[Point | Load] = []
        self.day = DayEdit()
        self.clock = QTimeEdit()
        self.table = TableView(by_rows=False)
        self.clock.setDisplayFormat("HH:mm")
        self.day.set_day(date.today())
        self.clock.setTime(QTime.currentTime())  # midnight would put this round before one made earlier today
        self.group = Choice(group_options(state.site.points), self._fill)
        self.raw = check_box(tr("Elevations (m)"), help_text=tr("For the points that have a datum in the register."))
        self.raw.setVisible(any(point.datum is not None for point in state.site.points))
        self.raw.toggled.connect(self._fill)
        self._soon = QTimer(self, singleShot=True, interval=0)
        self._soon.timeout.connect(self._fill)
        self.day.changed.connect(self._fill)
        self.clock.timeChanged.connect(self._fill)
        self.table.setSortingEnabled(False)
        self.table.source.editable = lambda _, key: key == "value"
        self.table.source.edit = self._type
        self.table.clears = True
        self.table.itemDelegate().closeEditor.connect(self._next_row)
        self._fill()
        self.table.setCurrentIndex(self.table.source.index(0, ENTRY))
        self.offer(tr("Add readings"), self._add)
        for control in self.buttons.findChildren(QWidget):
            control.setProperty("autoDefault", False)  # Enter moves down, and must not add half a round
        self.resize(860, 560)
        hint = label(
            tr(
                "Type each reading and press Enter, or paste a column. "
                "Type / for a point that could not be read, or /blocked or /destroyed."
            ),
            muted=True,
            wrap=True,
        )
        self.present(row(tr("Date"), self.day, self.clock, None, self.raw, self.group), self.table, hint)
        self.table.setFocus()

    @property
    def time(self) -> datetime:
        clock = self.clock.time()
        return datetime.combine(self.day.day() or date.today(), time(clock.hour(), clock.minute()))

    def _type(self, cells: list[Typed]) -> None:
        self.typed |= {self.series[cell.row].id: cell.text for cell in cells}
        self._soon.start()

    def _next_row(self, _: QWidget, hint: QAbstractItemDelegate.EndEditHint) -> None:
        below = self.table.source.index(self.table.currentIndex().row() + 1, ENTRY)
        if hint == QAbstractItemDelegate.EndEditHint.SubmitModelCache and below.isValid():
            self.table.setCurrentIndex(below)

    def _is_elevation(self, series: Point | Load) -> bool:
        return self.raw.isChecked() and series.datum is not None

    def _value(self, series: Point | Load, text: str) -> float:
        number = typed_number(text)
        return rounds.from_elevation(series, number) if self._is_elevation(series) else number

    def _row(self, series: Point | Load) -> Row:
        when, before = rounds.previous(series, self.time) or (None, None)
        text = self.typed.get(series.id, "")
        change = None
        doubt = None
        try:
            if outage := rounds.outage_in(text):
                doubt = msg("Not read") if outage == Service.IN_SERVICE else msg(SERVICE_LABELS[outage])
            elif text:
                value = self._value(series, text)
                change = None if before is None else fixed(value - before, digits=3)
                doubt = rounds.query(self.state.site, series.id, self.time, value)
        except CrestlineError as error:
            doubt = error.message
        return (
            series.label,
            series.unit,
            when,
            None if before is None else round(before, ndigits=6),
            text,
            change,
            f"⚠ {doubt}" if doubt else "",
        )

    def _fill(self) -> None:
        site = self.state.site
        loads = [
            load for role in Role if role != Role.OTHER for load in site.loads_of(role)[: None if role in WORKS else 1]
        ]
        measured = [point for point in site.points if not point.formula]
        self.series = [*loads, *(point for point in measured if self.group.value in (None, point.group))]
        heads = columns(
            name=tr("Series"),
            unit=tr("Unit"),
            when=tr("Previous date"),
            before=tr("Previous reading"),
            value=tr("New reading"),
            change=tr("This change"),
            doubt=tr("Query"),
        )
        self.table.show_table(Table("", heads, [self._row(series) for series in self.series]))
        self.table.horizontalHeader().setStretchLastSection(True)
        self.table.setColumnWidth(ENTRY, ENTRY_WIDTH)

    def _add(self) -> bool:
        site = self.state.site
        typed = {key: text for key, text in self.typed.items() if text}
        if not typed:
            raise CrestlineError(msg("No reading has been typed."))
        outages = {key: outage for key, text in typed.items() if (outage := rounds.outage_in(text))}
        values = {key: self._value(site.series[key], text) for key, text in typed.items() if key not in outages}
        elevations = {key: typed_number(typed[key]) for key in values if self._is_elevation(site.series[key])}
        self.day.moment()  # refuses a text that is no date
        entered = rounds.enter(site, self.time, values, outages, elevations)
        doubts = [site.series[key].label for key, value in values.items() if rounds.query(site, key, self.time, value)]
        question = tr("These entries are queried: {names}. Add them as typed?", names=listed(doubts, most=10))
        if doubts and not confirm(self, question, tr("Add")):
            return False
        add_readings(self.state, self.state.project.with_site(entered))
        return True

    def reject(self) -> None:
        if not any(self.typed.values()) or confirm(self, tr("Discard the readings that you typed?"), tr("Discard")):
            super().reject()
