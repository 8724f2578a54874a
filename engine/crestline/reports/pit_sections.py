"""What a pit's daily and weekly reports and its alarm notice share: the heading, the works and the conclusion."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from crestline.arrays import to_days
from crestline.i18n import tr
from crestline.instruments.registry import specification_named
from crestline.monitoring.boreholes import Instrument, instruments
from crestline.monitoring.results import Status
from crestline.presentation import pit_tables
from crestline.presentation.formats import Cell, listed, sentences, some, span
from crestline.presentation.scope import Scope
from crestline.presentation.site_tables import overview_table
from crestline.presentation.table import Row, Table, columns, facts
from crestline.reports import sections
from crestline.reports.document import Document, Slide, Tiles, Worksheet
from crestline.reports.provenance import source_facts, source_files
from crestline.reports.status_page import headline
from crestline.site import Topic
from crestline.statistics.works import depth_on

MOST_NAMED = 8


def site_instruments(scope: Scope) -> list[Instrument]:
    """Worst first."""
    return instruments(scope.site, scope.assessments.values())


def entered(scope: Scope, topic: Topic) -> str:
    """The diary's entries of the period's last day."""
    return sentences(entry.text for entry in scope.diary(topic) if entry.day == scope.period[1])


def _round_number(scope: Scope) -> int:
    """How many days had a round, up to the period's end."""
    days = [scope.readings(point).times.astype("datetime64[D]") for point in scope.points.values()]
    return len(np.unique(np.concatenate(days)))


def works_text(scope: Scope) -> str:
    """The depth dug in each zone, the latest stage, and what was entered for the day."""
    _, day = scope.period
    site = scope.site
    by_zone = {point.location or point.block or point.group: point for point in scope.points.values()}
    depths = {zone: depth_on(site, point, float(to_days(np.datetime64(day)))) for zone, point in by_zone.items()}
    known = {zone: depth for zone, depth in depths.items() if depth is not None}
    texts = []
    for depth in dict.fromkeys(known.values()):
        zones = [zone for zone, own in known.items() if own == depth]
        text = tr("Dug to {depth} m.", depth=depth)
        texts.append(text if len(zones) == len(depths) else tr("{name}: {value}", name=some(zones, 4), value=text))
    done = {stage.zone: stage for stage in site.stages if stage.note and stage.day <= day and not stage.is_planned}
    texts += [tr("Since {date}: {text}", date=stage.day, text=stage.note) for stage in done.values()]
    return listed([text for text in (sentences(texts), entered(scope, Topic.WORKS)) if text], strong=True)


def _heading_table(scope: Scope, round_number: int) -> Table:
    """Two facts to a row. Those that were not typed are left out."""
    options = scope.options
    pairs: list[tuple[str, Cell]] = [
        (tr("Project"), scope.site.name),
        (tr("Date") if options.kind != "weekly" else tr("Period"), span(*scope.period)),
        (tr("Client"), options.facts.client),
        (tr("Supervisor"), options.facts.supervisor),
        (tr("Contractor"), options.facts.contractor),
        (tr("Monitoring firm"), options.organisation),
        (tr("Report number"), options.number),
        (tr("Round"), round_number),
        (tr("Weather"), entered(scope, Topic.WEATHER) if options.kind != "weekly" else ""),
    ]
    given = list(facts("", pairs).rows)
    given += [("", "")] * (len(given) % 2)
    rows = [(*left, *right) for left, right in zip(given[::2], given[1::2], strict=True)]
    return Table("", columns(name="", value="", second_name="", second_value=""), rows, headed=False)


def _point_values(scope: Scope, every: Sequence[Instrument]) -> Table:
    """For a template's tags: every point, and every borehole by its largest movement."""
    wholes = [one.whole for one in every if one.depths]
    rows: list[Row] = []
    for one in (*scope.assessments.values(), *wholes):
        point = scope.points[one.point_id]
        rows.append((*pit_tables.round_row(point, one), one.time, point.depth, pit_tables.size_limit(one)))
    return Table("", (*pit_tables.round_columns(), *columns(time="", depth="", limit="")), rows)


def begin(scope: Scope, every: Sequence[Instrument], conclusion: str) -> Document:
    """With its heading, and all that its workbook and a template need."""
    document = sections.begin(scope)
    document.head = replace(
        document.head, byline="", subtitle="" if not scope.options.title else document.head.subtitle
    )
    counts = Counter(one.whole.status for one in every)
    round_number = _round_number(scope)
    document.values |= {status.name.lower(): counts[status] for status in Status}
    document.values |= {
        "points": len(every),
        "events": len(scope.events),
        "round": round_number,
        "weather": entered(scope, Topic.WEATHER),
        "works": works_text(scope),
        "inspection": entered(scope, Topic.INSPECTION),
        "conclusion": conclusion,
    }
    document.by_point = _point_values(scope, every)
    heading = _heading_table(scope, round_number)
    document.table(heading, key="facts")
    if works := works_text(scope):
        document.text(tr("{name}: {value}", name=tr("State of the works"), value=works), subject="works")
    rows: list[tuple[str, Cell]] = [(tr("Conclusion"), conclusion), (tr("State of the works"), works)]
    rows += [(tr("Remarks"), scope.options.remarks), *source_facts(scope)]
    document.worksheets.append(Worksheet(tr("Summary"), titles=(), rows=facts("", rows).rows))
    document.slides.append(Slide(headline(counts), Tiles({status: counts[status] for status in Status}), conclusion))
    return document


def names(chosen: Sequence[Instrument]) -> str:
    return some([one.whole.label for one in chosen], MOST_NAMED)


def with_status(chosen: Sequence[Instrument], status: Status) -> list[Instrument]:
    return [one for one in chosen if one.whole.status == status]


def advice(alarmed: Sequence[Instrument]) -> str:
    looks = dict.fromkeys(tr(specification_named(one.whole.instrument).inspection) for one in alarmed)
    return sentences([tr("Tell the engineer in charge today, and read more often."), *looks])


def conclusion_text(scope: Scope, read: Sequence[Instrument], unread: Sequence[Instrument]) -> str:
    """It speaks only for what was read, and names what was not."""
    alarmed = with_status(read, Status.ALARM)
    texts = [tr("In alarm: {names}.", names=names(alarmed)), advice(alarmed)] if alarmed else []
    if watched := with_status(read, Status.WATCH):
        texts.append(tr("Near a limit, and to be watched: {names}.", names=names(watched)))
    if unjudged := with_status(read, Status.NOT_ASSESSED):
        texts.append(tr("Read, but could not be assessed: {names}.", names=names(unjudged)))
    unlimited = [one for one in read if one.whole.limits is None]
    if not read:
        texts.append(tr("Nothing was read."))
    elif len(unlimited) == len(read):
        texts.append(tr("No designer's limits apply."))
    elif unlimited:
        texts.append(tr("No designer's limits apply to {names}.", names=names(unlimited)))
    elif not texts:
        texts.append(tr("Everything that was read is within its limits."))
    if unread:
        texts.append(tr("Not read, so nothing new is known of them: {names}.", names=names(unread)))
    if still := with_status(unread, Status.ALARM):
        texts.append(tr("Of those, in alarm at their last reading: {names}.", names=names(still)))
    return sentences([*texts, *sections.notices(scope)])


def add_conclusion(document: Document, scope: Scope, conclusion: str) -> None:
    document.heading(tr("Conclusion"), key="conclusions")
    document.text(conclusion)
    document.text(scope.options.remarks)


def add_status_sheet(document: Document, scope: Scope) -> None:
    document.worksheet(overview_table(scope.specification, scope.assessments.values()).compact(), tr("Status"))


def add_source_line(document: Document, scope: Scope) -> None:
    text = tr(
        "Source: {files}. Made with {version}.",
        files=listed(source_files(scope), most=3) or tr("Not recorded"),
        version=dict(source_facts(scope))[tr("Version")],
    )
    document.text(text, small=True, subject="source")
