"""The tags of a user's template, such as {{title}} and {{table:events}}. A tag is only ever looked up, never run."""

import re
import unicodedata
from dataclasses import dataclass, replace
from difflib import get_close_matches

from crestline.errors import CrestlineError
from crestline.i18n import N_, msg, tr
from crestline.presentation.formats import Cell
from crestline.presentation.table import Row, Table, columns
from crestline.reports.document import SIGNATURES, Block, Document, Figure, Heading, Tiles
from crestline.settings.report import Facts

TAG = re.compile(r"[{｛]{2}([^{}｛｝]*)[}｝]{2}")
HALF_TAG = re.compile(r"[{｛]{2}[^\s{}｛｝]*|[^\s{}｛｝]*[}｝]{2}")
VALUES = {
    "title": N_("Title"),
    "site": N_("Site"),
    "organisation": N_("Organisation"),
    "number": N_("Report number"),
    "period": N_("Period"),
    "start": N_("Period starts"),
    "end": N_("Period ends"),
    "year": N_("Year"),
    "month": N_("Month"),
    "date": N_("Issued"),
    "author": N_("Prepared by"),
    "checker": N_("Checked by"),
    "reviewer": N_("Reviewed by"),
    "approver": N_("Approved by"),
    "points": N_("Number of points"),
    "alarm": N_("Number in alarm"),
    "watch": N_("Number to watch"),
    "not_assessed": N_("Number not assessed"),
    "normal": N_("Number that are normal"),
    "events": N_("Number of events"),
    "round": N_("Round"),
    "weather": N_("Weather"),
    "works": N_("State of the works"),
    "inspection": N_("Inspection"),
    "conclusion": N_("Conclusion"),
} | {name: field.title or name for name, field in Facts.model_fields.items()}
POINT_VALUES = {
    "status": N_("Status"),
    "value": N_("Latest reading"),
    "time": N_("Date of the latest reading"),
    "initial": N_("Initial value"),
    "previous": N_("Previous reading"),
    "change": N_("This change"),
    "limit": N_("Limit on size"),
    "depth": N_("Depth (m)"),
    "cumulative": N_("Cumulative"),
    "rate": N_("Rate per day"),
    "unit": N_("Unit"),
    "maximum": N_("Maximum"),
    "maximum_time": N_("Date of the maximum"),
    "minimum": N_("Minimum"),
    "minimum_time": N_("Date of the minimum"),
    "mean": N_("Mean"),
    "range": N_("Range"),
}
_SECTIONS = {
    "summary": N_("Summary"),
    "project": N_("The project"),
    "system": N_("The monitoring system"),
    "loads": N_("Loads"),
    "items": N_("The chapters on the monitoring items"),
    "boreholes": N_("A page for each borehole"),
    "changes": N_("What changed"),
    "events": N_("Events"),
    "alarms": N_("Alarm history"),
    "inspections": N_("Inspections"),
    "conclusions": N_("Conclusions and recommendations"),
    "forecast": N_("Forecast"),
    "corrections": N_("Exclusions, resets and log"),
    "sources": N_("Sources and settings"),
    SIGNATURES: N_("Signatures"),
}
BLOCKS = {
    "report": {"": N_("Every section that no other tag places")},
    "contents": {"": N_("Contents")},
    "section": _SECTIONS,
    "text": _SECTIONS,
    "table": {
        "statuses": N_("How many points have each status"),
        "facts": N_("Project facts"),
        "summary": N_("Summary by monitoring item"),
        "readings": N_("The day's readings"),
        "outlook": N_("May reach the limit"),
        "system": N_("The monitoring system"),
        "register": N_("Instrument register"),
        "loads": N_("Loads"),
        "characteristic": N_("Characteristic values"),
        "records": N_("Records"),
        "models": N_("Statistical models and ageing"),
        "changes": N_("What changed"),
        "events": N_("Events"),
        "unassessed": N_("Points that were not assessed"),
        "alarms": N_("Alarm history"),
        "inspections": N_("Inspections"),
        SIGNATURES: N_("Signatures"),
    },
    "figure": {
        "site": N_("The site"),
        "loads": N_("Loads"),
        "histories": N_("History plots"),
        "profiles": N_("Profiles"),
        "models": N_("Stepwise regression"),
        "events": N_("Events"),
    },
}
_PREFIXES = {
    "section": N_("Section: {name}"),
    "text": N_("Section without its heading: {name}"),
    "table": N_("Table: {name}"),
    "figure": N_("Figure: {name}"),
}


@dataclass(frozen=True)
class Tag:
    written: str
    kind: str  # "value", "point", "row", or a key of BLOCKS
    name: str
    point: str = ""

    @property
    def is_block(self) -> bool:
        return self.kind in BLOCKS


def tag_table() -> Table:
    meanings = {name: tr(label) for name, label in VALUES.items()}
    for name, label in POINT_VALUES.items():
        meanings[f"point:NAME:{name}"] = tr("Of the point NAME: {name}", name=tr(label))
    meanings["row:value"] = tr("In a workbook: any of those, of the point that is named to the left in the same row")
    for kind, labels in BLOCKS.items():
        for name, label in labels.items():
            meanings[f"{kind}:{name}".rstrip(":")] = tr(_PREFIXES.get(kind, "{name}"), name=tr(label))
    rows: list[Row] = [(f"{{{{{tag}}}}}", meaning) for tag, meaning in meanings.items()]
    return Table("", columns(tag=tr("Tag"), meaning=tr("Stands for")), rows)


def parsed(written: str, place: object) -> Tag:
    """`written` is a match of TAG, in any case and with full-width letters or not."""
    first, *others = (part.strip() for part in re.split("[:：]", written[2:-2]))
    kind = unicodedata.normalize("NFKC", first).casefold()
    name = unicodedata.normalize("NFKC", others[-1]).casefold() if others else ""
    if not others and kind in VALUES:
        return Tag(written, "value", kind)
    if kind == "point" and len(others) > 1 and name in POINT_VALUES:
        return Tag(written, kind, name, point=":".join(others[:-1]))
    if kind == "row" and len(others) == 1 and name in POINT_VALUES:
        return Tag(written, kind, name)
    if len(others) < 2 and name in BLOCKS.get(kind, ()):
        return Tag(written, kind, name)
    text = msg("{place} has the tag {tag}, which is not known.", place=place, tag=written)
    known = {str(tag)[2:-2]: tag for tag in tag_table().cells("tag")}
    for near in get_close_matches(written[2:-2].strip().casefold(), known, n=1):
        text = msg("{problem} Did you mean {tag}?", problem=text, tag=known[near])
    raise CrestlineError(text)


def tags_in(text: str, place: object) -> list[Tag]:
    if half := HALF_TAG.search(TAG.sub(" ", text)):
        raise CrestlineError(msg("{place} has {tag}, which lacks the braces at one end.", place=place, tag=half[0]))
    return [parsed(match[0], place) for match in TAG.finditer(text)]


def value_of(tag: Tag, document: Document, place: object) -> Cell:
    """None for one that this report does not have."""
    if tag.kind == "value":
        return document.values.get(tag.name)
    table = document.by_point
    row = next((row for row in (table.rows if table else ()) if row[0] == tag.point), None)
    if table is None or row is None:
        text = msg("{place} has the tag {tag}, but this report has no such point.", place=place, tag=tag.written)
        raise CrestlineError(text)
    return next((cell for column, cell in zip(table.columns, row, strict=True) if column.key == tag.name), None)


def section_keys(document: Document) -> list[str]:
    """For each block, the key of the chapter that it stands in."""
    keys = []
    key = ""
    for block in document.blocks:
        if isinstance(block, Heading) and block.level == 1:
            key = block.key
        keys.append(key)
    return keys


def blocks_of(tag: Tag, document: Document, tags: list[Tag]) -> list[Block]:
    """{{report}} stands for every section that none of the `tags` places."""
    if tag.kind == "figure":
        return [block for block in document.blocks if isinstance(block, Figure) and block.key == tag.name]
    if (tag.kind, tag.name) == ("table", "statuses"):
        return [block for block in document.blocks if isinstance(block, Tiles)]
    if tag.kind == "table":
        return [block for block in document.blocks if isinstance(block, Table) and block.key == tag.name]
    placed = {other.name for other in tags if other.kind in ("section", "text") or other.name == SIGNATURES}
    keyed = zip(document.blocks, section_keys(document), strict=True)
    blocks = [block for block, key in keyed if (key not in placed if tag.kind == "report" else key and key == tag.name)]
    if not blocks or not isinstance(blocks[0], Heading):
        return blocks
    is_one_chapter = sum(isinstance(block, Heading) and block.level == 1 for block in blocks) == 1
    return blocks[1:] if tag.kind == "text" and is_one_chapter else [replace(blocks[0], new_page=False), *blocks[1:]]
