"""The alarm history, in which several episodes can be acknowledged or closed at once."""

from PySide6.QtWidgets import QLineEdit

from crestline.i18n import tr
from crestline.monitoring.history import with_unraised
from crestline.monitoring.results import Episode, Handling
from crestline.presentation.episode_tables import as_one, by_instrument, episode_table
from crestline.presentation.formats import listed
from crestline.presentation.table import Table
from crestline.project.contents import Project
from crestline_gui.appearance import preferences
from crestline_gui.dialogs.base import Dialog
from crestline_gui.panels.base import Panel
from crestline_gui.widgets.basics import button, column, form_rows, label, row
from crestline_gui.widgets.table import TableView


def _listed(project: Project) -> tuple[list[list[Episode]], Table]:
    """A row to an episode, or to a borehole's. The unacknowledged ones first, and then the newest."""
    episodes = with_unraised(project.episodes, project.overview)
    episodes.sort(key=lambda episode: (episode.handling == Handling.OPEN, episode.end), reverse=True)
    rows = by_instrument(project.site, episodes)
    return rows, episode_table(as_one(project.site, together) for together in rows).without("reason").compact()


class EpisodesPanel(Panel):
    def build(self) -> None:
        self.count = label(bold=True)
        self.episodes: list[list[Episode]] = []  # of each row
        self.table = TableView()
        self.table.selectionModel().selectionChanged.connect(self._enable)
        self.waiting = button(tr("Select unacknowledged"), self._select_waiting)
        self.acknowledge = button(tr("Acknowledge…"), lambda: self._ask(close=False))
        self.closing = button(tr("Close as dealt with…"), lambda: self._ask(close=True))
        self.setLayout(column(row(self.count, None, self.waiting, self.acknowledge, self.closing), self.table))
        self._enable()

    def refresh(self) -> None:
        project = self.state.project
        if self.changed("episodes", project.episodes, project.overview):
            self.later("episodes", lambda: _listed(project), self._show)

    def _show(self, shown: tuple[list[list[Episode]], Table]) -> None:
        self.episodes, table = shown
        waiting = len(self._waiting())
        self.count.setText(tr("Alarm history ({n} not acknowledged)", n=waiting))
        self.table.clearSelection()
        self.table.show_table(table)
        self._enable()

    def _enable(self) -> None:
        self.waiting.setEnabled(bool(self._waiting()))
        for control in (self.acknowledge, self.closing):
            control.setEnabled(self.table.selectionModel().hasSelection())

    def _waiting(self) -> set[int]:
        return {row for row, (first, *_) in enumerate(self.episodes) if first.handling == Handling.OPEN}

    def _select_waiting(self) -> None:
        self.table.select_rows(self._waiting())

    def _ask(self, close: bool) -> None:
        chosen = [episode for row in self.table.selected for episode in self.episodes[row]]
        dialog = Dialog(self, tr("Close alarms") if close else tr("Acknowledge alarms"))
        name = QLineEdit(str(preferences().value("signer", "")))
        note = QLineEdit()

        def sign() -> None:
            self.state.update(self.state.project.acknowledged(chosen, name.text(), note.text(), close))
            preferences().setValue("signer", name.text().strip())

        form = form_rows((tr("Full name"), name), (tr("What was found or done"), note))
        points = listed(list(dict.fromkeys(episode.label for episode in chosen)), most=8)
        hint = tr("A point whose latest reading is still in breach stays in alarm.")
        dialog.offer(tr("Sign"), sign)
        dialog.resize(520, 0)
        dialog.present(
            label(tr("Episodes: {n} ({points})", n=len(chosen), points=points), wrap=True),
            form,
            label(hint, wrap=True, muted=True),
        )
        first_empty = note if name.text() else name
        first_empty.setFocus()
