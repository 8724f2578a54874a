"""Distributions along the dam, deflection lines of its blocks, and profiles of boreholes."""

from collections.abc import Sequence
from datetime import date

import numpy as np

from crestline.arrays import Floats, Times
from crestline.i18n import moment, tr
from crestline.presentation import palette
from crestline.presentation.chart import Chart, Label, Plot, Style, Trace
from crestline.presentation.formats import Number, axis_label, fixed
from crestline.presentation.items import at_elevation
from crestline.presentation.profiles import Alignment, profiles, spread_out, survey_days
from crestline.presentation.scope import Scope
from crestline.site import Role, Site

MOST_LABELLED = 14  # points of a line
LABEL_GAP = 0.07  # of the values' range
_COLOURS = (palette.VERMILION, palette.BLUE, palette.GREEN, palette.SKY, palette.PURPLE, palette.ORANGE, palette.INDIGO)


def line_name(line: Alignment) -> str:
    group = line.group or tr("Other points")
    if line.block:
        return tr("{first}, {second}", first=group, second=line.block)
    return at_elevation(group, line.elevation)


def level_on(site: Site, day: date | None) -> Number | None:
    """The mean of that day's readings, if it was read."""
    for load in site.loads_of(Role.LEVEL)[:1] if day else ():
        readings = site.accepted(load)
        levels = readings.values[readings.times.astype("datetime64[D]") == np.datetime64(day)]
        return fixed(float(levels.mean())) if len(levels) else None
    return None


def _day_label(site: Site, day: np.datetime64) -> str:
    shown: date = day.astype("datetime64[D]").astype(date)
    level = level_on(site, shown)
    return moment(shown) if level is None else tr("{date}, level {level}", date=shown, level=level)


def _envelope(site: Site, line: Alignment, until: np.datetime64) -> Floats:
    """Each point's lowest and highest reading up to that day, in two rows."""
    readings = (site.accepted(point) for point in line.points)
    known = (own.values[own.times < until + np.timedelta64(1, "D")] for own in readings)
    return np.transpose([(values.min(), values.max()) if len(values) else (np.nan, np.nan) for values in known])


def profile_chart(site: Site, line: Alignment, days: Times, name: str = "") -> Chart:
    """The latest day always has the same colour."""
    is_upright = line.axis != "chainage"

    def trace(label: str, values: Floats, colour: str, style: Style) -> Trace:
        x, y = (values, line.positions) if is_upright else (line.positions, values)
        return Trace(label, x, y, colour, style)

    lowest, highest = _envelope(site, line, days[-1])
    traces = [trace(tr("Envelope of all readings"), values, palette.GREY, "dashed") for values in (lowest, highest)]
    for back, day, values in zip(reversed(range(len(days))), days, profiles(site, line, days), strict=True):
        traces.append(trace(_day_label(site, day), values, _COLOURS[back % len(_COLOURS)], "readings"))
    labels = []
    if line.axis != "depth" and len(line.points) <= MOST_LABELLED:
        gap = LABEL_GAP * (np.nanmax(highest) - np.nanmin(lowest))
        for place, (point, position, top) in enumerate(zip(line.points, line.positions, highest, strict=True)):
            beyond = top + gap * (1 if is_upright else 1 + place % 2)  # in turns, so that close ones stay legible
            labels += [Label(*((beyond, position) if is_upright else (position, beyond)), point.label)]
    named = tuple(label for label in labels if np.isfinite(label.x + label.y))
    quantity = axis_label(line.points[0])
    name = tr("{first}, {second}", first=name, second=line.block) if name and line.block else name or line_name(line)
    if line.axis == "depth":
        plot = Plot(tr("Depth (m)"), traces, height=2.9, x_label=quantity, downward=True)
        return Chart(tr("{group}: profile by depth", group=name), [plot])
    if line.axis == "elevation":
        plot = Plot(tr("Elevation (m)"), traces, height=2.0, x_label=quantity, labels=named)
        return Chart(tr("{group}: deflection line", group=name), [plot])
    plot = Plot(quantity, traces, height=1.9, x_label=tr("Chainage (m)"), labels=named)
    return Chart(tr("{group}: profile by chainage", group=name), [plot])


def profile_charts(scope: Scope, lines: Sequence[Alignment], name: str = "") -> list[Chart]:
    """On up to five survey days of the period, or of the whole record where the period has fewer than two."""
    charts = []
    for line in lines:
        days = survey_days(scope.site, line)
        days = days[days <= scope.last_moment]
        within = days[days >= np.datetime64(scope.period[0])]
        if len(days):
            charts.append(profile_chart(scope.site, line, spread_out(within if len(within) > 1 else days), name))
    return charts
