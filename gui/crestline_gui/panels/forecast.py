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
        self.one = button(tr("Forecast the selected points"), lambda: self._start(every=False), main=True)
        self.every = button(tr("Forecast every point"), lambda: self._start(every=True))
        self.chart = ChartView()
        self.table = TableView()
        box = QGroupBox(tr("Assumptions"))
        box.setLayout(column(self.form, self.levels, self.levels_help))
        left = scrolling(holding(column(box, self.one, self.every, None)), width=280)
        body = split(self.chart, self.table, share=0.7)
        self.setLayout(row(left, body, grow=body))

    def refresh(self) -> None:
        project = self.state.project
        point = self.state.point
        for control in (self.one, self.every):
            control.setEnabled(bool(project.site.kind and point) and not self.state.tasks.busy)
        long_range = usual_specification(project.site.kind).long_range
        if self.changed("form", project.scenario, long_range):
            self.form.show_settings(project.scenario)
            self.form.set_row_visible("loads", long_range)
            for widget in (self.levels, self.levels_help):
                widget.setVisible(long_range and project.scenario.loads == "levels")
        if self.changed("levels", project.scenario.levels):
            self.levels.setPlainText("\n".join(f"{day}  {level:g}" for day, level in project.scenario.levels))
        forecasts = [one for one in project.forecasts if self.state.is_on_show(one.point_id)]  # one at most
        if self.changed("chart", forecasts):
            if point and forecasts:
                self.chart.show_chart(forecast_charts(point, forecasts[0]), str(forecasts[0].assumption))
            else:
                self.chart.show_chart([], tr("This point has no forecast yet."))
            self.table.setVisible(bool(forecasts))
            self.later(
                "table", lambda: forecast_table(forecasts).without("assumption").compact(), self.table.show_table
            )

    def _typed_levels(self) -> list[tuple[str, ...]]:
        """The words of each line. The scenario judges whether they are a date and a level."""
        levels = []
        for line in self.levels.toPlainText().splitlines():
            if line.strip():
                day, *rest = line.split()
                levels.append((day.replace("/", "-"), *rest))
        return levels

    def _start(self, every: bool) -> None:
        if not self.form.commit():
            return
        if self.levels.isVisibleTo(self):
            try:
                self.state.set(scenario=self.state.project.scenario.changed({"levels": self._typed_levels()}))
            except CrestlineError:
                advice = msg("Write each line of the scenario as a date and a level, such as 2026-03-01 142.5.")
                self.state.failed.emit(CrestlineError(advice))
                return
        forecast(self.state, () if every else self.state.selected)
