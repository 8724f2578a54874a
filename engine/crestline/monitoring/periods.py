"""Each point's reference period."""

from dataclasses import dataclass
from datetime import date

import numpy as np

from crestline.arrays import YEAR, to_days
from crestline.errors import CrestlineError
from crestline.i18n import msg
from crestline.settings.checks import Checks
from crestline.site import Point, Service
from crestline.statistics.record import Record

USUAL_LENGTH = 6 * YEAR
BEDDING_IN = YEAR  # a new gauge, and a new dam, behave as they never will again
SHORTEST_AFTER_BEDDING_IN = 2.5 * YEAR

QUIETER = 3.0  # times less scatter, which a gauge shows only once it is repaired or replaced
QUIETER_THAN_EVER = 2.0  # than in any earlier stretch, so that a calm season does not count
FEWEST_COMPARED = 15  # readings on each side
SHORTEST_COMPARED = 0.4 * YEAR
NEAR = 3  # readings from the change of scatter, within which a gap marks the replacement


@dataclass(frozen=True)
class Period:
    start: float | None  # None leaves it to `usual_start`
    end: float  # the day after its last


def day_number(day: date) -> float:
    return float(to_days(np.datetime64(day)))


def period_of(point: Point, checks: Checks, until: date) -> Period:
    """Each end is the point's own, its group's or the site's. It never reaches back to an earlier gauge."""
    own = [checks.references[key] for key in (point.label, point.group) if key in checks.references]
    start = next((period.start for period in own if period.start), checks.reference_from)
    end = next((period.until for period in own if period.until), until)
    if start and start >= end:
        raise CrestlineError(
            msg(
                "The reference period of {point} starts on {start}, but ends on {end}.",
                point=point.label,
                start=start,
                end=end,
            )
        )
    replaced = [change.since for change in point.service if change.state == Service.REPLACED and change.since < end]
    start = max([*replaced, *([start] if start else [])], default=None)
    return Period(day_number(start) if start else None, day_number(end) + 1)


def usual_start(record: Record, end: float) -> float:
    first = float(record.days[0])
    if end - first > BEDDING_IN + SHORTEST_AFTER_BEDDING_IN:
        first += BEDDING_IN
    return max(first, end - USUAL_LENGTH)


def replacement(reference: Record) -> float | None:
    """The day from which the gauge has scattered far less than before. Its earlier readings would widen the band."""
    sizes = abs(np.diff(reference.values))
    n = len(sizes)
    if n < 2 * FEWEST_COMPARED or not sizes.any():
        return None
    logs = np.log(sizes + sizes[sizes > 0].min())
    splits = np.arange(FEWEST_COMPARED, n - FEWEST_COMPARED + 1)
    falls = np.cumsum(logs - logs.mean())[splits - 1] / np.sqrt(splits * (n - splits))
    split = int(splits[falls.argmax()])
    lately = sizes[split:].mean()
    if np.median(sizes[:split]) < QUIETER * lately or np.ptp(reference.days[split:]) < SHORTEST_COMPARED:
        return None
    waits = np.diff(reference.days)
    window = min(split, n - split, round(SHORTEST_COMPARED / np.median(waits[:split])) + 1)
    quietest = np.convolve(sizes[:split], np.ones(window) / window, "valid").min()
    read_more_often = np.median(waits[split:]) < np.median(waits[:split]) / 2  # which makes the changes smaller, too
    if read_more_often or quietest < QUIETER_THAN_EVER * lately:
        return None
    longest_wait = split - NEAR + int(waits[split - NEAR : split + NEAR].argmax())
    is_gap = waits[longest_wait] > 2 * np.median(waits)
    return float(reference.days[longest_wait + 1 if is_gap else split])
