"""A pit's report on a week or a stage of the works."""

from crestline.i18n import tr
from crestline.presentation import borehole_charts, pit_tables
from crestline.presentation.register import stage_table
from crestline.presentation.scope import Scope
from crestline.presentation.site_charts import history_charts
from crestline.reports import dam_sections, pit_sections, sections
from crestline.reports.document import Document, Slide
from crestline.reports.periodic_report import add_reading_sheets
from crestline.reports.provenance import add_corrections

_PROFILE_HEIGHT = 2.3  # inches


def pit_weekly(scope: Scope) -> Document:
    start, end = scope.period
    every = pit_sections.site_instruments(scope)
    read = [one for one in every if one.whole.time and one.whole.time.date() >= start]
    unread = [one for one in every if not (one.whole.time and one.whole.time.date() >= start)]
    items = pit_tables.items_of(scope, read)
    conclusion = pit_sections.conclusion_text(scope, read, unread)
    document = pit_sections.begin(scope, every, conclusion)
    summary = pit_tables.period_summary(scope, items)
    document.heading(tr("Summary"), key="summary")
    document.table(summary, key="summary")
    document.worksheet(summary)
    document.slides += [Slide(summary.title, summary)] if summary.rows else []
    document.table(
        stage_table(
            [stage for stage in scope.site.stages if start <= stage.day <= end and not stage.is_planned]
        ).without("planned")
    )
    pit_sections.add_conclusion(document, scope, conclusion)
    pit_sections.add_source_line(document, scope)
    sections.add_signatures(document, scope)

    document.end_page()
    for name, members in items.items():
        document.heading(name, key="items")
        document.table(pit_tables.period_table(scope, name, members), key="readings")
        histories = history_charts(scope, [scope.points[one.whole.point_id] for one in members if not one.depths])
        document.figures(histories if scope.wants("plots") else [], key="histories")
        for borehole in (one for one in members if one.depths):
            histories.append(borehole_charts.largest_movement_chart(scope, borehole))
            document.figures(histories[-1:] if scope.wants("plots") else [], key="histories")
            if scope.wants("profiles"):
                document.figures(
                    [borehole_charts.profile_chart(scope, borehole, height=_PROFILE_HEIGHT)], key="profiles"
                )
        document.slides += [Slide(chart.title, chart) for chart in histories[: sections.MOST_SLIDES]]
        document.worksheet_charts += histories
    outlook = pit_tables.outlook_table(read, end)
    if outlook.rows or unread:
        document.heading(tr("To be followed up"), key="forecast")
        document.table(outlook, key="outlook")
        document.table(pit_tables.unread_table(unread), key="unassessed")
    sections.add_alarms(document, scope)
    dam_sections.add_inspections(document, scope)
    pit_sections.add_status_sheet(document, scope)
    add_reading_sheets(document, scope, with_values=False)
    add_corrections(document, scope, unless_none=True)
    document.slides += sections.closing_slides(scope)
    return document
