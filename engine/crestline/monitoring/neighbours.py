"""Whether the points around one moved too, which tells a structural movement from an instrument fault."""

from collections.abc import Mapping
from dataclasses import replace
from datetime import timedelta

import numpy as np

from crestline.i18n import Message, msg
from crestline.monitoring.places import NEAREST, Places
from crestline.monitoring.results import MOVEMENTS, Assessment, Finding, Neighbourhood, Status
from crestline.monitoring.witnesses import LONGEST_ROUND, Testimony
from crestline.site import Point, Site

FOLLOWS = 0.4  # of the point's own movement, each in its own standard deviations
DEPARTS = 2.0  # standard deviations
FOLLOWS_UNMODELLED = 0.5  # of the point's own movement
BEFORE_ONSET = 5  # readings from which a movement is counted
LATEST = 3  # readings


def _movement(assessment: Assessment, finding: Finding) -> float | None:
    """Of the residuals since the finding's onset, in standard deviations."""
    trace = assessment.trace
    if trace is None or assessment.expected is None or finding.since is None:
        return None
    known = np.isfinite(trace.standardised)
    z = trace.standardised[known]
    onset = int(np.searchsorted(trace.times[known], np.datetime64(finding.since - timedelta(hours=12))))
    if not 0 < onset < len(z):
        return None
    return float(np.median(z[max(onset, len(z) - LATEST) :]) - np.median(z[max(onset - BEFORE_ONSET, 0) : onset]))


def _moved(mine: Assessment, finding: Finding, other: Assessment, slack: timedelta) -> bool | None:
    """None if the other point cannot say. It must have been read within `slack` of this one."""
    if not (mine.time and other.time) or other.unread or abs(mine.time - other.time) > slack or other.is_stuck:
        return None
    if finding.kind in MOVEMENTS:
        own = _movement(mine, finding)
        theirs = _movement(other, finding)
        return None if not own or theirs is None else theirs * np.sign(own) > max(DEPARTS, FOLLOWS * min(abs(own), 10))
    by_rate = mine.limits and mine.limits.rate and abs(mine.rate or 0) >= mine.limits.warning * mine.limits.rate
    own, theirs = (mine.rate, other.rate) if by_rate else (mine.cumulative, other.cumulative)
    return None if not own or theirs is None else theirs / own > FOLLOWS_UNMODELLED


def _slack(point: Point, mine: Assessment) -> timedelta:
    """A neighbour read nearer to the point's reading before than to its latest saw nothing of what happened since."""
    times = point.readings.times[point.readings.times <= np.datetime64(mine.time)]
    interval = (times[-1] - times[-2]) / np.timedelta64(1, "D") if len(times) > 1 else 1.0
    return timedelta(min(0.49 * float(interval), LONGEST_ROUND))


def _text(moved: list[str], still: list[str]) -> Message:
    if moved:
        return msg("{points} moved too, which suggests a real movement.", points=", ".join(moved))
    if still:
        return msg(
            "{points} did not move with it: check the instrument, or look for a local cause.", points=", ".join(still)
        )
    return msg("No neighbouring point was read at the same time.")


def with_neighbours(
    site: Site, assessments: list[Assessment], places: Places, testimonies: Mapping[str, Testimony]
) -> list[Assessment]:
    by_id = {assessment.point_id: assessment for assessment in assessments}

    def told(order: int, mine: Assessment) -> Assessment:
        point = site.point(mine.point_id)
        if all(finding.since is None for finding in mine.findings) and not mine.episodes:
            return replace(mine, neighbourhood=Neighbourhood(order))
        testimony = testimonies.get(point.id)
        allies = testimony.allies if testimony else ()
        nearest = [other.id for other in places.nearest(point.id)]
        neighbourhood = Neighbourhood(
            order=order,
            near=tuple(dict.fromkeys([*nearest, *allies])),
            chainage=point.chainage,
            elevation=point.elevation,
            place=point.block or point.location,
        )
        finding = mine.findings[0]
        is_about_now = finding.status in (Status.ALARM, Status.WATCH) and finding.since is not None
        if not is_about_now or mine.unread or mine.time is None:
            return replace(mine, neighbourhood=neighbourhood)
        slack = _slack(point, mine)
        asked = dict.fromkeys([*nearest, *allies][:NEAREST] if not allies else [*allies[:2], *nearest][: NEAREST + 1])
        answers = {by_id[key].label: _moved(mine, finding, by_id[key], slack) for key in asked}
        moved = [label for label, answer in answers.items() if answer]
        still = [label for label, answer in answers.items() if answer is not None and not answer]
        neighbourhood = replace(neighbourhood, moved=tuple(moved), still=tuple(still))
        return replace(mine, neighbourhood=neighbourhood, neighbours=_text(moved, still))

    return [told(order, assessment) for order, assessment in enumerate(assessments)]
