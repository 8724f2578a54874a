"""What every model is given and what it returns."""

from dataclasses import dataclass, field
from typing import Protocol

from crestline.arrays import Floats, Mask
from crestline.jobs import Search
from crestline.settings.recipe import Recipe
from crestline.statistics.record import Record


@dataclass(frozen=True, eq=False)
class Stage:
    """The readings before one origin, cleaned without sight of any later one."""

    n_fit: int
    n_end: int  # rows from `n_fit` to here validate the fit; none do in the last stage
    flagged: Mask
    cleaned: Record


@dataclass(frozen=True, eq=False)
class Prediction:
    """A value per reading. The long-range one knows no reading after the fitted ones."""

    long_range: Floats
    rolling: Floats


class Fitted(Protocol):
    def predict(self, record: Record, ahead: int) -> Prediction:
        """`record` holds the stage's raw readings and any later ones."""

    def parameters(self) -> dict[str, Floats]: ...


@dataclass(frozen=True, eq=False)
class Study:
    """All that a model may learn from: the training part, in stages. The last stage is the whole of it."""

    record: Record
    recipe: Recipe
    stages: tuple[Stage, ...]


@dataclass(frozen=True, eq=False)
class Trained:
    fits: tuple[Fitted, ...]  # one per stage
    chosen: dict[str, float] = field(default_factory=dict)
    search: Search | None = None
    network_share: float | None = None
