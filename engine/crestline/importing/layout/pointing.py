"""Markings made by pointing at a sheet's cells."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from crestline.importing.grid import Grid, address, letters
from crestline.importing.layout.fitting import name_of, with_landmarks
from crestline.importing.layout.marked import runs_across
from crestline.importing.layout.references import written
from crestline.settings.mapping import Mapping
from crestline.settings.marking import Marking
from crestline.site import Source

POINTED = ("range", "headings", "date", "name", "keys", "unit", "values")  # the fields that name cells
MOST_DATE_PARTS = 4  # year, month, day and time
NEIGHBOURS = 12  # cells that are compared with a selected one


@dataclass(frozen=True)
class Selection:
    rows: Sequence[int]  # none if whole columns are selected
    columns: Sequence[int]  # none if whole rows are


def reference(field: str, selection: Selection, marking: Marking, grid: Grid) -> str:
    """What to write in this field of the marking for these cells."""
    if field == "range":
        return _area(selection, grid)
    as_rows = not selection.columns
    if selection.rows and selection.columns:
        if field == "date" and len(selection.rows) == len(selection.columns) == 1:
            return _dates_at(selection.rows[0], selection.columns[0], grid)
        as_rows = _means_rows(field, selection, runs_across(marking))
    return written(selection.rows if as_rows else selection.columns, as_rows)


def _area(selection: Selection, grid: Grid) -> str:
    """A table that reaches the sheet's end, or of which only the first cell is selected, is left open to grow."""
    height, width = grid.kinds.shape
    rows = selection.rows or range(height)
    columns = selection.columns or range(width)
    corner = address(min(rows), min(columns))
    last_row = "" if max(rows) + 1 >= height or len(rows) == 1 else str(max(rows) + 1)
    last_column = "" if max(columns) + 1 >= width or len(columns) == 1 else letters(max(columns))
    return f"{corner}:{last_column}{last_row}".rstrip(":")


def _means_rows(field: str, selection: Selection, across: bool) -> bool:
    height, width = len(selection.rows), len(selection.columns)
    if field == "headings":
        return not across
    if field == "date":
        return width > max(height, MOST_DATE_PARTS)
    return across if field == "values" or height == width or (field == "keys" and height == 1) else width > height


def _dates_at(row: int, column: int, grid: Grid) -> str:
    """A heading or one date among others stands for its column or row. A date on its own is that of a survey."""

    def form(at_row: int, at_column: int) -> str:
        return re.sub(r"\d+", "0", grid.text(at_row, at_column))

    height, width = grid.kinds.shape
    own = form(row, column)
    down = sum(form(at, column) == own for at in range(max(row - NEIGHBOURS, 0), min(row + NEIGHBOURS, height)))
    along = sum(form(row, at) == own for at in range(max(column - NEIGHBOURS, 0), min(column + NEIGHBOURS, width)))
    if "0" in own and max(down, along) == 1:
        return address(row, column)
    return str(row + 1) if "0" in own and along > max(down, 2) else letters(column)


def with_sheet_marked(mapping: Mapping, source: Source, grid: Grid, markings: Sequence[Marking]) -> Mapping:
    """With these in place of the sheet's own markings. With none, the sheet is read automatically again."""
    name = name_of(source)
    own = [with_landmarks(marking.model_copy(update={"sheet": name}), grid) for marking in markings]
    others = [marking for marking in mapping.markings if marking.sheet != name]
    return mapping.model_copy(update={"markings": (*own, *others)})
