"""Departures as findings and episodes, in words."""

from dataclasses import replace

from crestline.arrays import Floats, time_of, to_times
from crestline.i18n import N_, Message, msg
from crestline.monitoring.evidence import with_findings
from crestline.monitoring.results import Assessment, Episode, Finding, FindingKind, Rule, Speeds, Status
from crestline.monitoring.shapes import Shape, speeds
from crestline.units import Amount

MONTH = 30.0  # days

_SENTENCES = {
    FindingKind.SPIKE: N_("The reading of {date} jumped by {size}."),
    FindingKind.STEP: N_("It stepped by {size} on {date}."),
    FindingKind.DRIFT: N_("It has drifted by {size} since {date}."),
    FindingKind.ACCELERATING: N_("It has moved by {size} since {date}, faster and faster."),
}


def finding_of(shape: Shape, status: Status, days: Floats, unit: str) -> Finding:
    since = time_of(days, shape.row)
    text = msg(_SENTENCES[shape.kind], size=Amount(shape.size, unit), date=since.date())
    growing = None if shape.kind == FindingKind.SPIKE else shape.growing
    return Finding(
        status,
        text,
        kind=shape.kind,
        since=since,
        size=shape.size,
        growing=growing,
        halfway=time_of(days, shape.halfway),
    )


def with_speeds(assessment: Assessment, shape: Shape, status: Status, days: Floats) -> Assessment:
    """With the rates of a movement that accelerates, and a finding on whether they still rise."""
    if shape.kind != FindingKind.ACCELERATING:
        return assessment
    middles, per_day = speeds(days[shape.row - 1 :][: len(shape.movement)], shape.movement)
    rates = Speeds(to_times(middles), per_day)
    return with_findings(replace(assessment, speeds=rates), Finding(status, _speed_text(rates, assessment.unit)))


def _speed_text(speeds: Speeds, unit: str) -> Message:
    before, lately = (Amount(float(MONTH * rate), unit) for rate in speeds.per_day[-2:])
    if speeds.rising:
        return msg("The rate is still rising: {lately} a month lately, after {before}.", lately=lately, before=before)
    return msg("The rate is no longer rising: {lately} a month lately, after {before}.", lately=lately, before=before)


def episode_of(
    assessment: Assessment,
    findings: list[Finding],
    days: Floats,
    rows: tuple[int, int, int],
    peak: float,
    *,
    ongoing: bool,
    breached: int | None,
) -> Episode:
    """`rows` are those of its first reading, its peak and its last reading."""
    start, peak_time, end = (time_of(days, row) for row in rows)
    return Episode(
        point_id=assessment.point_id,
        label=assessment.label,
        unit=assessment.unit,
        rule=Rule.DEPARTURE,
        kind=findings[0].kind,
        start=start,
        peak_time=peak_time,
        peak=peak,
        size=findings[0].size,
        end=end,
        ongoing=ongoing,
        brief=breached is None,
        breached=None if breached is None else time_of(days, breached),
        reasons=tuple(finding.text for finding in findings),
    )
