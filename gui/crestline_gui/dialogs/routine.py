"""A pit's morning: the round goes in, the alarms are seen, and the daily report is issued."""

from collections.abc import Callable, Sequence
from datetime import date
from pathlib import Path

from PySide6.QtCore import QTimer
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QLineEdit, QWidget

from crestline.i18n import tr
from crestline.monitoring.boreholes import briefly
from crestline.monitoring.results import Overview, Status
from crestline.presentation.formats import listed, sentences
from crestline.presentation.pit_tables import attention_table
from crestline.project import edits
from crestline.settings.report import FORMATS
from crestline.site import TOPIC_LABELS, Topic
from crestline_gui.commands.exports import save_report
from crestline_gui.dialogs import paths
from crestline_gui.dialogs.base import Buttons, Dialog
from crestline_gui.dialogs.round_entry import RoundDialog
from crestline_gui.state import State
from crestline_gui.widgets.basics import Banner, Choice, button, form_rows, label, row
from crestline_gui.widgets.busy import Busy
from crestline_gui.widgets.table import TableView

TOPICS = (Topic.WEATHER, Topic.WORKS, Topic.INSPECTION)
MOST_NAMED = 8


class RoutineDialog(Dialog):
    def __init__(self, parent: QWidget, state: State, update: Callable[[Sequence[Path]], None]) -> None:
        super().__init__(parent, tr("Today's round"))
        self.state = state
        self.take = update
        self.setAcceptDrops(True)
        self._shown: Overview | None = None
        self._day: date | None = None
        self._has_alarm = False
        self.workbook = button(tr("From a workbook…"), lambda: update(paths.to_open(self, projects=False)))
        self.typing = button(tr("Type or paste…"), lambda: RoundDialog(self, state))
        self.outcome = label(wrap=True)
        self.warning = Banner()
        self.table = TableView()
        self.table.wrap_last_column()
        self.notes = {topic: QLineEdit() for topic in TOPICS}
        self.offered = label(muted=True)
        self.format = Choice((suffix, tr(text)) for suffix, text in FORMATS.items())
        self.notice = button(tr("Issue an alarm notice…"), lambda: self._issue("notice"))
        self.issue = button(tr("Issue the daily report…"), lambda: self._issue("daily"), main=True)
        self.buttons.setStandardButtons(Buttons.Close)
        state.changed.connect(self._refresh)
        self.finished.connect(self._keep_notes)
        self._refresh()
        self.resize(900, 620)
        self.present(
            label(tr("1. Add the round"), bold=True),
            row(self.workbook, self.typing, label(tr("or drop the file here."), muted=True), None),
            label(tr("2. See what alarms"), bold=True),
            self.outcome,
            self.warning,
            self.table,
            row(label(tr("3. Add the day's notes"), bold=True), self.offered, None),
            form_rows(*((tr(TOPIC_LABELS[topic]), edit) for topic, edit in self.notes.items())),
            row(Busy(state.tasks, wide=True), None, self.notice, self.format, self.issue),
            grow=self.table,
        )

    def _refresh(self) -> None:
        state = self.state
        overview = state.project.overview if state.opened else None
        is_idle = not state.tasks.busy
        if overview is not self._shown or overview is None:
            self._shown = overview
            self._show(overview)
        for control in (self.workbook, self.typing):
            control.setEnabled(is_idle)
        self.issue.setEnabled(is_idle and overview is not None)
        self.notice.setEnabled(self.issue.isEnabled() and self._has_alarm)

    def _show(self, overview: Overview | None) -> None:
        if overview is None:
            self.outcome.setText(tr("The site is being checked."))
            return
        day = overview.latest
        every = briefly(self.state.site, overview.assessments)
        read = [one for one in every if one.is_read_on(day)]
        unread = [one.whole.label for one in every if not one.is_read_on(day)]
        attention = [one for one in read if one.whole.status != Status.NORMAL]
        self._has_alarm = any(one.whole.status == Status.ALARM for one in read)
        texts = [
            tr(
                "The latest round is that of {date}. Instruments read: {n}; needing attention: {m}.",
                date=day,
                n=len(read),
                m=len(attention),
            )
        ]
        texts += [tr("Not read: {names}.", names=listed(unread, MOST_NAMED))] if unread else []
        self.outcome.setText(sentences(texts))
        issued = [one.number for one in self.state.project.issues if (one.kind, one.end) == ("daily", day)]
        self.warning.say(tr("Its daily report was issued as {number}.", number=issued[-1]) if issued else "")
        self.table.show_table(attention_table(read, "").without("time"))
        if day != self._day:
            self._offer_notes(day)

    def _offer_notes(self, day: date) -> None:
        """The day's own, or else the latest before it. What the user has typed meanwhile stays."""
        self._day = day
        entries = [entry for entry in self.state.site.diary if entry.day <= day and not entry.series_ids]
        latest = {entry.topic: entry for entry in entries if entry.topic in TOPICS}
        for topic, edit in self.notes.items():
            if not edit.isModified():
                edit.setText(latest[topic].text if topic in latest else "")
        earlier = [entry.day for entry in latest.values() if entry.day < day]
        self.offered.setText(
            tr("Those of {date} are offered. Change what differs.", date=max(earlier)) if earlier else ""
        )

    def _keep_notes(self, *_: object, with_offered: bool = False) -> None:
        """What was merely offered is recorded only by issuing it."""
        texts = {topic: edit.text() for topic, edit in self.notes.items() if with_offered or edit.isModified()}
        if (day := self._day) and texts and self.state.opened:
            self.state.annotate(lambda site: edits.with_day_notes(site, day, texts))

    def _issue(self, kind: str) -> None:
        self._keep_notes(with_offered=kind == "daily")
        options = self.state.project.report.for_round(kind)
        save_report(self, self.state, options, self.format.value, is_issued=True)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(bool(paths.dropped(event)))

    def dropEvent(self, event: QDropEvent) -> None:
        files = paths.dropped(event)
        QTimer.singleShot(0, self, lambda: self.take(files))  # Explorer waits until this handler returns
