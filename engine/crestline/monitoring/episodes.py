"""From the readings that break a rule to episodes: stretches of them, each with a start, a peak and an end."""

import numpy as np

from crestline.arrays import Floats, Mask, stretches

Span = tuple[int, int]  # the first and the last reading


def breaches(broken: Mask, unsettled: Mask) -> list[Span]:
    """The stretches of `broken` readings, joined across those that are `unsettled`: not yet clear of the rule."""
    spans = []
    for first, last in stretches(broken | unsettled) if broken.any() else ():
        rows = np.flatnonzero(broken[first : last + 1])
        if len(rows):
            spans.append((first + int(rows[0]), first + int(rows[-1])))
    return spans


def in_a_row(mask: Mask, count: int) -> Mask:
    """The readings that end a run of at least `count` in `mask`."""
    rows = np.arange(len(mask))
    last_break = np.maximum.accumulate(np.where(mask, -1, rows))
    return np.asarray(rows - last_break >= count)


def with_lead_in(mask: Mask, count: int) -> Mask:
    """`mask`, and the `count` readings before each of its own."""
    widened = mask.copy()
    for back in range(1, count + 1):
        widened[:-back] |= mask[back:]
    return widened


def out_and_back(values: Floats, residue: float, least: float) -> Mask:
    """Lone spikes: readings that leave their neighbours by over `least`, after which at most the share `residue` of
    the leap remains. Two of them close together are no longer lone.
    """
    spikes = np.zeros(len(values), bool)
    if len(values) < 3:
        return spikes
    out = values[1:-1] - values[:-2]
    back = values[1:-1] - values[2:]
    leap = np.minimum(abs(out), abs(back))
    spikes[1:-1] = (out * back > 0) & (leap > least) & (abs(out - back) <= residue * leap)
    close = np.convolve(spikes, np.ones(5, int))[2:-2]
    return np.asarray(spikes & (close == 1))
