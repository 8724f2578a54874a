"""A candidate in the LSTM search, and what it is validated on."""

from dataclasses import dataclass, field
from typing import Any

from crestline.models.neural.published.training_set import Samples
from crestline.settings.recipe import Lstm

FIRST_CHECK = 5  # epochs that every candidate is trained for
CHECK_GROWTH = 1.6
PATIENCE = 2  # checks without improvement
OVERFITTED = 1.04  # against the best validation error; short of this, a network may still be on its opening plateau

Thresholds = dict[int, float]  # by epoch: the validation RMSE above which a candidate is trained no further


@dataclass(frozen=True, eq=False)
class Validation:
    fitted: Samples
    held_out: Samples
    unit: float  # of the scaled targets
    seed: int


@dataclass(frozen=True, eq=False)
class Trial:
    settings: Lstm
    scores: dict[int, float] = field(default_factory=dict)  # validation RMSE by epoch
    training_rmse: float = 0.0  # at the first check
    checkpoint: tuple[Any, ...] | None = None  # the fields of one, so that only the workers need torch

    def checks(self) -> list[int]:
        epochs = [FIRST_CHECK]
        while epochs[-1] < self.settings.epochs:
            epochs.append(round(epochs[-1] * CHECK_GROWTH))
        return [*epochs[:-1], self.settings.epochs]

    @property
    def error(self) -> float:
        return min(self.scores.values())

    @property
    def best_epoch(self) -> int:
        return min(self.scores, key=self.scores.__getitem__)

    @property
    def stalled(self) -> bool:
        later = [error for epoch, error in self.scores.items() if epoch > self.best_epoch]
        return len(later) >= PATIENCE and later[-1] > OVERFITTED * self.error
