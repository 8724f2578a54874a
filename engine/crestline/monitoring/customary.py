"""The profession's customary limits: 2S and 3S about the HST regression, and the small-probability method."""

import numpy as np
from scipy.special import stdtrit

from crestline.i18n import msg
from crestline.monitoring.results import Finding, Status
from crestline.site import Readings
from crestline.units import Amount

FEWEST_YEARS = 5
FEWEST_MONTHS = 9  # with a reading, for a year's extremes to count


def s_rule(residual: float, s: float) -> Finding | None:
    if abs(residual) <= 2 * s:
        return None
    times = 3 if abs(residual) > 3 * s else 2
    text = msg("It is beyond {times}S of the HST regression (S = {s}).", times=times, s=Amount(s))
    return Finding(Status.ALARM if times == 3 else Status.WATCH, text)


def improbable_values(reference: Readings, probability: float) -> tuple[float, float] | None:
    """The values that a year's minimum and maximum pass with this probability, if they are normally distributed."""
    years = reference.times.astype("datetime64[Y]")
    months = reference.times.astype("datetime64[M]")
    whole = [
        reference.values[years == y] for y in np.unique(years) if len(np.unique(months[years == y])) >= FEWEST_MONTHS
    ]
    if len(whole) < FEWEST_YEARS:
        return None
    lows, highs = np.array([(values.min(), values.max()) for values in whole]).T
    reach = stdtrit(len(whole) - 1, 1 - probability) * np.sqrt(1 + 1 / len(whole))
    return float(lows.mean() - reach * lows.std(ddof=1)), float(highs.mean() + reach * highs.std(ddof=1))


def small_probability_rule(value: float, bounds: tuple[float, float] | None) -> Finding | None:
    if bounds is None:
        text = msg("The small-probability limits are declined: they need {n} whole reference years.", n=FEWEST_YEARS)
        return Finding(Status.NORMAL, text)
    if bounds[0] <= value <= bounds[1]:
        return None
    text = msg(
        "It is outside the small-probability limits, {low} to {high}.", low=Amount(bounds[0]), high=Amount(bounds[1])
    )
    return Finding(Status.ALARM, text)
