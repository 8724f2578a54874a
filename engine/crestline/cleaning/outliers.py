"""Isolated spikes. A sustained step is not one, and the latest readings are never judged."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from crestline.arrays import Floats, Mask

SIDE = 3  # neighbours on each side


def flag_outliers(values: Floats, threshold: float) -> Mask:
    """Readings that stand above, or below, the medians of both their earlier and their later neighbours."""
    flagged = np.zeros(len(values), bool)
    if len(values) < 4 * SIDE:
        return flagged
    padded = np.pad(values, SIDE, "reflect")
    medians = np.median(sliding_window_view(padded, SIDE), axis=1)
    before, after = values - medians[: len(values)], values - medians[SIDE + 1 :]
    height = np.where(before * after > 0, np.minimum(np.abs(before), np.abs(after)), 0)
    changes = np.abs(np.diff(values))
    # The 80th percentile of changes stays above zero for coarsely rounded readings, where the median does not.
    scatter = max(np.quantile(changes, 0.8) / 1.812, changes[changes > 0].min() if changes.any() else 0)
    flagged[:-2] = (height > threshold * scatter)[:-2]
    flagged[0] &= height[0] > 2 * threshold * scatter  # a fast start looks like a spike from one side
    return flagged
