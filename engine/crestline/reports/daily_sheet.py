"""The daily sheet: each point's latest reading, change, rate, limits and status, for signing."""

from collections.abc import Sequence
from dataclasses import replace
from statistics import mode

from crestline.i18n import moment, tr
from crestline.monitoring.results import Assessment, Status
from crestline.presentation import site_charts
from crestline.presentation.chart import Chart
from crestline.presentation.formats import amount, fixed, reading_digits, sentences
from crestline.presentation.profiles import alignments
from crestline.presentation.scope import Scope, by_group
from crestline.reports import sections, status_page
from crestline.reports.document import Document, Slide
from crestline.reports.provenance import add_corrections, add_sources
from crestline.site import Point


def _read_today(scope: Scope) -> list[Assessment]:
    return [a for a in scope.assessments.values() if a.time and a.time.date() == scope.period[1]]


def _opening(scope: Scope) -> str:
    day, read = scope.period[1], len(_read_today(scope))
    text = tr("Points read on {date}: {count}.", date=moment(day), count=read)
    return (
        text
        if read == len(scope.assessments)
        else sentences([text, tr("The others show their latest reading before it.")])
    )


def _largest_movement(scope: Scope) -> list[Slide]:
    """Among the day's points of the commonest unit, unless it has a slide already."""
    found = [a for a in _read_today(scope) if a.cumulative is not None]
    if not found:
        return []
    unit = mode(a.unit for a in found)
    largest = max((a for a in found if a.unit == unit), key=lambda a: abs(a.cumulative or 0))
    if largest in status_page.needing_attention(scope)[: sections.MOST_SLIDES]:
        return []
    size = fixed(largest.cumulative, reading_digits(unit, largest.cumulative or 0))
    message = tr(
        "Of the points read on this day, {point} has moved most: {size}", point=largest.label, size=amount(size, unit)
    )
    return [Slide(message, chart) for chart in site_charts.check_charts(scope, largest)]


def _add_readings(document: Document, scope: Scope, shown: Sequence[Point]) -> None:
    """The day's groups first. One that is no longer read, and has no status, takes a row instead of a table."""
    today, found = {a.group for a in _read_today(scope)}, scope.assessments
    current = today | {a.group for a in found.values() if a.status != Status.NOT_ASSESSED}
    kept = sorted((p for p in shown if p.group in current or not current), key=lambda p: p.group not in today)
    for group, points in by_group(point for point in kept if point.depth is None).items():
        document.table(replace(status_page.status_table(scope, points), title=group or tr("Points")))
    notes = (status_page.borehole_note(),) if len(shown) < len(found) else ()
    depths = status_page.status_table(scope, [point for point in kept if point.depth is not None])
    document.table(replace(depths, title=tr("Boreholes"), notes=notes))
    idle = by_group(point for point in shown if current and point.group not in current).values()
    largest = [max(points, key=lambda point: abs(found[point.id].cumulative or 0)) for points in idle]
    note = tr("Each is shown by its point with the largest movement. The Excel report lists every point.")
    title = tr("Groups not read on this day and not assessed")
    document.table(replace(status_page.status_table(scope, largest), title=title, notes=(note,)))


def daily_sheet(scope: Scope) -> Document:
    document, shown = sections.begin(scope), status_page.shown_points(scope)
    status_page.add_status(document, scope, _opening(scope))
    document.table(status_page.attention_table(scope, brief=False))
    document.table(status_page.unassessed_table(scope, 8))
    sections.add_remarks(document, scope)
    document.heading(tr("Latest readings"))
    _add_readings(document, scope, shown)
    largest = _largest_movement(scope)
    document.slides += largest
    sections.add_alarms(document, scope)
    sections.add_signatures(document, scope)
    add_corrections(document, scope)
    add_sources(document, scope)

    document.sheet_charts += [slide.exhibit for slide in largest if isinstance(slide.exhibit, Chart)]
    surveyed = {a.group for a in _read_today(scope)}
    boreholes = by_group(p for p in scope.points.values() if p.depth is not None and p.group in surveyed)
    if boreholes and (scope.wants("profiles") or scope.wants("depths")):
        document.heading(tr("Boreholes read on this day"))
        for group, points in boreholes.items():
            document.heading(group or tr("Other points"), 2)
            charts = site_charts.profile_charts(scope, alignments(points)) if scope.wants("profiles") else []
            document.figures(charts)
            document.sheet_charts += charts
            if scope.wants("depths"):
                table = status_page.status_table(scope, points)
                document.table(replace(table, title=tr("{group}: every depth", group=group or tr("Other points"))))
    document.slides += sections.closing_slides(scope)
    return document
