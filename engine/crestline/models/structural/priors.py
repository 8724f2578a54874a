"""What is assumed of the variances in equations (2) to (4) before the readings are seen."""

from dataclasses import dataclass

import numpy as np

from crestline.arrays import YEAR, Floats, Ints
from crestline.models.structural.terms import Design
from crestline.statistics.record import Record

CONSTANT_VARIANCE = 100.0  # so large that the constant is in effect free
CONSTANT_WEIGHT = 1e6  # and that variance is never estimated
TERM_WEIGHT = 0.1  # of a term's prior variance, counted in coefficients seen
AGEING_WEIGHT = 0.05

# Drifting residuals, as on a dam.
DRIFT_LIFETIME = 2 * YEAR
SHORT_LIFETIMES = (55.0, 11.0)  # days
LOGGER_LIFETIME = 1.0  # days; only for readings less than a day apart
DRIFT_VARIANCE = 30.0  # against that of the noise

# Walking residuals, as in a pit. Lifetimes are in usual intervals between readings, and variances against the noise's.
WALK_LIFETIME = 2000  # so long that the process is a random walk
RATE_LIFETIME = 40
SURVEY_ERROR_LIFETIME = 2
WALK_VARIANCE = 1.5
LEAST_RATE_VARIANCE = 0.005
SURVEY_ERROR_VARIANCE = 0.5
WALK_WIDENING = 100  # of the constant's variance, since a random walk may start anywhere
RECENT_RATES = 12


@dataclass(frozen=True, eq=False)
class Prior:
    """A residual process is a fixed mix of the exponentials in (3). With its variance v, a = vᵀ · shapes."""

    groups: Ints  # the term of each column
    group_variances: Floats  # g₀, towards which each term's g is drawn
    group_weights: Floats  # ν, how strongly
    lifetimes: Floats  # τ, in days
    shapes: Floats  # a row for each process
    residual_ratios: Floats  # each process's v and then σ², relative to one another


def prior_of(record: Record, design: Design) -> Prior:
    variances = np.array([CONSTANT_VARIANCE, *(term.prior_variance for term in design.terms)])
    weights = [CONSTANT_WEIGHT, *(AGEING_WEIGHT if term.part == "ageing" else TERM_WEIGHT for term in design.terms)]
    if record.specification.residuals == "drifting":
        return Prior(design.groups, variances, np.array(weights), *_drifting(record))
    return Prior(design.groups, variances * WALK_WIDENING, np.array(weights), *_walking(record))


def _drifting(record: Record) -> tuple[Floats, Floats, Floats]:
    """The lifetimes, shapes and ratios of a slow drift and of shorter residuals, each one exponential."""
    lifetimes = np.array([DRIFT_LIFETIME, *SHORT_LIFETIMES, *([LOGGER_LIFETIME] if record.interval < 1 else [])])
    ratios = np.r_[DRIFT_VARIANCE, np.ones(len(lifetimes))]
    return lifetimes, np.eye(len(lifetimes)), ratios


def _walking(record: Record) -> tuple[Floats, Floats, Floats]:
    """The lifetimes, shapes and ratios of a random walk, a rate that fades, and lasting survey errors."""
    interval = record.interval
    walk = WALK_LIFETIME * interval
    fading = RATE_LIFETIME * interval
    survey = SURVEY_ERROR_LIFETIME * interval
    shapes = np.array(
        [
            [walk / interval / 2, 0, 0],  # its steps have variance 1 per interval
            [walk / fading / 2, -0.5, 0],  # the integral of a fading rate is a difference of two exponentials
            [0, 0, 1],
        ]
    )
    shapes[1] *= fading**2 / interval**2 * 2  # so that the rate has variance 1 per interval
    rate_variance = max(LEAST_RATE_VARIANCE, _steadiness(record[-RECENT_RATES - 1 :]))
    ratios = np.array([WALK_VARIANCE, rate_variance, SURVEY_ERROR_VARIANCE, 1])
    return np.array([walk, fading, survey]), shapes, ratios


def _steadiness(recent: Record) -> float:
    """The squared mean rate against the rates' variance, less what chance gives. It is at most 1,000."""
    rates = np.diff(recent.values) / np.diff(recent.days)
    by_chance = 2 / len(rates)
    return float(rates.mean() ** 2 / (rates.var() + 1e-3 * rates.mean() ** 2 + 1e-300) - by_chance)
