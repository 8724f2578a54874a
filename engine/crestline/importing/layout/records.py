"""The rows of a table as records: when each was read and, in a long table, of which point."""

from dataclasses import dataclass, field, replace

import numpy as np

from crestline.arrays import Floats, Ints, Mask
from crestline.importing import words
from crestline.importing.account import Account
from crestline.importing.grid import BLANK, CLOCK, DATE, NUMBER, TEXT
from crestline.importing.layout.facts import labelled
from crestline.importing.layout.headers import ColumnHeading, Header
from crestline.importing.layout.keys import (
    NAME,
    NAME_SUFFIX,
    PART,
    Content,
    Keys,
    codes_of,
    combined,
    key_columns,
    last_given,
)
from crestline.importing.layout.summaries import summary_rows
from crestline.importing.layout.table import Marks, SheetTable
from crestline.importing.result import Fate
from crestline.units import is_length

SAMPLED_ROWS = 5000


def _no_rows() -> Ints:
    return np.zeros(0, np.int64)


@dataclass(frozen=True, eq=False)
class Records:
    """The rows of one point of a long table, with what its name columns say; or all the rows of a wide one."""

    rows: Ints
    days: Floats
    key: ColumnHeading
    undated: Ints = field(default_factory=_no_rows)  # its rows that have no date
    unnamed: Ints = field(default_factory=_no_rows)  # dated rows that may be any point's
    unnamed_days: Floats = field(default_factory=lambda: np.zeros(0))


@dataclass(frozen=True, eq=False)
class Body:
    table: SheetTable  # with its ditto marks read as blanks
    groups: list[Records]
    values: list[int]  # the columns that may hold readings
    clock: int | None
    keys: Keys
    unit: int | None  # the column of units
    account: Account


def read_body(table: SheetTable, header: Header) -> Body:
    table = _without_dittos(table, header)
    sheet = table.sheet
    axis = table.axis
    filled = sheet.kinds[table.body.start : table.body.stop, table.columns.start : table.columns.stop].any(axis=1)
    rows = table.body.start + np.flatnonzero(filled)
    summary = summary_rows(table, header, rows)
    account: Account = [sheet.claim(rows[summary], table.columns, Fate.SUMMARY)]
    rows = rows[~summary]

    own = sheet.kinds[rows, axis] == DATE if table.survey is None else sheet.kinds[rows, axis] != BLANK
    days = np.where(own, sheet.values[rows, axis] if table.survey is None else table.survey, np.nan)
    contents = _contents(table, header, rows[own])
    clock = table.marks.clock if table.marks and table.marks.clock is not None else _clock_column(table, contents)
    contents = {column: content for column, content in contents.items() if column != clock}
    if table.marks and (table.marks.names or table.marks.keys):
        keys = _marked_keys(table.marks, contents)
    else:
        keys = key_columns(table, rows[own], _with_clock(table, rows[own], days[own], clock), contents)
    days = _with_clock(table, rows, _carried(table, rows, days, next(iter(keys), clock)), clock)
    dated = np.isfinite(days)
    account.append(sheet.claim(rows[~dated], table.columns, Fate.UNDATED if table.survey is None else Fate.UNNAMED))

    details = _details(table, rows[dated], contents, keys)
    labels = [axis, *keys, *details, *([] if clock is None else [clock])]
    account.append(sheet.claim(rows[dated], labels, Fate.LABEL))
    marked = table.marks.values if table.marks else ()
    values = [column for column in contents if column not in labels and (not marked or column in marked)]
    groups = [Records(rows[dated], days[dated], ColumnHeading(), rows[~dated])]
    if (keys or details) and dated.any():
        kept = dated if table.survey is not None else np.ones(len(rows), bool)  # a survey's undated rows have no name
        groups, unnamed = _grouped(table, rows[kept], days[kept], contents, keys, details)
        account.append(sheet.claim(unnamed, values, Fate.UNNAMED))
    unit = next((column for column, fact in details.items() if fact == "unit"), None)
    return Body(table, groups, values, clock, keys, unit, account)


def _without_dittos(table: SheetTable, header: Header) -> SheetTable:
    sheet = table.sheet
    for column in range(table.columns.start, min(table.axis + 2, table.columns.stop)):
        if column == table.axis or any(words.heads(words.NAME, part) for part in header.headings[column].parts):
            again = sheet.where(words.DITTO.fullmatch, (slice(table.body.start, table.body.stop), column))
            sheet = sheet.without(table.body.start + np.flatnonzero(again), column) if again.any() else sheet
    return replace(table, sheet=sheet)


def _contents(table: SheetTable, header: Header, rows: Ints) -> dict[int, Content]:
    """Of every column but that of the dates."""
    sample = table.sheet.kinds[rows[:: max(len(rows) // SAMPLED_ROWS, 1)], table.columns.start : table.columns.stop]
    present = np.bitwise_or.reduce(np.left_shift(1, sample, dtype=np.uint8), axis=0)
    shares = np.zeros((len(table.columns), 4))
    for at, kind in enumerate((TEXT, NUMBER, CLOCK, DATE)):
        columns = np.flatnonzero(present & (1 << kind))
        part = sample if len(columns) > len(present) / 2 else sample[:, columns]
        counts = (part == kind).view(np.uint8).sum(axis=0, dtype=np.uint16)
        shares[slice(None) if part is sample else columns, at] = counts / max(len(sample), 1)
    contents = {}
    for column, (text, number, clock, date) in zip(table.columns, shares.tolist(), strict=True):
        if column != table.axis or table.survey is not None:
            heading = header.headings[column]
            # Numbers in millimetres are readings, whatever their heading: Target (mm), Section (mm).
            measured = (
                column != table.axis
                and number > 0.5
                and heading.unit not in ("", "m", "km", "ft")
                and is_length(heading.unit)
            )
            label = heading.parts[-1] if heading.parts and not measured else ""
            contents[column] = Content(label, heading.unit, text, number, clock, date)
    return contents


def _clock_column(table: SheetTable, contents: dict[int, Content]) -> int | None:
    for column in contents.keys() & range(table.axis - 2, table.axis + 3):
        content = contents[column]
        timely = words.heads(words.DATE, content.label) or words.heads(words.HOUR, content.label)
        says_time = words.TIME_OF_DAY.fullmatch(words.bare(content.label))
        if content.clock > (0 if timely else 0.5) or (says_time and content.number + content.date > 0.5):
            return column
    return None


def _with_clock(table: SheetTable, rows: Ints, days: Floats, column: int | None) -> Floats:
    """Add a column of times of day: real times, parts of a day, hours, or 0830."""
    if column is None:
        return days
    kinds = table.sheet.kinds[rows, column]
    values = table.sheet.values[rows, column]
    clock = np.where((kinds == CLOCK) | (kinds == DATE), values % 1 + ((kinds == CLOCK) & (values == 1)), 0.0)
    numbers = values[kinds == NUMBER]
    if len(numbers) and numbers.min() >= 0 and (top := numbers.max()) <= 2400:
        hours = numbers * 24 if top < 1 else numbers if top <= 24 else numbers // 100 + numbers % 100 / 60
        clock[kinds == NUMBER] = hours / 24
    return np.where(days % 1 == 0, days + clock, days)


def _carried(table: SheetTable, rows: Ints, days: Floats, witness: int | None) -> Floats:
    """A date may be written only where it changes, if a name or a time shows that the rows after it are records."""
    if table.survey is not None or witness is None:
        return days
    kinds = table.sheet.kinds
    return days[last_given((kinds[rows, table.axis] != BLANK) | (kinds[rows, witness] == BLANK))]


def _marked_keys(marks: Marks, contents: dict[int, Content]) -> Keys:
    keys: Keys = {}
    for column in (*marks.names, *marks.keys):
        label = contents[column].label if column in contents else ""
        if words.attribute(label) == "depth":
            keys[column] = "depth"
        elif column in marks.keys and (words.heads(words.FACET, label) or not marks.names):
            keys[column] = PART
        else:
            keys[column] = NAME_SUFFIX if NAME in keys.values() else NAME
    return keys


def _details(table: SheetTable, rows: Ints, contents: dict[int, Content], keys: Keys) -> dict[int, str]:
    """The columns of a long table that give a fact about each point, such as its unit."""
    details = {}
    marks = table.marks or Marks()
    for column, content in contents.items() if len(rows) else ():
        fact = "unit" if column == marks.unit else words.attribute(content.label) if keys or content.text else ""
        if column in keys or column in marks.values or fact in ("", NAME):
            continue
        if (keys or fact == "unit") and (fact not in ("elevation", "depth") or _is_fixed(table, rows, column, keys)):
            details[column] = fact
    if not keys and marks.unit is None and sum(content.number > 0 for content in contents.values()) > 1:
        return {}  # in a wide table, a column of units cannot be every column's
    return details


def _is_fixed(table: SheetTable, rows: Ints, column: int, keys: Keys) -> bool:
    """Whether a column keeps one value for each point. An elevation that does not is what is measured."""
    points = np.zeros(len(rows), np.int64)
    for key in keys:
        points = combined(points, codes_of(table, rows, key))
    fixed = combined(points, codes_of(table, rows, column)).max() == points.max()
    return bool(fixed and table.survey is None and points.max() + 1 < len(rows))


def _grouped(
    table: SheetTable, rows: Ints, days: Floats, contents: dict[int, Content], keys: Keys, details: dict[int, str]
) -> tuple[list[Records], Ints]:
    """The records of each point in the order of their first rows, and the dated rows that name none."""
    codes = {column: codes_of(table, rows, column) for column in keys}
    named: Mask = next(iter(codes.values())) >= 0 if codes else np.ones(len(rows), bool)
    dated = np.isfinite(days)
    unnamed = dated & ~named
    groups = np.zeros(len(rows), np.int64)
    for more in [*codes.values(), *(codes_of(table, rows, c) for c, fact in details.items() if fact == "unit")]:
        groups = combined(groups, more)
    order = np.flatnonzero(named)[np.argsort(groups[named], kind="stable")]
    parts = [part for part in np.split(order, np.flatnonzero(np.diff(groups[order])) + 1) if dated[part].any()]
    written = {column: rows[last_given(table.sheet.kinds[rows, column] != BLANK)] for column in keys}
    unnamed_rows = rows[unnamed]
    unnamed_days = days[unnamed]
    records = []
    for part in sorted(parts, key=lambda part: part[0]):
        first = part[0]
        texts = {column: table.sheet.text(rows[first], column) for column in details}
        texts |= {c: table.sheet.text(written[c][first], c) for c in keys if codes[c][first] >= 0}
        key = _key(texts, contents, keys, details)
        own = part[dated[part]]
        records.append(Records(rows[own], days[own], key, rows[part[~dated[part]]], unnamed_rows, unnamed_days))
    return records, unnamed_rows


def _key(texts: dict[int, str], contents: dict[int, Content], keys: Keys, details: dict[int, str]) -> ColumnHeading:
    """What the name, key and detail cells of a point's rows say of it."""
    facts: dict[str, str] = {}
    parts = []
    for column, written in texts.items():
        fact = keys.get(column) or details[column]
        text, unit = words.split_unit(written) if column in keys else (written, "")
        facts |= {"unit": unit} if unit else {}
        if fact == PART and column in keys:
            parts.append(text)
        elif fact == NAME_SUFFIX:
            facts[NAME] = f"{facts.get(NAME, '')} {text}".strip()
        elif text:
            facts |= labelled(contents[column].label if column in contents else "", fact, text)
    return ColumnHeading(tuple(parts), facts)
