"""The periodic report: a first page to be read alone, then each instrument group."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from crestline.i18n import moment, tr
from crestline.presentation import site_charts
from crestline.presentation.chart import Chart
from crestline.presentation.formats import listed, sentences
from crestline.presentation.profiles import alignments
from crestline.presentation.scope import Scope, by_group
from crestline.presentation.site_tables import characteristic_table, yearly_table
from crestline.presentation.table import Row, Table
from crestline.reports import sections, status_page
from crestline.reports.document import Document, Slide, Worksheet
from crestline.reports.gaps import gap_table
from crestline.reports.layout import fitted
from crestline.reports.provenance import add_corrections, add_sources
from crestline.site import Point, Readings, Role

_FIRST_PAGE = 480.0  # points of it that the tables may fill
_CAPTION = 40  # points that a caption and a note take


@dataclass(frozen=True)
class _ReadingRows:
    series: list[tuple[str, str, Readings]]

    def __iter__(self) -> Iterator[Row]:
        for label, unit, readings in self.series:
            for time, value in zip(readings.times.tolist(), readings.values.tolist(), strict=True):
                yield label, time, value, unit


def _records(values: Table) -> Table:
    """The points beyond their earlier extremes, furthest first as a share of their earlier range."""
    keys = ("maximum", "minimum", "earlier_maximum", "earlier_minimum")
    high, low, top, bottom = np.array([values.cells(key) for key in keys], float)
    with np.errstate(all="ignore"):
        beyond = np.maximum(high - top, bottom - low) / (top - bottom)
    return replace(values, rows=[values.rows[i] for i in np.argsort(-beyond, kind="stable") if values.rows[i][-1]])


def _opening(scope: Scope, records: Table) -> str:
    overview, (start, end) = scope.overview, scope.period
    texts = [tr("Statuses are as of {date}.", date=moment(overview.as_of if overview else end))]
    count = sum(len(scope.readings(point, start)) for point in scope.points.values())
    texts.append(tr("Readings in the period: {count}.", count=count))
    if records.rows:
        names = listed([str(name) for name in records.cells("point")], 4)
        texts.append(
            tr("Points beyond their earlier extremes: {count} ({names}).", count=len(records.rows), names=names)
        )
    if scope.episodes:
        texts.append(tr("{summary}.", summary=sections.episode_summary(scope)))
    return sentences(texts)


def _height(table: Table, rows: int) -> float:
    return _CAPTION + sum(fitted(replace(table, rows=table.rows[:rows]).compact()).heights())


def _add_first_page(document: Document, scope: Scope, gaps: Table) -> list[Table]:
    """Returns, in full, what had to be shortened."""
    pairs = [
        (status_page.attention_table(scope, brief=True), status_page.attention_table(scope, brief=False)),
        (status_page.unassessed_table(scope, 4), status_page.unassessed_table(scope, 60)),
        (gap_table(scope, 4), gaps),
    ]
    pairs = [pair for pair in pairs if pair[0].rows]
    room = _FIRST_PAGE - 45 * bool(document.head.logo) - 20 * bool(document.head.organisation)
    room -= 70 * bool(scope.options.remarks)
    later = []
    for i, (brief, full) in enumerate(pairs):
        reserved = sum(_height(other, 2) for other, _ in pairs[i + 1 :])
        counts = range(min(len(brief.rows), 30), 1, -1)
        count = next((n for n in counts if _height(brief, n) <= room - reserved), 1)
        room -= _height(brief, count)
        more = [tr("{count} more are listed further on.", count=len(brief.rows) - count)] * (count < len(brief.rows))
        document.table(replace(brief, rows=brief.rows[:count], notes=(*brief.notes, *more)))
        later += [full] if brief.rows[:count] != full.rows else []
    if not gaps.rows:
        document.text(tr("There were no data gaps."))
    return later


def _add_group(
    document: Document, scope: Scope, name: str, members: Sequence[Point], shown: Sequence[Point]
) -> list[Chart]:
    document.heading(name)
    if directions := list(dict.fromkeys(point.positive for point in members if point.positive)):
        document.text(tr("Positive direction: {direction}", direction=listed(directions)), small=True)
    if len(shown) < len(members):
        document.text(status_page.borehole_note(), small=True)
    if scope.wants("statuses"):
        document.table(status_page.status_table(scope, shown))
    if scope.wants("characteristic"):
        document.table(characteristic_table(scope.site, shown, *scope.period))
    charts = site_charts.history_charts(scope, shown) if scope.wants("plots") else []
    charts += site_charts.profile_charts(scope, alignments(members)) if scope.wants("profiles") else []
    document.figures(charts)
    return charts


def _add_groups(document: Document, scope: Scope, shown: Sequence[Point]) -> None:
    groups, kept, unread = by_group(scope.points.values()), by_group(shown), []
    for group, members in groups.items():
        name = group or (tr("Other points") if len(groups) > 1 else tr("All points"))
        if any(len(scope.readings(point, scope.period[0])) for point in members):
            document.sheet_charts += _add_group(document, scope, name, members, kept.get(group, []))
        else:
            unread.append(name)
    if unread:
        document.heading(tr("Not read in this period"))
        document.text(listed(unread))


def periodic_report(scope: Scope) -> Document:
    site, (start, end), points = scope.site, scope.period, list(scope.points.values())
    loads = [load for load in site.loads if load.role != Role.OTHER]
    values = characteristic_table(site, points, start, end)
    records = _records(values)
    gaps, document = gap_table(scope, 60), sections.begin(scope)
    charts = status_page.add_status(document, scope, _opening(scope, records))
    later = _add_first_page(document, scope, gaps)
    sections.add_remarks(document, scope)
    document.end_page()
    charts = charts if scope.wants("plots") else []
    if later or charts:
        document.heading(tr("Findings in detail"))
        for table in later:
            document.table(replace(table, title=tr("{title}, in full", title=table.title)))
        document.figures(charts)
    sections.add_alarms(document, scope)
    if loads and (scope.wants("characteristic") or scope.wants("plots")):
        document.heading(tr("Loads"))
        if scope.wants("characteristic"):
            document.table(characteristic_table(site, loads, start, end))
        document.figures(site_charts.load_charts(scope) if scope.wants("plots") else [])
    shown = status_page.shown_points(scope)
    if any(scope.wants(name) for name in ("statuses", "characteristic", "plots", "profiles")):
        _add_groups(document, scope, shown)

    if records.rows and scope.specification.cyclic:  # a pit being dug sets a record every day
        message = tr("Points beyond their earlier extremes: {count}", count=len(records.rows))
        document.slides.append(Slide(message, records.without("n", "mean", "range")))
    if gaps.rows:
        message = tr("The longest data gap lasted {days} days", days=gaps.cells("days")[0])
        document.slides.append(Slide(message, gap_table(scope, 5)))
    if scope.wants("characteristic"):
        document.sheet(characteristic_table(site, [*loads, *points], start, end))
        document.sheet(yearly_table(site, [*loads, *points], end))
    document.sheet(gaps)
    readings = _ReadingRows([(one.label, one.unit, scope.readings(one, start)) for one in (*loads, *points)])
    document.sheets.append(Worksheet(tr("Observed"), (tr("Series"), tr("Date"), tr("Reading"), tr("Unit")), readings))
    forecast = {point.id for point in shown} & {forecast.point_id for forecast in scope.forecasts}
    worst_first = [scope.points[key] for key in scope.assessments if key in forecast]
    sections.add_forecasts(document, scope, shown, worst_first[:12])
    add_corrections(document, scope)
    add_sources(document, scope)
    sections.add_signatures(document, scope)
    document.slides += sections.closing_slides(scope)
    return document
