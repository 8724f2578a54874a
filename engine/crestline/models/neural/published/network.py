"""A published network, trained for one fold."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from crestline.arrays import Floats, Singles
from crestline.models.carry import with_last_residual
from crestline.models.contract import Prediction, Trained
from crestline.models.neural.descent import Net, outputs
from crestline.models.neural.published.training_set import TrainingSet
from crestline.models.part import TrainingPart
from crestline.statistics.record import Record


@dataclass(frozen=True, eq=False)
class Network:
    training_set: TrainingSet
    net: Net
    weights: Singles  # one row

    def predict(self, record: Record, ahead: int) -> Prediction:
        output = self.training_set.output_of(record, lambda x: outputs(self.net, self.weights, x)[0])
        if not record.specification.long_range:
            return Prediction(np.full(len(record), np.nan), output)
        return with_last_residual(output, record, self.training_set.fold, ahead)

    def parameters(self) -> dict[str, Floats]:
        x_scaler = self.training_set.x_scaler
        y_scaler = self.training_set.y_scaler
        return {
            "weights": np.asarray(self.weights),
            "input scale": np.array([x_scaler.centre, x_scaler.spread]),
            "output scale": np.array([y_scaler.centre, y_scaler.spread]),
        }


def train_networks(
    part: TrainingPart, fit: Callable[[TrainingSet, np.random.Generator], tuple[Net, Singles]], *, flat: bool
) -> Trained:
    fits = []
    for number, fold in enumerate(part.folds):
        training_set = TrainingSet(fold, part.recipe, flat)
        fits.append(Network(training_set, *fit(training_set, np.random.default_rng([part.recipe.seed, number]))))
    return Trained(tuple(fits))
