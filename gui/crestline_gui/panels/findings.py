"""What a check found of one event or one point: its figures, beside the words."""

from PySide6.QtWidgets import QWidget

from crestline.i18n import tr
from crestline.instruments.registry import specification_named
from crestline.monitoring.results import STATUS_LABELS, Assessment, Event, Overview
from crestline.presentation import borehole_charts, events, site_charts, site_tables
from crestline.presentation.chart import Chart
from crestline.presentation.formats import amount, drift_period, listed, precise, span
from crestline.presentation.scope import Scope
from crestline.settings.report import ReportOptions
from crestline.site import Point, Site
from crestline_gui.plots.view import ChartView
from crestline_gui.widgets.basics import Choice, column, holding, label, row, scrolling

_MOST_NAMES = 20


def _model_lines(assessment: Assessment) -> list[str]:
    unit = assessment.unit
    lines = []
    if assessment.from_neighbours is not None:
        value = amount(precise(assessment.from_neighbours, least=2), unit)
        lines.append(tr("Estimate from the neighbours: {value}", value=value))
    for _, time, _, estimate, margin in site_tables.estimate_table([assessment]).rows[-1:]:
        values = {"date": time, "value": estimate, "margin": amount(margin, unit)}
        lines.append(tr("Not read on {date}. Estimate, not a reading: {value} ± {margin}", **values))
    if drift := assessment.drift:
        values = {"rate": precise(drift.per_year, least=2), "margin": amount(precise(drift.margin, least=2), unit)}
        lines.append(tr("Drift: {rate} ± {margin} a year ({period})", **values, period=drift_period(drift)))
    if assessment.instrument:
        lines.append(tr("Judged as: {instrument}", instrument=tr(specification_named(assessment.instrument).label)))
    if trace := assessment.trace:
        first, last = (trace.times[row].item().date() for row in (trace.first_reference, trace.n_reference - 1))
        lines.append(tr("Reference period: {period}", period=span(first, last)))
    if assessment.validation_rmse is not None:
        lines.append(tr("Validation RMSE: {value}", value=amount(precise(assessment.validation_rmse), unit)))
    if assessment.hst_expected is not None and assessment.hst_s is not None:
        expected = amount(precise(assessment.hst_expected, least=2), unit)
        two = precise(2 * assessment.hst_s, least=2)
        three = precise(3 * assessment.hst_s, least=2)
        lines.append(tr("HST regression: {value}, 2S = {two}, 3S = {three}", value=expected, two=two, three=three))
        lines.append(_small_probability_text(assessment))
    return lines


def _small_probability_text(assessment: Assessment) -> str:
    if not assessment.improbable:
        return tr("Small-probability limits: too few reference years")
    low, high = (precise(limit, least=2) for limit in assessment.improbable)
    return tr("Small-probability limits: {low} to {high}", low=low, high=amount(high, assessment.unit))


def _scope(site: Site, overview: Overview | None) -> Scope:
    return Scope(site, ReportOptions(kind="daily"), overview=overview)


class FindingView(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.chart = ChartView()
        self.figure = Choice(chosen=self._draw)
        self.heading = label(bold=True, wrap=True)
        self.details = label(wrap=True)
        words = scrolling(holding(column(self.heading, self.figure, self.details, None), margin=6), width=360)
        layout = row(self.chart, words, grow=self.chart)
        layout.setContentsMargins(0, 0, 0, 0)
        self.setLayout(layout)

    def show_event(self, site: Site, overview: Overview | None, event: Event) -> None:
        scope = _scope(site, overview)
        lines = [f"• {sentence}" for sentence in event.sentences]
        if len(event.point_ids) > 1:
            names = [member.label for member in events.members_of(scope, event)]
            lines += ["", tr("{name}: {value}", name=tr("Points"), value=listed(names, _MOST_NAMES))]
        heading = tr("Event {event}: {status}", event=event.id, status=tr(STATUS_LABELS[event.status]))
        self._show(heading, lines, events.event_charts(scope, event))

    def show_point(self, site: Site, overview: Overview | None, point: Point | None) -> None:
        scope = _scope(site, overview)
        assessment = scope.assessments.get(point.id) if point else None
        if assessment is None:
            self._show("", [], [])
            return
        lines = [f"• {text}" for text in (*assessment.texts, assessment.neighbours) if text]
        if assessment.reach:
            lines.append(site_tables.reach_sentence(assessment.reach))
        charts = [*site_charts.check_charts(scope, assessment), *events.speed_charts(assessment)]
        charts += borehole_charts.charts_of_borehole(scope, scope.points[assessment.point_id])
        heading = f"{assessment.label}: {tr(STATUS_LABELS[assessment.status])}"
        self._show(heading, [*lines, "", *_model_lines(assessment)], charts)

    def _show(self, heading: str, lines: list[str], charts: list[Chart]) -> None:
        self.heading.setText(heading)
        self.details.setText("\n".join(lines).strip())
        self.figure.offer((chart, chart.title) for chart in charts)
        self.figure.setVisible(len(charts) > 1)
        self._draw()

    def _draw(self) -> None:
        self.chart.show_chart([self.figure.value] if self.figure.value else [])
