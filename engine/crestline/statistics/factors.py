"""The nine hydrostatic, seasonal and time factors, and least squares on them."""

from dataclasses import dataclass

import numpy as np

from crestline.arrays import YEAR, Floats, Mask
from crestline.statistics.metrics import robust_sd
from crestline.statistics.record import Record

FACTORS = ("h", "h²", "h³", "sin(2πt/365)", "cos(2πt/365)", "sin(4πt/365)", "cos(4πt/365)", "θ", "ln θ")
FULL_HST = 20  # readings
MOST_REGRESSED = 20_000  # by the robust regression; a logger's record is thinned evenly


@dataclass(frozen=True, eq=False)
class Scaler:
    centre: Floats
    spread: Floats

    @classmethod
    def of(cls, x: Floats) -> "Scaler":
        """To mean 0 and variance 1 by column. A constant column is only centred."""
        centre, spread = x.mean(axis=0), x.std(axis=0)
        return cls(centre, np.where(spread > 1e-12 * (1 + np.abs(centre)), spread, 1.0))

    def __call__(self, x: Floats) -> Floats:
        return (x - self.centre) / self.spread


def nine_factors(record: Record, level_centre: float) -> Floats:
    h, t = record.level - level_centre, record.days - record.origin
    s = 2 * np.pi * t / 365
    return np.column_stack(
        [h, h**2, h**3, np.sin(s), np.cos(s), np.sin(2 * s), np.cos(2 * s), t / 100, np.log(t / 100)]
    )


def supported_factors(record: Record) -> Mask:
    """The factors that a record is long enough to tell apart."""
    many, year = len(record) >= FULL_HST, np.ptp(record.days) >= 0.9 * YEAR
    seasonal = year and len(record) >= FULL_HST // 2
    return np.array([True, many, many, seasonal, seasonal, many and year, many and year, True, many and year])


def least_squares(x: Floats, y: Floats, weights: Floats | None = None) -> Floats:
    """The intercept, then a coefficient per column."""
    scaler, root = Scaler.of(x), np.ones(len(y)) if weights is None else np.sqrt(weights)
    found = np.linalg.lstsq(np.c_[np.ones(len(y)), scaler(x)] * root[:, None], y * root, rcond=1e-10)[0]
    slopes = found[1:] / scaler.spread
    return np.asarray(np.r_[found[0] - slopes @ scaler.centre, slopes])


def has_load_response(record: Record) -> bool:
    return bool(record.loads) and len(record) >= FULL_HST and bool(record.covered().all())


def load_response(record: Record, at: Record | None = None) -> Floats:
    """What level, season and age explain of a record, by a regression that outliers hardly move."""
    at, record = record if at is None else at, record[:: -(-len(record) // MOST_REGRESSED)]
    centre, used = float(record.level.mean()), supported_factors(record)
    x, weights = nine_factors(record, centre)[:, used], np.ones(len(record))
    for _ in range(4):
        coefficients = least_squares(x, record.values, weights)
        residuals = record.values - coefficients[0] - x @ coefficients[1:]
        weights = 1 / (1 + (residuals / (3 * robust_sd(residuals) + 1e-12)) ** 2)
    return np.asarray(coefficients[0] + nine_factors(at, centre)[:, used] @ coefficients[1:])
