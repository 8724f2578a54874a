"""From a site's network to one point's predictions.

On a dam the point has its own linear read-out of the features, beside the present loads and its ageing. It is fitted
as the structural model's coefficients are, under a slow drift, so that the same filter gives rolling predictions.
In a pit the network gives the change from the last known reading, in units of the point's recent pace.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from crestline.arrays import Floats, Ints
from crestline.models.contract import Fitted, Fold, Prediction
from crestline.models.neural.shared.network import Network
from crestline.models.neural.shared.samples import Pace, change_history, load_history, mirror
from crestline.models.structural.model import Structural, fit_columns
from crestline.models.structural.priors import CONSTANT_WEIGHT, Prior, prior_of
from crestline.models.structural.terms import Design
from crestline.statistics.record import Record

LINEAR_TERMS = ("level", "tailwater", "year", "heat", "rain")
# Prior variances, for readings scaled to variance 1. Only the ageing's are estimated: left free, the others overfit.
FEATURE_VARIANCE = 0.2  # of all the features together
LINEAR_VARIANCE = 0.1
AGEING_VARIANCE = 0.02
AGEING_WEIGHT = 0.5
WARM_ROUNDS = 1  # of estimating the variances from those of the fold before: there are few
DRIFT_VARIANCE = 7.0  # against that of the noise


@dataclass(frozen=True, eq=False)
class _Columns(Design):
    """The linear terms and the ageing, and then the features as one more group."""

    network: Network
    known_days: Floats
    known_features: Floats  # on those days, which every fold would otherwise work out again

    @cached_property
    def groups(self) -> Ints:
        linear = Design(self.scalers, self.bases, self.centres).groups
        return np.asarray(np.r_[linear, np.full(self.known_features.shape[1], linear[-1] + 1)])

    def __call__(self, record: Record) -> Floats:
        rows = np.minimum(np.searchsorted(self.known_days, record.days), len(self.known_days) - 1)
        features = self.known_features[rows]
        is_new = self.known_days[rows] != record.days
        if is_new.any():
            features[is_new] = self.network.features(load_history(record[is_new]))
        return np.hstack([super().__call__(record), features])


@dataclass(frozen=True, eq=False)
class ReadOut:
    network: Network
    linear: Structural

    def predict(self, record: Record, ahead: int) -> Prediction:
        predicted = self.linear.predict(record, ahead)
        return Prediction(predicted.long_range, predicted.rolling)

    def parameters(self) -> dict[str, Floats]:
        return self.network.parameters() | self.linear.parameters()


@dataclass(frozen=True, eq=False)
class Onwards:
    network: Network
    fold: Fold

    def predict(self, record: Record, ahead: int) -> Prediction:
        rows = np.arange(len(record))
        last = self.fold.n_fit - 1
        long_range = np.r_[
            record.values[: last + 1], self._from(record, np.full(len(rows), last)[last + 1 :], rows[last + 1 :])
        ]
        return Prediction(long_range, self._from(record, np.maximum(rows - ahead, 0), rows))

    def _from(self, record: Record, origins: Ints, rows: Ints) -> Floats:
        """Beyond the longest lead that was learned, the change is held."""
        pace = Pace.of(self.fold.cleaned)
        leads = np.minimum((record.days[rows] - record.days[origins]) / pace.interval, self.network.longest_lead)
        inputs, unit = change_history(record, pace, origins, leads)
        change = (self.network.output(inputs) - self.network.output(mirror(inputs))) / 2
        return np.asarray(record.values[origins] + unit * change)

    def parameters(self) -> dict[str, Floats]:
        return self.network.parameters()


def read_outs(networks: Sequence[Network], folds: Sequence[Fold], whole: Record) -> tuple[Fitted, ...]:
    """For each fold of the record `whole`, with the network that may serve it."""
    if not folds[0].cleaned.specification.long_range:
        return tuple(Onwards(network, fold) for network, fold in zip(networks, folds, strict=True))
    history = load_history(whole)
    features = {network: network.features(history) for network in dict.fromkeys(networks)}
    fits: list[ReadOut] = []
    for network, fold in zip(networks, folds, strict=True):
        record = fold.cleaned
        terms = tuple(name for name in LINEAR_TERMS if name in record.specification.terms)
        linear = Design.of(replace(record, specification=replace(record.specification, terms=terms)))
        columns = _Columns(linear.scalers, linear.bases, linear.centres, network, whole.days, features[network])
        earlier = fits[-1].linear if fits else None
        fits.append(ReadOut(network, fit_columns(fold, columns, _prior(record, columns), earlier, WARM_ROUNDS)))
    return tuple(fits)


def _prior(record: Record, columns: _Columns) -> Prior:
    usual = prior_of(record, columns)
    is_ageing = np.array([term.part == "ageing" for term in columns.terms])
    of_terms = np.where(is_ageing, AGEING_VARIANCE, LINEAR_VARIANCE)
    n_features = np.sum(columns.groups == columns.groups[-1])
    return replace(
        usual,
        group_variances=np.r_[usual.group_variances[0], of_terms, FEATURE_VARIANCE / n_features],
        group_weights=np.r_[CONSTANT_WEIGHT, np.where(is_ageing, AGEING_WEIGHT, CONSTANT_WEIGHT), CONSTANT_WEIGHT],
        residual_ratios=np.r_[DRIFT_VARIANCE, usual.residual_ratios[1:]],
    )
