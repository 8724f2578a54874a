"""A table on a sheet."""

from dataclasses import dataclass

from crestline.importing.layout.sheet import Sheet


@dataclass(frozen=True)
class Marks:
    """What the user, or a format's specification, says of a table. Rows and columns are those of the turned sheet."""

    heading_rows: tuple[int, ...] = ()
    name_row: int | None = None
    unit_row: int | None = None
    clock: int | None = None  # the column of the time of day
    names: tuple[int, ...] = ()  # the columns that together name a row's point
    keys: tuple[int, ...] = ()  # further columns that tell its series apart
    unit: int | None = None
    values: tuple[int, ...] = ()  # none stands for every other column


@dataclass(frozen=True, eq=False)
class SheetTable:
    """On a sheet turned so that the records run down. `axis` is the column of dates, or of names in a survey."""

    sheet: Sheet
    axis: int
    header: range
    body: range
    columns: range = range(0)
    survey: float | None = None  # the day of a table that holds one survey
    counted: bool = False  # its dates come from elapsed days or survey numbers
    marks: Marks | None = None  # None for a table that was found automatically

    @property
    def order(self) -> tuple[int, int]:
        """Its place in its file."""
        return self.sheet.number, self.body.start
