"""What a network learns from: what its base leaves unexplained or, as published, the readings themselves."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from crestline.arrays import Floats
from crestline.models import history
from crestline.models.contract import Fold
from crestline.models.group import TrainingPart
from crestline.models.structural.model import Structural
from crestline.statistics.factors import Scaler
from crestline.statistics.record import Record

MOST_SAMPLES = 3000  # longer records are thinned evenly
SPARSITY = 0.08  # see `descend`
INPUT_LIMIT = 6.0  # standard deviations
FEWEST_SAMPLES = 3
SEASON_INPUTS = 2  # the last of `load_history`


@dataclass(frozen=True, eq=False)
class Samples:
    x: NDArray[np.float32]  # readings × steps × inputs
    y: NDArray[np.float32]


class TrainingSet:
    """One fold's inputs and targets, normalised on that fold alone."""

    def __init__(self, part: TrainingPart, fold: Fold, base: Structural, flat: bool) -> None:
        recipe = part.recipe
        self.fold = fold
        self.flat = flat  # a BP network takes its inputs as one step
        self.base = base if recipe.on_base else None
        self.ahead = recipe.ahead
        self.sparsity = SPARSITY if self.base else 0.0
        record = fold.cleaned
        self.long_range = record.specification.long_range
        # Where readings predict readings, the first have none before them.
        first = 0 if self.long_range else min(self.ahead, len(record) - FEWEST_SAMPLES)
        kept = slice(first, None, _stride(len(record), MOST_SAMPLES))
        x = self._inputs(record)[kept]
        y = (record.values - self._of_base(record, cleaned=True))[kept]
        # What follows a fall mirrors what follows a rise, so a pit at rest is never given the bias of its busy months.
        self.mirrored = bool(self.base) and not self.long_range
        if self.mirrored:
            x = np.concatenate([x, x * history.CHANGE_SIGNS])
            y = np.concatenate([y, -y])
        scaler_of = _unscaled if not recipe.cleaning.normalise else Scaler.of if self.base else _zero_to_one
        self.x_scaler = scaler_of(x)
        self.y_scaler = scaler_of(y)
        self.bounded = bool(self.base) and recipe.cleaning.normalise
        self.samples = Samples(self._scaled(x), self.y_scaler(y).astype(np.float32))

    def thinned(self, most: int) -> Samples:
        step = _stride(len(self.samples.y), most)
        return Samples(self.samples.x[::step].copy(), self.samples.y[::step].copy())

    def output_of(self, record: Record, network: Callable[[NDArray[np.float32]], Floats]) -> Floats:
        """A network's output, in the point's unit."""
        x = self._inputs(record)
        output = network(self._scaled(x))
        if self.mirrored:
            output = (output - network(self._scaled(x * history.CHANGE_SIGNS))) / 2
        return np.asarray(self.y_scaler.centre + self.y_scaler.spread * output)

    def held_out(self, record: Record) -> Samples:
        """The fold's validation stretch."""
        record = record[: self.fold.n_end]
        rows = slice(self.fold.n_fit, None, _stride(len(record) - self.fold.n_fit, MOST_SAMPLES))
        targets = self.y_scaler(record.values - self._of_base(record, cleaned=False))
        return Samples(self._scaled(self._inputs(record)[rows]), targets[rows].astype(np.float32))

    def _scaled(self, x: Floats) -> NDArray[np.float32]:
        x = self.x_scaler(x)
        return (np.clip(x, -INPUT_LIMIT, INPUT_LIMIT) if self.bounded else x).astype(np.float32)

    def _inputs(self, record: Record) -> Floats:
        if not self.long_range:
            return (history.change_history if self.base else history.reading_history)(record, self.ahead)
        if self.base:
            steps = history.load_history(record)
            if not self.flat:
                return steps
            loads = steps[..., :-SEASON_INPUTS].reshape(len(steps), -1)
            season = steps[:, -1, -SEASON_INPUTS:]  # which is needed only once
            return np.hstack([loads, season])[:, None]
        factors = history.factor_history(record, float(self.fold.cleaned.level.mean()))
        return factors[:, -1:] if self.flat else factors

    def _of_base(self, record: Record, cleaned: bool) -> Floats:
        """The base's prediction, to which the network adds."""
        if self.base is None:
            return np.zeros(len(record))
        if self.long_range:
            return self.base.long_range(record)
        fold = Fold.whole(record) if cleaned else self.fold
        return replace(self.base, fold=fold).predict(record, self.ahead).rolling


def _stride(count: int, most: int) -> int:
    """The step that leaves no more than `most` of so many rows."""
    return -(-count // most)


def _unscaled(x: Floats) -> Scaler:
    return Scaler(np.zeros(x.shape[1:]), np.ones(x.shape[1:]))


def _zero_to_one(x: Floats) -> Scaler:
    return Scaler(x.min(0), np.where(np.ptp(x, 0) > 0, np.ptp(x, 0), 1.0))
