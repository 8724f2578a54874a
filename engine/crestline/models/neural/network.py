"""A trained network joined to its base, and the share of its output that validation supports."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from crestline.arrays import Floats
from crestline.models.carry import with_last_residual
from crestline.models.contract import Prediction, Study, Trained
from crestline.models.neural.descent import Net, Weights, outputs
from crestline.models.neural.lessons import Lesson
from crestline.models.structural.model import Structural
from crestline.site import Kind
from crestline.statistics.record import Record

SEEDS = 3  # networks averaged, on a base


@dataclass(frozen=True, eq=False)
class Network:
    lesson: Lesson
    net: Net
    weights: Weights
    share: float = 1.0

    def output(self, record: Record) -> Floats:
        return self.lesson.answer(record, lambda x: outputs(self.net, self.weights, x).mean(0).astype(float))

    def predict(self, record: Record, ahead: int) -> Prediction:
        output = self.output(record)
        if self.lesson.base is None:
            if record.kind == Kind.PIT:
                return Prediction(np.full(len(record), np.nan), output)
            return with_last_residual(output, record, self.lesson.stage, ahead)
        added = self.share * output
        # A dam's base filters what the network leaves; on a pit the network corrects the base's own prediction.
        rest = self.lesson.base.predict(
            replace(record, values=record.values - added) if record.loads else record, ahead
        )
        return Prediction(rest.long_range + added, rest.rolling + added)

    def parameters(self) -> dict[str, Floats]:
        x, y, base = self.lesson.x_scaler, self.lesson.y_scaler, self.lesson.base
        found = {
            "weights": np.asarray(self.weights),
            "input scale": np.array([x.centre, x.spread]),
            "output scale": np.array([y.centre, y.spread]),
        }
        return found | {f"base {k}": v for k, v in (base.parameters() if base else {}).items()}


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
        fits.append(Network(lesson, *fit(lesson, np.random.default_rng([study.recipe.seed, number]))))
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
