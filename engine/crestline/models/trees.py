"""`trees`: boosted regression trees on the lagged loads or, on a pit, on the recent changes."""

import numpy as np

from crestline.arrays import Floats
from crestline.models.carry import earlier, with_last_residual
from crestline.models.contract import Prediction, Stage, Study, Trained
from crestline.models.history import change_history
from crestline.models.parts import load_inputs
from crestline.site import Kind
from crestline.statistics.evidence import P
from crestline.statistics.factors import Scaler
from crestline.statistics.record import Record

SETTINGS = {
    "num_leaves": int(P("TL", 4)),
    "learning_rate": P("TR", 0.08),
    "min_data_in_leaf": 4,
    "min_data_in_bin": 1,
    "max_bin": int(P("TB", 63)),
    "bagging_fraction": 0.6,
    "bagging_freq": 1,
    "feature_fraction": P("TF", 0.6),
    "extra_trees": bool(P("TX", 0)),
    "num_threads": 1,
    "deterministic": True,
    "force_col_wise": True,
    "verbosity": -1,
}
ROUNDS = {Kind.DAM: int(P("TN", 150)), Kind.PIT: 10}


class Trees:
    def __init__(self, stage: Stage, ahead: int, seed: int) -> None:
        import lightgbm

        record, self.stage = stage.cleaned, stage
        x, start = self._inputs(record, ahead)
        self.scaler = Scaler.of(record.values - start)
        settings = SETTINGS | {"seed": seed, "bagging_freq": int(len(record) >= 10)}
        data = lightgbm.Dataset(x, self.scaler(record.values - start), params=settings)
        self.booster = lightgbm.train(settings, data, ROUNDS[record.kind], keep_training_booster=True)

    @staticmethod
    def _inputs(record: Record, ahead: int) -> tuple[Floats, Floats]:
        """The inputs, and the values that the trees add to."""
        if record.kind == Kind.PIT:
            return change_history(record, ahead).reshape(len(record), -1), earlier(
                record.values, ahead, record.values[0]
            )
        inputs = load_inputs(record)
        return np.hstack([x for name, x in inputs.items() if name not in ("log-age", "settling")]), np.zeros(
            len(record)
        )

    def predict(self, record: Record, ahead: int) -> Prediction:
        x, start = self._inputs(record, ahead)
        predicted = start + self.scaler.centre + self.scaler.spread * np.asarray(self.booster.predict(x, num_threads=1))
        if record.kind == Kind.PIT:
            return Prediction(np.full(len(record), np.nan), predicted)
        return with_last_residual(predicted, record, self.stage, ahead)

    def parameters(self) -> dict[str, Floats]:
        text = np.frombuffer(self.booster.model_to_string().encode(), np.uint8)
        return {"LightGBM text": text, "scale": np.array([self.scaler.centre, self.scaler.spread])}


def train(study: Study) -> Trained:
    return Trained(tuple(Trees(stage, study.recipe.ahead, study.recipe.seed) for stage in study.stages))
