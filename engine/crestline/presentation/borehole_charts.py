"""A borehole's profile, and the history and forecast of its largest movement."""

from dataclasses import replace

import numpy as np

from crestline.arrays import to_days, to_times
from crestline.i18n import moment, tr
from crestline.models.registry import TREND
from crestline.monitoring.boreholes import Instrument, briefly
from crestline.monitoring.reaching import outlook_for
from crestline.presentation import palette
from crestline.presentation.chart import Chart, GuideLine, Plot, Trace
from crestline.presentation.diary import diary_marks
from crestline.presentation.formats import amount, fixed, model_label, with_unit
from crestline.presentation.pit_tables import size_limit
from crestline.presentation.profiles import Alignment, profiles
from crestline.presentation.scope import Scope
from crestline.site import Point
from crestline.statistics.works import depth_on

AHEAD = np.arange(1.0, 15)  # days


def profile_chart(scope: Scope, borehole: Instrument, width: float = 1.0, height: float = 2.9) -> Chart:
    """The latest survey and the one before, or the last before the period if that is longer than a day."""
    whole = borehole.whole
    site = scope.site
    points = site.boreholes[whole.label]
    depths = np.array([point.depth for point in points], float)
    surveys = np.unique(scope.readings(site.largest_movement(whole.label)[0]).times.astype("datetime64[D]"))
    earlier = surveys[surveys < min(surveys[-1], np.datetime64(scope.period[0]))][-1:]
    days = [*earlier, surveys[-1]]
    values = profiles(site, Alignment(whole.label, "depth", tuple(points), depths), days)
    traces = [Trace(moment(day.item()), row, depths, palette.GREY) for day, row in zip(days, values, strict=True)]
    traces[-1] = replace(traces[-1], colour=palette.BLUE)
    largest = borehole.largest
    deepest = scope.points[largest.point_id].depth or 0.0
    size = amount(fixed(largest.cumulative, largest.decimals), largest.unit)
    label = tr("Largest: {size} at {depth} m", size=size, depth=deepest)
    traces.append(Trace(label, np.array([largest.value], float), np.array([deepest]), palette.VERMILION, "halos"))
    if (limit := size_limit(largest)) is not None:
        at = np.full(2, limit + (largest.initial or 0))
        traces.append(Trace(tr("Designer's limit"), at, depths[[0, -1]], palette.VERMILION, "dashed"))
    dug = depth_on(site, points[0], float(to_days(surveys[-1])))
    rules = (
        (GuideLine(np.copysign(dug, depths.sum()), palette.GREEN, tr("Dug to {depth} m", depth=dug)),) if dug else ()
    )
    x_label = with_unit(tr("Cumulative"), whole.unit)
    plot = Plot(tr("Depth (m)"), traces, height, x_label, rules, downward=depths.sum() > 0)
    return Chart(tr("{group}: profile by depth", group=whole.label), [plot], width=width)


def largest_movement_chart(scope: Scope, borehole: Instrument, width: float = 1.0) -> Chart:
    """Over the depth at which it lies. One that is no longer read has no forecast."""
    whole = borehole.whole
    point, depths = scope.site.largest_movement(whole.label)
    readings = scope.readings(point)
    traces = [Trace(tr("Observed"), readings.times, readings.values, palette.INK, "readings")]
    ahead = outlook_for(scope.site, point, whole.time)
    if ahead and whole.time and whole.time.date() >= scope.period[0]:
        ahead = ahead.on(AHEAD)
        times = to_times(to_days(readings.times[-1]) + AHEAD)
        traces.append(Trace(model_label(TREND), times, ahead.expected, palette.BLUE))
        traces.append(Trace(tr("95 % band"), times, ahead.edge(-1), palette.BLUE, "band", ahead.edge(1)))
    limit = size_limit(borehole.largest)
    rules = (
        () if limit is None else (GuideLine(limit + (whole.initial or 0), palette.VERMILION, tr("Designer's limit")),)
    )
    depths = depths[: len(readings)]
    plots = [
        Plot(with_unit(tr("Largest movement"), whole.unit), traces, height=1.25, rules=rules),
        Plot(
            tr("Depth (m)"), [Trace("", depths.times, depths.values, palette.GREY, "dots")], height=0.5, downward=True
        ),
    ]
    title = tr("{point}: largest movement and its depth", point=whole.label)
    return Chart(title, plots, marks=diary_marks(scope.site, [point], plots), width=width)


def charts_of_borehole(scope: Scope, point: Point) -> list[Chart]:
    """Of the borehole that a point is a depth of, if any."""
    depths = scope.site.boreholes.get(point.group, ())
    if point not in depths:
        return []
    (borehole,) = briefly(scope.site, [scope.assessments[one.id] for one in depths if one.id in scope.assessments])
    return [profile_chart(scope, borehole), largest_movement_chart(scope, borehole)] if borehole.depths else []
