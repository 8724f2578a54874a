"""The nine hydrostatic, seasonal and time factors, and least squares on them.

    y = a₀ + a₁h + a₂h² + a₃h³ + Σₖ (bₖ sin ks + cₖ cos ks) + d₁θ + d₂ ln θ,    k = 1, 2

h is the centred reservoir level, s = 2πt / 365 and θ = t / 100, with t in days.
"""

from dataclasses import dataclass

import numpy as np

from crestline.arrays import YEAR, Floats, Mask, stride_for
from crestline.site import Role
from crestline.statistics.metrics import robust_sd
from crestline.statistics.record import Record

FACTORS = ("h", "h²", "h³", "sin(2πt/365)", "cos(2πt/365)", "sin(4πt/365)", "cos(4πt/365)", "θ", "ln θ")
FULL_HST = 20  # readings
MOST_REGRESSED = 20_000  # by the robust regression; a logger's record is thinned evenly
SEASON_DAYS = 365  # as the customary model has it
THETA_DAYS = 100
NEARLY_A_YEAR = 0.9 * YEAR
NEGLIGIBLE_SPREAD = 1e-12
COLLINEAR = 1e-10  # singular values below this share of the largest count as zero
REWEIGHTINGS = 4
CAUCHY_WIDTH = 3  # robust standard deviations, at which a residual has half the weight


@dataclass(frozen=True, eq=False)
class Scaler:
    centre: Floats
    spread: Floats

    @classmethod
    def of(cls, x: Floats) -> "Scaler":
        """To mean 0 and variance 1 by column. A constant column is only centred."""
        centre = x.mean(axis=0)
        spread = x.std(axis=0)
        return cls(centre, np.where(spread > NEGLIGIBLE_SPREAD * (1 + np.abs(centre)), spread, 1.0))

    def __call__(self, x: Floats) -> Floats:
        return (x - self.centre) / self.spread


def nine_factors(record: Record, level_centre: float) -> Floats:
    h = record.level - level_centre
    t = record.days - record.origin
    s = 2 * np.pi * t / SEASON_DAYS
    theta = t / THETA_DAYS
    return np.column_stack([h, h**2, h**3, np.sin(s), np.cos(s), np.sin(2 * s), np.cos(2 * s), theta, np.log(theta)])


def supported_factors(record: Record) -> Mask:
    """The factors that a record is long enough to tell apart."""
    many = len(record) >= FULL_HST
    spans_a_year = np.ptp(record.days) >= NEARLY_A_YEAR
    annual = spans_a_year and len(record) >= FULL_HST // 2
    full = spans_a_year and many
    hydrostatic = [True, many, many]
    seasonal = [annual, annual, full, full]
    ageing = [True, full]
    return np.array([*hydrostatic, *seasonal, *ageing])


def least_squares(x: Floats, y: Floats, weights: Floats | None = None) -> Floats:
    """The intercept, then a coefficient per column."""
    scaler = Scaler.of(x)
    root_weights = np.ones(len(y)) if weights is None else np.sqrt(weights)
    design = np.c_[np.ones(len(y)), scaler(x)]
    scaled = np.linalg.lstsq(design * root_weights[:, None], y * root_weights, rcond=COLLINEAR)[0]
    slopes = scaled[1:] / scaler.spread
    return np.asarray(np.r_[scaled[0] - slopes @ scaler.centre, slopes])


def cauchy_weights(residuals: Floats) -> Floats:
    return 1 / (1 + (residuals / (CAUCHY_WIDTH * robust_sd(residuals) + NEGLIGIBLE_SPREAD)) ** 2)


def has_load_response(record: Record) -> bool:
    return Role.LEVEL in record.loads and len(record) >= FULL_HST and bool(record.covered().all())


def unexplained(record: Record) -> Floats:
    """The readings less their response to the loads, where there is enough to work that out."""
    return record.values - (load_response(record) if has_load_response(record) else 0)


def load_response(record: Record, at: Record | None = None) -> Floats:
    """What level, season and age explain of a record, by a regression that outliers hardly move."""
    at = record if at is None else at
    record = record[:: stride_for(len(record), MOST_REGRESSED)]
    centre = float(record.level.mean())
    used = supported_factors(record)
    x = nine_factors(record, centre)[:, used]
    weights = np.ones(len(record))
    for _ in range(REWEIGHTINGS):
        coefficients = least_squares(x, record.values, weights)
        residuals = record.values - coefficients[0] - x @ coefficients[1:]
        weights = cauchy_weights(residuals)
    return np.asarray(coefficients[0] + nine_factors(at, centre)[:, used] @ coefficients[1:])
