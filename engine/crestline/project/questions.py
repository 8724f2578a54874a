"""What an update asks before it appends readings to a series just because the name matches."""

import re
from dataclasses import dataclass, replace
from enum import StrEnum

import numpy as np

from crestline import units
from crestline.errors import CrestlineError
from crestline.i18n import N_, Message, msg
from crestline.importing.screening import trailing_zeros
from crestline.importing.words import plain_name
from crestline.measures import measures_of
from crestline.project.matching import measures_differ, places_of, same_place
from crestline.project.merging import Overlap, last_as_unread, with_rows
from crestline.project.plausibility import queries
from crestline.site import QUANTITY_LABELS, Point, Quantity, Readings, Series
from crestline.units import Amount

SHRUNK = 5.0  # times smaller, which no movement makes a series overnight
CLEAR_OF_ZERO = 3.0  # mm; a smaller value may well shrink so
SWOLLEN = 100.0  # times larger than the whole record before
_CODE = re.compile(r"(?<![a-z])(?!(?:v|q|rev|ver|day|pit|dam|no)\d)[a-z]{1,3}\d+")


class Doubt(StrEnum):
    MEASURE = "measure"  # another quantity or another instrument
    UNIT = "unit"
    ZEROS = "zeros"


class Answer(StrEnum):
    APPEND = "append"
    SEPARATE = "separate"
    LEAVE_OUT = "leave-out"


ANSWER_LABELS = {
    Answer.APPEND: N_("Add to the same series"),
    Answer.SEPARATE: N_("Keep as a separate series"),
    Answer.LEAVE_OUT: N_("Leave out"),
}


@dataclass(frozen=True)
class Question:
    series_id: str  # in the workbook
    label: str  # in the project
    doubt: Doubt
    text: Message


def _following(old: Series, new: Series) -> Readings:
    return new.readings[new.readings.times > old.readings.times[-1]] if len(old.readings) else new.readings


def filler_zeros(old: Series, new: Series) -> int:
    """How many of the new readings are zeros that the point was too far from to have reached."""
    following = _following(old, new)
    if not isinstance(old, Point) or old.quantity == Quantity.FLOW:
        return 0
    return min(trailing_zeros(np.r_[old.readings.values, following.values]), len(following))


def question(old: Series, new: Series, round_of_zeros: bool) -> Question | None:
    """`round_of_zeros` says that every point of the workbook ends in 0, and some cannot really have."""
    agrees = Overlap.of(old.readings, new.readings).agrees
    following = _following(old, new)
    doubt, text = Doubt.MEASURE, None if agrees or not len(new.readings) else _other_measure(old, new, following)
    if text is None and old.unit and new.unit and units.factor(new.unit, old.unit) != 1 and len(new.readings):
        doubt = Doubt.UNIT
        text = msg(
            "{series} is in {old} in the project but in {new} in the workbook.",
            series=old.label,
            old=old.unit,
            new=new.unit,
        )
    ends_in_zero = (
        isinstance(old, Point) and len(following) and following.values[-1] == 0 and old.readings.values[-1:].any()
    )
    if text is None and (filler_zeros(old, new) or (round_of_zeros and ends_in_zero)):
        doubt = Doubt.ZEROS
        last = Amount(float(old.readings.values[-1]), old.unit) if len(old.readings) else ""
        text = msg(
            "{series} stood at {last} and now reads exactly 0. Are the zeros filler?", series=old.label, last=last
        )
    if text is None and not agrees and isinstance(old, Point):
        doubt, text = Doubt.UNIT, _other_scale(old, new, following)
    return None if text is None else Question(new.id, old.label, doubt, text)


def _other_measure(old: Series, new: Series, following: Readings) -> Message | None:
    if measures_differ(old, new):
        mine = measures_of(old)[1] or msg(QUANTITY_LABELS[old.quantity])
        theirs = measures_of(new)[1] or msg(QUANTITY_LABELS[new.quantity])
    elif not same_place(old, new) and places_of(old) and places_of(new):
        mine, theirs = places_of(old)[-1], places_of(new)[-1]
        codes = [set(_CODE.findall(" ".join(map(plain_name, re.split(r"[\s_]+", place))))) for place in (mine, theirs)]
        other_code = codes[0] and codes[1] and codes[0] != codes[1]
        # Readings that leap away from zero are taken, since a real breach looks like that.
        falls_back = 0 in queries(old.readings, following) and abs(following.values[0]) < abs(old.readings.values[-1])
        if not (other_code or (falls_back and isinstance(old, Point))):
            return None
    else:
        return None
    return msg(
        "{series} comes from “{old}” in the project but from “{new}” in the workbook. Is it the same thing?",
        series=old.label,
        old=mine,
        new=theirs,
    )


def _other_scale(old: Series, new: Series, following: Readings) -> Message | None:
    if not len(following) or not len(old.readings):
        return None
    last, first = float(old.readings.values[-1]), float(following.values[0])
    leaps = len(old.readings) < 4 or 0 in queries(old.readings, following)
    unit_dropped = old.unit and not new.unit
    clear_of_zero = abs(last) * (units.factor(old.unit, "mm") or np.inf) >= CLEAR_OF_ZERO
    shrunk = abs(first) < abs(last) if unit_dropped else abs(first) * SHRUNK < abs(last) and clear_of_zero
    swollen = not (old.unit and new.unit) and abs(first) > SWOLLEN * abs(old.readings.values).max() > 0
    if not (leaps and (shrunk or swollen)):
        return None
    return msg(
        "{series} stood at {last} and goes on at {first}. Is that another unit, or another datum?",
        series=old.label,
        last=Amount(last, old.unit),
        first=Amount(first, new.unit),
    )


def converted(old: Series, new: Series) -> Series:
    """`new` in the unit of `old`."""
    factor = units.factor(new.unit, old.unit) if old.unit and new.unit else 1.0
    if factor is None:
        raise CrestlineError(
            msg(
                "{series}: readings in {new} cannot be added to readings in {old}.",
                series=old.label,
                new=new.unit,
                old=old.unit,
            )
        )
    if factor == 1:
        return new
    values = units.scaled(new.readings.values, factor)
    unread = tuple(replace(entry, at_least=None, at_most=None) for entry in new.unread)
    return replace(new, unit=old.unit, readings=Readings(new.readings.times, values), unread=unread)


def only_companion(old: Series, companion: Series) -> Series | None:
    """A point with no reading, if the workbook has a newer change or rate of it. It was read, and is not known."""
    if not len(_following(old, companion)):
        return None
    entry = last_as_unread(
        companion, msg("the workbook gives {name}, but not the point's own value", name=companion.name)
    )
    return replace(with_rows(old, np.zeros(len(old.readings), bool)), unread=(entry,), remarks=())


def left_out(old: Series, new: Series, doubt: Doubt) -> Series:
    """What remains of `new`. The point was read, but not usably, so its last entry stands as unread."""
    kept = np.zeros(len(new.readings), bool)
    if doubt == Doubt.ZEROS:
        kept[: np.flatnonzero(new.readings.values).max(initial=-1) + 1] = True
    entry = last_as_unread(new, msg("it was left out of an update"))
    unread = (*new.unread, entry) if len(_following(old, new)) else new.unread
    return replace(with_rows(new, kept), unread=unread, unit=old.unit)
