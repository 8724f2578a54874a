"""Statuses and characteristic values, as tables."""

from collections.abc import Iterable, Sequence
from datetime import date

import numpy as np

from crestline.arrays import decimals_of
from crestline.i18n import moment, tr
from crestline.instruments.specification import Specification
from crestline.monitoring.characteristic import Characteristic, Comparison, by_year, compare
from crestline.monitoring.results import Assessment, PointLimits, Reach
from crestline.presentation.formats import (
    Number,
    drift_period,
    fixed,
    precise,
    sentences,
    span,
)
from crestline.presentation.table import Row, Table, columns
from crestline.site import Point, Series, Site


def reach_text(reach: Reach | None) -> str:
    if reach is None:
        return ""
    return span(reach.earliest, reach.latest) if reach.latest else tr("{date} or later", date=moment(reach.earliest))


def _chance(share: float | None) -> Number | None:
    """From 1 to 99, since no forecast of a pit is certain."""
    return None if share is None else fixed(min(max(100 * share, 1), 99), digits=0)


def chance_cells(reach: Reach | None) -> tuple[Number | None, Number | None]:
    return (_chance(reach.within_week), _chance(reach.within_fortnight)) if reach else (None, None)


def chance_titles() -> dict[str, str]:
    return {"chance_7": tr("Chance in 7 days (%)"), "chance_14": tr("Chance in 14 days (%)")}


def reach_sentence(reach: Reach | None) -> str:
    if reach is None:
        return ""
    week, fortnight = chance_cells(reach)
    return tr(
        "It may reach its limit from {date} on: the chance is {week} % within 7 days and {fortnight} % within 14.",
        date=reach.earliest,
        week=week,
        fortnight=fortnight,
    )


def _expectation_cells(assessment: Assessment, digits: int) -> Row:
    drift = assessment.drift
    return (
        fixed(assessment.value, digits),
        fixed(assessment.expected, digits),
        fixed(assessment.lower, digits),
        fixed(assessment.upper, digits),
        fixed(assessment.from_neighbours, digits),
        fixed(assessment.rate, digits + 1),
        fixed(drift.per_year, digits) if drift else None,
        fixed(drift.margin, digits) if drift else None,
        drift_period(drift) if drift else None,
        precise(assessment.validation_rmse),
        fixed(assessment.validation_r2),
    )


def _limit_cells(assessment: Assessment, digits: int) -> Row:
    limits = assessment.limits or PointLimits()
    return (
        fixed(assessment.initial, digits),
        fixed(assessment.value, digits),
        fixed(assessment.change, digits),
        fixed(assessment.cumulative, digits),
        fixed(assessment.rate, max(digits, 2)),
        fixed(limits.size, digits),
        fixed(limits.rate, digits),
        fixed(limits.lower, digits),
        fixed(limits.upper, digits),
        reach_text(assessment.reach),
        *chance_cells(assessment.reach),
    )


def _overview_row(specification: Specification, assessment: Assessment) -> Row:
    digits = assessment.decimals
    middle = _expectation_cells(assessment, digits) if specification.has_reference else _limit_cells(assessment, digits)
    first = (assessment.label, assessment.group, assessment.status, assessment.event, assessment.time, assessment.unit)
    return (*first, *middle, sentences(assessment.texts))


def overview_table(specification: Specification, assessments: Iterable[Assessment]) -> Table:
    """A row for each assessment, in the order given."""
    if specification.has_reference:
        middle = columns(
            "from_neighbours drift_period",
            value=tr("Latest reading"),
            expected=tr("Expected"),
            lower=tr("Band from"),
            upper=tr("Band to"),
            from_neighbours=tr("From the neighbours"),
            rate=tr("Rate per day"),
            drift=tr("Drift per year"),
            margin="± (95%)",
            drift_period=tr("Period of the drift"),
            rmse=tr("Validation RMSE"),
            r2=tr("Validation R²"),
        )
    else:
        middle = columns(
            "lower_limit upper_limit reach chance_7 chance_14",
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
            **chance_titles(),
        )
    first = columns(
        "group event unit",
        point=tr("Point"),
        group=tr("Group"),
        status=tr("Status"),
        event=tr("Event"),
        time=tr("Date"),
        unit=tr("Unit"),
    )
    rows = [_overview_row(specification, assessment) for assessment in assessments]
    return Table(tr("Status of each point"), (*first, *middle, *columns(reason=tr("Reason"))), rows)


def estimate_table(assessments: Iterable[Assessment]) -> Table:
    """What the neighbours suggest for the surveys that left a point out."""
    rows: list[Row] = []
    for assessment in assessments:
        if missed := assessment.missed:
            digits = assessment.decimals
            for time, value, margin in zip(missed.times.tolist(), missed.values, missed.margins, strict=True):
                rows.append((assessment.label, time, assessment.unit, fixed(value, digits), fixed(margin, digits)))
    heads = columns("unit", point=tr("Point"), time=tr("Date"), unit=tr("Unit"), value=tr("Estimate"), margin="± (95%)")
    note = tr("These are estimates from the neighbours, not readings. No status or model rests on them.")
    return Table(tr("Estimates for missed readings"), heads, rows, notes=(note,))


def _extremes(values: Characteristic | None, digits: int) -> Row:
    if values is None:
        return (0, None, None, None, None, None, None)
    return (
        values.n,
        fixed(values.maximum, digits),
        values.maximum_time,
        fixed(values.minimum, digits),
        values.minimum_time,
        fixed(values.mean, digits),
        fixed(values.range, digits),
    )


def _extreme_titles() -> dict[str, str]:
    return {
        "n": tr("Count"),
        "maximum": tr("Maximum"),
        "maximum_time": tr("Date"),
        "minimum": tr("Minimum"),
        "minimum_time": tr("Date"),
        "mean": tr("Mean"),
        "range": tr("Range"),
    }


def _new_extreme(comparison: Comparison) -> str:
    if comparison.new_maximum:
        return tr("High and low") if comparison.new_minimum else tr("New high")
    return tr("New low") if comparison.new_minimum else ""


def _characteristic_row(site: Site, series: Series, start: date, end: date) -> Row:
    readings = site.accepted(series)
    digits = decimals_of(readings.values, series.unit)
    comparison = compare(readings, start, end)
    earlier = comparison.earlier
    return (
        series.label,
        series.unit,
        *_extremes(comparison.period, digits),
        fixed(earlier.maximum, digits) if earlier else None,
        fixed(earlier.minimum, digits) if earlier else None,
        _new_extreme(comparison),
    )


def characteristic_table(site: Site, series: Sequence[Series], start: date, end: date) -> Table:
    """The accepted readings of a period, beside all those before it."""
    rows = [_characteristic_row(site, member, start, end) for member in series]
    heads = columns(
        "unit earlier_maximum earlier_minimum record",
        point=tr("Point") if all(isinstance(member, Point) for member in series) else tr("Series"),
        unit=tr("Unit"),
        **_extreme_titles(),
        earlier_maximum=tr("Earlier maximum"),
        earlier_minimum=tr("Earlier minimum"),
        record=tr("New extreme"),
    )
    return Table(tr("Characteristic values"), heads, rows)


def yearly_table(site: Site, series: Iterable[Series], until: date = date.max) -> Table:
    rows: list[Row] = []
    for member in series:
        readings = site.accepted(member)
        readings = readings[readings.times < np.datetime64(until) + 1]
        digits = decimals_of(readings.values, member.unit)
        for year, values in by_year(readings).items():
            rows.append((member.label, member.unit, year, *_extremes(values, digits)))
    heads = columns("unit", point=tr("Point"), unit=tr("Unit"), year=tr("Year"), **_extreme_titles())
    return Table(tr("Year by year"), heads, rows)
