"""A trained network joined to its base, and the share of its output that validation supports."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from crestline.arrays import Floats
from crestline.models.carry import with_last_residual
from crestline.models.contract import Prediction, Trained
from crestline.models.group import TrainingPart
from crestline.models.neural.descent import Net, Weights, outputs
from crestline.models.neural.training_set import TrainingSet
from crestline.statistics.record import Record
from crestline.statistics.splits import OVERLAP

SEEDS = 3  # networks averaged, on a base
SHRINKAGE = 2  # a weight within √2 standard errors of 0 becomes 0


@dataclass(frozen=True, eq=False)
class Network:
    training_set: TrainingSet
    net: Net
    weights: Weights
    share: float = 1.0

    def output(self, record: Record) -> Floats:
        return self.training_set.output_of(record, lambda x: outputs(self.net, self.weights, x).mean(0).astype(float))

    def predict(self, record: Record, ahead: int) -> Prediction:
        output = self.output(record)
        long_range = record.specification.long_range
        if self.training_set.base is None:
            if not long_range:
                return Prediction(np.full(len(record), np.nan), output)
            return with_last_residual(output, record, self.training_set.fold, ahead)
        added = self.share * output
        # In the long range the base filters what the network leaves. Otherwise the network corrects its prediction.
        left = replace(record, values=record.values - added) if long_range else record
        rest = self.training_set.base.predict(left, ahead)
        return Prediction(rest.long_range + added, rest.rolling + added)

    def parameters(self) -> dict[str, Floats]:
        x_scaler = self.training_set.x_scaler
        y_scaler = self.training_set.y_scaler
        base = self.training_set.base
        own = {
            "weights": np.asarray(self.weights),
            "input scale": np.array([x_scaler.centre, x_scaler.spread]),
            "output scale": np.array([y_scaler.centre, y_scaler.spread]),
        }
        return own | {f"base {name}": values for name, values in (base.parameters() if base else {}).items()}


def train_networks(
    part: TrainingPart,
    fit: Callable[[TrainingSet, np.random.Generator], tuple[Net, Weights]],
    *,
    flat: bool,
) -> Trained:
    """Fit each fold and, on a base, scale the network's contribution by what it did on the validation stretches."""
    fits = []
    for number, (fold, below) in enumerate(zip(part.folds, part.base, strict=True)):
        training_set = TrainingSet(part, fold, below, flat)
        fits.append(Network(training_set, *fit(training_set, np.random.default_rng([part.recipe.seed, number]))))
    if not part.recipe.on_base:
        return Trained(tuple(fits))
    share = _supported_share(part, fits)
    return Trained(tuple(replace(network, share=share) for network in fits), network_share=share)


def _supported_share(part: TrainingPart, fits: list[Network]) -> float:
    """The least-squares weight of the network's contribution, shrunk to none where it could be chance."""
    errors = []
    additions = []
    for fold, below, network in zip(part.validation_folds, part.base, fits, strict=False):
        record = part.record[: fold.n_end]
        alone = below.predict(record, part.recipe.ahead)
        joined = network.predict(record, part.recipe.ahead)
        errors.append(((record.values - alone.rolling) / alone.rolling_sd)[fold.n_fit :])
        additions.append(((joined.rolling - alone.rolling) / alone.rolling_sd)[fold.n_fit :])
    error = np.concatenate(errors)
    added = np.concatenate(additions)
    if not added @ error > 0:
        return 0.0
    weight = added @ error / (added @ added)
    # White's variance of that weight. Errors several readings ahead overlap too.
    variance = OVERLAP * part.recipe.ahead * np.sum((added * (error - weight * added)) ** 2) / (added @ added) ** 2
    return float(np.clip(weight - SHRINKAGE * variance / weight, 0, 1))
