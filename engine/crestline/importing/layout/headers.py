"""What the rows above a table say: of the table as a whole, and of each column."""

import re
from dataclasses import dataclass, field

import numpy as np

from crestline.importing import words
from crestline.importing.grid import BLANK, DATE, NUMBER, ORDINAL, TEXT
from crestline.importing.layout.tables import Table
from crestline.importing.result import Fate
from crestline.importing.spelling import embedded_dates, normal

_DEEPEST = 30  # header rows
_PAIR = re.compile(r"([^\s:,;]+(?: [a-z]+\.?| ID| No\.?)?)\s*:\s*(.*?)(?=[\s,;]+[^\s:,;]+\s*:|$)")


@dataclass
class Heading:
    parts: list[str] = field(default_factory=list)  # from top to bottom, without units
    facts: dict[str, str] = field(default_factory=dict)  # by the keys of `words.ATTRIBUTES`


@dataclass
class Header:
    headings: dict[int, Heading]
    facts: dict[str, str]  # from titles and "key: value" cells; also `start`
    title: str  # the nearest title
    context: str  # all titles and notes, bare


def read_header(table: Table) -> Header:
    sheet, axis = table.sheet, table.axis
    rows = [r for r in table.header[-_DEEPEST:] if sheet.kinds[r, table.columns.start : table.columns.stop].any()]
    cells = {r: {c: text for c in table.columns if (text := sheet.text(r, c))} for r in rows}
    preamble = []
    if sheet.across:  # titles lie across the header, before the dates
        preamble = [
            [cells[r].pop(c) for r in rows if c in cells[r]]
            for c in range(table.columns.start, axis)
            if not any(
                words.heads(words.NAME, cells[r].get(c, ""))
                and axis not in cells[r]
                and sheet.kinds[table.body.start, c] != BLANK
                for r in rows
            )
        ]
        sheet.settle(slice(table.header.start, table.header.stop), slice(table.columns.start, axis), Fate.LABEL)
        rows = [r for r in rows if cells[r]]
    titles = {r for r in rows if _is_title(table, r, cells[r])}
    notes = {r: dict(cells[r]) for r in rows}
    for row in rows if table.survey is not None else ():  # columns headed by the last survey's date and this one's
        dated = [c for c in cells[row] if c > axis and sheet.kinds[row, c] == DATE]
        if row not in titles and len(dated) == len(cells[row]) > 1:
            cells[row] = {c: "current" if sheet.values[row, c] == table.survey else "previous" for c in dated}
    _unmerge(table, cells, titles)
    labels = {
        r: next((cells[r][c] for c in range(axis, table.columns.start - 1, -1) if c in cells[r]), "") for r in rows
    }
    main = _main_row(table, [r for r in rows if r not in titles], cells, labels)
    headings = {c: Heading() for c in table.columns}
    # Under dates across the columns may come a row of further headings, such as "change" and "cumulative".
    under = sheet.kinds[table.body.start : table.body.stop, axis + 1 : axis + 2]
    captions = [axis + 1] if sheet.across and (under == TEXT).any() and not (under == NUMBER).any() else []
    for row in rows:
        if captions and words.heads(words.NAME, cells[row].get(axis + 1, "")):  # it heads the names, not the captions
            del cells[row][axis + 1]
    plain: list[int] = []
    key = ""
    for row in rows:
        label = labels[row]
        numeric = all(sheet.kinds[row, c] in (NUMBER, BLANK) for c in cells[row] if c > axis and c not in captions)
        is_main = row == main or (main is not None and cells[row].get(axis, "") == cells[main].get(axis) is not None)
        key = key if not label and numeric and key == "chainage" else words.attribute(label)
        if main is None or row in titles:
            titles.add(row)
        elif is_main and (table.survey is not None or axis in cells[row]) and not (key and sheet.across):
            plain.append(row)
        elif key:
            for column, text in cells[row].items():
                if key == "depth" and row == main and column > axis and metres(text) is None:
                    _add_part(headings[column], text, lowest=True)
                elif column > axis and text != label:
                    headings[column].facts[key] = text
        elif row > main and words.SUMMARY.search(words.bare(label)):
            sheet.settle(row, list(table.columns), Fate.SUMMARY)
        elif row > main and numeric:
            sheet.settle(row, list(table.columns), Fate.UNDATED)
        elif row == main or (not label and not numeric) or (row > main and not words.OTHER_DATE.search(label)):
            plain.append(row)
        elif words.SUMMARY.search(words.bare(label)):
            sheet.settle(row, list(table.columns), Fate.SUMMARY)
        elif sum(c > axis for c in cells[row]) < 2:
            titles.add(row)
    if main is not None and words.heads(words.ATTRIBUTES["depth"], labels[main]) and table.survey is None:
        for column, text in cells[main].items():
            if sheet.kinds[main, column] == NUMBER:
                headings[column].facts["depth"] = text
    _spread(table, cells, plain, headings)
    for row in plain:
        for column, text in cells[row].items():
            _add_part(headings[column], text, lowest=row == main)
    _find_misplaced_names(table, [r for r in rows if r not in titles], cells, headings)
    for row in rows:
        kept = [c for c in table.columns if row not in titles or sheet.kinds[row, c] != NUMBER]
        sheet.settle(row, kept, Fate.LABEL)
    texts = [" ".join(notes[r].values()) for r in sorted(titles)]
    facts = _facts([*preamble, *(list(notes[r].values()) for r in sorted(titles))])
    lone = [
        text for r, text in zip(sorted(titles), texts, strict=True) if len(notes[r]) == 1 and ":" not in normal(text)
    ]
    code = lone and re.fullmatch(r"[A-Za-z]{1,5}-?\d[\dA-Za-z-]{0,6}", lone[-1])
    if code and not words.CODE.fullmatch(words.bare(sheet.source.sheet)):
        facts.setdefault("name", lone[-1])
    for row in rows:  # a banner such as 周边位移(mm), with other headings beside it
        if (
            main is not None
            and row < main
            and not words.attribute(labels[row])
            and (unit := words.split_unit(labels[row])[1])
        ):
            facts.setdefault("unit", unit)
    return Header(
        headings, facts, lone[-1] if lone else "", " ".join(map(words.bare, [*texts, *map(" ".join, preamble)]))
    )


def _is_title(table: Table, row: int, cells: dict[int, str]) -> bool:
    """A line of text over the table, or a row of "key: value" notes."""
    texts = [normal(text) for c, text in cells.items() if table.sheet.kinds[row, c] == TEXT]
    if row == table.header[-1] and len(cells) > 1 and words.heads(words.DATE, cells.get(table.axis, "")):
        return False
    if sum(":" in words.split_unit(text)[0] and not text.startswith("Unnamed") for text in texts) * 3 >= len(cells):
        return True
    first = min(cells)
    known = [bool(words.attribute(text) or words.NOTE.search(words.bare(text))) for text in cells.values()]
    if sum(known[::2]) >= 2 and not any(known[1::2]) and known[0] and _headed_below(table, row):
        return True
    if len(cells) == 1:
        covers = any(a == row and b == first and d > table.axis for a, b, _, d in table.sheet.merges)
        return (first <= table.axis and (covers or not words.heads(words.DATE, cells[first]))) or len(cells[first]) > 30
    values = table.sheet.kinds[table.body.start : table.body.start + 200, table.axis + 1 : table.columns.stop] == NUMBER
    # A label with one value beside it, over a wider table.
    pair = len(cells) == 2 and first <= table.axis and max(cells) == first + 1 and values.any(axis=0).sum() > 1
    spans = any(a == row and b == first + 1 and d > b for a, b, _, d in table.sheet.merges)
    return bool(pair and row < table.header[-1] and not spans and not words.heads(words.DATE, cells[first]))


def _headed_below(table: Table, row: int) -> bool:
    pattern = words.DATE if table.survey is None else words.NAME
    return any(words.heads(pattern, table.sheet.text(r, table.axis)) for r in range(row + 1, table.header.stop))


def _unmerge(table: Table, cells: dict[int, dict[int, str]], titles: set[int]) -> None:
    for top, left, bottom, right in table.sheet.merges:
        if top in cells and top not in titles and (text := cells[top].get(left)):
            for row in range(top, min(bottom + 1, table.header.stop)):
                if row in cells:
                    cells[row] |= dict.fromkeys(range(left, min(right + 1, table.columns.stop)), text)


def _main_row(table: Table, rows: list[int], cells: dict[int, dict[int, str]], labels: dict[int, str]) -> int | None:
    """The row that heads the axis; failing that, the last one with words over the readings."""
    patterns = (words.DATE, words.ELAPSED, words.SURVEY)
    if table.survey is not None or table.sheet.across:
        patterns = (words.NAME, words.ATTRIBUTES["depth"], words.DATE)
    for pattern in patterns:
        for row in reversed(rows):
            if words.heads(pattern, cells[row].get(table.axis, "")):
                return row
    rows = [row for row in rows if not words.SUMMARY.search(words.bare(labels[row]))]
    worded = [
        row
        for row in rows
        if any(table.sheet.kinds[row, c] in (TEXT, ORDINAL) for c in cells[row] if c != table.axis)
        and not all(words.UNIT.fullmatch(text.strip("()[]")) for c, text in cells[row].items() if c > table.axis)
    ]
    if worded:
        return worded[-1]
    # Numbers over the readings are headings unless they stand by a date that could not be read.
    return next((row for row in rows if not re.search(r"\d", labels[row])), None)


def _spread(table: Table, cells: dict[int, dict[int, str]], plain: list[int], headings: dict[int, Heading]) -> None:
    """Carry a heading right over the columns it spans, where the file does not merge them."""
    if not plain:
        return
    lowest = cells[plain[-1]]
    under = [words.bare(text) for c, text in lowest.items() if c > table.axis and not words.UNIT.fullmatch(text)]
    if len(set(under)) == len(under) and any(words.owner(text) for text in under):
        return
    merged = {row for top, left, bottom, right in table.sheet.merges if right > left for row in (top, bottom)}
    for column in range(table.axis + 2, table.columns.stop):
        if (
            column not in lowest
            or column - 1 not in lowest
            or any(p.fullmatch(words.bare(lowest[column])) for p in (*_LOADS[:3], words.REMARK))
        ):
            continue
        if any(column in cells[row] for row in plain[:-1]) and column in cells[plain[0]]:
            continue
        for row in plain[:-1]:
            if column in cells[row]:
                break
            if row not in merged and column - 1 in cells[row]:
                cells[row][column] = cells[row][column - 1]
        if "name" not in headings[column].facts and under.count(words.bare(lowest[column])) > 1:
            previous = headings[column - 1].facts
            if lowest[column] != lowest[column - 1] and not words.owner(lowest[column]):
                headings[column].facts = previous | headings[column].facts


_LOADS = (words.LEVEL, words.TAILWATER, words.RAINFALL, words.TEMPERATURE)


def _add_part(heading: Heading, text: str, lowest: bool) -> None:
    alone = normal(text).strip("()[]")
    if words.UNIT.fullmatch(alone) and text not in ("H", "D", "N") and (heading.parts or heading.facts or not lowest):
        heading.facts["unit"] = words.standard_unit(alone)
        return
    name, unit = words.split_unit(text)
    if unit:
        heading.facts["unit"] = unit
    ignored = words.IGNORED.fullmatch(text.lower()) and (heading.parts or text.startswith("Unnamed"))
    if name and not ignored and name not in heading.parts:
        heading.parts.append(name)


def _find_misplaced_names(
    table: Table, rows: list[int], cells: dict[int, dict[int, str]], headings: dict[int, Heading]
) -> None:
    """Where the row of names has a gap, a code or a load's heading in a neighbouring row is the name."""
    for column, heading in headings.items():
        if column > table.axis and "name" not in heading.facts and not heading.parts:
            texts = [
                cells[r].get(column, "") for r in rows if table.sheet.kinds[r, column] not in (BLANK, NUMBER, DATE)
            ]
            if codes := [text for text in texts if words.CODE.fullmatch(words.bare(text)) and "+" not in text]:
                heading.facts["name"] = codes[-1]
            elif loads := [text for text in texts if any(p.fullmatch(words.bare(text)) for p in _LOADS)]:
                _add_part(heading, loads[-1], lowest=True)


def _facts(rows: list[list[str]]) -> dict[str, str]:
    facts = {}
    for texts in filter(None, rows):
        for text, following in zip(texts, [*texts[1:], ""], strict=True):
            for label, value in _PAIR.findall(normal(text)) or [(text, "")]:
                value = (value or ("" if ":" in normal(following) else following)).strip()
                key = (
                    "start"
                    if words.START.search(words.bare(text if not embedded_dates(text) else label))
                    else words.attribute(label)
                )
                if key == "unit":
                    value = words.standard_unit(value.strip("()")) if words.UNIT.fullmatch(value.strip("()")) else ""
                if key and value:
                    facts[key] = value
            if unit := words.split_unit(text)[1] if len(texts) == 1 else "":
                facts["unit"] = unit
            if re.search(r"为正|正值|正号|is positive|positive (?:is|values?|=)", text) and "positive" not in facts:
                facts["positive"] = text
    return facts


def metres(text: str | None) -> float | None:
    """The number in 153.0, EL. 153 m or ▽153."""
    found = re.search(r"-?\d+(?:[.,]\d+)?", normal(text or ""))
    return float(found[0].replace(",", ".")) if found else None


def chainage(text: str | None) -> float | None:
    """K82+929 is 82929. Left of a dam's origin is negative; an offset up- or downstream is not a chainage."""
    marks = re.findall(r"([左右上下]?)[A-Za-z]*(\d+)([-+])(\d+(?:\.\d+)?)", normal(text or ""))
    for side, kilometres, sign, rest in marks:
        if side not in ("上", "下"):
            return float(np.copysign(1000 * int(kilometres) + float(rest), -1 if side == "左" or sign == "-" else 1))
    return None if marks else metres(text)
