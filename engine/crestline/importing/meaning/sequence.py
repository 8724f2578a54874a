"""Whole sheets and files whose dates are missing or mistyped, as the tables around them show."""

import re
from collections.abc import Sequence

import numpy as np

from crestline.arrays import YEAR, to_days
from crestline.i18n import N_, msg
from crestline.importing import screening
from crestline.importing.account import Account
from crestline.importing.grid import BLANK, DATE, moment_of
from crestline.importing.layout.sheet import Sheet
from crestline.importing.layout.table import SheetTable
from crestline.importing.meaning.cells import FAR_DATE
from crestline.importing.meaning.runs import ColumnReadings
from crestline.importing.meaning.strays import stray_entries
from crestline.importing.meaning.unread import (
    NEXT_MOMENT,
    OUT_OF_SEQUENCE,
    begins_with_number,
    misdated_cell,
    unread_cell,
)
from crestline.importing.result import REASONS, Fate
from crestline.site import Role, Unread

NO_DATE = N_("its sheet is laid out like the others, but no date can be read on it")
NO_TABLE = N_("it stands beside the point's name on a sheet where no dated table was found")
FEWEST_IN_ORDER = 3  # surveys that show an order
LONG_PAUSE = 90  # days


def without_far_surveys(runs: list[ColumnReadings]) -> tuple[list[ColumnReadings], Account]:
    """A survey's one date can only be judged beside those of the other surveys."""
    days = np.unique([run.table.survey for run in runs if run.table.survey is not None])
    far = set(days[screening.far_dates(days)].tolist())
    kept = [run for run in runs if run.table.survey not in far]
    account: Account = []
    for run in runs:
        table = run.table
        if table.survey is None or table.survey not in far:
            continue
        account.append(table.sheet.claim_cells(run.rows, run.column.index, Fate.FAR_DATE))
        account.append(table.sheet.notice(table.body.start, table.axis, msg(FAR_DATE, date=moment_of(table.survey))))
        written_last = table.survey == runs[-1].table.survey  # so it may be the newest
        if written_last and len(run.rows) and run.column.role == Role.POINT:
            latest = max(set(days.tolist()) - far)
            kept.append(
                run.with_only(misdated_cell(table, run.rows[-1], run.column.index, latest, REASONS[Fate.FAR_DATE]))
            )
    return kept, account


def _natural(name: str) -> list[str]:
    return [part.zfill(12) if part.isdecimal() else part for part in re.split(r"(\d+)", name)]


def misplaced_last_table(runs: list[ColumnReadings]) -> list[Unread]:
    """The doubt on a series whose last sheet or file is dated before the ones that it follows."""
    written = [run for run in runs if len(run.rows)]
    if len(written) < 2:
        return []
    written.sort(key=lambda run: (_natural(run.table.sheet.source.file), run.table.order))
    *earlier, last = written
    ends = to_days(np.array([run.times.max() for run in earlier]))
    own = to_days(last.times)
    if own.max() >= ends.max():
        return []
    # As when January is typed with last year's number.
    first = min(float(to_days(run.times.min())) for run in earlier)
    year_short = own.max() < first - LONG_PAUSE and 0 < own.min() + YEAR - ends.max() <= 40
    numbered = len({re.sub(r"\d+", "", run.table.sheet.source.file) for run in written}) == 1
    in_order = len(ends) >= FEWEST_IN_ORDER and (np.diff(ends) > 0).all() and numbered
    if not (year_short or (in_order and last.table.survey is not None)):
        return []
    return [misdated_cell(last.table, last.rows[-1], last.column.index, float(ends.max()), OUT_OF_SEQUENCE)]


def on_undated_sheets(sheets: Sequence[Sheet], runs: list[ColumnReadings]) -> list[ColumnReadings]:
    """The entries of a first or last sheet that gave no reading, though it has its neighbour's headings or names."""
    read = {table.sheet.source for table in {run.table for run in runs}}
    places = [at for at, sheet in enumerate(sheets) if sheet.source in read]
    if len(places) == len(sheets):
        return []
    dated = [run.times.max() for run in runs if len(run.times)]
    if not dated:
        return []
    latest = max(dated)
    ends = [(sheet, sheets[places[-1]]) for sheet in sheets[places[-1] + 1 :]]
    if any(run.table.sheet.source == sheets[places[0]].source and latest in run.times for run in runs):  # newest first
        ends += [(sheet, sheets[places[0]]) for sheet in sheets[: places[0]]]
    unread = []
    for sheet, neighbour in ends:
        points = [run for run in runs if run.table.sheet.source == neighbour.source and run.column.role == Role.POINT]
        for table in dict.fromkeys(run.table for run in points):
            way = sheet.turned() if table.sheet.across else sheet
            if (heading := _same_headings(way, table)) is None:
                continue
            for run in points:
                if run.table is table and (row := _last_entry(way, heading, run)) is not None:
                    unread.append(run.with_only(_entry(way, row, run, float(to_days(latest)))))
    doubted = {run.id for run in unread}
    newest = {run.id: run for run in sorted((run for run in runs if len(run.times)), key=lambda run: run.times.max())}
    others = [run for run in newest.values() if run.column.role == Role.POINT and run.id not in doubted]
    after = moment_of(float(to_days(latest))) + NEXT_MOMENT
    for sheet, _ in ends:
        for run, way, row, column in stray_entries(sheet, others):
            entry = Unread(after, sheet.source, way.address(row, column), way.text(row, column), msg(NO_TABLE))
            unread.append(run.with_only(entry))
    return unread


def _same_headings(sheet: Sheet, table: SheetTable) -> int | None:
    """The row of this sheet that repeats the table's last row of headings."""
    if not table.header or sheet.kinds.shape[1] < table.columns.stop:
        return None
    texts = [table.sheet.text(table.header[-1], column) for column in table.columns]
    rows = range(min(len(sheet.kinds), table.header.stop + 10)) if any(texts) else ()
    return next((row for row in rows if [sheet.text(row, column) for column in table.columns] == texts), None)


def _last_entry(sheet: Sheet, heading: int, run: ColumnReadings) -> int | None:
    """Words are an entry too, if they stand beside a date or the point's name."""
    table = run.table
    column = run.column.index
    rows = [row for row in range(heading + 1, len(sheet.kinds)) if sheet.kinds[row, column] != BLANK]
    if table.survey is None:
        entries = [
            row for row in rows if begins_with_number(sheet, row, column) or sheet.kinds[row, table.axis] == DATE
        ]
    else:
        name = table.sheet.text(run.rows[0], table.axis) if len(run.rows) else None
        entries = [row for row in rows if sheet.text(row, table.axis) == name]
    return entries[-1] if entries else None


def _entry(sheet: Sheet, row: int, run: ColumnReadings, latest: float) -> Unread:
    axis = run.table.axis
    column = run.column.index
    is_number = begins_with_number(sheet, row, column)
    if not is_number and sheet.kinds[row, axis] == DATE:
        return unread_cell(sheet, row, column, sheet.values[row, axis], Fate.NOT_NUMBER)
    reason = msg(NO_DATE if is_number else REASONS[Fate.NOT_NUMBER])
    time = moment_of(latest) + NEXT_MOMENT
    return Unread(time, sheet.source, sheet.address(row, column), sheet.text(row, column), reason)
