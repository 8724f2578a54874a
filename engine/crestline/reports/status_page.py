"""The state of the site at a glance, which opens the periodic report and the daily sheet."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace

from crestline.i18n import Message, tr
from crestline.monitoring.results import Assessment, Status
from crestline.presentation.chart import Chart
from crestline.presentation.formats import cell_text, listed, sentences
from crestline.presentation.scope import Scope, key_points
from crestline.presentation.site_charts import check_charts
from crestline.presentation.site_tables import overview_table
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
    findings = [finding.text for finding in assessment.findings]
    return sentences([*findings, assessment.neighbours])


def attention_table(scope: Scope, brief: bool) -> Table:
    assessments = needing_attention(scope)
    table = overview_table(scope.specification, assessments)
    kept = ("point", "status", "time", "reach", "reason")
    table = table.without(*(column.key for column in table.columns if column.key not in kept))
    rows: list[Row] = []
    for (*cells, _), assessment in zip(table.rows, assessments, strict=True):
        reason = str(assessment.findings[0].text) if brief else why(assessment)
        rows.append((*cells, reason))
    n_in_all = sum(assessment.status in ATTENTION for assessment in scope.assessments.values())
    notes = (tr("A borehole is listed once, by its worst depth."),) if n_in_all > len(rows) else ()
    return replace(table, title=tr("Points that need attention"), rows=rows, notes=notes)


def _merged(texts: Sequence[Message]) -> str:
    """Messages of one template as one, with the range of each number in which they differ."""
    values = {}
    for name, _ in texts[0].values:
        each = [str(dict(text.values)[name]) for text in texts]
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
    heads = columns(points=tr("Points"), n=tr("Count"), reason=tr("Reason"))
    return Table(tr("Points that were not assessed"), heads, rows)


def _headline(counts: Counter[Status]) -> str:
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


def add_status(document: Document, scope: Scope, text: str) -> list[Chart]:
    """The counts, and the slides on what needs attention. Returns the charts of the worst points."""
    counts = Counter(assessment.status for assessment in scope.assessments.values())
    tiles = Tiles({status: counts[status] for status in Status})
    headline = _headline(counts)
    numbers = ((cell_text(status), counts[status]) for status in Status)
    sections.add_summary(document, scope, tr("{headline}. {text}", headline=headline, text=text), *numbers)
    document.blocks.append(tiles)
    document.text(_basis(scope), small=True)
    document.slides.append(Slide(headline, tiles, text))
    worst_first = needing_attention(scope)
    if len(worst_first) > 1:
        message = tr(
            "{count} points need attention, {point} most of all",
            count=counts[Status.ALARM] + counts[Status.WATCH],
            point=worst_first[0].label,
        )
        document.slides.append(Slide(message, attention_table(scope, brief=True)))
    charts = []
    for assessment in worst_first[:_MOST_CHARTS]:
        for chart in check_charts(scope, assessment):
            charts.append(chart)
            if len(charts) <= sections.MOST_SLIDES:
                document.slides.append(_point_slide(assessment, chart))
    if counts[Status.NOT_ASSESSED]:
        message = tr("Points that could not be assessed: {count}", count=counts[Status.NOT_ASSESSED])
        document.slides.append(Slide(message, unassessed_table(scope, most_names=5)))
    document.worksheet(overview_table(scope.specification, scope.assessments.values()).compact(), tr("Status"))
    document.worksheet_charts += charts
    return charts


def status_table(scope: Scope, points: Sequence[Point]) -> Table:
    """The overview's numbers for these points, as wide as a page allows."""
    assessments = [scope.assessments[point.id] for point in points if point.id in scope.assessments]
    return overview_table(scope.specification, assessments).without("group", "reason", "r2", "reach")
