"""Each point's signs, given those of the points that move with it, in the same survey.

In the reference period the standardised signs z of a point and its witnesses have the correlations C. Given the
witnesses' z_w, the point's own is normal with

    mean wᵀz_w    and variance 1 − wᵀc,    where w = C_ww⁻¹ c and c is its own column of C.

A point that departs from that mean more than any of its witnesses is a suspect, and is no witness for that survey.
The others are then judged again without it, so that a faulty point accuses nobody.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from crestline.arrays import Floats, Ints, Mask
from crestline.monitoring.comparison import Scores
from crestline.monitoring.places import Places
from crestline.monitoring.signs import Sign
from crestline.statistics.metrics import persistence

MOST_WITNESSES = 16
LEAST_CORRELATION = 0.3
BEYOND_CHANCE = 3.0  # standard errors of a correlation
CLIP = 3.0  # standard deviations, so that one wild survey makes no correlation
SHRINKAGE = 0.03  # of the correlations towards 0: a few years never show that two points move exactly alike
WEIGHT_DOUBT = 0.3
SUSPECT = 4.0  # standard deviations
OWN_WEIGHT = 2.0  # a point is no more suspect than this many times its own departure
ROUNDS = 8  # of setting suspects aside
LONGEST_ROUND = 3.0  # days that one survey of a site may take
MISSED = 1.5  # usual intervals without a reading
MOST_MISSED = 60  # the latest


@dataclass(frozen=True, eq=False)
class Testimony:
    """What a point's witnesses say of its readings after the reference period. Estimates are of z for the residual."""

    witnesses: tuple[str, ...]  # closest first
    allies: tuple[str, ...]  # those of them that move the same way
    z: Floats  # a row for each sign, given the witnesses; 0 where none could speak
    estimate: Floats  # NaN there
    missed_days: Floats  # of surveys that left the point out
    missed_estimate: Floats
    missed_sd: Floats


class _Surveys:
    """Every point's z on every day on which any point was read: that of its nearest reading, or NaN."""

    def __init__(self, points: list[Scores]) -> None:
        self.days = np.unique(np.floor(np.concatenate([scores.days for scores in points])))
        self.z: NDArray[np.float32] = np.full((len(points), len(Sign), len(self.days)), np.nan, np.float32)
        self.is_read = np.zeros((len(points), len(self.days)), bool)
        for index, scores in enumerate(points):
            days = np.floor(scores.days)
            last_of_day = np.flatnonzero(np.diff(days, append=np.inf))
            days = days[last_of_day]
            nearest = np.searchsorted((days[1:] + days[:-1]) / 2, self.days)
            apart = abs(days[nearest] - self.days)
            # A reading that is nearer to another survey saw nothing of what happened in this one.
            in_survey = apart <= min(LONGEST_ROUND, 0.49 * np.median(np.diff(days)))
            self.z[index][:, in_survey] = scores.z[:, last_of_day[nearest[in_survey]]]
            self.is_read[index] = apart == 0


class _Trial:
    """One point before its witnesses."""

    def __init__(self, index: int, scores: Scores, candidates: Ints, surveys: _Surveys) -> None:
        self.index = index
        in_reference = surveys.days <= scores.model.days[-1]
        past = np.flatnonzero(surveys.is_read[index] & in_reference)
        z = surveys.z[np.r_[index, candidates]][:, :, past].transpose(1, 0, 2)  # signs × points × days
        present = np.isfinite(z[Sign.RESIDUAL]).mean(1)[1:] > 0.5
        z = np.clip(np.nan_to_num(z), -CLIP, CLIP)
        z /= np.linalg.norm(z, axis=2, keepdims=True) + np.finfo(np.float32).tiny
        with_own = (z[:, 1:] @ z[:, 0, :, None])[..., 0]
        closeness = np.maximum(abs(with_own[Sign.RESIDUAL]), abs(with_own[Sign.JUMP]))
        carried = persistence([z[Sign.RESIDUAL, 0].astype(float)])
        chance = np.sqrt((1 + carried**2) / (1 - carried**2) / len(past))
        is_real = abs(with_own[Sign.RESIDUAL]) > max(LEAST_CORRELATION, BEYOND_CHANCE * chance)
        is_real |= abs(with_own[Sign.JUMP]) > max(LEAST_CORRELATION, BEYOND_CHANCE * np.sqrt(1.5 / len(past)))
        order = np.argsort(-closeness, kind="stable")
        chosen = order[(is_real & present)[order]][:MOST_WITNESSES]
        self.witnesses = candidates[chosen]
        self.is_ally = with_own[Sign.RESIDUAL, chosen] > LEAST_CORRELATION
        z = z[:, np.r_[0, 1 + chosen]].astype(float)
        self.correlations = (1 - SHRINKAGE) * z @ z.transpose(0, 2, 1)
        self.correlations[:, np.arange(len(chosen) + 1), np.arange(len(chosen) + 1)] = 1
        self.read = np.flatnonzero(surveys.is_read[index] & ~in_reference)

    def given(self, surveys: _Surveys, suspects: Mask, signs: Ints, days: Ints) -> tuple[Floats, Floats]:
        """The mean and the standard deviation of z, for each pair of a sign and a day. NaN if none can speak."""
        theirs = surveys.z[self.witnesses[:, None], signs, days].T
        heard = np.isfinite(theirs) & ~suspects[self.witnesses[:, None], signs, days].T
        # The weights are solved for once for each sign and set of witnesses.
        codes = heard @ (1 << np.arange(len(self.witnesses))) + (signs << MOST_WITNESSES)
        _, first, same = np.unique(codes, return_index=True, return_inverse=True)
        correlations = self.correlations[signs[first]]
        among = np.where(heard[first, :, None] & heard[first, None], correlations[:, 1:, 1:], np.eye(heard.shape[1]))
        with_own = correlations[:, 0, 1:] * heard[first]
        weights = np.linalg.solve(among, with_own[..., None])[..., 0]
        sd = np.sqrt(1 - np.sum(weights * with_own, 1))
        mean = np.sum(weights[same] * np.where(heard, theirs, 0), 1)
        return mean, np.where(sd < 1, sd, np.nan)[same]


def testimonies(points: Mapping[str, Scores], places: Places) -> dict[str, Testimony]:
    """By point id, for those that have witnesses."""
    if len(points) < 2:
        return {}
    ids = list(points)
    index_of = {point_id: index for index, point_id in enumerate(ids)}
    surveys = _Surveys(list(points.values()))
    trials = []
    for point_id, scores in points.items():
        candidates = np.array([index_of[key] for key in places.candidates(point_id) if key in index_of], np.int64)
        trial = _Trial(index_of[point_id], scores, candidates, surveys)
        if len(trial.witnesses):
            trials.append(trial)
    mean, sd, suspects = _heard(trials, surveys)

    by_id = {}
    for trial in trials:
        scores = points[ids[trial.index]]
        days = np.searchsorted(surveys.days, np.floor(scores.days[scores.n_reference :]))
        own_mean = mean[trial.index][:, days]
        own_sd = sd[trial.index][:, days]
        spoke = np.isfinite(own_sd)
        missed = _missed(trial, surveys)
        missed_mean, missed_sd = trial.given(surveys, suspects, np.full(len(missed), Sign.RESIDUAL), missed)
        known = np.isfinite(missed_sd)
        by_id[ids[trial.index]] = Testimony(
            witnesses=tuple(ids[index] for index in trial.witnesses),
            allies=tuple(ids[index] for index in trial.witnesses[trial.is_ally]),
            z=np.where(spoke, (scores.z[:, scores.n_reference :] - own_mean) / _doubting(own_mean, own_sd), 0.0),
            estimate=np.where(spoke, own_mean, np.nan)[Sign.RESIDUAL].astype(float),
            missed_days=surveys.days[missed[known]],
            missed_estimate=missed_mean[known],
            missed_sd=_doubting(missed_mean, missed_sd)[known],
        )
    return by_id


def _doubting(mean: NDArray[Any], sd: NDArray[Any]) -> Floats:
    """The further the witnesses have moved, the more an error in their weights matters."""
    return np.asarray(np.hypot(sd, WEIGHT_DOUBT * mean))


def _heard(trials: list[_Trial], surveys: _Surveys) -> tuple[NDArray[np.float32], NDArray[np.float32], Mask]:
    """The mean and the standard deviation given the witnesses, and the suspects, for each point, sign and day."""
    mean = np.zeros_like(surveys.z)
    sd = np.ones_like(surveys.z)
    suspicion = np.zeros_like(surveys.z)
    suspects = np.zeros(surveys.z.shape, bool)
    newly: Mask | None = None
    for _ in range(ROUNDS):
        for trial in trials:
            again = np.ones((len(Sign), len(trial.read)), bool)
            if newly is not None:
                again = newly[trial.witnesses][:, :, trial.read].any(0)
            signs, places = np.nonzero(again)
            if len(signs):
                at = (trial.index, signs, trial.read[places])
                mean[at], sd[at] = trial.given(surveys, suspects, signs, trial.read[places])
                own = surveys.z[at]
                departure = np.nan_to_num((own - mean[at]) / _doubting(mean[at], sd[at]))
                suspicion[at] = np.maximum(np.minimum(np.sign(own) * departure, OWN_WEIGHT * abs(own)), 0)
        suspicion[suspects] = 0
        newly = suspicion > SUSPECT
        for trial in trials:
            if newly[trial.index].any():
                newly[trial.index] &= suspicion[trial.index] >= suspicion[trial.witnesses].max(0)
        if not newly.any():
            break
        suspects |= newly
    return mean, sd, suspects


def _missed(trial: _Trial, surveys: _Surveys) -> Ints:
    """The surveys after the reference period that the point's witnesses were read in, and it was not."""
    own = surveys.days[surveys.is_read[trial.index]]
    usual = float(np.median(np.diff(own[-MOST_MISSED:])))
    before = np.searchsorted(own, surveys.days, "right") - 1
    in_gap = np.diff(own, append=np.inf)[before] > MISSED * usual
    is_later = before >= len(own) - len(trial.read) - 1
    is_due = surveys.days - own[before] > usual / 2
    unread = np.isnan(surveys.z[trial.index, Sign.RESIDUAL])
    surveyed = surveys.is_read[trial.witnesses].mean(0) >= 0.5
    return np.flatnonzero(in_gap & is_later & is_due & unread & surveyed)[-MOST_MISSED:]
