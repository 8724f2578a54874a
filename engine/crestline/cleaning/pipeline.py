"""The cleaning steps in their order. Normalisation, the last, is applied where a network takes its inputs."""

import math
from dataclasses import replace

import numpy as np

from crestline.arrays import Floats, Mask
from crestline.cleaning.outliers import flag_outliers
from crestline.cleaning.smoothing import gaussian, wavelet
from crestline.settings.recipe import Cleaning
from crestline.statistics.factors import has_load_response, load_response
from crestline.statistics.record import Record

FEWEST = 3  # readings
GAUSSIAN_REACH = 8  # readings on each side for each σ, which is enough where they are twice as close as usual


def clean(record: Record, settings: Cleaning) -> tuple[Mask, Record]:
    """The flagged readings, and the record that models learn from."""
    flagged = np.zeros(len(record), bool)
    if len(record) < FEWEST:
        return flagged, record
    by_loads = settings.spare_loads and has_load_response(record)
    explained = load_response(record) if by_loads else np.zeros(len(record))
    if settings.outliers:
        flagged = flag_outliers(record.values - explained, settings.threshold)
    days = record.days[~flagged]
    if not (settings.interpolate or settings.gaussian or settings.wavelet):
        return flagged, record[~flagged]
    rest = (record.values - explained)[~flagged]
    if settings.interpolate:
        filled = _filled(record, flagged, settings.longest_gap)
        rest = np.interp(filled, days, rest)
        days = filled
    if settings.gaussian:
        rest = gaussian(days, rest, settings.sigma * record.interval, math.ceil(GAUSSIAN_REACH * settings.sigma))
    if settings.wavelet:
        rest = wavelet(rest, settings.symlet, settings.levels)
    cleaned = replace(record, days=days, values=rest)
    if by_loads:
        cleaned = replace(cleaned, values=rest + load_response(record, cleaned))
    return flagged, cleaned


def _filled(record: Record, flagged: Mask, longest: int) -> Floats:
    """The days of the readings, flagged ones included, and of those missed in short gaps where the loads are known."""
    gaps = np.diff(record.days)
    missed = np.round(gaps / record.interval).astype(int) - 1
    added = [
        record.days[i] + gaps[i] * np.arange(1, missed[i] + 1) / (missed[i] + 1)
        for i in np.flatnonzero((missed > 0) & (missed <= longest))
    ]
    days = np.concatenate([record.days[:0], *added])
    if record.loads:
        days = days[replace(record, days=days, values=days).covered()]
    first = int(flagged[0])  # a flagged first reading has nothing before it to interpolate from
    return np.sort(np.r_[record.days[first:], days])
