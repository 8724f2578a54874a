"""A dam's monthly report: a few pages on what changed."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from crestline.i18n import tr
from crestline.monitoring.results import Event, Status
from crestline.monitoring.review import Review
from crestline.presentation import review_tables, review_words
from crestline.presentation.events import brief_event_table, event_charts
from crestline.presentation.formats import fixed, listed, sentences, some
from crestline.presentation.load_words import load_table
from crestline.presentation.reviewed_items import ReviewedItem, reviewed_items
from crestline.presentation.scope import Scope
from crestline.presentation.table import Column, Row, Table, columns
from crestline.reports import dam_sections, sections, status_page
from crestline.reports.document import Document
from crestline.reports.gaps import gap_table
from crestline.reports.periodic_report import add_reading_sheets
from crestline.reports.provenance import add_sources

_MOST_FIGURES = 2  # of events
_MOST_NAMES = 8
_MOST_ROWS = 12  # of records or gaps


def _is_new(scope: Scope, event: Event) -> bool:
    """Whether none of its points was as bad when the period began."""
    order = list(Status)
    before = (scope.earlier_statuses.get(point_id, Status.NORMAL) for point_id in event.point_ids)
    return all(order.index(status) > order.index(event.status) for status in before)


def _event_table(scope: Scope) -> Table:
    table = brief_event_table(scope.events)
    rows = [
        (*row[:2], tr("New") if _is_new(scope, event) else tr("Continuing"), row[-1])
        for row, event in zip(table.rows, scope.events, strict=True)
    ]
    return replace(table, columns=(*table.columns[:2], Column("new", tr("This period")), table.columns[-1]), rows=rows)


def _status_changes(scope: Scope) -> Table:
    changed: dict[tuple[Status, Status], list[str]] = {}
    for point_id, assessment in scope.assessments.items():
        before = scope.earlier_statuses.get(point_id, Status.NOT_ASSESSED)
        if before != assessment.status:
            changed.setdefault((before, assessment.status), []).append(assessment.label)
    rows: list[Row] = [(*pair, len(names), listed(names, _MOST_NAMES)) for pair, names in changed.items()]
    heads = columns(before=tr("Status before"), after=tr("Status now"), n=tr("Number of points"), points=tr("Points"))
    return Table(tr("Changes of status"), heads, rows)


def _changes_text(scope: Scope) -> str:
    new = [event.id for event in scope.events if _is_new(scope, event)]
    texts = [tr("New events: {events}.", events=some(new, _MOST_NAMES)) if new else tr("No new event arose.")]
    alarmed = [
        assessment.label
        for point_id, assessment in scope.assessments.items()
        if assessment.status == Status.ALARM and scope.earlier_statuses.get(point_id) != Status.ALARM
    ]
    if alarmed:
        texts.append(tr("Newly in alarm: {points}.", points=some(alarmed, _MOST_NAMES)))
    return sentences(texts)


def _change(scope: Scope, review: Review) -> tuple[float, float | None]:
    """From the last reading before the period to the last in it: as read, and as expected."""
    readings = scope.readings(review.point)
    first = max(int(np.searchsorted(readings.times, np.datetime64(scope.period[0]))) - 1, 0)
    trace = review.assessment.trace if review.assessment else None
    expected = (
        float(np.diff(trace.expected[np.searchsorted(trace.times, readings.times[[first, -1]])])[0]) if trace else None
    )
    return float(readings.values[-1] - readings.values[first]), expected


def _largest_changes(scope: Scope, items: Sequence[ReviewedItem]) -> Table:
    rows: list[Row] = []
    for item in items:
        for family in item.families:
            changes = {one: _change(scope, one) for one in item.read(family.points)}
            if not changes:
                rows.append((family.name, 0, *[None] * 4))
                continue
            most = max(changes, key=lambda one: abs(changes[one][0]))
            sizes = (fixed(change, most.digits) for change in changes[most])
            rows.append((family.name, len(changes), most.point.label, most.point.unit, *sizes))
    heads = columns(
        "unit",
        item=tr("Monitoring item"),
        n=tr("Points read"),
        point=tr("Moved most"),
        unit=tr("Unit"),
        change=tr("Change in the period"),
        expected=tr("Expected change"),
    )
    return Table(tr("The largest changes"), heads, rows)


def _add_changes(document: Document, scope: Scope, items: Sequence[ReviewedItem]) -> list[str]:
    """Returns its paragraphs on records."""
    document.heading(tr("What changed"), key="changes")
    for table in (_status_changes(scope), load_table(scope), _largest_changes(scope, items)):
        document.table(table, key="changes")
        document.worksheet(table)
    records = {item.name: review_words.records_text(scope, item) for item in items if item.with_records}
    for name, text in records.items():
        document.text(text, subject=name)
    if records:
        document.table(review_tables.records_by_item(scope, items), key="records")
    else:
        document.text(tr("No reading passed its point's earlier extremes."))
    reviews = [one for item in items for one in item.with_records]
    document.table(review_tables.record_table(review_words.telling_first(items)).first_rows(_MOST_ROWS), key="records")
    document.worksheet(review_tables.record_table(reviews))
    gaps = gap_table(scope, _MOST_NAMES)
    document.table(gaps.first_rows(_MOST_ROWS))
    document.worksheet(gaps)
    return list(records.values())


def _add_figures(document: Document, scope: Scope) -> None:
    """The site, and the events that are new or else the worst."""
    document.heading(tr("Events") if scope.events else tr("The site"), key="events")
    document.figures([status_page.site_picture(scope)], key="site")
    for event in sorted(scope.events, key=lambda event: not _is_new(scope, event))[:_MOST_FIGURES]:
        document.figures(event_charts(scope, event)[:1], key="events")


def monthly_report(scope: Scope) -> Document:
    items = reviewed_items(scope, with_models=False)
    document = sections.begin(scope)
    status_page.add_status(document, scope, tr("Statuses are as of {date}.", date=scope.period[1]))
    document.text(sentences([_changes_text(scope), dam_sections.level_text(scope)]), subject="changes")
    document.table(_event_table(scope))
    sections.add_remarks(document, scope)
    findings = [_changes_text(scope), *_add_changes(document, scope, items)]
    conclusions = dam_sections.conclusions(scope, items)
    slides = dam_sections.briefing(document, scope, findings, conclusions)
    if scope.wants("plots"):
        _add_figures(document, scope)
    dam_sections.add_inspections(document, scope)
    dam_sections.add_conclusions(document, scope, conclusions)
    add_reading_sheets(document, scope, with_values=True)
    add_sources(document, scope, brief=True)
    sections.add_signatures(document, scope)
    document.slides = slides
    return document
