"""What a later workbook would add and change, shown before it is accepted."""

from PySide6.QtWidgets import QTabWidget, QWidget

from crestline.i18n import tr
from crestline.project.contents import Project
from crestline.project.update import Update, apply
from crestline.reports.formats import listed
from crestline.reports.table import Table, columns
from crestline_gui.commands.jobs import recheck
from crestline_gui.dialogs.base import Dialog
from crestline_gui.dialogs.messages import inform
from crestline_gui.state import State
from crestline_gui.widgets.basics import label
from crestline_gui.widgets.table import TableView

MOST_LISTED = 5000


def ask_update(parent: QWidget, state: State, update: Update) -> None:
    if not update.added and not update.changes:
        inform(parent, tr("There is nothing new in this workbook."))
        return

    def accept(changes: bool) -> None:
        project = state.project

        def done(updated: Project) -> None:
            recheck(state, updated) if state.site is project.site else accept(changes)  # keep an edit made meanwhile

        state.tasks.start(lambda _: apply(project, update, changes), done)

    lines = [tr("New readings: {n}", n=update.added), tr("Old values that have changed: {n}", n=len(update.changes))]
    lines += [tr("New: {names}", names=listed(update.new_series, 8))] if update.new_series else []
    lines += [tr("Not in this workbook: {names}", names=listed(update.absent, 8))] if update.absent else []
    heads = columns(name=tr("Series"), time=tr("Date"), old=tr("In the project"), new=tr("In the workbook"))
    changes = Table(
        tr("Changed values"), heads, [(c.series, c.time, c.old, c.new) for c in update.changes[:MOST_LISTED]]
    )
    heads = columns(source=tr("Sheet"), cells=tr("Cells"), text=tr("Note"))
    notes = Table(
        tr("Notes"), heads, [(str(n.source), str(n.cells or ""), str(n.text)) for n in update.incoming.notices]
    )
    dialog, tabs = Dialog(parent, tr("Update from a workbook")), QTabWidget()
    for table in (changes, notes):
        if table.rows:
            tabs.addTab(view := TableView(), table.title)
            view.show_table(table)
            dialog.resize(680, 440)
    dialog.offer(tr("Add new readings only") if update.changes else tr("Add"), lambda: accept(False))
    if update.changes:
        dialog.offer(tr("Add, and accept the changes"), lambda: accept(True))
    dialog.present(label("\n".join(lines), wrap=True), *([tabs] if tabs.count() else []), grow=tabs)
