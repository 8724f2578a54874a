"""Scenarios, and each point's forecast and peak under the one that is chosen."""

from dataclasses import replace
from datetime import date

from PySide6.QtWidgets import QGroupBox, QPlainTextEdit

from crestline.errors import CrestlineError
from crestline.i18n import msg, tr
from crestline.instruments.registry import usual_specification
from crestline.monitoring.results import Forecast
from crestline.presentation.forecasts import forecast_charts, peak_table
from crestline.presentation.table import Table
from crestline.settings.checks import Scenario
from crestline.typed import typed_moment, typed_number
from crestline_gui.commands.exports import export_forecasts
from crestline_gui.commands.jobs import forecast
from crestline_gui.panels.base import Panel
from crestline_gui.plots.view import ChartView
from crestline_gui.widgets.basics import Banner, Choice, button, column, holding, label, row, scrolling, split
from crestline_gui.widgets.form import Form
from crestline_gui.widgets.table import TableView


def _levels(text: str) -> list[tuple[date, float]]:
    lines = [line.split() for line in text.splitlines() if line.strip()]
    if any(len(words) != 2 for words in lines):
        raise CrestlineError(msg("Write each line of the scenario as a date and a level, such as 2026-03-01 142.5."))
    return [(typed_moment(day).date(), typed_number(level)) for day, level in lines]


class ForecastPanel(Panel):
    def build(self) -> None:
        state = self.state
        self.kept = Choice(chosen=lambda: state.set(scenario=self.kept.value))
        self.kept.setSizeAdjustPolicy(Choice.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.kept.setPlaceholderText(tr("Kept scenarios"))
        self.remove = button(tr("Remove"), self._remove)
        self.form = Form(state.project.scenario, ["name", "model", "days", "loads"])
        self.form.edited.connect(lambda scenario: state.set(scenario=scenario))
        self.levels = QPlainTextEdit(placeholderText="2026-03-01  142.5\n2026-06-30  135")
        self.levels_help = label(
            tr("A date and a level on each line. Levels are joined by straight lines."), wrap=True, muted=True
        )
        self.one = button(tr("Forecast the selected points"), lambda: self._start(every=False), main=True)
        self.every = button(tr("Forecast every point"), lambda: self._start(every=True))
        self.export = button(tr("Export to Excel…"), lambda: export_forecasts(self, state))
        self.stale = Banner()
        self.chart = ChartView()
        self.table = TableView()
        self.listed: list[Forecast] = []
        self.table.chosen.connect(lambda place: state.select((self.listed[place].point_id,)))
        box = QGroupBox(tr("Scenario"))
        box.setLayout(column(row(self.kept, self.remove, grow=self.kept), self.form, self.levels, self.levels_help))
        left = scrolling(holding(column(box, self.one, self.every, self.export, None)), width=260)
        right = column(self.stale, plots := split(self.chart, self.table, share=0.62), grow=plots)
        self.setLayout(row(left, right, grow=right))

    def refresh(self) -> None:
        state = self.state
        project = state.project
        site = state.site
        for control in (self.one, self.every):
            control.setEnabled(state.can_analyse and not state.tasks.busy)
        self.export.setEnabled(state.can_export_forecasts)
        self._show_scenario()
        name = project.scenario.name
        forecasts = [one for one in state.forecasts if (one.scenario or project.scenario).name == name]
        self.stale.say(self._staleness(forecasts))
        on_show = next((one for one in forecasts if state.is_on_show(one.point_id)), None)
        if self.changed("chart", on_show, project.checks):
            charts = forecast_charts(site, project.checks, on_show) if on_show else []
            self.chart.show_chart(charts, str(on_show.assumption) if on_show else tr("This point has no forecast yet."))
            self._follow()
        if self.changed("table", forecasts, project.checks):
            self.table.setVisible(bool(forecasts))
            self.later(
                "table",
                lambda: peak_table(site, project.checks, forecasts).compact(),
                lambda table: self._show_peaks(forecasts, table),
            )

    def _staleness(self, forecasts: list[Forecast]) -> str:
        if any(one.scenario not in (None, self.state.project.scenario) for one in forecasts):
            return tr("Out of date: the scenario has changed. Forecast again.")
        if not set(forecasts).isdisjoint(self.state.stale_forecasts):
            return tr("Out of date: the readings have changed since these forecasts.")
        return ""

    def _show_scenario(self) -> None:
        project = self.state.project
        scenario = project.scenario
        long_range = usual_specification(project.site.kind).long_range
        if self.changed("form", scenario, project.scenarios, long_range):
            self.form.show_settings(scenario)
            self.form.set_row_visible("loads", long_range)
            for widget in (self.levels, self.levels_help):
                widget.setVisible(long_range and scenario.loads == "levels")
            self.kept.offer(((kept, kept.name) for kept in project.scenarios), preferred=scenario)
            if scenario not in project.scenarios:
                self.kept.choose_nothing()
            self.kept.setEnabled(bool(project.scenarios))
            self.remove.setEnabled(scenario in project.scenarios)
        if self.changed("levels", scenario.levels):
            self.levels.setPlainText("\n".join(f"{day}  {level:g}" for day, level in scenario.levels))

    def _show_peaks(self, forecasts: list[Forecast], table: Table) -> None:
        self.listed = forecasts
        self.table.show_table(table)
        self._follow()

    def _follow(self) -> None:
        self.table.follow([forecast.point_id for forecast in self.listed], self.state.selected)

    def _remove(self) -> None:
        project = self.state.project
        others = tuple(kept for kept in project.scenarios if kept != project.scenario)
        forecasts = tuple(one for one in project.forecasts if one.scenario != project.scenario)
        self.state.update(replace(project, scenario=Scenario(), scenarios=others, forecasts=forecasts))

    def _start(self, every: bool) -> None:
        if not self.form.commit():
            return
        if self.levels.isVisibleTo(self):
            try:
                levels = _levels(self.levels.toPlainText())
                self.state.set(scenario=self.state.project.scenario.changed({"levels": levels}))
            except CrestlineError as error:
                self.state.failed.emit(error)
                return
        forecast(self.state, () if every else self.state.selected)
