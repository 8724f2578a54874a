"""A dam's yearly compilation: its readings, their analysis in words, and conclusions."""

from collections.abc import Sequence

from crestline.i18n import tr
from crestline.monitoring.convergence import Ageing
from crestline.presentation import review_tables, review_words
from crestline.presentation.formats import sentences, some
from crestline.presentation.load_words import load_table, load_text, loads_by_year, main_loads
from crestline.presentation.reviewed_items import ReviewedItem, reviewed_items
from crestline.presentation.scope import Scope
from crestline.presentation.site_charts import load_charts
from crestline.reports import dam_sections, sections, status_page
from crestline.reports.document import Document
from crestline.reports.item_chapter import add_item
from crestline.reports.monitoring_system import add_project, add_system
from crestline.reports.periodic_report import add_forecasts, add_reading_sheets
from crestline.reports.provenance import add_corrections, add_sources

_SUMMARY_EVENTS = 3  # the worst


def _add_summary(document: Document, scope: Scope, items: Sequence[ReviewedItem]) -> list[str]:
    """Returns its paragraphs on records."""
    status_page.add_status(document, scope, tr("Statuses are as of {date}.", date=scope.period[1]))
    document.text(dam_sections.level_text(scope), subject="level")
    records = {item.name: review_words.records_text(scope, item) for item in items if item.with_records}
    for name, text in records.items():
        document.text(text, subject=f"records {name}")
    if quiet := [item for item in items if not item.with_records and item.read(item.reviews)]:
        document.text(sentences(review_words.records_text(scope, item) for item in quiet), subject="no records")
    for event in scope.events[:_SUMMARY_EVENTS]:
        text = tr("Event {event}: {points}", event=event.id, points=sentences([*event.what, event.why]))
        document.text(text, subject=status_page.event_subject(event))
    document.text(sentences(review_words.ageing_text(item, [Ageing.UNABATED]) for item in items), subject="ageing")
    for table in (review_tables.records_by_item(scope, items), review_tables.ageing_by_item(items)):
        document.table(table)
        document.worksheet(table)
    sections.add_remarks(document, scope)
    return list(records.values())


def _add_loads(document: Document, scope: Scope) -> None:
    loads = main_loads(scope)
    if not loads:
        return
    document.heading(tr("Loads"), key="loads")
    for load in loads:
        document.text(load_text(scope, load), subject=load.role)
    document.table(load_table(scope), key="loads")
    document.table(loads_by_year(scope), key="loads")
    if scope.wants("plots") and (charts := load_charts(scope)):
        document.text(tr("The next figure sets the period's loads, shaded, beside those of earlier years."), leads=True)
        document.figures(charts, key="loads")


def _conclusions(scope: Scope, items: Sequence[ReviewedItem]) -> dict[str, str]:
    paragraphs = dam_sections.conclusions(scope, items)
    if names := [one.point.label for item in items for one in item.ageing(Ageing.UNABATED)]:
        advice = tr(
            "Ageing does not converge at {points}. Confirm that by an independent measurement, and study its cause.",
            points=some(names, dam_sections.MOST_NAMED),
        )
        return {"events": "", "ageing": advice} | paragraphs
    return paragraphs


def yearly_report(scope: Scope) -> Document:
    items = reviewed_items(scope, with_models=True)
    document = sections.begin(scope)
    document.has_cover = True
    findings = _add_summary(document, scope, items)
    conclusions = _conclusions(scope, items)
    slides = dam_sections.briefing(document, scope, findings, conclusions)
    add_project(document, scope)
    add_system(document, scope, items)
    _add_loads(document, scope)
    told: set[str] = set()
    for item in items:
        add_item(document, scope, item, told)
    dam_sections.add_inspections(document, scope)
    add_forecasts(document, scope, list(scope.points.values()))
    dam_sections.add_conclusions(document, scope, conclusions)
    sections.add_alarms(document, scope)
    reviews = [one for item in items for one in item.reviews.values()]
    document.worksheet(review_tables.record_table(reviews))
    document.worksheet(review_tables.model_table(reviews))
    add_reading_sheets(document, scope, with_values=True)
    add_corrections(document, scope)
    add_sources(document, scope)
    sections.add_signatures(document, scope)
    document.slides = slides
    return document
