"""What every model is given: a point's training part, and perhaps what its site has learned."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

from crestline.arrays import Floats
from crestline.cleaning.pipeline import clean
from crestline.models.contract import Fold, Trained
from crestline.models.structural.model import Structural, fit_folds
from crestline.settings.recipe import Recipe
from crestline.statistics.record import Record
from crestline.statistics.splits import validation_stretches


@dataclass(frozen=True, eq=False)
class TrainingPart:
    """All that may be learned from one point. The last fold is the whole of it, and the others are for validation."""

    record: Record
    recipe: Recipe
    folds: tuple[Fold, ...]
    base: tuple[Structural, ...]  # the structural fit to each fold, which gives the bands their shape

    @classmethod
    def of(cls, record: Record, recipe: Recipe) -> "TrainingPart":
        """No model sees any reading but those of `record`."""
        stretches = [*validation_stretches(len(record)), (len(record), len(record))]
        folds = tuple(Fold(n_fit, n_end, *clean(record[:n_fit], recipe.cleaning)) for n_fit, n_end in stretches)
        return cls(record, recipe, folds, fit_folds(folds))

    @property
    def validation_folds(self) -> tuple[Fold, ...]:
        return self.folds[:-1]

    def held_out(self, values: Floats) -> list[Floats]:
        """The rows of each validation stretch, from an array that runs over the record."""
        return [values[fold.n_fit : fold.n_end] for fold in self.validation_folds]


Trainer = Callable[[TrainingPart], Trained]


class Shared(Protocol):
    """The part of a model that was fitted to a group of points, as one of them may use it."""

    def train(self, part: TrainingPart) -> Trained: ...


def train_structural(part: TrainingPart) -> Trained:
    return Trained(part.base)
