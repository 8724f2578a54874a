"""The statistical rules for a dam point. All thresholds are in standard deviations of held-out errors."""

import numpy as np

from crestline.arrays import Floats
from crestline.evaluation.results import Drift
from crestline.i18n import msg
from crestline.monitoring.results import Finding, Status
from crestline.statistics.metrics import persistence
from crestline.units import Amount

GROSS = 8.0  # one reading alarms
SUDDEN = 5.0  # one reading is watched
RUN_LENGTH, RUN_LIMIT = 3, 2.8
STEP_LIMIT, STEP_BEFORE = 3.5, 8  # of rolling errors, from the median of this many readings before
STEP_BEYOND_WANDER = 2.0  # of long-range errors: a smooth excursion soon outgrows the rolling ones
WATCH_LIMIT = 2.6
ALLOWANCE, CLIP = 1.25, 4.0  # of the cumulative sum
DECISION = 5.0  # its limit, per independent reading


def memory_of(errors: tuple[Floats, ...]) -> float:
    """How many readings in a row are worth one independent one."""
    kept = max(persistence(errors), 0.3)
    return (1 + kept) / (1 - kept)


def cumulative_sum(z: Floats, limit: float) -> float:
    """The larger one-sided sum at the last reading, as a share of `limit`. It is capped, so that it can recover."""
    high = low = 0.0
    for value in np.clip(z, -CLIP, CLIP).tolist():
        high, low = min(max(high + value - ALLOWANCE, 0), 2 * limit), min(max(low - value - ALLOWANCE, 0), 2 * limit)
    return max(high, low) / limit


def departures(z: Floats, jumps: Floats, residual: float, unit: str, memory: float) -> list[Finding]:
    """`z` and `jumps` are the long-range and rolling errors of the readings after the reference period."""
    findings, size = [], {"size": Amount(residual, unit), "z": f"{abs(z[-1]):.1f}"}
    run, summed = z[-RUN_LENGTH:] * np.sign(z[-1]), cumulative_sum(z, DECISION * memory)
    returned = len(z) > 1 and abs(z[-1]) < WATCH_LIMIT < abs(z[-2])  # a jump back to normal is no new fault
    if abs(jumps[-1]) > GROSS and not returned:
        text = msg("The latest reading jumped by {z} standard deviations.", z=f"{abs(jumps[-1]):.0f}")
        findings.append(Finding(Status.ALARM, text))
    elif np.abs(jumps[-RUN_LENGTH:]).max() > SUDDEN:
        findings.append(Finding(Status.WATCH, msg("One of the last {n} readings changed suddenly.", n=RUN_LENGTH)))
    if len(run) == RUN_LENGTH and run.min() > RUN_LIMIT:
        text = msg(
            "The last {n} readings are all far from the expected value, the latest by {size}.", n=RUN_LENGTH, **size
        )
        findings.append(Finding(Status.ALARM, text))
    elif abs(z[-1]) > WATCH_LIMIT:
        text = msg("The latest reading differs from the expected value by {size}, or {z} standard deviations.", **size)
        findings.append(Finding(Status.ALARM if abs(z[-1]) > GROSS else Status.WATCH, text))
    if summed >= 1:
        findings.append(
            Finding(
                Status.ALARM, msg("The readings have kept away from the expected values for too long to be chance.")
            )
        )
    elif summed >= 0.5:
        findings.append(Finding(Status.WATCH, msg("The readings are tending away from the expected values.")))
    return findings


def step(residuals: Floats, sd: Floats, jumps: Floats, rolling_sd: float, unit: str) -> Finding | None:
    """Readings that keep clear of those just before them, which a wide long-range band would hide.

    They are the last run, or all since a gross jump. `jumps` covers only the readings after the reference period.
    """
    for count in [RUN_LENGTH, *(len(jumps) - np.flatnonzero(np.abs(jumps) > GROSS)).tolist()]:
        before = float(np.median(residuals[:-count][-STEP_BEFORE:]))
        shifts = residuals[-count:] - before
        returned = abs(residuals[-1]) < abs(before) > WATCH_LIMIT * sd[-count]
        wander = STEP_BEYOND_WANDER * sd[-1] if count == RUN_LENGTH else 0.0
        clear = np.min(shifts * np.sign(shifts[-1])) > max(STEP_LIMIT * rolling_sd, wander)
        if RUN_LENGTH <= count <= len(jumps) and clear and not returned:
            size = Amount(float(np.median(shifts)), unit)
            return Finding(Status.ALARM, msg("The last {n} readings have stepped by {size}.", n=count, size=size))
    return None


def steady_drift(drift: Drift, unit: str) -> Finding | None:
    if abs(drift.per_year) <= drift.margin or drift.slowing:
        return None
    text = msg(
        "It drifts by {rate} ± {margin} a year and is not slowing.",
        rate=Amount(drift.per_year),
        margin=Amount(drift.margin, unit),
    )
    return Finding(Status.WATCH, text)
