"""Which cells of a block of records are readings, and why the others are not."""

from dataclasses import dataclass
from statistics import mode

import numpy as np

from crestline import units
from crestline.arrays import Floats, Ints, Mask
from crestline.i18n import N_, msg
from crestline.importing import screening
from crestline.importing.account import MOST_NOTICES, Account
from crestline.importing.grid import NUMBER, Codes, moment_of
from crestline.importing.layout.records import Records
from crestline.importing.layout.table import SheetTable
from crestline.importing.meaning.columns import SeriesColumn
from crestline.importing.result import Fate
from crestline.settings.mapping import Mapping
from crestline.site import Role

FAR_DATE = N_("{date} is far from the dates around it. Its readings were left out; correct the date in the file.")
SMALLEST_PLACEHOLDER = 999


@dataclass(frozen=True, eq=False)
class CellValues:
    """A row for each record, and a column for each of the series."""

    values: Floats  # meaningful where the fate is READING
    fates: Codes
    units: dict[int, str]  # by column of the block: the unit that its cells give, where its heading gives none
    account: Account

    @property
    def read(self) -> Mask:
        return np.asarray(self.fates == Fate.READING.value)

    def without(self, cells: Mask, fate: Fate, account: Account) -> "CellValues":
        fates = np.where(cells & self.read, np.uint8(fate), self.fates)
        return CellValues(self.values, fates, self.units, [*self.account, *account])


def block_index(rows: Ints, columns: list[int]) -> tuple[slice | Ints, ...]:
    """An index for these cells. Slices, where they will do, are many times quicker."""
    along = np.array(columns, np.int64)
    if len(rows) and columns and (np.diff(rows) == 1).all() and (np.diff(along) == 1).all():
        return np.s_[rows[0] : rows[-1] + 1, along[0] : along[-1] + 1]
    return np.ix_(rows, along)


def screened(table: SheetTable, records: Records, columns: list[SeriesColumn], mapping: Mapping) -> CellValues:
    block = _as_written(table, records, columns)
    if table.sheet.asides:
        block = _in_one_unit(table, records, columns, block)
    if not mapping.keep_filler:
        block = _without_placeholders(table, records, columns, block)
    if len(records.rows) > 1:
        block = _without_far_dates(table, records, columns, block, mapping)
        block = block if mapping.keep_filler else _without_filler(table, records, columns, block)
    return block


def _as_written(table: SheetTable, records: Records, columns: list[SeriesColumn]) -> CellValues:
    indexes = [column.index for column in columns]
    cells = block_index(records.rows, indexes)
    fates = np.array(table.sheet.kinds[cells])  # a blank is EMPTY and a number a READING, by the same codes
    if fates.max() > NUMBER:
        down, along = np.nonzero(fates > NUMBER)
        fates[down, along] = table.sheet.why_not_numbers(records.rows[down], np.array(indexes)[along])
    return CellValues(table.sheet.values[cells], fates, {}, [])


def _in_one_unit(table: SheetTable, records: Records, columns: list[SeriesColumn], block: CellValues) -> CellValues:
    """A cell that has its own unit is converted to its column's, which is otherwise the one that most cells give."""
    values = np.array(block.values)
    foreign = np.zeros(values.shape, bool)
    given: dict[int, str] = {}
    for at, column in enumerate(columns):
        typed = {
            row: aside.unit for row, aside in table.sheet.asides_in(records.rows, column.index).items() if aside.unit
        }
        if not typed:
            continue
        # One cell in cm among bare numbers does not say what those are in.
        unit = column.unit or mode(typed.values())
        is_usual = 2 * len(typed) >= block.read[:, at].sum()
        given |= {at: unit} if is_usual and not column.unit else {}
        for row, own in typed.items():
            factor = units.factor(own, unit) if column.unit or is_usual or own == "mm" else None
            foreign[row, at] = factor is None
            values[row, at] = units.scaled(values[row, at], factor or 1.0)
    return CellValues(values, block.fates, given, block.account).without(foreign, Fate.OTHER_UNIT, [])


def _without_placeholders(
    table: SheetTable, records: Records, columns: list[SeriesColumn], block: CellValues
) -> CellValues:
    levels = [at for at, column in enumerate(columns) if column.role == Role.LEVEL]
    large = []
    if block.values.max() >= SMALLEST_PLACEHOLDER or block.values.min() <= -SMALLEST_PLACEHOLDER:
        large = np.flatnonzero(((abs(block.values) >= SMALLEST_PLACEHOLDER) & block.read).any(axis=0)).tolist()
    suspects = [at for at in sorted({*levels, *large}) if not columns[at].counter]
    if not suspects:
        return block
    placeholders = np.zeros(block.fates.shape, bool)
    account: Account = []
    for at in suspects:
        column = columns[at]
        read = np.flatnonzero(block.fates[:, at] == Fate.READING)
        placeholders[read, at] = screening.placeholders(block.values[read, at], column.role == Role.LEVEL)
        if column.role == Role.POINT and len(read) and placeholders[latest := read[records.days[read].argmax()], at]:
            cell = records.rows[latest], column.index
            text = msg(
                "The latest entry of {name}, {value}, was left out as a placeholder. Check the instrument.",
                name=column.name,
                value=table.sheet.text(*cell),
            )
            account.append(table.sheet.notice(*cell, text))
    return block.without(placeholders, Fate.PLACEHOLDER, account) if placeholders.any() else block


def _without_far_dates(
    table: SheetTable, records: Records, columns: list[SeriesColumn], block: CellValues, mapping: Mapping
) -> CellValues:
    days = records.days
    used = np.flatnonzero(block.read.any(axis=1))
    far = np.zeros(len(days), bool)
    if not table.counted and not mapping.keep_far_dates:
        far[used] = screening.far_dates(days[used])
        used = used[~far[used]]
        if any(column.role == Role.POINT for column in columns):  # loads may run into the future
            far[used] = screening.too_late(days[used])
            used = used[~far[used]]
    account = [*_pointing_at(table, records, np.flatnonzero(far), FAR_DATE), *_on_order(table, records, used)]
    if far.any():
        return block.without(far[:, None], Fate.FAR_DATE, account)
    return CellValues(block.values, block.fates, block.units, [*block.account, *account])


def _on_order(table: SheetTable, records: Records, used: Ints) -> Account:
    days = records.days[used]
    steps = np.diff(days)
    against = 1 + np.flatnonzero(steps > 0 if (steps < 0).sum() > (steps > 0).sum() else steps < 0)
    account = _pointing_at(
        table, records, used[against], N_("{date} is out of order. Its readings were sorted by date.")
    )
    order = np.argsort(days, kind="stable")
    gaps = np.diff(days[order])
    if len(gaps) >= 4 and gaps.max() > 365:
        after = order[1:][gaps > max(365, 10 * np.median(gaps[gaps > 0]))]
        account += _pointing_at(
            table, records, used[after], N_("{date} follows a gap of over a year. Its readings were kept.")
        )
    return account


def _pointing_at(table: SheetTable, records: Records, places: Ints, template: str) -> Account:
    return [
        table.sheet.notice(records.rows[at], table.axis, msg(template, date=moment_of(records.days[at])))
        for at in places[: MOST_NOTICES + 1].tolist()
    ]


def _without_filler(table: SheetTable, records: Records, columns: list[SeriesColumn], block: CellValues) -> CellValues:
    """Rows of zeros, and rows copied down to pad the days between surveys."""
    points = np.array([column.role == Role.POINT for column in columns])
    if points.sum() < 2 or not _may_have_filler(block, points):
        return block
    numbers = np.where(block.read, block.values, np.nan)
    readings = numbers if points.all() else numbers[:, points]
    zero = screening.zero_rows(readings)
    same = screening.repeats(readings) & ~zero
    is_profile = all("profile" in column.facts for column in columns if column.role == Role.POINT)
    copied = same & is_profile & (points.sum() >= screening.WIDE)
    for at, column in enumerate(columns):
        if column.counter and (np.diff(numbers[:, at]) > 0).mean() > 0.2:
            copied = same & ~(np.diff(numbers[:, at], prepend=np.nan) > 0)
    doubtful = same & ~copied & (np.isfinite(readings).sum(axis=1) >= screening.WIDE)
    for rows, fate, template in (
        (zero, Fate.ZERO_ROW, N_("Rows of zeros after the datum were left out: {count}, the first on {date}.")),
        (
            copied,
            Fate.COPIED_ROW,
            N_("Rows that only repeat the previous survey were left out: {count}, the first on {date}."),
        ),
        (
            doubtful,
            Fate.READING,
            N_("Rows that equal the previous one in every point were kept: {count}, the first on {date}."),
        ),
    ):
        if rows.any():
            text = msg(template, count=rows.sum(), date=moment_of(records.days[rows][0]))
            block = block.without(
                rows[:, None] & points, fate, [table.sheet.notice(records.rows[rows][0], table.axis, text)]
            )
    return block


def _may_have_filler(block: CellValues, points: Mask) -> bool:
    """A quick test: a row of zeros sums to zero, and a copied row sums as the one before it does."""
    plain = block.fates.max() <= Fate.READING  # so that every other cell is blank, and holds 0
    weights = points * (1 + np.arange(len(points)) % 7 / 7)
    sums = np.einsum("ij,j->i", block.values if plain else np.where(block.read, block.values, 0.0), weights)
    return bool(np.isclose(sums[1:], sums[:-1], rtol=1e-12, atol=0).any() or not sums[1:].all())
