"""The profession's customary limits: 2S and 3S about the HST regression, and the small-probability method."""

from dataclasses import replace

import numpy as np
from scipy.special import stdtrit

from crestline.arrays import Mask
from crestline.cleaning.outliers import flag_outliers
from crestline.i18n import msg
from crestline.models.baselines.hst import Hst
from crestline.models.contract import Fold
from crestline.monitoring.comparison import Scores
from crestline.monitoring.evidence import with_findings
from crestline.monitoring.results import Assessment, Finding, FindingKind, Status
from crestline.settings.checks import Checks
from crestline.settings.recipe import Cleaning
from crestline.site import Readings
from crestline.statistics.record import Record
from crestline.units import Amount

FEWEST_YEARS = 5
FEWEST_MONTHS = 9  # with a reading, for a year's extremes to count


def with_customary_limits(
    assessment: Assessment, record: Record, scores: Scores, checks: Checks
) -> tuple[Assessment, Mask]:
    """With their figures and, where they are asked for, their findings; and the later readings at which they alarm."""
    reference = record[scores.rows[: scores.n_reference]]
    later = record[scores.rows[scores.n_reference :]]
    flagged = flag_outliers(scores.model.residuals, Cleaning().threshold)
    hst = Hst(Fold.whole(reference, flagged))
    expected = hst.regression(later)
    _, s = hst.correlation_and_sd(reference)
    # Annual extremes need every year that there is, also those before the reference period.
    years = record[: scores.rows[scores.n_reference - 1] + 1]
    if checks.reference_from:
        years = years[scores.rows[0] :]
    improbable = improbable_values(
        years[~flag_outliers(years.values, Cleaning().threshold)].readings, checks.probability
    )
    assessment = replace(assessment, improbable=improbable)

    findings = []
    alarming = np.zeros(len(later), bool)
    if scores.rows[-1] == len(record) - 1:
        assessment = replace(assessment, hst_expected=float(expected[-1]), hst_s=s)
    if checks.customary and len(later):
        alarming |= abs(later.values - expected) > 3 * s
        findings.append(s_rule(later.values[-1] - expected[-1], s))
    if checks.small_probability:
        findings.append(small_probability_rule(record.values[-1], improbable))
        if improbable:
            alarming |= (later.values < improbable[0]) | (later.values > improbable[1])
    return with_findings(assessment, *filter(None, findings)), alarming


def s_rule(residual: float, s: float) -> Finding | None:
    if abs(residual) <= 2 * s:
        return None
    times = 3 if abs(residual) > 3 * s else 2
    text = msg("It is beyond {times}S of the HST regression (S = {s}).", times=times, s=Amount(s))
    return Finding(Status.ALARM if times == 3 else Status.WATCH, text, kind=FindingKind.CUSTOMARY)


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
    return Finding(Status.ALARM, text, kind=FindingKind.CUSTOMARY)
