"""What a point's comparison with its frozen model, and its witnesses, say of it."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime, timedelta

import numpy as np

from crestline import units
from crestline.arrays import YEAR, Floats, Mask, time_of, to_times
from crestline.evaluation.results import Drift
from crestline.i18n import msg
from crestline.monitoring import customary, frozen
from crestline.monitoring.comparison import Compared, Scores
from crestline.monitoring.convergence import is_unabated
from crestline.monitoring.departures import Departure, Evidence
from crestline.monitoring.evidence import not_assessed, only_alarms, with_findings
from crestline.monitoring.results import Assessment, Estimates, Expectation, Finding, FindingKind, Rule, Status
from crestline.monitoring.short_records import with_short_record_rules
from crestline.monitoring.signs import Sign
from crestline.monitoring.witnesses import Testimony
from crestline.monitoring.wording import episode_of, finding_of, with_speeds
from crestline.settings.checks import Checks
from crestline.site import ROLE_LABELS
from crestline.statistics.metrics import Z95
from crestline.statistics.record import Record
from crestline.units import Amount

TOO_WIDE = 0.6  # the band's half-width, against the range of the reference readings
RECENT_STEP = 2 * YEAR  # a step inside the reference period is watched for this long, and later only mentioned
SAME_STEP = timedelta(days=31)  # from one that the engineer has judged to be movement


def assess(
    assessment: Assessment,
    record: Record,
    stuck: Mask,
    compared: Compared,
    testimony: Testimony | None,
    checks: Checks,
    movements: Sequence[datetime],
) -> Assessment:
    """Add the model's figures, findings and episodes to those of the limits.

    `movements` are the times of the point's steps that the engineer has judged.
    """
    if compared.scores is None:
        return _without_model(assessment, record[~stuck], compared)
    scores = compared.scores
    assessment = replace(assessment, drift=compared.drift)
    assessment = _with_model(assessment, record, scores, testimony)
    assessment, optional = customary.with_customary_limits(assessment, record, scores, checks)
    judged = _with_departures(assessment, record, scores, testimony, optional)
    if compared.lesser and not _departs(judged):
        # The frozen model cannot speak for the latest reading. A lesser one can still raise an alarm, but clear none.
        lesser = _with_departures(assessment, record, compared.lesser, None, None)
        if _departs(lesser) and only_alarms(lesser.findings):
            text = msg("It was judged by a model that does without the missing load.")
            judged = with_findings(lesser, Finding(Status.NORMAL, text))
    for role in record.missing_loads():
        text = msg("{load} is missing on the date of the latest reading.", load=msg(ROLE_LABELS[role]))
        judged = not_assessed(judged, text, FindingKind.MISSING_LOAD)
    judged = with_findings(judged, *_earlier_steps(judged, scores, movements))
    return _with_cautions(judged, record, scores) if scores.rows[-1] == len(record) - 1 else judged


def _without_model(assessment: Assessment, record: Record, compared: Compared) -> Assessment:
    if compared.replaced is not None:
        record = record[record.days >= compared.replaced]
        since = time_of(record.days, 0)
        text = msg(
            "It scatters far less since {date}, as if the gauge had been replaced, and has no year of reference "
            "since then. Give it a later reference period.",
            date=since,
        )
        assessment = with_findings(
            assessment, Finding(Status.NOT_ASSESSED, text, kind=FindingKind.REPLACED, since=since)
        )
    elif compared.obstacle:
        kind = FindingKind.SHORT_RECORD if compared.is_short else FindingKind.NO_MODEL
        assessment = not_assessed(assessment, compared.obstacle, kind)
    is_current = len(record) and time_of(record.days, -1) == assessment.time
    return with_short_record_rules(assessment, record) if is_current else assessment


def _departs(assessment: Assessment) -> bool:
    return any(episode.ongoing and episode.rule == Rule.DEPARTURE for episode in assessment.episodes)


def _bounded(values: Floats, record: Record, scores: Scores) -> Floats:
    return np.maximum(values, record[scores.rows[: scores.n_reference]].lowest)


def _with_model(assessment: Assessment, record: Record, scores: Scores, testimony: Testimony | None) -> Assessment:
    def on_record(values: Floats) -> Floats:
        whole = np.full(len(record), np.nan)
        whole[scores.rows[len(scores.rows) - len(values) :]] = values
        return whole

    sd = frozen.band_sd(scores.model, scores.days)
    expected = record.values[scores.rows] - scores.residuals
    later = slice(scores.n_reference, None)
    suggested = expected[later] + scores.sd[Sign.RESIDUAL, later] * testimony.estimate if testimony else None
    trace = Expectation(
        times=to_times(record.days),
        observed=record.values,
        expected=on_record(_bounded(expected, record, scores)),
        lower=on_record(_bounded(expected - Z95 * sd, record, scores)),
        upper=on_record(_bounded(expected + Z95 * sd, record, scores)),
        standardised=on_record(scores.residuals / sd),
        n_reference=int(scores.rows[scores.n_reference - 1]) + 1,
        first_reference=int(scores.rows[0]),
        from_neighbours=None if suggested is None else on_record(_bounded(suggested, record, scores)),
    )

    def latest(values: Floats | None) -> float | None:
        return float(values[-1]) if values is not None and np.isfinite(values[-1]) else None

    rmse = scores.model.validation_rmse
    return replace(
        assessment,
        trace=trace,
        expected=latest(trace.expected),
        lower=latest(trace.lower),
        upper=latest(trace.upper),
        from_neighbours=latest(trace.from_neighbours),
        missed=_missed(record, scores, testimony) if testimony else None,
        validation_rmse=rmse,
        validation_r2=float(1 - rmse**2 / record.values[scores.rows[: scores.n_reference]].var()),
    )


def _missed(record: Record, scores: Scores, testimony: Testimony) -> Estimates | None:
    unread = replace(record, days=testimony.missed_days, values=testimony.missed_days)
    known = unread.covered()
    if not known.any():
        return None
    unread = unread[known]
    sd = frozen.standard_deviations(scores.model, unread.days)[Sign.RESIDUAL]
    values = frozen.expected_after(scores.model, unread) + sd * testimony.missed_estimate[known]
    return Estimates(to_times(unread.days), _bounded(values, record, scores), Z95 * sd * testimony.missed_sd[known])


def _with_departures(
    assessment: Assessment, record: Record, scores: Scores, testimony: Testimony | None, optional: Mask | None
) -> Assessment:
    """`optional` marks the later readings at which the customary limits alarm."""
    evidence = Evidence(scores, testimony)
    if optional is None:
        optional = np.zeros(len(scores.days) - scores.n_reference, bool)
    episodes = list(assessment.episodes)
    for departure in evidence.departures(optional):
        status = Status.ALARM if departure.share >= 1 else Status.WATCH
        findings = [finding_of(shape, status, scores.days, assessment.unit) for shape in departure.shapes]
        if departure.alarmed:
            rows = (departure.first, departure.peak, departure.last)
            peak = float(scores.residuals[departure.peak])
            episodes.append(
                episode_of(
                    assessment,
                    findings,
                    scores.days,
                    rows,
                    peak,
                    ongoing=departure.ongoing,
                    breached=departure.breached,
                )
            )
        # A reading that cannot be judged never clears the alarm of the last one that could.
        if departure.ongoing and (status == Status.ALARM or scores.rows[-1] == len(record) - 1):
            assessment = _with_latest(assessment, departure, findings, scores.days)
    severity = max(assessment.severity, evidence.latest_share)
    return replace(assessment, episodes=tuple(sorted(episodes, key=lambda episode: episode.start)), severity=severity)


def _with_latest(assessment: Assessment, departure: Departure, findings: list[Finding], days: Floats) -> Assessment:
    status = findings[0].status
    assessment = with_findings(assessment, *findings)
    for shape in departure.shapes:
        assessment = with_speeds(assessment, shape, status, days)
    if departure.by_witnesses:
        note = msg("This is counted from what its neighbours' readings suggest.")
        return with_findings(assessment, Finding(status, note))
    return assessment


def _earlier_steps(assessment: Assessment, scores: Scores, movements: Sequence[datetime]) -> list[Finding]:
    findings = []
    for day, size in reversed(scores.model.steps):
        since = time_of(np.array([day]), 0)
        is_judged = any(abs(since - time) <= SAME_STEP for time in movements)
        is_news = scores.days[-1] - day < RECENT_STEP and not is_judged
        text = msg(
            "It stepped by {size} on {date}, inside the reference period; the model allows for that.",
            size=Amount(size, assessment.unit),
            date=since,
        )
        status = Status.WATCH if is_news else Status.NORMAL
        findings.append(Finding(status, text, kind=FindingKind.STEP, since=since, size=size, growing=False))
    return findings


def _with_cautions(assessment: Assessment, record: Record, scores: Scores) -> Assessment:
    """What else is to be said of a latest reading that was judged."""
    half_width = float(Z95 * frozen.band_sd(scores.model, scores.days[-1:])[0])
    is_quiet = all(finding.status == Status.NORMAL for finding in assessment.findings)
    if _is_weak(half_width, record, scores, assessment.unit):
        text = msg(
            "Its model is too weak to notice a fault: the band is ±{band}. Check the gauge and its reference period.",
            band=Amount(half_width, assessment.unit),
        )
        return not_assessed(assessment, text, FindingKind.WEAK_MODEL)
    if is_quiet and assessment.drift and (finding := _steady_drift(assessment.drift, half_width, assessment.unit)):
        assessment = with_findings(assessment, finding)
    if record[scores.rows].outside(scores.n_reference)[-1]:
        text = msg("The loads are outside the range of the reference period.")
        assessment = with_findings(assessment, Finding(Status.WATCH, text, kind=FindingKind.NEW_LOADS))
    return assessment


def _is_weak(half_width: float, record: Record, scores: Scores, unit: str) -> bool:
    """Too wide for what the point has ever done or, where the loads explain little, for its kind of instrument."""
    model = scores.model
    readings = record.values[scores.rows[: scores.n_reference]] - frozen.step_offsets(model.steps, model.days)
    low, high = np.quantile(readings, [0.005, 0.995])
    widest = record.specification.widest_band
    factor = units.factor(unit, widest.unit) if widest else None
    explains_little = half_width / Z95 > np.sqrt(0.5) * readings.std()
    too_wide_for_kind = widest and factor and explains_little and half_width * factor > widest.value
    return bool(half_width > TOO_WIDE * (high - low) or too_wide_for_kind)


def _steady_drift(drift: Drift, half_width: float, unit: str) -> Finding | None:
    if not is_unabated(drift, half_width):
        return None
    text = msg(
        "It drifts by {rate} ± {margin} a year ({start} to {end}) and is not slowing.",
        rate=Amount(drift.per_year),
        margin=Amount(drift.margin, unit),
        start=drift.start and drift.start.date(),
        end=drift.end and drift.end.date(),
    )
    return Finding(Status.WATCH, text, kind=FindingKind.DRIFT, since=drift.start, size=drift.per_year, growing=True)
