"""The daily sheet: each point's latest reading, change, rate, limits and status, for signing."""

from collections.abc import Sequence
from dataclasses import replace
from statistics import mode

from crestline.i18n import moment, tr
from crestline.monitoring.results import Assessment, Status
from crestline.presentation import site_charts
from crestline.presentation.chart import Chart
from crestline.presentation.events import event_table
from crestline.presentation.formats import amount, fixed, reading_digits, sentences
from crestline.presentation.profile_charts import profile_charts
from crestline.presentation.profiles import alignments
from crestline.presentation.scope import Scope, boreholes, by_group
from crestline.reports import sections, status_page
from crestline.reports.document import Document, Slide
from crestline.reports.provenance import add_corrections, add_sources
from crestline.site import Point


def _read_today(scope: Scope) -> list[Assessment]:
    _, day = scope.period
    return [
        assessment for assessment in scope.assessments.values() if assessment.time and assessment.time.date() == day
    ]


def _groups_read_today(scope: Scope) -> set[str]:
    return {assessment.group for assessment in _read_today(scope)}


def _opening(scope: Scope) -> str:
    _, day = scope.period
    n_read = len(_read_today(scope))
    text = tr("Points read on {date}: {count}.", date=moment(day), count=n_read)
    if n_read == len(scope.assessments):
        return text
    return sentences([text, tr("The others show their latest reading before it.")])


def _largest_movement(scope: Scope) -> list[Slide]:
    """Among the day's points of the commonest unit, unless it is among those that need attention."""
    measured = [assessment for assessment in _read_today(scope) if assessment.cumulative is not None]
    if not measured:
        return []
    unit = mode(assessment.unit for assessment in measured)
    comparable = [assessment for assessment in measured if assessment.unit == unit]
    largest = max(comparable, key=status_page.movement)
    if largest.status in status_page.ATTENTION:
        return []
    size = fixed(largest.cumulative, reading_digits(unit, largest.cumulative or 0))
    message = tr(
        "Of the points read on this day, {point} has moved most: {size}", point=largest.label, size=amount(size, unit)
    )
    return [Slide(message, chart) for chart in site_charts.check_charts(scope, largest)]


def _add_readings(document: Document, scope: Scope, shown: Sequence[Point]) -> None:
    """The day's groups first. One that is no longer read, and has no status, takes a row instead of a table."""
    today = _groups_read_today(scope)
    assessed = {
        assessment.group for assessment in scope.assessments.values() if assessment.status != Status.NOT_ASSESSED
    }
    active_groups = (today | assessed) or {point.group for point in shown}
    active = [point for point in shown if point.group in active_groups]
    active.sort(key=lambda point: point.group not in today)
    for group, points in by_group(point for point in active if point.depth is None).items():
        document.table(replace(status_page.status_table(scope, points), title=group or tr("Points")))

    notes = (status_page.borehole_note(),) if len(shown) < len(scope.assessments) else ()
    depths = status_page.status_table(scope, [point for point in active if point.depth is not None])
    document.table(replace(depths, title=tr("Boreholes"), notes=notes))

    idle = by_group(point for point in shown if point.group not in active_groups)
    largest = [
        max(points, key=lambda point: status_page.movement(scope.assessments[point.id])) for points in idle.values()
    ]
    note = tr("Each is shown by its point with the largest movement. The Excel report lists every point.")
    title = tr("Groups not read on this day and not assessed")
    document.table(replace(status_page.status_table(scope, largest), title=title, notes=(note,)))


def _add_boreholes(document: Document, scope: Scope) -> None:
    today = _groups_read_today(scope)
    surveyed = boreholes(point for point in scope.points.values() if point.group in today)
    if not surveyed or not (scope.wants("profiles") or scope.wants("depths")):
        return
    document.heading(tr("Boreholes read on this day"))
    for group, depths in surveyed.items():
        name = group or tr("Other points")
        document.heading(name, level=2)
        if scope.wants("profiles"):
            charts = profile_charts(scope, alignments(depths))
            document.figures(charts)
            document.worksheet_charts += charts
        if scope.wants("depths"):
            table = status_page.status_table(scope, depths)
            document.table(replace(table, title=tr("{group}: every depth", group=name)))


def daily_sheet(scope: Scope) -> Document:
    document = sections.begin(scope)
    status_page.add_status(document, scope, _opening(scope))
    document.table(event_table(scope.events))
    document.table(status_page.attention_table(scope, brief=False))
    document.table(status_page.unassessed_table(scope, most_names=8))
    sections.add_remarks(document, scope)
    document.heading(tr("Latest readings"))
    _add_readings(document, scope, status_page.shown_points(scope))
    largest = _largest_movement(scope)
    document.slides += largest
    document.worksheet_charts += [slide.exhibit for slide in largest if isinstance(slide.exhibit, Chart)]
    sections.add_alarms(document, scope)
    sections.add_signatures(document, scope)
    add_corrections(document, scope)
    add_sources(document, scope)
    _add_boreholes(document, scope)
    document.slides += sections.closing_slides(scope)
    return document
