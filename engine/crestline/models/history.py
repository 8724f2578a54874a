"""The recent past of a reading, as inputs for the networks and trees: a row per reading, a few steps each."""

import numpy as np

from crestline.arrays import YEAR, Floats, Ints
from crestline.site import Role
from crestline.statistics.factors import nine_factors
from crestline.statistics.record import Record

WINDOW_EDGES = (60, 30, 14, 7, 2, 0)  # days back; the first window only gives the first change
FACTOR_STEPS = 4
READING_STEPS = 5
CHANGE_SIGNS = np.array([-1.0, -1.0, 1.0])  # turn `change_history` into that of the opposite movement


def _rows(n: int, steps: int, ahead: int) -> Ints:
    return np.asarray(np.maximum(np.arange(n)[:, None] - ahead + np.arange(1 - steps, 1), 0))


def load_history(record: Record) -> Floats:
    """The daily loads over windows that shorten towards the reading, the changes between them, and the season."""
    means = {role: load.means(record.days, WINDOW_EDGES) for role, load in record.loads.items()}
    changes = [np.diff(mean) for role, mean in means.items() if role != Role.RAINFALL]
    season = 2 * np.pi * (record.days[:, None] - np.array(WINDOW_EDGES[2:])) / YEAR
    return np.stack([*(mean[:, 1:] for mean in means.values()), *changes, np.sin(season), np.cos(season)], 2)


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
