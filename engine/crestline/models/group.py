"""What every model is given: the training parts of a group of points. A lone point is a group of one."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import wraps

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
    base: tuple[Structural, ...]  # the structural fit to each fold, which other models build on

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


# The points of a group share one specification and the site's loads, but each has its own dates and its own split.
# A model that pools them must therefore keep from each fit the others' readings after that fit's last day.
Group = Sequence[TrainingPart]
Trainer = Callable[[Group], list[Trained]]  # a model for each point, in order


def point_by_point(train: Callable[[TrainingPart], Trained]) -> Trainer:
    """For a model that learns nothing from a point's neighbours."""

    @wraps(train)
    def train_group(group: Group) -> list[Trained]:
        return [train(part) for part in group]

    return train_group


@point_by_point
def train_structural(part: TrainingPart) -> Trained:
    return Trained(part.base)
