"""Forecasts beyond the last reading, and what they assume."""

from PySide6.QtWidgets import QGroupBox, QPlainTextEdit

from crestline.errors import CrestlineError
from crestline.i18n import msg, tr
from crestline.instruments.registry import usual_specification
from crestline.presentation.site_charts import forecast_charts
from crestline.presentation.site_tables import forecast_table
from crestline_gui.commands.jobs import forecast
from crestline_gui.panels.base import Panel
from crestline_gui.plots.view import ChartView
from crestline_gui.widgets.basics import button, column, holding, label, row, scrolling, split
from crestline_gui.widgets.form import Form
from crestline_gui.widgets.table import TableView


class ForecastPanel(Panel):
    def build(self) -> None:
        self.form = Form(self.state.project.scenario, ["model", "days", "loads"])
        self.form.edited.connect(lambda scenario: self.state.set(scenario=scenario))
        self.levels = QPlainTextEdit(placeholderText="2026-03-01  142.5\n2026-06-30  135")
        self.levels_help = label(
            tr("A date and a level on each line. Levels are joined by straight lines."), wrap=True, muted=True
        )
        self.one = button(tr("Forecast the selected points"), lambda: self._start(False), main=True)
        self.every = button(tr("Forecast every point"), lambda: self._start(True))
        self.chart, self.table, box = ChartView(), TableView(), QGroupBox(tr("Assumptions"))
        box.setLayout(column(self.form, self.levels, self.levels_help))
        left = scrolling(holding(column(box, self.one, self.every, None)), 280)
        self.setLayout(row(left, body := split(self.chart, self.table, 0.7), grow=body))

    def refresh(self) -> None:
        project, point = self.state.project, self.state.point
        for control in (self.one, self.every):
            control.setEnabled(bool(project.site.kind and point) and not self.state.tasks.busy)
        long_range = usual_specification(project.site.kind).long_range
        if self.changed("form", project.scenario, long_range):
            self.form.show_settings(project.scenario)
            self.form.rows.setRowVisible(self.form.editors["loads"][0], long_range)
            for widget in (self.levels, self.levels_help):
                widget.setVisible(long_range and project.scenario.loads == "levels")
        if self.changed("levels", project.scenario.levels):
            self.levels.setPlainText("\n".join(f"{day}  {level:g}" for day, level in project.scenario.levels))
        found = [one for one in project.forecasts if point and one.point_id == point.id]
        if self.changed("chart", found):
            nothing = str(found[0].assumption) if found else tr("This point has no forecast yet.")
            self.chart.show_chart(forecast_charts(point, found[0]) if found and point else [], nothing)
            self.table.setVisible(bool(found))
            self.later("table", lambda: forecast_table(found).without("assumption").compact(), self.table.show_table)

    def _start(self, every: bool) -> None:
        if not self.form.commit():
            return
        lines = [line.split() for line in self.levels.toPlainText().splitlines() if line.strip()]
        try:
            if self.levels.isVisibleTo(self):
                levels = [(line[0].replace("/", "-"), *line[1:]) for line in lines]
                self.state.set(scenario=self.state.project.scenario.changed({"levels": levels}))
        except CrestlineError:
            self.state.failed.emit(
                CrestlineError(msg("Write each line of the scenario as a date and a level, such as 2026-03-01 142.5."))
            )
            return
        forecast(self.state, () if every else self.state.selected)
