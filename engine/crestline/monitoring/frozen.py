"""A point's model, fitted to its reference period in such a way that a fault in that period cannot blind it.

    reading = response to the loads + steps + healthy ageing + residual

The response comes from the structural model, whose slow drift takes up whatever else happened. Steps are found and
sized, and the ageing cannot speed up. The residuals' usual size is measured about a broken line, so without a creep.
"""

import hashlib
from dataclasses import replace

import numpy as np
from scipy.special import ndtri

from crestline import __version__
from crestline.arrays import YEAR, Floats
from crestline.cleaning.shifts import sharp_changes
from crestline.models.structural.model import Structural, fit_whole
from crestline.models.structural.response import held_out_response, response, response_parameters
from crestline.models.structural.terms import TERMS
from crestline.monitoring.ageing import LONGEST_BOUNDED, ageing, fitted_ageing
from crestline.monitoring.results import FrozenModel
from crestline.monitoring.signs import BASELINES, LEVEL_SIGNS, Sign, despiked, signs_of
from crestline.statistics.metrics import rms
from crestline.statistics.record import Record

SHARP = 3.0  # a step is at least this many usual changes between readings
LASTING_DAYS = 120  # on each side of a step, whose medians give its size
LASTING = 0.5  # of the step, which must remain
MOSTLY = 0.8  # of that time
MOST_STEPS = 6
LONGEST_WEIGHED = 31  # days that one reading stands for, so that neither a burst of readings nor a gap rules the fit
MEMORY = 5 * YEAR  # over which older readings lose their weight in the ageing
BEND_EVERY = 1.5 * YEAR  # of the line about which the residuals' size is measured
USUAL = 0.8  # the quantile that gives a sign's standard deviation: a fifth of the period may be at fault
USUAL_JUMP = 0.98  # rain makes some instruments jump a few times a year
WANDER = 1.0  # see `standard_deviations`
BAND_WANDER = 2.0  # usual trends: the wander that the broken line took out, and that a coming year will have
AGEING_DOUBT = 0.25  # of the ageing that is expected after the reference period


def fingerprint_of(reference: Record) -> str:
    """Whatever a frozen model rests on."""
    text = f"{__version__} {reference.specification.as_text()} {reference.fingerprint()}"
    return hashlib.blake2b(text.encode(), digest_size=16).hexdigest()


def freeze(point_id: str, reference: Record) -> FrozenModel:
    """`reference` has only readings whose loads are known."""
    days = reference.days
    structural = _structural(reference)
    corrected = reference.values - held_out_response(structural, reference)
    steps = _lasting_steps(days, corrected)
    if steps:
        levelled = replace(reference, values=reference.values - step_offsets(steps, days))
        structural = _structural(levelled, structural)
        corrected = levelled.values - held_out_response(structural, levelled)

    weights = np.minimum(np.gradient(days), LONGEST_WEIGHED)
    coefficients = _ageing(reference, corrected, weights)
    residuals = corrected - ageing(coefficients, days - days[0])
    scatter = residuals - _broken_line(days, residuals, weights)
    finest = _finest_change(reference.values)
    by_baseline = {count: _usual_sizes(signs_of(days, scatter, count), weights, finest) for count in BASELINES}
    baseline = min(by_baseline, key=lambda count: by_baseline[count][Sign.STEP])
    return FrozenModel(
        point_id=point_id,
        fingerprint=fingerprint_of(reference),
        response=response_parameters(structural),
        ageing=coefficients,
        steps=steps,
        days=days,
        residuals=residuals,
        scatter=scatter,
        baseline=baseline,
        usual_sizes=by_baseline[baseline],
        validation_rmse=_validation_rmse(reference, corrected, weights),
    )


def _structural(record: Record, earlier: Structural | None = None) -> Structural:
    """Without the terms by which the response changes with age: such a change is for the check to find."""
    terms = tuple(name for name in record.specification.terms if not TERMS[name].changes_with_age)
    record = replace(record, specification=replace(record.specification, terms=terms))
    return fit_whole(record, earlier)


def _lasting_steps(days: Floats, corrected: Floats) -> tuple[tuple[float, float], ...]:
    """The day and the size of each, in order. A leap that fades, as after a storm, is ordinary scatter."""
    steps: list[tuple[float, float]] = []
    for row, size in sharp_changes(days, corrected, SHARP):
        # Evenly in time, since a storm also brings a burst of readings.
        before = np.interp(np.linspace(max(days[row - 1] - LASTING_DAYS, days[0]), days[row - 1]), days, corrected)
        after = np.interp(np.linspace(days[row], min(days[row] + LASTING_DAYS, days[-1])), days, corrected)
        lasting = float(np.median(after) - np.median(before))
        stays = np.mean((after - np.median(before)) / size > LASTING)
        is_lasting = days[-1] - days[row] >= LASTING_DAYS / 2 and stays > MOSTLY
        if is_lasting and len(steps) < MOST_STEPS:
            size = min(lasting, size / LASTING, key=abs)
            steps.append((float(days[row]), size))
            corrected = corrected - size * (days >= days[row])
    return tuple(sorted(steps))


def step_offsets(steps: tuple[tuple[float, float], ...], days: Floats) -> Floats:
    return np.asarray(sum((size * (days >= day) for day, size in steps), np.zeros(len(days))))


def _ageing(reference: Record, corrected: Floats, weights: Floats) -> Floats:
    forms = reference.specification.ageing
    longest = np.inf if "θ" in forms else LONGEST_BOUNDED if forms else 0.0
    elapsed = reference.days - reference.days[0]
    return fitted_ageing(elapsed, despiked(corrected), weights * np.exp((elapsed - elapsed[-1]) / MEMORY), longest)


def _validation_rmse(reference: Record, corrected: Floats, weights: Floats) -> float:
    """Over the last year, or a short period's last quarter, with neither the response nor the ageing fitted to it."""
    elapsed = reference.days - reference.days[0]
    n_fit = max(int(np.searchsorted(elapsed, max(elapsed[-1] - YEAR, 0.75 * elapsed[-1]))), len(elapsed) // 2)
    coefficients = _ageing(reference[:n_fit], corrected[:n_fit], weights[:n_fit])
    return rms(corrected[n_fit:] - ageing(coefficients, elapsed[n_fit:]))


def _broken_line(days: Floats, residuals: Floats, weights: Floats) -> Floats:
    knots = np.linspace(days[0], days[-1], round(np.ptp(days) / BEND_EVERY) + 1)
    x = np.column_stack([np.interp(days, knots, unit) for unit in np.eye(len(knots))])
    roots = np.sqrt(weights)
    return np.asarray(x @ np.linalg.lstsq(x * roots[:, None], despiked(residuals) * roots)[0])


def _finest_change(values: Floats) -> float:
    changes = abs(np.diff(values))
    return float(changes[changes > 0].min())


def _usual_sizes(signs: Floats, weights: Floats, finest: float) -> Floats:
    """Each sign's standard deviation. None is below the rounding of the readings."""

    def from_quantile(share: float) -> Floats:
        sizes = np.quantile(abs(signs), share, axis=1, weights=weights, method="inverted_cdf")
        return np.asarray(sizes / ndtri((1 + share) / 2))

    sizes = from_quantile(USUAL)
    sizes[Sign.JUMP] = max(sizes[Sign.JUMP], from_quantile(USUAL_JUMP)[Sign.JUMP])
    return np.asarray(np.maximum(sizes, finest / np.sqrt(12)))


def irreversible(model: FrozenModel, days: Floats) -> Floats:
    return ageing(model.ageing, days - model.days[0]) + step_offsets(model.steps, days)


def expected_after(model: FrozenModel, later: Record) -> Floats:
    return response(model.response, later) + irreversible(model, later.days)


def band_sd(model: FrozenModel, days: Floats) -> Floats:
    """Of a reading about its expected value."""
    wander = BAND_WANDER * model.usual_sizes[Sign.TREND]
    return np.asarray(np.hypot(standard_deviations(model, days)[Sign.RESIDUAL], wander))


def standard_deviations(model: FrozenModel, days: Floats) -> Floats:
    """A row for each sign. After the reference period, those that rest on the expected value grow:

    sd² = usual² + (WANDER · usual trend)² · u (1 + u)² + (AGEING_DOUBT · expected ageing)²

    u is the time since the period ended, in lengths of it. The second term is a random walk at first, and later the
    error of a fitted slope. The third allows for ageing that simply stops.
    """
    end = model.days[-1]
    u = np.maximum(days - end, 0) / np.ptp(model.days)
    wander = WANDER * model.usual_sizes[Sign.TREND] * np.sqrt(u) * (1 + u)
    aged = ageing(model.ageing, np.r_[end, np.maximum(days, end)] - model.days[0])
    doubt = np.hypot(wander, AGEING_DOUBT * (aged[1:] - aged[0]))
    sd = np.repeat(model.usual_sizes[:, None], len(days), axis=1)
    sd[LEVEL_SIGNS] = np.hypot(sd[LEVEL_SIGNS], doubt)
    return sd
