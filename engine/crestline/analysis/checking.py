"""Checking every point of a site."""

from dataclasses import replace
from datetime import date, datetime, time, timedelta

import numpy as np

from crestline.analysis.batch import cases_of, chosen_points, over_points
from crestline.arrays import to_days, to_times
from crestline.errors import CrestlineError
from crestline.evaluation.contest import Case
from crestline.i18n import msg
from crestline.instruments.registry import usual_specification
from crestline.jobs import QUIET, Job
from crestline.monitoring import evidence, reference
from crestline.monitoring.history import followed_up
from crestline.monitoring.limit_rules import against_limits
from crestline.monitoring.limits import Applied, applied_limits
from crestline.monitoring.movement import figures
from crestline.monitoring.neighbours import with_neighbours
from crestline.monitoring.results import Assessment, Overview
from crestline.settings.checks import Checks
from crestline.site import Site


def _end_of(day: date) -> float:
    return float(to_days(np.datetime64(day))) + 1


def latest_day(site: Site) -> date:
    times = [readings.times[-1] for point in chosen_points(site, ()) if len(readings := site.accepted(point))]
    times = times or [np.datetime64(entry.time) for point in site.points for entry in site.unread(point)]
    if not times:
        raise CrestlineError(msg("There is no reading."))
    day: date = max(times).item().date()
    return day


def check(site: Site, checks: Checks | None = None, as_of: date | None = None, job: Job = QUIET) -> Overview:
    """The status of every point on `as_of`, by default the day of the latest reading. Nothing later is used.

    The statuses know no earlier check. `Project.with_overview` adds what the project's history says.
    """
    checks = checks or Checks()
    kind = site.chosen_kind()
    latest = latest_day(site)
    day = as_of.date() if isinstance(as_of, datetime) else as_of or latest
    # With no day given, an entry that could not be read counts however it is dated.
    entered_until = datetime.combine(day, time.max) if as_of else datetime.max
    reference_end = None
    if usual_specification(kind).has_reference:
        until = checks.reference_until or min(day, latest) - timedelta(365)
        checks = checks.model_copy(update={"reference_until": until})
        reference_end = _end_of(until)
    cases = cases_of(site, site.points, _end_of(day), reference_end)
    limits = applied_limits(site, checks)
    plain = {case.point_id: _by_limits(site, case, limits[case.point_id], entered_until) for case in cases}
    modelled = [case for case in cases if case.record.specification.has_reference]
    judged = over_points(
        modelled,
        lambda case, job: job.call(reference.assess, plain[case.point_id], case.record, reference_end, checks),
        lambda case, reason: evidence.not_assessed(plain[case.point_id], reason),
        job,
    )
    by_model = {assessment.point_id: assessment for assessment in judged}
    assessments = [by_model.get(key) or evidence.on_limits_alone(assessment) for key, assessment in plain.items()]
    today = _end_of(day) - 1
    fresh = [evidence.fresh_until(case.record, checks) if len(case.record) else -np.inf for case in cases]
    for at, case in enumerate(cases):
        age = today - np.floor(case.record.days[-1]) if len(case.record) and today > fresh[at] else None
        assessments[at] = evidence.concluded(assessments[at], age, msg(case.record.specification.normal))
    overview = Overview(
        kind=kind,
        as_of=datetime.combine(day, time()),
        checks=checks,
        assessments=tuple(with_neighbours(site, assessments)),
        latest=latest,
        fresh_until=_site_fresh_until(site, cases, fresh),
        specifications={one.name: one.as_text() for one in dict.fromkeys(case.record.specification for case in cases)},
    )
    return followed_up(overview)[0]


def _by_limits(site: Site, case: Case, applied: Applied, entered_until: datetime) -> Assessment:
    """What can be said without a model."""
    point = site.point(case.point_id)
    unread = [entry for entry in site.unread(point) if entry.time <= entered_until]
    assessment = figures(point, case.record, applied.limits)
    remark = next((remark.text for remark in reversed(point.remarks) if remark.time == assessment.time), "")
    assessment = replace(assessment, unread=evidence.newest_unread(assessment, unread), remark=remark)
    assessment = against_limits(assessment, case.record, unread)
    return evidence.not_assessed(assessment, applied.refusal) if applied.refusal else assessment


def _site_fresh_until(site: Site, cases: list[Case], fresh: list[float]) -> date | None:
    """The last day on which the points of the latest round are not all stale. Nominal dates have no such day."""
    last_days = [np.floor(case.record.days[-1]) if len(case.record) else -np.inf for case in cases]
    newest = max(last_days)
    if not site.dated or np.isinf(newest):
        return None
    until = max(until for until, last in zip(fresh, last_days, strict=True) if last == newest)
    day: date = to_times(np.array([until]))[0].item().date()
    return day
