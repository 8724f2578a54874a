"""The alarm history, in which several episodes can be acknowledged or closed at once."""

from PySide6.QtWidgets import QLineEdit

from crestline.i18n import tr
from crestline.monitoring.history import with_unraised
from crestline.monitoring.results import Episode, Handling
from crestline.presentation.episode_tables import episode_table
from crestline.presentation.formats import listed
from crestline.presentation.table import Table
from crestline.project.contents import Project
from crestline_gui.appearance import preferences
from crestline_gui.dialogs.base import Dialog
from crestline_gui.panels.base import Panel
from crestline_gui.widgets.basics import button, column, form_rows, label, row
from crestline_gui.widgets.table import TableView


def _listed(project: Project) -> tuple[list[Episode], Table]:
    """The unacknowledged ones first, and then the newest."""
    episodes = with_unraised(project.episodes, project.overview)
    episodes.sort(key=lambda episode: (episode.handling == Handling.OPEN, episode.end), reverse=True)
    return episodes, episode_table(episodes).without("reason").compact()


class EpisodesPanel(Panel):
    def build(self) -> None:
        self.count = label(bold=True)
        self.episodes: list[Episode] = []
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

    def _show(self, shown: tuple[list[Episode], Table]) -> None:
        self.episodes, table = shown
        waiting = sum(episode.handling == Handling.OPEN for episode in self.episodes)
        self.count.setText(tr("Alarm history ({n} not acknowledged)", n=waiting))
        self.table.clearSelection()
        self.table.show_table(table)
        self._enable()

    def _enable(self) -> None:
        self.waiting.setEnabled(any(episode.handling == Handling.OPEN for episode in self.episodes))
        for control in (self.acknowledge, self.closing):
            control.setEnabled(self.table.selectionModel().hasSelection())

    def _select_waiting(self) -> None:
        self.table.select_rows({row for row, episode in enumerate(self.episodes) if episode.handling == Handling.OPEN})

    def _ask(self, close: bool) -> None:
        chosen = [self.episodes[row] for row in self.table.selected]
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
