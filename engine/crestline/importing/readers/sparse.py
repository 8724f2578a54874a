"""A grid from its filled cells alone, for the formats that do not state their size beforehand."""

from array import array
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from crestline.arrays import Floats
from crestline.importing.grid import TEXT, Box, Codes, Grid, Texts
from crestline.importing.readers import limits


@dataclass(frozen=True, eq=False)
class Filled:
    """Some cells of a grid, with their places."""

    rows: NDArray[np.int32]
    columns: NDArray[np.int32]
    kinds: Codes
    values: Floats


def filled_grid(parts: Iterable[Filled], shape: tuple[int, int], texts: list[str], merges: Sequence[Box] = ()) -> Grid:
    height, width = shape
    kinds = np.zeros(height * width, np.uint8)
    values = np.zeros(height * width)
    for part in parts:
        places = part.rows.astype(np.int64) * width + part.columns
        kinds[places] = part.kinds
        values[places] = part.values
    return Grid(kinds.reshape(shape), values.reshape(shape), texts, tuple(merges))


class GridBuilder:
    """Takes cells one by one, and refuses the first that would put the sheet over the limit."""

    def __init__(self, place: object) -> None:
        self._place = place
        self._height = 0
        self._width = 0
        self._rows = array("i")
        self._columns = array("i")
        self._kinds = array("B")
        self._values = array("d")
        self._texts = Texts()
        self._merges: list[Box] = []

    def add(self, row: int, column: int, kind: int, value: float) -> None:
        self._reach(row, column)
        self._rows.append(row)
        self._columns.append(column)
        self._kinds.append(kind)
        self._values.append(value)

    def add_text(self, row: int, column: int, text: str) -> None:
        if text:
            self.add(row, column, TEXT, self._texts[text])

    def merge(self, box: Box) -> None:
        top, left, bottom, right = box
        if bottom > top or right > left:
            self._reach(bottom, right)
            self._merges.append(box)

    def grid(self) -> Grid:
        cells = Filled(
            np.asarray(self._rows), np.asarray(self._columns), np.asarray(self._kinds), np.asarray(self._values)
        )
        return filled_grid([cells], (self._height, self._width), list(self._texts), self._merges)

    def _reach(self, row: int, column: int) -> None:
        if row >= self._height or column >= self._width:
            self._height = max(self._height, row + 1)
            self._width = max(self._width, column + 1)
            limits.check_cells(self._place, self._height * self._width)
