"""Rows of one point that share a date and disagree. More than an isolated few are not repeated measurements."""

from dataclasses import replace

import numpy as np

from crestline.arrays import Ints
from crestline.i18n import msg
from crestline.importing.grid import NUMBER, moment_of
from crestline.importing.layout.records import Records
from crestline.importing.layout.table import SheetTable
from crestline.importing.result import Ambiguous
from crestline.settings.mapping import CHOICE_LABELS, Mapping

ISOLATED_DATES = 2
ISOLATED_SHARE = 0.05  # of the dates
MOST_SERIES = 2000  # that one point's rows are parted into


def _turns(records: Records) -> Ints:
    """For each row, how many rows before it have its date."""
    order = np.argsort(records.days, kind="stable")
    ordered = records.days[order]
    turns = np.empty(len(order), np.int64)
    turns[order] = np.arange(len(order)) - np.searchsorted(ordered, ordered)
    return turns


def settled(table: SheetTable, records: Records, measured: list[int], mapping: Mapping) -> list[Records]:
    """The records as the mapping says that repeats are meant. `measured` holds the columns of points and loads."""
    steps = np.diff(records.days)
    if not measured or mapping.repeats == "last" or (steps > 0).all() or (steps < 0).all():
        return [records]
    order = np.argsort(records.days, kind="stable")
    again = np.flatnonzero(np.diff(records.days[order]) == 0)
    earlier, later = (np.ix_(records.rows[order[again + step]], np.array(measured)) for step in (0, 1))
    kinds = table.sheet.kinds
    values = table.sheet.values
    differs = ((kinds[earlier] == NUMBER) & (kinds[later] == NUMBER) & (values[earlier] != values[later])).any(axis=1)
    conflicts = order[again[differs] + 1]
    dates = len(records.days) - len(again)
    conflicting = len(np.unique(records.days[conflicts]))
    few = conflicting <= max(ISOLATED_DATES, ISOLATED_SHARE * dates)
    if few and (len(conflicts) <= 1 or 2 * conflicting < dates):
        return [records]
    turns = _turns(records)
    if mapping.repeats == "rounds":
        day = min(float(np.diff(np.unique(records.days)).min(initial=1.0)), 1.0)
        return [replace(records, days=records.days + turns * day / (turns.max() + 1))]
    if mapping.repeats == "series" and turns.max() < MOST_SERIES:
        return [
            replace(records, rows=records.rows[turns == k], days=records.days[turns == k])
            for k in range(turns.max() + 1)
        ]
    first = conflicts[0]
    raise Ambiguous(
        msg(
            "{place} {cell}: {date} is given more than once with different values. Dates like that: {count}. No column "
            "tells the rows apart. Mark the one that does, or say what they are (--repeats series, rounds or last).",
            place=table.sheet.source,
            cell=table.sheet.address(records.rows[first], table.axis),
            date=moment_of(records.days[first]),
            count=conflicting,
        ),
        "repeats",
        tuple((value, msg(text)) for value, text in CHOICE_LABELS.items()),
    )
