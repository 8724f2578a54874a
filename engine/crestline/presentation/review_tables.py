"""The tables that hold every number of a report's analysis in words."""

from collections.abc import Iterable, Sequence

from crestline.evaluation.results import PART_LABELS
from crestline.i18n import N_, tr
from crestline.monitoring.convergence import Ageing
from crestline.monitoring.records import Verdict
from crestline.monitoring.review import FITTED_YEARS, GOOD_FIT, Review
from crestline.presentation.formats import Cell, Number, fixed, precise
from crestline.presentation.profile_charts import level_on
from crestline.presentation.reviewed_items import ReviewedItem
from crestline.presentation.scope import Scope
from crestline.presentation.table import Column, Row, Table, columns
from crestline.site import Point
from crestline.statistics.correlation import Correlation

VERDICT_LABELS = {
    Verdict.UNEXPLAINED: N_("Not explained"),
    Verdict.LONE: N_("A lone reading"),
    Verdict.UNCERTAIN: N_("Uncertain"),
    Verdict.EXPLAINED: N_("Explained"),
}
AGEING_LABELS = {
    Ageing.UNABATED: N_("Not converging"),
    Ageing.RENEWED: N_("New movement"),
    Ageing.UNCLEAR: N_("Cannot be judged"),
    Ageing.CONVERGING: N_("Converging"),
    Ageing.ABSENT: N_("None seen"),
}


def share(value: float) -> Cell:
    return fixed(100 * value, digits=0)


def _share_columns() -> tuple[Column, ...]:
    return tuple(Column(part, f"{tr(label)} (%)", optional=True) for part, label in PART_LABELS.items())


def _share_cells(shares: dict[str, float]) -> Row:
    return tuple(share(shares[part]) if shares.get(part) else None for part in PART_LABELS)


def _gravity(review: Review) -> int:
    return list(Verdict).index(review.verdict or Verdict.EXPLAINED)


def record_table(reviews: Iterable[Review]) -> Table:
    rows: list[Row] = [
        (
            one.point.label,
            one.point.unit,
            tr("New high") if record.is_high else tr("New low"),
            record.time,
            fixed(record.value, one.digits),
            fixed(record.earlier, one.digits),
            fixed(record.expected, one.digits),
            tr(VERDICT_LABELS[record.verdict]),
        )
        for one in sorted(reviews, key=_gravity)
        for record in one.records
    ]
    heads = columns(
        "unit",
        point=tr("Point"),
        unit=tr("Unit"),
        record=tr("New extreme"),
        time=tr("Date"),
        value=tr("Reading"),
        earlier=tr("Previous record"),
        expected=tr("Expected"),
        verdict=tr("By the loads"),
    )
    note = tr("Expected values come from the model of the reference period, which allows for loads and earlier ageing.")
    return Table(tr("Records"), heads, rows, notes=(note,))


def records_by_item(scope: Scope, items: Sequence[ReviewedItem]) -> Table:
    rows: list[Row] = [
        (
            item.name,
            len(item.reviews),
            len(item.with_records),
            *(len(item.judged(verdict)) or None for verdict in Verdict),
            item.record_day,
            len(item.on_record_day) or None,
            level_on(scope.site, item.record_day),
        )
        for item in items
    ]
    heads = (
        *columns(item=tr("Monitoring item"), points=tr("Points"), records=tr("Points with records")),
        *(Column(verdict, tr(VERDICT_LABELS[verdict]), optional=True) for verdict in Verdict),
        *columns("day n level", day=tr("Day of most records"), n=tr("Points that day"), level=tr("Level that day")),
    )
    return Table(tr("Records by monitoring item"), heads, rows)


def ageing_by_item(items: Sequence[ReviewedItem]) -> Table:
    rows: list[Row] = [(item.name, *(len(item.ageing(ageing)) for ageing in Ageing)) for item in items]
    heads = (Column("item", tr("Monitoring item")), *(Column(ageing, tr(AGEING_LABELS[ageing])) for ageing in Ageing))
    return Table(tr("Ageing by monitoring item, in numbers of points"), heads, rows)


def drivers_by_family(item: ReviewedItem) -> Table:
    rows: list[Row] = []
    for family in item.families:
        n_good = sum(item.reviews[point].is_well_fitted for point in family.points)
        rows.append((family.name, n_good, len(family.points) - n_good, *_share_cells(item.shares(family.points))))
    heads = columns(item=tr("Monitoring item"), good=tr("Points well fitted"), poor=tr("Points not well fitted"))
    note = tr("A point is well fitted if its R is at least {r}.", r=GOOD_FIT)
    return Table(tr("Mean shares of the yearly range"), (*heads, *_share_columns()), rows, notes=(note,))


def drift_cells(review: Review) -> tuple[Number | None, Number | None]:
    """Per year, and its margin."""
    drift = review.assessment.drift if review.assessment else None
    return (fixed(drift.per_year, review.digits), fixed(drift.margin, review.digits)) if drift else (None, None)


def model_table(reviews: Iterable[Review]) -> Table:
    rows: list[Row] = [
        (
            one.point.label,
            one.point.unit,
            fixed(one.model.equation.r, digits=3) if one.model else None,
            precise(one.model.equation.s, least=2) if one.model else None,
            *_share_cells(one.model.shares if one.model and one.is_well_fitted else {}),
            *drift_cells(one),
            tr(AGEING_LABELS[one.ageing]),
        )
        for one in reviews
    ]
    heads = (
        *columns("unit", point=tr("Point"), unit=tr("Unit"), r="R", s="S"),
        *_share_columns(),
        *columns(drift=tr("Drift per year"), margin="± (95%)", verdict=tr("Convergence of ageing")),
    )
    note = tr(
        "R, S and the shares of the yearly range are those of a stepwise regression on up to {years} years of "
        "readings, tested on none. The drift is that of the last year, with the loads' effect taken off.",
        years=FITTED_YEARS,
    )
    return Table(tr("Statistical models and ageing"), heads, rows, notes=(note,))


def correlation_table(related: dict[Point, Correlation]) -> Table:
    rows: list[Row] = [
        (point.label, len(one.y), fixed(one.r, digits=3), one.lag, precise(one.slope)) for point, one in related.items()
    ]
    heads = columns(
        point=tr("Point"), n=tr("Count"), r="r", lag=tr("Lag (days)"), slope=tr("Change per metre of level")
    )
    return Table(tr("Correlation with the reservoir level"), heads, rows)
