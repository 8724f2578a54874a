"""The register of issued reports."""

from pathlib import Path

from PySide6.QtWidgets import QWidget

from crestline.analysis import publishing
from crestline.errors import CrestlineError
from crestline.i18n import tr
from crestline.presentation.formats import listed, span
from crestline.presentation.table import Row, Table, columns
from crestline.project.issuing import Issue, issue_of
from crestline.settings.report import FORMATS, REPORT_LABELS
from crestline_gui.commands.exports import announce
from crestline_gui.dialogs import paths
from crestline_gui.dialogs.base import Buttons, Dialog
from crestline_gui.state import State
from crestline_gui.widgets.basics import Choice, button, label, row
from crestline_gui.widgets.table import TableView

SHOWN_DIGITS = 12  # of a fingerprint


def _row(issue: Issue) -> Row:
    prints = [fingerprint[:SHOWN_DIGITS] for fingerprint in issue.fingerprints.values()]
    about = (tr(REPORT_LABELS[issue.kind]), issue.number, span(issue.start, issue.end), issue.time)
    return *about, listed(prints), listed(list(issue.fingerprints))


class IssuedDialog(Dialog):
    def __init__(self, parent: QWidget, state: State) -> None:
        super().__init__(parent, tr("Issued reports"))
        self.state = state
        self.issues = state.project.issues[::-1]
        heads = columns(
            kind=tr("Report"),
            number=tr("Report number"),
            period=tr("Period"),
            time=tr("Issued"),
            fingerprint=tr("Fingerprint"),
            files=tr("File"),
        )
        self.table = TableView()
        self.table.show_table(Table("", heads, [_row(issue) for issue in self.issues]))
        self.table.go_to(0)
        self.format = Choice((suffix, tr(text)) for suffix, text in FORMATS.items())
        self.verdict = label(wrap=True)
        again = button(tr("Make again…"), self._make_again, tr("With the numbers that it was issued with."), main=True)
        self.buttons.setStandardButtons(Buttons.Close)
        self.resize(900, 420)
        actions = row(button(tr("Verify a file…"), self._verify), None, self.format, again)
        self.present(self.table, self.verdict, actions, grow=self.table)

    def _make_again(self) -> None:
        issue = self.issues[self.table.current or 0]
        suffix = self.format.value
        state = self.state
        if path := paths.to_save(self, Path(next(iter(issue.fingerprints))).stem, suffix, tr(FORMATS[suffix])):
            state.tasks.start(lambda job: publishing.make_again(issue, [path], job), lambda _: announce(state, path))

    def _verify(self) -> None:
        path = paths.file_to_open(self, tr("Report"), list(FORMATS))
        if path is None:
            return
        try:
            issue = issue_of(self.issues, path)
        except CrestlineError as error:
            self.problem.say(error.message)
            return
        if issue:
            self.table.go_to(self.issues.index(issue))
            self.verdict.setText(
                tr("{name} is the file that was issued as {number}.", name=path.name, number=issue.number)
            )
        else:
            self.verdict.setText(tr("{name} was not issued from this project, or was changed since.", name=path.name))
