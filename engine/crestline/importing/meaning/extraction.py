"""A table into runs of readings."""

from dataclasses import dataclass, replace

import numpy as np

from crestline.arrays import Ints
from crestline.i18n import Message, msg
from crestline.importing import vocabulary, words
from crestline.importing.account import Account
from crestline.importing.grid import NUMBER
from crestline.importing.layout.headers import ColumnHeading, Header, read_header
from crestline.importing.layout.records import Body, Records, read_body
from crestline.importing.layout.table import SheetTable
from crestline.importing.meaning import evidence, repeats
from crestline.importing.meaning.cells import block_index
from crestline.importing.meaning.columns import SeriesColumn
from crestline.importing.meaning.naming import Setting, describe
from crestline.importing.meaning.roles import named_load
from crestline.importing.meaning.runs import ColumnReadings, runs_of
from crestline.importing.meaning.stages import stage_columns, stages_in
from crestline.importing.result import Fate
from crestline.settings.mapping import Mapping
from crestline.site import Role, Stage
from crestline.units import is_length

AGREEING = 1.1  # values to a date, at most, in a load that is given again beside each point


@dataclass(frozen=True, eq=False)
class Extract:
    header: Header
    body: Body
    runs: list[ColumnReadings]
    account: Account
    stages: tuple[Stage, ...] = ()

    @property
    def has_readings(self) -> bool:
        return any(len(run.times) for run in self.runs)


def extract(table: SheetTable, mapping: Mapping) -> Extract:
    header = read_header(table)
    body = read_body(table, header)
    table = body.table
    rows = np.concatenate([group.rows for group in body.groups] or [np.zeros(0, np.int64)])
    kinds = np.asarray(table.sheet.kinds[block_index(rows, body.values)])
    numeric = [
        column for column, any_number in zip(body.values, (kinds == NUMBER).any(axis=0), strict=True) if any_number
    ]
    textual = sorted(set(body.values) - set(numeric))
    reasons = evidence.not_points(header, body, numeric) if len(rows) else {}
    setting = Setting(table, header, mapping.words, reasons.keys())
    of_stages = stage_columns(header, textual)
    textual = [column for column in textual if column not in of_stages]
    stages, on_stages = stages_in(body, of_stages, setting.scope)
    shared = [column for column in numeric if body.keys and _is_shared(header, body, column)]
    own = [column for column in numeric if column not in shared]
    if totals := _totals_without_numbers(setting, body, own, textual):
        own = sorted([*own, *totals])
        textual = [column for column in textual if column not in totals]
    wordy = [] if body.keys and own else [column for column in textual if _may_be_a_point(header.headings[column])]

    parts = [*_shared_part(setting, body, shared), *_own_parts(setting, body, own, mapping)]
    for group in body.groups if wordy else ():
        columns = describe(setting, group, sorted([*own, *wordy]))
        parts.append((group, [column for column in columns if column.index in wordy]))
    runs: list[ColumnReadings] = []
    account = [*table.sheet.account, *header.account, *body.account, *on_stages]
    for records, columns in parts:
        summaries = [c for c in columns if table.sheet.across and c.role == Role.OTHER and words.is_summary(c.name)]
        if summaries:
            account.append(table.sheet.claim(records.rows, [column.index for column in summaries], Fate.SUMMARY))
        more, said = runs_of(table, header.title, records, [c for c in columns if c not in summaries], mapping)
        runs += more
        account += said
    account += [*_texts(table, rows, textual), *_demotions(setting, parts[:2], reasons)]
    return Extract(header, body, runs, account, stages)


TablePart = tuple[Records, list[SeriesColumn]]


def _shared_part(setting: Setting, body: Body, shared: list[int]) -> list[TablePart]:
    if not shared:
        return []
    rows = np.concatenate([group.rows for group in body.groups])
    days = np.concatenate([group.days for group in body.groups])
    order = np.argsort(days, kind="stable")
    records = Records(rows[order], days[order], ColumnHeading())
    return [(records, [replace(column, shared=True) for column in describe(setting, records, shared)])]


def _own_parts(setting: Setting, body: Body, own: list[int], mapping: Mapping) -> list[TablePart]:
    # Names that repeat at several depths are boreholes.
    places = {(group.key.facts.get("name"), group.key.facts.get("depth")) for group in body.groups[:50]}
    has_profiles = len({name for name, _ in places}) < len(places)
    has_totals = any(words.CUMULATIVE.search(words.bare(part)) for group in body.groups for part in group.key.parts)
    parts = []
    for group in body.groups if own else ():
        if has_profiles and group.key.facts.keys() >= {"name", "depth"}:
            group = replace(group, key=group.key.with_facts({"profile": "yes"}))
        columns = describe(setting, group, own)
        if has_totals and any(words.RAW.search(words.bare(part)) for part in group.key.parts):
            columns = [replace(c, role=Role.OTHER, name=" ".join([c.name, *group.key.parts])) for c in columns]
        measured = [column.index for column in columns if column.role != Role.OTHER]
        for turn, records in enumerate(repeats.settled(body.table, group, measured, mapping), 1):
            parts.append((records, [replace(c, name=f"{c.name} ({turn})") for c in columns] if turn > 1 else columns))
    return parts


def _totals_without_numbers(setting: Setting, body: Body, own: list[int], textual: list[int]) -> list[int]:
    """Cumulative columns with no number are still points, unless a column with numbers would give way to them."""
    totals = [c for c in textual if words.CUMULATIVE.search(words.bare(" ".join(setting.header.headings[c].parts)))]
    if not totals or not own:
        return []
    without, together = (
        {column.index for column in describe(setting, body.groups[0], sorted(indexes)) if column.role == Role.POINT}
        for indexes in (own, own + totals)
    )
    return [column for column in totals if column in together] if without <= together else []


def _may_be_a_point(heading: ColumnHeading) -> bool:
    remark = words.REMARK.search(words.bare(" ".join(heading.parts))) and not is_length(heading.unit)
    return bool(heading.parts or "name" in heading.facts or "depth" in heading.facts) and not remark


def _is_shared(header: Header, body: Body, column: int) -> bool:
    """Whether a column of a long table is a row counter, or a load that is the same for every point.

    Rain that differs from one station's rows to the next is each station's own.
    """
    heading = header.headings[column]
    text = " ".join(map(words.bare, heading.parts[-1:]))
    sheet = body.table.sheet
    if not is_length(heading.unit) and (words.SERIAL.fullmatch(text) or words.SURVEY.fullmatch(text)):
        is_marked = body.table.marks is not None and column in body.table.marks.values
        cells = np.s_[body.table.body.start : body.table.body.stop, column]
        return not is_marked and not (sheet.values[cells][sheet.kinds[cells] == NUMBER] % 1).any()
    role = named_load(text)
    if (role is None and not vocabulary.is_any_level(text)) or (role == Role.TEMPERATURE and is_length(heading.unit)):
        return False
    rows = np.concatenate([group.rows for group in body.groups])
    days = np.concatenate([group.days for group in body.groups])
    read = sheet.kinds[rows, column] == NUMBER
    dates = len(np.unique(days[read]))
    agrees = len(np.unique(days[read] + 1j * sheet.values[rows[read], column])) <= AGREEING * dates
    if role is None or text in ("温度", "temp", "temperature"):  # these may be each instrument's own
        return agrees and len(body.groups) > 1 and AGREEING * dates < 0.9 * len(rows)
    return agrees


def _texts(table: SheetTable, rows: Ints, columns: list[int]) -> Account:
    """For the columns among the readings that hold no number."""
    down, along = np.nonzero(table.sheet.kinds[np.ix_(rows, np.array(columns, np.int64))])
    cells = rows[down], np.array(columns, np.int64)[along]
    return [table.sheet.claim_cells(*cells, table.sheet.why_not_numbers(*cells))]


def _demotions(setting: Setting, parts: list[TablePart], reasons: dict[int, Message]) -> Account:
    """Notices on the columns that would be points by their headings, and on those that have none."""
    table = setting.table
    account: Account = []
    others = {column.index for _, columns in parts for column in columns if column.role == Role.OTHER}
    if reasons and parts:
        records = parts[-1][0]
        by_heading = describe(
            replace(setting, not_points=()), records, sorted({*reasons, *(c.index for c in parts[-1][1])})
        )
        for column in by_heading:
            if column.role == Role.POINT and column.index in others & reasons.keys():
                heading = setting.header.headings[column.index]
                name = " ".join(heading.parts) or column.name
                text = msg("{name} was not taken as a point: {reason}.", name=name, reason=reasons[column.index])
                account.append(table.sheet.notice(table.body.start, column.index, text))
    unheaded = [c for c in sorted(others) if c > table.axis and setting.header.headings[c] == ColumnHeading()]
    if unheaded and len(unheaded) < len(parts[-1][1]):
        text = msg("Columns with no heading, such as this one, were given the role Other.")
        account.append(table.sheet.notice(table.body.start, unheaded[0], text))
    return account
