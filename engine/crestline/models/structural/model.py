"""`structural`: the fit to one fold, and its predictions.

A time Δt after the last fitted reading, at which the residuals stood at m, the long-range prediction is

    (7)  ŷ = xᵀμ + Σₖ mₖ exp(−Δt / τₖ).

The filter gives m for the readings and for each column of x. That of the residuals y − xᵀμ follows, being linear.
"""

from dataclasses import dataclass, replace

import numpy as np

from crestline.arrays import Floats
from crestline.cleaning.pipeline import clean
from crestline.models.contract import Fold, Prediction
from crestline.models.structural.kalman import KalmanFilter
from crestline.models.structural.likelihood import Variances, estimate_variances, posterior
from crestline.models.structural.priors import Prior, prior_of
from crestline.models.structural.rolling import rolling_errors
from crestline.models.structural.terms import Design
from crestline.settings.recipe import Cleaning
from crestline.statistics.factors import Scaler
from crestline.statistics.record import Record

IGNORED = 1e6  # the e of a reading that is to count for nothing
DRIFT_KNOTS = 60
ROUNDS = 5  # of estimating the variances
WARM_ROUNDS = 2  # when starting from an earlier fit


@dataclass(frozen=True, eq=False)
class Spread(Prediction):
    """A prediction with the standard deviations that the model itself expects."""

    long_range_sd: Floats
    rolling_sd: Floats


@dataclass(frozen=True, eq=False, kw_only=True)
class Structural:
    fold: Fold
    design: Design
    prior: Prior
    variances: Variances
    scaler: Scaler  # of the readings
    mean: Floats  # μ
    root: Floats  # V = rootᵀ · root
    state: Floats  # m after the last fitted reading, for each column of x and then for y
    state_covariance: Floats  # as in `Filtered`
    knots: Floats  # the days at which the slow drift r₁ is worked out
    drift: Floats  # its mean there, likewise for each column of x and then for y
    drift_covariance: Floats  # given the coefficients

    @property
    def residual_weights(self) -> Floats:
        """These turn anything given for the columns of x and for y into the same for y − xᵀμ."""
        return np.asarray(np.r_[-self.mean, 1])

    def predict(self, record: Record, ahead: int) -> Spread:
        x = self.design(record)
        rolling, rolling_variance = self._rolling(record, x, ahead)
        return Spread(
            long_range=self._with_residuals(record.days, x @ self.mean),
            rolling=self.scaler.centre + self.scaler.spread * rolling,
            long_range_sd=self.scaler.spread * np.sqrt(self._long_range_variance(record.days, x)),
            rolling_sd=self.scaler.spread * np.sqrt(rolling_variance),
        )

    def long_range(self, record: Record) -> Floats:
        return self._with_residuals(record.days, self.design(record) @ self.mean)

    def ageing(self, record: Record) -> Floats:
        """The long-range prediction less what the loads do."""
        return self._with_residuals(record.days, self.design.ageing(record) @ self.mean[self.design.parts == "ageing"])

    def parameters(self) -> dict[str, Floats]:
        return {
            "coefficients": self.mean,
            "part variances": self.variances.groups,
            "residual variances": self.variances.residuals,
            "scale": np.array([self.scaler.centre, self.scaler.spread]),
        }

    def _decay(self, days: Floats) -> tuple[int, Floats]:
        """How many of these days were fitted, and exp(−Δt / τ) for each later one."""
        last = self.fold.cleaned.days[-1]
        n_fitted = int(np.searchsorted(days, last, "right"))
        return n_fitted, np.exp((days[n_fitted:, None] - last) / -self.prior.lifetimes)

    def _with_residuals(self, days: Floats, regression: Floats) -> Floats:
        """Equation (7), in the readings' unit. A fitted reading gets only the slow drift, or the fit would flatter."""
        n_fitted, decay = self._decay(days)
        fitted = np.interp(days[:n_fitted], self.knots, self.drift @ self.residual_weights)
        later = decay @ (self.state @ self.residual_weights)
        return np.asarray(self.scaler.centre + self.scaler.spread * (regression + np.r_[fitted, later]))

    def _long_range_variance(self, days: Floats, x: Floats) -> Floats:
        n_fitted, decay = self._decay(days)
        fitted = np.full(n_fitted, self.variances.residuals[1:].sum())  # all but the slow drift
        prior_variance = self.variances.amplitudes(self.prior).sum() + self.variances.ordinary_noise
        from_residuals = prior_variance + np.sum((decay @ self.state_covariance) * decay, 1)
        from_coefficients = self._variance_of(x[n_fitted:] - decay @ self.state[:, :-1])
        return np.concatenate([fitted, from_residuals + from_coefficients])

    def _variance_of(self, x: Floats) -> Floats:
        """xᵀVx for each row."""
        return np.asarray(np.sum((x @ self.root.T) ** 2, 1))

    def _rolling(self, record: Record, x: Floats, ahead: int) -> tuple[Floats, Floats]:
        """The variances stay as trained, while each reading updates the residuals and the coefficients."""
        n_fit = self.fold.n_fit
        y = self.scaler(record.values)
        noise = self.variances.ordinary_noise
        fitted_noise = np.interp(record.days[:n_fit], self.fold.cleaned.days, self.variances.outlier_noise)
        outlier_noise = np.pad(np.where(self.fold.flagged, IGNORED, fitted_noise), (0, len(record) - n_fit))
        kalman = KalmanFilter(record.days, self.prior.lifetimes)
        filtered = kalman.run(np.c_[x, y], self.variances.amplitudes(self.prior), noise + outlier_noise, ahead)

        rolling = y - rolling_errors(filtered, self.mean, self.variances.groups[self.design.groups], n_fit, ahead)
        variance = np.maximum(filtered.variance - outlier_noise, noise)
        variance[n_fit:] += self._variance_of(filtered.errors[n_fit:, :-1])
        if not record.specification.long_range:  # nothing predicts the first readings
            rolling[:ahead] = y[0]
            variance[:ahead] = variance[min(ahead, len(y) - 1)]
        return rolling, variance


def _starting_variances(earlier: Structural | None, design: Design, prior: Prior, scaler: Scaler) -> Variances | None:
    """An earlier fit's residual variances in this one's scale, if it has the same terms and residuals.

    The terms' own start afresh: one that the earlier readings had switched off would never come back.
    """
    if earlier is None or earlier.design.terms != design.terms or len(earlier.prior.lifetimes) != len(prior.lifetimes):
        return None
    ratio = (earlier.scaler.spread / scaler.spread) ** 2
    return replace(earlier.variances, groups=prior.group_variances, residuals=earlier.variances.residuals * ratio)


def fit(fold: Fold, earlier: Structural | None = None) -> Structural:
    """`earlier` is a fit to the same or earlier readings, from whose variances the search begins."""
    design = Design.of(fold.cleaned)
    return fit_columns(fold, design, prior_of(fold.cleaned, design), earlier, WARM_ROUNDS)


def fit_whole(record: Record, earlier: Structural | None = None) -> Structural:
    """To all of a record, cleaned in the usual way, with nothing held out."""
    return fit(Fold(len(record), len(record), *clean(record, Cleaning())), earlier)


def fit_columns(fold: Fold, design: Design, prior: Prior, earlier: Structural | None, warm_rounds: int) -> Structural:
    record = fold.cleaned
    gross = fold.gross
    scaler = Scaler.of(record.values[~gross])
    x = design(record)
    y = scaler(record.values)
    start = _starting_variances(earlier, design, prior, scaler)
    rounds = ROUNDS if start is None else warm_rounds
    variances = estimate_variances(record.days, x, y, prior, start, np.where(gross, IGNORED, 0.0), rounds)

    # The drift at the knots has the mean cᵀK⁻¹y, where c is its covariance with the readings.
    # Whitening c beside x and y puts that, too, in the one Gram matrix.
    amplitudes = variances.amplitudes(prior)
    knots = np.linspace(record.days[0], record.days[-1], min(DRIFT_KNOTS, len(record)))
    with_knots = amplitudes[0] * np.exp(np.abs(np.r_[record.days, knots][:, None] - knots) / -prior.lifetimes[0])
    of_readings, of_knots = np.split(with_knots, [len(y)])
    filtered = KalmanFilter(record.days, prior.lifetimes).run(np.c_[x, y, of_readings], amplitudes, variances.noise)
    gram = filtered.whitened.T @ filtered.whitened
    xy = slice(x.shape[1] + 1)
    c = slice(x.shape[1] + 1, None)
    mean, root = posterior(gram[xy, xy], variances.groups[design.groups])
    return Structural(
        fold=fold,
        design=design,
        prior=prior,
        variances=variances,
        scaler=scaler,
        mean=mean,
        root=root,
        state=filtered.state[:, xy],
        state_covariance=filtered.state_covariance,
        knots=knots,
        drift=gram[c, xy],
        drift_covariance=of_knots - gram[c, c],
    )


def fit_folds(folds: tuple[Fold, ...]) -> tuple[Structural, ...]:
    fits: list[Structural] = []
    for fold in folds:
        fits.append(fit(fold, fits[-1] if fits else None))
    return tuple(fits)
