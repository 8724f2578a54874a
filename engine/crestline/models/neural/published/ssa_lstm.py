"""The sparrow search for an LSTM's five hyperparameters. Candidates are trained on the workers."""

import math
from dataclasses import replace

import numpy as np

from crestline.arrays import Floats
from crestline.jobs import Job, Search
from crestline.models.neural.hyperparameters import average, bounds_of, progress_of, settings_at
from crestline.models.neural.published.training_set import TrainingSet
from crestline.models.neural.published.trial import Thresholds, Trial, Validation
from crestline.models.part import TrainingPart
from crestline.optimizers.base import Problem
from crestline.optimizers.sparrow import sparrow_search
from crestline.settings.recipe import Lstm

PROMOTED = 0.12  # the share of candidates that goes on past the first check
MOST_PROMOTED = 3  # in one iteration
MOST_SEARCH_SAMPLES = 800  # readings that a candidate is trained on
THRIFT = 0.04  # a candidate that costs e times as much must be better by this share
STEP_COST = 3e7  # the overhead of a training step, in multiplications
UPDATE_COST = 100  # of Adam, for each weight
PASSES = 3  # a multiplication forwards takes two more backwards
FEWEST_COMPARED = 3  # candidates at one epoch, of which the best third go on


def _advance(validation: Validation, trial: Trial, pruning_thresholds: Thresholds | None) -> Trial:
    from crestline.models.neural.published.lstm import advance  # here, so that only the workers load torch

    return advance(validation, trial, pruning_thresholds)


class _Objective:
    """Scores a flock. Every decision rests on whole iterations, so the number of workers cannot change one."""

    def __init__(self, validation: Validation, job: Job) -> None:
        self.validation = validation
        self.job = job
        self.trials: dict[Lstm, Trial] = {}

    def __call__(self, positions: Floats) -> Floats:
        proposed = [settings_at(position) for position in positions]
        untried = [Trial(settings) for settings in dict.fromkeys(proposed) if settings not in self.trials]
        fresh = self._train(dict.fromkeys(untried))
        going_on: dict[Trial, Thresholds | None] = dict.fromkeys(self._promising(fresh), self._pruning_thresholds())
        # A nonlinear effect shows only after a plateau, so one affordable, quick learner goes on whatever its rank.
        cheaper_half = sorted(fresh, key=lambda trial: self._cost(trial.settings))[: math.ceil(len(fresh) / 2)]
        if cheaper_half:
            going_on[min(cheaper_half, key=lambda trial: trial.training_rmse)] = {}
        self._train(going_on)
        return np.array([self._fitness(self.trials[settings]) for settings in proposed])

    def _promising(self, fresh: list[Trial]) -> list[Trial]:
        at_first_check = [self._fitness(trial, first=True) for trial in self.trials.values()]
        worst_promoted = np.quantile(at_first_check, PROMOTED, method="higher")
        promising = [trial for trial in fresh if self._fitness(trial) <= worst_promoted]
        return sorted(promising, key=self._fitness)[:MOST_PROMOTED]

    def _pruning_thresholds(self) -> Thresholds:
        by_epoch: dict[int, list[float]] = {}
        for trial in self.trials.values():
            best_so_far = np.minimum.accumulate(list(trial.scores.values()))
            for epoch, error in zip(trial.scores, best_so_far, strict=True):
                by_epoch.setdefault(epoch, []).append(error)
        return {
            epoch: sorted(errors)[len(errors) // 3]
            for epoch, errors in by_epoch.items()
            if len(errors) >= FEWEST_COMPARED
        }

    def _train(self, thresholds: dict[Trial, Thresholds | None]) -> list[Trial]:
        longest_first = sorted(thresholds, key=lambda trial: (bool(thresholds[trial]), -self._cost(trial.settings)))
        done = list(self.job.map(_advance, [(self.validation, trial, thresholds[trial]) for trial in longest_first]))
        self.trials |= {trial.settings: Trial(trial.settings, trial.scores) for trial in done}
        return done

    def _cost(self, settings: Lstm) -> float:
        """Of one epoch, in multiplications."""
        n, steps, inputs = self.validation.fitted.x.shape
        first_layer = settings.units1 * (inputs + settings.units1)
        second_layer = settings.units2 * (settings.units1 + settings.units2)
        weights = 4 * (first_layer + second_layer)  # for the four gates
        batches = math.ceil(n / settings.batch)
        return float(batches * (STEP_COST + UPDATE_COST * weights) + PASSES * n * steps * weights)

    def _fitness(self, trial: Trial, first: bool = False) -> float:
        error = next(iter(trial.scores.values())) if first else trial.error
        return float(error * self._cost(trial.settings) ** THRIFT)


def search(part: TrainingPart, job: Job) -> tuple[Lstm, Search]:
    """With repeats, the mean of their optima, beside the course of the first."""
    count = part.recipe.repeats
    runs = [_search(part, part.recipe.seed + run, job.part(run / count, (run + 1) / count)) for run in range(count)]
    if count == 1:
        return runs[0]
    chosen = average([optimum for optimum, _ in runs])
    searches = [one for _, one in runs]
    return chosen, replace(
        searches[0],
        best=chosen.model_dump(),
        proposals=sum(one.proposals for one in searches),
        trained=sum(one.trained for one in searches),
        optima=tuple(one.best for one in searches),
    )


def _search(part: TrainingPart, seed: int, job: Job) -> tuple[Lstm, Search]:
    """Candidates are judged on the last validation stretch."""
    recipe = part.recipe
    training_set = TrainingSet(part.folds[-2], recipe, flat=False)
    validation = Validation(
        fitted=training_set.thinned(MOST_SEARCH_SAMPLES),
        held_out=training_set.held_out(part.record),
        unit=float(training_set.y_scaler.spread),
        seed=seed,
    )
    objective = _Objective(validation, job)
    errors = []
    for best in sparrow_search(
        Problem(objective, *bounds_of(recipe.ranges)), recipe.flock, np.random.default_rng(seed)
    ):
        chosen = settings_at(best.position)
        errors.append(validation.unit * min(trial.error for trial in objective.trials.values()))
        so_far = Search(tuple(errors), chosen.model_dump(), len(errors) * recipe.flock.size, len(objective.trials))
        job.progress(progress_of(so_far, recipe.flock))
    return chosen, so_far
