"""The statistical rules for a dam point, applied to every reading after the reference period.

All thresholds are in standard deviations of held-out errors: z of the long-range ones, jumps of the rolling ones.
"""

from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from crestline.arrays import Floats, Ints, Mask
from crestline.evaluation.results import Drift
from crestline.i18n import Message, msg
from crestline.monitoring.episodes import in_a_row
from crestline.monitoring.results import Finding, Status
from crestline.statistics.metrics import persistence
from crestline.units import Amount

GROSS = 8.0  # one reading alarms
SUDDEN = 5.0  # one reading is watched
WATCH_LIMIT = 2.6
RUN_LENGTH = 3
RUN_LIMIT = 2.8
STEP_LIMIT = 3.5  # of rolling errors
STEP_BEFORE = 8  # readings whose median a step is measured from
STEP_BEYOND_WANDER = 2.0  # of long-range errors: a smooth excursion soon outgrows the rolling ones
ALLOWANCE = 1.25  # taken off each term of the cumulative sum
CLIP = 4.0  # the largest term
DECISION = 5.0  # the sum's limit, per independent reading


@dataclass(frozen=True)
class Errors:
    """Of the readings after the reference period whose loads are known."""

    days: Floats
    residuals: Floats  # observed less expected, in the point's unit
    sd: Floats
    jumps: Floats
    rolling_sd: Floats
    lead_in: Floats  # the last STEP_BEFORE residuals of the reference period
    memory: float  # how many readings in a row are worth one independent one

    @property
    def z(self) -> Floats:
        return self.residuals / self.sd


@dataclass(frozen=True)
class Signals:
    """Which rule alarms at which reading. An onset is the first reading of the evidence, or -1 for no alarm."""

    jumped: Mask
    gross: Mask
    run: Mask
    summed: Floats  # as a share of its limit
    sum_onset: Ints
    step_onset: Ints
    step_size: Floats


def memory_of(errors: tuple[Floats, ...]) -> float:
    kept = max(persistence(errors), 0.3)
    return (1 + kept) / (1 - kept)


def signals(errors: Errors) -> Signals:
    z = errors.z
    outside = abs(z) > WATCH_LIMIT
    was_outside = np.r_[False, outside[:-1]]
    # Inside the band, neither the way back from a departure nor the rolling prediction's lag behind it is a new fault.
    moved = abs(np.diff(errors.residuals, prepend=errors.lead_in[-1])) > STEP_LIMIT * errors.rolling_sd
    jumped = (abs(errors.jumps) > GROSS) & (outside | (moved & ~was_outside))
    run = in_a_row(z > RUN_LIMIT, RUN_LENGTH) | in_a_row(z < -RUN_LIMIT, RUN_LENGTH)
    summed, sum_onset = cumulative_sum(z, DECISION * errors.memory)
    step_onset, step_size = steps(errors)
    return Signals(jumped, abs(z) > GROSS, run, summed, sum_onset, step_onset, step_size)


def cumulative_sum(z: Floats, limit: float) -> tuple[Floats, Ints]:
    """The larger one-sided sum at each reading as a share of `limit`, and its onset where that is reached.

    It is capped, so that it can recover.
    """
    shares = np.zeros(len(z))
    onsets = np.full(len(z), -1)
    for sign in (1, -1):
        total = 0.0
        sums = []
        for term in (np.clip(sign * z, -CLIP, CLIP) - ALLOWANCE).tolist():
            total = min(max(total + term, 0.0), 2 * limit)
            sums.append(total / limit)
        one_sided = np.array(sums)
        since = np.maximum.accumulate(np.where(one_sided == 0, np.arange(1, len(z) + 1), 0))
        onsets = np.where((one_sided >= 1) & (one_sided > shares), since, onsets)
        shares = np.maximum(shares, one_sided)
    return shares, onsets


def steps(errors: Errors) -> tuple[Ints, Floats]:
    """Readings that keep clear of those just before them, which a wide long-range band would hide.

    They are a run of three, or all since a gross jump. For each reading: the step's onset or -1, and its size.
    """
    residuals = errors.residuals
    count = len(residuals)
    onsets = np.full(count, -1)
    sizes = np.zeros(count)
    if count < RUN_LENGTH:
        return onsets, sizes
    before = np.median(sliding_window_view(np.r_[errors.lead_in, residuals[:-1]], STEP_BEFORE), axis=1)
    was_outside = abs(before) > WATCH_LIMIT * errors.sd

    def mark(first: Ints, last: Ints, lowest: Floats, highest: Floats, least: Floats) -> None:
        clear = (lowest - before[first] > least) | (before[first] - highest > least)
        returned = was_outside[first] & (abs(residuals[last]) < abs(before[first]))
        stepped = clear & ~returned & (onsets[last] < 0)
        onsets[last[stepped]] = first[stepped]
        sizes[last[stepped]] = ((lowest + highest) / 2 - before[first])[stepped]

    least = STEP_LIMIT * errors.rolling_sd
    last = np.arange(RUN_LENGTH - 1, count)
    runs = sliding_window_view(residuals, RUN_LENGTH)
    wander = STEP_BEYOND_WANDER * errors.sd[last]
    mark(last - RUN_LENGTH + 1, last, runs.min(axis=1), runs.max(axis=1), np.maximum(least[last], wander))
    for jump in np.flatnonzero(abs(errors.jumps[: count - RUN_LENGTH + 1]) > GROSS).tolist():
        last = np.arange(jump + RUN_LENGTH - 1, count)
        lowest = np.minimum.accumulate(residuals[jump:])[RUN_LENGTH - 1 :]
        highest = np.maximum.accumulate(residuals[jump:])[RUN_LENGTH - 1 :]
        mark(np.full(len(last), jump), last, lowest, highest, least[last])
    return onsets, sizes


def latest_findings(errors: Errors, raised: Signals, unit: str) -> list[Finding]:
    """What the rules say of the last of these readings."""
    z = errors.z
    size = Amount(float(errors.residuals[-1]), unit)
    findings: list[tuple[Status, Message]] = []
    if raised.jumped[-1]:
        text = msg("The latest reading jumped by {z} standard deviations.", z=round(abs(errors.jumps[-1])))
        findings.append((Status.ALARM, text))
    elif abs(errors.jumps[-RUN_LENGTH:]).max() > SUDDEN:
        findings.append((Status.WATCH, msg("One of the last {n} readings changed suddenly.", n=RUN_LENGTH)))
    if raised.run[-1]:
        text = msg(
            "The last {n} readings are all far from the expected value, the latest by {size}.", n=RUN_LENGTH, size=size
        )
        findings.append((Status.ALARM, text))
    elif abs(z[-1]) > WATCH_LIMIT:
        text = msg(
            "The latest reading differs from the expected value by {size}, or {z} standard deviations.",
            size=size,
            z=round(abs(float(z[-1])), 1),
        )
        findings.append((Status.ALARM if raised.gross[-1] else Status.WATCH, text))
    if raised.summed[-1] >= 1:
        text = msg("The readings have kept away from the expected values for too long to be chance.")
        findings.append((Status.ALARM, text))
    elif raised.summed[-1] >= 0.5:
        findings.append((Status.WATCH, msg("The readings are tending away from the expected values.")))
    if raised.step_onset[-1] >= 0:
        step = Amount(float(raised.step_size[-1]), unit)
        text = msg("The last {n} readings have stepped by {size}.", n=len(z) - raised.step_onset[-1], size=step)
        findings.append((Status.ALARM, text))
    return [Finding(status, text) for status, text in findings]


def steady_drift(drift: Drift, unit: str) -> Finding | None:
    if abs(drift.per_year) <= drift.margin or drift.slowing:
        return None
    text = msg(
        "It drifts by {rate} ± {margin} a year and is not slowing.",
        rate=Amount(drift.per_year),
        margin=Amount(drift.margin, unit),
    )
    return Finding(Status.WATCH, text)
