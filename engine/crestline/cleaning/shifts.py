"""Sustained steps. They are found so that the engineer can be asked about them, and are never corrected here."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from crestline.arrays import Floats
from crestline.cleaning.outliers import CHANGE_QUANTILE
from crestline.statistics.factors import unexplained
from crestline.statistics.record import Record

SIDE = 3  # readings on each side that must agree
FEWEST = 4 * SIDE  # readings
STEP = 6.0  # times the 80th percentile of the changes between readings
ROUNDING = 1e-9  # of the readings' range


def find_steps(record: Record) -> list[tuple[int, float]]:
    """Those that are plain enough to ask about."""
    return sharp_changes(record.days, unexplained(record), STEP) if len(record) >= FEWEST else []


def sharp_changes(days: Floats, rest: Floats, times_usual: float) -> list[tuple[int, float]]:
    """The first row after each step in `rest`, and its size. Largest first."""
    changes = np.diff(rest)
    # More change is ordinary over a gap, as it is for a random walk.
    intervals = np.maximum(np.diff(days) / np.median(np.diff(days)), 1)
    usual = np.quantile(np.abs(changes), CHANGE_QUANTILE) * np.sqrt(intervals)
    if not usual.any():
        return []
    medians = np.median(sliding_window_view(rest, SIDE), axis=1)
    shifts = medians[SIDE:] - medians[:-SIDE]
    inner = slice(SIDE - 1, 1 - SIDE)  # the changes that have a full side before and after them
    # A step shows both in one change and between the medians on either side. A spike or a ramp shows in only one.
    sizes = np.where(shifts * changes[inner] > 0, np.minimum(np.abs(shifts), np.abs(changes[inner])), 0)
    rows = np.flatnonzero(sizes > times_usual * usual[inner] + ROUNDING * np.ptp(rest))
    return [(int(row) + SIDE, float(shifts[row])) for row in rows[np.argsort(-sizes[rows])]]
