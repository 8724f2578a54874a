"""Numbers beside a point's name on a sheet that gave no reading. They may be its newest round, left undated."""

from collections.abc import Sequence
from functools import cache, partial

import numpy as np

from crestline.importing import words
from crestline.importing.grid import NUMBER, TEXT
from crestline.importing.layout.sheet import Sheet
from crestline.importing.meaning.runs import ColumnReadings

HEADING_ROWS = 2
SUMMARY_ROUNDING = 0.051  # a summary may repeat the latest reading to one decimal
_OF_A_READING = (
    words.CUMULATIVE,
    words.CHANGE,
    words.DISPLACEMENT,
    words.PRESSURE,
    words.FLOW,
    words.FORCE,
    words.VALUE,
    words.PRESENT,
)
_OF_SOMETHING_ELSE = (words.SUMMARY, words.LIMIT, words.EARLIER, words.RATE)


def stray_entries(sheet: Sheet, runs: Sequence[ColumnReadings]) -> list[tuple[ColumnReadings, Sheet, int, int]]:
    """For each of these points that the sheet names: its run, the sheet as turned, and the entry's row and column."""
    by_name: dict[str, list[ColumnReadings]] = {}
    for run in runs:
        by_name.setdefault(_name(run.column.name), []).append(run)
    entries: dict[ColumnReadings, tuple[Sheet, int, int]] = {}
    for way in (sheet, sheet.turned()):
        names = way.where(lambda text: _name(text) in by_name, (slice(None), slice(None)))
        last_named = {_name(way.text(row, column)): (row, column) for row, column in np.argwhere(names).tolist()}
        holds_readings = cache(partial(_holds_readings, way))
        for name, (row, name_column) in last_named.items():
            numbers = name_column + np.flatnonzero(way.kinds[row, name_column:] == NUMBER)
            columns = [column for column in numbers.tolist() if holds_readings(column)]
            for run in by_name[name] if columns else ():
                latest = run.values[run.times.argmax()]
                if not (abs(abs(way.values[row, columns]) - abs(latest)) <= SUMMARY_ROUNDING).any():
                    entries.setdefault(run, (way, row, columns[-1]))
    return [(run, *entry) for run, entry in entries.items()]


def _name(text: str) -> str:
    return words.bare(words.split_unit(text)[0])


def _holds_readings(sheet: Sheet, column: int) -> bool:
    """Whether a column's numbers stand under a reading's heading, or under none."""
    kinds = sheet.kinds[:, column]
    above = np.flatnonzero(kinds[: (kinds == NUMBER).argmax()] == TEXT)
    if not len(above):
        return True
    heading = " ".join(words.bare(sheet.text(row, column)) for row in above[-HEADING_ROWS:].tolist())
    is_reading = any(pattern.search(heading) for pattern in _OF_A_READING)
    return is_reading and not any(pattern.search(heading) for pattern in _OF_SOMETHING_ELSE)
