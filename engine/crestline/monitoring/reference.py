"""The readings after a reference period, against a model frozen on that period."""

from dataclasses import replace

import numpy as np

from crestline.arrays import YEAR, Floats, Ints
from crestline.errors import CrestlineError
from crestline.evaluation.projection import project
from crestline.evaluation.results import Projection
from crestline.i18n import msg
from crestline.models.baselines.hst import Hst
from crestline.models.contract import Fold
from crestline.monitoring import customary, rules
from crestline.monitoring.departures import departures
from crestline.monitoring.evidence import not_assessed, only_alarms
from crestline.monitoring.results import Assessment, Expectation, Finding, Rule, Status
from crestline.settings.checks import Checks
from crestline.settings.recipe import Recipe
from crestline.site import ROLE_LABELS, Role
from crestline.statistics.metrics import Z95, rms
from crestline.statistics.record import Record

FEWEST_REFERENCE = 20  # readings
TOO_WIDE = 0.6  # the band's half-width, against the range of the reference readings


def assess(assessment: Assessment, record: Record, until: float, checks: Checks) -> Assessment:
    """Add the model's figures, findings and episodes to those of the limits. `until` ends the reference period."""
    judged = _judged(assessment, record, until, checks)
    missing = [role for role, load in record.loads.items() if judged.trace and not load.covers(record.days[-1:])[0]]
    if missing and Role.LEVEL not in missing and not _departs(judged):
        # The frozen model cannot speak for the latest reading. A lesser one can still raise an alarm, but clear none.
        loads = {role: load for role, load in record.loads.items() if role not in missing}
        lesser = _judged(assessment, replace(record, loads=loads), until, checks)
        if _departs(lesser) and only_alarms(lesser.findings):
            text = msg("It was judged by a model that does without the missing load.")
            judged = replace(lesser, findings=(*lesser.findings, Finding(Status.NORMAL, text)))
    for role in missing:
        text = msg("{load} is missing on the date of the latest reading.", load=msg(ROLE_LABELS[role]))
        judged = not_assessed(judged, text)
    return judged


def _departs(assessment: Assessment) -> bool:
    return any(episode.ongoing and episode.rule == Rule.DEPARTURE for episode in assessment.episodes)


def _judged(assessment: Assessment, record: Record, until: float, checks: Checks) -> Assessment:
    n = int(np.searchsorted(record.days, until))
    if n < FEWEST_REFERENCE or np.ptp(record.days[:n]) < 0.9 * YEAR:
        text = msg("No model: the reference period needs a year and {n} readings.", n=FEWEST_REFERENCE)
        return not_assessed(assessment, text)
    if n == len(record):
        return not_assessed(assessment, msg("There is no reading after the reference period."))
    try:
        model = project(record, n, np.empty(0), "structural", Recipe())
    except CrestlineError as error:
        return not_assessed(assessment, error.message)
    assessment = _with_model(assessment, record, model, checks)
    later = n + np.flatnonzero(np.isfinite(model.expected[n:]))
    if checks.small_probability:
        finding = customary.small_probability_rule(record.values[-1], assessment.improbable)
        assessment = replace(assessment, findings=(*assessment.findings, *filter(None, [finding])))
    return _with_rules(assessment, record, model, later, checks) if len(later) else assessment


def _with_model(assessment: Assessment, record: Record, model: Projection, checks: Checks) -> Assessment:
    n = model.n_fitted
    lower = model.expected - model.half_width
    upper = model.expected + model.half_width
    z = Z95 * (record.values - model.expected) / model.half_width
    held_out = np.concatenate(model.held_out)
    return replace(
        assessment,
        drift=model.drift,
        validation_rmse=rms(held_out),
        validation_r2=float(1 - np.mean(held_out**2) / record.values[:n].var()),
        trace=Expectation(model.times, record.values, model.expected, lower, upper, z, n),
        improbable=customary.improbable_values(record[:n][~model.flagged[:n]].readings, checks.probability),
    )


def _with_rules(assessment: Assessment, record: Record, model: Projection, later: Ints, checks: Checks) -> Assessment:
    """`later` holds the rows after the reference period whose loads are known."""
    errors = _errors(record, model, later)
    raised = rules.signals(errors)
    findings: list[Finding | None] = [*rules.latest_findings(errors, raised, assessment.unit)]
    values = record.values[later]
    hst_expected, s = _hst(record, model, later)
    optional = np.zeros(len(later), bool)
    if checks.customary:
        optional |= abs(values - hst_expected) > 3 * s
        findings.append(customary.s_rule(values[-1] - hst_expected[-1], s))
    if checks.small_probability and assessment.improbable:
        optional |= (values < assessment.improbable[0]) | (values > assessment.improbable[1])
    episodes = sorted([*assessment.episodes, *departures(assessment, errors, raised, optional)], key=lambda e: e.start)
    severity = max(assessment.severity, abs(float(errors.z[-1])) / rules.RUN_LIMIT)
    assessment = replace(assessment, episodes=tuple(episodes), severity=severity)
    if later[-1] < len(record) - 1:  # a missing load never clears the alarm of the last reading that had them all
        return replace(assessment, findings=(*assessment.findings, *only_alarms(list(filter(None, findings)))))
    findings += _cautions(record, model, assessment.unit)
    return replace(
        assessment,
        findings=(*assessment.findings, *filter(None, findings)),
        expected=float(model.expected[-1]),
        lower=float(model.expected[-1] - model.half_width[-1]),
        upper=float(model.expected[-1] + model.half_width[-1]),
        hst_expected=float(hst_expected[-1]),
        hst_s=s,
    )


def _errors(record: Record, model: Projection, later: Ints) -> rules.Errors:
    residuals = record.values - model.expected
    reference = residuals[: model.n_fitted]
    rolling_sd = model.rolling_half_width[later] / Z95
    return rules.Errors(
        days=record.days[later],
        residuals=residuals[later],
        sd=model.half_width[later] / Z95,
        jumps=(record.values - model.rolling)[later] / rolling_sd,
        rolling_sd=rolling_sd,
        lead_in=reference[np.isfinite(reference)][-rules.STEP_BEFORE :],
        memory=rules.memory_of(model.held_out),
    )


def _hst(record: Record, model: Projection, rows: Ints) -> tuple[Floats, float]:
    """The HST regression at these rows, and its residual standard deviation S."""
    known = np.isfinite(model.expected[: model.n_fitted])
    reference = record[: model.n_fitted][known]
    flagged = model.flagged[: model.n_fitted][known]
    hst = Hst(Fold.whole(reference, flagged))
    return hst.regression(record[rows]), hst.correlation_and_sd(reference)[1]


def _cautions(record: Record, model: Projection, unit: str) -> list[Finding | None]:
    n = model.n_fitted
    findings = [rules.steady_drift(model.drift, unit) if model.drift else None]
    if model.half_width[-1] > TOO_WIDE * np.ptp(record.values[:n][~model.flagged[:n]]):
        findings.append(Finding(Status.WATCH, msg("The band is too wide for a change to be noticed.")))
    if model.outside[-1]:
        findings.append(Finding(Status.WATCH, msg("The loads are outside the range of the reference period.")))
    return findings
