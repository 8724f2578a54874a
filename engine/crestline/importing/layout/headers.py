"""What the rows above a table say: of the table as a whole, and of each column."""

import re
from dataclasses import dataclass, field, replace

from crestline.importing import vocabulary, words
from crestline.importing.account import Account
from crestline.importing.grid import BLANK, DATE, NUMBER
from crestline.importing.layout.facts import labelled, metres, stated_facts
from crestline.importing.layout.header_rows import HeaderRow, RowKind, RowTexts, header_rows
from crestline.importing.layout.table import SheetTable
from crestline.importing.result import Fate
from crestline.importing.spelling import normal
from crestline.site import Role

_INSTRUMENT = re.compile(r"[A-Za-z]{1,5}-?\d[\dA-Za-z-]{0,6}")  # a title that is only an instrument's code


@dataclass(frozen=True)
class ColumnHeading:
    parts: tuple[str, ...] = ()  # from top to bottom, without units
    facts: dict[str, str] = field(default_factory=dict)  # by the keys of `words.ATTRIBUTES`

    @property
    def unit(self) -> str:
        return self.facts.get("unit", "")

    def with_facts(self, facts: dict[str, str]) -> "ColumnHeading":
        return ColumnHeading(self.parts, self.facts | facts)

    def with_part(self, text: str, in_main_row: bool) -> "ColumnHeading":
        """With the text of a further row: a unit, a name, or a name and its unit."""
        alone = normal(text).strip("()[]")
        if (
            words.UNIT.fullmatch(alone)
            and text not in ("H", "D", "N")
            and (self.parts or self.facts or not in_main_row)
        ):
            return self.with_facts({"unit": words.standard_unit(alone)})
        name, unit = words.split_unit(text)
        ignored = words.IGNORED.fullmatch(text.lower()) and (self.parts or text.startswith("Unnamed"))
        parts = (*self.parts, name) if name and not ignored and name not in self.parts else self.parts
        return ColumnHeading(parts, self.facts | {"unit": unit} if unit else self.facts)


Headings = dict[int, ColumnHeading]  # by column


@dataclass(frozen=True, eq=False)
class Header:
    headings: Headings
    facts: dict[str, str]  # from titles and "key: value" cells; also `start`
    title: str  # the nearest title
    context: str  # all titles and notes, bare
    heading_rows: tuple[int, ...]
    account: Account


def read_header(table: SheetTable) -> Header:
    rows, preamble = header_rows(table)
    titles = [list(row.written.values()) for row in rows if row.kind == RowKind.TITLE]
    lone = [texts[0] for texts in titles if len(texts) == 1 and ":" not in normal(texts[0])]
    title = lone[-1] if lone else ""
    facts = _banner_unit(rows) | stated_facts([*preamble, *titles])
    if _INSTRUMENT.fullmatch(title) and not words.CODE.fullmatch(words.bare(table.sheet.source.sheet)):
        facts.setdefault("name", title)
    return Header(
        headings=_headings(table, rows),
        facts=facts,
        title=title,
        context=" ".join(words.bare(" ".join(texts)) for texts in (*titles, *preamble)),
        heading_rows=tuple(row.index for row in rows if row.kind in (RowKind.HEADINGS, RowKind.FACTS)),
        account=_account(table, rows),
    )


def _banner_unit(rows: list[HeaderRow]) -> dict[str, str]:
    """From a banner such as 周边位移(mm) above the main row, with other headings beside it."""
    main = next((row.index for row in rows if row.is_main), -1)
    units = [words.split_unit(row.label)[1] for row in rows if row.index < main and not words.attribute(row.label)]
    return next(({"unit": unit} for unit in units if unit), {})


def _account(table: SheetTable, rows: list[HeaderRow]) -> Account:
    sheet = table.sheet
    skipped = {RowKind.SUMMARY: Fate.SUMMARY, RowKind.UNDATED: Fate.UNDATED}
    account: Account = []
    if sheet.across:
        crossing = range(table.columns.start, table.axis)
        account.append(sheet.claim(slice(table.header.start, table.header.stop), crossing, Fate.LABEL))
    for row in rows:
        if row.kind == RowKind.TITLE:  # a number in a title is left to be listed
            account.append(
                sheet.claim(row.index, [c for c in row.cells if sheet.kinds[row.index, c] != NUMBER], Fate.LABEL)
            )
        else:
            account.append(sheet.claim(row.index, table.columns, skipped.get(row.kind, Fate.LABEL)))
    return account


def _headings(table: SheetTable, rows: list[HeaderRow]) -> Headings:
    headings = dict.fromkeys(table.columns, ColumnHeading())
    for row in rows:
        headings |= _with_row_of_facts(table, row, headings)
    worded = [row for row in rows if row.kind == RowKind.HEADINGS]
    if _spans_unmerged(table, worded):
        headings |= _with_facts_carried(table, worded, headings)
        worded = _spread(table, worded)
    for row in worded:
        headings |= {column: headings[column].with_part(text, row.is_main) for column, text in row.cells.items()}
    others = [row for row in rows if row.kind != RowKind.TITLE or (table.marks and len(row.cells) > 2)]
    nameless = [
        c for c, heading in headings.items() if c > table.axis and not heading.parts and "name" not in heading.facts
    ]
    return headings | {column: _with_misplaced_name(table, others, column, headings[column]) for column in nameless}


def _with_row_of_facts(table: SheetTable, row: HeaderRow, headings: Headings) -> Headings:
    """The headings that this row adds a fact to."""
    if (
        row.is_main
        and table.survey is None
        and words.heads(words.ATTRIBUTES["depth"], row.label)
        and row.kind != RowKind.FACTS
    ):
        depths = {c: text for c, text in row.cells.items() if table.sheet.kinds[row.index, c] == NUMBER}
        return {column: headings[column].with_facts({"depth": text}) for column, text in depths.items()}
    changed = {}
    for column, text in row.cells.items() if row.kind == RowKind.FACTS else ():
        if column == table.axis or (column < table.axis and not table.marks):
            continue
        if row.fact == "depth" and row.is_main and metres(text) is None:
            changed[column] = headings[column].with_part(text, in_main_row=True)
        elif text != row.label:
            changed[column] = headings[column].with_facts(labelled(row.label, row.fact, text))
    return changed


def _spans_unmerged(table: SheetTable, rows: list[HeaderRow]) -> bool:
    """Whether the lowest headings repeat or name no point, so that those above must span several columns."""
    if not rows:
        return False
    lowest = [
        words.bare(text) for c, text in rows[-1].cells.items() if c > table.axis and not words.UNIT.fullmatch(text)
    ]
    return len(set(lowest)) < len(lowest) or not any(map(words.owner, lowest))


def _spanned(table: SheetTable, rows: list[HeaderRow]) -> list[int]:
    """The columns that may stand under the heading of the column before them."""
    lowest = rows[-1].cells

    def stands_alone(column: int) -> bool:
        text = words.bare(lowest[column])
        headed = len(rows) > 1 and column in rows[0].cells
        return bool(
            headed or vocabulary.load_role(text) not in (None, Role.TEMPERATURE) or words.REMARK.fullmatch(text)
        )

    columns = range(table.axis + 2, table.columns.stop)
    return [column for column in columns if column in lowest and column - 1 in lowest and not stands_alone(column)]


def _spread(table: SheetTable, rows: list[HeaderRow]) -> list[HeaderRow]:
    """With each heading carried right over the columns it spans, where the file does not merge them."""
    merged = {row for top, left, bottom, right in table.sheet.merges if right > left for row in (top, bottom)}
    upper: list[RowTexts] = [dict(row.cells) for row in rows[:-1]]
    for column in _spanned(table, rows):
        for row, cells in zip(rows, upper, strict=False):
            if column in cells:
                break
            if row.index not in merged and column - 1 in cells:
                cells[column] = cells[column - 1]
    return [*(replace(row, cells=cells) for row, cells in zip(rows, upper, strict=False)), rows[-1]]


def _with_facts_carried(table: SheetTable, rows: list[HeaderRow], headings: Headings) -> Headings:
    """A point's name and position are written over the first of its columns, and hold for the others."""
    lowest = rows[-1].cells
    names = [words.bare(text) for c, text in lowest.items() if c > table.axis and not words.UNIT.fullmatch(text)]
    carried: Headings = {}
    for column in _spanned(table, rows):
        text = lowest[column]
        repeats = text != lowest[column - 1] and not words.owner(text) and names.count(words.bare(text)) > 1
        if repeats and "name" not in headings[column].facts:
            before = carried.get(column - 1, headings[column - 1])
            carried[column] = ColumnHeading(headings[column].parts, before.facts | headings[column].facts)
    return carried


def _with_misplaced_name(
    table: SheetTable, rows: list[HeaderRow], column: int, heading: ColumnHeading
) -> ColumnHeading:
    """Where the row of names has a gap, a code or a load's heading in a neighbouring row is the name."""
    worded = [row for row in rows if table.sheet.kinds[row.index, column] not in (BLANK, NUMBER, DATE)]
    texts = [row.cells.get(column, "") for row in worded]
    if codes := [text for text in texts if words.CODE.fullmatch(words.bare(text)) and "+" not in text]:
        return heading.with_facts({"name": codes[-1]})
    if loads := [text for text in texts if vocabulary.load_role(words.bare(text))]:
        return heading.with_part(loads[-1], in_main_row=True)
    return heading
