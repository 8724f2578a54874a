"""The instrument register, and the derived points."""

from crestline.i18n import tr
from crestline.presentation.register import TITLES
from crestline.project import edits
from crestline_gui.dialogs.derived import DerivedDialog
from crestline_gui.dialogs.messages import confirm
from crestline_gui.panels.base import Panel
from crestline_gui.panels.series import Listed, SeriesTable, series_table
from crestline_gui.widgets.basics import button, column, label, row


class RegisterPanel(Panel):
    def build(self) -> None:
        state = self.state
        self.table = SeriesTable()
        self.table.pin_first_column()
        self.table.edited.connect(state.enter)
        self.table.chosen.connect(self._select)
        self.add = button(tr("New derived point…"), lambda: DerivedDialog(self, state))
        self.remove = button(tr("Remove the derived point"), self._remove)
        hint = label(
            tr(
                "What you type or paste fills every selected cell of its column. "
                "Rows pasted from Excel with their names and headings go to the right places."
            ),
            muted=True,
            wrap=True,
        )
        self.setLayout(column(row(hint, self.add, self.remove, grow=hint), self.table))

    def refresh(self) -> None:
        site = self.state.site
        checks = self.state.project.checks
        point = self.state.point
        self.add.setEnabled(point is not None)
        self.remove.setEnabled(bool(point and point.formula))
        if self.changed("table", site, checks):
            self.later("table", lambda: series_table(site, checks, tuple(TITLES)), self._show)
        elif self.changed("point", point):
            self._follow()

    def _show(self, listed: Listed) -> None:
        self.table.show_series(listed)
        if self.table.current is None:
            self._follow()

    def _follow(self) -> None:
        self.table.follow([series.id for series in self.table.series], self.state.selected)

    def _select(self, place: int) -> None:
        if (series := self.table.series[place]) in self.state.site.points:
            self.state.select((series.id,))

    def _remove(self) -> None:
        point = self.state.point
        if point and confirm(self, tr("Remove {name}?", name=point.label), tr("Remove")):
            self.state.edit(lambda site: edits.remove_derived(site, point.id))
