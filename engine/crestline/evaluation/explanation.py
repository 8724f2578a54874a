"""A dam point taken apart by the structural model."""

from datetime import datetime

import numpy as np

from crestline.arrays import YEAR, Floats, to_times
from crestline.evaluation.results import PART_LABELS, Drift, Equation, Estimate, Explanation
from crestline.models.baselines.hst import Hst
from crestline.models.structural.model import Structural
from crestline.models.structural.terms import load_inputs
from crestline.statistics.factors import FACTORS
from crestline.statistics.record import Record

Z95 = 1.96  # standard deviations in the half-width of a 95 % band
SLOWING = 0.75  # a drift slows if its rate over the record's last third is below this share of that over the middle one
LONGEST_COMPARED = 4 * YEAR  # in place of a third of a long record


def _estimate(fit: Structural, columns: Floats, knots: Floats | None = None) -> Estimate:
    """Sums of the coefficients and, with `knots`, of the slow drift at the fit's knots."""
    values, variance = columns @ fit.mean, np.zeros(len(columns))
    if knots is not None:
        values += knots @ fit.drift @ fit.residual_weights
        columns, variance = columns - knots @ fit.drift[:, :-1], np.sum((knots @ fit.drift_covariance) * knots, 1)
    variance = np.maximum(variance + np.sum((columns @ fit.root.T) ** 2, 1), 0)
    return Estimate(fit.scaler.spread * values, Z95 * fit.scaler.spread * np.sqrt(variance))


def _at_knots(fit: Structural, days: Floats) -> Floats:
    fading = np.exp(-np.maximum(days - fit.knots[-1], 0) / fit.prior.lifetimes[0])
    return np.column_stack([np.interp(days, fit.knots, unit) * fading for unit in np.eye(len(fit.knots))])


def drift(fit: Structural) -> Drift:
    """From the ageing part at the end of the fitted readings, and one and two years (or halves of them) before."""
    seen = fit.stage.cleaned
    span = min(YEAR, float(np.ptp(seen.days)) / 2)
    year = _rates(fit, span, [[1, -1, 0], [1, -2, 1]])
    (now, change), (margin, change_margin) = year.values.tolist(), year.margin.tolist()
    third = min(LONGEST_COMPARED, float(np.ptp(seen.days)) / 3)
    lately, earlier = np.sign(now) * _rates(fit, third, [[1, -1, 0], [0, 1, -1]]).values
    return Drift(now, margin, change, change_margin, bool(lately < SLOWING * earlier and abs(now) < earlier))


def _rates(fit: Structural, span: float, weights: list[list[int]]) -> Estimate:
    """Per year: sums of the ageing part at the last fitted reading, and one and two spans before it."""
    seen, contrasts = fit.stage.cleaned, np.array(weights) * YEAR / span
    days = seen.days[-1] - span * np.arange(3)
    columns = fit.design(Record(days, days, seen.kind, seen.origin, seen.loads)) * (fit.design.parts == "ageing")
    return _estimate(fit, contrasts @ columns, contrasts @ _at_knots(fit, days))


def _parts(fit: Structural, record: Record) -> dict[str, Estimate]:
    x, n = fit.design(record), fit.stage.n_fit
    parts = {name: _estimate(fit, x * (fit.design.parts == name)) for name in PART_LABELS if name in fit.design.parts}
    # Ageing takes the constant, the slow drift and, after the fitted readings, what remains of the last residuals.
    margin = _estimate(fit, x * (fit.design.parts == "ageing"), _at_knots(fit, record.days)).margin
    unseen = 1 - np.exp(-2 * np.maximum(record.days - record.days[n - 1], 0) / fit.prior.lifetimes[0])
    margin = np.hypot(margin, Z95 * fit.scaler.spread * np.sqrt(fit.variances.residuals[0] * unseen))
    return parts | {"ageing": Estimate(fit.ageing(record), margin)}


def _responses(fit: Structural) -> tuple[Floats, Estimate, Floats, Estimate]:
    """To a steady level at the end of the fitted readings, and to the season at the mean level."""
    seen = fit.stage.cleaned
    raw = load_inputs(seen)
    levels = np.linspace(seen.level.min(), seen.level.max(), 40)
    steady = {name: np.repeat(x[-1:], len(levels), 0) for name, x in raw.items()}
    steady |= {"level": levels[:, None], "past": levels[:, None] + 0 * steady["past"], "change": 0 * steady["change"]}
    water = fit.design.columns(fit.design.scaled(steady)) * (fit.design.parts == "water")
    at_mean = fit.design.scaled(raw | {"level": np.full_like(raw["level"], seen.level.mean())})
    heat = fit.design.columns(at_mean) * (fit.design.parts == "temperature")
    days = np.arange(1.0, 366.0, 7)
    nearness = np.exp(30 * (np.cos(2 * np.pi * (days[:, None] - 1 - seen.days) / YEAR) - 1))
    season = nearness @ heat / nearness.sum(1, keepdims=True)
    return levels, _estimate(fit, water - water.mean(0)), days, _estimate(fit, season - season.mean(0))


def equation(hst: Hst, record: Record) -> Equation:
    terms = ("1", *(name for name, used in zip(FACTORS, hst.used, strict=True) if used))
    origin: datetime = to_times(np.array([record.origin]))[0].item()
    return Equation(terms, tuple(hst.coefficients.tolist()), hst.level_centre, origin, *hst.correlation_and_sd(record))


def explain(fit: Structural, record: Record) -> Explanation:
    parts = _parts(fit, record)
    variances = {name: float(part.values[: fit.stage.n_fit].var()) for name, part in parts.items()}
    shares = {name: variance / (sum(variances.values()) or 1) for name, variance in variances.items()}
    corrected = record.values - sum(part.values for name, part in parts.items() if name != "ageing")
    return Explanation(parts, shares, corrected, drift(fit), *_responses(fit), equation(Hst(fit.stage), record))
