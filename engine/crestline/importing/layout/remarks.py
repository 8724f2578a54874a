"""Readings and dates that share their cell with a remark or a unit, as in -45.2(报警) or 0.045 m."""

import re
from dataclasses import dataclass
from enum import IntEnum

import numpy as np

from crestline.arrays import Mask
from crestline.importing import words
from crestline.importing.grid import BLANK, DATE, NUMBER, Codes
from crestline.importing.spelling import normal

_SET_APART = r"[(\[【↑↓▲▼△⬆⬇↗↘※*★☆!?√⚠]"
_NUMBER = re.compile(r"([-+]?(?:\d[\d.,]*\d|\d|[.,]\d+)) ?(\D.*)")
# Units that no name or count ends in, as 2N, 3H and 5天 do.
_UNIT = re.compile(
    r"[(\[]?((?:mm|cm|[μµu]m|m ?H2O|m?L/\w+|m[3³]/\w+|m|ft|in|[kM]?Pa|bar|psi|kN|[μµu]ε|Hz|%|° ?C|毫米|厘米|米))"
    r"[)\]]?(?![A-Za-z/\d])",
    re.IGNORECASE,
)
_FULL_DATE = (
    r"\d{1,4} ?[-/.年] ?\d\d? ?[-/.月] ?\d{1,4}[日号]?|(?:19|20)\d{6}"
    r"|\d\d?[- ][A-Za-z]{3,9}[- ]\d{2,4}|[A-Za-z]{3,9} \d\d?, \d{4}"
)
_DATE = re.compile(
    rf"((?>(?:{_FULL_DATE})(?:[ T]?\d\d?[:时点]\d*[:分]?\d*(?: ?[APap][Mm]\b)?| ?[上下]午)?))[ ,;:]*(\D.*)"
)
# Not a remark: the rest of a range, or another number that may be the reading.
_CONTINUES = re.compile(r"^[-~至到/.+×]|^to\b|\d[.,]\d|-\d|\d$")
_MISSING = re.compile(r"[-/\\×*?]+|#[a-z][\w/!?]+|nan|n/?a|null")
_COMPARISON = re.compile(r"\s*[<>＜＞≤≥]")
_BOUND = re.compile(r"(?:大于|超过|小于|低于|[<>≤≥]=?)? ?([-+]?\d+(?:[.,]\d+)?)(?!\d)")


class EntryForm(IntEnum):
    DATE = 1
    NUMBER = 2  # a reading only where it stands among readings
    MEASURE = 3  # a number and its unit; a reading wherever readings may stand
    READING = 4  # nothing but a reading is written like this


@dataclass(frozen=True)
class Aside:
    entry: str  # the number or the date
    form: EntryForm
    remark: str = ""
    unit: str = ""


def split(text: str) -> Aside | None:
    if not any(map(str.isdigit, text[:6])):
        return None
    text = normal(text)
    if dated := _DATE.fullmatch(text):
        remark = _bare(dated[2])
        return None if re.match(r"[-~至到/]|to\b", remark) or not remark else Aside(dated[1], EntryForm.DATE, remark)
    numbered = _NUMBER.fullmatch(text)
    if not numbered:
        return None
    number, rest = numbered.groups()
    unit = ""
    if measured := _UNIT.match(rest):
        unit = words.standard_unit(measured[1])
        rest = rest[measured.end() :]
    rest = rest.lstrip(" ,;")
    remark = _bare(rest)
    if unit and not rest:
        return Aside(number, EntryForm.READING if unit == "mm" else EntryForm.MEASURE, unit=unit)
    other_unit = words.UNIT.match(remark)
    if not remark or (other_unit and not re.match("[A-Za-z]", remark[other_unit.end() :])):
        return None
    if _CONTINUES.search(remark) or words.NO_READING.search(remark.casefold()):
        return None
    set_apart = bool(re.match(_SET_APART, rest))
    whole = number.isdecimal() and unit != "mm"  # as in 2号点被破坏 or 3 struts removed
    if whole and not set_apart:
        return None
    return Aside(number, EntryForm.READING if set_apart and not whole else EntryForm.NUMBER, remark, unit)


def _bare(remark: str) -> str:
    return re.sub(r"^[(\[【]([^(\[【]*)[)\]】]$", r"\1", remark).strip()


def in_place(kinds: Codes, forms: Codes) -> Mask:
    """Those cells of these `forms` that stand where a table has its readings and its dates.

    Titles, names and depths, such as 2025年12月29日日报, 153.0高程 and 0.5m, are written alike but stand elsewhere.
    """
    down = _in_place_down(kinds, forms, fewest_dates=1)
    across = _in_place_down(kinds.T, forms.T, fewest_dates=2).T
    # A sheet of one survey has no dates beside its readings, which fill a column after that of the names.
    measures = forms == EntryForm.MEASURE
    in_survey = measures & (measures.sum(axis=0) >= 2) & (np.cumsum((kinds != BLANK) & ~measures, axis=1) > 0)
    return np.asarray((forms == EntryForm.READING) | down | across | (in_survey & (measures.sum(axis=1) <= 4)[:, None]))


def _in_place_down(kinds: Codes, forms: Codes, fewest_dates: int) -> Mask:
    numbers = forms == EntryForm.NUMBER
    any_date = (kinds == DATE) | (forms == EntryForm.DATE)
    any_number = (kinds == NUMBER) | (forms > EntryForm.DATE)
    in_record = any_date & np.asarray(any_number.any(axis=1))[:, None]
    on_axis = in_record & (in_record.sum(axis=0) >= fewest_dates)
    dated_rows = np.asarray(on_axis.any(axis=1))
    among_readings = 2 * numbers[dated_rows].sum(axis=0) <= any_number[dated_rows].sum(axis=0)
    readings = (numbers & among_readings) | (forms == EntryForm.MEASURE)
    return np.asarray(((forms == EntryForm.DATE) & on_axis) | (readings & dated_rows[:, None]))


def is_bound(text: str) -> bool:
    return bool(_COMPARISON.match(text)) or bounds(text) != (None, None)


def is_missing(text: str) -> bool:
    """Whether a text says that a reading was tried for and not got."""
    text = normal(text).casefold()
    return is_bound(text) or bool(_MISSING.fullmatch(text) or (len(text) <= 20 and words.NO_READING.search(text)))


def without_verdict(name: str) -> str:
    """A name without a verdict that was typed after it, as in S1(报警)."""
    noted = re.fullmatch(r"(.+?) ?[(（](.+)[)）]", name) if name[-1:] in ")）" else None
    return noted[1] if noted and words.VERDICT.fullmatch(words.bare(noted[2])) else name


def is_numeric(text: str) -> bool:
    """Whether a text is a bound, or begins with a number that has a sign or decimals."""
    return bounds(text) != (None, None) or bool(re.match(r"[-+]\d|\d+[.,]\d+(?![-/.\d])", normal(text)))


def bounds(text: str) -> tuple[float | None, float | None]:
    """The least and the most that an entry off the scale, such as >50 or 50以上, allows."""
    text = normal(text).casefold()
    bound = _BOUND.match(text)
    if not bound:
        return None, None
    number = float(bound[1].replace(",", "."))
    if re.match("小于|低于|[<≤]", text) or "以下" in text:
        return None, number
    if not (re.match("大于|超过|[>≥]", text) or words.OFF_SCALE.search(text)):
        return None, None
    return (number, None) if number >= 0 else (None, number)  # >-50 on a settlement means further than -50
