"""A trained network joined to its base, and the share of its output that validation supports."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from crestline.arrays import Floats
from crestline.models.carry import with_last_residual
from crestline.models.contract import Prediction, Study, Trained
from crestline.models.neural.descent import Net, Weights, outputs
from crestline.models.neural.training_set import TrainingSet
from crestline.models.structural.model import Structural
from crestline.site import Kind
from crestline.statistics.record import Record

SEEDS = 3  # networks averaged, on a base
OVERLAP = 1.5  # the validation stretches overlap by about half, so their errors say less than their number suggests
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
        if self.training_set.base is None:
            if record.kind == Kind.PIT:
                return Prediction(np.full(len(record), np.nan), output)
            return with_last_residual(output, record, self.training_set.stage, ahead)
        added = self.share * output
        # A dam's base filters what the network leaves; on a pit the network corrects the base's own prediction.
        rest = self.training_set.base.predict(
            replace(record, values=record.values - added) if record.loads else record, ahead
        )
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
    study: Study,
    base: tuple[Structural, ...],
    fit: Callable[[TrainingSet, np.random.Generator], tuple[Net, Weights]],
    *,
    flat: bool,
) -> Trained:
    """Fit each stage and, on a base, scale the network's contribution by what it did on the validation stretches."""
    fits = []
    for number, (stage, below) in enumerate(zip(study.stages, base, strict=True)):
        training_set = TrainingSet(study, stage, below, flat)
        fits.append(Network(training_set, *fit(training_set, np.random.default_rng([study.recipe.seed, number]))))
    if not study.recipe.on_base:
        return Trained(tuple(fits))
    share = _supported_share(study, base, fits)
    return Trained(tuple(replace(network, share=share) for network in fits), network_share=share)


def _supported_share(study: Study, base: tuple[Structural, ...], fits: list[Network]) -> float:
    """The least-squares weight of the network's contribution, shrunk to none where it could be chance."""
    errors = []
    additions = []
    for stage, below, network in zip(study.stages[:-1], base, fits, strict=False):
        record = study.record[: stage.n_end]
        alone = below.predict(record, study.recipe.ahead)
        joined = network.predict(record, study.recipe.ahead)
        errors.append(((record.values - alone.rolling) / alone.rolling_sd)[stage.n_fit :])
        additions.append(((joined.rolling - alone.rolling) / alone.rolling_sd)[stage.n_fit :])
    error = np.concatenate(errors)
    added = np.concatenate(additions)
    if not added @ error > 0:
        return 0.0
    weight = added @ error / (added @ added)
    # White's variance of that weight. Errors several readings ahead overlap too.
    variance = OVERLAP * study.recipe.ahead * np.sum((added * (error - weight * added)) ** 2) / (added @ added) ** 2
    return float(np.clip(weight - SHRINKAGE * variance / weight, 0, 1))
