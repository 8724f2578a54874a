"""`lstm`, and `ssa-lstm` once its search has put its optimum in the recipe."""

from dataclasses import replace

import numpy as np

from crestline.arrays import Floats, Singles
from crestline.models.contract import Trained
from crestline.models.neural.descent import Checkpoint, LstmNet, Net, descend, outputs
from crestline.models.neural.published.network import train_networks
from crestline.models.neural.published.training_set import Samples, TrainingSet
from crestline.models.neural.published.trial import Thresholds, Trial, Validation
from crestline.models.part import TrainingPart
from crestline.settings.recipe import Lstm
from crestline.statistics.metrics import rms


def _net(samples: Samples, settings: Lstm) -> LstmNet:
    return LstmNet(samples.x.shape[2], settings.units1, settings.units2)


def _start(net: Net, rng: np.random.Generator) -> Checkpoint:
    return Checkpoint.at((2 * rng.random((1, len(net.bounds)), np.float32) - 1) * net.bounds)


def _descend(net: Net, start: Checkpoint, samples: Samples, settings: Lstm, until: int, seed: int) -> Checkpoint:
    return descend(net, start, samples.x, samples.y, rate=settings.rate, batch=settings.batch, until=until, seed=seed)


def train(part: TrainingPart) -> Trained:
    chosen = part.recipe.lstm

    def fit(training_set: TrainingSet, rng: np.random.Generator) -> tuple[Net, Singles]:
        net = _net(training_set.samples, chosen)
        return net, _descend(
            net, _start(net, rng), training_set.samples, chosen, chosen.epochs, part.recipe.seed
        ).weights

    return replace(train_networks(part, fit, flat=False), chosen=chosen.model_dump())


def _errors(net: Net, checkpoint: Checkpoint, samples: Samples) -> Floats:
    return np.asarray(outputs(net, checkpoint.weights, samples.x)[0] - samples.y, float)


def advance(validation: Validation, trial: Trial, pruning_thresholds: Thresholds | None) -> Trial:
    """Train a candidate to its first check or, given thresholds, on until it fails one, stops improving or ends."""
    settings = trial.settings
    scores = dict(trial.scores)
    net = _net(validation.fitted, settings)
    if trial.checkpoint:
        checkpoint = Checkpoint(*trial.checkpoint)
    else:
        checkpoint = _start(net, np.random.default_rng(validation.seed))
    for epoch in trial.checks()[len(scores) :]:
        checkpoint = _descend(net, checkpoint, validation.fitted, settings, epoch, validation.seed)
        errors = _errors(net, checkpoint, validation.held_out)
        scores[epoch] = float(np.nan_to_num(rms(errors), nan=np.inf))
        if pruning_thresholds is None:
            training_rmse = rms(_errors(net, checkpoint, validation.fitted))
            saved = (checkpoint.weights, checkpoint.moments, checkpoint.epochs, checkpoint.steps)
            return Trial(settings, scores, training_rmse, saved)
        trial = Trial(settings, scores, trial.training_rmse)
        if trial.error > pruning_thresholds.get(epoch, np.inf) or trial.stalled:
            break
    return replace(trial, checkpoint=None)
