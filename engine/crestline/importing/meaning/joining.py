"""A series' runs into one record in time order, without its repeats and its filler."""

import struct
from dataclasses import dataclass

import numpy as np

from crestline.arrays import Floats, Ints, to_days
from crestline.i18n import msg
from crestline.importing import screening
from crestline.importing.account import MOST_NOTICES, Account
from crestline.importing.meaning.runs import ColumnReadings
from crestline.importing.meaning.unread import unread_cell
from crestline.importing.result import Fate
from crestline.site import Origins, Readings, Role, Source, Unread


@dataclass(frozen=True, eq=False)
class Joined:
    readings: Readings
    origins: Origins
    unread: list[Unread]
    account: Account


def _constant(number: int, count: int) -> Ints:
    """An array that takes no memory, and less time to make than `np.broadcast_to` does."""
    return np.ndarray(count, np.int64, struct.pack("q", number), 0, (0,))


def joined(runs: list[ColumnReadings]) -> Joined:
    """Of several readings at one time the last entered stands, as a repeated measurement does."""
    sources: dict[Source, int] = {}
    parts = []
    for run in runs:
        line = _constant(run.column.index, len(run.rows))
        number = sources.setdefault(run.table.sheet.source, len(sources))
        source = _constant(number, len(run.rows))
        rows, columns = (line, run.rows) if run.table.sheet.across else (run.rows, line)
        parts.append((run.times, run.values, source, rows, columns))
    times, values, source, rows, columns = parts[0] if len(runs) == 1 else map(np.concatenate, zip(*parts, strict=True))
    readings = Readings(times, values)
    origins = Origins(tuple(sources), source, rows, columns)
    known_in_order = len(runs) == 1 and runs[0].in_order
    if known_in_order or (times[1:] > times[:-1]).all():
        return Joined(readings, origins, [], [])
    order = np.argsort(times, kind="stable")
    stands = np.append(times[order][1:] != times[order][:-1], True)
    kept = order[stands]
    lost = order[~stands]
    standing = kept[np.searchsorted(times[kept], times[lost])]
    starts = np.cumsum([0, *(len(run.rows) for run in runs)])
    owners = np.searchsorted(starts, lost, side="right") - 1
    account: Account = []
    for owner in np.unique(owners).tolist():
        mine = owners == owner
        account += _repeats(runs[owner], lost[mine] - starts[owner], values[standing[mine]])
    # Within a table the later row is the later entry. Between tables that is not known.
    newest = (
        (standing == kept[-1])
        & (values[lost] != values[standing])
        & (owners != np.searchsorted(starts, kept[-1], "right") - 1)
    )
    unread = []
    for at, owner in zip(lost[newest][:1].tolist(), owners[newest].tolist(), strict=False):
        run = runs[owner]
        cell = int(run.rows[at - starts[owner]]), run.column.index
        unread.append(unread_cell(run.table.sheet, *cell, float(to_days(times[at])), Fate.SUPERSEDED))
    return Joined(readings[kept], origins[kept], unread, account)


def _repeats(run: ColumnReadings, lost: Ints, standing: Floats) -> Account:
    sheet = run.table.sheet
    column = run.column
    differs = run.values[lost] != standing
    fates = np.where(differs, Fate.SUPERSEDED, Fate.DUPLICATE).astype(np.uint8)
    account: Account = [sheet.claim_cells(run.rows[lost], column.index, fates)]
    if column.role == Role.OTHER:
        return account
    for at in lost[differs][: MOST_NOTICES + 1].tolist():
        text = msg(
            "{date} is given more than once with different values. The last entry was kept.", date=run.times[at].item()
        )
        account.append(sheet.notice(run.rows[at], column.index, text))
    for at in () if column.shared or run.is_variant else lost[~differs][: MOST_NOTICES + 1].tolist():
        text = msg("{date} is given more than once with the same values. It was read once.", date=run.times[at].item())
        account.append(sheet.notice(run.rows[at], run.table.axis, text))
    return account


def without_last_zeros(record: Joined, runs: list[ColumnReadings]) -> Joined:
    """Take out the zeros that end a point's record, where cells or formulas were filled ahead of the survey."""
    readings = record.readings
    origins = record.origins
    zeros = screening.trailing_zeros(readings.values)
    if not zeros:
        return record
    kept = len(readings) - zeros
    sheets = {run.table.sheet.source: run.table.sheet.upright() for run in runs}  # as origins count rows and columns
    unread = list(record.unread)
    account = list(record.account)
    for at in range(kept, len(readings)):
        sheet = sheets[origins.sources[origins.source[at]]]
        cell = int(origins.row[at]), int(origins.column[at])
        account.append(sheet.claim_cells(*cell, Fate.ZERO_ROW))
        if at in (kept, len(readings) - 1):
            unread.append(unread_cell(sheet, *cell, float(to_days(readings.times[at])), Fate.ZERO_ROW))
    return Joined(readings[:kept], origins[:kept], unread, account)
