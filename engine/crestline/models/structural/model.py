"""`structural`: a Gaussian process that sums named parts, at a cost linear in the readings."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.linalg import solve_triangular

from crestline.arrays import Floats, Mask
from crestline.cleaning.outliers import flag_outliers
from crestline.models.contract import Prediction, Stage
from crestline.models.structural.kalman import BLOCK, Timeline
from crestline.models.structural.likelihood import Structure, Variances, learn, posterior
from crestline.models.structural.terms import Design, structure_of
from crestline.site import Kind
from crestline.statistics.factors import Scaler, has_load_response, load_response
from crestline.statistics.record import Record

IGNORED = 1e6  # the noise variance given to a flagged reading
GROSS = 12.0  # as the outlier threshold of cleaning, and far above its default
DRIFT_KNOTS = 60


@dataclass(frozen=True, eq=False)
class Spread(Prediction):
    """A prediction with the standard deviations that the model itself expects."""

    long_range_sd: Floats
    rolling_sd: Floats


@dataclass(frozen=True, eq=False)
class Structural:
    stage: Stage
    design: Design
    structure: Structure
    variances: Variances
    scaler: Scaler  # of the readings
    mean: Floats  # of the coefficients
    root: Floats  # their covariance is rootᵀ·root
    state: Floats  # of the residual processes after the last fitted reading, as in `Filtered`
    learned: Floats
    knots: Floats  # days at which the slow drift is worked out
    drift: Floats  # its mean there is drift[:, -1] − drift[:, :-1] · coefficients
    drift_covariance: Floats  # given the coefficients

    def predict(self, record: Record, ahead: int) -> Spread:
        x = self.design(record)
        rolling, rolling_variance = self._rolling(record, x, ahead)
        centre, spread = self.scaler.centre, self.scaler.spread
        return Spread(
            self._with_residuals(record.days, x @ self.mean),
            centre + spread * rolling,
            spread * np.sqrt(self._long_range_variance(record.days, x)),
            spread * np.sqrt(rolling_variance),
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
        """How many of these days were fitted, and what each later one keeps of the last residuals."""
        last = self.stage.cleaned.days[-1]
        n = int(np.searchsorted(days, last, "right"))
        return n, np.exp((days[n:, None] - last) / -self.structure.lives)

    def _with_residuals(self, days: Floats, parts: Floats) -> Floats:
        """Fitted readings get the parts and the slow drift; later ones what remains of all the last residuals."""
        (n, decay), less_parts = self._decay(days), np.r_[-self.mean, 1]
        residuals = np.r_[np.interp(days[:n], self.knots, self.drift @ less_parts), decay @ (self.state @ less_parts)]
        return np.asarray(self.scaler.centre + self.scaler.spread * (parts + residuals))

    def _long_range_variance(self, days: Floats, x: Floats) -> Floats:
        n, decay = self._decay(days)
        amplitudes, noise = self.variances.amplitudes(self.structure), self.variances.residuals[-1]
        variance = amplitudes.sum() + noise + np.sum((decay @ self.learned) * decay, 1)
        variance += np.sum(((x[n:] - decay @ self.state[:, :-1]) @ self.root.T) ** 2, 1)
        return np.concatenate([np.full(n, self.variances.residuals[1:].sum()), variance])

    def _rolling(self, record: Record, x: Floats, ahead: int) -> tuple[Floats, Floats]:
        """The variances stay as trained, while each reading updates the residuals and the coefficients."""
        n, y, noise = self.stage.n_fit, self.scaler(record.values), self.variances.residuals[-1]
        extra = np.interp(record.days[:n], self.stage.cleaned.days, self.variances.extra)
        extra = np.pad(np.where(self.stage.flagged, IGNORED, extra), (0, len(record) - n))
        timeline = Timeline(record.days, self.structure.lives)
        out = timeline.filter(np.c_[x, y], self.variances.amplitudes(self.structure), noise + extra, ahead)
        surprises = out.errors[:, -1] - out.errors[:, :-1] @ self.mean
        known = max(n - ahead, 0)  # the first later reading is predicted from the rows up to this one
        mean, root = posterior(out.whitened[:known].T @ out.whitened[:known], self.variances.groups[self.design.groups])
        covariance = root.T @ root
        for start in range(known, len(record) - ahead, BLOCK):
            white = out.whitened[start : min(start + BLOCK, len(record) - ahead)]
            reach = white[:, :-1] @ covariance
            lower = np.linalg.cholesky(reach @ white[:, :-1].T + np.eye(len(white)))
            gain = solve_triangular(
                lower, np.c_[reach, white[:, -1] - white[:, :-1] @ mean], lower=True, check_finite=False
            )
            path = mean + np.cumsum(gain[:, :-1] * gain[:, -1:], 0)
            errors = out.errors[start + ahead : start + ahead + len(white)]
            surprises[start + ahead : start + ahead + len(white)] = errors[:, -1] - np.sum(errors[:, :-1] * path, 1)
            mean, covariance = path[-1], covariance - gain[:, :-1].T @ gain[:, :-1]
        rolling, variance = y - surprises, np.maximum(out.variance - extra, noise)
        variance[n:] += np.sum((out.errors[n:, :-1] @ self.root.T) ** 2, 1)
        if record.kind == Kind.PIT:
            rolling[:ahead], variance[:ahead] = y[0], variance[min(ahead, len(y) - 1)]
        return rolling, variance


def _gross(record: Record) -> Mask:
    """Spikes that cleaning has left in, and that would swamp the variances before they could be set aside."""
    found = flag_outliers(record.values, GROSS / 4)
    if found.any():
        found &= flag_outliers(record.values - (load_response(record) if has_load_response(record) else 0), GROSS)
    return found


def fit(stage: Stage, start: Structural | None = None) -> Structural:
    """`start` is a fit to the same or earlier readings, from whose variances the search begins."""
    record = stage.cleaned
    design, scaler = Design(record), Scaler.of(record.values[~(gross := _gross(record))])
    structure, x, y = structure_of(record, design), design(record), scaler(record.values)
    begin = None
    if start and start.design.terms == design.terms and len(start.structure.lives) == len(structure.lives):
        ratio = (start.scaler.spread / scaler.spread) ** 2
        begin = replace(start.variances, residuals=start.variances.residuals * ratio)
    variances = learn(record.days, x, y, structure, begin, np.where(gross, IGNORED, 0.0))
    amplitudes = variances.amplitudes(structure)
    knots = np.linspace(record.days[0], record.days[-1], min(DRIFT_KNOTS, len(record)))
    slow = amplitudes[0] * np.exp(np.abs(np.r_[record.days, knots][:, None] - knots) / -structure.lives[0])
    out = Timeline(record.days, structure.lives).filter(
        np.c_[x, y, slow[: len(y)]], amplitudes, variances.noise(len(y))
    )
    gram, m = out.whitened.T @ out.whitened, x.shape[1] + 1
    mean, root = posterior(gram[:m, :m], variances.groups[design.groups])
    drift_covariance = slow[len(y) :] - gram[m:, m:]
    return Structural(
        stage,
        design,
        structure,
        variances,
        scaler,
        mean,
        root,
        out.state[:, :m],
        out.learned,
        knots,
        gram[m:, :m],
        drift_covariance,
    )


def fit_stages(stages: tuple[Stage, ...]) -> tuple[Structural, ...]:
    fits: list[Structural] = []
    for stage in stages:
        fits.append(fit(stage, fits[-1] if fits else None))
    return tuple(fits)
