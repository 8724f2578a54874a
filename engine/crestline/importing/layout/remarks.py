"""Readings and dates that share their cell with a remark, as -45.2(报警) and 2025-12-29 after the storm do."""

import re
from dataclasses import dataclass

import numpy as np

from crestline.arrays import Mask
from crestline.importing import words
from crestline.importing.grid import DATE, NUMBER, Codes
from crestline.importing.spelling import normal

_SET_APART = r"[(\[【↑↓▲▼△⬆⬇↗↘※*★☆!?√⚠]"
_NUMBER = re.compile(r"([-+]?(?:\d[\d.,]*\d|\d|[.,]\d+)) ?(?:mm(?![a-z/]))?[ ,;]*(\D.*)")
_FULL_DATE = (
    r"\d{1,4} ?[-/.年] ?\d\d? ?[-/.月] ?\d{1,4}[日号]?|(?:19|20)\d{6}"
    r"|\d\d?[- ][A-Za-z]{3,9}[- ]\d{2,4}|[A-Za-z]{3,9} \d\d?, \d{4}"
)
_DATE = re.compile(
    rf"((?>(?:{_FULL_DATE})(?:[ T]?\d\d?[:时点]\d*[:分]?\d*(?: ?[APap][Mm]\b)?| ?[上下]午)?))[ ,;:]*(\D.*)"
)
# Not a remark: the rest of a range, or another number that may be the reading.
_CONTINUES = re.compile(r"^[-~至到/.+×]|^to\b|\d[.,]\d|-\d|\d$")
_BOUND = re.compile(r"(?:大于|超过|小于|低于|[<>≤≥]=?)? ?([-+]?\d+(?:[.,]\d+)?)(?!\d)")


@dataclass(frozen=True)
class Remarked:
    entry: str  # the number or the date
    remark: str
    is_date: bool = False
    certain: bool = False  # nothing but a reading is written like this, wherever it stands


def split(text: str) -> Remarked | None:
    text = normal(text)
    if dated := _DATE.fullmatch(text):
        remark = _bare(dated[2])
        return None if re.match(r"[-~至到/]|to\b", remark) or not remark else Remarked(dated[1], remark, is_date=True)
    numbered = _NUMBER.fullmatch(text)
    if not numbered:
        return None
    number, remark = numbered[1], _bare(numbered[2])
    unit = words.UNIT.match(remark)
    in_a_unit = unit and not re.match("[A-Za-z]", remark[unit.end() :])
    if not remark or in_a_unit or _CONTINUES.search(remark) or words.NO_READING.search(remark.casefold()):
        return None
    set_apart = bool(re.match(_SET_APART, numbered[2]))
    whole = number.isdecimal()  # as in 2号点被破坏 or 3 struts removed
    return None if whole and not set_apart else Remarked(number, remark, certain=set_apart and not whole)


def _bare(remark: str) -> str:
    return re.sub(r"^[(\[【]([^(\[【]*)[)\]】]$", r"\1", remark).strip()


def in_place(kinds: Codes, numbers: Mask, dates: Mask) -> Mask:
    """Those of these remarked numbers and dates that stand where a table has its readings and its dates.

    Titles and names, such as 2025年12月29日日报 or 153.0高程, are written in the same way but stand elsewhere.
    """
    down = _in_place_down(kinds, numbers, dates, fewest_dates=1)
    return down | _in_place_down(kinds.T, numbers.T, dates.T, fewest_dates=2).T


def _in_place_down(kinds: Codes, numbers: Mask, dates: Mask, fewest_dates: int) -> Mask:
    any_date = (kinds == DATE) | dates
    any_number = (kinds == NUMBER) | numbers
    in_record = any_date & np.asarray(any_number.any(axis=1))[:, None]
    on_axis = in_record & (in_record.sum(axis=0) >= fewest_dates)
    dated_rows = np.asarray(on_axis.any(axis=1))
    plain = (kinds[dated_rows] == NUMBER).sum(axis=0)
    among_readings = plain >= numbers[dated_rows].sum(axis=0)
    return np.asarray((dates & on_axis) | (numbers & dated_rows[:, None] & among_readings))


def is_numeric(text: str) -> bool:
    """Whether a text is a bound, or begins with a number that has a sign or decimals."""
    return bounds(text) != (None, None) or bool(re.match(r"[-+]\d|\d+[.,]\d+(?![-/.\d])", normal(text)))


def bounds(text: str) -> tuple[float | None, float | None]:
    """The least and the most that an entry off the scale, such as >50 or 50以上, allows."""
    text = normal(text).casefold()
    found = _BOUND.match(text)
    if not found:
        return None, None
    number = float(found[1].replace(",", "."))
    if re.match("小于|低于|[<≤]", text) or "以下" in text:
        return None, number
    if not (re.match("大于|超过|[>≥]", text) or words.OFF_SCALE.search(text)):
        return None, None
    return (number, None) if number >= 0 else (None, number)  # >-50 on a settlement means further than -50
