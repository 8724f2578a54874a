"""One series' readings in one table."""

from dataclasses import dataclass, replace

import numpy as np

from crestline.arrays import Floats, Ints, Times, to_times
from crestline.importing import screening
from crestline.importing.account import Account
from crestline.importing.layout.records import Records
from crestline.importing.layout.remarks import Aside
from crestline.importing.layout.table import SheetTable
from crestline.importing.meaning.cells import CellValues, screened
from crestline.importing.meaning.columns import SeriesColumn
from crestline.importing.meaning.unread import unread_entries
from crestline.importing.result import Fate
from crestline.settings.mapping import Mapping
from crestline.site import Remark, Role, Unread


@dataclass(frozen=True, eq=False)
class ColumnReadings:
    """In the order in which they were entered. There are none if no entry could be read."""

    table: SheetTable
    column: SeriesColumn
    title: str
    rows: Ints
    times: Times
    values: Floats
    remarks: tuple[Remark, ...] = ()
    unread: tuple[Unread, ...] = ()
    is_variant: bool = False  # of another run's series, which it spells or measures in another way
    in_order: bool = False  # its times are known to increase strictly

    @property
    def id(self) -> str:
        column = self.column
        return f"{column.scope}/{column.name}" if column.scope not in ("", column.name) else column.name

    def with_only(self, entry: Unread) -> "ColumnReadings":
        return replace(
            self, rows=self.rows[:0], times=self.times[:0], values=self.values[:0], remarks=(), unread=(entry,)
        )


def runs_of(
    table: SheetTable, title: str, records: Records, columns: list[SeriesColumn], mapping: Mapping
) -> tuple[list[ColumnReadings], Account]:
    if not columns or not len(records.rows):
        return [], []
    sheet = table.sheet
    block = screened(table, records, columns, mapping)
    unread = unread_entries(table, records, columns, block)
    # The readings of all columns at once, one column after another.
    by_column = np.ascontiguousarray(block.read.T)
    way = -1 if screening.direction(records.days) < 0 else 1  # a table that runs newest first is entered upwards
    times = to_times(records.days)
    as_entered = times[::way]
    in_order = bool((as_entered[1:] > as_entered[:-1]).all())
    counts = by_column.sum(axis=1).tolist()
    on_dates = sheet.asides_in(records.rows, table.axis) if table.survey is None else {}
    runs = []
    for at, column in enumerate(columns):
        if not counts[at] and not (unread[at] and column.role == Role.POINT):
            continue
        kept = slice(None, None, way) if counts[at] == len(times) else by_column[at].nonzero()[0][::way]
        column = replace(column, facts=column.facts | {"unit": block.units[at]}) if at in block.units else column
        noted: tuple[Remark, ...] = ()
        if sheet.asides:
            remarks = _remarks(table, records, column, on_dates)
            noted = tuple(Remark(times[row].item(), text) for row, text in remarks.items() if by_column[at, row])
        values = np.ascontiguousarray(block.values[kept, at])
        rows = records.rows[kept]
        runs.append(
            ColumnReadings(table, column, title, rows, times[kept], values, noted, unread[at], in_order=in_order)
        )
    return runs, [*block.account, *_skipped(table, records, columns, block)]


def _remarks(table: SheetTable, records: Records, column: SeriesColumn, on_dates: dict[int, Aside]) -> dict[int, str]:
    """By the place of their records."""
    own = table.sheet.asides_in(records.rows, column.index)
    texts = {
        at: [aside.remark for asides in (on_dates, own) if (aside := asides.get(at))] for at in on_dates.keys() | own
    }
    return {at: text for at in sorted(texts) if (text := "; ".join(filter(None, texts[at])))}


def _skipped(table: SheetTable, records: Records, columns: list[SeriesColumn], block: CellValues) -> Account:
    if block.fates.max() < Fate.OUTSIDE:
        return []
    down, along = np.nonzero(block.fates >= Fate.OUTSIDE)
    indexes = np.array([column.index for column in columns])
    return [table.sheet.claim_cells(records.rows[down], indexes[along], block.fates[down, along])]
