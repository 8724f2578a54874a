"""A pit's monitoring items and boreholes, as the tables of its daily and weekly reports."""

import math
from collections.abc import Sequence
from datetime import date

import numpy as np

from crestline.i18n import tr
from crestline.instruments.registry import specification_named
from crestline.monitoring.boreholes import Instrument
from crestline.monitoring.results import Assessment, FindingKind, PointLimits, Status
from crestline.presentation.formats import Cell, Number, fixed, listed, sentences, with_unit
from crestline.presentation.scope import Scope
from crestline.presentation.site_tables import chance_cells, chance_titles, reach_text
from crestline.presentation.table import Column, Row, Table, columns
from crestline.site import Point

MOST_DEPTH_ROWS = 66  # beside a profile, on one page
DEPTH_STACKS = 2
MOST_NAMED = 30
_WHY_UNREAD = (FindingKind.OUT_OF_SERVICE, FindingKind.UNREADABLE)

Items = dict[str, list[Instrument]]


def items_of(scope: Scope, instruments: Sequence[Instrument]) -> Items:
    """In the site's order. The boreholes are one item, and points in different units are never one."""
    order = {point_id: place for place, point_id in enumerate(scope.points)}
    alike: dict[tuple[str, str], list[Instrument]] = {}
    for one in sorted(instruments, key=lambda one: order[one.whole.point_id]):
        own_name = one.whole.group or tr(specification_named(one.whole.instrument).label)
        alike.setdefault((tr("Wall movement at depth") if one.depths else own_name, one.whole.unit), []).append(one)
    names = [name for name, _ in alike]
    return {name if names.count(name) == 1 else with_unit(name, unit): own for (name, unit), own in alike.items()}


def _number(assessment: Assessment, value: float | None) -> Number | None:
    return fixed(value, assessment.decimals)


def _rate(assessment: Assessment, value: float | None) -> Number | None:
    return fixed(value, max(assessment.decimals, 2))


def size_limit(assessment: Assessment) -> Number | None:
    """The one on the side to which it has moved."""
    bounds = dict(assessment.limits.bounds) if assessment.limits else {}
    return _number(assessment, bounds.get(-1 if (assessment.cumulative or 0) < 0 else 1))


def _rate_limit(assessment: Assessment) -> Number | None:
    return _rate(assessment, (assessment.limits or PointLimits()).rate)


def _worst(members: Sequence[Instrument]) -> Status:
    return min((one.whole.status for one in members), key=list(Status).index)


def _by_item(rows: list[Row], **of_movement: str) -> Table:
    heads = columns(
        "unit",
        item=tr("Monitoring item"),
        unit=tr("Unit"),
        cumulative=tr("Largest cumulative"),
        point=tr("Point"),
        size_limit=tr("Limit on size"),
        **of_movement,
        status=tr("Status"),
    )
    return Table(tr("Summary by monitoring item"), heads, rows)


def summary_table(items: Items) -> Table:
    """Per item, the largest value and the largest rate beside their limits."""
    rows: list[Row] = []
    for name, members in items.items():
        largest = max((one.largest for one in members), key=lambda one: abs(one.cumulative or 0))
        fastest = max((one.fastest for one in members), key=lambda one: abs(one.rate or 0))
        size = (_number(largest, largest.cumulative), largest.label, size_limit(largest))
        rate = (_rate(fastest, fastest.rate), fastest.label, _rate_limit(fastest))
        rows.append((name, largest.unit, *size, *rate, _worst(members)))
    return _by_item(rows, rate=tr("Largest rate per day"), fastest=tr("Point"), rate_limit=tr("Limit per day"))


def item_notes(scope: Scope, members: Sequence[Instrument]) -> tuple[str, ...]:
    """The sign convention, and what the points are read with."""
    points = [scope.points[one.whole.point_id] for one in members]
    signs = list(dict.fromkeys(point.positive for point in points if point.positive))
    notes = [tr("The positive direction is {direction}.", direction=listed(signs))] if signs else []
    for gauge, calibrated in dict.fromkeys((point.gauge, point.calibrated) for point in points if point.gauge):
        notes.append(
            tr("Read with {gauge}, calibrated on {date}.", gauge=gauge, date=calibrated)
            if calibrated
            else tr("Read with {gauge}.", gauge=gauge)
        )
    return tuple(notes)


def _previous(assessment: Assessment) -> Number | None:
    if assessment.value is None or assessment.change is None:
        return None
    return _number(assessment, assessment.value - assessment.change)


def round_row(point: Point, one: Assessment) -> Row:
    return (
        one.label,
        one.unit,
        fixed(point.datum, digits=5),
        _number(one, one.initial),
        _previous(one),
        _number(one, one.value),
        _number(one, one.change),
        _number(one, one.cumulative),
        _rate(one, one.rate),
        one.status,
    )


def round_columns() -> tuple[Column, ...]:
    return columns(
        "unit datum",
        point=tr("Point"),
        unit=tr("Unit"),
        datum=tr("Datum (m)"),
        initial=tr("Initial value"),
        previous=tr("Previous reading"),
        value=tr("Present reading"),
        change=tr("This change"),
        cumulative=tr("Cumulative"),
        rate=tr("Rate per day"),
        status=tr("Status"),
    )


def round_table(scope: Scope, name: str, members: Sequence[Instrument]) -> Table:
    """A borehole's row is that of its largest movement."""
    rows = [
        (one.largest.label, *round_row(scope.points[one.whole.point_id], one.largest)[1:-1], one.whole.status)
        for one in members
    ]
    return Table(name, round_columns(), rows, notes=item_notes(scope, members))


def period_change(scope: Scope, one: Instrument) -> tuple[float, float, float] | None:
    """The value as the period began, its change, and the mean rate per day. For a borehole, of its largest movement."""
    readings = scope.readings(
        scope.site.largest_movement(one.whole.label)[0] if one.depths else scope.points[one.whole.point_id]
    )
    first = max(int(np.searchsorted(readings.times, np.datetime64(scope.period[0]))) - 1, 0)
    if first >= len(readings) - 1:
        return None
    change = float(readings.values[-1] - readings.values[first])
    days = float((readings.times[-1] - readings.times[first]) / np.timedelta64(1, "D"))
    return float(readings.values[first]) - (one.whole.initial or 0), change, change / max(days, 1)


def period_table(scope: Scope, name: str, members: Sequence[Instrument]) -> Table:
    rows: list[Row] = []
    for one in members:
        whole = one.whole
        before, change, rate = period_change(scope, one) or (None, None, None)
        sizes = (_number(whole, value) for value in (before, whole.cumulative, change))
        rows.append((whole.label, whole.unit, whole.time, *sizes, _rate(whole, rate), size_limit(whole), whole.status))
    heads = columns(
        "unit",
        point=tr("Point"),
        unit=tr("Unit"),
        time=tr("Last read"),
        before=tr("Cumulative before"),
        cumulative=tr("Cumulative"),
        change=tr("Change in the period"),
        rate=tr("Mean rate per day"),
        size_limit=tr("Limit on size"),
        status=tr("Status"),
    )
    return Table(name, heads, rows, notes=item_notes(scope, members))


def period_summary(scope: Scope, items: Items) -> Table:
    rows: list[Row] = []
    for name, members in items.items():
        table = period_table(scope, name, members)
        largest, most = (max(table.rows, key=lambda row: _size(row[column])) for column in (4, 5))
        rows.append((name, largest[1], largest[4], largest[0], largest[7], most[5], most[6], most[0], _worst(members)))
    return _by_item(rows, change=tr("Largest change in the period"), rate=tr("Mean rate per day"), moved=tr("Point"))


def _size(cell: Cell) -> float:
    return abs(cell) if isinstance(cell, float) else 0.0


def attention_table(instruments: Sequence[Instrument], title: str) -> Table:
    rows: list[Row] = [
        (
            one.label,
            one.status,
            one.time.date() if one.time else None,
            sentences(one.texts),
        )
        for one in (instrument.whole for instrument in instruments)
    ]
    return Table(
        title, columns(point=tr("Point"), status=tr("Status"), time=tr("Last read"), reason=tr("Reason")), rows
    )


def outlook_table(instruments: Sequence[Instrument], day: date) -> Table:
    """Those that may reach their limit within a fortnight, the likeliest first."""
    near = [one.whole for one in instruments if one.whole.reach and (one.whole.reach.earliest - day).days <= 14]
    near.sort(key=lambda one: -(one.reach.within_fortnight or 0) if one.reach else 0)
    rows: list[Row] = [
        (
            one.label,
            one.unit,
            _number(one, one.cumulative),
            size_limit(one),
            reach_text(one.reach),
            *chance_cells(one.reach),
        )
        for one in near
    ]
    heads = columns(
        "unit",
        point=tr("Point"),
        unit=tr("Unit"),
        cumulative=tr("Cumulative"),
        size_limit=tr("Limit on size"),
        reach=tr("May reach the limit"),
        **chance_titles(),
    )
    return Table(tr("Approaching a limit, by the trend blend's forecast"), heads, rows)


def depth_table(scope: Scope, borehole: Instrument) -> Table:
    """In stacks side by side. Too many depths are thinned evenly, but the largest and the fastest always stay."""
    step = math.ceil(len(borehole.depths) / (DEPTH_STACKS * MOST_DEPTH_ROWS - 2))
    kept = {*borehole.depths[::step], borehole.largest, borehole.fastest}
    entries: list[Row] = [
        (
            fixed(scope.points[one.point_id].depth, digits=1),
            _number(one, one.cumulative),
            _number(one, one.change),
            _rate(one, one.rate),
        )
        for one in borehole.depths
        if one in kept
    ]
    stacks = DEPTH_STACKS if len(entries) > MOST_DEPTH_ROWS / 2 else 1
    height = math.ceil(len(entries) / stacks)
    entries += [("",) * 4] * (stacks * height - len(entries))
    rows = [sum(entries[row::height], ()) for row in range(height)]
    titles = (tr("Depth (m)"), tr("In all"), tr("Change"), tr("Per day"))
    heads = tuple(Column(f"{stack} {title}", title) for stack in range(stacks) for title in titles)
    notes = (tr("The Excel report lists every depth."),) if step > 1 else ()
    return Table("", heads, rows, notes=notes, dense=True)


def unread_table(instruments: Sequence[Instrument]) -> Table:
    """Those that were last read on one day and have one status share a row."""
    alike: dict[tuple[date | None, Status, str], list[str]] = {}
    for one in (instrument.whole for instrument in instruments):
        why = next((str(finding.text) for finding in one.findings if finding.kind in _WHY_UNREAD), "")
        alike.setdefault((one.time.date() if one.time else None, one.status, why), []).append(one.label)
    rows: list[Row] = [(listed(labels, MOST_NAMED), *key) for key, labels in alike.items()]
    heads = columns("reason", points=tr("Points"), time=tr("Last read"), status=tr("Status"), reason=tr("Reason"))
    return Table(tr("Points that were not read"), heads, rows)


def alarm_table(instruments: Sequence[Instrument]) -> Table:
    rows: list[Row] = [
        (
            one.label,
            one.time.date() if one.time else None,
            one.unit,
            _number(one, one.cumulative),
            size_limit(one),
            _rate(one, one.rate),
            _rate_limit(one),
            str(one.findings[0].text),
        )
        for one in (instrument.whole for instrument in instruments)
    ]
    heads = columns(
        "unit",
        point=tr("Point"),
        time=tr("Last read"),
        unit=tr("Unit"),
        cumulative=tr("Cumulative"),
        size_limit=tr("Limit on size"),
        rate=tr("Rate per day"),
        rate_limit=tr("Limit per day"),
        reason=tr("Reason"),
    )
    return Table(tr("Points in alarm"), heads, rows)
