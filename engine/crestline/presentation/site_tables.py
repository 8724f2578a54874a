"""Statuses, characteristic values, alarms and forecasts, as tables."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from datetime import date

import numpy as np

from crestline.i18n import moment, tr
from crestline.instruments.specification import Specification
from crestline.monitoring.characteristic import Characteristic, Comparison, by_year, compare
from crestline.monitoring.results import Assessment, Forecast, PointLimits, Reach, Status
from crestline.presentation.formats import Cell, cell_text, fixed, model_label, precise, reading_digits, sentences, span
from crestline.presentation.table import Row, Table, columns
from crestline.site import Point, Readings, Series, Site


def reach_text(reach: Reach | None) -> str:
    if reach is None:
        return ""
    return span(reach.earliest, reach.latest) if reach.latest else tr("{date} or later", date=moment(reach.earliest))


def _overview_row(specification: Specification, a: Assessment) -> Row:
    digits = reading_digits(a.unit, max(abs(a.cumulative or 0), abs(a.change or 0)))

    def shown(*values: float | None, extra: int = 0) -> list[Cell]:
        return [fixed(value, digits + extra) for value in values]

    limits = a.limits or PointLimits()
    if specification.has_reference:
        drift = (a.drift.per_year, a.drift.margin) if a.drift else (None, None)
        middle = [*shown(a.value, a.expected, a.lower, a.upper), *shown(a.rate, extra=1), *shown(*drift)]
        middle += [precise(a.validation_rmse), fixed(a.validation_r2)]
    else:
        middle = shown(a.initial, a.value, a.change, a.cumulative, a.rate, limits.size, limits.rate)
        middle += [*shown(limits.lower, limits.upper), "" if a.status == Status.NOT_ASSESSED else reach_text(a.reach)]
    return (a.label, a.group, a.status, a.time, a.unit, *middle, sentences(finding.text for finding in a.findings))


def overview_table(specification: Specification, assessments: Iterable[Assessment]) -> Table:
    """A row for each assessment, in the order given."""
    if specification.has_reference:
        middle = columns(
            value=tr("Latest reading"),
            expected=tr("Expected"),
            lower=tr("Band from"),
            upper=tr("Band to"),
            rate=tr("Rate per day"),
            drift=tr("Drift per year"),
            margin="± (95%)",
            rmse=tr("Validation RMSE"),
            r2=tr("Validation R²"),
        )
    else:
        middle = columns(
            "lower_limit upper_limit reach",
            initial=tr("Initial value"),
            value=tr("Latest reading"),
            change=tr("This change"),
            cumulative=tr("Cumulative"),
            rate=tr("Rate per day"),
            size_limit=tr("Limit on size"),
            rate_limit=tr("Limit per day"),
            lower_limit=tr("Lower limit"),
            upper_limit=tr("Upper limit"),
            reach=tr("May reach the limit"),
        )
    first = columns(
        "group unit", point=tr("Point"), group=tr("Group"), status=tr("Status"), time=tr("Date"), unit=tr("Unit")
    )
    rows = [_overview_row(specification, assessment) for assessment in assessments]
    return Table(tr("Status of each point"), (*first, *middle, *columns(reason=tr("Reason"))), rows)


def _extremes(found: Characteristic | None, digits: int) -> Row:
    if found is None:
        return (0, *[None] * 6)
    return (
        *(found.n, fixed(found.maximum, digits), found.maximum_time, fixed(found.minimum, digits)),
        *(found.minimum_time, fixed(found.mean, digits), fixed(found.range, digits)),
    )


def _extreme_titles() -> dict[str, str]:
    return {
        "n": tr("Readings"),
        "maximum": tr("Maximum"),
        "maximum_time": tr("Date"),
        "minimum": tr("Minimum"),
        "minimum_time": tr("Date"),
        "mean": tr("Mean"),
        "range": tr("Range"),
    }


def _digits(unit: str, readings: Readings) -> int:
    return reading_digits(unit, float(np.ptp(readings.values)) if len(readings) else 0)


def _record(found: Comparison) -> str:
    if found.new_maximum:
        return tr("High and low") if found.new_minimum else tr("New high")
    return tr("New low") if found.new_minimum else ""


def characteristic_table(site: Site, series: Sequence[Series], start: date, end: date) -> Table:
    """The accepted readings of a period, beside all those before it."""
    rows: list[Row] = []
    for one in series:
        readings = site.accepted(one)
        found, digits = compare(readings, start, end), _digits(one.unit, readings)
        earlier = (found.earlier.maximum, found.earlier.minimum) if found.earlier else (None, None)
        before = (fixed(value, digits) for value in earlier)
        rows.append((one.label, one.unit, *_extremes(found.period, digits), *before, _record(found)))
    heads = columns(
        "unit earlier_maximum earlier_minimum record",
        point=tr("Point") if all(isinstance(one, Point) for one in series) else tr("Series"),
        unit=tr("Unit"),
        **_extreme_titles(),
        earlier_maximum=tr("Earlier maximum"),
        earlier_minimum=tr("Earlier minimum"),
        record=tr("New extreme"),
    )
    return Table(tr("Characteristic values"), heads, rows)


def yearly_table(site: Site, series: Iterable[Series], until: date = date.max) -> Table:
    rows: list[Row] = []
    for one in series:
        readings = site.accepted(one)
        readings = readings[readings.times < np.datetime64(until) + 1]
        digits = _digits(one.unit, readings)
        rows += [(one.label, one.unit, year, *_extremes(found, digits)) for year, found in by_year(readings).items()]
    return Table(
        tr("Year by year"),
        columns("unit", point=tr("Point"), unit=tr("Unit"), year=tr("Year"), **_extreme_titles()),
        rows,
    )


def forecast_table(forecasts: Sequence[Forecast], last_only: bool = False) -> Table:
    """Every forecast value, or each point's last. A point with no forecast keeps a row that says why."""
    rows: list[Row] = []
    for f in forecasts:
        digits, assumption = _digits(f.unit, f.history), str(f.assumption)
        for i in range(len(f.times))[-1 if last_only else 0 :]:
            values = (fixed(float(curve[i]), digits) for curve in (f.predicted, f.lower, f.upper))
            outside = tr("Yes") if (f.outside.any() if last_only else f.outside[i]) else ""
            rows.append((f.label, model_label(f.model), f.times[i].item(), f.unit, *values, outside, assumption))
        if not len(f.times):
            rows.append((f.label, tr("No model"), None, f.unit, None, None, None, "", assumption))
    heads = columns(
        "unit outside",
        point=tr("Point"),
        model=tr("Model"),
        time=tr("Date"),
        unit=tr("Unit"),
        predicted=tr("Forecast"),
        lower=tr("Band from"),
        upper=tr("Band to"),
        outside=tr("Loads outside those seen"),
        assumption=tr("Assumption"),
    )
    table = Table(tr("Forecast"), heads, rows)
    assumptions = set(table.cells("assumption"))
    if last_only and len(assumptions) == 1:
        return replace(table.without("assumption"), notes=(cell_text(assumptions.pop()),))
    return table
