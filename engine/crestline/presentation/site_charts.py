"""The figures of what was measured, checked and forecast."""

from collections.abc import Iterable, Sequence
from datetime import date, timedelta

import numpy as np

from crestline.arrays import Floats, Mask, Times
from crestline.i18n import moment, tr
from crestline.monitoring.results import Assessment, Forecast, PointLimits
from crestline.presentation import palette
from crestline.presentation.chart import Chart, GuideLine, Plot, Trace
from crestline.presentation.formats import axis_label, listed, model_label, with_unit
from crestline.presentation.profiles import Alignment, profiles, spread_out, survey_days
from crestline.presentation.scope import Scope
from crestline.site import ROLE_LABELS, Point, Readings, Role, Site

_CONTEXT = timedelta(4 * 365)  # what a history plot shows before the period
_PROFILE_COLOURS = (
    palette.VERMILION,
    palette.BLUE,
    palette.GREEN,
    palette.SKY,
    palette.GREY,
    palette.PURPLE,
    palette.ORANGE,
)
_LOAD_COLOURS = {
    Role.LEVEL: palette.LEVEL,
    Role.TAILWATER: palette.BLUE,
    Role.TEMPERATURE: palette.VERMILION,
    Role.RAINFALL: palette.GREEN,
}


def observed_trace(times: Times, values: Floats) -> Trace:
    return Trace(tr("Observed"), times, values, palette.INK, "dots")


def outside_trace(times: Times, values: Floats, outside: Mask) -> Trace:
    return Trace(tr("Loads outside those seen"), times[outside], values[outside], palette.PURPLE, "rings")


def level_panel(site: Site, start: np.datetime64, end: np.datetime64, role: Role = Role.LEVEL) -> list[Plot]:
    """A low panel of the main load with this role, if the site has one."""
    for load in site.loads_of(role):
        readings = site.accepted(load)
        readings = readings[(readings.times >= start) & (readings.times <= end)]
        if len(readings) > 1:
            trace = Trace("", readings.times, readings.values, _LOAD_COLOURS[role])
            return [Plot(with_unit(tr(ROLE_LABELS[role]), load.unit), [trace], 0.75)]
    return []


def _since(scope: Scope) -> date:
    return max(scope.period[0], date(1900, 1, 1)) - _CONTEXT


def _history(scope: Scope, title: str, panels: list[Plot]) -> list[Chart]:
    """A chart with the period shaded, if there is anything to draw."""
    ends = [end for panel in panels for trace in panel.traces if len(trace.x) for end in trace.x[[0, -1]]]
    if not ends:
        return []
    start, end = np.array(scope.period, "datetime64[s]")
    shaded = scope.options.kind == "periodic" and min(ends) < start <= max(ends)
    return [Chart(title, panels, period=(start, end, tr("Period of this report")) if shaded else None)]


def load_charts(scope: Scope) -> list[Chart]:
    start, end = np.datetime64(_since(scope)), scope.last_moment
    panels = [panel for role in _LOAD_COLOURS for panel in level_panel(scope.site, start, end, role)]
    return _history(scope, tr("Loads"), panels)


def history_charts(scope: Scope, points: Iterable[Point]) -> list[Chart]:
    """A few points of one quantity and unit to a figure, over the reservoir level."""
    alike: dict[str, list[tuple[Point, Readings]]] = {}
    for point in points:
        if len(readings := scope.readings(point, _since(scope))):
            alike.setdefault(axis_label(point), []).append((point, readings))
    charts = []
    for label, members in alike.items():
        for rows in np.array_split(np.arange(len(members)), -(-len(members) // len(palette.SERIES))):
            traces = [
                Trace(point.label, readings.times, readings.values, colour, "readings")
                for (point, readings), colour in zip((members[i] for i in rows), palette.SERIES, strict=False)
            ]
            level = level_panel(scope.site, min(t.x[0] for t in traces), scope.last_moment)
            names = [trace.label for trace in traces]
            title = tr("History of {points}", points=listed(names, len(names) if len("".join(names)) <= 45 else 2))
            charts += _history(scope, title, [Plot(label, traces, 1.7), *level])
    return charts


def _limit_rules(assessment: Assessment, datum: float) -> tuple[GuideLine, ...]:
    """A limit on size that holds both ways is drawn on the side to which the point has moved."""
    limits = assessment.limits or PointLimits()
    negative = (assessment.cumulative or 0) < 0 if limits.adverse == "both" else limits.adverse == "negative"
    values = [limits.lower, limits.upper, limits.size and (-limits.size if negative else limits.size)]
    return tuple(
        GuideLine(datum + value, palette.VERMILION, tr("Designer's limit")) for value in values if value is not None
    )


def check_charts(scope: Scope, assessment: Assessment) -> list[Chart]:
    """A point beside what was expected of it or, with no model, beside its limits."""
    point, trace, datum = scope.points[assessment.point_id], assessment.trace, assessment.initial or 0.0
    if trace is None or not len(trace.times):
        readings = scope.readings(point, _since(scope))
        cumulative = not scope.specification.has_reference  # as the limits count it
        values = readings.values - cumulative * datum
        label = with_unit(tr("Cumulative"), point.unit) if cumulative else axis_label(point)
        traces = [Trace(tr("Observed"), readings.times, values, palette.BLUE, "readings")]
        panel = Plot(label, traces, 1.65, rules=_limit_rules(assessment, 0 if cumulative else datum))
        return _history(scope, tr("{point}: readings and limits", point=point.label), [panel])
    shown = trace.times >= min(trace.times[-1] - np.timedelta64(_CONTEXT), np.datetime64(scope.period[0]))
    times = trace.times[shown]
    traces = [
        observed_trace(times, trace.observed[shown]),
        Trace(tr("Expected"), times, trace.expected[shown], palette.BLUE),
        Trace(tr("95 % band"), times, trace.lower[shown], palette.BLUE, "band", trace.upper[shown]),
    ]
    reference = trace.times[max(trace.n_reference - 1, 0)]
    return [
        Chart(
            tr("{point}: observed and expected", point=point.label),
            [Plot(axis_label(point), traces, 1.65, rules=_limit_rules(assessment, datum))],
            divider=(reference, tr("Reference period ends")) if reference >= times[0] else None,
        )
    ]


def line_name(line: Alignment) -> str:
    group = line.group or tr("Other points")
    if line.elevation is None:
        return group
    return tr("{group} at {elevation} m", group=group, elevation=f"{line.elevation:g}")


def profile_chart(site: Site, line: Alignment, days: Times) -> Chart:
    """The latest day always has the same colour."""
    colours = [_PROFILE_COLOURS[back % len(_PROFILE_COLOURS)] for back in range(len(days))][::-1]
    down, label = line.axis == "depth", axis_label(line.points[0])
    traces = []
    for day, values, colour in zip(days, profiles(site, line, days), colours, strict=True):
        x, y = (values, line.positions) if down else (line.positions, values)
        traces.append(Trace(moment(day.item()), x, y, colour, "readings"))
    name = line_name(line)
    if down:
        return Chart(
            tr("{group}: profile by depth", group=name), [Plot(tr("Depth (m)"), traces, 2.9, label, downward=True)]
        )
    return Chart(tr("{group}: profile by chainage", group=name), [Plot(label, traces, 1.7, tr("Chainage (m)"))])


def profile_charts(scope: Scope, lines: Sequence[Alignment]) -> list[Chart]:
    """On up to five survey days of the period, or of the whole record where the period has fewer than two."""
    charts = []
    for line in lines:
        days = survey_days(scope.site, line)
        days = days[days <= scope.last_moment]
        within = days[days >= np.datetime64(scope.period[0])]
        if len(days):
            charts.append(profile_chart(scope.site, line, spread_out(within if len(within) > 1 else days)))
    return charts


def against_level_charts(point: Point, readings: Readings, levels: Floats, level_unit: str) -> list[Chart]:
    """The latest twelve months stand out, so that a shift of the whole loop shows."""
    if not len(readings):
        return []
    recent, values = readings.times > readings.times[-1] - np.timedelta64(365, "D"), readings.values
    traces = [
        Trace(tr("Earlier"), levels[~recent], values[~recent], palette.GREY, "dots"),
        Trace(tr("Latest twelve months"), levels[recent], values[recent], palette.BLUE, "readings"),
        Trace(tr("Latest reading"), levels[-1:], values[-1:], palette.VERMILION, "crosses"),
    ]
    panel = Plot(axis_label(point), traces, x_label=with_unit(tr(ROLE_LABELS[Role.LEVEL]), level_unit))
    return [Chart(tr("{point}: against the reservoir level", point=point.label), [panel])]


def forecast_charts(point: Point, forecast: Forecast) -> list[Chart]:
    times, history = forecast.times, forecast.history
    if not len(times) or not len(history):
        return []
    last, colour = history.times[-1], palette.MODEL_COLOURS[forecast.model]
    history = history[history.times >= last - 4 * (times[-1] - last)]
    traces = [
        observed_trace(history.times, history.values),
        Trace(model_label(forecast.model), times, forecast.predicted, colour, "line" if len(times) > 1 else "dots"),
        Trace(tr("95 % band"), times, forecast.lower, colour, "band", forecast.upper),
        outside_trace(times, forecast.predicted, forecast.outside),
    ]
    title, panels = tr("{point}: forecast", point=forecast.label), [Plot(axis_label(point), traces, 1.7)]
    return [Chart(title, panels, divider=(last, tr("Last reading")), note=str(forecast.assumption))]
