"""The state of the site at a glance, which opens the periodic report and the daily sheet."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace

from crestline.i18n import Message, tr, written
from crestline.monitoring.results import Assessment, Event, Status
from crestline.presentation.chart import Chart
from crestline.presentation.events import brief_event_table, event_charts, event_table
from crestline.presentation.formats import cell_text, drift_period, fixed, listed, sentences
from crestline.presentation.scope import Scope, key_points
from crestline.presentation.site_charts import check_charts
from crestline.presentation.site_layout import layout_of
from crestline.presentation.site_picture import site_chart
from crestline.presentation.site_tables import chance_titles, characteristic_table, estimate_table, overview_table
from crestline.presentation.table import Row, Table, columns
from crestline.reports import sections
from crestline.reports.document import Document, Slide, Tiles
from crestline.site import Point

ATTENTION = (Status.ALARM, Status.WATCH)
_MOST_CHARTS = 20  # of the worst points


def movement(assessment: Assessment) -> float:
    return abs(assessment.cumulative or 0)


def _severity(scope: Scope) -> Callable[[Point], float]:
    """A measure that is largest for the point whose status is worst."""
    places = {point_id: place for place, point_id in enumerate(scope.assessments)}
    return lambda point: -places[point.id]


def shown_points(scope: Scope) -> list[Point]:
    """Of each borehole: the depths with the worst status, the largest movement and the fastest rate."""
    assessments = scope.assessments
    return key_points(
        [point for point in scope.points.values() if point.id in assessments],
        _severity(scope),
        lambda point: movement(assessments[point.id]),
        lambda point: abs(assessments[point.id].rate or 0),
    )


def borehole_note() -> str:
    return tr("A borehole is shown by its depths with the worst status, the largest movement and the fastest rate.")


def needing_attention(scope: Scope) -> list[Assessment]:
    """Worst first, a borehole once."""
    points = [scope.points[key] for key, assessment in scope.assessments.items() if assessment.status in ATTENTION]
    return [scope.assessments[point.id] for point in key_points(points, _severity(scope))]


def why(assessment: Assessment) -> str:
    return sentences([*assessment.texts, assessment.neighbours])


def outside_events(scope: Scope) -> list[Assessment]:
    """The points that need attention, but belong to no event."""
    return [assessment for assessment in needing_attention(scope) if not assessment.event]


def attention_table(scope: Scope, brief: bool) -> Table:
    """The brief one follows a table of events, and leaves their points out."""
    assessments = outside_events(scope) if brief else needing_attention(scope)
    table = overview_table(scope.specification, assessments).only("point", "status", "event", "time", "reach", "reason")
    rows: list[Row] = []
    for (*cells, _), assessment in zip(table.rows, assessments, strict=True):
        reason = str(assessment.findings[0].text) if brief else why(assessment)
        rows.append((*cells, reason))
    n_in_all = sum(assessment.status in ATTENTION for assessment in scope.assessments.values())
    notes = (
        (tr("A borehole is listed once, by its worst depth."),)
        if rows and n_in_all > len(needing_attention(scope))
        else ()
    )
    title = tr("Other points that need attention") if brief and scope.events else tr("Points that need attention")
    return replace(table, title=title, rows=rows, notes=notes)


def _merged(texts: Sequence[Message]) -> str:
    """Messages of one template as one, with the range of each number in which they differ."""
    values = {}
    for name, _ in texts[0].values:
        each = [written(dict(text.values)[name]) for text in texts]
        distinct = list(dict.fromkeys(each))
        if len(distinct) > 1 and all(value.isdecimal() for value in distinct):
            values[name] = tr("{start} to {end}", start=min(distinct, key=int), end=max(distinct, key=int))
        else:
            values[name] = listed(distinct, most=3)
    return tr(texts[0].template, **values)


def unassessed_table(scope: Scope, most_names: int) -> Table:
    """A row for each reason, whatever the numbers in it."""
    by_reason: dict[object, list[Assessment]] = {}
    for assessment in scope.assessments.values():
        if assessment.status == Status.NOT_ASSESSED:
            unread = assessment.unread
            cause = (unread.source, unread.reason) if unread else None  # so that each row can name its cells
            by_reason.setdefault((assessment.findings[0].text.template, cause), []).append(assessment)
    rows: list[Row] = []
    for alike in sorted(by_reason.values(), key=len, reverse=True):
        ids = {assessment.point_id for assessment in alike}
        names = scope.names(point for point in scope.points.values() if point.id in ids)
        reason = _merged([assessment.findings[0].text for assessment in alike])
        rows.append((listed(names, most_names), len(alike), reason))
    heads = columns(points=tr("Points"), n=tr("Number of points"), reason=tr("Reason"))
    return Table(tr("Points that were not assessed"), heads, rows)


def headline(counts: Counter[Status]) -> str:
    if counts[Status.NORMAL] == counts.total():
        return tr("Every point is normal")
    if counts[Status.NOT_ASSESSED] == counts.total():
        return tr("No point could be assessed")
    parts = {
        Status.ALARM: tr("{count} in alarm", count=counts[Status.ALARM]),
        Status.WATCH: tr("{count} to watch", count=counts[Status.WATCH]),
        Status.NOT_ASSESSED: tr("{count} not assessed", count=counts[Status.NOT_ASSESSED]),
        Status.NORMAL: tr("{count} normal", count=counts[Status.NORMAL]),
    }
    present = [parts[status] for status in Status if counts[status]]
    return tr("Of {total} points: {counts}", total=counts.total(), counts=listed(present))


def _basis(scope: Scope) -> str:
    """What the statuses mean, for a reader who has only this page."""
    reference_until = scope.overview.checks.reference_until if scope.overview else None
    limited = sum(assessment.limits is not None for assessment in scope.assessments.values())
    texts = []
    if scope.specification.has_reference and reference_until:
        texts.append(tr("Each point is compared with how it behaved up to {date}.", date=reference_until))
    if scope.specification.has_reference and scope.overview and (own := scope.overview.checks.references):
        texts.append(tr("With their own period: {names}.", names=listed(list(own), most=4)))
    if not limited:
        texts.append(tr("No designer's limits apply."))
    elif limited == len(scope.assessments):
        texts.append(tr("Each point is compared with the designer's limits."))
    else:
        texts.append(tr("The designer's limits apply to {count} of the points.", count=limited))
    return sentences([*texts, tr("Not assessed does not mean normal.")])


def _point_slide(assessment: Assessment, chart: Chart) -> Slide:
    if assessment.status == Status.ALARM:
        message = tr("{point} is in alarm", point=assessment.label)
    else:
        message = tr("{point} needs watching", point=assessment.label)
    return Slide(message, chart, why(assessment))


def event_slide(event: Event, chart: Chart | None) -> Slide:
    return Slide(f"{event.id}  {event.what[0]}", chart, sentences(event.sentences[1:]))


def _add_attention_slides(document: Document, scope: Scope) -> None:
    if len(scope.events) > 1:
        message = tr("Events that need attention: {count}", count=len(scope.events))
        document.slides.append(Slide(message, brief_event_table(scope.events)))
    for event in scope.events[: sections.MOST_SLIDES]:
        charts = event_charts(scope, event)
        document.slides += [event_slide(event, chart) for chart in charts[:1]]
        document.slides += [Slide(chart.title, chart) for chart in charts[1:]]
    others = outside_events(scope)
    if len(others) > 1:
        table = attention_table(scope, brief=True)
        document.slides.append(Slide(tr("{name}: {value}", name=table.title, value=len(others)), table))
    for assessment in others[: max(sections.MOST_SLIDES - len(scope.events), 0)]:
        document.slides += [_point_slide(assessment, chart) for chart in check_charts(scope, assessment)]


def point_charts(scope: Scope) -> list[Chart]:
    """Of the worst points."""
    return [
        chart for assessment in needing_attention(scope)[:_MOST_CHARTS] for chart in check_charts(scope, assessment)
    ]


def _point_values(scope: Scope) -> Table:
    """For a template's tags."""
    values = characteristic_table(scope.site, [scope.points[key] for key in scope.assessments], *scope.period)
    rows: list[Row] = []
    for row, one in zip(values.rows, scope.assessments.values(), strict=True):
        latest = (fixed(number, one.decimals) for number in (one.value, one.change, one.cumulative))
        rows.append((*row, one.status, one.time, *latest, fixed(one.rate, max(one.decimals, 2))))
    return Table("", (*values.columns, *columns(status="", time="", value="", change="", cumulative="", rate="")), rows)


def add_status(document: Document, scope: Scope, text: str) -> None:
    """The counts, and the slides and worksheets on what needs attention."""
    counts = Counter(assessment.status for assessment in scope.assessments.values())
    tiles = Tiles({status: counts[status] for status in Status})
    opening = headline(counts)
    if scope.events:
        text = sentences([tr("Events: {count}.", count=len(scope.events)), text])
    numbers = ((cell_text(status), counts[status]) for status in Status)
    sections.add_summary(document, scope, tr("{headline}. {text}", headline=opening, text=text), *numbers)
    document.values |= {status.name.lower(): counts[status] for status in Status} | {"events": len(scope.events)}
    document.by_point = _point_values(scope)
    document.blocks.append(tiles)
    document.text(_basis(scope), small=True)
    document.slides.append(Slide(opening, tiles, text))
    document.slides.append(Slide(tr("The site"), site_picture(scope)))
    _add_attention_slides(document, scope)
    if counts[Status.NOT_ASSESSED]:
        message = tr("Points that could not be assessed: {count}", count=counts[Status.NOT_ASSESSED])
        document.slides.append(Slide(message, unassessed_table(scope, most_names=5)))
    document.worksheet(event_table(scope.events))
    document.worksheet(overview_table(scope.specification, scope.assessments.values()).compact(), tr("Status"))
    document.worksheet(estimate_table(scope.assessments.values()), tr("Estimates"))
    document.worksheet_charts += point_charts(scope)


def site_picture(scope: Scope) -> Chart:
    site = replace(scope.site, points=tuple(scope.points.values()))
    return site_chart(site, layout_of(site), scope.overview)


def event_subject(event: Event) -> str:
    """What tells it from the others when their order changes."""
    return f"{event.kind} {min(event.point_ids)}"


def add_event(document: Document, scope: Scope, event: Event, named: bool = False) -> None:
    """In its own words, over its figures."""
    charts = event_charts(scope, event) if scope.wants("plots") and event in scope.events[:_MOST_CHARTS] else []
    text = sentences(event.sentences)
    text = tr("Event {event}: {points}", event=event.id, points=text) if named else text
    document.text(text, leads=bool(charts), subject=event_subject(event))
    document.figures(charts, key="events")


def add_events(document: Document, scope: Scope) -> None:
    """The picture of the site, and then each event."""
    if scope.events or scope.wants("plots"):
        document.heading(tr("Events") if scope.events else tr("The site"), key="events")
    if scope.wants("plots"):
        document.figures([site_picture(scope)], key="site")
    for event in scope.events:
        document.heading(tr("Event {event}: {status}", event=event.id, status=cell_text(event.status)), level=2)
        add_event(document, scope, event)


def status_table(scope: Scope, points: Sequence[Point]) -> Table:
    """The overview's numbers for these points, as wide as a page allows."""
    assessments = [scope.assessments[point.id] for point in points if point.id in scope.assessments]
    table = overview_table(scope.specification, assessments)
    drifts = [assessment.drift for assessment in assessments if assessment.drift]
    if periods := sorted(set(map(drift_period, drifts))):
        if len(periods) == 1:
            note = tr("The drift is that of {period}.", period=periods[0])
        else:
            note = tr("Each drift is that of the year up to the point's latest reading with known loads.")
        table = replace(table, notes=(note,))
    return table.without("group", "reason", "r2", "reach", *chance_titles(), "from_neighbours", "drift_period", "event")
