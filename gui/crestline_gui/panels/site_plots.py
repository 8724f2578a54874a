"""Profiles, the residual map, and characteristic values."""

from collections.abc import Callable
from datetime import date, timedelta

import numpy as np
from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QListWidget, QTabWidget

from crestline.arrays import Times
from crestline.i18n import tr
from crestline.presentation import site_tables
from crestline.presentation.diagnostics import residual_map
from crestline.presentation.profile_charts import line_name, profile_chart
from crestline.presentation.profiles import alignments, deflection_lines, spread_out, survey_days
from crestline.site import Point, Site
from crestline_gui.panels.base import Panel
from crestline_gui.plots.residual_map import MapView
from crestline_gui.plots.view import ChartView
from crestline_gui.widgets.basics import Choice, button, column, holding, label, row, split
from crestline_gui.widgets.dates import DayEdit
from crestline_gui.widgets.table import TableView

MOST_DAYS = 5000  # offered for a profile
USUAL_PERIOD = timedelta(days=364)  # a year, with both ends counted


def _latest_day(site: Site) -> date:
    days: list[date] = [point.readings.times[-1].item().date() for point in site.points if len(point.readings)]
    return max(days, default=date.today())


class SitePlotsPanel(Panel):
    def build(self) -> None:
        self.profile = ChartView()
        self.map = MapView()
        self.map.chosen.connect(lambda key: self.state.select((key,)))
        self.line = Choice(chosen=self.refresh)
        self.days = QListWidget()
        self.days.setUniformItemSizes(True)
        self.days.setFixedWidth(170)
        # In the dark theme an empty box could not be seen otherwise.
        self.days.setStyleSheet("QListView::indicator:unchecked {border: 1px solid gray; margin: 1px}")
        self.days.itemChanged.connect(self._draw_profile)
        self.survey: Times = np.empty(0, "datetime64[s]")
        self.yearly = TableView()
        self.period = TableView()
        self.start = DayEdit(tr("A year before"))
        self.end = DayEdit(tr("Latest reading"))
        for edit in (self.start, self.end):
            edit.changed.connect(self.refresh)
        dates = row(
            label(tr("Every point, from"), bold=True),
            self.start,
            tr("to"),
            self.end,
            None,
            button(tr("Copy table"), self.period.copy_all),
        )
        by_year = column(label(tr("The selected point, by year"), bold=True), self.yearly)
        profiles = holding(row(column(self.line, self.days), self.profile, grow=self.profile), margin=4)
        values = split(holding(column(dates, self.period), margin=4), holding(by_year, margin=4), share=0.58)
        self.tabs = QTabWidget(documentMode=True)
        self.tabs.addTab(profiles, tr("Profiles"))
        self.tabs.addTab(self.map, tr("Residual map"))
        self.tabs.addTab(values, tr("Characteristic values"))
        self.tabs.currentChanged.connect(self.refresh)
        self.setLayout(column(self.tabs))

    def refresh(self) -> None:
        tabs: list[Callable[[Site, Point | None], None]] = [self._profiles, self._map, self._values]
        refresh_tab = tabs[self.tabs.currentIndex()]
        refresh_tab(self.state.site, self.state.point)

    def _profiles(self, site: Site, point: Point | None) -> None:
        if self.changed("lines", site.points):
            self.lines = [*alignments(site.points), *deflection_lines(site.points)]
            self.line.offer((line, line_name(line)) for line in self.lines)
        if self.changed("follow", point, site.points):
            self.line.choose(next((line for line in self.lines if point in line.points), None))
        for control in (self.line, self.days):
            control.setVisible(bool(self.lines))
        line = self.line.value
        if self.changed("line", site, line):
            self.later("days", lambda: survey_days(site, line) if line else self.survey[:0], self._offer_days)

    def _offer_days(self, days: Times) -> None:
        self.survey = days[::-1][:MOST_DAYS]  # the latest first
        ticked = set(spread_out(days).tolist()) if len(days) else set()
        with QSignalBlocker(self.days):
            self.days.clear()
            self.days.addItems(np.datetime_as_string(self.survey, "D").tolist())
            for place, day in enumerate(self.survey.tolist()):
                self.days.item(place).setCheckState(Qt.CheckState.Checked if day in ticked else Qt.CheckState.Unchecked)
        self._draw_profile()

    def _draw_profile(self) -> None:
        site = self.state.site
        line = self.line.value
        ticked = [self.days.item(place).checkState() == Qt.CheckState.Checked for place in range(len(self.survey))]
        days = self.survey[ticked][::-1]  # the earliest first
        if line:
            nothing = tr("Tick the days to draw.")
        else:
            nothing = tr(
                "A profile needs three points of a group with a chainage or depth. Type them under Instruments."
            )
        self.later(
            "profile",
            lambda: [profile_chart(site, line, days)] if line and len(days) else [],
            lambda charts: self.profile.show_chart(charts, nothing),
        )

    def _map(self, site: Site, _: Point | None) -> None:
        overview = self.state.overview
        if self.changed("map", overview):
            by_id = {one.point_id: one for one in overview.assessments} if overview else {}
            in_site_order = [by_id[point.id] for point in site.points if point.id in by_id]
            self.later("map", lambda: residual_map(in_site_order), self.map.show_map)

    def _values(self, site: Site, point: Point | None) -> None:
        if point is None:
            return
        if self.changed("yearly", site, point):
            self.later("yearly", lambda: site_tables.yearly_table(site, [point]).compact(), self.yearly.show_table)
        if self.changed("period", site, self.start.day(), self.end.day()):
            end: date = self.end.day() or _latest_day(site)
            start = self.start.day() or end - USUAL_PERIOD
            self.later(
                "period",
                lambda: site_tables.characteristic_table(site, site.points, start, end).compact(),
                self.period.show_table,
            )
