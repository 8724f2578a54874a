"""The list of skipped cells and the notices of a sheet, kept short however many there are."""

import numpy as np

from crestline.i18n import msg
from crestline.importing.grid import NUMBER, letters
from crestline.importing.layout.sheet import Sheet
from crestline.importing.meaning.extraction import MOST_NOTICES
from crestline.importing.result import REASONS, Cells, Fate, Notice, Skipped
from crestline.site import UnreadColumns

_MOST_ENTRIES = 2000  # for one reason on one sheet; beyond, an entry spans all such cells of its columns
_FEWEST_NUMBERS = 3  # that make a column; fewer are a note
_OWNERLESS = (Fate.OUTSIDE, Fate.NO_TABLE, Fate.NO_CALENDAR, Fate.UNNAMED)


def unread_columns(sheet: Sheet) -> UnreadColumns | None:
    columns = np.flatnonzero((sheet.fates >= Fate.OUTSIDE).sum(axis=0) >= _FEWEST_NUMBERS)
    ownerless = np.isin(sheet.fates[:, columns], _OWNERLESS) & (sheet.kinds[:, columns] == NUMBER)
    columns = columns[ownerless.sum(axis=0) >= _FEWEST_NUMBERS]
    return UnreadColumns(sheet.source, tuple(map(letters, columns.tolist()))) if len(columns) else None


def skipped_cells(sheet: Sheet) -> list[Skipped]:
    """Runs down a column, joined with the same runs in the next columns."""
    entries = []
    skipped = sheet.fates >= Fate.OUTSIDE
    columns = np.flatnonzero(skipped.any(axis=0))
    fates = np.ascontiguousarray(sheet.fates[:, columns].T)
    for fate in map(Fate, np.flatnonzero(np.bincount(sheet.fates[skipped])).tolist()):
        found = fates == fate
        edges = np.diff(found, axis=1, prepend=False, append=False)
        coarse = (
            edges.sum() > 2 * _MOST_ENTRIES
            and (found.any(axis=0) & ~found[found.any(axis=1)].all(axis=0)).sum() > _MOST_ENTRIES / 10
        )
        boxes: list[list[int]] = []
        reaching: dict[tuple[int, int], list[int]] = {}
        for at in np.flatnonzero(found.any(axis=1)).tolist():
            column, marks = int(columns[at]), np.flatnonzero(edges[at])
            if coarse or fate == Fate.NO_TABLE or len(marks) > 2 * _MOST_ENTRIES:
                runs = [(int(marks[0]), int(marks[-1]), int(found[at].sum()))]
            else:
                runs = [(top, stop, stop - top) for top, stop in marks.reshape(-1, 2).tolist()]
            for top, stop, count in runs:
                box = reaching.get((top, stop))
                if box and box[3] == column - 1:
                    box[3:] = column, box[4] + count
                else:
                    boxes.append([top, column, stop - 1, column, count])
                    reaching[top, stop] = boxes[-1]
        reason = msg(REASONS[fate])
        entries += [Skipped(sheet.source, Cells(*b[:4]), b[4], sheet.text(b[0], b[1]), reason) for b in boxes]
    for row, column in sheet.grid.strays:
        entries.append(Skipped(sheet.source, Cells(row, column, row, column), 1, "", msg(REASONS[Fate.STRAY])))
    return sorted(entries, key=lambda entry: (entry.cells.row, entry.cells.column))


def notices_of(sheet: Sheet) -> list[Notice]:
    notices = []
    for alike in sheet.notices.values():
        found = list(alike.values())
        notices += found[:MOST_NOTICES]
        if len(found) > MOST_NOTICES:
            first = found[MOST_NOTICES]
            notices.append(Notice(first.source, first.cells, msg("{notice} More like this follow.", notice=first.text)))
    return notices
