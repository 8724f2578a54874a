"""The folds that a model is fitted to, and what it returns."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Protocol

import numpy as np

from crestline.arrays import Floats, Mask
from crestline.cleaning.outliers import flag_gross
from crestline.jobs import Search
from crestline.statistics.record import Record


@dataclass(frozen=True, eq=False)
class Fold:
    """The readings before one origin, cleaned without sight of any later one."""

    n_fit: int
    n_end: int  # rows from `n_fit` to here validate the fit; none do in the last fold
    flagged: Mask
    cleaned: Record

    @classmethod
    def whole(cls, record: Record, flagged: Mask | None = None) -> "Fold":
        """All of a record but its flagged readings, with none held out."""
        flagged = np.zeros(len(record), bool) if flagged is None else flagged
        return cls(len(record), len(record), flagged, record[~flagged])

    @cached_property
    def gross(self) -> Mask:
        """The cleaned readings that would still swamp a fit."""
        return flag_gross(self.cleaned)

    def flagged_in(self, record: Record) -> Mask:
        """The flags on a record that also has later readings, and some whose loads are missing."""
        flagged = np.zeros(len(record), bool)
        flagged[np.flatnonzero(record.covered())[: self.n_fit]] = self.flagged
        return flagged


@dataclass(frozen=True, eq=False)
class Prediction:
    """A value per reading. The long-range one knows no reading after the fitted ones."""

    long_range: Floats
    rolling: Floats


class Fitted(Protocol):
    def predict(self, record: Record, ahead: int) -> Prediction:
        """`record` holds the fold's raw readings and any later ones."""

    def parameters(self) -> dict[str, Floats]: ...


@dataclass(frozen=True, eq=False)
class Trained:
    """A model of one point."""

    fits: tuple[Fitted, ...]  # one per fold
    chosen: dict[str, float] = field(default_factory=dict)
    search: Search | None = None
    convergence: Floats | None = None  # the training RMSE of each repeated run, at each iteration and epoch
