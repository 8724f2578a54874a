"""Array types, the one conversion between times and days, and runs in a mask."""

import math
from datetime import datetime

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Singles = NDArray[np.float32]  # as the networks compute
Bytes = NDArray[np.uint8]
Ints = NDArray[np.int64]
Mask = NDArray[np.bool_]
Times = NDArray[np.datetime64]  # always datetime64[s], on the site's clock, without a zone

MOST_DECIMALS = 4
RECENT = 30  # readings
YEAR = 365.25


def to_days(times: Times | np.datetime64) -> Floats:
    """Days since 1970-01-01."""
    return np.asarray(np.asarray(times, "datetime64[s]").astype(np.int64) / 86400.0)


def to_times(days: Floats) -> Times:
    return np.round(np.asarray(days) * 86400.0).astype(np.int64).astype("datetime64[s]")


def time_of(days: Floats, row: int) -> datetime:
    time: datetime = to_times(days[[row]])[0].item()
    return time


def decimals_of(values: Floats, unit: str = "") -> int:
    """Those that the latest readings were written with, but no finer than any instrument reads."""
    most = 2 if unit == "mm" else MOST_DECIMALS
    recent = values[-RECENT:]
    return next((count for count in range(1, most) if np.allclose(recent, recent.round(count), 0, 1e-9)), most)


def outline_rows(values: Floats, most: int) -> Ints:
    """About `most` rows that draw the same line: the ends, and each stretch's highest and lowest value."""
    if len(values) <= most:
        return np.arange(len(values))
    length = stride_for(len(values), most // 2)
    stretches = np.pad(values, (0, -len(values) % length), "edge").reshape(-1, length)
    starts = length * np.arange(len(stretches))
    lowest = starts + np.nan_to_num(stretches, nan=np.inf).argmin(axis=1)
    highest = starts + np.nan_to_num(stretches, nan=-np.inf).argmax(axis=1)
    return np.unique(np.r_[0, lowest, highest, len(values) - 1])


def stride_for(count: int, most: int) -> int:
    """The step that leaves no more than `most` of so many rows."""
    return max(math.ceil(count / most), 1)


def spread_over(values: Floats, rows: Mask) -> Floats:
    """An array as long as `rows`, with these values in them and NaN elsewhere."""
    whole = np.full(len(rows), np.nan)
    whole[rows] = values
    return whole


def stretches(mask: Mask) -> list[tuple[int, int]]:
    """The first and the last place of each run of True."""
    edges = np.flatnonzero(np.diff(mask, prepend=False, append=False))
    return [(first, after - 1) for first, after in edges.reshape(-1, 2).tolist()]
