"""From headings to series: whose column is it, what is it called, and what is its role."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from itertools import pairwise
from pathlib import PurePath

import numpy as np

from crestline.i18n import msg
from crestline.importing import words
from crestline.importing.grid import NUMBER, letters
from crestline.importing.layout.headers import Header, Heading, metres
from crestline.importing.layout.records import Records
from crestline.importing.layout.tables import Table
from crestline.measures import measures_in
from crestline.site import Quantity, Role
from crestline.units import is_length

_DEPTH = re.compile(r"(?:深度?|depth ?)?(-?\d+(?:\.\d+)?) ?(m|米)?")
_LOADS = {
    Role.TAILWATER: words.TAILWATER,
    Role.LEVEL: words.LEVEL,
    Role.TEMPERATURE: words.TEMPERATURE,
    Role.RAINFALL: words.RAINFALL,
}
_FACETS = {
    "earlier": words.EARLIER,
    "rate": words.RATE,
    "total": words.CUMULATIVE,
    "change": words.CHANGE,
    "raw": words.RAW,
}


@dataclass(eq=False)
class Column:
    """One series of a table, as its header describes it."""

    index: int
    facts: dict[str, str]
    above: list[str]  # headings over the name
    name: str  # empty where the table does not say whose readings these are
    below: list[str]  # what it holds of that point, such as its cumulative value
    role: Role = Role.POINT
    quantity: Quantity = Quantity.DISPLACEMENT
    counter: bool = False
    shared: bool = False  # given again beside each point of a long table
    scope: str = ""  # the first part of its id
    table_facts: dict[str, str] = field(default_factory=dict)  # these hold for it if it is a point
    own_name: str = ""  # a better name if other sheets or files use the same one

    @property
    def text(self) -> str:
        return " ".join(map(words.bare, self.below or [self.name]))


def scope_of(table: Table) -> str:
    """The sheet's name without the period it covers, so that the sheets of two months hold the same points."""
    name = table.sheet.source.sheet
    if table.survey is not None:
        name = re.sub(
            r"(?<![A-Za-z\d-])\d[\d._-]*$|^(?:day|survey|round) ?\d+$", "", words.PERIOD.sub("", name), flags=re.I
        )
        name = re.sub(r"\s*\(\d+\)$", "", name)
    return words.PERIOD.sub("", name).strip(" -_()（）")


def describe(table: Table, header: Header, records: Records, indexes: list[int], shared: set[int]) -> list[Column]:
    """The series in these columns. In a long table, `shared` columns are the same for all points."""
    key = records.key
    columns = [_column(index, header.headings[index], Heading() if index in shared else key) for index in indexes]
    scope = scope_of(table)
    stem = PurePath(table.sheet.source.file).stem
    place = scope or words.PERIOD.sub("", stem).strip(" -_") or stem
    context = f"{words.bare(place)} {header.context}"
    instrument = header.facts.get("name", "")
    _find_depths(columns, instrument or place)
    headed = any(column.name or column.below for column in columns)
    for column in columns:
        column.role = _role(column, context)
        if column.role == Role.POINT and _is_limit(column, table, records):
            column.role = Role.OTHER
        if not (column.name or column.below) and (headed or column.index < table.axis):
            column.role = Role.OTHER
    derived = [c for c in columns if words.DERIVED.fullmatch(words.bare(" ".join([c.name, *c.below]).strip()))]
    if sum(column.role == Role.POINT and bool(column.name) for column in columns if column not in derived) >= 2:
        for column in derived:
            column.role = Role.OTHER
    _choose_points(columns, bool(instrument or words.CODE.fullmatch(words.bare(place))))
    points = [column for column in columns if column.role == Role.POINT]
    anonymous = not any(column.name for column in points)
    per_name = Counter(name for name, _ in {((c.name, *c.above), tuple(c.below) or c.index) for c in points})
    for column in columns:
        column.scope, column.shared = scope, column.index in shared
        column.quantity = _quantity(column, context)
        group = column.above[-1] if column.above else header.facts.get("group", scope)
        column.table_facts = header.facts | {"group": group}
        if column.role == Role.POINT:
            column.facts = column.table_facts | column.facts
        only = column.role == Role.POINT and per_name[(column.name, *column.above)] == 1
        telling = [part for part in column.below if not only or words.DIRECTION.search(words.bare(part))]
        if not column.name and not column.below:
            letter = str(column.index + 1) if table.sheet.across else letters(column.index)
            column.name, column.scope = (instrument or place) if only else letter, place
            if headed and column.index > table.axis:
                text = msg("Columns with no heading, such as this one, were given the role Other.")
                table.sheet.notice(table.body.start, column.index, text, once=table.body.start + 1)
        elif column.name:
            column.name = " ".join([column.name, *telling])
        elif anonymous and column.role in (Role.POINT, Role.OTHER):
            own = " ".join([instrument or place, *telling])
            coded = instrument or words.CODE.fullmatch(words.bare(scope))
            column.name, column.own_name = own if coded else " ".join(column.below), own
            column.scope = scope if instrument else place
        else:
            column.name = " ".join(column.below)
    repeated = Counter(column.name for column in columns)
    for column in columns:
        if repeated[column.name] > 1:
            column.name = " ".join([*column.above, column.name])
    return columns


def _column(index: int, heading: Heading, key: Heading) -> Column:
    facts, parts = heading.facts | key.facts, [*heading.parts, *key.parts]
    if name := facts.pop("name", ""):
        name, unit = words.split_unit(name)
        return Column(
            index, facts | ({"unit": unit} if unit else {}), [], name, [part for part in parts if part != name]
        )
    if "depth" in key.facts:
        return Column(index, facts, [], "", parts)
    named = [at for at, part in enumerate(parts) if words.owner(part)]
    if not named:
        return Column(index, facts, [], "", parts)
    # Under a code, a heading in words says what is measured, not where.
    at = next((at for at in reversed(named) if words.CODE.fullmatch(words.bare(parts[at]))), named[-1])
    if at < named[-1] and not any(
        p.search(words.bare(parts[named[-1]])) for p in (*_FACETS.values(), words.DISPLACEMENT)
    ):
        at = named[-1]
    return Column(index, facts, parts[:at], parts[at], parts[at + 1 :])


def _find_depths(columns: list[Column], borehole: str) -> None:
    """Name an inclinometer's columns after the borehole and the depth."""
    numeric = [(c, found) for c in columns if (found := _DEPTH.fullmatch(c.name.lower().replace(",", ".")))]
    depths = [float(found[1]) for _, found in numeric]
    steps = {round(b - a, 6) for a, b in pairwise(depths)}
    profile = len(depths) >= 3 and len(steps) == 1 and (abs(min(steps)) in (0.25, 0.5) or depths[0] == 0)
    for column, found in numeric:
        if profile or found[2] or "depth" in column.facts:
            column.facts["depth"] = found[1]
            column.name = (
                column.above.pop() if column.above and words.CODE.fullmatch(words.bare(column.above[-1])) else ""
            )
            column.facts["profile"] = "yes"
            if column.facts.get("unit") == "m":
                del column.facts["unit"]
    for column in columns:
        depth = metres(column.facts.get("depth"))
        if depth is not None and (not column.name or "profile" in column.facts):
            column.facts |= {"group": column.name or borehole, "profile": "yes", "depth": str(abs(depth))}
            column.name = f"{column.name or borehole}-{abs(depth):g}m"


def load_role(text: str) -> Role | None:
    return next((role for role, pattern in _LOADS.items() if pattern.fullmatch(text)), None)


def _role(column: Column, context: str) -> Role:
    whole = " ".join(map(words.bare, filter(None, [column.name, *column.below])))
    last = words.bare(column.below[-1]) if column.below else whole
    coded = bool(column.below and words.CODE.fullmatch(words.bare(column.name)))
    # A long table may list its loads among the points.
    listed = words.bare(column.name) if not any(p.search(last) for p in _FACETS.values() if p is not words.RAW) else ""
    role = load_role(whole) or load_role(listed) or (None if coded else load_role(last))
    unit = column.facts.get("unit", "")
    if not is_length(unit) and column.name in ("Ta", "Tb", "Tw") and not column.below:
        return Role.TEMPERATURE
    if role and not (role == Role.TEMPERATURE and is_length(unit)):
        return role
    if words.ANY_LEVEL.fullmatch(whole) or words.ANY_LEVEL.fullmatch(listed):
        ground = words.GROUND.search(" ".join([context, *map(words.bare, column.above)]))
        return Role.POINT if unit == "mm" or (ground and whole != "level") else Role.LEVEL
    if last in ("上游", "下游", "upstream", "downstream") and not column.name and re.search("水位|level", context):
        return Role.LEVEL if last in ("上游", "upstream") else Role.TAILWATER
    if coded and words.LEVEL.fullmatch(last):
        return Role.LEVEL
    if is_length(unit) or (not unit and words.MOVEMENT_LAST.search(last)):
        works = unit in ("m", "km", "ft") and words.AUXILIARY.search(last) and words.WORKS.search(last)
        return Role.OTHER if works or words.SUM.fullmatch(last) else Role.POINT
    column.counter = any(words.heads(p, last) for p in (words.SURVEY, words.SERIAL, words.DATE)) or last in (
        "id",
        "编号",
    )
    if column.facts.get("unit") == "°C" and whole in ("t", "ta"):
        return Role.TEMPERATURE
    timing = last != "t" and any(p.fullmatch(last) for p in (words.ELAPSED, words.YEAR, words.MONTH, words.HOUR))
    remark = not re.search(r"\d", last) and words.REMARK.fullmatch(last.removesuffix("s"))
    thermal = column.facts.get("unit") == "°C" or re.search(r"(?:温度|(?<![a-z])temp|temperature)$", last)
    other = column.counter or timing or remark or thermal or words.AUXILIARY.search(last)
    return Role.OTHER if other else Role.POINT


def _is_limit(column: Column, table: Table, records: Records) -> bool:
    """Whether a column is headed like a limit and, as a limit does, keeps to a few values."""
    if not words.LIMIT.search(words.bare(column.below[-1] if column.below else column.name)):
        return False
    rows = records.rows[table.sheet.kinds[records.rows, column.index] == NUMBER]
    return len(np.unique(table.sheet.values[rows, column.index])) <= max(1, len(rows) / 4)


def _facet(column: Column) -> str:
    if re.search("/(?:d|day|天|日|week|month|月)$", column.facts.get("unit", "")) and column.facts["unit"][:2] in (
        "mm",
        "cm",
    ):
        return "rate"
    text = " ".join(
        map(words.bare, [*(a for a in column.above if not words.owner(a)), *(column.below or [column.name])])
    )
    return next((facet for facet, pattern in _FACETS.items() if pattern.search(text)), "plain")


def _choose_points(columns: list[Column], one_instrument: bool) -> None:
    """Of a point's columns the cumulative one is the point; failing that the plain one, then the raw one."""
    families: dict[tuple[str, ...], list[tuple[Column, str]]] = defaultdict(list)
    for column in columns:
        if column.role == Role.POINT:
            owner = words.bare(column.name) if column.below else words.owner(column.name)
            families[(owner, *filter(None, map(words.owner, column.above)))].append((column, _facet(column)))
    for (owner, *_), family in families.items():
        facets = {facet for _, facet in family}
        best = next((facet for facet in ("total", "plain", "raw") if facet in facets), "")
        if not owner and len(families) > 1 and best == "raw":
            best = ""
        if len(family) == 1 and owner and not family[0][0].below and not family[0][0].above:
            continue  # a heading of its own is a point, whatever it is called
        totals = {_measure(column) for column, facet in family if facet == "total"}
        for column, facet in family:
            distinct = facet == "plain" and not column.below and column.name and words.bare(column.name) != owner
            apart = facet == "plain" and _measure(column) not in {*totals, None} and None not in totals
            apart = apart or (facet == "plain" and _other_measure(column, [c for c, f in family if f == best]))
            if facet != best and not apart and not (distinct and not totals):
                column.role = Role.OTHER
    # On an instrument's own sheet, a bare "water level" with nothing else measured is that instrument's reading.
    measured = [c for c in columns if c.role == Role.POINT and _facet(c) != "raw" and _measure(c) != Quantity.PRESSURE]
    levels = [c for c in columns if c.role == Role.LEVEL and words.ANY_LEVEL.fullmatch(c.text) and c.text != "level"]
    reservoir = any(c.role == Role.LEVEL and c not in levels for c in columns)
    if levels and (
        reservoir or (one_instrument and not measured and not any(c.name for c in columns if c.role == Role.POINT))
    ):
        for column in columns:
            if column in levels:
                column.role = Role.POINT
            elif column.role == Role.POINT and not column.name and _facet(column) == "raw":
                column.role = Role.OTHER
    if one_instrument and not any(column.name for column in columns if column.role == Role.POINT):
        for column in columns:
            if column.role == Role.TEMPERATURE and column.text == "温度":  # the sensor's, not the air's
                column.role = Role.OTHER


def _other_measure(column: Column, chosen: list[Column]) -> bool:
    """Whether its heading names something else than theirs, as horizontal displacement beside settlement does."""
    own = measures_in(column.text)
    return bool(own) and all(measures_in(c.text) and own.isdisjoint(measures_in(c.text)) for c in chosen)


def _measured_in(text: str) -> Quantity | None:
    kinds = (
        (words.DISPLACEMENT, Quantity.DISPLACEMENT),
        (words.PRESSURE, Quantity.PRESSURE),
        (words.FLOW, Quantity.FLOW),
        (words.FORCE, Quantity.OTHER),
    )
    return next((quantity for pattern, quantity in kinds if pattern.search(text)), None)


def _measure(column: Column) -> Quantity | None:
    unit = column.facts.get("unit", "").lower()
    if re.fullmatch(r"(?:m?l|m3)/\w+", unit):
        return Quantity.FLOW
    if re.fullmatch(r"k?n|[μµu]ε|hz|°c?|%|digits?", unit):
        return Quantity.OTHER
    said = _measured_in(" ".join(map(words.bare, [column.name, *column.below, *column.above])))
    return said or (Quantity.PRESSURE if re.fullmatch(r"[km]?pa|bar|psi|m ?h2o", unit) else None)


def _quantity(column: Column, context: str) -> Quantity:
    return _measure(column) or _measured_in(context) or Quantity.DISPLACEMENT
