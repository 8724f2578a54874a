"""A trained network joined to its base, and the share of its output that validation supports."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from crestline.arrays import Floats
from crestline.models import structural
from crestline.models.carry import with_last_residual
from crestline.models.contract import Prediction, Study, Trained
from crestline.models.descent import Net, Weights, outputs
from crestline.models.lessons import Lesson
from crestline.models.structural import Structural
from crestline.site import Kind
from crestline.statistics.record import Record

SEEDS = 3  # networks averaged, on a base


@dataclass(frozen=True, eq=False)
class Network:
    lesson: Lesson
    net: Net
    weights: Weights
    refitted: Structural | None = None  # on a dam: the base, fitted again to what the network leaves
    share: float = 1.0

    def output(self, record: Record) -> Floats:
        scaler, mean = self.lesson.y_scaler, outputs(self.net, self.weights, self.lesson.inputs(record)).mean(0)
        return np.asarray(scaler.centre + scaler.spread * mean.astype(float))

    def predict(self, record: Record, ahead: int) -> Prediction:
        output = self.output(record)
        if self.lesson.base is None:
            if record.kind == Kind.PIT:
                return Prediction(np.full(len(record), np.nan), output)
            return with_last_residual(output, record, self.lesson.stage, ahead)
        base = self.lesson.base.predict(record, ahead)
        rest = self.refitted.predict(replace(record, values=record.values - output), ahead) if self.refitted else base
        return Prediction(
            base.long_range + self.share * (rest.long_range + output - base.long_range),
            base.rolling + self.share * (rest.rolling + output - base.rolling),
        )

    def parameters(self) -> dict[str, Floats]:
        x, y = self.lesson.x_scaler, self.lesson.y_scaler
        found = {
            "weights": np.asarray(self.weights),
            "input scale": np.array([x.centre, x.spread]),
            "output scale": np.array([y.centre, y.spread]),
        }
        return found | {f"base {k}": v for k, v in (self.refitted.parameters() if self.refitted else {}).items()}


def train_networks(
    study: Study,
    base: tuple[Structural, ...],
    flat: bool,
    fit: Callable[[Lesson, np.random.Generator], tuple[Net, Weights]],
) -> Trained:
    """Fit each stage and, on a base, scale the network's contribution by what it did on the validation stretches."""
    fits = []
    for number, (stage, below) in enumerate(zip(study.stages, base, strict=True)):
        lesson = Lesson(study, stage, below, flat)
        network = Network(lesson, *fit(lesson, np.random.default_rng([study.recipe.seed, number])))
        if lesson.base and study.record.kind == Kind.DAM:
            rest = replace(stage.cleaned, values=stage.cleaned.values - network.output(stage.cleaned))
            network = replace(network, refitted=structural.fit(replace(stage, cleaned=rest), below))
        fits.append(network)
    if not study.recipe.on_base:
        return Trained(tuple(fits))
    share = _supported_share(study, base, fits)
    return Trained(tuple(replace(network, share=share) for network in fits), network_share=share)


def _supported_share(study: Study, base: tuple[Structural, ...], fits: list[Network]) -> float:
    """The least-squares weight of the network's contribution, shrunk to none where it could be chance."""
    errors, additions = [], []
    for stage, below, network in zip(study.stages[:-1], base, fits, strict=False):
        record, rows = study.record[: stage.n_end], slice(stage.n_fit, None)
        alone, joined = below.predict(record, study.recipe.ahead), network.predict(record, study.recipe.ahead)
        errors.append(((record.values - alone.rolling) / alone.rolling_sd)[rows])
        additions.append(((joined.rolling - alone.rolling) / alone.rolling_sd)[rows])
    error, added = np.concatenate(errors), np.concatenate(additions)
    if not added @ error > 0:
        return 0.0
    weight = added @ error / (added @ added)
    # The stretches overlap by about half, and so do errors several readings ahead.
    variance = 1.5 * study.recipe.ahead * np.sum((added * (error - weight * added)) ** 2) / (added @ added) ** 2
    return float(np.clip(weight - 2 * variance / weight, 0, 1))
