"""Readings beyond all earlier ones, and whether the loads explain them."""

from dataclasses import dataclass
from datetime import date, datetime, timedelta
from enum import StrEnum

import numpy as np

from crestline.monitoring.characteristic import Comparison
from crestline.monitoring.results import Assessment, FindingKind, Rule
from crestline.site import Readings
from crestline.statistics.metrics import Z95

SHORTEST_HISTORY = timedelta(days=350)  # with less than a year before it, every season is a record
CLOSE = 1.0  # standard deviations
CLEARLY_OUTSIDE = 3.0  # standard deviations; a year's highest reading passes the 95 % band too often by chance


class Verdict(StrEnum):
    """The gravest first."""

    UNEXPLAINED = "unexplained"
    LONE = "lone"  # one reading, with ordinary ones on both sides
    UNCERTAIN = "uncertain"
    EXPLAINED = "explained"


@dataclass(frozen=True)
class NewRecord:
    is_high: bool
    time: datetime
    value: float
    earlier: float  # the record that it broke
    expected: float | None  # by the model of the reference period
    verdict: Verdict


def new_records(readings: Readings, values: Comparison, start: date, assessment: Assessment | None) -> list[NewRecord]:
    """The period's highest and lowest reading, where they pass every earlier one."""
    now = values.period
    earlier = values.earlier
    if not (now and earlier) or start - readings.times[0].item().date() < SHORTEST_HISTORY:
        return []
    extremes = [(True, now.maximum_time, now.maximum, earlier.maximum)] if values.new_maximum else []
    extremes += [(False, now.minimum_time, now.minimum, earlier.minimum)] if values.new_minimum else []
    return [
        NewRecord(is_high, time, value, before, *_judged(assessment, time, 1 if is_high else -1, before))
        for is_high, time, value, before in extremes
    ]


def _judged(assessment: Assessment | None, time: datetime, sign: int, record: float) -> tuple[float | None, Verdict]:
    """A model cannot vouch for a reading that it was fitted to, nor can one that is too weak to notice a fault."""
    if assessment is None or (trace := assessment.trace) is None:
        return None, Verdict.UNCERTAIN
    row = int(np.searchsorted(trace.times, np.datetime64(time)))
    if not trace.n_reference <= row < len(trace.times) or not np.isfinite(trace.standardised[row]):
        return None, Verdict.UNCERTAIN
    expected = float(trace.expected[row])
    before, own, *after = sign * trace.standardised[row - 1 : row + 2]
    if own > CLEARLY_OUTSIDE and after and max(before, after[0]) < min(CLEARLY_OUTSIDE, own / 2):
        return expected, Verdict.LONE
    is_departing = any(
        episode.rule == Rule.DEPARTURE and episode.start <= time <= episode.end and sign * episode.peak > 0
        for episode in assessment.episodes
    )
    if own > CLEARLY_OUTSIDE or (is_departing and own > Z95):
        return expected, Verdict.UNEXPLAINED
    is_weak = any(finding.kind == FindingKind.WEAK_MODEL for finding in assessment.findings)
    # Inside the band is not enough: the model must itself expect a record, or come close to the reading.
    is_expected = own <= (Z95 if sign * (expected - record) > 0 else CLOSE)
    return expected, Verdict.EXPLAINED if is_expected and not (is_departing or is_weak) else Verdict.UNCERTAIN
