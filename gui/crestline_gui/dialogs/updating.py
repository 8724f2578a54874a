"""What a later workbook would add and change, shown before it is accepted."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QDialogButtonBox, QTabWidget, QWidget

from crestline.i18n import tr
from crestline.presentation.formats import listed
from crestline.presentation.table import Row, Table, columns
from crestline.project.contents import Project
from crestline.project.questions import ANSWER_LABELS, Answer
from crestline.project.update import Update, apply, compare, redated_text
from crestline.site import Site
from crestline_gui.commands.jobs import add_readings
from crestline_gui.dialogs.base import Buttons, Dialog
from crestline_gui.dialogs.messages import offer
from crestline_gui.state import State
from crestline_gui.widgets.basics import button, label
from crestline_gui.widgets.table import TableView

MOST_LISTED = 5000  # rows in a table
MOST_NAMED = 8  # series in a line of the summary


def ask_update(parent: QWidget, state: State, update: Update, review: Callable[[], None]) -> None:
    """`review` opens the workbook in the import review instead."""
    if update.questions:
        _ask_questions(parent, state, update, review)
    elif update.is_empty:
        offer(parent, tr("There is nothing new in this workbook."), tr("Review the import…"), review)
    else:
        _ask_to_add(parent, state, update, review)


def _dialog(parent: QWidget, review: Callable[[], None]) -> Dialog:
    dialog = Dialog(parent, tr("Update from a workbook"))
    instead = button(tr("Review the import…"), dialog.reject)
    instead.clicked.connect(lambda: review())
    dialog.buttons.addButton(instead, QDialogButtonBox.ButtonRole.ResetRole)
    return dialog


def _ask_questions(parent: QWidget, state: State, update: Update, review: Callable[[], None]) -> None:
    """Those of one kind together. An answer holds for the selected ones, and the rest are asked again."""
    asked = [question for question in update.questions if question.doubt == update.questions[0].doubt]
    dialog = _dialog(parent, review)
    view = TableView()
    view.show_table(Table("", columns(text=tr("Query")), [(str(question.text),) for question in asked]))
    view.selectAll()

    def answer(given: Answer) -> None:
        chosen = [asked[row] for row in view.selected] or asked
        answers = {**update.answers, **{question.series_id: given for question in chosen}}
        site = state.site
        state.tasks.start(
            lambda _: compare(site, update.incoming, answers), partial(ask_update, parent, state, review=review)
        )

    for given, text in ANSWER_LABELS.items():
        dialog.offer(tr(text), partial(answer, given))
    dialog.buttons.button(Buttons.Cancel).setDefault(True)  # Enter must not answer unread
    text = tr(
        "These series match the project's by name, but may not continue them. Your answer holds for those selected."
    )
    dialog.resize(860, 340)
    dialog.present(label(text, wrap=True), view, grow=view)


def _new_readings(update: Update) -> Table:
    """The queried ones first, and then the newest of each series."""
    each = max(MOST_LISTED // max(len(update.additions), 1), 1)
    queried: list[Row] = []
    others: list[Row] = []
    for addition in update.additions:
        times = addition.readings.times
        values = addition.readings.values
        newest = range(len(times))[-each:]
        for at in sorted({*addition.queries, *newest}, reverse=True):
            value = round(float(values[at]), ndigits=9)
            reading = (addition.series, times[at].item(), value, addition.unit)
            if query := addition.queries.get(at):
                queried.append((*reading, f"⚠ {query}"))
            else:
                others.append((*reading, ""))
    heads = columns(
        "unit query", name=tr("Series"), time=tr("Date"), value=tr("Reading"), unit=tr("Unit"), query=tr("Query")
    )
    return Table(tr("New readings"), heads, [*queried, *others]).compact()


def _changed_values(update: Update) -> Table:
    heads = columns(name=tr("Series"), time=tr("Date"), old=tr("In the project"), new=tr("In the workbook"))
    rows: list[Row] = [(change.series, change.time, change.old, change.new) for change in update.changes[:MOST_LISTED]]
    return Table(tr("Changed values"), heads, rows)


def _corrected_dates(update: Update) -> Table:
    rows: list[Row] = [(str(redated_text(redating)),) for redating in update.redatings[:MOST_LISTED]]
    return Table(tr("Corrected dates"), columns(text=tr("Note")), rows)


def _unread_entries(update: Update) -> Table:
    rows: list[Row] = [(name, str(entry.message)) for name, entry in update.unread.items()]
    return Table(tr("Entries not read"), columns(name=tr("Series"), text=tr("Reason")), rows)


def _notes(update: Update) -> Table:
    heads = columns(source=tr("Sheet"), cells=tr("Cells"), text=tr("Note"))
    rows: list[Row] = [(str(note.source), str(note.cells or ""), str(note.text)) for note in update.incoming.notices]
    return Table(tr("Notes"), heads, rows)


def _tabs(update: Update) -> QTabWidget:
    tabs = QTabWidget()
    for table_of in (_new_readings, _changed_values, _corrected_dates, _unread_entries, _notes):
        table = table_of(update)
        if table.rows:
            view = TableView()
            tabs.addTab(view, table.title)
            view.show_table(table)
    return tabs


def _summary(site: Site, update: Update) -> str:
    lines = [tr("New readings: {n}", n=update.added), tr("Old values that have changed: {n}", n=len(update.changes))]
    if update.unread:
        lines.append(tr("Newest entry not read: {names}", names=listed(site.briefly_named(update.unread), MOST_NAMED)))
    if update.new_series:
        lines.append(tr("New: {names}", names=listed(update.new_series, MOST_NAMED)))
    if update.absent:
        lines.append(tr("Not in this workbook: {names}", names=listed(site.briefly_named(update.absent), MOST_NAMED)))
    return "\n".join(lines)


def _ask_to_add(parent: QWidget, state: State, update: Update, review: Callable[[], None]) -> None:
    dialog = _dialog(parent, review)
    queried = [addition.series for addition in update.additions if addition.queries]

    def add(changes: bool) -> None:
        project = state.project

        def done(updated: Project) -> None:
            if state.site is project.site:
                add_readings(state, updated)
            else:
                add(changes)  # again, to keep an edit made meanwhile

        state.tasks.start(lambda _: apply(project, update, changes), done)

    plain = tr("Add, with the queried readings") if queried else tr("Add")
    dialog.offer(tr("Add new readings only") if update.changes else plain, lambda: add(changes=False))
    if update.changes:
        dialog.offer(tr("Add, and accept the changes"), lambda: add(changes=True))
    if queried:
        names = listed(queried, most=10)
        dialog.problem.say(tr("Readings of {names} are queried. A real breach looks the same. Add them?", names=names))
    summary = label(_summary(state.site, update), wrap=True)
    tabs = _tabs(update)
    if tabs.count():
        dialog.resize(780, 480)
        dialog.present(summary, tabs, grow=tabs)
    else:
        dialog.present(summary)
