"""Entries that look like readings and are not: mistyped years, filler rows and logger placeholders."""

from datetime import datetime

import numpy as np

from crestline.arrays import YEAR, Floats, Mask
from crestline.importing.grid import days_of

_NINES = [999, 999.9, 999.99, 999.999, 6999, 7999, 9999, 9999.9, 9999.99, 9999.999, 9999.9999, 32767, 32768, 65535]
_PLACEHOLDERS = np.array([*_NINES, 99999, 99999.9, 99999.99, 999999, 999999.9, 1e6, 9999999, 99999999, 2147483647])
_MISTYPED_RUN = 12  # rows
RECENT = 100  # readings whose changes say how far a point can move in one step
WIDE = 8  # so many points do not all read zero, or all repeat, by chance


def placeholders(values: Floats, zero: bool = False) -> Mask:
    """Values such as -9999, unless the series really passes near them. With `zero`, a reservoir level of 0 too."""
    sizes = abs(values)
    is_placeholder = sizes >= 999
    if is_placeholder.any():
        is_placeholder = np.isin(sizes, _PLACEHOLDERS) | (sizes >= 1e15)
        others = values[~is_placeholder]
        for value in np.unique(values[is_placeholder & (sizes < 1e15)]) if len(others) else ():
            # A value met only once, at an end, may be the latest reading of a point that is running away.
            lone = (values == value).sum() == 1 and value in (values[0], values[-1])
            if abs(others - value).min() < (0.5 if lone else 0.1) * abs(value):
                is_placeholder &= values != value
    if zero and len(rest := values[~is_placeholder & (values != 0)]) and rest.min() > max(10, np.ptp(rest) / 2):
        is_placeholder |= values == 0
    return is_placeholder


def far_dates(days: Floats) -> Mask:
    """Dates, in the order written, whose year is probably mistyped. A pause in monitoring is not one."""
    far = np.zeros(len(days), bool)
    steps = np.diff(days)
    if len(days) < 4 or abs(steps).max() < YEAR / 2:
        return far
    if (steps < 0).sum() > (steps > 0).sum():
        return far_dates(days[::-1])[::-1]
    usual = float(np.median(abs(steps[steps != 0])))
    leap = max(0.8 * YEAR, 3 * usual)
    ordered = (steps < 0).sum() <= max(2, 0.1 * len(steps))
    if ordered:
        leaps = np.flatnonzero(abs(steps) > leap)
        for at, out in enumerate(leaps):  # a few rows leave the sequence, which then carries on
            for back in leaps[at + 1 : at + 1 + _MISTYPED_RUN]:
                resumes = 0 <= days[back + 1] - days[out] < leap + usual * (back - out)
                if back - out <= _MISTYPED_RUN and resumes and not far[out]:
                    far[out + 1 : back + 1] = True
                    break
    kept = np.flatnonzero(~far)
    if not ordered:
        kept = kept[np.argsort(days[kept], kind="stable")]
    far[kept[len(kept) - _astray(days[kept], leap, usual) :]] = True
    far[kept[: _astray(-days[kept][::-1], leap, usual, first=True)]] = True
    return far


def direction(days: Floats) -> int:
    """1 if these dates run forward as written, -1 if backward, and 0 if they keep no order."""
    steps = np.diff(days)
    forward = int((steps > 0).sum())
    backward = int((steps < 0).sum())
    if min(forward, backward) > max(2, 0.1 * len(steps)):
        return 0
    return -1 if backward > forward else 1


def too_late(days: Floats) -> Mask:
    """Dates, in the order written, that are typed too late and would hide the rows that follow them.

    They are later than the last row's, and more rows carry on the sequence after them than they number. A last
    date that leaps into the future is one too.
    """
    way = direction(days)
    if way < 0:
        return too_late(days[::-1])[::-1]
    late = np.zeros(len(days), bool)
    if not way or len(days) < 4:
        return late
    steps = np.diff(days)
    if days[-1] > days_of(datetime.now()) + 2 > days[-2] and steps[-1] > 3 * max(np.median(steps), 1):
        late[-1] = True
        return late
    beyond = days > days[-1]
    first = int(beyond.argmax())
    following = days[first:][~beyond[first:]]
    carries_on = first > 0 and (np.diff(following, prepend=days[first - 1]) >= 0).all()
    return beyond if carries_on and beyond.sum() < len(following) else late


def _astray(days: Floats, leap: float, usual: float, first: bool = False) -> int:
    """How many dates at the end of a sequence have left it."""
    steps = np.diff(days)
    moves = np.flatnonzero(steps)
    count = 0
    while count < len(moves) and abs(steps[moves[-1 - count]]) > leap:
        count += 1
    if len(moves) - count < 2 or usual > 45:
        return len(days) - 1 - int(moves[-1]) if count == 1 and abs(steps[moves[-1]]) > 30 * YEAR else 0
    if count == 0:
        # A short last run that goes back a year, as when January is typed with last year's number.
        back = np.flatnonzero(steps < -leap)
        fits = len(back) == 1 and len(steps) - back[0] <= 3 and steps[back[0]] % YEAR <= 3 * usual + 2
        return len(steps) - int(back[0]) if fits and back[0] >= 3 else 0
    start = int(moves[-count])
    span = days[start] - days[0]
    gaps = steps[moves[-count:]]
    recent = float(abs(steps[moves[:-count]][-3:]).max())
    same_season = ((gaps + 1) % YEAR <= 3 * max(recent, usual) + 2).all()
    absurd = abs(gaps).max() > (30 * YEAR if first else max(3 * YEAR, span))
    if first or (gaps < 0).any():
        mistyped = absurd or (gaps < 0).any() or (same_season and (count == 1 or gaps.min() > span))
    else:  # the latest reading may raise an alarm, so it stays if monitoring could have resumed then
        mistyped = (absurd and same_season) or days[-1] > days_of(datetime.now()) + 2
    return len(days) - 1 - start if mistyped else 0


def zero_rows(block: Floats) -> Mask:
    """Rows in which every point reads exactly zero though the points have moved. The first is the datum."""
    read = np.isfinite(block)
    moved = read & (block != 0)
    counts = read.sum(axis=1)
    live: Mask = np.asarray(moved.any(axis=1))
    zero: Mask = ~live & (counts >= 2)
    zero[read.argmax(axis=0)] = False
    if not zero.any() or not live.any():
        return zero & False
    lively = np.median(moved[live].sum(axis=1) / counts[live]) > 0.75
    rows = np.flatnonzero(live)
    sample = block[rows[:2000]]
    changes = abs(np.diff(sample, axis=0))
    changes = changes[changes > 0]
    step = np.median(changes) if len(changes) else np.inf
    for row in np.flatnonzero(zero & ~((counts >= WIDE) & lively)):
        at = np.searchsorted(rows, row)
        around = abs(block[rows[max(at - 1, 0) : at + 1]][:, read[row]])
        zero[row] = at > 0 and bool((np.nan_to_num(around) > 5 * step).mean() > 0.5)
    return zero


def trailing_zeros(values: Floats) -> int:
    """How many exact zeros end a series that was too far from zero to get there: cells or formulas filled ahead."""
    if not len(values) or values[-1] != 0:
        return 0
    moved = np.flatnonzero(values)
    if not len(moved):
        return 0
    zeros = len(values) - 1 - int(moved[-1])
    recent = values[moved[-RECENT:]]
    changes = abs(np.diff(recent))
    # A gauge that is read to whole millimetres may rest at 1 and then read 0.
    last_digit = next((10.0**-k for k in range(4) if np.allclose(recent, recent.round(k), rtol=0, atol=1e-9)), 0.0)
    usual = max(float(np.quantile(changes, 0.9)) if len(changes) else 0.0, last_digit)
    moving_away = len(changes) and abs(recent[-1]) > abs(recent[:-1]).max()
    distance = abs(recent[-1]) + (changes[-1] if moving_away else 0.0)
    return zeros if distance > (2.5 if moving_away or zeros > 1 else 5.0) * usual else 0


def repeats(block: Floats) -> Mask:
    """Rows that equal the one before in every point, where the points otherwise keep changing."""
    same = np.zeros(len(block), bool)
    if len(block) < 3 or block.shape[1] < 2:
        return same
    read = np.isfinite(block)
    equal = block[1:] == block[:-1]
    counts = read[1:].sum(axis=1)
    same[1:] = (equal.sum(axis=1) == counts) & (counts >= 2) & (read[1:] == read[:-1]).all(axis=1)
    others = ~same[1:] & (counts > 0)
    lively = same.any() and others.any() and np.median(equal[others].sum(axis=1) / counts[others]) < 0.5
    return same & lively
