"""What an update asks before it appends readings to a series just because the name matches."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from enum import StrEnum

import numpy as np

from crestline import units
from crestline.errors import CrestlineError
from crestline.i18n import N_, Message, msg
from crestline.importing.result import REASONS, Fate
from crestline.importing.screening import WIDE, trailing_zeros
from crestline.importing.words import plain_name
from crestline.measures import measures_of
from crestline.project.matching import measures_differ, places_of, same_place
from crestline.project.merging import Overlap, last_as_unread, with_rows
from crestline.project.plausibility import FEWEST_CHANGES, queries
from crestline.site import QUANTITY_LABELS, Point, Quantity, Readings, Series, Site
from crestline.units import Amount

SHRUNK = 5.0  # times smaller, which no movement makes a series overnight
CLEAR_OF_ZERO = 3.0  # mm; a smaller value may well shrink so
SWOLLEN = 100.0  # times larger than the whole record before
FEWEST_TO_JUDGE = FEWEST_CHANGES + 1  # readings; in a shorter record no change is ever queried
# An instrument's code in the name of a sheet or file, such as ex3, but not a version, a quarter or a day.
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
    if not agrees and (text := _other_measure(old, new, following)):
        return Question(new.id, old.label, Doubt.MEASURE, text)
    if text := _other_unit(old, new):
        return Question(new.id, old.label, Doubt.UNIT, text)
    if filler_zeros(old, new) or (round_of_zeros and _drops_to_zero(old, following)):
        last = Amount(float(old.readings.values[-1]), old.unit) if len(old.readings) else ""
        text = msg(
            "{series} stood at {last} and now reads exactly 0. Are the zeros filler?", series=old.label, last=last
        )
        return Question(new.id, old.label, Doubt.ZEROS, text)
    if not agrees and isinstance(old, Point) and (text := _other_scale(old, new, following)):
        return Question(new.id, old.label, Doubt.UNIT, text)
    return None


def _drops_to_zero(old: Series, following: Readings) -> bool:
    if not isinstance(old, Point) or not len(old.readings) or not len(following):
        return False
    return bool(old.readings.values[-1] != 0 and following.values[-1] == 0)


def _first_is_queried(old: Series, following: Readings) -> bool:
    return 0 in queries(old.readings, following)


def _codes_in(place: str) -> set[str]:
    words = re.split(r"[\s_]+", place)
    return set(_CODE.findall(" ".join(map(plain_name, words))))


def _measure_name(series: Series) -> str | Message:
    _, naming = measures_of(series)
    return naming or msg(QUANTITY_LABELS[series.quantity])


def _other_unit(old: Series, new: Series) -> Message | None:
    both_named = old.unit and new.unit
    if not len(new.readings) or not both_named or units.factor(new.unit, old.unit) == 1:
        return None
    return msg(
        "{series} is in {old} in the project but in {new} in the workbook.",
        series=old.label,
        old=old.unit,
        new=new.unit,
    )


def _other_measure(old: Series, new: Series, following: Readings) -> Message | None:
    if not len(new.readings):
        return None
    if measures_differ(old, new):
        mine = _measure_name(old)
        theirs = _measure_name(new)
    elif not same_place(old, new) and places_of(old) and places_of(new):
        mine = places_of(old)[-1]
        theirs = places_of(new)[-1]
        old_codes = _codes_in(mine)
        new_codes = _codes_in(theirs)
        other_code = old_codes and new_codes and old_codes != new_codes
        # Readings that leap away from zero are taken, since a real breach looks like that.
        falls_back = _first_is_queried(old, following) and abs(following.values[0]) < abs(old.readings.values[-1])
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
    last = float(old.readings.values[-1])
    first = float(following.values[0])
    leaps = len(old.readings) < FEWEST_TO_JUDGE or _first_is_queried(old, following)
    if old.unit and not new.unit:
        shrunk = abs(first) < abs(last)
    else:
        clear_of_zero = abs(last) * (units.factor(old.unit, "mm") or np.inf) >= CLEAR_OF_ZERO
        shrunk = clear_of_zero and abs(first) * SHRUNK < abs(last)
    largest = abs(old.readings.values).max()
    unit_missing = not old.unit or not new.unit
    swollen = unit_missing and largest > 0 and abs(first) > SWOLLEN * largest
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


def copied_surveys(site: Site, continuing: Mapping[str, Series]) -> dict[str, Series]:
    """The depths of each borehole whose rows only repeat its last survey, as unread. The file alone cannot show it."""
    copies: dict[str, Series] = {}
    for depths in site.boreholes.values():
        pairs = [(old, new) for old in depths if (new := continuing.get(old.id)) and len(new.readings)]
        if len(pairs) >= WIDE and all(_only_repeats(old, new) for old, new in pairs):
            for old, new in pairs:
                entry = last_as_unread(new, msg(REASONS[Fate.COPIED_ROW]))
                emptied = with_rows(new, np.zeros(len(new.readings), bool))
                copies[old.id] = replace(emptied, unread=(*new.unread, entry))
    return copies


def _only_repeats(old: Series, new: Series) -> bool:
    is_all_later = len(old.readings) > 0 and len(_following(old, new)) == len(new.readings)
    return is_all_later and bool((new.readings.values == old.readings.values[-1]).all())


def left_out(old: Series, new: Series, doubt: Doubt) -> Series:
    """What remains of `new`. The point was read, but not usably, so its last entry stands as unread."""
    kept = np.zeros(len(new.readings), bool)
    if doubt == Doubt.ZEROS:
        last_nonzero = np.flatnonzero(new.readings.values).max(initial=-1)
        kept[: last_nonzero + 1] = True
    entry = last_as_unread(new, msg("it was left out of an update"))
    unread = (*new.unread, entry) if len(_following(old, new)) else new.unread
    return replace(with_rows(new, kept), unread=unread, unit=old.unit)
