"""A sheet being read: its cells with their meanings, and the fate of each."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field, replace

import numpy as np

from crestline.arrays import Floats, Ints, Mask
from crestline.i18n import Message
from crestline.importing import spelling
from crestline.importing.grid import BLANK, DATE, NUMBER, TEXT, UNSAVED, Box, Codes, Grid, address
from crestline.importing.layout import remarks
from crestline.importing.result import Cells, Fate, Notice
from crestline.settings.mapping import Mapping
from crestline.site import Source


@dataclass(eq=False)
class Sheet:
    """`kinds` and `values` are the grid's, with texts replaced by what they mean. `turned` swaps rows and columns."""

    source: Source
    grid: Grid
    kinds: Codes
    values: Floats
    fates: Codes
    epoch: float  # the workbook's serial number 0, in days since 1970
    remarks: dict[str, str] = field(default_factory=dict)  # by the text of a cell that also holds a number or a date
    named_day: float | None = None  # from a name without a year, such as 3月14日
    across: bool = False
    notices: dict[str, dict[object, Notice]] = field(default_factory=dict)

    def turned(self) -> "Sheet":
        return replace(self, kinds=self.kinds.T, values=self.values.T, fates=self.fates.T, across=not self.across)

    @property
    def merges(self) -> list[Box]:
        height, width = self.kinds.shape
        boxes = [(b, a, d, c) if self.across else (a, b, c, d) for a, b, c, d in self.grid.merges]
        return [box for box in boxes if box[0] < height and box[1] < width]

    def text(self, row: int, column: int) -> str:
        if self.kinds[row, column] == BLANK:
            return ""
        return (self.grid.text(column, row) if self.across else self.grid.text(row, column)).strip()

    def address(self, row: int, column: int) -> str:
        return address(int(column), int(row)) if self.across else address(int(row), int(column))

    def remarks_in(self, rows: Ints, column: int) -> dict[int, str]:
        """The remarks in these cells, by their place in `rows`."""
        if not self.remarks:
            return {}
        stored = self.grid.kinds[column, rows] if self.across else self.grid.kinds[rows, column]
        texts = {at: self.text(rows[at], column) for at in np.flatnonzero(stored == TEXT).tolist()}
        return {at: self.remarks[text] for at, text in texts.items() if text in self.remarks}

    def where(self, test: Callable[[str], object], part: tuple[slice | Ints, slice | Ints | int]) -> Mask:
        """The text cells of a part of the sheet that pass a test, which runs once for each distinct text."""
        found: Mask = self.kinds[part] == TEXT
        places, inverse = np.unique(self.values[part][found], return_inverse=True)
        found[found.copy()] = np.array([bool(test(self.grid.texts[int(place)])) for place in places], bool)[inverse]
        return found

    def settle(self, rows: Ints | slice | int, columns: Ints | list[int] | slice | int, fate: Fate) -> None:
        """Give a fate to those cells of a block that have none yet."""
        if isinstance(rows, np.ndarray) and isinstance(columns, np.ndarray | list):
            rows = rows[:, None]
        fates = self.fates[rows, columns]
        self.fates[rows, columns] = np.where((fates == Fate.EMPTY) & (self.kinds[rows, columns] != BLANK), fate, fates)

    def settle_text(self, rows: Ints, columns: list[int]) -> None:
        """Give their reasons to the cells of a block of readings that are not numbers."""
        kinds = self.kinds[np.ix_(rows, np.array(columns, np.int64))]
        down, along = np.nonzero(kinds > NUMBER)
        cells = rows[down], np.array(columns, np.int64)[along]
        fates = np.where(kinds[down, along] == UNSAVED, Fate.UNSAVED, Fate.NOT_NUMBER)
        fates[self.where(lambda text: re.match(r"#[A-Z]", text), cells)] = Fate.ERROR
        fates[
            self.where(lambda text: re.match(r"\s*[<>＜＞≤≥]", text) or remarks.bounds(text) != (None, None), cells)
        ] = Fate.BOUND
        self.fates[cells] = fates

    def notice(self, row: int, column: int, text: Message, once: object = None) -> None:
        """Point at a cell. Notices with one template and the same `once` are given once."""
        row, column = (int(column), int(row)) if self.across else (int(row), int(column))
        given = self.notices.setdefault(text.template, {})
        given.setdefault(once or (row, column), Notice(self.source, Cells(row, column, row, column), text))


def interpret(grids: list[tuple[Source, Grid, float]], mapping: Mapping) -> list[Sheet]:
    """The sheets of one file, which share a way of spelling numbers and dates."""

    def locate(text: str) -> str:
        for source, grid, _ in grids:
            if text in grid.texts:
                row, column = np.argwhere((grid.kinds == TEXT) & (grid.values == grid.texts.index(text)))[0]
                return f"{source} {address(row, column)}"
        return grids[0][0].file

    texts = dict.fromkeys(text for _, grid, _ in grids for text in grid.texts)
    meanings = spelling.meanings(texts, mapping, locate)
    remarked = {text: parts for text in texts if text not in meanings and (parts := remarks.split(text))}
    sheets = []
    for source, grid, epoch in grids:
        kinds, values = grid.kinds.copy(), grid.values.copy()
        meant = np.array([meanings.get(text, (TEXT, place)) for place, text in enumerate(grid.texts)]).reshape(-1, 2)
        worded = kinds == TEXT
        places = values[worded].astype(np.int64)
        kinds[worded], values[worded] = meant[places, 0], meant[places, 1]
        sheet = Sheet(source, grid, kinds, values, np.zeros_like(kinds), epoch)
        if remarked and not remarked.keys().isdisjoint(grid.texts):
            _read_remarked(sheet, remarked, lambda entries: spelling.meanings([*entries, *meanings], mapping, locate))
        for top, left, bottom, right in sheet.merges:
            if kinds[top, left] == DATE and (top == bottom or left == right):
                box = np.s_[top : bottom + 1, left : right + 1]
                kinds[box], values[box] = DATE, values[top, left]
        sheets.append(sheet)
    return sheets


def _read_remarked(
    sheet: Sheet, remarked: dict[str, remarks.Remarked], read: Callable[[list[str]], dict[str, spelling.Meaning]]
) -> None:
    """Give a number or a date its meaning though a remark shares its cell. `read` spells as the rest of the file."""
    everywhere = np.s_[:, :]
    numbers = sheet.where(lambda text: text in remarked and not remarked[text].is_date, everywhere)
    dates = sheet.where(lambda text: text in remarked and remarked[text].is_date, everywhere)
    certain = sheet.where(lambda text: text in remarked and remarked[text].certain, everywhere)
    cells = np.argwhere(certain | remarks.in_place(sheet.kinds, numbers, dates)).tolist()
    texts = [sheet.grid.text(row, column) for row, column in cells]
    meanings = read([remarked[text].entry for text in texts]) if texts else {}
    for (row, column), text in zip(cells, texts, strict=True):
        if meant := meanings.get(remarked[text].entry):
            sheet.kinds[row, column], sheet.values[row, column] = meant
            sheet.remarks[text.strip()] = remarked[text].remark
