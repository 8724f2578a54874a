"""How a size, such as the yearly range, is spread over points that stand in a line."""

from enum import StrEnum

import numpy as np

from crestline.arrays import Floats

EVEN = 0.8  # the smallest against the largest, from which they count as alike
WAVER = 0.15  # of the largest, by which a size may go against a trend


class Pattern(StrEnum):
    EVEN = "even"
    RISING = "rising"
    FALLING = "falling"
    ARCHED = "arched"  # largest inside, and falling towards both ends
    IRREGULAR = "irregular"


def pattern_of(sizes: Floats) -> Pattern:
    """`sizes` are in the order of their places."""
    largest = sizes.max()
    if sizes.min() >= EVEN * largest:
        return Pattern.EVEN

    def rises(part: Floats) -> bool:
        return bool((np.maximum.accumulate(part) - part <= WAVER * largest).all() and part[0] < EVEN * part[-1])

    peak = int(sizes.argmax())
    if rises(sizes[: peak + 1]) and rises(sizes[peak:][::-1]):
        return Pattern.ARCHED
    if rises(sizes):
        return Pattern.RISING
    return Pattern.FALLING if rises(sizes[::-1]) else Pattern.IRREGULAR
