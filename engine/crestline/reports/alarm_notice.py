"""The alarm notice: one page, issued at once."""

from dataclasses import replace

from crestline.errors import CrestlineError
from crestline.i18n import msg, tr
from crestline.monitoring.results import Status
from crestline.presentation import borehole_charts, pit_tables
from crestline.presentation.formats import sentences
from crestline.presentation.scope import Scope
from crestline.presentation.site_charts import check_charts
from crestline.reports import pit_sections, sections
from crestline.reports.document import Document, Slide

_MOST_ROWS = 6
_MOST_ROWS_WITH_FIGURE = 3


def alarm_notice(scope: Scope) -> Document:
    """Alarms of earlier rounds are only named, unless there is no other. The figure is of the worst."""
    _, day = scope.period
    every = pit_sections.site_instruments(scope)
    standing = pit_sections.with_status(every, Status.ALARM)
    if not standing:
        raise CrestlineError(msg("Nothing is in alarm on {date}, so there is no notice to make.", date=day))
    alarmed = [one for one in standing if one.is_read_on(day)] or standing
    texts = [tr("In alarm: {names}.", names=pit_sections.names(alarmed)), pit_sections.advice(alarmed)]
    if earlier := [one for one in standing if one not in alarmed]:
        texts.append(tr("Not read, and in alarm at their last reading: {names}.", names=pit_sections.names(earlier)))
    conclusion = sentences(texts)
    document = pit_sections.begin(scope, every, conclusion)
    document.heading(tr("Alarms"), key="summary")
    table = pit_tables.alarm_table(alarmed)
    document.table(table.first_rows(_MOST_ROWS), key="summary")
    document.worksheet(replace(table, title=tr("Alarms")))
    worst = alarmed[0]
    charts = (
        [borehole_charts.largest_movement_chart(scope, worst)] if worst.depths else check_charts(scope, worst.whole)
    )
    if scope.wants("plots") and len(alarmed) <= _MOST_ROWS_WITH_FIGURE:
        document.figures(charts, key="histories")
    document.slides += [Slide(tr("Alarms"), table), *(Slide(chart.title, chart) for chart in charts)]
    document.heading(tr("What to do"), key="conclusions")
    document.text(conclusion)
    document.text(scope.options.remarks)
    sections.add_signatures(document, scope)
    return document
