"""A sheet whose texts have been given their meanings."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

from crestline.arrays import Floats, Ints, Mask
from crestline.i18n import Message
from crestline.importing.account import Claim, LineIndex
from crestline.importing.grid import BLANK, CLOCK, DATE, NUMBER, TEXT, UNSAVED, Box, Codes, Grid, address
from crestline.importing.layout import remarks
from crestline.importing.result import Cells, Fate, Notice
from crestline.site import Source

Region = tuple[slice | Ints, slice | Ints | int]


class Dates(NamedTuple):
    """Cells of one column that turn out to be dates. A day that is not a number leaves its cell as it is."""

    rows: Ints
    column: int
    days: Floats


@dataclass(frozen=True, eq=False)
class Sheet:
    """`kinds` and `values` are the grid's, with texts replaced by what they mean. `turned` swaps rows and columns."""

    source: Source
    grid: Grid
    kinds: Codes
    values: Floats
    epoch: float  # the workbook's serial number 0, in days since 1970
    number: int  # its place among the sheets of its file
    asides: Mapping[str, remarks.Aside] = field(default_factory=dict)  # by the text of a cell that has one
    named_day: float | None = None  # from a name without a year, such as 3月14日
    across: bool = False
    account: tuple[Claim | Notice, ...] = ()  # from finding its dates

    def __post_init__(self) -> None:
        self.kinds.flags.writeable = False
        self.values.flags.writeable = False

    def turned(self) -> "Sheet":
        return replace(self, kinds=self.kinds.T, values=self.values.T, across=not self.across)

    def upright(self) -> "Sheet":
        return self.turned() if self.across else self

    def with_dates(self, columns: Iterable[Dates], account: Sequence[Claim | Notice] = ()) -> "Sheet":
        columns = [dates for dates in columns if np.isfinite(dates.days).any()]
        if not columns:
            return self
        kinds = self.kinds.copy("K")
        values = self.values.copy("K")
        for rows, column, days in columns:
            known = np.isfinite(days)
            kinds[rows[known], column] = DATE
            values[rows[known], column] = days[known]
        return replace(self, kinds=kinds, values=values, account=(*self.account, *account))

    def without(self, rows: LineIndex, columns: LineIndex) -> "Sheet":
        """With these cells blank, and accounted for as labels."""
        kinds = self.kinds.copy("K")
        kinds[rows, columns] = BLANK
        return replace(self, kinds=kinds, account=(*self.account, self.claim_cells(rows, columns, Fate.LABEL)))

    @property
    def merges(self) -> list[Box]:
        height, width = self.kinds.shape
        boxes = [(b, a, d, c) if self.across else (a, b, c, d) for a, b, c, d in self.grid.merges]
        return [box for box in boxes if box[0] < height and box[1] < width]

    @property
    def stored(self) -> tuple[Codes, Floats]:
        """The grid's own kinds and values, turned as this sheet is."""
        return (self.grid.kinds.T, self.grid.values.T) if self.across else (self.grid.kinds, self.grid.values)

    def text(self, row: int, column: int) -> str:
        if self.kinds[row, column] == BLANK:
            return ""
        return (self.grid.text(column, row) if self.across else self.grid.text(row, column)).strip()

    def address(self, row: int, column: int) -> str:
        return address(int(column), int(row)) if self.across else address(int(row), int(column))

    def asides_in(self, rows: Ints, column: int) -> dict[int, remarks.Aside]:
        """What these cells hold beside their number or date, by their place in `rows`."""
        if not self.asides:
            return {}
        worded = np.flatnonzero(self.stored[0][rows, column] == TEXT).tolist()
        return {at: aside for at in worded if (aside := self.asides.get(self.text(rows[at], column)))}

    def where(self, test: Callable[[str], object], part: Region) -> Mask:
        """The text cells of a part of the sheet that pass a test, which runs once for each distinct text."""
        worded: Mask = self.kinds[part] == TEXT
        if worded.any():
            places, inverse = np.unique(self.values[part][worded], return_inverse=True)
            passed = np.array([bool(test(self.grid.texts[int(place)])) for place in places], bool)
            worded[worded.copy()] = passed[inverse]
        return worded

    def rows_with_entries(self) -> Mask:
        """The rows that hold a number, or something such as >50 or #REF! that stands in a reading's place."""
        entered = np.asarray(((self.kinds == NUMBER) | (self.kinds > CLOCK)).any(axis=1))
        others = np.flatnonzero(~entered)
        entered[others] = self.where(remarks.is_missing, (others, slice(None))).any(axis=1)
        return entered

    def why_not_numbers(self, rows: Ints, columns: Ints) -> Codes:
        """For cells, given one by one, that stand among readings but are none."""
        cells = rows, columns
        fates = np.where(self.kinds[cells] == UNSAVED, Fate.UNSAVED, Fate.NOT_NUMBER).astype(np.uint8)
        fates[self.where(lambda text: re.match(r"#[A-Z]", text), cells)] = Fate.ERROR
        fates[self.where(remarks.is_bound, cells)] = Fate.BOUND
        return fates

    def claim(self, rows: LineIndex, columns: LineIndex | Sequence[int], fate: Fate) -> Claim:
        """For the block where these rows and columns cross."""
        if isinstance(columns, range):
            columns = slice(columns.start, columns.stop)
        along = np.array(columns, np.int64) if isinstance(columns, Sequence) else columns
        crossing = isinstance(rows, np.ndarray) and isinstance(along, np.ndarray)
        return self.claim_cells(np.asarray(rows)[:, None] if crossing else rows, along, fate)

    def claim_cells(self, rows: LineIndex, columns: LineIndex, fate: Fate | Codes) -> Claim:
        return Claim(self.source, rows, columns, fate, self.across)

    def notice(self, row: int, column: int, text: Message) -> Notice:
        row, column = (int(column), int(row)) if self.across else (int(row), int(column))
        return Notice(self.source, Cells(row, column, row, column), text)
