"""Any points and loads together: overlaid, and side by side in a table."""

from collections.abc import Sequence
from datetime import date, datetime
from itertools import cycle

import numpy as np

from crestline.arrays import decimals_of
from crestline.i18n import tr
from crestline.presentation import palette
from crestline.presentation.chart import Chart, Plot, Trace
from crestline.presentation.diary import diary_marks
from crestline.presentation.formats import Cell, axis_label, fixed, listed, with_unit
from crestline.presentation.table import Column, Row, Table
from crestline.site import ROLE_LABELS, Load, Point, Readings, Role, Series, Site

MOST_OVERLAID = 12  # points
MOST_CELLS = 30_000  # of the table, which keeps the latest rows
_DAYS = "datetime64[D]"
_COLOURS = (
    *palette.SERIES[:-1],
    palette.INDIGO,
    palette.OLIVE,
    palette.WINE,
    palette.BROWN,
    palette.GREY,
    palette.MAGENTA,
)


def _between(readings: Readings, start: date | None, end: date | None) -> Readings:
    first = np.searchsorted(readings.times, np.datetime64(start or date.min))
    return readings[first : np.searchsorted(readings.times, np.datetime64(end or date.max) + 1)]


def overlay_charts(site: Site, series: Sequence[Point | Load], start: date | None, end: date | None) -> list[Chart]:
    """Points of one quantity and unit share a plot. Each load has a low one beneath, over the points' period."""
    points = [one for one in series if isinstance(one, Point)]
    by_axis: dict[str, list[Trace]] = {}
    for point, colour in zip(points, cycle(_COLOURS)):
        readings = _between(site.accepted(point), start, end)
        if len(readings):
            trace = Trace(point.label, readings.times, readings.values, colour, "readings")
            by_axis.setdefault(axis_label(point), []).append(trace)
    plots = [Plot(y_label, traces, height=1.8) for y_label, traces in by_axis.items()]
    if plots and start is None:
        start = min(trace.x[0] for plot in plots for trace in plot.traces).item().date()
    for load in series:
        if isinstance(load, Load) and len(readings := _between(site.accepted(load), start, end)):
            name = load.label if load.role == Role.OTHER else tr(ROLE_LABELS[load.role])
            trace = Trace("", readings.times, readings.values, palette.LOAD_COLOURS.get(load.role, palette.GREY))
            plots.append(Plot(with_unit(name, load.unit), [trace], height=0.75))
    title = tr("History of {points}", points=listed([one.label for one in points or series], most=4))
    return [Chart(title, plots, marks=diary_marks(site, series, plots))] if plots else []


def reading_time(series: Series, when: date) -> datetime:
    """Of the reading that `readings_table` shows in the row of this date or time."""
    times = series.readings.times
    time: datetime = times[np.searchsorted(times, np.datetime64(when))].item()
    return time


def _cells(site: Site, series: Point | Load, readings: Readings, step: str) -> dict[date, Cell]:
    """By day or time. An excluded reading stands in brackets, and a corrected one has a star."""
    digits = decimals_of(readings.values)
    forms = {correction.time: "{} *" for correction in site.corrections_of(series)}
    forms |= dict.fromkeys(series.readings.times[site.excluded(series)].tolist(), "({})")
    rows = zip(readings.times.astype(step).tolist(), readings.times.tolist(), readings.values.tolist(), strict=True)
    return {
        row: forms[time].format(fixed(value, digits)) if time in forms else fixed(value, digits)
        for row, time, value in rows
    }


def readings_table(site: Site, series: Sequence[Point | Load], start: date | None, end: date | None) -> Table:
    """The latest first, as the instruments showed them but for corrections. The columns' keys are the series' ids.

    Where no point is read twice a day, a row is a day, and shows a load's first reading of that day.
    """
    most_rows = MOST_CELLS // max(len(series), 1)
    leading = [one for one in series if isinstance(one, Point)] or series  # their dates are the rows
    is_daily = all(np.diff(one.readings.times.astype(_DAYS)).all() for one in leading)
    step = _DAYS if is_daily else "datetime64[s]"
    shown = []
    for one in series:
        readings = _between(site.corrected(one), start, end)
        is_first = np.r_[True, np.diff(readings.times.astype(step)).astype(bool)][: len(readings)]
        shown.append(readings[is_first][-most_rows:])
    cells = [_cells(site, one, readings, step) for one, readings in zip(series, shown, strict=True)]
    surveyed = {when for one, column in zip(series, cells, strict=True) if one in leading for when in column}
    dates = sorted(surveyed, reverse=True)[:most_rows]
    rows: list[Row] = [(when, *(column.get(when) for column in cells)) for when in dates]
    heads = (Column("", tr("Date")), *(Column(one.id, with_unit(one.label, one.unit)) for one in series))
    notes = (tr("The table shows the latest {n} dates.", n=most_rows),) if len(dates) == most_rows else ()
    return Table(tr("Readings"), heads, rows, notes)
