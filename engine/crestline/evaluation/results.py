"""What a run holds. Arrays run over a point's accepted readings; NaN marks a reading with no prediction."""

from dataclasses import dataclass, field
from datetime import datetime
from enum import StrEnum

import numpy as np

from crestline import frames
from crestline.arrays import Floats, Mask, Times
from crestline.i18n import N_, Message
from crestline.jobs import Search
from crestline.settings.recipe import Recipe
from crestline.site import Kind, Readings
from crestline.statistics.metrics import Metrics


class Mode(StrEnum):
    LONG_RANGE = "long-range"
    ROLLING = "rolling"


MODE_LABELS = {Mode.LONG_RANGE: N_("Long-range"), Mode.ROLLING: N_("Rolling")}
MODE_TIPS = {
    Mode.LONG_RANGE: N_("Predicted from the loads alone, with no reading after the split."),
    Mode.ROLLING: N_("Each reading is predicted from what was known before it."),
}
PART_LABELS = {
    "water": N_("Water"),
    "temperature": N_("Temperature and season"),
    "rainfall": N_("Rain"),
    "ageing": N_("Ageing"),
}
# Of predictions.csv and metrics.csv, and of the frames that match them.
PREDICTION_COLUMNS = {
    "point": frames.TEXT,
    "model": frames.TEXT,
    "mode": frames.TEXT,
    "part": frames.TEXT,
    "time": frames.TIME,
    "observed": frames.NUMBER,
    "predicted": frames.NUMBER,
    "lower": frames.NUMBER,
    "upper": frames.NUMBER,
}
METRIC_COLUMNS = {
    "point": frames.TEXT,
    "model": frames.TEXT,
    "mode": frames.TEXT,
    "part": frames.TEXT,
    "n": frames.COUNT,
    "mae": frames.NUMBER,
    "rmse": frames.NUMBER,
    "mape": frames.NUMBER,
    "r2": frames.NUMBER,
    "coverage": frames.NUMBER,
}


@dataclass(frozen=True, eq=False)
class Curve:
    """One model's predictions in one mode, with their 95 % band."""

    predicted: Floats
    lower: Floats
    upper: Floats
    train: Metrics
    test: Metrics
    validation_rmse: float | None  # on held-out stretches inside the training part
    weights: dict[str, float] = field(default_factory=dict)  # the members of `auto`
    base_rmse: float | None = None  # with a `network_share`: the structural model alone, on the test part
    contribution: Floats | None = None  # and what the network added to it


@dataclass(frozen=True, eq=False)
class ModelResult:
    model: str
    curves: dict[Mode, Curve]  # `last-value`, and every model on a pit, is rolling only
    parameters: dict[str, Floats]  # the fitted model
    chosen: dict[str, float] = field(default_factory=dict)  # an LSTM's hyperparameters, as trained
    search: Search | None = None
    convergence: Floats | None = None  # the training RMSE of each repeated run, at each iteration and epoch
    # Only in runs of format 1, whose networks were the structural model plus this share of a network's output.
    network_share: float | None = None


@dataclass(frozen=True, eq=False)
class Estimate:
    """A curve with the half-width of its 95 % interval."""

    values: Floats
    margin: Floats


@dataclass(frozen=True)
class Drift:
    """Irreversible movement over the last year of all the readings, with the half-width of its 95 % interval."""

    per_year: float
    margin: float
    change: float  # this year's drift less that of the year before
    change_margin: float
    slowing: bool = False  # judged over several years, because `change` is mostly noise
    lasting: float = 0.0  # per year, over the last third of the record
    start: datetime | None = None  # of that year. Format 1 has none, and a run's drift is then of its training part.
    end: datetime | None = None


@dataclass(frozen=True)
class Equation:
    """The HST regression: y = Σ coefficient · term, with h = H − level_centre and t in days since `origin`."""

    terms: tuple[str, ...]  # "1", "h", "h²", … "θ", "ln θ"
    coefficients: tuple[float, ...]
    level_centre: float
    origin: datetime
    r: float  # multiple correlation coefficient
    s: float  # residual standard deviation


@dataclass(frozen=True, eq=False)
class Explanation:
    """A dam point taken apart by the structural model, as fitted on the training part."""

    parts: dict[str, Estimate]  # keyed as PART_LABELS; they sum to its long-range prediction
    shares: dict[str, float]  # of the parts' summed variances over the training part
    corrected: Floats  # the readings less the reversible parts
    drift: Drift
    levels: Floats
    level_response: Estimate  # to a level held steady at each of `levels`
    days_of_year: Floats
    season_response: Estimate
    equation: Equation | None


@dataclass(frozen=True, eq=False, kw_only=True)
class PointResult:
    point_id: str
    label: str
    unit: str
    fingerprint: str  # of the readings, loads and site details that went in
    times: Times
    observed: Floats
    n_train: int
    flagged: Mask  # by automatic cleaning, in the training part only
    cleaned: Readings  # what the models learned from
    outside: Mask  # the loads lie outside those seen in training
    n_excluded: int
    n_resets: int
    verdict: Message  # one sentence; with no `models`, the reason
    best: str = ""  # the model to trust, chosen on validation
    models: dict[str, ModelResult] = field(default_factory=dict)
    explanation: Explanation | None = None
    notes: tuple[Message, ...] = ()
    is_provisional: bool = False  # it was made while the site's search was still running

    def prediction_blocks(self) -> list[frames.ColumnValues]:
        """A block for each model and mode, in the order of PREDICTION_COLUMNS."""
        parts = np.where(np.arange(len(self.times)) < self.n_train, "train", "test")
        return [
            (self.label, name, mode.value, parts, self.times, self.observed, curve.predicted, curve.lower, curve.upper)
            for name, model in self.models.items()
            for mode, curve in model.curves.items()
        ]

    def metric_rows(self) -> list[frames.RowValues]:
        """In the order of METRIC_COLUMNS."""
        return [
            (self.label, name, mode.value, part, score.n, score.mae, score.rmse, score.mape, score.r2, score.coverage)
            for name, model in self.models.items()
            for mode, curve in model.curves.items()
            for part, score in (("train", curve.train), ("test", curve.test))
        ]


@dataclass(frozen=True, eq=False, kw_only=True)
class Run:
    """Immutable. `results` lacks some of `point_ids` while the run is unfinished."""

    id: str
    created: datetime
    version: str
    kind: Kind
    recipe: Recipe
    point_ids: tuple[str, ...]
    results: tuple[PointResult, ...] = ()

    def to_frame(self) -> frames.Frame:
        """The predictions, as in predictions.csv."""
        blocks = (block for result in self.results for block in result.prediction_blocks())
        return frames.of_blocks(PREDICTION_COLUMNS, blocks)

    def metrics_frame(self) -> frames.Frame:
        """The scores, as in metrics.csv."""
        return frames.of_rows(METRIC_COLUMNS, (row for result in self.results for row in result.metric_rows()))


@dataclass(frozen=True, eq=False, kw_only=True)
class Projection:
    """One model fitted on all of a point's readings, at some future times."""

    model: str
    times: Times
    outside: Mask
    expected: Floats  # NaN where a load is missing
    lower: Floats  # of the 95 % band
    upper: Floats
