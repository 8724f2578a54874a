"""Analysis of the point on show: stepwise regression, correlation, and components."""

from collections.abc import Callable
from typing import NamedTuple

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QGroupBox, QSpinBox

from crestline.errors import CrestlineError
from crestline.i18n import tr
from crestline.presentation.chart import Chart
from crestline.presentation.exploring import correlation_chart, regression_chart, regression_text, share_table
from crestline.presentation.fit_charts import explanation_charts
from crestline.presentation.register import in_register_order
from crestline.presentation.table import Table
from crestline.settings.regression import FACTOR_LABELS, Regression
from crestline.site import Point, Site
from crestline.statistics.correlation import LONGEST_LAG
from crestline_gui.panels.base import Panel
from crestline_gui.plots.view import ChartView
from crestline_gui.widgets.basics import Choice, check_box, column, holding, label, row, scrolling
from crestline_gui.widgets.form import Form
from crestline_gui.widgets.table import NO_TABLE, TableView

AUTOMATIC_LAG = -1


class _Outcome(NamedTuple):
    charts: list[Chart]
    text: str = ""  # with no charts, why there are none
    table: Table = NO_TABLE


def _attempted(work: Callable[[Point], _Outcome], point: Point | None) -> _Outcome:
    try:
        return work(point) if point else _Outcome([], tr("Select a point."))
    except CrestlineError as error:
        return _Outcome([], str(error.message))


def _regression(site: Site, point: Point, settings: Regression) -> _Outcome:
    from crestline.analysis.exploring import regress

    model = regress(site, point.id, settings)
    return _Outcome([regression_chart(point, model)], regression_text(model), share_table(point, model))


def _correlation(site: Site, point: Point, other: str, lag: int | None) -> _Outcome:
    from crestline.analysis.exploring import correlate

    return _Outcome([correlation_chart(point, site.named(other), correlate(site, point.id, other, lag))])


def _components(site: Site, point: Point) -> _Outcome:
    from crestline.analysis.exploring import components

    times, explanation = components(site, point.id)
    return _Outcome(explanation_charts(site, point, times, explanation, len(times)))


class RegressionPanel(Panel):
    def build(self) -> None:
        self.boxes = {name: check_box(tr(text)) for name, text in FACTOR_LABELS.items()}
        for box in self.boxes.values():
            box.toggled.connect(self._tick)
        self.form = Form(self.state.project.regression, ["start", "end", "significance"])
        self.form.edited.connect(lambda settings: self.state.set(regression=settings))
        self.chart = ChartView()
        self.equation = label(wrap=True)
        self.equation.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.caption = label(wrap=True, bold=True)
        self.shares = TableView()
        factors = QGroupBox(tr("Factors"))
        factors.setLayout(column(*self.boxes.values()))
        left = scrolling(holding(column(factors, self.form, self.caption, self.shares)), width=290)
        right = column(self.chart, self.equation, grow=self.chart)
        self.setLayout(row(left, right, grow=right))

    def _tick(self) -> None:
        factors = [name for name, box in self.boxes.items() if box.isChecked()]
        self.state.set(regression=self.state.project.regression.changed({"factors": factors}))

    def refresh(self) -> None:
        site = self.state.site
        point = self.state.point
        settings = self.state.project.regression
        if self.changed("form", settings):
            self.form.show_settings(settings)
            for name, box in self.boxes.items():
                with QSignalBlocker(box):
                    box.setChecked(name in settings.factors)
        if self.changed("fit", site, point, settings):
            self.later("fit", lambda: _attempted(lambda one: _regression(site, one, settings), point), self._show)

    def _show(self, outcome: _Outcome) -> None:
        self.chart.show_chart(outcome.charts, outcome.text)
        self.equation.setText(outcome.text if outcome.charts else "")
        self.caption.setText(outcome.table.title)
        self.shares.show_table(outcome.table)


class CorrelationPanel(Panel):
    def build(self) -> None:
        self.other = Choice(chosen=self.refresh)
        self.lag = QSpinBox(minimum=AUTOMATIC_LAG, maximum=LONGEST_LAG)
        self.lag.setSpecialValueText(tr("Automatic"))
        self.lag.setValue(AUTOMATIC_LAG)
        self.lag.valueChanged.connect(self.refresh)
        self.chart = ChartView()
        top = row(tr("Against"), self.other, tr("Lag (days)"), self.lag, None)
        self.setLayout(column(top, self.chart, grow=self.chart))

    def refresh(self) -> None:
        site = self.state.site
        point = self.state.point
        if self.changed("series", site.points, site.loads):
            self.other.offer((series.id, series.label) for series in in_register_order(site))
        other = self.other.value
        lag = None if self.lag.value() == AUTOMATIC_LAG else self.lag.value()
        if self.changed("chart", site, point, other, lag):
            self.later(
                "chart",
                lambda: _attempted(lambda one: _correlation(site, one, other, lag), point),
                lambda outcome: self.chart.show_chart(outcome.charts, outcome.text),
            )


class ComponentsPanel(Panel):
    def build(self) -> None:
        self.figure = Choice([(0, tr("Components")), (1, tr("Response"))], self._draw)
        self.chart = ChartView()
        self.outcome = _Outcome([])
        self.setLayout(column(row(self.figure, None), self.chart, grow=self.chart))

    def refresh(self) -> None:
        site = self.state.site
        point = self.state.point
        if self.changed("fit", site, point):
            self.later("fit", lambda: _attempted(lambda one: _components(site, one), point), self._show)

    def _show(self, outcome: _Outcome) -> None:
        self.outcome = outcome
        self._draw()

    def _draw(self) -> None:
        nothing = self.outcome.text or tr("This is not available for this point.")
        self.chart.show_chart(self.outcome.charts[self.figure.value :], nothing)
