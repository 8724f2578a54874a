"""What an import gives: the site, the sheets as read, and an account of every cell that is not a reading."""

from dataclasses import dataclass, field
from enum import IntEnum

from crestline.errors import CrestlineError
from crestline.i18n import N_, Message, msg
from crestline.importing.grid import Codes, Grid, address
from crestline.settings.marking import Marking
from crestline.site import Point, Site, Source


class Fate(IntEnum):
    """What became of a cell. From OUTSIDE on, it was skipped."""

    EMPTY = 0
    READING = 1
    LABEL = 2  # a title, heading, date or point name
    OUTSIDE = 3
    NO_TABLE = 4
    SUMMARY = 5
    UNDATED = 6
    UNNAMED = 7
    NOT_NUMBER = 8
    BOUND = 9
    ERROR = 10
    UNSAVED = 11
    PLACEHOLDER = 12
    ZERO_ROW = 13
    COPIED_ROW = 14
    FAR_DATE = 15
    DUPLICATE = 16
    SUPERSEDED = 17
    STRAY = 18
    NO_CALENDAR = 19
    NOT_WANTED = 20
    OTHER_UNIT = 21


class Use(IntEnum):
    """What a reading belongs to."""

    POINT = 1
    LOAD = 2
    OTHER = 3


REASONS = {
    Fate.OUTSIDE: N_("outside the tables of readings"),
    Fate.NO_TABLE: N_("no dates with readings were found on this sheet"),
    Fate.SUMMARY: N_("a summary, limit or initial value, not a reading"),
    Fate.UNDATED: N_("no date that can be read"),
    Fate.UNNAMED: N_("no point name"),
    Fate.NOT_NUMBER: N_("text, not a number"),
    Fate.BOUND: N_("a bound, not a measured value"),
    Fate.ERROR: N_("a spreadsheet error"),
    Fate.UNSAVED: N_("a formula with no stored value; open the file in a spreadsheet program and save it again"),
    Fate.PLACEHOLDER: N_("a placeholder for a missing reading"),
    Fate.ZERO_ROW: N_("zeros that fill a place, far from the readings before"),
    Fate.COPIED_ROW: N_("a copy of the previous survey"),
    Fate.FAR_DATE: N_("the date is far from its neighbours, and probably mistyped"),
    Fate.DUPLICATE: N_("the same reading is given again"),
    Fate.SUPERSEDED: N_("a later entry gives another value for the same time"),
    Fate.NOT_WANTED: N_("on a sheet that is hidden, or marked as not to be read"),
    Fate.OTHER_UNIT: N_("in a unit that is not its column's, and cannot be converted to it"),
    Fate.STRAY: N_("a stray cell far from the rest"),
    Fate.NO_CALENDAR: N_("counted in days or surveys while other sheets have dates; give the first day (--first-day)"),
}


@dataclass(frozen=True)
class Cells:
    """A cell or a rectangle of cells, inclusive and counted from 0. `str` gives B7 or B7:D9."""

    row: int
    column: int
    last_row: int
    last_column: int

    def __str__(self) -> str:
        first, last = address(self.row, self.column), address(self.last_row, self.last_column)
        return first if first == last else f"{first}:{last}"


@dataclass(frozen=True)
class Skipped:
    """`count` cells within `cells` were skipped for one reason; `text` is the first of them."""

    source: Source
    cells: Cells
    count: int
    text: str
    reason: Message


@dataclass(frozen=True)
class Notice:
    """Something the user should look at. One about a whole file has no cells."""

    source: Source
    cells: Cells | None
    text: Message


@dataclass(frozen=True, eq=False)
class SheetView:
    source: Source
    layout: Message
    grid: Grid
    fates: Codes

    @property
    def shape(self) -> tuple[int, int]:
        return self.fates.shape[0], self.fates.shape[1]

    def text(self, row: int, column: int) -> str:
        return self.grid.text(row, column)

    def fate(self, row: int, column: int) -> Fate:
        return Fate(int(self.fates[row, column]))

    def reason(self, row: int, column: int) -> Message | None:
        """Why this cell was skipped, if it was."""
        template = REASONS.get(self.fate(row, column))
        return msg(template) if template else None


@dataclass(frozen=True, eq=False)
class Imported:
    site: Site
    sheets: tuple[SheetView, ...]
    skipped: tuple[Skipped, ...]
    notices: tuple[Notice, ...]
    wordy: tuple[Point, ...] = ()  # columns that hold only text; in an update, one may be a point that was not read
    markings: dict[Source, tuple[Marking, ...]] = field(default_factory=dict)  # how each sheet was read


class Ambiguous(CrestlineError):
    """A file can be read in several ways. Setting the Mapping field `setting` to one of `choices` settles it."""

    def __init__(self, message: Message, setting: str, choices: tuple[tuple[bool | str, Message], ...]) -> None:
        super().__init__(message)
        self.setting = setting
        self.choices = choices

    def __reduce__(self) -> tuple[type["Ambiguous"], tuple[object, ...]]:
        return Ambiguous, (self.message, self.setting, self.choices)
