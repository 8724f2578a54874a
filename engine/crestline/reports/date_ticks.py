"""The ticks of a time axis, evenly spaced: matplotlib's own crowd the last days of a month against the next."""

from typing import Any

import matplotlib.dates
import numpy as np
from matplotlib.ticker import MultipleLocator

from crestline.arrays import YEAR

# An axis of more days than these is marked in years, months or days, and a shorter one in hours.
_YEARS_FROM = 1500
_MONTHS_FROM = 110
_DAYS_FROM = 3
_USUAL_SHARE = 0.85
_MONTH = 30  # days


def _step(length: float, steps: tuple[int, ...], fewer_than: float) -> int:
    """The smallest of `steps` that cuts `length` into few enough intervals for their labels to fit."""
    return next(step for step in steps if length / step < fewer_than)


def mark_dates(axes: Any, share: float) -> None:
    """`share` is the axis' length against a page's width."""
    room = min(share / _USUAL_SHARE, 1)
    dates: Any = matplotlib.dates  # it has no annotations
    first, last = axes.get_xlim()
    days = last - first
    if days > _YEARS_FROM:
        years = _step(days / YEAR, steps=(1, 2, 5, 10, 20, 50, 2000), fewer_than=11 * room)
        locator = dates.YearLocator(years)
        pattern = "%Y"
    elif days > _MONTHS_FROM:
        months = _step(days / _MONTH, steps=(1, 2, 3, 6, 12), fewer_than=max(9 * room, 4.2))
        locator = dates.MonthLocator(range(1, 13, months))
        pattern = "%Y-%m"
    elif days > _DAYS_FROM:
        locator = MultipleLocator(np.ceil(days / max(6 * room, 2.5)))
        pattern = "%Y-%m-%d"
    else:
        hours = _step(24 * days, steps=(1, 2, 3, 6, 12, 24), fewer_than=max(5 * room, 3.1))
        locator = MultipleLocator(hours / 24)
        pattern = "%Y-%m-%d %H:%M"
    axes.xaxis.set(major_locator=locator, major_formatter=dates.DateFormatter(pattern))
