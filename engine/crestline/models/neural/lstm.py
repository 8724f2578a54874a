"""`lstm`, and `ssa-lstm` once its search has chosen the hyperparameters."""

from dataclasses import replace

import numpy as np

from crestline.models.contract import Study, Trained
from crestline.models.neural.descent import LstmNet, Net, State, Weights, descend, outputs
from crestline.models.neural.lessons import Lesson, Samples
from crestline.models.neural.network import SEEDS, train_networks
from crestline.models.neural.trial import Exam, Trial
from crestline.models.structural.model import Structural
from crestline.settings.recipe import Lstm
from crestline.statistics.metrics import rms


def _net(samples: Samples, settings: Lstm) -> LstmNet:
    return LstmNet(samples.x.shape[2], settings.units1, settings.units2)


def _start(net: Net, count: int, rng: np.random.Generator) -> State:
    return State.at((2 * rng.random((count, len(net.bounds)), np.float32) - 1) * net.bounds)


def train(study: Study, base: tuple[Structural, ...], settings: Lstm | None = None) -> Trained:
    chosen = settings or study.recipe.lstm

    def fit(lesson: Lesson, rng: np.random.Generator) -> tuple[Net, Weights]:
        x, y, net = lesson.samples.x, lesson.samples.y, _net(lesson.samples, chosen)
        start = _start(net, SEEDS if lesson.base and lesson.stage is study.stages[-1] else 1, rng)
        return net, descend(
            net, start, x, y, chosen.rate, chosen.batch, chosen.epochs, study.recipe.seed, lesson.sparsity
        ).weights

    return replace(train_networks(study, base, False, fit), chosen=chosen.model_dump())


def advance(exam: Exam, trial: Trial, bars: dict[int, float] | None) -> Trial:
    """Train a candidate to its first check or, given `bars`, on until it fails one, stops improving or ends."""
    settings, scores, x, y = trial.settings, dict(trial.scores), exam.fitted.x, exam.fitted.y
    net = _net(exam.fitted, settings)
    state = State(*trial.state) if trial.state else _start(net, 1, np.random.default_rng(exam.seed))
    for epoch in trial.checks()[len(scores) :]:
        state = descend(net, state, x, y, settings.rate, settings.batch, epoch, exam.seed, exam.sparsity)
        misses = (outputs(net, state.weights, exam.held_out.x)[0] - exam.held_out.y).astype(float)
        # On a dam's base, an offset of the whole stretch is drift, which no network should chase.
        scores[epoch] = float(np.nan_to_num(misses.std() if exam.centred else rms(misses), nan=np.inf))
        fitting = rms((outputs(net, state.weights, x)[0] - y).astype(float)) if bars is None else trial.fitting
        trial = Trial(settings, scores, fitting)
        if bars is None:
            return replace(trial, state=(state.weights, state.moments, state.epochs, state.steps))
        if trial.error > bars.get(epoch, np.inf) or trial.stalled:
            break
    return replace(trial, state=None)
