"""Whether new readings look like the ones before them. A real breach does not, so these are queries, not refusals."""

import numpy as np

from crestline.arrays import to_days
from crestline.i18n import Message, msg
from crestline.site import Readings
from crestline.units import Amount

RECENT = 100  # readings whose changes say what is plausible
FEWEST_CHANGES = 3
MARGIN = 1.5  # times the 98th percentile of those changes


def queries(before: Readings, new: Readings) -> dict[int, Message]:
    """Why some of the `new` readings, which follow those `before`, should be read again. By their place in `new`."""
    before = before[-RECENT:]
    changes = abs(np.diff(before.values))
    if len(changes) < FEWEST_CHANGES or not len(new):
        return {}
    previous = np.r_[before.values[-1], new.values[:-1]]
    waited = np.diff(to_days(np.r_[before.times[-1:], new.times])) / np.median(np.diff(to_days(before.times)))
    allowed = MARGIN * np.quantile(changes, 0.98) * np.sqrt(np.maximum(waited, 1))
    doubts = {}
    for at in np.flatnonzero(abs(new.values - previous) > allowed).tolist():
        if abs(new.values[at] + previous[at]) <= changes.max():
            doubts[at] = msg("Far from the previous reading. Is the sign right?")
        else:
            doubts[at] = msg(
                "A change of {change} is far above the usual {usual}.",
                change=Amount(float(new.values[at] - previous[at])),
                usual=Amount(float(f"{changes.mean():.2g}")),
            )
    return doubts
