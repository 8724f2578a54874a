"""Facts that titles and notes state, such as an instrument's name, its unit or its position."""

import re
from collections.abc import Iterable

import numpy as np

from crestline.importing import words
from crestline.importing.spelling import embedded_dates, normal

_PAIR = re.compile(r"([^\s:,;]+(?: [a-z]+\.?| ID| No\.?)?)\s*:\s*(.*?)(?=[\s,;]+[^\s:,;]+\s*:|$)")
_POSITIVE = re.compile(r"为正|正值|正号|is positive|positive (?:is|values?|=)")


def labelled(label: str, key: str, value: str) -> dict[str, str]:
    """The fact that a label announces. A place is also kept as what it is: a block, or a location in the structure."""
    if key != "place":
        return {key: value}
    return {key: value, "block" if words.heads(words.BLOCK, label) else "location": value}


def stated_facts(rows: Iterable[list[str]]) -> dict[str, str]:
    """By the keys of `words.ATTRIBUTES`, and `start` for the day on which observation began."""
    facts: dict[str, str] = {}
    for texts in filter(None, rows):
        for text, following in zip(texts, [*texts[1:], ""], strict=True):
            facts |= _pairs(text, following)
            if len(texts) == 1 and (unit := words.split_unit(text)[1]):
                facts["unit"] = unit
            if _POSITIVE.search(text):
                facts.setdefault("positive", text)
    return facts


def _pairs(text: str, following: str) -> dict[str, str]:
    """From "key: value" pairs in a cell, or from a label whose value is in the next cell."""
    facts: dict[str, str] = {}
    for label, value in _PAIR.findall(normal(text)) or [(text, "")]:
        value = (value or ("" if ":" in normal(following) else following)).strip()
        begins = words.START.search(words.bare(label if embedded_dates(text) else text))
        key = "start" if begins else words.attribute(label)
        if key == "unit":
            value = words.standard_unit(value.strip("()")) if words.UNIT.fullmatch(value.strip("()")) else ""
        if key and value:
            facts |= labelled(label, key, value)
    return facts


def metres(text: str | None) -> float | None:
    """The number in 153.0, EL. 153 m or ▽153."""
    number = re.search(r"-?\d+(?:[.,]\d+)?", normal(text)) if text else None
    return float(number[0].replace(",", ".")) if number else None


def chainage(text: str | None) -> float | None:
    """K82+929 is 82929. Left of a dam's origin is negative; an offset up- or downstream is not a chainage."""
    if not text:
        return None
    marks = re.findall(r"([左右上下]?)[A-Za-z]*(\d+)([-+])(\d+(?:\.\d+)?)", normal(text))
    for side, kilometres, sign, rest in marks:
        if side not in ("上", "下"):
            return float(np.copysign(1000 * int(kilometres) + float(rest), -1 if side == "左" or sign == "-" else 1))
    return None if marks else metres(text)
