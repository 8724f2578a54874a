"""95 % bands: the structural model's spread, which grows with lead time, scaled to a model's held-out errors."""

import numpy as np
from scipy.special import stdtrit

from crestline.arrays import Floats
from crestline.evaluation.entries import Arena, Entry
from crestline.evaluation.results import Mode
from crestline.statistics.evidence import P
from crestline.statistics.metrics import rms

OVERLAP = 1.5  # how often the stretches count a reading
PRIOR_ERRORS = P("BP", 4)  # the structural model's own spread counts as this many independent errors


def independent_count(errors: list[Floats]) -> float:
    """How many independent errors a set of correlated stretches is worth."""
    together = np.concatenate(errors)
    persistence = np.clip(sum(e[1:] @ e[:-1] for e in errors) / (together @ together + 1e-300), 0, 0.98)
    return float(max(len(errors), len(together) / OVERLAP * (1 - persistence**2) / (1 + persistence**2)))


def half_width(arena: Arena, entry: Entry, shape: Entry, mode: Mode) -> Floats:
    def standardised(of: Entry) -> list[Floats]:
        return [
            (y - p) / sd for y, p, sd in zip(arena.observed, of.held_out[mode], shape.held_out_sd[mode], strict=True)
        ]

    errors = standardised(entry)
    z, count = np.abs(np.concatenate(errors)), independent_count(errors)
    seen = max(np.quantile(z, 0.95) / 1.96, min(rms(z), 2 * float(np.mean(z))))
    expected = max(1.0, rms(z) / (rms(np.concatenate(standardised(shape))) + 1e-12))
    scale = np.sqrt((count * seen**2 + PRIOR_ERRORS * expected**2) / (count + PRIOR_ERRORS))
    return np.asarray(stdtrit(count + PRIOR_ERRORS, 0.975) * scale * shape.final_sd[mode])
