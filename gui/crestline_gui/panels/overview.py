"""Every point's status, worst first, with the reasons."""

from crestline.monitoring.boreholes import instruments
from crestline.monitoring.results import Assessment, Overview
from crestline.presentation import site_tables
from crestline.presentation.table import Table
from crestline.site import Site
from crestline_gui.panels.base import Panel
from crestline_gui.panels.findings import FindingView
from crestline_gui.panels.points import group_options
from crestline_gui.panels.summary import Summary
from crestline_gui.widgets.basics import Choice, column, row, split
from crestline_gui.widgets.table import NO_TABLE, TableView

_LEFT_TO_THE_DETAILS = ("group", "rmse", "initial", "lower", "upper", "drift", "margin", "drift_period")


def _rows(site: Site, overview: Overview | None, group: str | None) -> tuple[list[Assessment], Table]:
    if overview is None:
        return [], NO_TABLE
    shown = [assessment for assessment in overview.assessments if group in (None, assessment.group)]
    if group is None:  # a borehole's depths are listed when its group is chosen
        shown = [one.whole for one in instruments(site, shown)]
    return shown, site_tables.overview_table(overview.specification, shown).without(*_LEFT_TO_THE_DETAILS).compact()


class OverviewPanel(Panel):
    def build(self) -> None:
        self.summary = Summary(self.state)
        self.group = Choice(chosen=self.refresh)
        self.table = TableView()
        self.table.wrap_last_column()
        self.finding = FindingView()
        self.shown: list[Assessment] = []
        self.table.chosen.connect(lambda place: self.state.select((self.shown[place].point_id,)))
        body = split(self.table, self.finding, share=0.5)
        self.setLayout(column(self.summary, row(self.group, None), body, grow=body))

    def refresh(self) -> None:
        site = self.state.site
        overview = self.state.overview
        self.summary.refresh()
        if self.changed("groups", site.points):
            self.group.offer(group_options(site.points))
            self.group.setVisible(self.group.count() > 1)
        group = self.group.value
        if self.changed("table", overview, group):
            self.later("table", lambda: _rows(site, overview, group), self._show_rows)
        if self.changed("details", overview, self.state.point, site.diary):
            self.finding.show_point(site, overview, self.state.point)
            self._follow()

    def _show_rows(self, rows: tuple[list[Assessment], Table]) -> None:
        self.shown, table = rows
        self.table.show_table(table)
        self._follow()

    def _follow(self) -> None:
        self.table.follow([assessment.point_id for assessment in self.shown], self.state.selected)
