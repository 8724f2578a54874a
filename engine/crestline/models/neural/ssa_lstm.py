"""The sparrow search for an LSTM's five hyperparameters. Candidates are trained on the workers."""

import math
from importlib import import_module

import numpy as np

from crestline.arrays import Floats
from crestline.i18n import msg
from crestline.jobs import Job, Progress, Search
from crestline.models.contract import Study
from crestline.models.neural.lessons import Lesson
from crestline.models.neural.trial import Exam, Trial
from crestline.models.structural.model import Structural
from crestline.optimizers.base import Problem
from crestline.optimizers.sparrow import sparrow_search
from crestline.settings.recipe import Lstm
from crestline.site import Kind

PROMOTED = 0.12  # the share of candidates that goes on past the first check
MOST_PROMOTED = 3  # in one iteration
MOST_EXAMINED = 800  # readings that a candidate is trained on
THRIFT = 0.04  # a candidate that costs e times as much must be better by this share
STEP_COST = 3e7  # the overhead of a training step, in multiplications


def settings_at(position: Floats) -> Lstm:
    rate, epochs, batch, units1, units2 = position.tolist()
    return Lstm(
        rate=float(f"{rate:.3g}"), epochs=round(epochs), batch=round(batch), units1=round(units1), units2=round(units2)
    )


def average(optima: list[Lstm]) -> Lstm:
    """The paper's shortcut for many points."""
    return settings_at(np.mean([list(settings.model_dump().values()) for settings in optima], 0))


def load_torch() -> None:
    """For each worker to run while the search is prepared."""
    import_module("crestline.models.neural.lstm")


def _advance(exam: Exam, trial: Trial, bars: dict[int, float] | None) -> Trial:
    from crestline.models.neural.lstm import advance  # here, so that only the workers load torch

    return advance(exam, trial, bars)


class _Tournament:
    """Scores a flock. Every decision rests on whole iterations, so the number of workers cannot change one."""

    def __init__(self, exam: Exam, job: Job) -> None:
        self.exam, self.job = exam, job
        self.trials: dict[Lstm, Trial] = {}

    def __call__(self, positions: Floats) -> Floats:
        proposed = [settings_at(position) for position in positions]
        fresh = self._train(
            {Trial(settings): None for settings in dict.fromkeys(proposed) if settings not in self.trials}
        )
        firsts = [self._fitness(trial, first=True) for trial in self.trials.values()]
        bar = np.quantile(firsts, PROMOTED, method="higher")
        promising = sorted((trial for trial in fresh if self._fitness(trial) <= bar), key=self._fitness)[:MOST_PROMOTED]
        by_epoch: dict[int, list[float]] = {}
        for trial in self.trials.values():
            for epoch, error in zip(trial.scores, np.minimum.accumulate(list(trial.scores.values())), strict=True):
                by_epoch.setdefault(epoch, []).append(error)
        bars = {epoch: sorted(errors)[len(errors) // 3] for epoch, errors in by_epoch.items() if len(errors) > 2}
        going_on: dict[Trial, dict[int, float] | None] = dict.fromkeys(promising, bars)
        # A nonlinear effect shows only after a plateau, so one affordable, quick learner goes on whatever its rank.
        if affordable := sorted(fresh, key=lambda trial: self._cost(trial.settings))[: -(-len(fresh) // 2)]:
            going_on[min(affordable, key=lambda trial: trial.fitting)] = {}
        self._train(going_on)
        return np.array([self._fitness(self.trials[settings]) for settings in proposed])

    def _train(self, bars: dict[Trial, dict[int, float] | None]) -> list[Trial]:
        longest_first = sorted(bars, key=lambda trial: (bool(bars[trial]), -self._cost(trial.settings)))
        done = list(self.job.map(_advance, [(self.exam, trial, bars[trial]) for trial in longest_first]))
        self.trials |= {trial.settings: Trial(trial.settings, trial.scores) for trial in done}
        return done

    def _cost(self, settings: Lstm) -> float:
        """Of one epoch."""
        n, steps, inputs = self.exam.fitted.x.shape
        weights = 4 * (
            settings.units1 * (inputs + settings.units1) + settings.units2 * (settings.units1 + settings.units2)
        )
        return float(math.ceil(n / settings.batch) * (STEP_COST + 100 * weights) + 3 * n * steps * weights)

    def _fitness(self, trial: Trial, first: bool = False) -> float:
        error = next(iter(trial.scores.values())) if first else trial.error
        return float(error * self._cost(trial.settings) ** THRIFT)


def search(study: Study, base: tuple[Structural, ...], job: Job) -> tuple[Lstm, Search]:
    """Candidates are judged on the last validation stretch."""
    recipe = study.recipe
    lesson = Lesson(study, study.stages[-2], base[-2], flat=False)
    centred = recipe.on_base and study.record.kind == Kind.DAM
    exam = Exam(
        lesson.thinned(MOST_EXAMINED),
        lesson.held_out(study.record),
        float(lesson.y_scaler.spread),
        recipe.seed,
        lesson.sparsity,
        centred,
    )
    tournament, errors = _Tournament(exam, job), []
    low, high = np.array(list(recipe.ranges.model_dump().values()), float).T
    for best in sparrow_search(Problem(tournament, low, high), recipe.flock, np.random.default_rng(recipe.seed)):
        leader = tournament.trials[settings_at(best.position)]
        # As published, the epochs are searched for like the rest; on a base they are an upper limit.
        chosen = leader.settings.model_copy(update={"epochs": leader.best_epoch} if recipe.on_base else {})
        errors.append(exam.unit * min(trial.error for trial in tournament.trials.values()))
        found = Search(tuple(errors), chosen.model_dump(), len(errors) * recipe.flock.size, len(tournament.trials))
        text = msg("Sparrow search, iteration {done} of {all}", done=len(errors) - 1, all=recipe.flock.iterations)
        job.progress(Progress(len(errors) / (recipe.flock.iterations + 1), text, model="ssa-lstm", search=found))
    return chosen, found
