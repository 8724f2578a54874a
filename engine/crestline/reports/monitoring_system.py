"""The chapters on the project and on its instruments: how many work, and how many readings were missed."""

from collections.abc import Sequence

from crestline.i18n import tr
from crestline.monitoring.evidence import out_of_service
from crestline.monitoring.results import FindingKind
from crestline.presentation.formats import Cell, listed, percent, sentences, some
from crestline.presentation.items import block_of
from crestline.presentation.register import diary_table
from crestline.presentation.reviewed_items import ReviewedItem
from crestline.presentation.scope import Scope
from crestline.presentation.table import Row, Table, columns, facts
from crestline.reports.document import Document
from crestline.reports.gaps import gap_table, missed_readings
from crestline.reports.status_page import site_picture
from crestline.settings.report import Facts
from crestline.site import SERVICE_LABELS, Point, Service, Topic

_MOST_NAMES = 8


def add_project(document: Document, scope: Scope) -> None:
    """Left out if nothing was typed."""
    typed = scope.options.facts
    pairs = [(tr(field.title or ""), getattr(typed, name)) for name, field in Facts.model_fields.items()]
    rows: list[tuple[str, Cell]] = [(name, value) for name, value in pairs if value is not typed.description]
    table = facts("", [(name, f"{value:.12g}" if isinstance(value, float) else value) for name, value in rows])
    events = diary_table(scope.site, scope.diary(Topic.EVENT)).without("topic")
    if table.rows or typed.description.strip() or events.rows:
        document.heading(tr("The project"), key="project")
        document.text(typed.description)
        document.table(table, key="facts")
        document.table(Table(tr("Site events of the period"), events.columns, events.rows))


def _trouble(scope: Scope, point: Point) -> str:
    """Why it does not count as in service at the period's end; empty if it does."""
    start, end = scope.period
    if out_of_service(point, end):
        return tr(SERVICE_LABELS[[change.state for change in point.service if change.since <= end][-1]])
    assessment = scope.assessments.get(point.id)
    kinds = {finding.kind for finding in assessment.findings} if assessment else set()
    if not len(scope.readings(point, start)) or kinds & {FindingKind.STALE, FindingKind.UNREADABLE}:
        return tr("Not being read")
    return tr("Stuck") if FindingKind.STUCK in kinds else ""


def _register(scope: Scope, items: Sequence[ReviewedItem]) -> Table:
    rows: list[Row] = []
    for item in items:
        for point, review in item.reviews.items():
            times = scope.readings(point).times
            first = times[0].item().date() if len(times) else None
            is_gone = out_of_service(point, scope.period[1])
            place = (
                block_of(point),
                *(None if at is None else float(f"{at:g}") for at in (point.chainage, point.elevation)),
            )
            counts = (review.values.n if review.values else 0, 0 if is_gone else missed_readings(times, *scope.period))
            state = _trouble(scope, point) or tr(SERVICE_LABELS[Service.IN_SERVICE])
            rows.append((item.name, point.label, *place, point.unit, point.positive, first, *counts, state))
    heads = columns(
        "block chainage elevation unit positive",
        item=tr("Monitoring item"),
        point=tr("Point"),
        block=tr("Location"),
        chainage=tr("Chainage (m)"),
        elevation=tr("Elevation (m)"),
        unit=tr("Unit"),
        positive=tr("Positive direction"),
        first=tr("First reading"),
        n=tr("Readings taken"),
        missed=tr("Readings missed"),
        state=tr("State"),
    )
    return Table(tr("Instrument register"), heads, rows)


def _shares(name: str, entries: Sequence[Row]) -> Row:
    """`entries` are the register's counts and states."""
    working = sum(state == tr(SERVICE_LABELS[Service.IN_SERVICE]) for *_, state in entries)
    taken, missed = (sum(int(str(entry[column])) for entry in entries) for column in (-3, -2))
    return (
        name,
        len(entries),
        working,
        percent(working / len(entries)),
        taken,
        missed,
        percent(missed / (taken + missed or 1)),
    )


def _system_table(register: Table, items: Sequence[ReviewedItem]) -> Table:
    rows = [_shares(item.name, [row for row in register.rows if row[0] == item.name]) for item in items]
    heads = columns(
        item=tr("Monitoring item"),
        points=tr("Points"),
        working=tr("In service"),
        working_share=tr("Share in service (%)"),
        n=tr("Readings taken"),
        missed=tr("Readings missed"),
        missed_share=tr("Share missed (%)"),
    )
    note = tr(
        "A point is in service if the register says so, it is still being read, and it is not stuck. "
        "Missed readings are estimated from each point's own usual interval."
    )
    return Table(tr("The monitoring system"), heads, [*rows, _shares(tr("All points"), register.rows)], notes=(note,))


def add_system(document: Document, scope: Scope, items: Sequence[ReviewedItem]) -> None:
    register = _register(scope, items)
    table = _system_table(register, items)
    _, points, working, working_share, taken, missed, missed_share = table.rows[-1]
    texts = [
        tr("The monitoring items are {items}.", items=listed([item.name for item in items])),
        tr(
            "Of {points} points, {n} ({share} %) were in service at the period's end.",
            points=points,
            n=working,
            share=working_share,
        ),
        tr("Readings taken: {n}; missed: {missed} ({share} %).", n=taken, missed=missed, share=missed_share),
    ]
    if idle := [point.label for point in scope.points.values() if _trouble(scope, point)]:
        texts.append(tr("Not in service: {names}.", names=some(idle, _MOST_NAMES)))
    document.heading(tr("The monitoring system"), key="system")
    document.text(sentences(texts))
    document.table(table, key="system")
    if scope.wants("plots"):
        document.text(tr("The next figure shows each point with its status at the period's end."), leads=True)
        document.figures([site_picture(scope)], key="site")
    gaps = gap_table(scope, _MOST_NAMES)
    document.table(gaps)
    document.table(register, key="register")
    for sheet in (table, register, gaps):
        document.worksheet(sheet)
