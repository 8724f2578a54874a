"""The coefficients β, and the variances that maximise the marginal likelihood of equations (1) to (4).

With x̃ and ỹ whitened by the Kalman filter, β given the readings is normal, with

    (5)  covariance V = (x̃ᵀx̃ + diag(1 / g))⁻¹    and mean μ = V x̃ᵀỹ.

The variances are found by turns. Each term's g takes MacKay's fixed-point update, drawn towards its prior g₀:

    (6)  g ← (Σⱼ μⱼ² + ν g₀) / (Σⱼ γⱼ + ν),    where γⱼ = 1 − Vⱼⱼ / g is how far the readings determine βⱼ.

The logarithms of the residual variances v and σ² then take one step of Fisher scoring.
"""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from scipy.linalg import lapack

from crestline.arrays import Floats, Ints, stride_for
from crestline.models.structural.kalman import BLOCK, KalmanFilter, cholesky
from crestline.models.structural.priors import Prior

LEAST_VARIANCE = 1e-7  # for readings scaled to variance 1
MOST_VARIANCE = 1e3
MOST_STARTING_NOISE = 0.05
UPDATES_PER_ROUND = 2  # of (6), which costs far less than filtering
MOST_SCORED = 10_000  # readings
PROBES = 12  # random vectors that estimate what V adds to the squared errors (Hutchinson's trace estimator)

NUDGE = 1e-3  # of a log variance, for derivatives by differences
RATIO_SD = 1.3  # of the log residual variances about their prior ratios
DAMPING = 0.1  # added to the information, so that a variance which the readings do not show hardly moves
LONGEST_STEP = 2.0  # in a log variance

OUTLYING = 2.5  # standard deviations
CHI2_MEDIAN = 0.455  # of z², for a standard normal z
LEAST_SPREAD_SHARE = 0.01


@dataclass(frozen=True, eq=False)
class Variances:
    groups: Floats  # g, for each term
    residuals: Floats  # v for each process, and then σ²
    outlier_noise: Floats  # e, for each reading

    def amplitudes(self, prior: Prior) -> Floats:
        """a, for each exponential."""
        return np.asarray(self.residuals[:-1] @ prior.shapes)

    @property
    def ordinary_noise(self) -> float:
        """σ²."""
        return float(self.residuals[-1])

    @property
    def noise(self) -> Floats:
        """σ² + e."""
        return self.ordinary_noise + self.outlier_noise


def posterior(gram: Floats, g: Floats) -> tuple[Floats, Floats]:
    """Equation (5): μ, and the root R of V = RᵀR. `gram` is that of x̃ with ỹ as a last column."""
    sd = np.sqrt(g)
    precision = gram[:-1, :-1] * sd * sd[:, None]  # of β / √g, which stays well conditioned when a g is tiny
    precision.flat[:: len(sd) + 1] += 1
    root = lapack.dtrtri(cholesky(precision), lower=1, overwrite_c=1)[0] * sd
    return root.T @ (root @ gram[:-1, -1]), root


def estimate_variances(
    days: Floats, x: Floats, y: Floats, prior: Prior, start: Variances | None, least_outlier_noise: Floats, rounds: int
) -> Variances:
    kalman = KalmanFilter(days, prior.lifetimes)
    columns = np.c_[x, y]
    scored = _scored_rows(len(days))
    scoring = kalman if len(scored) == len(days) else KalmanFilter(days[scored], prior.lifetimes)
    if start is None:
        variances = _first_guess(y, prior, least_outlier_noise)
    else:
        variances = replace(start, outlier_noise=least_outlier_noise)
    probes = np.random.default_rng(0).choice([-1.0, 1.0], (x.shape[1], PROBES)) / np.sqrt(PROBES)
    for done in range(rounds):
        white = kalman.run(columns, variances.amplitudes(prior), variances.noise).whitened
        gram = white.T @ white
        g = variances.groups
        for _ in range(UPDATES_PER_ROUND):
            mean, root = posterior(gram, g[prior.groups])
            g = _updated_groups(g, mean, root, prior)
        variances = replace(variances, groups=g)
        residuals = y - x @ mean
        if done in (0, rounds - 2):  # at once, and again when the other variances have nearly settled
            outlier_noise = _outlier_noise(kalman, residuals, prior, variances)
            variances = replace(variances, outlier_noise=np.maximum(outlier_noise, least_outlier_noise))
        sample = np.c_[residuals, x @ (root.T @ probes)][scored]
        stepped = _scoring_step(
            scoring, sample, prior, replace(variances, outlier_noise=variances.outlier_noise[scored])
        )
        variances = replace(variances, residuals=stepped.residuals)
    return variances


def _scored_rows(count: int) -> Ints:
    """A few variances need no more than MOST_SCORED readings. Runs of neighbours show both short and long lags."""
    rows = np.arange(count)
    return np.flatnonzero(rows // BLOCK % stride_for(count, MOST_SCORED) == 0)


def _first_guess(y: Floats, prior: Prior, outlier_noise: Floats) -> Variances:
    """Successive readings differ by at least their noise, whose variance counts twice in the difference."""
    mean_square_step = float(np.mean(np.diff(y[outlier_noise == 0]) ** 2))
    noise = min(MOST_STARTING_NOISE, mean_square_step / 2 + LEAST_VARIANCE)
    return Variances(prior.group_variances, noise * prior.residual_ratios, outlier_noise)


def _updated_groups(g: Floats, mean: Floats, root: Floats, prior: Prior) -> Floats:
    """Equation (6)."""
    determined = 1 - np.einsum("ij,ij->j", root, root) / g[prior.groups]  # γ
    squares = np.bincount(prior.groups, mean**2, len(g))
    counts = np.bincount(prior.groups, determined, len(g))
    updated = (squares + prior.group_weights * prior.group_variances) / (counts + prior.group_weights)
    return np.asarray(np.clip(updated, LEAST_VARIANCE, MOST_VARIANCE))


class _Fit(NamedTuple):
    loss: float  # the negative log likelihood, less a constant
    errors: Floats  # one step ahead
    log_sd: Floats  # of those


def _scoring_step(kalman: KalmanFilter, columns: Floats, prior: Prior, variances: Variances) -> Variances:
    """One Fisher step. The first column is the residuals, and the others stand for the coefficients' uncertainty."""

    def fit_at(logs: Floats) -> _Fit:
        trial = replace(variances, residuals=np.exp(logs))
        filtered = kalman.run(columns, trial.amplitudes(prior), trial.noise)
        log_sd = np.log(filtered.sd)
        loss = log_sd.sum() + 0.5 * np.sum(filtered.whitened**2)
        return _Fit(loss, filtered.whitened[:, 0] * filtered.sd, log_sd)

    logs = np.log(variances.residuals)
    identity = np.eye(len(logs))
    here = fit_at(logs)
    nudged = [fit_at(logs + NUDGE * unit) for unit in identity]
    gradient = np.array([fit.loss - here.loss for fit in nudged]) / NUDGE
    d_errors = np.array([fit.errors - here.errors for fit in nudged]) / NUDGE / np.exp(here.log_sd)
    d_log_sd = np.array([fit.log_sd - here.log_sd for fit in nudged]) / NUDGE

    # A weak prior keeps the ratios between the variances near the usual ones, whatever their level.
    pull = (identity - 1 / len(logs)) / RATIO_SD**2
    information = d_errors @ d_errors.T + 2 * d_log_sd @ d_log_sd.T + pull + DAMPING * identity
    step = np.linalg.solve(information, -gradient - pull @ (logs - np.log(prior.residual_ratios)))
    step /= max(1, np.abs(step).max() / LONGEST_STEP)
    return replace(variances, residuals=np.clip(np.exp(logs + step), LEAST_VARIANCE, MOST_VARIANCE))


def _outlier_noise(kalman: KalmanFilter, residuals: Floats, prior: Prior, variances: Variances) -> Floats:
    """e. An outlier surprises the filter both forwards and backwards in time, while a step surprises it one way."""
    amplitudes = variances.amplitudes(prior)
    column = residuals[:, None]
    forwards = kalman.run(column, amplitudes, variances.noise)
    backwards = KalmanFilter(-kalman.days[::-1], prior.lifetimes).run(column[::-1], amplitudes, variances.noise[::-1])
    from_earlier = forwards.whitened[:, 0] * forwards.sd
    from_later = (backwards.whitened[:, 0] * backwards.sd)[::-1]
    surprise = np.where(from_earlier * from_later > 0, np.minimum(from_earlier**2, from_later**2), 0)

    ordinary = np.maximum(forwards.sd, backwards.sd[::-1]) ** 2 - variances.outlier_noise
    # Outliers have inflated the variances. The median error, which they have not, shows by how much; twice is allowed.
    ordinary *= min(1.0, 2 * float(np.median(forwards.whitened**2)) / CHI2_MEDIAN + LEAST_SPREAD_SHARE)
    outlier_noise = np.maximum(surprise - OUTLYING**2 * ordinary, 0)
    outlier_noise[-1] = 0  # nothing follows the last reading to show whether it is a step
    return np.asarray(outlier_noise)
