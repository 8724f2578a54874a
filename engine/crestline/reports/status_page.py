"""The state of the site at a glance, which opens the periodic report and the daily sheet."""

from collections import Counter
from collections.abc import Sequence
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


def shown_points(scope: Scope) -> list[Point]:
    """Of each borehole: the depths with the worst status, the largest movement and the fastest rate."""
    found = scope.assessments
    rank = {key: -index for index, key in enumerate(found)}
    return key_points(
        [point for point in scope.points.values() if point.id in found],
        lambda point: rank[point.id],
        lambda point: abs(found[point.id].cumulative or 0),
        lambda point: abs(found[point.id].rate or 0),
    )


def borehole_note() -> str:
    return tr("A borehole is shown by its depths with the worst status, the largest movement and the fastest rate.")


def needing_attention(scope: Scope) -> list[Assessment]:
    """Worst first, a borehole once."""
    found = [a for a in scope.assessments.values() if a.status in ATTENTION]
    rank = {a.point_id: -index for index, a in enumerate(found)}
    return [scope.assessments[p.id] for p in key_points([scope.points[key] for key in rank], lambda p: rank[p.id])]


def why(assessment: Assessment) -> str:
    return sentences([*(finding.text for finding in assessment.findings), assessment.neighbours])


def attention_table(scope: Scope, brief: bool) -> Table:
    found = needing_attention(scope)
    table = overview_table(scope.specification, found)
    table = table.without(
        *(c.key for c in table.columns if c.key not in ("point", "status", "time", "reach", "reason"))
    )
    rows: list[Row] = [
        (*row[:-1], str(a.findings[0].text) if brief else why(a)) for row, a in zip(table.rows, found, strict=True)
    ]
    hidden = sum(a.status in ATTENTION for a in scope.assessments.values()) > len(found)
    notes = (tr("A borehole is listed once, by its worst depth."),) if hidden else ()
    return replace(table, title=tr("Points that need attention"), rows=rows, notes=notes)


def _merged(texts: Sequence[Message]) -> str:
    """Messages of one template as one, with the range of each number in which they differ."""
    values = {}
    for name, _ in texts[0].values:
        found = list(dict.fromkeys(str(dict(text.values)[name]) for text in texts))
        if len(found) > 1 and all(map(str.isdecimal, found)):
            found = [tr("{start} to {end}", start=min(found, key=int), end=max(found, key=int))]
        values[name] = listed(found, 3)
    return tr(texts[0].template, **values)


def unassessed_table(scope: Scope, most_names: int) -> Table:
    """A row for each reason, whatever the numbers in it."""
    alike: dict[object, list[Assessment]] = {}
    for a in scope.assessments.values():
        if a.status == Status.NOT_ASSESSED:
            cause = a.unread and (a.unread.source, a.unread.reason)  # so that each row can name its cells
            alike.setdefault((a.findings[0].text.template, cause), []).append(a)
    rows: list[Row] = [
        (
            listed(scope.names(p for p in scope.points.values() if p.id in ids), most_names),
            len(found),
            _merged([a.findings[0].text for a in found]),
        )
        for found in sorted(alike.values(), key=len, reverse=True)
        if (ids := {a.point_id for a in found})
    ]
    return Table(
        tr("Points that were not assessed"), columns(points=tr("Points"), n=tr("Count"), reason=tr("Reason")), rows
    )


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
    return tr(
        "Of {total} points: {counts}", total=counts.total(), counts=listed([parts[s] for s in Status if counts[s]])
    )


def _basis(scope: Scope) -> str:
    """What the statuses mean, for a reader who has only this page."""
    overview = scope.overview
    limited = sum(assessment.limits is not None for assessment in scope.assessments.values())
    texts = []
    if scope.specification.has_reference and overview and overview.checks.reference_until:
        texts.append(
            tr("Each point is compared with how it behaved up to {date}.", date=overview.checks.reference_until)
        )
    if not limited:
        texts.append(tr("No designer's limits apply."))
    elif limited == len(scope.assessments):
        texts.append(tr("Each point is compared with the designer's limits."))
    else:
        texts.append(tr("The designer's limits apply to {count} of the points.", count=limited))
    return sentences([*texts, tr("Not assessed does not mean normal.")])


def add_status(document: Document, scope: Scope, text: str) -> list[Chart]:
    """The counts, and the slides on what needs attention. Returns the charts of the worst points."""
    counts = Counter(a.status for a in scope.assessments.values())
    tiles, headline = Tiles({status: counts[status] for status in Status}), _headline(counts)
    numbers = ((cell_text(status), counts[status]) for status in Status)
    sections.add_summary(document, scope, tr("{headline}. {text}", headline=headline, text=text), *numbers)
    document.blocks.append(tiles)
    document.text(_basis(scope), small=True)
    document.slides.append(Slide(headline, tiles, text))
    found = needing_attention(scope)
    if len(found) > 1:
        message = tr(
            "{count} points need attention, {point} most of all",
            count=counts[Status.ALARM] + counts[Status.WATCH],
            point=found[0].label,
        )
        document.slides.append(Slide(message, attention_table(scope, brief=True)))
    charts = [(a, chart) for a in found[:20] for chart in check_charts(scope, a)]
    for a, chart in charts[: sections.MOST_SLIDES]:
        message = (
            tr("{point} is in alarm", point=a.label)
            if a.status == Status.ALARM
            else tr("{point} needs watching", point=a.label)
        )
        document.slides.append(Slide(message, chart, why(a)))
    if counts[Status.NOT_ASSESSED]:
        message = tr("Points that could not be assessed: {count}", count=counts[Status.NOT_ASSESSED])
        document.slides.append(Slide(message, unassessed_table(scope, 5)))
    document.sheet(overview_table(scope.specification, scope.assessments.values()).compact(), tr("Status"))
    document.sheet_charts += [chart for _, chart in charts]
    return [chart for _, chart in charts]


def status_table(scope: Scope, points: Sequence[Point]) -> Table:
    """The overview's numbers for these points, as wide as a page allows."""
    table = overview_table(scope.specification, [scope.assessments[p.id] for p in points if p.id in scope.assessments])
    return table.without("group", "reason", "r2", "reach")
