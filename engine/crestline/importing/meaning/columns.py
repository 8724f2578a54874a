"""A column of readings, as its headings describe it."""

import re
from dataclasses import dataclass, field, replace
from itertools import pairwise

from crestline.importing import words
from crestline.importing.layout.facts import metres
from crestline.importing.layout.headers import ColumnHeading
from crestline.site import Quantity, Role

_DEPTH = re.compile(r"(?:深度?|depth ?)?(-?\d+(?:\.\d+)?) ?(m|米)?")
_MEASURED = re.compile("|".join(p.pattern for p in (*words.FACETS.values(), words.DISPLACEMENT)))


@dataclass(frozen=True, eq=False)
class SeriesColumn:
    index: int
    facts: dict[str, str]
    above: tuple[str, ...]  # headings over the name
    name: str  # empty where the table does not say whose readings these are
    below: tuple[str, ...]  # what it holds of that point, such as its cumulative value
    role: Role = Role.POINT
    quantity: Quantity = Quantity.DISPLACEMENT
    counter: bool = False
    shared: bool = False  # given again beside each point of a long table
    scope: str = ""  # the first part of its id
    table_facts: dict[str, str] = field(default_factory=dict)  # these hold for it if it is a point
    own_name: str = ""  # a better name if other sheets or files use the same one
    companions: tuple[int, ...] = ()  # the columns of the same point's raw reading and change

    @property
    def text(self) -> str:
        return " ".join(map(words.bare, self.below or [self.name]))

    @property
    def unit(self) -> str:
        return words.standard_unit(self.facts.get("unit", ""))


def column_of(index: int, heading: ColumnHeading, key: ColumnHeading) -> SeriesColumn:
    """`key` is what the name columns of a long table say."""
    facts = heading.facts | key.facts
    parts = (*heading.parts, *key.parts)
    if named := facts.pop("name", ""):
        name, unit = words.split_unit(named)
        return SeriesColumn(
            index, facts | ({"unit": unit} if unit else {}), (), name, tuple(p for p in parts if p != name)
        )
    owning = [at for at, part in enumerate(parts) if words.owner(part)]
    if "depth" in key.facts or not owning:
        return SeriesColumn(index, facts, (), "", parts)
    at = owning[-1]
    if len(owning) > 1 and _MEASURED.search(words.bare(parts[at])):
        # Under a code, a heading in words says what is measured, not where.
        at = next((above for above in reversed(owning) if words.CODE.fullmatch(words.bare(parts[above]))), at)
    return SeriesColumn(index, facts, parts[:at], parts[at], parts[at + 1 :])


def with_depths(columns: list[SeriesColumn], borehole: str) -> list[SeriesColumn]:
    """With an inclinometer's columns named after the borehole and the depth."""
    numeric = {c: depth for c in columns if (depth := _DEPTH.fullmatch(c.name.lower().replace(",", ".")))}
    depths = [float(depth[1]) for depth in numeric.values()]
    steps = {round(deeper - depth, 6) for depth, deeper in pairwise(depths)}
    is_profile = len(depths) >= 3 and len(steps) == 1 and (abs(min(steps)) in (0.25, 0.5) or depths[0] == 0)
    at_depths = {c: depth[1] for c, depth in numeric.items() if is_profile or depth[2] or "depth" in c.facts}
    return [_named_by_depth(_at_depth(c, at_depths[c]) if c in at_depths else c, borehole) for c in columns]


def _at_depth(column: SeriesColumn, depth: str) -> SeriesColumn:
    """For a column whose heading is only its depth. A unit of metres is then the depth's, not the readings'."""
    facts = {key: value for key, value in column.facts.items() if (key, value) != ("unit", "m")}
    facts |= {"depth": depth, "profile": "yes"}
    if column.above and words.CODE.fullmatch(words.bare(column.above[-1])):
        return replace(column, facts=facts, name=column.above[-1], above=column.above[:-1])
    return replace(column, facts=facts, name="")


def _named_by_depth(column: SeriesColumn, borehole: str) -> SeriesColumn:
    depth = metres(column.facts["depth"]) if "depth" in column.facts else None
    if depth is None or (column.name and "profile" not in column.facts):
        return column
    group = column.name or borehole
    facts = column.facts | {"group": group, "profile": "yes", "depth": str(abs(depth))}
    return replace(column, facts=facts, name=f"{group}-{abs(depth):g}m")
