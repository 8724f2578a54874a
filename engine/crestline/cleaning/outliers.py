"""Isolated spikes. A sustained step is not one, and the latest readings are never judged."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from crestline.arrays import Floats, Mask
from crestline.statistics.factors import unexplained
from crestline.statistics.record import Record

SIDE = 3  # neighbours on each side
FEWEST = 4 * SIDE  # readings
UNJUDGED = 2  # the last readings, which may be the start of a step
CHANGE_QUANTILE = 0.8
CHANGE_IN_SD = 1.812  # that quantile of |a − b|, for standard normal a and b: 1.282 · √2
GROSS = 12.0  # as a threshold for `flag_outliers`, far above the default
MAYBE_GROSS = GROSS / 4  # before the loads' response is taken off


def flag_outliers(values: Floats, threshold: float) -> Mask:
    """Readings that stand above, or below, the medians of both their earlier and their later neighbours."""
    flagged = np.zeros(len(values), bool)
    if len(values) < FEWEST:
        return flagged
    padded = np.pad(values, SIDE, "reflect")
    medians = np.median(sliding_window_view(padded, SIDE), axis=1)
    over_earlier = values - medians[: len(values)]
    over_later = values - medians[SIDE + 1 :]
    height = np.where(over_earlier * over_later > 0, np.minimum(np.abs(over_earlier), np.abs(over_later)), 0)
    changes = np.abs(np.diff(values))
    # The 80th percentile of changes stays above zero for coarsely rounded readings, where the median does not.
    resolution = changes[changes > 0].min() if changes.any() else 0
    scatter = max(np.quantile(changes, CHANGE_QUANTILE) / CHANGE_IN_SD, resolution)
    flagged[:-UNJUDGED] = (height > threshold * scatter)[:-UNJUDGED]
    flagged[0] &= height[0] > 2 * threshold * scatter  # a fast start looks like a spike from one side
    return flagged


def flag_gross(record: Record) -> Mask:
    """Spikes that would swamp a fit even where the recipe flags no outliers. The loads are fitted only on suspicion."""
    gross = flag_outliers(record.values, MAYBE_GROSS)
    if gross.any():
        gross &= flag_outliers(unexplained(record), GROSS)
    return gross
