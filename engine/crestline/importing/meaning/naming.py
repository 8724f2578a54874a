"""From headings to series: whose column it is, what it is called, and what its role is."""

import re
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass, replace
from pathlib import PurePath

import numpy as np

from crestline.importing import words
from crestline.importing.grid import NUMBER, letters
from crestline.importing.layout.headers import Header
from crestline.importing.layout.records import Records
from crestline.importing.layout.remarks import without_verdict
from crestline.importing.layout.table import SheetTable
from crestline.importing.meaning.columns import SeriesColumn, column_of, with_depths
from crestline.importing.meaning.facets import with_points_chosen
from crestline.importing.meaning.roles import is_counter, quantity_in, role_of, stated_quantity
from crestline.importing.vocabulary import OwnWords
from crestline.site import Quantity, Role


@dataclass(frozen=True, eq=False)
class Setting:
    """What is known of a table before its columns are named."""

    table: SheetTable
    header: Header
    own_words: OwnWords
    not_points: Collection[int] = ()  # the columns whose values say so

    @property
    def scope(self) -> str:
        """The sheet's name without the period it covers, so that the sheets of two months hold the same points."""
        name = self.table.sheet.source.sheet
        if self.table.survey is not None:
            numbered = r"(?<![A-Za-z\d-])\d[\d._-]*$|^(?:day|survey|round) ?\d+$"
            name = re.sub(r"\s*\(\d+\)$", "", re.sub(numbered, "", words.PERIOD.sub("", name), flags=re.IGNORECASE))
        return words.without_period(name)

    @property
    def place(self) -> str:
        """The scope or, lacking one, the file's name without its period."""
        stem = PurePath(self.table.sheet.source.file).stem
        return self.scope or words.PERIOD.sub("", stem).strip(" -_") or stem


def describe(setting: Setting, records: Records, indexes: list[int]) -> list[SeriesColumn]:
    """The series that these records have in these columns."""
    header = setting.header
    scope = setting.scope
    place = setting.place
    context = f"{words.bare(place)} {header.context}"
    instrument = header.facts.get("name", "")
    columns = with_depths([column_of(i, header.headings[i], records.key) for i in indexes], instrument or place)
    headed = any(column.name or column.below for column in columns)
    columns = [_with_role(setting, records, column, context, headed) for column in columns]
    columns = with_points_chosen(columns, bool(instrument or words.CODE.fullmatch(words.bare(place))))
    columns = _as_marked(setting.table, columns)

    points = [column for column in columns if column.role == Role.POINT]
    anonymous = not any(column.name for column in points)
    per_name = Counter(owner for owner, _ in {((c.name, *c.above), c.below or c.index) for c in points})
    usual_quantity = quantity_in(context) or Quantity.DISPLACEMENT
    named = []
    for column in columns:
        only = column.role == Role.POINT and per_name[(column.name, *column.above)] == 1
        name, own_name, own_scope = _names(setting, column, scope, place, only, anonymous)
        group = column.above[-1] if column.above else header.facts.get("group", scope)
        table_facts = header.facts | {"group": group}
        named.append(
            replace(
                column,
                name=name,
                own_name=own_name,
                scope=own_scope,
                quantity=stated_quantity(column) or usual_quantity,
                table_facts=table_facts,
                facts=table_facts | column.facts if column.role == Role.POINT else column.facts,
            )
        )
    repeated = Counter(column.name for column in named)
    return [replace(c, name=" ".join([*c.above, c.name])) if repeated[c.name] > 1 else c for c in named]


def _with_role(setting: Setting, records: Records, column: SeriesColumn, context: str, headed: bool) -> SeriesColumn:
    table = setting.table
    role = role_of(column, context, setting.own_words)
    unheaded = not (column.name or column.below) and (headed or column.index < table.axis)
    if unheaded or (role == Role.POINT and (column.index in setting.not_points or _is_limit(column, table, records))):
        role = Role.OTHER
    return (
        column if role == Role.POINT else replace(column, role=role, counter=role == Role.OTHER and is_counter(column))
    )


def _is_limit(column: SeriesColumn, table: SheetTable, records: Records) -> bool:
    """Whether a column is headed like a limit and, as a limit does, keeps to a few values."""
    if not words.LIMIT.search(words.bare(column.below[-1] if column.below else without_verdict(column.name))):
        return False
    rows = records.rows[table.sheet.kinds[records.rows, column.index] == NUMBER]
    return len(np.unique(table.sheet.values[rows, column.index])) <= max(1, len(rows) / 4)


def _as_marked(table: SheetTable, columns: list[SeriesColumn]) -> list[SeriesColumn]:
    """A column that the user has marked as readings is a point, unless it is a load."""
    marked = set(table.marks.values if table.marks else ())
    return [replace(c, role=Role.POINT) if c.role == Role.OTHER and c.index in marked else c for c in columns]


def _names(
    setting: Setting, column: SeriesColumn, scope: str, place: str, only: bool, anonymous: bool
) -> tuple[str, str, str]:
    """Its name, a better one if other tables use that too, and its scope.

    `only` says that it is its point's only column, and `anonymous` that no heading of the table names a point.
    """
    instrument = setting.header.facts.get("name", "")
    telling = [part for part in column.below if not only or words.DIRECTION.search(words.bare(part))]
    if column.name:
        return " ".join([column.name, *telling]), "", scope
    if not column.below:
        letter = str(column.index + 1) if setting.table.sheet.across else letters(column.index)
        return (instrument or place) if only else letter, "", place
    if anonymous and column.role in (Role.POINT, Role.OTHER):
        own_name = " ".join([instrument or place, *telling])
        coded = instrument or words.CODE.fullmatch(words.bare(scope))
        return own_name if coded else " ".join(column.below), own_name, scope if instrument else place
    return " ".join(column.below), "", scope
