"""Whether a point's ageing converges. That it does not is a grave statement, which needs years of evidence."""

from enum import StrEnum

import numpy as np

from crestline.arrays import YEAR, to_days
from crestline.evaluation.results import Drift
from crestline.monitoring.results import Assessment, FindingKind, Status

SHORTEST = 3 * YEAR  # of readings, to compare one rate with another
# In half-widths of the band a year: the drifts that healthy synthetic points seldom reach.
CLEAR = 2.0
CLEAR_IF_SHORT = 3.0
LONG = 5 * YEAR
NEW = 2 * YEAR  # a movement that began since then has not gone on for years
COMPARED = 2 / 3  # the latest part of the record, over which the rates are compared


class Ageing(StrEnum):
    """The gravest first."""

    UNABATED = "unabated"
    RENEWED = "renewed"  # a recent drift, beyond that of earlier years
    UNCLEAR = "unclear"
    CONVERGING = "converging"
    ABSENT = "absent"


def is_unabated(drift: Drift, least_rate: float) -> bool:
    """It does not slow, and has for years been faster than `least_rate` a year."""
    return (
        abs(drift.per_year) > drift.margin
        and np.sign(drift.per_year) * drift.lasting > least_rate
        and not drift.slowing
    )


def ageing_of(assessment: Assessment | None) -> Ageing:
    if assessment is None or not (assessment.drift and assessment.trace):
        return Ageing.UNCLEAR
    drift = assessment.drift
    findings = assessment.findings
    if assessment.is_stuck or any(finding.status == Status.NOT_ASSESSED for finding in findings):
        return Ageing.UNCLEAR
    days = to_days(assessment.trace.times)
    # A step would pass for a rate: an old one for ageing that has since slowed, a new one for ageing that has not.
    steps = [finding.since for finding in findings if finding.kind == FindingKind.STEP]
    steps += [episode.start for episode in assessment.episodes if episode.kind == FindingKind.STEP and episode.ongoing]
    is_stepped = any(to_days(np.datetime64(time)) > days[-1] - COMPARED * np.ptp(days) for time in steps if time)
    is_judged = np.ptp(days) >= SHORTEST and not is_stepped
    half_width = float(np.nanmedian(assessment.trace.upper - assessment.trace.lower)) / 2
    clear_rate = half_width * (CLEAR if np.ptp(days) >= LONG else CLEAR_IF_SHORT)
    year_before = np.sign(drift.per_year) * (drift.per_year - drift.change)
    # Those that depart from the model have a halfway time; the check's own finding of steady ageing has none.
    gradual = [finding for finding in findings if finding.kind in (FindingKind.DRIFT, FindingKind.ACCELERATING)]
    onsets = [finding.since for finding in gradual if finding.halfway and finding.status != Status.NORMAL]
    is_new = any(to_days(np.datetime64(onset)) > days[-1] - NEW for onset in onsets if onset)
    if is_judged and not is_new and is_unabated(drift, clear_rate) and year_before > drift.margin:
        return Ageing.UNABATED
    is_faster = abs(drift.per_year) - year_before > drift.change_margin
    if onsets or (is_judged and is_faster and abs(drift.per_year) > max(drift.margin, clear_rate)):
        return Ageing.RENEWED
    if not is_judged:
        return Ageing.UNCLEAR
    if abs(drift.per_year) > drift.margin:
        return Ageing.CONVERGING if drift.slowing else Ageing.UNCLEAR
    return Ageing.ABSENT if drift.margin < half_width else Ageing.UNCLEAR
