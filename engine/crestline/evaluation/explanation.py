"""A point taken apart by the structural model: its parts, and its responses to the loads."""

from datetime import datetime

import numpy as np

from crestline.arrays import YEAR, Floats, spread_over, to_times
from crestline.evaluation.drift import drift_of
from crestline.evaluation.results import PART_LABELS, Equation, Estimate, Explanation
from crestline.models.baselines.hst import Hst
from crestline.models.structural.model import Structural
from crestline.statistics.factors import FACTORS
from crestline.statistics.inputs import load_inputs
from crestline.statistics.metrics import Z95
from crestline.statistics.record import Record

# A part's margin takes the variances as known and the terms as exact. On synthetic dams, where neither is so, the
# errors of the temperature and ageing parts are this much larger than that.
PART_WIDENING = 1.25
RESPONSE_LEVELS = 40
RESPONSE_DAYS = np.arange(1.0, 366.0, 7)  # of the year
SEASON_SHARPNESS = 30  # of the von Mises weights that average the season: about ±10 days


def _estimate(fit: Structural, columns: Floats, knots: Floats | None = None) -> Estimate:
    """Weighted sums of the coefficients and, with `knots`, of the slow drift at the fit's knots."""
    values = columns @ fit.mean
    variance = np.zeros(len(columns))
    if knots is not None:
        values += knots @ fit.drift @ fit.residual_weights
        variance = np.sum((knots @ fit.drift_covariance) * knots, 1)
        columns = columns - knots @ fit.drift[:, :-1]  # the drift takes back part of any error in the coefficients
    variance = np.maximum(variance + np.sum((columns @ fit.root.T) ** 2, 1), 0)
    return Estimate(fit.scaler.spread * values, Z95 * fit.scaler.spread * np.sqrt(variance))


def _at_knots(fit: Structural, days: Floats) -> Floats:
    """The weights that give the slow drift on these days from that at the knots."""
    fading = np.exp(-np.maximum(days - fit.knots[-1], 0) / fit.prior.lifetimes[0])
    return np.column_stack([np.interp(days, fit.knots, unit) * fading for unit in np.eye(len(fit.knots))])


def _parts(fit: Structural, record: Record) -> dict[str, Estimate]:
    x = fit.design(record)
    parts = {name: _estimate(fit, x * (fit.design.parts == name)) for name in PART_LABELS if name in fit.design.parts}
    # Ageing takes the constant, the slow drift and, after the fitted readings, what remains of the last residuals.
    margin = _estimate(fit, x * (fit.design.parts == "ageing"), _at_knots(fit, record.days)).margin
    lead_time = np.maximum(record.days - record.days[fit.fold.n_fit - 1], 0)
    unseen_share = 1 - np.exp(-2 * lead_time / fit.prior.lifetimes[0])  # of the drift's variance
    margin = np.hypot(margin, Z95 * fit.scaler.spread * np.sqrt(fit.variances.residuals[0] * unseen_share))
    return parts | {"ageing": Estimate(fit.ageing(record), margin)}


def _level_response(fit: Structural) -> tuple[Floats, Estimate]:
    """To a level that is held steady, at the end of the fitted readings."""
    seen = fit.fold.cleaned
    levels = np.linspace(seen.level.min(), seen.level.max(), RESPONSE_LEVELS)
    steady = {name: np.repeat(x[-1:], len(levels), 0) for name, x in load_inputs(seen).items()}
    steady["level"] = levels[:, None]
    steady["past"] = np.broadcast_to(levels[:, None], steady["past"].shape)
    steady["change"] = np.zeros_like(steady["change"])
    water = fit.design.columns(fit.design.scaled(steady)) * (fit.design.parts == "water")
    return levels, _estimate(fit, water - water.mean(0))


def _season_response(fit: Structural) -> Estimate:
    """At the mean level."""
    seen = fit.fold.cleaned
    inputs = load_inputs(seen)
    inputs["level"] = np.full_like(inputs["level"], seen.level.mean())
    heat = fit.design.columns(fit.design.scaled(inputs)) * (fit.design.parts == "temperature")
    phase = 2 * np.pi * (RESPONSE_DAYS[:, None] - 1 - seen.days) / YEAR
    nearness = np.exp(SEASON_SHARPNESS * (np.cos(phase) - 1))
    season = nearness @ heat / nearness.sum(1, keepdims=True)
    return _estimate(fit, season - season.mean(0))


def _equation(hst: Hst, record: Record) -> Equation:
    terms = ("1", *(name for name, used in zip(FACTORS, hst.used, strict=True) if used))
    origin: datetime = to_times(np.array([record.origin]))[0].item()
    return Equation(terms, tuple(hst.coefficients.tolist()), hst.level_centre, origin, *hst.correlation_and_sd(record))


def explain(fit: Structural, whole: Record) -> Explanation:
    covered = whole.covered()
    record = whole[covered]
    parts = _parts(fit, record)
    variances = {name: float(part.values[: fit.fold.n_fit].var()) for name, part in parts.items()}
    total = sum(variances.values()) or 1
    reversible = sum(part.values for name, part in parts.items() if name != "ageing")
    levels, level_response = _level_response(fit)
    return Explanation(
        parts={
            name: Estimate(spread_over(part.values, covered), PART_WIDENING * spread_over(part.margin, covered))
            for name, part in parts.items()
        },
        shares={name: variance / total for name, variance in variances.items()},
        corrected=spread_over(record.values - reversible, covered),
        drift=drift_of(record),
        levels=levels,
        level_response=level_response,
        days_of_year=RESPONSE_DAYS,
        season_response=_season_response(fit),
        equation=_equation(Hst(fit.fold), record),
    )
