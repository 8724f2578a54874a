"""The parts that a dam's yearly and monthly reports share: the loads, inspections, conclusions and slides."""

from collections.abc import Sequence
from dataclasses import replace

from crestline.i18n import N_, tr
from crestline.monitoring.records import Verdict
from crestline.monitoring.results import Cause, Status
from crestline.presentation.events import action_table, event_charts, event_table
from crestline.presentation.formats import sentences, some
from crestline.presentation.load_words import load_text, main_loads
from crestline.presentation.register import diary_table
from crestline.presentation.reviewed_items import ReviewedItem
from crestline.presentation.scope import Scope
from crestline.presentation.site_charts import load_charts
from crestline.reports import sections, status_page
from crestline.reports.document import Document, Slide
from crestline.site import Role, Topic

MOST_NAMED = 6
_MOST_EVENT_SLIDES = 40
_CAUSES = {
    Cause.STRUCTURE: N_("The structure is the likely cause in {events}."),
    Cause.UNCLEAR: N_("The evidence cannot yet tell the structure from the instrument in {events}."),
    Cause.INSTRUMENT: N_("The instrument is the likely cause in {events}."),
}


def level_text(scope: Scope) -> str:
    return sentences(load_text(scope, load) for load in main_loads(scope) if load.role == Role.LEVEL)


def add_inspections(document: Document, scope: Scope) -> None:
    """As entered in the diary. Left out if there are none."""
    table = diary_table(scope.site, scope.diary(Topic.INSPECTION)).without("topic")
    if table.rows:
        document.heading(tr("Inspections"), key="inspections")
        document.table(replace(table, title=tr("Inspections")), key="inspections")
        document.worksheet(table, tr("Inspections"))


def _events_text(scope: Scope) -> str:
    if not scope.events:
        return tr("The checks found no event at the period's end.")
    by_cause = {cause: [event.id for event in scope.events if event.cause == cause] for cause in _CAUSES}
    texts = [tr("Events that stood at the period's end: {count}.", count=len(scope.events))]
    if growing := [event.id for event in scope.events if event.growing]:
        texts.append(tr("Still growing, and to be dealt with first: {events}.", events=some(growing, MOST_NAMED)))
    texts += [tr(_CAUSES[cause], events=some(ids, 2 * MOST_NAMED)) for cause, ids in by_cause.items() if ids]
    return sentences(texts)


def _records_advice(items: Sequence[ReviewedItem], verdict: Verdict, text: str) -> str:
    names = [one.point.label for item in items for one in item.judged(verdict)]
    return tr(text, points=some(names, MOST_NAMED)) if names else ""


def conclusions(scope: Scope, items: Sequence[ReviewedItem]) -> dict[str, str]:
    """Paragraphs by subject. An empty one does not apply."""
    lone = N_("Check the lone readings that set a record at {points} against the field book, and correct any slip.")
    unexplained = N_("The loads do not explain the records at {points}. Follow these points through the next season.")
    watched = [assessment.label for assessment in status_page.outside_events(scope)]
    unassessed = [one.label for one in scope.assessments.values() if one.status == Status.NOT_ASSESSED]
    paragraphs = {
        "events": _events_text(scope),
        "unexplained": _records_advice(items, Verdict.UNEXPLAINED, unexplained),
        "lone": _records_advice(items, Verdict.LONE, lone),
    }
    if watched:
        text = tr("Outside the events, keep watching {points}.", points=some(watched, MOST_NAMED))
        paragraphs["watched"] = text
    if unassessed:
        paragraphs["unassessed"] = tr(
            "Nothing can be concluded about {points}, which could not be assessed. Remove the cause, and check again.",
            points=some(unassessed, MOST_NAMED),
        )
    if scope.unacknowledged:
        paragraphs["alarms"] = tr("Some alarms are not yet acknowledged. Record what was found and done for each.")
    return paragraphs


def add_conclusions(document: Document, scope: Scope, paragraphs: dict[str, str]) -> None:
    document.heading(tr("Conclusions and recommendations"), key="conclusions")
    for subject, text in paragraphs.items():
        document.text(text, subject=subject)
    caveat = tr("These findings rest on the readings alone. They are no appraisal of the dam's safety.")
    document.text(caveat, subject="caveat")
    if scope.options.kind == "yearly":  # the monthly report has said what happened on its first page
        document.table(event_table(scope.events), key="events")
        document.table(status_page.attention_table(scope, brief=True))
    else:
        document.table(action_table(scope.events), key="events")
    document.table(status_page.unassessed_table(scope, most_names=2 * MOST_NAMED), key="unassessed")


def briefing(document: Document, scope: Scope, findings: Sequence[str], paragraphs: dict[str, str]) -> list[Slide]:
    """In place of the usual slides: the statuses, the loads, the site, each event, and the conclusions."""
    statuses = replace(document.slides[0], text="")
    slides = [statuses, *(Slide(tr("Loads"), chart, level_text(scope)) for chart in load_charts(scope))]
    slides += [Slide(tr("Main findings"), text="\n".join(findings))] if findings else []
    slides.append(Slide(tr("The site"), status_page.site_picture(scope)))
    for event in scope.events[:_MOST_EVENT_SLIDES]:
        chart = next(iter(event_charts(scope, event)), None)
        slides.append(status_page.event_slide(event, chart))
    conclusions_slide = Slide(tr("Conclusions and recommendations"), text="\n".join(filter(None, paragraphs.values())))
    return [*slides, conclusions_slide, *sections.closing_slides(scope)]
