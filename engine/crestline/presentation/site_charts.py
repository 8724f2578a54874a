"""The figures of what was measured and checked."""

from collections.abc import Iterable, Sequence
from datetime import date, timedelta

import numpy as np

from crestline.arrays import Floats, Mask, Times
from crestline.i18n import tr
from crestline.monitoring.results import Assessment, PointLimits
from crestline.presentation import palette
from crestline.presentation.chart import Chart, GuideLine, Plot, Trace
from crestline.presentation.diary import diary_marks
from crestline.presentation.formats import axis_label, with_unit
from crestline.presentation.items import Group, families_of, items_of, plot_groups
from crestline.presentation.scope import Scope
from crestline.settings.report import ONE_DAY_KINDS
from crestline.site import ROLE_LABELS, Point, Role, Series, Site

_CONTEXT = timedelta(days=4 * 365)  # what a history plot shows before the period
_EARLIEST = date(1900, 1, 1)  # so that the context of a very early period is still a date


def observed_trace(times: Times, values: Floats) -> Trace:
    return Trace(tr("Observed"), times, values, palette.INK, "dots")


def outside_trace(times: Times, values: Floats, outside: Mask) -> Trace:
    return Trace(tr("Loads outside those seen"), times[outside], values[outside], palette.PURPLE, "rings")


def level_panel(site: Site, start: np.datetime64, end: np.datetime64, role: Role = Role.LEVEL) -> list[Plot]:
    """A low plot of the main load with this role, if the site has one."""
    for load in site.loads_of(role):
        readings = site.accepted(load)
        readings = readings[(readings.times >= start) & (readings.times <= end)]
        if len(readings) > 1:
            trace = Trace("", readings.times, readings.values, palette.LOAD_COLOURS[role])
            return [Plot(with_unit(tr(ROLE_LABELS[role]), load.unit), [trace], height=0.75)]
    return []


def _since(scope: Scope) -> date:
    return max(scope.period[0], _EARLIEST) - _CONTEXT


def _over_period(scope: Scope, title: str, plots: list[Plot], series: Sequence[Series]) -> list[Chart]:
    """A chart with the period shaded, if there is anything to draw."""
    drawn = [trace for plot in plots for trace in plot.traces if len(trace.x)]
    if not drawn:
        return []
    first = min(trace.x[0] for trace in drawn)
    last = max(trace.x[-1] for trace in drawn)
    start, end = np.array(scope.period, "datetime64[s]")
    shaded = scope.options.kind not in ONE_DAY_KINDS and first < start <= last
    period = (start, end, tr("Period of this report")) if shaded else None
    return [Chart(title, plots, period=period, marks=diary_marks(scope.site, series, plots))]


def load_charts(scope: Scope) -> list[Chart]:
    start = np.datetime64(_since(scope))
    plots = []
    for role in palette.LOAD_COLOURS:
        plots += level_panel(scope.site, start, scope.last_moment, role)
    return _over_period(scope, tr("Loads"), plots, scope.loads)


def history_charts(scope: Scope, points: Iterable[Point]) -> list[Chart]:
    families = [family for item in items_of(points) for family in families_of(item)]
    return [chart for family in families for plot in plot_groups(family) for chart in history_chart(scope, plot)]


def history_chart(scope: Scope, plot: Group) -> list[Chart]:
    """A few comparable points over the reservoir level, if there is anything to draw."""
    traces = [
        Trace(point.label, readings.times, readings.values, colour, "readings")
        for point, colour in zip(plot.points, palette.SERIES, strict=False)
        if len(readings := scope.readings(point, _since(scope)))
    ]
    if not traces:
        return []
    level = level_panel(scope.site, min(trace.x[0] for trace in traces), scope.last_moment)
    plots = [Plot(axis_label(plot.points[0]), traces, height=1.45), *level]
    return _over_period(scope, tr("History of {points}", points=plot.name), plots, plot.points)


def _limit_lines(assessment: Assessment, datum: float) -> tuple[GuideLine, ...]:
    """A limit on size that holds both ways is drawn on the side to which the point has moved."""
    limits = assessment.limits or PointLimits()
    moved_negative = (assessment.cumulative or 0) < 0
    on_negative_side = moved_negative if limits.adverse == "both" else limits.adverse == "negative"
    size = -limits.size if limits.size and on_negative_side else limits.size
    bounds = [bound for bound in (limits.lower, limits.upper, size) if bound is not None]
    return tuple(GuideLine(datum + bound, palette.VERMILION, tr("Designer's limit")) for bound in bounds)


def _limit_charts(scope: Scope, point: Point, assessment: Assessment) -> list[Chart]:
    readings = scope.readings(point, _since(scope))
    initial = assessment.initial or 0.0
    if scope.specification.has_reference:
        y_label = axis_label(point)
        values = readings.values
        limit_lines = _limit_lines(assessment, datum=initial)
    else:  # as the limits count it
        y_label = with_unit(tr("Cumulative"), point.unit)
        values = readings.values - initial
        limit_lines = _limit_lines(assessment, datum=0)
    trace = Trace(tr("Observed"), readings.times, values, palette.BLUE, "readings")
    plot = Plot(y_label, [trace], height=1.65, rules=limit_lines)
    return _over_period(scope, tr("{point}: readings and limits", point=point.label), [plot], [point])


def check_charts(scope: Scope, assessment: Assessment) -> list[Chart]:
    """A point beside what was expected of it or, with no model, beside its limits."""
    point = scope.points[assessment.point_id]
    expectation = assessment.trace
    if expectation is None or not len(expectation.times):
        return _limit_charts(scope, point, assessment)
    since = min(expectation.times[-1] - np.timedelta64(_CONTEXT), np.datetime64(scope.period[0]))
    shown = expectation.times >= since
    times = expectation.times[shown]
    traces = [
        observed_trace(times, expectation.observed[shown]),
        Trace(tr("Expected"), times, expectation.expected[shown], palette.BLUE),
        Trace(tr("95 % band"), times, expectation.lower[shown], palette.BLUE, "band", expectation.upper[shown]),
    ]
    if expectation.from_neighbours is not None:
        suggested = expectation.from_neighbours[shown]
        traces.append(Trace(tr("Estimate from the neighbours"), times, suggested, palette.GREEN, "dashed"))
    if missed := assessment.missed:
        traces.append(Trace(tr("Estimate for a missed reading"), missed.times, missed.values, palette.PURPLE, "rings"))
    plot = Plot(axis_label(point), traces, height=1.65, rules=_limit_lines(assessment, datum=assessment.initial or 0.0))
    reference_end = expectation.times[max(expectation.n_reference - 1, 0)]
    divider = (reference_end, tr("Reference period ends")) if reference_end >= times[0] else None
    title = tr("{point}: observed and expected", point=point.label)
    return [Chart(title, [plot], divider=divider, marks=diary_marks(scope.site, [point], [plot]))]
