"""A point's drift: how far it moved irreversibly in the last year of its readings.

    y = xᵀβ + s(t) + ε

x holds the loads and the season, and s is a broken line with a bend every year, counted back from the last reading.
The drift is the last piece's slope. It rests on the readings alone, so it is the same figure wherever it is shown.
"""

import numpy as np
from scipy.special import stdtrit

from crestline.arrays import YEAR, Floats, stride_for, time_of
from crestline.evaluation.results import Drift
from crestline.statistics.factors import Scaler, cauchy_weights
from crestline.statistics.inputs import AGE_INPUTS, SHORTEST_SEASONAL, load_inputs
from crestline.statistics.metrics import persistence
from crestline.statistics.record import Record

LONGEST = 9  # years of readings
MOST_READINGS = 600  # a denser record is thinned evenly
RIDGE = 0.1  # on the scaled loads, whose lags are nearly collinear
STIFFNESS = 1e-4  # of the line, so that it bridges a year with no reading
REWEIGHTINGS = 3
SLOWING = 0.75  # a drift slows if its rate over the record's last third is below this share of that over the middle one


def drift_of(record: Record) -> Drift:
    """`record` has only readings whose loads are known."""
    record = record[record.days >= record.days[-1] - LONGEST * YEAR]
    stride = stride_for(len(record), MOST_READINGS)
    record = record[(len(record) - 1) % stride :: stride]
    length = float(np.ptp(record.days))
    span = min(YEAR, length / 2)
    knots = record.days[-1] - span * np.arange(max(round(length / span), 2), -1, -1)
    line, covariance, freedom = _broken_line(record, knots)

    def estimate(weights: list[int]) -> tuple[float, float]:
        """Per year, a weighted sum of the line's last three bends, and its margin."""
        contrast = np.array(weights) * YEAR / span
        sd = np.sqrt(contrast @ covariance[-3:, -3:] @ contrast)
        return float(contrast @ line[-3:]), float(stdtrit(freedom, 0.975) * sd)

    rate, margin = estimate([0, -1, 1])
    change, change_margin = estimate([1, -2, 1])
    at_thirds = np.interp(record.days[-1] - length / 3 * np.array([2, 1, 0]), knots, line)
    earlier, lately = np.sign(rate) * np.diff(at_thirds) * YEAR / (length / 3)
    slowing = bool(lately < SLOWING * earlier and abs(rate) < earlier)
    return Drift(
        rate,
        margin,
        change,
        change_margin,
        slowing,
        float(np.sign(rate) * lately),
        time_of(np.floor(knots), -2),
        time_of(np.floor(knots), -1),
    )


def _load_columns(record: Record) -> Floats:
    inputs = load_inputs(record)
    unused = {"level", "change", *AGE_INPUTS}
    if np.ptp(record.days) < SHORTEST_SEASONAL:
        unused |= {"year", "half-year"}
    h = inputs["level"] - inputs["level"].mean()
    x = np.hstack([h, h**2, h**3, *(columns for name, columns in inputs.items() if name not in unused)])
    return Scaler.of(x)(x)


def _broken_line(record: Record, knots: Floats) -> tuple[Floats, Floats, float]:
    """s at the knots, its covariance, and the degrees of freedom. Outliers count for little."""
    loads = _load_columns(record)
    identity = np.eye(len(knots))
    x = np.column_stack([loads, *(np.interp(record.days, knots, unit) for unit in identity)])
    y = record.values - record.values.mean()
    line = slice(loads.shape[1], None)
    penalty = RIDGE * np.eye(x.shape[1])
    bends = np.diff(identity, axis=0)
    penalty[line, line] = STIFFNESS * bends.T @ bends
    weights = np.ones(len(y))
    for _ in range(REWEIGHTINGS):
        gram = x.T * weights @ x
        inverse = np.linalg.inv(gram + penalty)
        coefficients = inverse @ (x.T @ (weights * y))
        residuals = y - x @ coefficients
        weights = cauchy_weights(residuals)

    # Errors that persist are worth fewer independent ones. The fit has absorbed some of them, too.
    errors = residuals * np.sqrt(weights)
    n_fitted = float(np.sum(inverse * gram))
    carried = persistence([errors])
    memory = (1 + carried) / (1 - carried)
    freedom = max(len(y) / memory - n_fitted, 1.0)
    variance = errors @ errors / weights.mean() / freedom
    return coefficients[line], variance * inverse[line, line], freedom
