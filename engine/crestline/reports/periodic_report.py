"""The periodic report: a first page to be read alone, then each instrument group."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from crestline.i18n import moment, tr
from crestline.presentation import site_charts
from crestline.presentation.events import brief_event_table
from crestline.presentation.formats import listed, sentences
from crestline.presentation.profile_charts import profile_charts
from crestline.presentation.profiles import alignments
from crestline.presentation.scope import Scope, by_group
from crestline.presentation.site_tables import characteristic_table, yearly_table
from crestline.presentation.table import Table
from crestline.reports import sections, status_page
from crestline.reports.document import Document, ReadingRows, Slide, Worksheet
from crestline.reports.gaps import gap_table
from crestline.reports.layout import MOST_NAMES, fitted
from crestline.reports.provenance import add_corrections, add_sources
from crestline.site import Point

# Heights on the first page, in points.
_TABLE_ROOM = 480.0  # that its tables may fill, less the next three where they are present
_LOGO_HEIGHT = 45
_ORGANISATION_HEIGHT = 20
_REMARKS_HEIGHT = 70
_CAPTION_HEIGHT = 40  # with a note

_MOST_FIRST_PAGE_ROWS = 30  # of one table
_FIRST_PAGE_NAMES = 4  # in one list
_MOST_FORECAST_CHARTS = 12


def _new_extremes(values: Table) -> Table:
    """The points beyond their earlier extremes, furthest first as a share of their earlier range."""
    keys = ("maximum", "minimum", "earlier_maximum", "earlier_minimum")
    high, low, earlier_high, earlier_low = np.array([values.cells(key) for key in keys], float)
    with np.errstate(all="ignore"):
        beyond = np.maximum(high - earlier_high, earlier_low - low) / (earlier_high - earlier_low)
    is_new = values.cells("record")
    return replace(values, rows=[values.rows[index] for index in np.argsort(-beyond, kind="stable") if is_new[index]])


def _opening(scope: Scope, extremes: Table) -> str:
    start, end = scope.period
    as_of = scope.overview.as_of if scope.overview else end
    texts = [tr("Statuses are as of {date}.", date=moment(as_of))]
    count = sum(len(scope.readings(point, start)) for point in scope.points.values())
    texts.append(tr("Readings in the period: {count}.", count=count))
    if extremes.rows:
        names = listed([str(name) for name in extremes.cells("point")], _FIRST_PAGE_NAMES)
        texts.append(
            tr("Points beyond their earlier extremes: {count} ({names}).", count=len(extremes.rows), names=names)
        )
    if scope.episodes:
        texts.append(tr("{summary}.", summary=sections.episode_summary(scope)))
    return sentences(texts)


def _height(table: Table, n_rows: int) -> float:
    first_rows = replace(table, rows=table.rows[:n_rows]).compact()
    return _CAPTION_HEIGHT + sum(fitted(first_rows).heights())


def _rows_that_fit(table: Table, room: float) -> int:
    """At least one."""
    n_rows = min(len(table.rows), _MOST_FIRST_PAGE_ROWS)
    while n_rows > 1 and _height(table, n_rows) > room:
        n_rows -= 1
    return n_rows


def _first_page_room(document: Document, scope: Scope) -> float:
    room = _TABLE_ROOM
    if document.head.logo:
        room -= _LOGO_HEIGHT
    if document.head.organisation:
        room -= _ORGANISATION_HEIGHT
    if scope.options.remarks:
        room -= _REMARKS_HEIGHT
    return room


def _add_first_page(document: Document, scope: Scope, gaps: Table) -> list[Table]:
    """Returns, in full, what had to be shortened and is not told in full later anyway."""
    versions: list[tuple[Table, Table | None]] = [
        (brief_event_table(scope.events), None),
        (status_page.attention_table(scope, brief=True), None),
        (status_page.unassessed_table(scope, _FIRST_PAGE_NAMES), status_page.unassessed_table(scope, MOST_NAMES)),
        (gap_table(scope, _FIRST_PAGE_NAMES), gaps),
    ]
    versions = [(brief, full) for brief, full in versions if brief.rows]
    room = _first_page_room(document, scope)
    shortened = []
    for index, (brief, full) in enumerate(versions):
        reserved = sum(_height(later, n_rows=2) for later, _ in versions[index + 1 :])
        n_rows = _rows_that_fit(brief, room - reserved)
        room -= _height(brief, n_rows)
        notes = brief.notes
        if n_rows < len(brief.rows):
            notes += (tr("{count} more are listed further on.", count=len(brief.rows) - n_rows),)
        document.table(replace(brief, rows=brief.rows[:n_rows], notes=notes))
        if full and brief.rows[:n_rows] != full.rows:
            shortened.append(full)
    if not gaps.rows:
        document.text(tr("There were no data gaps."))
    return shortened


def _add_findings(document: Document, scope: Scope, shortened: list[Table]) -> None:
    attention = status_page.attention_table(scope, brief=False)
    if attention.rows or shortened:
        document.heading(tr("Findings in detail"))
        document.table(attention)
        for table in shortened:
            document.table(replace(table, title=tr("{title}, in full", title=table.title)))
        if scope.wants("plots"):
            document.figures(status_page.point_charts(scope))


def _add_loads(document: Document, scope: Scope) -> None:
    if scope.loads and (scope.wants("characteristic") or scope.wants("plots")):
        document.heading(tr("Loads"), key="loads")
        if scope.wants("characteristic"):
            document.table(characteristic_table(scope.site, scope.loads, *scope.period), key="loads")
        if scope.wants("plots"):
            document.figures(site_charts.load_charts(scope), key="loads")


def _add_group(document: Document, scope: Scope, name: str, members: Sequence[Point], shown: Sequence[Point]) -> None:
    document.heading(name, key="items")
    if directions := list(dict.fromkeys(point.positive for point in members if point.positive)):
        document.text(tr("Positive direction: {direction}", direction=listed(directions)), small=True)
    if len(shown) < len(members):
        document.text(status_page.borehole_note(), small=True)
    if scope.wants("statuses"):
        document.table(status_page.status_table(scope, shown))
    if scope.wants("characteristic"):
        document.table(characteristic_table(scope.site, shown, *scope.period), key="characteristic")
    histories = site_charts.history_charts(scope, shown) if scope.wants("plots") else []
    profiles = profile_charts(scope, alignments(members)) if scope.wants("profiles") else []
    document.figures(histories, key="histories")
    document.figures(profiles, key="profiles")
    document.worksheet_charts += histories + profiles


def _add_groups(document: Document, scope: Scope, shown: Sequence[Point]) -> None:
    start, _ = scope.period
    groups = by_group(scope.points.values())
    shown_by_group = by_group(shown)
    unread = []
    for group, members in groups.items():
        name = group or (tr("Other points") if len(groups) > 1 else tr("All points"))
        if any(len(scope.readings(point, start)) for point in members):
            _add_group(document, scope, name, members, shown_by_group.get(group, []))
        else:
            unread.append(name)
    if unread:
        document.heading(tr("Not read in this period"))
        document.text(listed(unread))


def _add_slides(document: Document, scope: Scope, extremes: Table, gaps: Table) -> None:
    if extremes.rows and scope.specification.cyclic:  # a pit being dug sets a record every day
        message = tr("Points beyond their earlier extremes: {count}", count=len(extremes.rows))
        document.slides.append(Slide(message, extremes.without("n", "mean", "range")))
    if gaps.rows:
        message = tr("The longest data gap lasted {days} days", days=gaps.cells("days")[0])
        document.slides.append(Slide(message, gap_table(scope, most_names=5)))


def add_reading_sheets(document: Document, scope: Scope, with_values: bool) -> None:
    start, end = scope.period
    all_series = [*scope.loads, *scope.points.values()]
    if with_values:
        document.worksheet(characteristic_table(scope.site, all_series, start, end))
        document.worksheet(yearly_table(scope.site, all_series, end))
    readings = ReadingRows([(series.label, series.unit, scope.readings(series, start)) for series in all_series])
    titles = (tr("Series"), tr("Date"), tr("Reading"), tr("Unit"))
    document.worksheets.append(Worksheet(tr("Observed"), titles, readings))


def add_forecasts(document: Document, scope: Scope, shown: Sequence[Point]) -> None:
    forecast_ids = {point.id for point in shown} & {forecast.point_id for forecast in scope.forecasts}
    worst_first = [scope.points[point_id] for point_id in scope.assessments if point_id in forecast_ids]
    sections.add_forecasts(document, scope, shown, drawn=worst_first[:_MOST_FORECAST_CHARTS])


def periodic_report(scope: Scope) -> Document:
    extremes = _new_extremes(characteristic_table(scope.site, list(scope.points.values()), *scope.period))
    gaps = gap_table(scope, MOST_NAMES)
    shown = status_page.shown_points(scope)
    document = sections.begin(scope)
    status_page.add_status(document, scope, _opening(scope, extremes))
    shortened = _add_first_page(document, scope, gaps)
    sections.add_remarks(document, scope)
    document.end_page()
    status_page.add_events(document, scope)
    _add_findings(document, scope, shortened)
    sections.add_alarms(document, scope)
    _add_loads(document, scope)
    if any(scope.wants(name) for name in ("statuses", "characteristic", "plots", "profiles")):
        _add_groups(document, scope, shown)
    _add_slides(document, scope, extremes, gaps)
    document.worksheet(gaps)
    add_reading_sheets(document, scope, with_values=scope.wants("characteristic"))
    add_forecasts(document, scope, shown)
    add_corrections(document, scope)
    add_sources(document, scope)
    sections.add_signatures(document, scope)
    document.slides += sections.closing_slides(scope)
    return document
