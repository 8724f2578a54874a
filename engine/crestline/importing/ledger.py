"""The fate of every cell, and the lists of skipped cells and notices, kept short however many there are."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

import numpy as np

from crestline.arrays import Mask
from crestline.i18n import msg
from crestline.importing.account import MOST_NOTICES, Claim
from crestline.importing.grid import BLANK, NUMBER, UNSAVED, Codes, letters
from crestline.importing.layout.sheet import Sheet
from crestline.importing.result import REASONS, Cells, Fate, Notice, Skipped
from crestline.site import Origins, Series, Source, UnreadColumns

_MOST_ENTRIES = 2000  # for one reason on one sheet; beyond, an entry spans all such cells of its columns
_FEWEST_NUMBERS = 3  # that make a column; fewer are a note
_OWNERLESS = (Fate.OUTSIDE, Fate.NO_TABLE, Fate.NO_CALENDAR, Fate.UNNAMED)


def origins_by_source(series: Iterable[Series]) -> dict[Source, list[Origins]]:
    by_source = defaultdict(list)
    for origins in (one.origins for one in series if one.origins):
        for number, source in enumerate(origins.sources):
            by_source[source].append(origins if len(origins.sources) == 1 else origins[origins.source == number])
    return by_source


def fates_of(sheet: Sheet, claims: Sequence[Claim], readings: Sequence[Origins], rest: Fate) -> Codes:
    """A cell is a reading if and only if a series holds it. `rest` is for the filled cells that nothing claims."""
    fates = np.full(sheet.kinds.shape, rest, np.uint8)
    for claim in reversed(claims):  # so that the first stands
        (fates.T if claim.across else fates)[claim.rows, claim.columns] = claim.fate
    reading = np.uint8(Fate.READING)
    for origins in readings:
        if len(origins.row) and origins.column.strides == (0,):
            column = fates[:, origins.column[0]]
            column[origins.row] = reading
        else:
            fates[origins.row, origins.column] = reading
    if sheet.kinds.size and sheet.kinds.max() == UNSAVED:
        fates[sheet.kinds == UNSAVED] = Fate.UNSAVED
    fates *= (sheet.kinds != BLANK) & (sheet.grid.kinds != BLANK)
    return fates


def unread_columns(sheet: Sheet, fates: Codes) -> UnreadColumns | None:
    if fates.max(initial=0) < Fate.OUTSIDE:
        return None
    columns = np.flatnonzero((fates >= Fate.OUTSIDE).sum(axis=0) >= _FEWEST_NUMBERS)
    ownerless = np.isin(fates[:, columns], _OWNERLESS) & (sheet.kinds[:, columns] == NUMBER)
    columns = columns[ownerless.sum(axis=0) >= _FEWEST_NUMBERS]
    return UnreadColumns(sheet.source, tuple(map(letters, columns.tolist()))) if len(columns) else None


def skipped_cells(sheet: Sheet, fates: Codes) -> list[Skipped]:
    entries = [
        Skipped(sheet.source, Cells(row, column, row, column), 1, "", msg(REASONS[Fate.STRAY]))
        for row, column in sheet.grid.strays
    ]
    if fates.max(initial=0) >= Fate.OUTSIDE:
        skipped = fates >= Fate.OUTSIDE
        columns = np.flatnonzero(skipped.any(axis=0))
        by_column = np.ascontiguousarray(fates[:, columns].T)
        for fate in map(Fate, np.flatnonzero(np.bincount(fates[skipped])).tolist()):
            for cells, count in _boxes(
                by_column == fate, columns.tolist(), whole=fate in (Fate.NO_TABLE, Fate.NOT_WANTED)
            ):
                entries.append(
                    Skipped(sheet.source, cells, count, sheet.text(cells.row, cells.column), msg(REASONS[fate]))
                )
    return sorted(entries, key=lambda entry: (entry.cells.row, entry.cells.column))


def _boxes(by_column: Mask, columns: list[int], whole: bool) -> list[tuple[Cells, int]]:
    """Runs down a column, joined with the same runs in the next columns, with the number of cells in each."""
    edges = np.diff(by_column, axis=1, prepend=False, append=False)
    filled = np.flatnonzero(by_column.any(axis=1))
    ragged = (by_column.any(axis=0) & ~by_column[filled].all(axis=0)).sum() > _MOST_ENTRIES / 10
    whole = whole or (edges.sum() > 2 * _MOST_ENTRIES and ragged)
    boxes: dict[tuple[int, int, int], tuple[Cells, int]] = {}  # by their top, their bottom and their last column
    for at in filled.tolist():
        column = columns[at]
        marks = np.flatnonzero(edges[at])
        if whole or len(marks) > 2 * _MOST_ENTRIES:
            runs = [(int(marks[0]), int(marks[-1]), int(by_column[at].sum()))]
        else:
            runs = [(top, stop, stop - top) for top, stop in marks.reshape(-1, 2).tolist()]
        for top, stop, count in runs:
            before, counted = boxes.pop((top, stop, column - 1), (Cells(top, column, top, column), 0))
            boxes[top, stop, column] = Cells(top, before.column, stop - 1, column), counted + count
    return list(boxes.values())


def condensed(notices: Iterable[Notice]) -> list[Notice]:
    """Each text once to a sheet, and no more than a few dozen of one kind."""
    alike: dict[tuple[Source, str], dict[object, Notice]] = defaultdict(dict)
    for notice in notices:
        alike[notice.source, notice.text.template].setdefault(notice.text, notice)
    kept = []
    for same_kind in map(list, map(dict.values, alike.values())):
        kept += same_kind[:MOST_NOTICES]
        for next_one in same_kind[MOST_NOTICES : MOST_NOTICES + 1]:
            kept.append(
                Notice(next_one.source, next_one.cells, msg("{notice} More like this follow.", notice=next_one.text))
            )
    return kept
