"""A pit's daily report: a first page that the client signs, a table per item, and a page per borehole."""

from crestline.i18n import tr
from crestline.monitoring.boreholes import Instrument
from crestline.monitoring.results import Status
from crestline.presentation import borehole_charts, pit_tables
from crestline.presentation.formats import amount, cell_text, fixed, sentences
from crestline.presentation.scope import Scope
from crestline.presentation.site_tables import reach_sentence
from crestline.reports import pit_sections, sections
from crestline.reports.document import Document, Slide
from crestline.reports.layout import BESIDE_SHARE
from crestline.reports.provenance import add_corrections
from crestline.site import Topic

_PROFILE_HEIGHT = 3.4  # inches
_MOST_OUTLOOKS = 12


def _borehole_text(scope: Scope, borehole: Instrument) -> str:
    whole = borehole.whole
    largest = borehole.largest
    fastest = borehole.fastest
    figures = tr(
        "The largest movement is {size}, at {depth} m. The largest rate is {rate} a day, at {rate_depth} m.",
        size=amount(fixed(largest.cumulative, largest.decimals), whole.unit),
        depth=scope.points[largest.point_id].depth,
        rate=amount(fixed(fastest.rate, max(fastest.decimals, 2)), whole.unit),
        rate_depth=scope.points[fastest.point_id].depth,
    )
    n_left_out = sum(point.id in scope.points for point in scope.site.boreholes[whole.label]) - len(borehole.depths)
    left_out = tr("Depths that were not read: {n}.", n=n_left_out) if n_left_out else ""
    reasons = whole.texts if whole.status != Status.NORMAL else []
    return sentences([figures, *reasons, reach_sentence(whole.reach), left_out])


def _add_borehole(document: Document, scope: Scope, borehole: Instrument) -> None:
    title = tr("{name}: {value}", name=borehole.whole.label, value=cell_text(borehole.whole.status))
    document.end_page()
    document.heading(title, key="boreholes")
    text = _borehole_text(scope, borehole)
    document.text(text)
    is_beside = scope.wants("profiles") and scope.wants("depths")
    width = BESIDE_SHARE if is_beside else 1.0
    charts = [
        borehole_charts.profile_chart(scope, borehole, width, _PROFILE_HEIGHT),
        borehole_charts.largest_movement_chart(scope, borehole, width),
    ]
    if is_beside:
        document.beside(pit_tables.depth_table(scope, borehole), charts)
    elif scope.wants("depths"):
        document.table(pit_tables.depth_table(scope, borehole))
    else:
        document.figures(charts, key="profiles")
    document.slides.append(Slide(title, borehole_charts.profile_chart(scope, borehole), text))
    document.worksheet_charts += charts


def pit_daily(scope: Scope) -> Document:
    _, day = scope.period
    every = pit_sections.site_instruments(scope)
    read = [one for one in every if one.is_read_on(day)]
    unread = [one for one in every if not one.is_read_on(day)]
    items = pit_tables.items_of(scope, read)
    conclusion = pit_sections.conclusion_text(scope, read, unread)
    document = pit_sections.begin(scope, every, conclusion)
    summary = pit_tables.summary_table(items)
    document.heading(tr("Summary"), key="summary")
    document.table(summary, key="summary")
    document.worksheet(summary)
    document.slides += [Slide(summary.title, summary)] if summary.rows else []
    pit_sections.add_conclusion(document, scope, conclusion)
    if inspection := pit_sections.entered(scope, Topic.INSPECTION):
        document.heading(tr("Inspection"), key="inspections")
        document.text(inspection)
    pit_sections.add_source_line(document, scope)
    sections.add_signatures(document, scope)

    document.end_page()
    document.heading(tr("The day's readings"), key="items")
    attention = [one for one in read if one.whole.status != Status.NORMAL]
    document.table(
        pit_tables.attention_table(attention, tr("Points that need attention")).without("time"), key="events"
    )
    document.table(pit_tables.outlook_table(read, day).first_rows(_MOST_OUTLOOKS), key="outlook")
    for name, members in items.items():
        table = pit_tables.round_table(scope, name, members)
        document.table(table, key="readings")
    document.table(pit_tables.unread_table(unread), key="unassessed")
    pit_sections.add_status_sheet(document, scope)
    sections.add_alarms(document, scope, only_standing=True)
    add_corrections(document, scope, unless_none=True)
    for borehole in (one for members in items.values() for one in members if one.depths):
        if scope.wants("profiles") or scope.wants("depths"):
            _add_borehole(document, scope, borehole)
    document.slides += sections.closing_slides(scope)
    return document
