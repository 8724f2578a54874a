"""The rules for a point that has no frozen model, as during first filling. They can raise an alarm, but clear none.

The changes between readings are regressed on those of the level and on the time between them. The latest few are then
set against the earlier ones: a jump that has stayed, or a rate far above any before.
"""

from dataclasses import replace

import numpy as np

from crestline.arrays import Floats
from crestline.monitoring.departures import WATCH
from crestline.monitoring.evidence import with_findings
from crestline.monitoring.results import Assessment, FindingKind, Status
from crestline.monitoring.shapes import best_shape
from crestline.monitoring.wording import episode_of, finding_of, with_speeds
from crestline.site import Role
from crestline.statistics.factors import least_squares
from crestline.statistics.metrics import rms
from crestline.statistics.record import Record

FEWEST_EARLIER = 7  # changes
MOST_READINGS = 400  # the latest
LATEST_COUNTS = (1, 2, 3, 4, 6, 9, 13, 20, 30)  # of changes that are set against the earlier ones
JUMP = 8.0  # standard deviations of one change
RATE = 5.0  # of the mean of several
STAYED = 0.5  # of a jump
FEW_CHANGES = 10  # the thresholds are raised by this over the count of earlier changes, as Student's t would


def with_short_record_rules(assessment: Assessment, record: Record) -> Assessment:
    """`record` has no stuck readings. The level is left out if the latest reading lacks it."""
    level = record.loads.get(Role.LEVEL)
    follows_level = level is not None and bool(level.covers(record.days[-1:]).any())
    if level is not None and follows_level:
        record = record[level.covers(record.days)]
    record = record[-MOST_READINGS:]
    if len(record) < FEWEST_EARLIER + 2:
        return assessment
    x = np.diff(record.days)[:, None]
    if follows_level:
        x = np.column_stack([x, np.diff(record.level)])
    changes = np.diff(record.values)
    counts = [count for count in LATEST_COUNTS if len(changes) - count >= max(FEWEST_EARLIER, count)]
    share, unexplained, count = max((_share(x, changes, count) for count in counts), key=lambda trial: trial[0])
    if share < WATCH:
        return assessment

    movement = np.r_[0, np.cumsum(unexplained)]
    direction = int(np.sign(unexplained[-count:].sum()))
    near = slice(max(len(record) - 4 * count - FEWEST_EARLIER, 0), None)
    shape = best_shape(record.days[near], movement[near], direction)
    days = record.days[near]
    if shape.row == len(days) - 1:
        shape = replace(shape, kind=FindingKind.SPIKE)
    findings = [finding_of(shape, Status.ALARM if share >= 1 else Status.WATCH, days, assessment.unit)]
    if share >= 1:
        rows = (shape.row, len(days) - 1, len(days) - 1)
        episode = episode_of(assessment, findings, days, rows, shape.size, ongoing=True, breached=len(days) - 1)
        assessment = replace(assessment, episodes=(*assessment.episodes, episode))
    assessment = with_speeds(with_findings(assessment, *findings), shape, findings[0].status, days)
    return replace(assessment, severity=max(assessment.severity, share))


def _share(x: Floats, changes: Floats, count: int) -> tuple[float, Floats, int]:
    """Of the alarm threshold, for the last `count` changes; what the earlier ones leave unexplained; and `count`."""
    coefficients = least_squares(x[:-count], changes[:-count])
    explained = coefficients[0] + x @ coefficients[1:]
    unexplained = changes - explained
    earlier = unexplained[:-count]
    latest = unexplained[-count:]
    if not changes[:-count].any():
        return 0.0, unexplained, count
    rounding = abs(changes[changes != 0]).min()
    # A longer wait, or a larger change of level, than any before leaves more in doubt.
    novelty = max(1.0, float((abs(x[-count:]).mean(0) / (abs(x[:-count]).max(0) + abs(x).mean(0))).max()) * 2)
    sd = max(rms(earlier), rounding) * novelty * (1 + FEW_CHANGES / len(earlier) / 2)
    as_rate = abs(latest.mean()) / sd / RATE if count > 1 and latest[-1] * latest.mean() > 0 else 0.0
    as_jump = abs(latest[0]) / sd / JUMP if latest.sum() * np.sign(latest[0]) > STAYED * abs(latest[0]) else 0.0
    # The way back from a spike is no fault.
    if abs(earlier[-1] + latest.sum()) < STAYED * abs(latest.sum()):
        return 0.0, unexplained, count
    return float(max(as_rate, as_jump)), unexplained, count
