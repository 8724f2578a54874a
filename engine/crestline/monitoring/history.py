"""Following episodes from check to check. One that was raised keeps its point in alarm until it is acknowledged."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from datetime import datetime, timedelta

from crestline.errors import CrestlineError
from crestline.i18n import Message, msg, tr
from crestline.monitoring.events import with_events
from crestline.monitoring.results import (
    Assessment,
    Episode,
    Finding,
    Handling,
    Overview,
    Rule,
    Signature,
    Status,
    worst_first,
)
from crestline.site import Site

MUCH_WORSE = 1.2  # times the peak that was acknowledged

History = tuple[Episode, ...]


def _by_point(episodes: Iterable[Episode]) -> dict[str, list[Episode]]:
    by_point = defaultdict(list)
    for episode in episodes:
        by_point[episode.point_id].append(episode)
    return by_point


def _is_same(old: Episode, new: Episode) -> bool:
    return old.rule in (new.rule, Rule.READING) and old.start <= new.end and new.start <= old.end


def followed_up(
    overview: Overview, history: Sequence[Episode] = (), unjudged: Mapping[str, datetime] | None = None
) -> tuple[Overview, History]:
    """The overview and the history, each brought into line with the other.

    An episode is raised if it reaches into the look-back, or into readings that no check has seen: `unjudged` gives
    the first of those for each point id.
    """
    stored = _by_point(history)
    look_back = overview.as_of - timedelta(overview.specification.look_back_days)
    assessments = []
    for assessment in overview.assessments:
        since = min(look_back, (unjudged or {}).get(assessment.point_id, look_back))
        stored[assessment.point_id], brief = _merged(assessment, stored[assessment.point_id], since)
        findings = [finding for finding in assessment.findings if not finding.earlier]
        if brief and all(finding.status != Status.NOT_ASSESSED for finding in findings):
            text = msg(
                "A brief excursion on {date} came back: {reason}", date=brief[-1].peak_time, reason=brief[-1].reasons[0]
            )
            findings.append(_of_episode(brief[-1], Status.WATCH, text))
        assessments.append(replace(assessment, findings=tuple(findings)))
    merged = tuple(sorted((episode for own in stored.values() for episode in own), key=lambda episode: episode.start))
    return held(replace(overview, assessments=tuple(assessments)), merged), merged


def _merged(assessment: Assessment, stored: list[Episode], since: datetime) -> tuple[list[Episode], list[Episode]]:
    """The point's history after this check, and the brief episodes since `since`, which raise no alarm."""
    merged = []
    brief = []
    for new in assessment.episodes:
        if same := [old for old in stored if _is_same(old, new)]:
            stored = [old for old in stored if not _is_same(old, new)]
            merged.append(_continued(same, new))
        elif new.brief:
            brief += [new] if new.end >= since and not new.ongoing else []
        elif new.reaches(since):
            merged.append(replace(new, handling=Handling.OPEN))
    # Only a model can say that a departure is over.
    no_model = assessment.trace is None
    ended = [replace(old, ongoing=old.ongoing and no_model and old.rule == Rule.DEPARTURE) for old in stored]
    return [*ended, *merged], brief


def _continued(same: list[Episode], new: Episode) -> Episode:
    """It needs acknowledging again if it broke out anew, or was much worse for a time that no check saw."""
    last = max(same, key=lambda old: old.end)
    comparable = last.rule == new.rule
    broke_out = new.end > last.end and (last.handling == Handling.CLOSED or (comparable and not last.ongoing))
    worsened = (
        comparable and not new.ongoing and new.peak_time > last.end and abs(new.peak) > MUCH_WORSE * abs(last.peak)
    )
    reopened = broke_out or worsened or any(old.handling == Handling.OPEN for old in same)
    return replace(
        new,
        start=min(new.start, *(old.start for old in same)),
        handling=Handling.OPEN if reopened else last.handling,
        signatures=tuple(dict.fromkeys(signature for old in same for signature in old.signatures)),
    )


def held(overview: Overview, history: Sequence[Episode]) -> Overview:
    """The overview with the alarms that the history holds up, and no others that it held up before."""
    day = overview.as_of.date()
    stored = _by_point(episode for episode in history if overview.is_current or episode.start.date() <= day)
    assessments = []
    for assessment in overview.assessments:
        findings = [f for f in assessment.findings if not (f.earlier and f.status == Status.ALARM)]
        alarming = any(finding.status == Status.ALARM for finding in findings)
        holding = [episode for episode in stored[assessment.point_id] if _holds(episode, assessment, alarming)]
        findings += [_holding_finding(episode) for episode in sorted(holding, key=lambda episode: episode.end)[-1:]]
        assessments.append(replace(assessment, findings=worst_first(findings)))
    assessments.sort(key=lambda assessment: (list(Status).index(assessment.status), -assessment.severity))
    return with_events(replace(overview, assessments=tuple(assessments)))


def _holds(episode: Episode, assessment: Assessment, alarming: bool) -> bool:
    if episode.ongoing and alarming:  # the latest reading says it already
        return False
    unjudged = episode.ongoing and episode.rule == Rule.DEPARTURE and assessment.trace is None
    return episode.handling == Handling.OPEN or (unjudged and episode.handling != Handling.CLOSED)


def _holding_finding(episode: Episode) -> Finding:
    reason = episode.reasons[0] if episode.reasons else ""
    if episode.handling == Handling.OPEN:
        text = msg("The alarm that began on {date} is not acknowledged: {reason}", date=episode.start, reason=reason)
    else:
        text = msg("The alarm that began on {date} still stands: {reason}", date=episode.start, reason=reason)
    return _of_episode(episode, Status.ALARM, text)


def _of_episode(episode: Episode, status: Status, text: Message) -> Finding:
    growing = None if episode.ongoing else False
    size = episode.peak if episode.size is None else episode.size
    return Finding(status, text, earlier=True, kind=episode.kind, since=episode.start, size=size, growing=growing)


def with_mistakes_closed(history: Sequence[Episode], overview: Overview, site: Site) -> History:
    """Close each episode that covers a corrected reading which it rests on, and that the readings no longer show."""
    assessments = {assessment.point_id: assessment for assessment in overview.assessments}
    in_force = [
        one
        for key in dict.fromkeys(c.series_id for c in site.corrections)
        for one in site.corrections_of(site.series[key])
    ]

    def rests_on(series_id: str) -> set[str]:
        formula = site.series[series_id].formula
        return {series_id}.union(*map(rests_on, formula.sources if formula else ()))

    def settled(episode: Episode) -> Episode:
        assessment = assessments.get(episode.point_id)
        if episode.handling == Handling.CLOSED or assessment is None or assessment.status == Status.NOT_ASSESSED:
            return episode
        if any(_is_same(episode, shown) for shown in assessment.episodes):
            return episode
        sources = rests_on(episode.point_id) | {load.id for load in site.loads if episode.rule == Rule.DEPARTURE}
        for correction in in_force:
            if correction.series_id in sources and episode.start.date() <= correction.time.date() <= episode.end.date():
                note = tr("Caused by a wrong value, which was corrected: {reason}", reason=correction.reason)
                signature = Signature(datetime.now().replace(microsecond=0), "", note, closes=True)
                return replace(episode, handling=Handling.CLOSED, signatures=(*episode.signatures, signature))
        return episode

    return tuple(map(settled, history)) if in_force else tuple(history)


def with_unraised(history: Sequence[Episode], overview: Overview | None) -> list[Episode]:
    """Every episode that is known: those of the history, and those that the check found but did not raise."""
    if overview is None:
        return list(history)
    stored = _by_point(followed_up(overview, history)[1])
    shown = (episode for assessment in overview.assessments for episode in assessment.episodes)
    unraised = [new for new in shown if not any(_is_same(old, new) for old in stored[new.point_id])]
    return sorted([*(episode for own in stored.values() for episode in own), *unraised], key=lambda e: e.start)


def signed(history: Sequence[Episode], chosen: Collection[Episode], name: str, note: str, close: bool) -> History:
    """Acknowledge the chosen episodes, or close them."""
    if not name.strip():
        raise CrestlineError(msg("Give your name: it is printed in the reports."))
    if not note.strip():
        raise CrestlineError(msg("Say what was found or done: it is printed in the reports."))
    signature = Signature(datetime.now().replace(microsecond=0), name.strip(), note.strip(), close)
    keys = {episode.key for episode in chosen}
    unraised = [episode for episode in chosen if episode.handling == Handling.NOT_RAISED]

    def sign(episode: Episode) -> Episode:
        handling = Handling.CLOSED if close or episode.handling == Handling.CLOSED else Handling.ACKNOWLEDGED
        return replace(episode, handling=handling, signatures=(*episode.signatures, signature))

    return tuple(sign(episode) if episode.key in keys else episode for episode in (*history, *unraised))
