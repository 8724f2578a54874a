"""Events, as tables and figures."""

from collections.abc import Iterable

import numpy as np

from crestline.arrays import Floats, Times
from crestline.i18n import N_, tr
from crestline.monitoring.results import MOVEMENTS, Assessment, Cause, Event
from crestline.presentation import palette
from crestline.presentation.chart import Chart, GuideLine, Plot, Trace
from crestline.presentation.diary import diary_marks
from crestline.presentation.formats import axis_label, listed, sentences, with_unit
from crestline.presentation.scope import Scope
from crestline.presentation.site_charts import check_charts, level_panel
from crestline.presentation.table import Row, Table, columns

CAUSE_LABELS = {
    Cause.STRUCTURE: N_("The structure"),
    Cause.INSTRUMENT: N_("The instrument"),
    Cause.UNCLEAR: N_("Unclear"),
}
_LEAD_IN = 2  # times an event's length, which its figure shows before it
_LEAST_LEAD_IN = np.timedelta64(365, "D")


def event_table(events: Iterable[Event]) -> Table:
    rows: list[Row] = [
        (event.id, event.status, sentences(event.what), str(event.why), sentences(event.actions)) for event in events
    ]
    heads = columns(
        event=tr("Event"),
        status=tr("Status"),
        what=tr("What happened"),
        why=tr("Likely cause"),
        actions=tr("What to do"),
    )
    return Table(tr("Events"), heads, rows)


def brief_event_table(events: Iterable[Event]) -> Table:
    rows: list[Row] = [
        (event.id, event.status, tr(CAUSE_LABELS[event.cause]), sentences(event.what[:2])) for event in events
    ]
    heads = columns(event=tr("Event"), status=tr("Status"), cause=tr("Looks like"), what=tr("What happened"))
    return Table(tr("Events"), heads, rows)


def action_table(events: Iterable[Event]) -> Table:
    """Events that call for the same share a row."""
    alike: dict[tuple[Cause, str], list[str]] = {}
    for event in events:
        alike.setdefault((event.cause, sentences(event.actions)), []).append(event.id)
    rows: list[Row] = [(listed(ids), tr(CAUSE_LABELS[cause]), actions) for (cause, actions), ids in alike.items()]
    heads = columns(event=tr("Event"), cause=tr("Looks like"), actions=tr("What to do"))
    return Table(tr("Likely causes, and what to do"), heads, rows)


def members_of(scope: Scope, event: Event) -> list[Assessment]:
    """Those in the scope, worst first."""
    return [scope.assessments[key] for key in event.point_ids if key in scope.assessments]


def event_charts(scope: Scope, event: Event) -> list[Chart]:
    """Its worst points, and then the inverse velocity of the worst that is accelerating."""
    members = members_of(scope, event)
    alike = [member for member in members if member.unit == event.unit] or members[:1]
    speeding = [member for member in members if member.speeds][:1]
    return [*_movement_charts(scope, event, alike), *(chart for one in speeding for chart in speed_charts(one))]


def _movement_charts(scope: Scope, event: Event, members: list[Assessment]) -> list[Chart]:
    worst = members[0]
    modelled = [member for member in members if member.trace] if event.kind in MOVEMENTS else []
    if len(members) == 1 and worst.limits and not modelled:
        return check_charts(scope, worst)
    drawn = (modelled or members)[: len(palette.SERIES)]
    onset = np.datetime64(event.since, "s")
    start = onset - max(_LEAD_IN * (scope.last_moment - onset), _LEAST_LEAD_IN)
    traces = []
    for member, colour in zip(drawn, palette.SERIES, strict=False):
        times, values = _departures(member) if modelled else _readings(scope, member)
        shown = (times >= start) & np.isfinite(values)
        if shown.any():
            traces.append(Trace(member.label, times[shown], values[shown], colour, "readings"))
    if not traces:
        return []
    if modelled:
        y_label = with_unit(tr("Departure from expected"), worst.unit)
        plot = Plot(y_label, traces, height=1.45, rules=(GuideLine(0, palette.GREY),))
    else:
        plot = Plot(axis_label(scope.points[worst.point_id]), traces, height=1.45)
    level = level_panel(scope.site, min(trace.x[0] for trace in traces), scope.last_moment)
    marks = diary_marks(scope.site, [scope.points[member.point_id] for member in drawn], [plot])
    names = listed([member.label for member in members_of(scope, event)], most=3)
    title = tr("Event {event}: {points}", event=event.id, points=names)
    return [Chart(title, [plot, *level], divider=(onset, tr("Onset")), marks=marks)]


def _departures(assessment: Assessment) -> tuple[Times, Floats]:
    assert assessment.trace
    return assessment.trace.times, assessment.trace.observed - assessment.trace.expected


def _readings(scope: Scope, assessment: Assessment) -> tuple[Times, Floats]:
    readings = scope.readings(scope.points[assessment.point_id])
    return readings.times, readings.values


def speed_charts(assessment: Assessment) -> list[Chart]:
    """The inverse velocity, wherever the point moved onwards. A line carried on to zero would date a failure."""
    if assessment.speeds is None:
        return []
    per_day = assessment.speeds.per_day * np.sign(assessment.speeds.per_day.sum())
    onwards = per_day > 0
    trace = Trace("", assessment.speeds.times[onwards], 1 / per_day[onwards], palette.VERMILION, "readings")
    y_label = tr("Days per {unit}", unit=assessment.unit or tr("unit"))
    plot = Plot(y_label, [trace], height=1.4, rules=(GuideLine(0, palette.GREY),))
    note = tr("A falling line means a rising rate. It gives no date of failure.")
    return [Chart(tr("{point}: inverse velocity", point=assessment.label), [plot], note=note)]
