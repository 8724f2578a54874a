"""The signs of a fault in a point's residuals. Each is later judged against its own size in the reference period."""

from enum import IntEnum

import numpy as np

from crestline.arrays import Floats

RUN = 3  # readings that make a step or an offset
TREND_DAYS = 90
BASELINES = (3, 10)  # readings whose median a step is measured from: few where residuals are smooth, many where noisy


class Sign(IntEnum):
    RESIDUAL = 0  # the reading less its expected value
    JUMP = 1  # that, less the median of the readings before it
    STEP = 2  # the same for the mean of the last three
    OFFSET = 3  # the median of the last three residuals
    TREND = 4  # the mean of those medians over three months


AGREEMENT = {Sign.STEP: 1.5, Sign.OFFSET: 1.25}  # each is at most this many times what its least reading shows
LEVEL_SIGNS = [Sign.RESIDUAL, Sign.OFFSET, Sign.TREND]  # these rest on the expected value, the others on changes


def _last_few(values: Floats, count: int) -> Floats:
    """A column for each reading, of it and those before it. The first stands in where there are none."""
    return np.take(values, np.arange(len(values)) - np.arange(count)[:, None], mode="clip")


def trailing_median(values: Floats, count: int) -> Floats:
    ordered = np.sort(_last_few(values, count), axis=0)
    return np.asarray((ordered[(count - 1) // 2] + ordered[count // 2]) / 2)


def despiked(values: Floats) -> Floats:
    """The median of each reading and its two neighbours, which keeps a step and the last reading."""
    return np.asarray(np.r_[trailing_median(values, 3)[1:], values[-1]])


def _moved(residuals: Floats, medians: Floats) -> Floats:
    return _last_few(residuals, RUN) - np.take(medians, np.arange(len(medians)) - RUN, mode="clip")


def agreement(residuals: Floats, baseline: int) -> Floats:
    """For each sign, from 0 to 1: how much of it all its readings show, so that one or two spikes do not raise it."""
    moved = _moved(residuals, trailing_median(residuals, baseline))
    shares = np.ones((len(Sign), len(residuals)))
    for sign, readings, size in (
        (Sign.STEP, moved, moved.mean(0)),
        (Sign.OFFSET, _last_few(residuals, RUN), trailing_median(residuals, RUN)),
    ):
        least = (np.sign(size) * readings).min(0)
        shares[sign] = np.clip(AGREEMENT[sign] * least / np.where(size == 0, 1, abs(size)), 0, 1)
    return shares


def signs_of(days: Floats, residuals: Floats, baseline: int) -> Floats:
    """A row for each sign, and a column for each reading."""
    rows = np.arange(len(days))
    medians = trailing_median(residuals, baseline)
    jumps = residuals - medians[np.maximum(rows - 1, 0)]

    steps = _moved(residuals, medians).mean(0)
    offsets = trailing_median(residuals, RUN)
    first = np.minimum(np.searchsorted(days, days - TREND_DAYS), np.maximum(rows - RUN, 0))
    sums = np.r_[0, np.cumsum(offsets)]
    trends = (sums[rows + 1] - sums[first]) / (rows + 1 - first)
    return np.array([residuals, jumps, steps, offsets, trends])
