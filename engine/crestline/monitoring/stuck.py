"""Gauges that repeat one value. Such a gauge has no scatter, so every other rule would find it perfectly healthy."""

import numpy as np

from crestline.arrays import Floats, Mask, stretches, time_of
from crestline.i18n import msg
from crestline.monitoring.evidence import with_findings
from crestline.monitoring.results import Assessment, Finding, FindingKind, Status
from crestline.statistics.metrics import SD_PER_MAD
from crestline.statistics.record import Record
from crestline.units import Amount

FEWEST_REPEATS = 4
RECENT = 60  # readings before a run, which show how likely a repeat is
FEWEST_BEFORE = 5
IMPROBABLE = 1e-4
DIGITS = 9  # of a change, beyond which it differs only in how it was stored
COARSE = 0.5  # the share of repeats from which a gauge is too coarse to show that it is alive
NEAR_DRY = 0.05  # of the readings' range


def stuck_rows(record: Record) -> Mask:
    """The repeats in each run that is too long to be chance."""
    values = record.values
    stuck = np.zeros(len(values), bool)
    for first, last in stretches(values[1:] == values[:-1]):
        n_repeats = last + 1 - first
        if n_repeats < FEWEST_REPEATS or _is_dry(record, first):
            continue
        recent = slice(max(first - RECENT, 0), first + 1)
        before = values[recent][~stuck[recent]]
        if len(before) >= FEWEST_BEFORE and _chance_of_repeat(before) ** n_repeats < IMPROBABLE:
            stuck[first + 1 : last + 2] = True
    return stuck


def _is_dry(record: Record, row: int) -> bool:
    """A crack or a drain at zero, or a standpipe back at the bottom where it has rested before."""
    specification = record.specification
    value = record.values[row]
    earlier = record.values[:row]
    if specification.rests_at_zero and value == 0:
        return True
    if not specification.runs_dry or not len(earlier):
        return False
    at_bottom = value <= earlier.min() + NEAR_DRY * np.ptp(earlier)
    return bool(value == specification.lowest or (at_bottom and np.sum(earlier == value) > 1))


def _chance_of_repeat(before: Floats) -> float:
    """The largest of what the readings show, what they show after a repeat, and what their noise and rounding imply."""
    changes = np.round(np.diff(before), DIGITS)
    repeats = changes == 0
    if repeats.mean() >= COARSE:
        return 1.0
    counted = (repeats.sum() + 1) / (len(repeats) + 2)
    continued = np.sum(repeats[1:] & repeats[:-1]) / (repeats[:-1].sum() + 2)
    # A point that is read more coarsely than it scatters repeats itself as soon as it comes to rest.
    rounding = np.diff(np.unique(np.r_[0, abs(changes)])).min()
    scatter = SD_PER_MAD * np.median(abs(np.diff(changes))) / np.sqrt(3)  # of a change, less any steady rate
    implied = rounding / max(np.sqrt(2 * np.pi) * scatter, rounding)
    return float(max(counted, continued, implied))


def with_stuck(assessment: Assessment, record: Record, stuck: Mask) -> Assessment:
    if not stuck[-1:].any():
        return assessment
    first = int(np.flatnonzero(~stuck)[-1])
    since = time_of(record.days, first)
    text = msg(
        "It has read exactly {value} for {n} readings, since {date}: the gauge seems stuck.",
        value=Amount(float(record.values[-1]), assessment.unit),
        n=len(record) - first,
        date=since,
    )
    finding = Finding(Status.NOT_ASSESSED, text, kind=FindingKind.STUCK, since=since, size=0.0)
    return with_findings(assessment, finding)
