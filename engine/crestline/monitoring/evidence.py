"""Whether there is evidence for a status. Normal means that the newest entry was read, is fresh, and met every rule."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date

import numpy as np

from crestline.arrays import Floats, to_days
from crestline.i18n import Message, msg, with_decimals
from crestline.monitoring.results import Assessment, Finding, FindingKind, Status, worst_first
from crestline.settings.checks import Checks
from crestline.site import SERVICE_LABELS, Point, Service, Site, Unread

RECENT_DAYS = 11  # days with readings that show the usual interval
LONGEST_SCHEDULE = 31  # days; a longer last interval is a gap, not a new schedule
LOGGER_READINGS = 4  # a day; a logger is missed after hours, not days
LOGGER_INTERVAL = 1 / 3  # days


def fresh_until(read: Floats, checks: Checks) -> float:
    """The day up to which the latest of the readings on these days still speaks for the point."""
    days, counts = np.unique(np.floor(read), return_counts=True)
    steps = np.diff(days[-RECENT_DAYS:])
    usual = float(np.median(steps)) if len(steps) else 1.0
    if usual == 1 and np.median(counts[-RECENT_DAYS:]) >= LOGGER_READINGS:
        usual = LOGGER_INTERVAL
    elif len(steps):
        usual = max(usual, min(float(steps[-1]), LONGEST_SCHEDULE) / 2)
    return float(read[-1]) + checks.stale_after * usual


def still_holds(site: Site, checks: Checks, checked: date, day: date) -> bool:
    """Whether a check of the latest readings, made as of `checked`, would give the same on a later day."""
    for point in site.points:
        read = to_days(site.accepted(point).times)
        is_fresh = len(read) and fresh_until(read, checks) >= to_days(np.datetime64(day))
        if not is_fresh or point.newest_unread or any(change.since > checked for change in point.service):
            return False
    return True


def newest_unread(assessment: Assessment, unread: Sequence[Unread]) -> Unread | None:
    """The point's newest entry, if it gave no reading."""
    return unread[-1] if unread and (assessment.time is None or unread[-1].time >= assessment.time) else None


def with_findings(assessment: Assessment, *findings: Finding) -> Assessment:
    return replace(assessment, findings=(*assessment.findings, *findings))


def not_assessed(assessment: Assessment, reason: Message, kind: FindingKind) -> Assessment:
    return with_findings(assessment, Finding(Status.NOT_ASSESSED, reason, kind=kind))


def on_limits_alone(assessment: Assessment) -> Assessment:
    """Where the designer's limits are the only rules, they must be there and must have run."""
    if any(finding.status == Status.NOT_ASSESSED for finding in assessment.findings):
        return assessment
    if assessment.limits is None:
        return not_assessed(assessment, msg("No limit is set for this point."), FindingKind.NO_LIMIT)
    if assessment.limits.rate is not None and assessment.rate is None:
        return not_assessed(assessment, msg("A rate needs two readings."), FindingKind.SHORT_RECORD)
    return assessment


def only_alarms(findings: Sequence[Finding]) -> list[Finding]:
    """What an older reading still says about today."""
    return [finding for finding in findings if finding.status == Status.ALARM]


def out_of_service(point: Point, day: date) -> Message | None:
    """What the register says of a point that was blocked or destroyed on that day."""
    change = next((change for change in reversed(point.service) if change.since <= day), None)
    if change is None or change.state in (Service.IN_SERVICE, Service.REPLACED):
        return None
    return msg(
        "{state} since {date}, as the register says.", state=msg(SERVICE_LABELS[change.state]), date=change.since
    )


def concluded(assessment: Assessment, age: float | None, outage: Message | None, normal: Message) -> Assessment:
    """With its findings complete and in order. `age` is that of the latest reading in days, if it is stale."""
    doubts = [(outage, FindingKind.OUT_OF_SERVICE)] if outage else []
    doubts += [(assessment.unread.message, FindingKind.UNREADABLE)] if assessment.unread else []
    if assessment.time is None:
        doubts.append((msg("There is no reading."), FindingKind.STALE))
    elif age is not None:
        doubts.append((msg("The latest reading is {days} days old.", days=int(age)), FindingKind.STALE))
    findings = list(assessment.findings)
    if doubts:
        stuck = [finding for finding in findings if finding.kind == FindingKind.STUCK]
        unknown = [Finding(Status.NOT_ASSESSED, text, kind=kind) for text, kind in doubts]
        findings = [*only_alarms(findings), *unknown, *stuck]
    elif all(finding.status == Status.NORMAL for finding in findings):
        findings.insert(0, Finding(Status.NORMAL, normal))
    if assessment.remark:
        findings.append(
            Finding(Status.NORMAL, msg("Remark on the latest reading: {remark}.", remark=assessment.remark))
        )
    decimals = assessment.decimals
    findings = [replace(finding, text=with_decimals(finding.text, decimals)) for finding in findings]
    episodes = [
        replace(episode, reasons=tuple(with_decimals(reason, decimals) for reason in episode.reasons))
        for episode in assessment.episodes
    ]
    return replace(assessment, findings=worst_first(findings), episodes=tuple(episodes))
