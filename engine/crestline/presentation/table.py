"""A table of typed cells, which every writer and the window can show."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from types import NoneType

from crestline.i18n import tr
from crestline.presentation.formats import Cell

Row = tuple[Cell, ...]


@dataclass(frozen=True)
class Column:
    key: str  # never translated
    title: str
    optional: bool = False  # left out of a page when it is empty


@dataclass(frozen=True, eq=False)
class Table:
    title: str
    columns: tuple[Column, ...]
    rows: Sequence[Row]
    notes: tuple[str, ...] = ()
    headed: bool = True  # False for a list of facts, whose first column names them
    roomy: bool = False  # leaves room for handwriting
    dense: bool = False  # in small letters and low rows
    leads: bool = False  # its end stays on one page with what follows
    key: str = ""  # by which a template names it

    def cells(self, key: str) -> list[Cell]:
        index = [column.key for column in self.columns].index(key)
        return [row[index] for row in self.rows]

    def numeric(self) -> list[bool]:
        """Which columns hold numbers, or unknown ones."""
        return [_is_numeric(row[index] for row in self.rows) for index in range(len(self.columns))]

    def without(self, *keys: str) -> "Table":
        kept = [index for index, column in enumerate(self.columns) if column.key not in keys]
        rows = [tuple(row[index] for index in kept) for row in self.rows]
        return replace(self, columns=tuple(self.columns[index] for index in kept), rows=rows)

    def first_rows(self, most: int) -> "Table":
        """With a note of how many more there are."""
        if len(self.rows) <= most:
            return self
        note = tr("The Excel report lists {count} more.", count=len(self.rows) - most)
        return replace(self, rows=self.rows[:most], notes=(note, *self.notes))

    def only(self, *keys: str) -> "Table":
        return self.without(*(column.key for column in self.columns if column.key not in keys))

    def compact(self) -> "Table":
        """Without the optional columns that are empty."""
        optional = [column.key for column in self.columns if column.optional]
        empty = [key for key in optional if all(cell in (None, "") for cell in self.cells(key))]
        return self.without(*empty)

    def unit_in_title(self) -> "Table":
        """Without the unit column, if all the rows agree on it."""
        if all(column.key != "unit" for column in self.columns):
            return self
        units = set(self.cells("unit"))
        if len(units) != 1:
            return self
        return replace(self.without("unit"), title=tr("{title} (unit: {unit})", title=self.title, unit=units.pop()))


def _is_numeric(cells: Iterable[Cell]) -> bool:
    types = {type(cell) for cell in cells} - {NoneType}
    return not types or any(issubclass(cell_type, int | float) for cell_type in types)


def columns(optional: str = "", **titles: str) -> tuple[Column, ...]:
    """Columns from `key=title`; `optional` lists keys, separated by spaces."""
    return tuple(Column(key, title, key in optional.split()) for key, title in titles.items())


def facts(title: str, pairs: Iterable[tuple[str, Cell]]) -> Table:
    rows: list[Row] = [(name, value) for name, value in pairs if value not in (None, "")]
    return Table(title, columns(name="", value=""), rows, headed=False)
