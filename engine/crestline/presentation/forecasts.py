"""Forecasts, as figures and tables."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from crestline.arrays import decimals_of
from crestline.i18n import tr
from crestline.models.registry import TREND
from crestline.monitoring.peaks import Peak, limits_by_id, peaks_of
from crestline.monitoring.reaching import reach_for
from crestline.monitoring.results import Forecast, PointLimits, Reach
from crestline.presentation import palette
from crestline.presentation.chart import Chart, GuideLine, Plot, Trace
from crestline.presentation.diary import diary_marks
from crestline.presentation.formats import axis_label, cell_text, fixed, model_label, sentences, with_unit
from crestline.presentation.site_charts import observed_trace, outside_trace
from crestline.presentation.site_tables import chance_cells, chance_titles, reach_sentence
from crestline.presentation.table import Column, Row, Table, columns
from crestline.settings.checks import Checks
from crestline.site import ROLE_LABELS, Role, Site

_HISTORY_PER_FORECAST = 4  # times the length of a forecast that its plot looks back


def forecast_charts(site: Site, checks: Checks, forecast: Forecast) -> list[Chart]:
    """Over the level that it assumes."""
    times = forecast.times
    (peak,) = peaks_of(site, checks, [forecast]).values()
    if peak is None:
        return []
    last = forecast.history.times[-1]
    start = last - _HISTORY_PER_FORECAST * (times[-1] - last)
    history = forecast.history[forecast.history.times >= start]
    colour = palette.MODEL_COLOURS[forecast.model]
    traces = [
        observed_trace(history.times, history.values),
        Trace(model_label(forecast.model), times, forecast.predicted, colour, "line" if len(times) > 1 else "dots"),
        Trace(tr("95 % band"), times, forecast.lower, colour, "band", forecast.upper),
        outside_trace(times, forecast.predicted, forecast.outside),
    ]
    rules = () if peak.limit is None else (GuideLine(peak.limit, palette.VERMILION, tr("Designer's limit")),)
    plots = [Plot(axis_label(site.point(forecast.point_id)), traces, height=1.7, rules=rules)]
    for load in site.loads_of(Role.LEVEL)[:1] if Role.LEVEL in forecast.loads else ():
        read = site.accepted(load)
        read = read[(read.times >= history.times[0]) & (read.times <= last)]
        levels = [
            Trace("", read.times, read.values, palette.LEVEL),
            Trace(tr("Assumed level"), times, forecast.loads[Role.LEVEL], palette.INDIGO, "dashed"),
        ]
        plots.append(Plot(with_unit(tr(ROLE_LABELS[Role.LEVEL]), load.unit), levels, height=0.75))
    title = tr("{point}: forecast", point=forecast.label)
    note = sentences([forecast.assumption, reach_sentence(_reach(site, limits_by_id(site, checks), forecast))])
    marks = diary_marks(site, [site.point(forecast.point_id)], plots, with_planned=True)
    return [Chart(title, plots, divider=(last, tr("Last reading")), marks=marks, note=note)]


def _reach(site: Site, limits: dict[str, PointLimits | None], forecast: Forecast) -> Reach | None:
    """Only the trend blend gives dates, so that no two can contradict each other."""
    if forecast.model != TREND:
        return None
    return reach_for(site, site.point(forecast.point_id), limits.get(forecast.point_id))


def _passes(peak: Peak) -> str:
    if peak.passes(peak.limit):
        return tr("Passes the limit")
    if peak.may_pass(peak.limit):
        return tr("May pass the limit")
    return tr("Passes the record") if peak.passes(peak.record) else ""


def peak_table(site: Site, checks: Checks, forecasts: Sequence[Forecast]) -> Table:
    """A row for each point. One with no forecast keeps a row that says why."""
    rows: list[Row] = []
    limits = limits_by_id(site, checks)
    for forecast, peak in peaks_of(site, checks, forecasts).items():
        if peak is None:
            rows.append(
                (
                    forecast.label,
                    tr("No model"),
                    forecast.unit,
                    *[None] * 7,
                    "",
                    None,
                    None,
                    "",
                    str(forecast.assumption),
                )
            )
            continue
        digits = decimals_of(forecast.history.values, forecast.unit)
        numbers = (peak.lower, peak.upper, peak.record, peak.limit, float(forecast.predicted[-1]))
        rows.append(
            (
                forecast.label,
                model_label(forecast.model),
                forecast.unit,
                fixed(peak.value, digits),
                peak.time.date(),
                *(fixed(number, digits) for number in numbers),
                _passes(peak),
                *chance_cells(_reach(site, limits, forecast)),
                tr("Yes") if forecast.outside.any() else "",
                str(forecast.assumption),
            )
        )
    heads = columns(
        "unit limit passes chance_7 chance_14 outside",
        point=tr("Point"),
        model=tr("Model"),
        unit=tr("Unit"),
        peak=tr("Peak"),
        time=tr("Peak on"),
        lower=tr("Band from"),
        upper=tr("Band to"),
        record=tr("Previous record"),
        limit=tr("Designer's limit"),
        end=tr("At the end"),
        passes=tr("Finding"),
        **chance_titles(),
        outside=tr("Loads outside those seen"),
        assumption=tr("Assumption"),
    )
    table = Table(tr("Forecast peaks"), heads, rows)
    assumptions = set(table.cells("assumption"))
    return (
        replace(table.without("assumption"), notes=(cell_text(assumptions.pop()),)) if len(assumptions) == 1 else table
    )


def _rows(forecast: Forecast, roles: Sequence[Role]) -> Iterator[Row]:
    digits = decimals_of(forecast.history.values, forecast.unit)
    unknown = np.full(len(forecast.times), np.nan)
    numbers = np.column_stack([forecast.predicted, forecast.lower, forecast.upper]).tolist()
    loads = np.column_stack([unknown, *(forecast.loads.get(role, unknown) for role in roles)])[:, 1:].tolist()
    model = model_label(forecast.model)
    for time, own, assumed, outside in zip(forecast.times.tolist(), numbers, loads, forecast.outside, strict=True):
        values = (fixed(number, digits) for number in own)
        yield forecast.label, model, time, forecast.unit, *values, *map(fixed, assumed), tr("Yes") if outside else ""


def forecast_table(forecasts: Sequence[Forecast]) -> Table:
    """Every forecast value, beside the loads that it assumes."""
    roles = list(dict.fromkeys(role for forecast in forecasts for role in forecast.loads))
    heads = columns(
        "unit",
        point=tr("Point"),
        model=tr("Model"),
        time=tr("Date"),
        unit=tr("Unit"),
        predicted=tr("Forecast"),
        lower=tr("Band from"),
        upper=tr("Band to"),
    )
    loads = (Column(role.value, tr(ROLE_LABELS[role])) for role in roles)
    outside = Column("outside", tr("Loads outside those seen"), optional=True)
    return Table(tr("Forecast"), (*heads, *loads, outside), [row for one in forecasts for row in _rows(one, roles)])
