"""Dates that are typed as plain text or picked from a calendar. Qt's own date field garbles a date typed in full."""

from datetime import date, datetime, time

from PySide6.QtCore import QDate, Qt, Signal
from PySide6.QtWidgets import QCalendarWidget, QLineEdit, QMenu, QWidgetAction

from crestline.errors import CrestlineError
from crestline.presentation import palette
from crestline.typed import typed_moment
from crestline_gui.icons import icon

NARROWEST = 125  # pixels, for a date and the calendar's icon
ICON_ROOM = 45  # pixels


class DayEdit(QLineEdit):
    """`empty` is what it says while it has no date. A text that is no date stays, outlined, until it is put right."""

    changed = Signal()

    def __init__(self, empty: str = "") -> None:
        super().__init__(placeholderText=empty)
        self._announced = ""
        self.setMinimumWidth(max(NARROWEST, self.fontMetrics().horizontalAdvance(empty) + ICON_ROOM))
        self.addAction(icon("calendar"), QLineEdit.ActionPosition.TrailingPosition).triggered.connect(self._pick)
        self.editingFinished.connect(self._finish)

    def moment(self) -> datetime:
        """Raises CrestlineError if the text is no date."""
        return typed_moment(self.text())

    def day(self) -> date | None:
        """None if it is empty or no date."""
        try:
            return self.moment().date()
        except CrestlineError:
            return None

    @property
    def refused(self) -> bool:
        return bool(self.text().strip()) and self.day() is None

    def set_day(self, day: date | None) -> None:
        """Without a signal. A datetime keeps its time of day."""
        self._announced = str(day or "").removesuffix(" 00:00:00")
        self.setText(self._announced)
        self.setStyleSheet("")

    def _finish(self) -> None:
        before = self._announced
        if self.refused:
            self._announced = self.text()
            self.setStyleSheet(f"QLineEdit {{border: 2px solid {palette.VERMILION}}}")
        else:
            self.set_day(self.moment() if self.day() else None)
        if self._announced != before:
            self.changed.emit()

    def _pick(self) -> None:
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        calendar = QCalendarWidget(menu)
        shown = self.day() or date.today()
        calendar.setSelectedDate(QDate(shown.year, shown.month, shown.day))

        def take(day: QDate) -> None:
            clock = self.moment().time() if self.day() else time()
            self.setText(f"{day.toString(Qt.DateFormat.ISODate)} {clock}")
            menu.close()
            self._finish()

        calendar.clicked.connect(take)
        calendar.activated.connect(take)
        holder = QWidgetAction(menu)
        holder.setDefaultWidget(calendar)
        menu.addAction(holder)
        menu.popup(self.mapToGlobal(self.rect().bottomLeft()))
