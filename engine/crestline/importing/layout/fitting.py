"""Which markings hold for which sheets, and where their tables stand in a later copy."""

import re
from collections.abc import Sequence
from pathlib import PurePath

import numpy as np

from crestline.errors import CrestlineError
from crestline.i18n import msg
from crestline.importing import words
from crestline.importing.grid import TEXT, Grid, address
from crestline.importing.layout.marked import runs_across
from crestline.importing.layout.references import are_rows, area_in, cell_in, is_cell, lines_in
from crestline.settings.marking import Marking
from crestline.site import Source

SHIFTS = sorted(range(-10, 31), key=abs)  # rows by which titles may have moved a table
MOST_LANDMARKS = 6

Fit = tuple[Marking, int]  # with its shift


def name_of(source: Source) -> str:
    return source.sheet or source.file


def _gist(text: str) -> str:
    """Without its numbers, which differ from one instrument's sheet to the next."""
    return re.sub(r"\d+", "", words.bare(text))


def _text(grid: Grid, row: int, column: int) -> str:
    inside = 0 <= row < grid.kinds.shape[0] and 0 <= column < grid.kinds.shape[1]
    return grid.text(row, column) if inside else ""


def with_landmarks(marking: Marking, grid: Grid) -> Marking:
    """The marking with the headings, and the size, of the sheet on which it was made."""
    across = runs_across(marking)
    kinds = grid.kinds.T if across else grid.kinds
    rows, columns = area_in(marking.range, *grid.kinds.shape)
    rows, columns = (columns, rows) if across else (rows, columns)
    texts = [
        marking.headings,
        marking.name,
        "" if is_cell(marking.date) else marking.date,
        marking.keys,
        marking.unit,
        marking.values,
    ]
    heading_rows = [row for text in texts[:2] if are_rows(text) != across for row in lines_in(text)] or [rows.start]
    marked = [column for text in texts[1:] if are_rows(text) == across for column in lines_in(text)]
    landmarks = {}
    for chosen in (marked, columns):  # the marked columns' headings if they have any, else the first few
        cells = [
            (r, c)
            for c in chosen[:50]
            for r in heading_rows
            if r < len(kinds) and c < kinds.shape[1] and kinds[r, c] == TEXT
        ]
        cells = [(column, row) for row, column in cells] if across else cells
        landmarks = {address(*cell): text for cell in cells if _gist(text := grid.text(*cell)).strip(" .,:/-")}
        if landmarks:
            break
    landmarks = dict(list(landmarks.items())[:MOST_LANDMARKS])
    return marking.model_copy(
        update={"landmarks": landmarks, "length": len(kinds), "filled": int(np.count_nonzero(kinds))}
    )


def _shift(marking: Marking, grid: Grid) -> int | None:
    """How far the marked headings have moved, or None if the sheet lacks them."""
    cells = [(cell_in(cell), _gist(text)) for cell, text in marking.landmarks.items()]
    for shift in SHIFTS:
        down, along = (0, shift) if runs_across(marking) else (shift, 0)
        if all(_gist(_text(grid, (row or 0) + down, (column or 0) + along)) == gist for (row, column), gist in cells):
            return shift
    return None


def _is_named(marking: Marking, source: Source) -> bool:
    """A month's sheet or file may carry that month in its name, and a text file may be named without its ending."""
    name = name_of(source)
    if not source.sheet and marking.sheet == PurePath(name).stem:
        return True
    return name == marking.sheet or "" != words.without_period(name) == words.without_period(marking.sheet)


def fits_of(markings: Sequence[Marking], grids: dict[Source, Grid]) -> dict[Source, list[Fit]]:
    """A sheet's own markings come first, then those of its other months, then those of sheets like it.

    A marking whose sheet is not among these, as next month's file is not, holds for those with its headings.
    """
    present = {marking.sheet for marking in markings if any(name_of(source) == marking.sheet for source in grids)}
    fits = {}
    for source, grid in grids.items():
        shifts = [(marking, _shift(marking, grid)) for marking in markings if grid.kinds.size]
        fitting = [(marking, shift) for marking, shift in shifts if shift is not None]
        own = [fit for fit in fitting if fit[0].sheet == name_of(source)]
        later = [fit for fit in fitting if fit[0].sheet not in present and _is_named(fit[0], source)]
        alike = [
            (m, shift)
            for m, shift in fitting
            if not m.sheet or m.alike or (m.sheet not in present and _travels(m, source))
        ]
        first = (later or alike or [(Marking(), 0)])[0][0].sheet
        fits[source] = own or [fit for fit in later or alike if fit[0].sheet == first]
        lost = [m for m, shift in shifts if shift is None and m.sheet == name_of(source) and not m.skip]
        if lost and not fits[source] and words.without_period(lost[0].sheet):
            cell, text = next(iter(lost[0].landmarks.items()))
            raise CrestlineError(
                msg(
                    "{place} no longer fits its marking, which has headings such as “{text}” in {cell}. Mark it again.",
                    place=source,
                    text=text,
                    cell=cell,
                )
            )
    return fits


def _travels(marking: Marking, source: Source) -> bool:
    """Whether a marking may hold under another name: by its headings or, lacking any, from text file to text file."""
    return not marking.skip and (bool(marking.landmarks) or (not source.sheet and "." in marking.sheet))
