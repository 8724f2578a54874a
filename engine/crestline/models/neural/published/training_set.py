"""What a published network learns from: the nine factors on a dam, and the last readings in a pit."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from crestline.arrays import Floats, Singles, stride_for
from crestline.models import history
from crestline.models.contract import Fold
from crestline.settings.recipe import Recipe
from crestline.statistics.factors import Scaler
from crestline.statistics.record import Record

MOST_SAMPLES = 3000  # longer records are thinned evenly
FEWEST_SAMPLES = 3


@dataclass(frozen=True, eq=False)
class Samples:
    x: Singles  # readings × steps × inputs
    y: Singles


class TrainingSet:
    """One fold's inputs and targets, normalised on that fold alone."""

    def __init__(self, fold: Fold, recipe: Recipe, flat: bool) -> None:
        self.fold = fold
        self.flat = flat  # a BP network takes its inputs as one step
        self.ahead = recipe.ahead
        record = fold.cleaned
        self.long_range = record.specification.long_range
        # Where readings predict readings, the first have none before them.
        first = 0 if self.long_range else min(self.ahead, len(record) - FEWEST_SAMPLES)
        kept = slice(first, None, stride_for(len(record), MOST_SAMPLES))
        x = self._inputs(record)[kept]
        y = record.values[kept]
        scaler_of = _zero_to_one if recipe.cleaning.normalise else _unscaled
        self.x_scaler = scaler_of(x)
        self.y_scaler = scaler_of(y)
        self.samples = self._scaled(x, y)

    def thinned(self, most: int) -> Samples:
        step = stride_for(len(self.samples.y), most)
        return Samples(self.samples.x[::step].copy(), self.samples.y[::step].copy())

    def output_of(self, record: Record, network: Callable[[Singles], Singles]) -> Floats:
        """A network's output, in the point's unit."""
        output = network(self.x_scaler(self._inputs(record)).astype(np.float32))
        return np.asarray(self.y_scaler.centre + self.y_scaler.spread * output.astype(float))

    def held_out(self, record: Record) -> Samples:
        """The fold's validation stretch."""
        record = record[: self.fold.n_end]
        rows = slice(self.fold.n_fit, None, stride_for(len(record) - self.fold.n_fit, MOST_SAMPLES))
        return self._scaled(self._inputs(record)[rows], record.values[rows])

    def _scaled(self, x: Floats, y: Floats) -> Samples:
        return Samples(self.x_scaler(x).astype(np.float32), self.y_scaler(y).astype(np.float32))

    def _inputs(self, record: Record) -> Floats:
        if not self.long_range:
            return history.reading_history(record, self.ahead)
        factors = history.factor_history(record, float(self.fold.cleaned.level.mean()))
        return factors[:, -1:] if self.flat else factors


def _unscaled(x: Floats) -> Scaler:
    return Scaler(np.zeros(x.shape[1:]), np.ones(x.shape[1:]))


def _zero_to_one(x: Floats) -> Scaler:
    return Scaler(x.min(0), np.where(np.ptp(x, 0) > 0, np.ptp(x, 0), 1.0))
