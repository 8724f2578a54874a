"""95 % bands: the structural model's spread, which grows with lead time, scaled to a model's held-out errors."""

import numpy as np
from scipy.special import stdtrit

from crestline.arrays import Floats
from crestline.evaluation.entries import Arena, Entry
from crestline.evaluation.results import Mode
from crestline.site import Kind
from crestline.statistics.metrics import persistence, rms

# Older errors count for less, over this share of the training part. A pit changes with each stage of the work.
MEMORY = {Kind.DAM: 0.5, Kind.PIT: 0.08}
OVERLAP = 1.5  # how often the stretches count a reading
# How many independent errors the structural model's own spread is worth; on a pit it reflects stages long past.
PRIOR_ERRORS = {Kind.DAM: 2.0, Kind.PIT: 0.0}
EXTRA_FREEDOM = {Kind.DAM: 1, Kind.PIT: 4}


def half_width(arena: Arena, entry: Entry, shape: Entry, mode: Mode) -> Floats:
    def standardised(of: Entry) -> list[Floats]:
        return [
            (y - p) / sd for y, p, sd in zip(arena.observed, of.held_out[mode], shape.held_out_sd[mode], strict=True)
        ]

    errors, n, kind = standardised(entry), len(arena.study.record), arena.study.record.kind
    rows = np.concatenate(arena.held_out([np.arange(n, dtype=float)] * len(errors)))
    weights = np.exp((rows - n) / max(MEMORY[kind] * n, 5))
    z, kept = np.abs(np.concatenate(errors)), persistence(errors)
    count = max(len(errors), weights.sum() ** 2 / (weights @ weights) / OVERLAP * (1 - kept**2) / (1 + kept**2))
    tail = np.quantile(z, 0.95, weights=weights, method="inverted_cdf") / 1.96
    seen = max(tail, 1.25 * np.average(z, weights=weights))
    expected = max(1.0, rms(z) / (rms(np.concatenate(standardised(shape))) + 1e-12))
    prior = PRIOR_ERRORS[kind]
    scale = np.sqrt((count * seen**2 + prior * expected**2) / (count + prior))
    if mode == Mode.LONG_RANGE:  # a few quiet stretches do not show that the ageing will hold its course
        scale = max(scale, 1.0)
    half = stdtrit(count + EXTRA_FREEDOM[kind], 0.975) * scale * shape.final_sd[mode]
    return np.asarray(np.maximum(half, _resolution(arena.study.record.values)))


def _resolution(values: Floats) -> float:
    """The last digit of readings so coarse that they mostly repeat. Their errors may all be zero, but no band is."""
    changes = np.abs(np.diff(values))
    return 0.0 if np.median(changes) else float(changes[changes > 0].min())
