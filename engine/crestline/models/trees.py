"""`trees`: boosted regression trees on the lagged loads or, on a pit, on the recent changes."""

import numpy as np

from crestline.arrays import Floats
from crestline.models.carry import earlier, with_last_residual
from crestline.models.contract import Prediction, Study, Trained
from crestline.models.history import change_history
from crestline.models.structural.model import Structural
from crestline.models.structural.terms import load_inputs
from crestline.site import Kind
from crestline.statistics.factors import Scaler, least_squares
from crestline.statistics.metrics import persistence
from crestline.statistics.record import Record

SETTINGS = {
    "num_leaves": 4,
    "learning_rate": 0.1,
    "min_data_in_leaf": 4,
    "min_data_in_bin": 1,
    "max_bin": 63,
    "bagging_fraction": 0.6,
    "bagging_freq": 1,
    "feature_fraction": 0.6,
    "num_threads": 1,
    "deterministic": True,
    "force_col_wise": True,
    "verbosity": -1,
}
ROUNDS = {Kind.DAM: 120, Kind.PIT: 10}


class Trees:
    """Trees cannot extrapolate, so on a dam they add to the structural model's ageing and a line in the level."""

    def __init__(self, base: Structural, ahead: int, seed: int) -> None:
        import lightgbm

        record, self.base, self.persistence = base.stage.cleaned, base, 0.0
        self.line = least_squares(record.level[:, None], record.values - base.ageing(record)) if record.loads else None
        x, start = self._inputs(record, ahead)
        self.scaler = Scaler.of(record.values - start)
        settings = SETTINGS | {"seed": seed, "bagging_freq": int(len(record) >= 10)}
        data = lightgbm.Dataset(x, self.scaler(record.values - start), params=settings)
        self.booster = lightgbm.train(settings, data, ROUNDS[record.kind], keep_training_booster=True)

    def _inputs(self, record: Record, ahead: int) -> tuple[Floats, Floats]:
        """The inputs, and the values that the trees add to."""
        if self.line is None:
            return change_history(record, ahead).reshape(len(record), -1), earlier(
                record.values, ahead, record.values[0]
            )
        inputs = np.hstack([x for name, x in load_inputs(record).items() if "age" not in name])
        return inputs, self.base.ageing(record) + self.line[0] + self.line[1] * record.level

    def output(self, record: Record, ahead: int) -> Floats:
        x, start = self._inputs(record, ahead)
        added = np.asarray(self.booster.predict(x, num_threads=1))
        return np.asarray(start + self.scaler.centre + self.scaler.spread * added)

    def predict(self, record: Record, ahead: int) -> Prediction:
        predicted = self.output(record, ahead)
        if record.kind == Kind.PIT:
            return Prediction(np.full(len(record), np.nan), predicted)
        return with_last_residual(predicted, record, self.base.stage, ahead, self.persistence)

    def parameters(self) -> dict[str, Floats]:
        text = np.frombuffer(self.booster.model_to_string().encode(), np.uint8)
        found = {"LightGBM text": text, "scale": np.array([self.scaler.centre, self.scaler.spread])}
        return found if self.line is None else found | {"line": self.line}


def train(study: Study, base: tuple[Structural, ...]) -> Trained:
    fits = [Trees(below, study.recipe.ahead, study.recipe.seed) for below in base]
    if study.record.kind == Kind.DAM:  # trees fit so closely that only held-out errors show how long theirs last
        held_out = [study.record[stage.n_fit : stage.n_end] for stage in study.stages[:-1]]
        found = persistence([rows.values - fit.output(rows, 1) for fit, rows in zip(fits, held_out, strict=False)])
        for fit in fits:
            fit.persistence = found
    return Trained(tuple(fits))
