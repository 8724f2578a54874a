"""The diary of what happened at the site, which is marked on the plots."""

from datetime import date

from PySide6.QtWidgets import QLineEdit

from crestline.i18n import tr
from crestline.presentation.register import diary_table
from crestline.project import edits
from crestline.site import TOPIC_LABELS
from crestline_gui.panels.base import Panel
from crestline_gui.widgets.basics import Choice, button, column, label, row
from crestline_gui.widgets.dates import DayEdit
from crestline_gui.widgets.table import TableView


class DiaryPanel(Panel):
    def build(self) -> None:
        self.day = DayEdit()
        self.day.set_day(date.today())
        self.topic = Choice((topic, tr(text)) for topic, text in TOPIC_LABELS.items())
        self.concerns = Choice([(False, tr("The whole site")), (True, tr("The selected points"))])
        self.text = QLineEdit(placeholderText=tr("Drains cleaned, gauge replaced, earthquake…"))
        self.text.returnPressed.connect(self._add)
        self.table = TableView()
        self.table.chosen.connect(self.refresh)
        self.strike = button(tr("Strike out"), self._strike)
        entry = row(
            self.day, self.topic, self.concerns, self.text, button(tr("Add"), self._add, main=True), grow=self.text
        )
        hint = label(
            tr("Site events are marked on the plots, and inspections go into reports. They change no status."),
            muted=True,
        )
        self.setLayout(column(entry, self.table, row(hint, None, self.strike)))

    def refresh(self) -> None:
        if self.changed("diary", self.state.site.diary):
            self.table.show_table(diary_table(self.state.site, self.state.site.diary))
        self.strike.setEnabled(self.table.current is not None)

    def _add(self) -> None:
        points = self.state.selected if self.concerns.value else ()
        if self.state.annotate(
            lambda site: edits.note_in_diary(site, self.day.moment().date(), self.text.text(), points, self.topic.value)
        ):
            self.text.clear()

    def _strike(self) -> None:
        entry = self.state.site.diary[self.table.current or 0]
        self.state.annotate(lambda site: edits.strike_from_diary(site, entry))
