"""The recent past of a reading, as inputs for the published networks and the trees: a row each, of a few steps."""

import numpy as np

from crestline.arrays import Floats, Ints
from crestline.statistics.factors import nine_factors
from crestline.statistics.record import Record

FACTOR_STEPS = 4
READING_STEPS = 5


def _rows(n: int, steps: int, ahead: int) -> Ints:
    return np.asarray(np.maximum(np.arange(n)[:, None] - ahead + np.arange(1 - steps, 1), 0))


def factor_history(record: Record, level_centre: float) -> Floats:
    """The nine factors of this reading and the few before it."""
    return nine_factors(record, level_centre)[_rows(len(record), FACTOR_STEPS, 0)]


def reading_history(record: Record, ahead: int) -> Floats:
    """The last known readings themselves."""
    return record.values[_rows(len(record), READING_STEPS, ahead)][..., None]


def change_history(record: Record, ahead: int) -> Floats:
    """The last known changes per elapsed day, their sum up to the last, and the days to go from it."""
    rows = _rows(len(record), READING_STEPS, ahead)
    rates = np.r_[0, np.diff(record.values) / np.diff(record.days)]
    to_go = np.log1p(record.days[:, None] - record.days[rows])
    return np.stack([rates[rows], record.values[rows[:, -1:]] - record.values[rows], to_go], 2)
