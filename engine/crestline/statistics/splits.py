"""Splits by time."""

import math
from fractions import Fraction

VALIDATION_ORIGINS = (0.5, 0.65, 0.8)
VALIDATION_LENGTH = 0.25
FEWEST_FITTED = 5
OVERLAP = 1.5  # how often the stretches count a reading, so that their errors say less than their number suggests


def training_size(n: int, fraction: float) -> int:
    return math.floor(Fraction(str(fraction)) * n)


def validation_stretches(n_train: int) -> list[tuple[int, int]]:
    """The first row of each stretch, and the row after its last. A model is fitted on all rows before it."""
    starts = sorted({max(FEWEST_FITTED, training_size(n_train, origin)) for origin in VALIDATION_ORIGINS})
    return [(start, min(n_train, start + math.ceil(VALIDATION_LENGTH * n_train))) for start in starts]
