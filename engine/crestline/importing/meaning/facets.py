"""A point may have several columns: raw, change, cumulative and rate. One of them is the point."""

import re
from collections import defaultdict
from dataclasses import replace

from crestline.importing import vocabulary, words
from crestline.importing.meaning.columns import SeriesColumn
from crestline.importing.meaning.roles import stated_quantity
from crestline.measures import extreme_in, measures_in
from crestline.site import Quantity, Role

_RATE_UNIT = re.compile("(?:mm|cm).*/(?:d|day|天|日|week|month|月)")


def facet_of(column: SeriesColumn) -> str:
    """A key of `words.FACETS`, or plain."""
    if _RATE_UNIT.fullmatch(column.unit):
        return "rate"
    headings = [*(above for above in column.above if not words.owner(above)), *(column.below or [column.name])]
    text = " ".join(map(words.bare, headings))
    return next((facet for facet, pattern in words.FACETS.items() if pattern.search(text)), "plain")


def with_points_chosen(columns: list[SeriesColumn], one_instrument: bool) -> list[SeriesColumn]:
    """`one_instrument` says that the sheet or a title names the instrument that the whole table is about."""
    columns = _without_derived(columns)
    families: dict[tuple[str, ...], list[SeriesColumn]] = defaultdict(list)
    for column in columns:
        if column.role == Role.POINT:
            owner = words.bare(column.name) if column.below else words.owner(column.name)
            families[(owner, *filter(None, map(words.owner, column.above)))].append(column)
    chosen: dict[SeriesColumn, SeriesColumn] = {}
    for (owner, *_), family in families.items():
        chosen |= _chosen(owner, family, alone=len(families) == 1)
    columns = [chosen.get(column, column) for column in columns]
    return _with_temperatures_sorted(_with_levels_sorted(columns, one_instrument), one_instrument)


def _other(column: SeriesColumn) -> SeriesColumn:
    return replace(column, role=Role.OTHER)


def _without_derived(columns: list[SeriesColumn]) -> list[SeriesColumn]:
    """The largest or the mean of several points is no point."""
    derived = {c for c in columns if words.DERIVED.fullmatch(words.bare(" ".join([c.name, *c.below]).strip()))}
    named = sum(column.role == Role.POINT and bool(column.name) for column in columns if column not in derived)
    return [_other(column) if named >= 2 and column in derived else column for column in columns]


def _chosen(owner: str, family: list[SeriesColumn], alone: bool) -> dict[SeriesColumn, SeriesColumn]:
    """The cumulative column is the point; failing that the plain one, then the raw one."""
    if len(family) == 1 and owner and not family[0].below and not family[0].above:
        return {}  # a heading of its own is a point, whatever it is called
    facets = {column: facet_of(column) for column in family}
    best = next((facet for facet in ("total", "plain", "raw") if facet in facets.values()), "")
    if best == "raw" and not owner and not alone:
        best = ""
    leaders = [column for column in family if facets[column] == best]
    totals = {stated_quantity(column) for column in family if facets[column] == "total"}
    others = [
        column
        for column in family
        if facets[column] != best
        and not (facets[column] == "plain" and _stands_apart(column, owner, leaders, totals))
        and not (facets[column] == "raw" and _is_water_beside_settlement(column, leaders))
    ]
    companions = tuple(column.index for column in others if facets[column] in ("raw", "change"))
    led = {leaders[0]: replace(leaders[0], companions=companions)} if len(leaders) == 1 and companions else {}
    return led | {column: _other(column) for column in others}


def _stands_apart(column: SeriesColumn, owner: str, leaders: list[SeriesColumn], totals: set[Quantity | None]) -> bool:
    """Whether a plain column beside cumulative ones measures something else than they do."""
    other_quantity = None not in totals and stated_quantity(column) not in {*totals, None}
    own = measures_in(column.text)
    other_measure = own and all(measures_in(c.text) and own.isdisjoint(measures_in(c.text)) for c in leaders)
    own_name = not totals and not column.below and column.name and words.bare(column.name) != owner
    sideways = words.SIDEWAYS.search(column.text) and all(words.SETTLEMENT.search(c.text) for c in leaders)
    return bool(other_quantity or other_measure or own_name or sideways)


def _is_water_beside_settlement(column: SeriesColumn, leaders: list[SeriesColumn]) -> bool:
    """A water's elevation is not the raw reading of a settlement, as the marker's own elevation is."""
    settle = bool(leaders) and all(words.SETTLEMENT.search(leader.text) for leader in leaders)
    return settle and "water" in measures_in(column.text)


def _with_levels_sorted(columns: list[SeriesColumn], one_instrument: bool) -> list[SeriesColumn]:
    """A bare "water level" is an instrument's reading beside a reservoir's, or on its own sheet with nothing else."""
    levels = [c for c in columns if c.role == Role.LEVEL and vocabulary.is_any_level(c.text) and c.text != "level"]
    if not levels:
        return columns
    points = [column for column in columns if column.role == Role.POINT]
    reservoir = any(column.role == Role.LEVEL and column not in levels for column in columns)
    measured = any(c.name or (facet_of(c) != "raw" and stated_quantity(c) != Quantity.PRESSURE) for c in points)
    if not reservoir and (measured or not one_instrument):
        return columns
    raw = [column for column in points if not column.name and facet_of(column) == "raw"]
    return [replace(c, role=Role.POINT) if c in levels else _other(c) if c in raw else c for c in columns]


def _with_temperatures_sorted(columns: list[SeriesColumn], one_instrument: bool) -> list[SeriesColumn]:
    """The sensor's own temperature is not the air's, and the day's extremes are not needed beside its mean."""
    temperatures = [column for column in columns if column.role == Role.TEMPERATURE]
    unwanted = [column for column in temperatures if extreme_in(column.text)[0]]
    unwanted = unwanted if len(unwanted) < len(temperatures) else []
    if one_instrument and not any(column.name for column in columns if column.role == Role.POINT):
        unwanted += [column for column in temperatures if column.text == "温度"]
    return [_other(column) if column in unwanted else column for column in columns]
