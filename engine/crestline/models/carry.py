"""Rolling predictions for models that know only the loads: the last known residual, faded, is added."""

import numpy as np

from crestline.arrays import Floats
from crestline.models.contract import Fold, Prediction
from crestline.statistics.metrics import persistence
from crestline.statistics.record import Record


def earlier(values: Floats, ahead: int, first: float) -> Floats:
    """Each row's value from `ahead` rows before it."""
    return np.concatenate([np.full(min(ahead, len(values)), first), values[:-ahead]])


def with_last_residual(long_range: Floats, record: Record, fold: Fold, ahead: int, least: float = 0.0) -> Prediction:
    """`least` is a floor on the persistence, for models whose fitted residuals are less persistent than later ones."""
    residuals = record.values - long_range
    kept = max(persistence([residuals[: fold.n_fit][~fold.flagged]]), least)
    return Prediction(long_range, long_range + kept**ahead * earlier(residuals, ahead, 0))
