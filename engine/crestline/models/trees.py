"""`trees`: boosted regression trees on the lagged loads or, where those do not predict a point, its recent changes."""

import numpy as np

from crestline.arrays import Floats
from crestline.models.carry import earlier, with_last_residual
from crestline.models.contract import Prediction, Trained
from crestline.models.history import change_history
from crestline.models.part import TrainingPart
from crestline.models.structural.model import Structural
from crestline.statistics.factors import Scaler, least_squares
from crestline.statistics.inputs import AGE_INPUTS, load_inputs
from crestline.statistics.metrics import persistence
from crestline.statistics.record import Record

SETTINGS = {
    "num_leaves": 4,
    "learning_rate": 0.1,
    "min_data_in_leaf": 4,
    "min_data_in_bin": 1,
    "max_bin": 63,
    "bagging_fraction": 0.6,
    "feature_fraction": 0.6,
    "num_threads": 1,
    "deterministic": True,
    "force_col_wise": True,
    "verbosity": -1,
}
FEWEST_BAGGED = 10  # readings


class Trees:
    """Trees cannot extrapolate, so they only add to a starting value.

    That is the structural model's ageing plus a line in the level or, with no long-range mode, the last known reading.
    """

    def __init__(self, base: Structural, ahead: int, seed: int) -> None:
        import lightgbm

        record = base.fold.cleaned
        self.base = base
        self.least_persistence = 0.0
        self.line = None
        if record.specification.long_range:
            self.line = least_squares(record.level[:, None], record.values - base.ageing(record))
        x, start = self._inputs(record, ahead)
        self.scaler = Scaler.of(record.values - start)
        settings = SETTINGS | {"seed": seed, "bagging_freq": int(len(record) >= FEWEST_BAGGED)}
        data = lightgbm.Dataset(x, self.scaler(record.values - start), params=settings)
        self.booster = lightgbm.train(settings, data, record.specification.tree_rounds, keep_training_booster=True)

    def _inputs(self, record: Record, ahead: int) -> tuple[Floats, Floats]:
        """The inputs, and the values that the trees add to."""
        if self.line is None:
            changes = change_history(record, ahead).reshape(len(record), -1)
            return changes, earlier(record.values, ahead, record.values[0])
        loads = np.hstack([x for name, x in load_inputs(record).items() if name not in AGE_INPUTS])
        intercept, slope = self.line
        return loads, self.base.ageing(record) + intercept + slope * record.level

    def output(self, record: Record, ahead: int) -> Floats:
        x, start = self._inputs(record, ahead)
        added = np.asarray(self.booster.predict(x, num_threads=1))
        return np.asarray(start + self.scaler.centre + self.scaler.spread * added)

    def predict(self, record: Record, ahead: int) -> Prediction:
        predicted = self.output(record, ahead)
        if self.line is None:
            return Prediction(np.full(len(record), np.nan), predicted)
        return with_last_residual(predicted, record, self.base.fold, ahead, self.least_persistence)

    def parameters(self) -> dict[str, Floats]:
        parameters = {
            "LightGBM text": np.frombuffer(self.booster.model_to_string().encode(), np.uint8),
            "scale": np.array([self.scaler.centre, self.scaler.spread]),
        }
        return parameters if self.line is None else parameters | {"line": self.line}


def train(part: TrainingPart) -> Trained:
    fits = [Trees(base, part.recipe.ahead, part.recipe.seed) for base in part.base]
    if part.record.specification.long_range:
        # Trees fit so closely that only held-out errors show how long theirs last.
        errors = []
        for fit, fold in zip(fits, part.validation_folds, strict=False):
            held_out = part.record[fold.n_fit : fold.n_end]
            errors.append(held_out.values - fit.output(held_out, 1))
        for fit in fits:
            fit.least_persistence = persistence(errors)
    return Trained(tuple(fits))
