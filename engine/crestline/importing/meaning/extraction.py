"""A table into runs of readings, with a fate for each of its cells."""

from dataclasses import dataclass

import numpy as np

from crestline.arrays import Floats, Ints, Mask, Times, to_times
from crestline.i18n import N_, msg
from crestline.importing import screening, words
from crestline.importing.grid import NUMBER, moment_of
from crestline.importing.layout.headers import Header, read_header
from crestline.importing.layout.records import Records, read_records
from crestline.importing.layout.tables import Table
from crestline.importing.meaning.naming import Column, describe, load_role
from crestline.importing.meaning.unread import unread_entries
from crestline.importing.result import Fate
from crestline.settings.mapping import Mapping
from crestline.site import Remark, Role, Unread
from crestline.units import is_length

MOST_NOTICES = 50  # of one kind on one sheet
FAR_DATE = N_("{date} is far from the dates around it. Its readings were left out; correct the date in the file.")


@dataclass(frozen=True, eq=False)
class Run:
    """One series' readings in one table, in the order written. There are none if no entry could be read."""

    table: Table
    column: Column
    title: str
    rows: Ints
    times: Times
    values: Floats
    remarks: tuple[Remark, ...] = ()
    unread: tuple[Unread, ...] = ()


def extract(table: Table, mapping: Mapping) -> tuple[list[Run], Header, bool]:
    """The runs, the header, and whether the table is a long one."""
    sheet = table.sheet
    header = read_header(table)
    groups, indexes = read_records(table, header)
    rows = np.concatenate([group.rows for group in groups] or [np.zeros(0, np.int64)])
    sheet.settle_text(rows, indexes)
    kinds = sheet.kinds[_block(rows, indexes)]
    numbered = np.asarray((kinds == NUMBER).any(axis=0))
    filled = np.asarray(kinds.any(axis=0))
    wordy = [c for at, c in enumerate(indexes) if filled[at] and not numbered[at] and _may_be_a_point(header, c)]
    indexes = [c for at, c in enumerate(indexes) if numbered[at]]
    long = any(group.key.facts or group.key.parts for group in groups)
    shared = {c for c in indexes if long and _is_shared(table, header, groups, c)}
    runs = []
    if shared:
        days = np.concatenate([group.days for group in groups])
        order = np.argsort(days, kind="stable")
        columns = describe(table, header, groups[0], sorted(shared), shared)
        runs += _runs(table, header, Records(rows[order], days[order], groups[0].key), columns, mapping)
    if own := [c for c in indexes if c not in shared]:
        profile = _has_profile(groups)
        totals = any(words.CUMULATIVE.search(words.bare(part)) for group in groups for part in group.key.parts)
        for group in groups:
            if profile and "name" in group.key.facts and "depth" in group.key.facts:
                group.key.facts["profile"] = "yes"
            columns = describe(table, header, group, own, set())
            if totals and any(words.RAW.search(words.bare(part)) for part in group.key.parts):
                for column in columns:
                    column.role, column.name = Role.OTHER, " ".join([column.name, *group.key.parts])
            runs += _runs(table, header, group, columns, mapping)
    for group in groups if wordy and not (long and own) else ():
        columns = describe(table, header, group, sorted([*own, *wordy]), set())
        runs += _runs(table, header, group, [column for column in columns if column.index in wordy], mapping)
    return runs, header, long


def _may_be_a_point(header: Header, column: int) -> bool:
    heading = header.headings[column]
    remark = words.REMARK.search(words.bare(" ".join(heading.parts))) and not is_length(heading.facts.get("unit", ""))
    return bool(heading.parts or "name" in heading.facts or "depth" in heading.facts) and not remark


def _block(rows: Ints, columns: list[int]) -> tuple[slice | Ints, ...]:
    """An index for these cells. Slices, where they will do, are many times quicker."""
    along = np.array(columns, np.int64)
    if len(rows) and columns and (np.diff(rows) == 1).all() and (np.diff(along) == 1).all():
        return np.s_[rows[0] : rows[-1] + 1, along[0] : along[-1] + 1]
    return np.ix_(rows, along)


def _has_profile(groups: list[Records]) -> bool:
    """Whether names repeat at several depths."""
    sample = {(group.key.facts.get("name"), group.key.facts.get("depth")) for group in groups[:50]}
    return len({name for name, _ in sample}) < len(sample)


def _is_shared(table: Table, header: Header, groups: list[Records], column: int) -> bool:
    """Whether a column of a long table is a row counter, or a load that is given again beside each point."""
    text = " ".join(map(words.bare, header.headings[column].parts[-1:]))
    if is_length(header.headings[column].facts.get("unit", "")) and load_role(text) in (None, Role.TEMPERATURE):
        if not words.ANY_LEVEL.fullmatch(text):
            return False
    elif words.SERIAL.fullmatch(text) or words.SURVEY.fullmatch(text):
        return True
    role = load_role(text)
    if role is None and not words.ANY_LEVEL.fullmatch(text):
        return False
    rows, days = np.concatenate([g.rows for g in groups]), np.concatenate([g.days for g in groups])
    read = table.sheet.kinds[rows, column] == NUMBER
    times, pairs = len(np.unique(days[read])), len(np.unique(days[read] + 1j * table.sheet.values[rows[read], column]))
    return (role is not None and text not in ("温度", "temp", "temperature")) or (
        len(groups) > 1 and pairs <= 1.1 * times < 0.9 * len(rows)
    )


def _runs(table: Table, header: Header, records: Records, columns: list[Column], mapping: Mapping) -> list[Run]:
    sheet, rows, days = table.sheet, records.rows, records.days
    if sheet.across:
        summaries = [c for c in columns if c.role == Role.OTHER and words.SUMMARY.match(words.bare(c.name))]
        sheet.settle(rows, [column.index for column in summaries], Fate.SUMMARY)
        columns = [column for column in columns if column not in summaries]
    if not columns or not len(rows):
        return []
    indexes = [column.index for column in columns]
    cells = _block(rows, indexes)
    block = np.array(sheet.values[cells])
    read = sheet.kinds[cells] == NUMBER
    block[~read] = np.nan
    fates = np.where(read, np.uint8(Fate.READING), sheet.fates[cells])

    def drop(where: Mask, fate: Fate) -> None:
        fates[where & read] = fate
        block[where & read] = np.nan
        read[...] &= ~where

    if not mapping.keep_filler:
        suspect = (np.fmax.reduce(block) >= 999) | (np.fmin.reduce(block) <= -999)
        found = np.zeros(block.shape, bool)
        for at, column in enumerate(columns):
            if (suspect[at] or column.role == Role.LEVEL) and not column.counter:
                found[read[:, at], at] = screening.placeholders(block[read[:, at], at], column.role == Role.LEVEL)
        if found.any():
            latest = np.where(read, days[:, None], -np.inf).argmax(axis=0)
            for at in np.flatnonzero(found[latest, np.arange(len(columns))]).tolist():
                if columns[at].role == Role.POINT:
                    text = msg(
                        "The latest entry of {name}, {value}, was left out as a placeholder. Check the instrument.",
                        name=columns[at].name,
                        value=sheet.text(rows[latest[at]], indexes[at]),
                    )
                    sheet.notice(rows[latest[at]], indexes[at], text)
            drop(found, Fate.PLACEHOLDER)
    if len(rows) > 1:
        used = np.flatnonzero(read.any(axis=1))
        far = np.zeros(len(rows), bool)
        if not table.counted and not mapping.keep_far_dates:
            far[used] = screening.far_dates(days[used])
            near = used[~far[used]]
            if any(column.role == Role.POINT for column in columns):  # loads may run into the future
                far[near] = screening.too_late(days[near])
        if far.any():
            drop(far[:, None], Fate.FAR_DATE)
            _point_out(table, rows[far], days[far], FAR_DATE)
        used = used[~far[used]]
        _check_order(table, rows[used], days[used])
        for where, fate in _filler(table, records, columns, block) if not mapping.keep_filler else ():
            drop(where, fate)
    sheet.fates[cells] = fates
    times = to_times(days)
    unread = unread_entries(table, records, indexes, fates)
    on_dates = sheet.remarks_in(rows, table.axis) if table.survey is None else {}
    runs = []
    for column, values, kept, entries in zip(columns, block.T, np.ascontiguousarray(read.T), unread, strict=True):
        own = sheet.remarks_in(rows, column.index)
        noted = on_dates | own | {at: f"{on_dates[at]}; {own[at]}" for at in own.keys() & on_dates.keys()}
        remarks = tuple(Remark(times[at].item(), text) for at, text in noted.items() if kept[at])
        if kept.all():
            runs.append(Run(table, column, header.title, rows, times, values.copy(), remarks, entries))
        elif kept.any() or (entries and column.role == Role.POINT):
            runs.append(Run(table, column, header.title, rows[kept], times[kept], values[kept], remarks, entries))
    return runs


def _filler(table: Table, records: Records, columns: list[Column], block: Floats) -> list[tuple[Mask, Fate]]:
    """Rows of zeros, and rows copied down to pad the days between surveys."""
    points = np.array([column.role == Role.POINT for column in columns])
    if points.sum() < 2:
        return []
    readings = block if points.all() else block[:, points]
    zero = screening.zero_rows(readings)
    same = screening.repeats(readings) & ~zero
    copied = (
        same
        & all("profile" in column.facts for column in columns if column.role == Role.POINT)
        & (points.sum() >= screening.WIDE)
    )
    for at, column in enumerate(columns):
        if column.counter and (np.diff(block[:, at]) > 0).mean() > 0.2:
            copied = same & ~(np.diff(block[:, at], prepend=np.nan) > 0)
    doubtful = same & ~copied & (np.isfinite(readings).sum(axis=1) >= screening.WIDE) if same.any() else same
    for where, template in (
        (zero, N_("Rows of zeros after the datum were left out: {count}, the first on {date}.")),
        (copied, N_("Rows that only repeat the previous survey were left out: {count}, the first on {date}.")),
        (doubtful, N_("Rows that equal the previous one in every point were kept: {count}, the first on {date}.")),
    ):
        if where.any():
            text = msg(template, count=where.sum(), date=moment_of(records.days[where][0]))
            table.sheet.notice(records.rows[where][0], table.axis, text)
    return [
        (where[:, None] & points, fate)
        for where, fate in ((zero, Fate.ZERO_ROW), (copied, Fate.COPIED_ROW))
        if where.any()
    ]


def _check_order(table: Table, rows: Ints, days: Floats) -> None:
    steps = np.diff(days)
    against = 1 + np.flatnonzero(steps > 0 if (steps < 0).sum() > (steps > 0).sum() else steps < 0)
    _point_out(table, rows[against], days[against], N_("{date} is out of order. Its readings were sorted by date."))
    gaps = np.diff(np.sort(days))
    if len(gaps) >= 4 and gaps.any() and (long := gaps > max(365, 10 * np.median(gaps[gaps > 0]))).any():
        after = np.argsort(days, kind="stable")[1:][long]
        _point_out(table, rows[after], days[after], N_("{date} follows a gap of over a year. Its readings were kept."))


def _point_out(table: Table, rows: Ints, days: Floats, template: str) -> None:
    for row, day in zip(rows[: MOST_NOTICES + 1], days, strict=False):
        table.sheet.notice(row, table.axis, msg(template, date=moment_of(day)), once=moment_of(day))
