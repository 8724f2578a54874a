"""Events: the findings that share place, onset and direction, each stated in a few sentences."""

from collections import defaultdict
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from statistics import mean, mode

from crestline.i18n import N_, Message, msg, with_decimals
from crestline.instruments.registry import specification_named
from crestline.monitoring.results import (
    MOVEMENTS,
    Assessment,
    Cause,
    Event,
    Finding,
    FindingKind,
    Overview,
    Status,
)
from crestline.units import Amount

SAME_SURVEY = timedelta(days=3)
SAME_ABRUPT = 0.1  # of the time since, by which the onsets of two steps may differ beyond that
SAME_GRADUAL = 0.5  # likewise for a gradual movement, whose onset is never sharp
SAME_HALFWAY = 0.2  # and for the times at which two had gone half the way
LEAST_GRADUAL = timedelta(days=60)
FEWEST_WATCHED = 3  # points that make an event with no alarm among them
MOST_NAMED = 4  # points in a sentence
SOME_GROWING = 0.4  # the share of its worst findings that make an event a growing one
ALIKE = 0.8  # the smallest of several steps against the largest, at which they look like a shifted datum

_ABRUPT = (FindingKind.STEP, FindingKind.SPIKE)
_LIMITS = (FindingKind.LIMIT, FindingKind.RATE)
_OF_GAUGES = (FindingKind.STUCK, FindingKind.REPLACED)
_WHAT = {
    FindingKind.SPIKE: N_("{where}: a jump of {size} in the one reading of {date}."),
    FindingKind.STEP: N_("{where}: a step of {size} on {date}."),
    FindingKind.DRIFT: N_("{where}: a drift of {size} since {date}."),
    FindingKind.ACCELERATING: N_("{where}: an accelerating movement of {size} since {date}."),
    FindingKind.LIMIT: N_("{where}: at or near the designer's limit since {date}, with {size}."),
    FindingKind.RATE: N_("{where}: at or near the limit on its rate since {date}, with {size} a day."),
    FindingKind.STUCK: N_("{where}: the same value at every reading since {date}."),
    FindingKind.REPLACED: N_("{where}: far less scatter since {date}."),
}


@dataclass(frozen=True, eq=False)
class _Member:
    assessment: Assessment
    finding: Finding
    kind: FindingKind
    since: datetime

    @property
    def size(self) -> float:
        return self.finding.size or 0.0

    @property
    def family(self) -> object:
        """Findings of one family and direction may belong together."""
        kinds = next((kinds for kinds in (MOVEMENTS, _LIMITS) if self.kind in kinds), self.kind)
        return kinds, self.size > 0

    @property
    def rank(self) -> tuple[int, float]:
        return list(Status).index(self.finding.status), -self.assessment.severity


def with_events(overview: Overview) -> Overview:
    """The overview's events, worst first, and in each assessment the id of its worst."""
    members = [
        _Member(assessment, finding, finding.kind, finding.since)
        for assessment in overview.assessments
        for finding in assessment.findings
        if finding.kind in _WHAT and finding.since and _is_standing(finding)
    ]
    groups = [group for group in _joined(members, overview.as_of) if _is_event(group)]
    groups.sort(key=lambda group: group[0].rank)
    events = tuple(_event(f"E{number}", group) for number, group in enumerate(groups, 1))
    worst = {point_id: event.id for event in reversed(events) for point_id in event.point_ids}
    assessments = tuple(replace(one, event=worst.get(one.point_id, "")) for one in overview.assessments)
    return replace(overview, events=events, assessments=assessments)


def _is_standing(finding: Finding) -> bool:
    """Unlike a remark, or a brief excursion that came back."""
    return finding.status == Status.ALARM if finding.earlier else finding.status != Status.NORMAL


def _share_onset(one: _Member, other: _Member, today: datetime) -> bool:
    elapsed = today - min(one.since, other.since)
    if one.kind in _ABRUPT and other.kind in _ABRUPT:
        return abs(one.since - other.since) <= max(5 * SAME_SURVEY, SAME_ABRUPT * elapsed)
    if abs(one.since - other.since) <= max(LEAST_GRADUAL, SAME_GRADUAL * elapsed):
        return True
    first = one.finding.halfway
    second = other.finding.halfway
    both_gradual = one.kind not in _ABRUPT and other.kind not in _ABRUPT
    return bool(both_gradual and first and second and abs(first - second) <= SAME_HALFWAY * elapsed)


def _joined(members: list[_Member], today: datetime) -> list[list[_Member]]:
    """The connected groups, each worst first."""
    by_point = defaultdict(list)
    for member in members:
        by_point[member.assessment.point_id].append(member)
    linked = defaultdict(list)
    for member in members:
        own = member.assessment
        for point_id in (own.point_id, *own.neighbourhood.near):
            for other in by_point.get(point_id, ()):
                if other.family == member.family and (point_id == own.point_id or _share_onset(member, other, today)):
                    linked[member].append(other)
                    linked[other].append(member)
    groups = []
    seen: set[_Member] = set()
    for member in members:
        if member not in seen:
            group = [member]
            seen.add(member)
            for reached in group:  # which grows as it is walked
                fresh = [other for other in dict.fromkeys(linked[reached]) if other not in seen]
                seen.update(fresh)
                group += fresh
            groups.append(sorted(group, key=lambda member: member.rank))
    return groups


def _is_event(group: list[_Member]) -> bool:
    """A lone point that is only watched is no event."""
    worst = group[0]
    n_points = len({member.assessment.point_id for member in group})
    return worst.finding.status == Status.ALARM or worst.kind in _OF_GAUGES or n_points >= FEWEST_WATCHED


def _event(event_id: str, group: list[_Member]) -> Event:
    by_point = defaultdict(list)
    for member in group:
        by_point[member.assessment.point_id].append(member)
    points = [members[0] for members in by_point.values()]
    worst = points[0]
    kinds = [member.kind for member in points]
    kind = worst.kind if worst.kind in _LIMITS else max(dict.fromkeys(kinds), key=kinds.count)
    alike = [member for member in points if member.kind == kind]
    unit = mode(member.assessment.unit for member in (alike[:1] if kind in _LIMITS else points))
    comparable = [member for member in (alike if kind in _LIMITS else points) if member.assessment.unit == unit]
    size = max((member.size for member in comparable), key=abs, default=worst.size)
    clearest = max([member for member in comparable if member.kind == kind] or alike, key=lambda one: abs(one.size))
    since = clearest.since if kind in MOVEMENTS else min(member.since for member in alike)
    amount: Amount | Message = Amount(size, unit)
    if len(points) > 1:
        amount = msg("up to {size}", size=amount)
    where = _where([member.assessment for member in points])
    what = [msg(_WHAT[kind], where=where, size=amount, date=since.date())]

    worst_findings = [member.finding for member in group if member.finding.status == worst.finding.status]
    known = [finding.growing for finding in worst_findings if finding.growing is not None]
    growing = mean(known) >= SOME_GROWING if known else None
    if all(member.finding.earlier and member.finding.growing is False for member in group):
        what.append(msg("It is over, but its alarm is not acknowledged."))
    elif growing is not None:
        what.append(msg("It is still growing.") if growing else msg("It has not clearly grown lately."))
    if len(points) == 1:
        what += [member.finding.text for member in group[1:] if member.since != since]
    if kind in MOVEMENTS:
        what += _standing([member.assessment for member in comparable], size)
    cause, why = _cause(kind, points)
    return Event(
        id=event_id,
        status=worst.finding.status,
        kind=kind,
        point_ids=tuple(by_point),
        since=since,
        size=None if kind in _OF_GAUGES else size,
        unit=unit,
        growing=growing,
        cause=cause,
        what=tuple(with_decimals(sentence, worst.assessment.decimals) for sentence in what),
        why=why,
        actions=_actions(kind, cause, worst.assessment),
    )


def _standing(assessments: list[Assessment], size: float) -> list[Message]:
    """How far the furthest of the points now lies from its expected value."""
    offsets = {
        one.label: Amount(one.value - one.expected, one.unit)
        for one in assessments
        if one.value is not None and one.expected is not None
    }
    if not offsets:
        return []
    furthest = max(offsets, key=lambda label: offsets[label].value * size)
    return [msg("{point} is now {size} from its expected value.", point=furthest, size=offsets[furthest])]


def _where(assessments: list[Assessment]) -> Message | str:
    """The points, and the blocks or chainages that they span."""
    ordered = sorted(assessments, key=lambda assessment: assessment.neighbourhood.order)
    first = ordered[0]
    last = ordered[-1]
    names: Message | str = ", ".join(assessment.label for assessment in ordered)
    if len(ordered) > 2 and last.neighbourhood.order - first.neighbourhood.order == len(ordered) - 1:
        names = _span(first.label, last.label)
    elif len(ordered) > MOST_NAMED:
        worst = ", ".join(assessment.label for assessment in assessments[: MOST_NAMED - 1])
        names = msg("{names} and {count} more", names=worst, count=len(ordered) - MOST_NAMED + 1)
    placed = [assessment.neighbourhood for assessment in ordered if assessment.neighbourhood.chainage is not None]
    placed = sorted(placed, key=lambda place: place.chainage or 0.0) or [one.neighbourhood for one in ordered]
    start = placed[0]
    end = placed[-1]
    if start.place and end.place:
        return msg("{names} ({place})", names=names, place=_span(start.place, end.place))
    if start.chainage is None:
        return names
    return msg("{names} (chainage {place} m)", names=names, place=_span(f"{start.chainage:g}", f"{end.chainage:g}"))


def _span(start: str, end: str) -> Message | str:
    return start if start == end else msg("{start} to {end}", start=start, end=end)


def _count_places(points: list[_Member]) -> int:
    """Two columns with one position may be one instrument, and then do not confirm each other."""
    places = {
        (around.chainage, around.elevation) if None not in (around.chainage, around.elevation) else around.order
        for around in (member.assessment.neighbourhood for member in points)
    }
    return len(places)


def _cause(kind: FindingKind, points: list[_Member]) -> tuple[Cause, Message]:
    if kind == FindingKind.STUCK:
        return Cause.INSTRUMENT, msg("It looks like the instrument, since a working gauge always scatters a little.")
    if kind == FindingKind.REPLACED:
        return Cause.INSTRUMENT, msg("It looks like the instrument: a gauge that was repaired or replaced.")
    sizes = [abs(member.size) for member in points]
    if len(points) >= FEWEST_WATCHED and kind in _ABRUPT and min(sizes) > ALIKE * max(sizes):
        return Cause.UNCLEAR, msg(
            "It may be the structure or a datum that they share, since all {n} points shifted by the same amount.",
            n=len(points),
        )
    if _count_places(points) > 1:
        return Cause.STRUCTURE, msg("It looks like the structure, since {n} points moved together.", n=len(points))
    around = points[0].assessment.neighbourhood
    own = {member.assessment.label for member in points}
    moved = [label for label in around.moved if label not in own]
    if moved and len(moved) >= len(around.still):
        return Cause.STRUCTURE, msg("It looks like the structure, since {points} moved too.", points=", ".join(moved))
    if moved:
        return Cause.UNCLEAR, msg(
            "It may be a local movement or the instrument, since only {points} moved too.", points=", ".join(moved)
        )
    if not around.still:
        return Cause.UNCLEAR, msg("It may be the structure or the instrument: no neighbour can tell.")
    still = ", ".join(around.still[: MOST_NAMED - 1])
    if kind in _ABRUPT:
        return Cause.INSTRUMENT, msg(
            "It looks like the instrument, since it was sudden and {points} did not move.", points=still
        )
    return Cause.UNCLEAR, msg(
        "It may be a local movement or the instrument, since {points} did not move.", points=still
    )


def _actions(kind: FindingKind, cause: Cause, worst: Assessment) -> tuple[Message, ...]:
    inspection = msg(specification_named(worst.instrument).inspection)
    if kind == FindingKind.STUCK:
        return (msg("Test the gauge, and read the point by hand until it works."),)
    if kind == FindingKind.REPLACED:
        return (msg("Confirm that in the maintenance log, and set a reference period that starts after it."),)
    if kind == FindingKind.SPIKE:
        return (msg("Read again today. If the value was wrong, exclude it."),)
    if kind in (FindingKind.ACCELERATING, *_LIMITS) and worst.status == Status.ALARM:
        return msg("Tell the engineer in charge today, and read more often."), inspection
    if cause == Cause.STRUCTURE:
        return msg("Read more often, and check the datum by an independent survey."), inspection
    return msg("Check the gauge against an independent measurement; record a reset if it was disturbed."), inspection
