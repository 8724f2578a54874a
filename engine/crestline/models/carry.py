"""Rolling predictions for models that know only the loads: the last known residual, faded, is added."""

import numpy as np

from crestline.arrays import Floats
from crestline.models.contract import Prediction, Stage
from crestline.statistics.record import Record


def earlier(values: Floats, ahead: int, first: float) -> Floats:
    """Each row's value from `ahead` rows before it."""
    return np.r_[np.full(min(ahead, len(values)), first), values[:-ahead]]


def with_last_residual(long_range: Floats, record: Record, stage: Stage, ahead: int) -> Prediction:
    residuals = record.values - long_range
    seen = residuals[: stage.n_fit][~stage.flagged]
    persistence = np.clip(seen[1:] @ seen[:-1] / (seen @ seen + 1e-300), 0, 1)
    return Prediction(long_range, long_range + persistence**ahead * earlier(residuals, ahead, 0))
