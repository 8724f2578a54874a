"""`hst`: least squares on the nine factors, or on those of them that a short record supports."""

import numpy as np

from crestline.arrays import Floats
from crestline.models.carry import with_last_residual
from crestline.models.contract import Fold, Prediction, Trained
from crestline.models.part import TrainingPart
from crestline.statistics.factors import least_squares, nine_factors, supported_factors
from crestline.statistics.record import Record


class Hst:
    def __init__(self, fold: Fold) -> None:
        record = fold.cleaned
        self.fold = fold
        self.used = supported_factors(record)
        self.level_centre = round(float(record.level.mean()), 2)
        self.coefficients = least_squares(nine_factors(record, self.level_centre)[:, self.used], record.values)

    def regression(self, record: Record) -> Floats:
        x = nine_factors(record, self.level_centre)[:, self.used]
        return np.asarray(self.coefficients[0] + x @ self.coefficients[1:])

    def correlation_and_sd(self, record: Record) -> tuple[float, float]:
        """R and S, over the raw readings that were fitted."""
        seen = record[: self.fold.n_fit][~self.fold.flagged]
        squares = float(np.sum((seen.values - self.regression(seen)) ** 2))
        explained = 1 - squares / (len(seen) * seen.values.var() + 1e-300)
        degrees_of_freedom = max(len(seen) - len(self.coefficients), 1)
        return float(np.sqrt(max(explained, 0))), float(np.sqrt(squares / degrees_of_freedom))

    def predict(self, record: Record, ahead: int) -> Prediction:
        return with_last_residual(self.regression(record), record, self.fold, ahead)

    def parameters(self) -> dict[str, Floats]:
        return {
            "coefficients": self.coefficients,
            "used": self.used * 1.0,
            "level centre": np.array([self.level_centre]),
        }


def train(part: TrainingPart) -> Trained:
    return Trained(tuple(Hst(fold) for fold in part.folds))
