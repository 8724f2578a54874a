"""Whether new readings look like the ones before them. A real breach does not, so these are queries, not refusals."""

import numpy as np

from crestline.arrays import to_days
from crestline.i18n import Message, msg
from crestline.site import Readings
from crestline.units import Amount

RECENT = 100  # readings whose changes say what is plausible
FEWEST_CHANGES = 3
LARGE_CHANGE = 0.98  # a quantile of those changes
MARGIN = 1.5  # times that quantile


def queries(before: Readings, new: Readings) -> dict[int, Message]:
    """Why some of the `new` readings, which follow those `before`, should be read again. By their place in `new`."""
    before = before[-RECENT:]
    changes = abs(np.diff(before.values))
    if len(changes) < FEWEST_CHANGES or not len(new):
        return {}
    previous = np.r_[before.values[-1], new.values[:-1]]
    usual_interval = np.median(np.diff(to_days(before.times)))
    intervals_waited = np.diff(to_days(np.r_[before.times[-1:], new.times])) / usual_interval
    # As in a random walk, the plausible change grows with the root of the wait.
    allowed = MARGIN * np.quantile(changes, LARGE_CHANGE) * np.sqrt(np.maximum(intervals_waited, 1))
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
