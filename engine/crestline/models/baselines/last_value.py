"""`last-value`: the last known reading, repeated."""

import numpy as np

from crestline.arrays import Floats
from crestline.models.carry import earlier
from crestline.models.contract import Prediction, Trained
from crestline.models.part import TrainingPart
from crestline.statistics.record import Record


class LastValue:
    def __init__(self, n_fit: int) -> None:
        self.n_fit = n_fit

    def predict(self, record: Record, ahead: int) -> Prediction:
        held = record.values[np.minimum(np.arange(len(record)), self.n_fit - 1)]
        return Prediction(held, earlier(record.values, ahead, record.values[0]))

    def parameters(self) -> dict[str, Floats]:
        return {}


def train(part: TrainingPart) -> Trained:
    return Trained(tuple(LastValue(fold.n_fit) for fold in part.folds))
