"""95 % bands: the structural model's spread, which grows with lead time, scaled to a model's held-out errors.

    half-width = t(n + extra freedom) · s · sd,    s² = (n · seen² + n₀ · expected²) / (n + n₀)

sd is the structural model's own standard deviation at a reading. In those units, `seen` is the size of the held-out
errors and n how many independent ones they are worth; `expected` is the size that the model's rank suggests, and n₀
how much that counts.
"""

import numpy as np
from scipy.special import stdtrit

from crestline.arrays import Floats
from crestline.evaluation.entry import Entry
from crestline.evaluation.results import Mode
from crestline.models.part import TrainingPart
from crestline.statistics.metrics import Z95, persistence, rms
from crestline.statistics.splits import OVERLAP

SHORTEST_MEMORY = 5  # readings
SD_PER_MEAN_SIZE = 1.25  # √(π/2), for a normal distribution
TINY = 1e-12


def half_width(part: TrainingPart, entry: Entry, structural: Entry, mode: Mode) -> Floats:
    def standardised(of: Entry) -> list[Floats]:
        return [
            errors / sd for errors, sd in zip(of.errors(part, mode), structural.spreads.held_out[mode], strict=True)
        ]

    rule = part.record.specification.band
    stretches = standardised(entry)
    sizes = np.abs(np.concatenate(stretches))
    n_readings = len(part.record)
    rows = np.concatenate(part.held_out(np.arange(n_readings, dtype=float)))
    weights = np.exp((rows - n_readings) / max(rule.memory * n_readings, SHORTEST_MEMORY))

    # The larger of what the tail and the mean imply, so that neither heavy tails nor a few errors narrow the band.
    from_tail = np.quantile(sizes, 0.95, weights=weights, method="inverted_cdf") / Z95
    seen = max(from_tail, SD_PER_MEAN_SIZE * np.average(sizes, weights=weights))
    rank = max(1.0, rms(sizes) / (rms(np.concatenate(standardised(structural))) + TINY))
    least = rule.least_scale if mode == Mode.LONG_RANGE else 1.0
    expected = least * rank
    n = _independent_errors(stretches, weights)
    scale = np.sqrt((n * seen**2 + rule.prior_errors * expected**2) / (n + rule.prior_errors))
    if mode == Mode.LONG_RANGE:  # a few quiet stretches do not show that the ageing will hold its course
        scale = max(scale, least)
    half = stdtrit(n + rule.extra_freedom, 0.975) * scale * structural.spreads.final[mode]
    return np.asarray(np.maximum(half, _resolution(part.record.values)))


def _independent_errors(stretches: list[Floats], weights: Floats) -> float:
    """Kish's effective size, less for overlap and for persistence. Each stretch is worth at least one."""
    carried = persistence(stretches)
    effective = weights.sum() ** 2 / (weights @ weights) / OVERLAP * (1 - carried**2) / (1 + carried**2)
    return float(max(len(stretches), effective))


def _resolution(values: Floats) -> float:
    """The last digit of readings so coarse that they mostly repeat. Their errors may all be zero, but no band is."""
    changes = np.abs(np.diff(values))
    return 0.0 if np.median(changes) else float(changes[changes > 0].min())
