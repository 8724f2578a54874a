"""Dam checks: the readings after a reference period, against a model frozen on that period."""

from dataclasses import replace

import numpy as np

from crestline.arrays import YEAR
from crestline.errors import CrestlineError
from crestline.evaluation.projection import project
from crestline.evaluation.results import Projection
from crestline.i18n import Message, msg
from crestline.models.contract import Stage
from crestline.models.hst import Hst
from crestline.monitoring import customary, rules
from crestline.monitoring.movement import concluded, staleness
from crestline.monitoring.results import Assessment, Finding, Status, Trace
from crestline.settings.checks import Checks
from crestline.settings.recipe import Recipe
from crestline.statistics.metrics import rms
from crestline.statistics.record import Record

FEWEST_REFERENCE = 20  # readings
TOO_WIDE = 0.6  # the band's half-width, against the range of the reference readings


def without_model(found: Assessment, reason: Message) -> Assessment:
    return replace(found, findings=(*found.findings, Finding(Status.NOT_ASSESSED, reason)))


def conclude(found: Assessment, record: Record, as_of: float, checks: Checks) -> Assessment:
    normal = Finding(Status.NORMAL, msg("It behaves as in the reference period."))
    if all(finding.status == Status.NORMAL for finding in found.findings):
        found = replace(found, findings=(normal, *found.findings))
    return concluded(found, staleness(record, as_of, checks), normal)


def assess_dam(found: Assessment, record: Record, until: float, checks: Checks) -> Assessment:
    """Add the model's figures and findings to those of the latest reading. `until` ends the reference period."""
    n = int(np.searchsorted(record.days, until))
    if n < FEWEST_REFERENCE or np.ptp(record.days[:n]) < 0.9 * YEAR:
        return without_model(
            found, msg("No model: the reference period needs a year and {n} readings.", n=FEWEST_REFERENCE)
        )
    if n == len(record):
        return without_model(found, msg("There is no reading after the reference period."))
    try:
        model = project(record, n, np.empty(0), "structural", Recipe())
    except CrestlineError as error:
        return without_model(found, error.message)
    lower, upper = model.expected - model.half_width, model.expected + model.half_width
    z, errors = 1.96 * (record.values - model.expected) / model.half_width, np.concatenate(model.held_out)
    found = replace(
        found,
        drift=model.drift,
        validation_rmse=rms(errors),
        validation_r2=float(1 - np.mean(errors**2) / record.values[:n].var()),
        trace=Trace(model.times, record.values, model.expected, lower, upper, z, n),
        improbable=customary.improbable_values(record[:n][~model.flagged[:n]].readings, checks.probability),
    )
    extra = [customary.small_probability_rule(record.values[-1], found.improbable)] if checks.small_probability else []
    if np.isnan(z[-1]):
        found = without_model(found, msg("A load is missing on the date of the latest reading."))
        return replace(found, findings=(*found.findings, *filter(None, extra)))
    hst_expected, s = _hst(record, model)
    extra += [customary.s_rule(record.values[-1] - hst_expected, s)] if checks.customary else []
    return replace(
        found,
        findings=(*found.findings, *filter(None, [*_model_findings(record, model, found.unit), *extra])),
        severity=max(found.severity, abs(float(z[-1])) / rules.RUN_LIMIT),
        expected=float(model.expected[-1]),
        lower=float(lower[-1]),
        upper=float(upper[-1]),
        hst_expected=hst_expected,
        hst_s=s,
    )


def _hst(record: Record, model: Projection) -> tuple[float, float]:
    known = np.isfinite(model.expected[: model.n_fitted])
    reference, flagged = record[: model.n_fitted][known], model.flagged[: model.n_fitted][known]
    hst = Hst(Stage(len(reference), len(reference), flagged, reference[~flagged]))
    return float(hst.regression(record[-1:])[0]), hst.correlation_and_sd(reference)[1]


def _model_findings(record: Record, model: Projection, unit: str) -> list[Finding | None]:
    n = model.n_fitted
    later = n + np.flatnonzero(np.isfinite(model.expected[n:]))
    known = np.isfinite(model.expected)
    residuals, sd = (record.values - model.expected)[known], model.half_width[known] / 1.96
    z = (residuals / sd)[-len(later) :]
    jumps = (1.96 * (record.values - model.rolling) / model.rolling_half_width)[later]
    findings: list[Finding | None] = [*rules.departures(z, jumps, residuals[-1], unit, rules.memory_of(model.held_out))]
    findings.append(rules.step(residuals, sd, jumps, model.rolling_half_width[-1] / 1.96, unit))
    findings.append(rules.steady_drift(model.drift, unit) if model.drift else None)
    if model.half_width[-1] > TOO_WIDE * np.ptp(record.values[:n][~model.flagged[:n]]):
        findings.append(Finding(Status.WATCH, msg("The band is too wide for a change to be noticed.")))
    if model.outside[-1]:
        findings.append(Finding(Status.WATCH, msg("The loads are outside the range of the reference period.")))
    return findings
