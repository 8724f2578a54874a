"""What a column's headings say that it is: a point, a load or something else, and of which quantity."""

import re
from functools import lru_cache

from crestline.importing import vocabulary, words
from crestline.importing.layout.remarks import without_verdict
from crestline.importing.meaning.columns import SeriesColumn
from crestline.importing.vocabulary import OwnWords
from crestline.measures import extreme_in
from crestline.site import Quantity, Role
from crestline.units import is_length

_NOT_RAW = [pattern for facet, pattern in words.FACETS.items() if facet != "raw"]
_QUANTITIES = (
    (words.DISPLACEMENT, Quantity.DISPLACEMENT),
    (words.PRESSURE, Quantity.PRESSURE),
    (words.FLOW, Quantity.FLOW),
    (words.FORCE, Quantity.OTHER),
)
_TIMING = re.compile("|".join(p.pattern for p in (words.ELAPSED, words.YEAR, words.MONTH, words.HOUR)))
_COUNTER = re.compile("|".join([words.SURVEY.pattern, words.SERIAL.pattern, words.DATE.pattern, "id|编号"]))
_THERMAL = re.compile(r"(?:温度|(?<![a-z])temp|temperature)$")
_FLOW_UNIT = re.compile(r"(?:m?l|m3)/\w+")
_PRESSURE_UNIT = re.compile(r"[km]?pa|bar|psi|(?:m|ft) ?h2o")
_OTHER_UNIT = re.compile(r"k?n|[μµu]ε|hz|°c?|%|digits?|arcsec|deg")
_LARGE_LENGTHS = ("m", "km", "ft")


def _last_heading(column: SeriesColumn) -> str:
    return words.bare(column.below[-1] if column.below else without_verdict(column.name))


def is_counter(column: SeriesColumn) -> bool:
    return not is_length(column.unit) and words.heads(_COUNTER, _last_heading(column))


def role_of(column: SeriesColumn, context: str, own_words: OwnWords) -> Role:
    """`context` holds the sheet's name and its titles."""
    whole = " ".join(map(words.bare, filter(None, [column.name, *column.below])))
    last = _last_heading(column)
    if own_words and (role := vocabulary.own_role(whole, own_words) or vocabulary.own_role(last, own_words)):
        return role
    if load := _load(column, whole, last, context):
        return load
    if is_length(column.unit) or (not column.unit and words.MOVEMENT_LAST.search(last)):
        works = column.unit in _LARGE_LENGTHS and words.AUXILIARY.search(last) and words.WORKS.search(last)
        return Role.OTHER if works or words.SUM.fullmatch(last) else Role.POINT
    timing = last != "t" and _TIMING.fullmatch(last)
    remark = words.REMARK.fullmatch(last.removesuffix("s")) and not re.search(r"\d", last)
    thermal = column.unit == "°C" or _THERMAL.search(last)
    supply = column.unit.lower() in ("volt", "volts") and not words.CODE.fullmatch(last)
    other = timing or remark or thermal or supply or is_counter(column) or words.AUXILIARY.search(last)
    return Role.OTHER if other else Role.POINT


@lru_cache(maxsize=65536)
def named_load(heading: str) -> Role | None:
    """The load that a heading names. The day's lowest or highest temperature is a temperature."""
    if role := vocabulary.load_role(heading):
        return role
    rest = extreme_in(heading)[1]
    return (
        Role.TEMPERATURE
        if rest != heading and vocabulary.load_role("temp" if rest == "t" else rest) == Role.TEMPERATURE
        else None
    )


def _load(column: SeriesColumn, whole: str, last: str, context: str) -> Role | None:
    """Its role if it is headed like a load, which is a point's if that is a level in the ground."""
    coded = bool(column.below and words.CODE.fullmatch(words.bare(column.name)))
    # A long table may list its loads among the points.
    listed = "" if column.below and any(facet.search(last) for facet in _NOT_RAW) else words.bare(column.name)
    role = named_load(whole) or named_load(listed)
    if role is None and column.below:
        role = named_load(last)
        role = None if coded and role == Role.TEMPERATURE else role  # that is the instrument's own
    if not is_length(column.unit):
        if role is None and not column.below and column.name in ("Ta", "Tb", "Tw"):
            return Role.TEMPERATURE
        if column.unit == "°C" and whole in ("t", "ta"):
            return Role.TEMPERATURE
    if role and not (role == Role.TEMPERATURE and is_length(column.unit)):
        return role
    if vocabulary.is_any_level(whole) or vocabulary.is_any_level(listed):
        in_ground = whole != "level" and words.GROUND.search(" ".join([context, *map(words.bare, column.above)]))
        return Role.POINT if in_ground or column.unit == "mm" else Role.LEVEL
    if last in ("上游", "下游", "upstream", "downstream") and not column.name and re.search("水位|level", context):
        return Role.LEVEL if last in ("上游", "upstream") else Role.TAILWATER
    return None


@lru_cache(maxsize=4096)
def quantity_in(text: str) -> Quantity | None:
    for pattern, quantity in _QUANTITIES:
        if pattern.search(text):
            return quantity
    return None


def stated_quantity(column: SeriesColumn) -> Quantity | None:
    """By its unit or its own headings."""
    unit = column.unit.lower()
    if _FLOW_UNIT.fullmatch(unit):
        return Quantity.FLOW
    if _OTHER_UNIT.fullmatch(unit):
        return Quantity.OTHER
    said = quantity_in(" ".join(map(words.bare, [column.name, *column.below, *column.above])))
    return said or (Quantity.PRESSURE if _PRESSURE_UNIT.fullmatch(unit) else None)
