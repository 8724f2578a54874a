"""Regression on groups of columns under persistent residuals, with variances set by marginal likelihood."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.linalg import lapack

from crestline.arrays import Floats, Ints
from crestline.models.structural.kalman import Timeline

PROBES = 12
FLOOR = 1e-7  # the least variance, for readings scaled to variance 1
ROUNDS, WARM_ROUNDS = 5, 2
RATIO_SD = 1.3  # of the logarithms of the residual variances, about their usual ratios
OUTLYING = 2.5  # standard deviations


@dataclass(frozen=True, eq=False)
class Structure:
    """What is assumed before the readings are seen."""

    groups: Ints  # of each column; the coefficients of a group share a variance
    usual: Floats  # the variance that each group is drawn towards
    firmness: Floats  # how strongly, counted in coefficients seen
    lives: Floats  # of the exponentials, in days
    shapes: Floats  # each residual process (a row) as a sum of exponentials
    usual_residuals: Floats  # each process's variance, then that of the noise, relative to one another


@dataclass(frozen=True, eq=False)
class Variances:
    groups: Floats
    residuals: Floats  # of each process, then of the noise
    extra: Floats  # added noise per reading, which sets outliers aside

    def amplitudes(self, structure: Structure) -> Floats:
        return np.asarray(self.residuals[:-1] @ structure.shapes)

    def noise(self, n: int) -> Floats:
        return np.asarray(self.residuals[-1] + np.pad(self.extra[:n], (0, max(n - len(self.extra), 0))))


def posterior(gram: Floats, prior: Floats) -> tuple[Floats, Floats]:
    """The coefficients' mean, and R of their covariance RᵀR. The readings are the Gram matrix's last column."""
    sd = np.sqrt(prior)
    precision = gram[:-1, :-1] * sd * sd[:, None]
    precision.flat[:: len(sd) + 1] += 1
    lower, failed = lapack.dpotrf(precision.T, lower=1, overwrite_a=1)
    if failed:
        raise np.linalg.LinAlgError
    root = lapack.dtrtri(lower, lower=1, overwrite_c=1)[0] * sd
    return root.T @ (root @ gram[:-1, -1]), root


def learn(
    days: Floats, x: Floats, y: Floats, structure: Structure, start: Variances | None, aside: Floats
) -> Variances:
    """Alternate fixed-point updates of the groups' variances with scoring steps on the residuals'.

    `aside` is the least added noise of each reading.
    """
    timeline, columns, n = Timeline(days, structure.lives), np.c_[x, y], len(y)
    if start is None:
        level = min(0.05, float(np.mean(np.diff(y[aside == 0]) ** 2)) / 2 + FLOOR)
        found = Variances(structure.usual, level * structure.usual_residuals, aside)
    else:
        found = replace(start, extra=aside)
    probes = np.random.default_rng(0).choice([-1.0, 1.0], (x.shape[1], PROBES)) / np.sqrt(PROBES)
    rounds = ROUNDS if start is None else WARM_ROUNDS
    for done in range(rounds):
        white = timeline.filter(columns, found.amplitudes(structure), found.noise(n)).whitened
        gram, groups = white.T @ white, found.groups
        for _ in range(2):
            mean, root = posterior(gram, groups[structure.groups])
            determined = 1 - np.einsum("ij,ij->j", root, root) / groups[structure.groups]
            size, count = (np.bincount(structure.groups, v, len(groups)) for v in (mean**2, determined))
            groups = np.clip((size + structure.firmness * structure.usual) / (count + structure.firmness), FLOOR, 1e3)
        residuals = y - x @ mean
        found = replace(found, groups=groups)
        if done in (0, rounds - 2):
            found = replace(found, extra=np.maximum(_outlier_noise(timeline, residuals, structure, found), aside))
        found = _scoring_step(timeline, np.c_[residuals, x @ (root.T @ probes)], structure, found)
    return found


def _scoring_step(timeline: Timeline, columns: Floats, structure: Structure, found: Variances) -> Variances:
    """One Fisher step on the log variances. The columns after the first stand for the coefficients' uncertainty."""

    def terms(logs: Floats) -> tuple[float, Floats, Floats]:
        trial = replace(found, residuals=np.exp(logs))
        out = timeline.filter(columns, trial.amplitudes(structure), trial.noise(len(columns)))
        log_sd = np.log(out.sd)
        return log_sd.sum() + 0.5 * np.sum(out.whitened**2), out.whitened[:, 0] * out.sd, log_sd

    logs, step = np.log(found.residuals), 1e-3
    here, nudged = terms(logs), [terms(logs + step * unit) for unit in np.eye(len(logs))]
    gradient, d_error, d_log_sd = (np.array([t[k] - here[k] for t in nudged]) / step for k in range(3))
    d_error = d_error / np.exp(here[2])
    # A weak prior keeps the ratios between the variances near the usual ones, whatever their level.
    pull = (np.eye(len(logs)) - 1 / len(logs)) / RATIO_SD**2
    information = d_error @ d_error.T + 2 * d_log_sd @ d_log_sd.T + pull + 0.1 * np.eye(len(logs))
    move = np.linalg.solve(information, -gradient - pull @ (logs - np.log(structure.usual_residuals)))
    move /= max(1, np.abs(move).max() / 2)
    return replace(found, residuals=np.clip(np.exp(logs + move), FLOOR, 1e3))


def _outlier_noise(timeline: Timeline, residuals: Floats, structure: Structure, found: Variances) -> Floats:
    """A reading that surprises the filter both forwards and backwards in time is noisy; a step surprises it one way."""
    amplitudes, noise, column = found.amplitudes(structure), found.noise(len(residuals)), residuals[:, None]
    forth = timeline.filter(column, amplitudes, noise)
    back = Timeline(-timeline.days[::-1], structure.lives).filter(column[::-1], amplitudes, noise[::-1])
    early, late = forth.whitened[:, 0] * forth.sd, (back.whitened[:, 0] * back.sd)[::-1]
    ordinary = np.maximum(forth.sd, back.sd[::-1]) ** 2 - found.extra
    ordinary *= min(1.0, 2 * float(np.median(forth.whitened**2)) / 0.455 + 0.01)
    height = np.where(early * late > 0, np.minimum(early**2, late**2), 0)
    extra = np.maximum(height - OUTLYING**2 * ordinary, 0)
    extra[-1] = 0
    return np.asarray(extra)
