"""Checking every point of a site."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from datetime import date, datetime, time, timedelta

import numpy as np

from crestline.analysis.batch import cases_of, chosen_points, over_points
from crestline.arrays import Mask, to_times
from crestline.errors import CrestlineError
from crestline.evaluation.contest import Case
from crestline.i18n import Message, msg
from crestline.instruments.registry import usual_specification
from crestline.jobs import QUIET, Job
from crestline.monitoring import evidence, reference
from crestline.monitoring.comparison import Compared, compare
from crestline.monitoring.history import followed_up
from crestline.monitoring.limit_rules import against_limits
from crestline.monitoring.limits import Applied, applied_limits
from crestline.monitoring.movement import figures
from crestline.monitoring.neighbours import with_neighbours
from crestline.monitoring.periods import Period, day_number, period_of
from crestline.monitoring.places import Places
from crestline.monitoring.reaching import reach_of
from crestline.monitoring.results import Assessment, FindingKind, FrozenModel, Overview
from crestline.monitoring.stuck import stuck_rows, with_stuck
from crestline.monitoring.witnesses import testimonies
from crestline.settings.checks import Checks
from crestline.site import Site

COMPARED = 0.8  # the share of a check's progress that its models take
USUAL_CHECKED = timedelta(days=365)  # from the end of the reference period to the latest reading, until it is fixed


def latest_day(site: Site) -> date:
    times = [readings.times[-1] for point in chosen_points(site, ()) if len(readings := site.accepted(point))]
    times = times or [np.datetime64(entry.time) for point in site.points for entry in site.unread(point)]
    if not times:
        raise CrestlineError(msg("There is no reading."))
    day: date = max(times).item().date()
    return day


def check(
    site: Site,
    checks: Checks | None = None,
    as_of: date | None = None,
    job: Job = QUIET,
    frozen: Iterable[FrozenModel] = (),
) -> Overview:
    """The status of every point on `as_of`, by default the day of the latest reading. Nothing later is used.

    The `frozen` models of an earlier check are used again wherever their reference readings are unchanged.
    The statuses know no earlier check. `Project.with_overview` adds what the project's history says.
    """
    checks = checks or Checks()
    kind = site.chosen_kind()
    latest = latest_day(site)
    day = as_of.date() if isinstance(as_of, datetime) else as_of or latest
    periods = {}
    if usual_specification(kind).has_reference:
        until = checks.reference_until or min(day, latest) - USUAL_CHECKED
        checks = checks.model_copy(update={"reference_until": until})
        periods = {point.id: period_of(point, checks, until) for point in site.points}
    cases = cases_of(site, site.points, day_number(day) + 1, {key: period.end for key, period in periods.items()})
    stuck = {case.point_id: stuck_rows(case.record) for case in cases}
    compared = _compared(
        [case for case in cases if case.record.specification.has_reference],
        stuck,
        periods,
        frozen,
        job.part(0, COMPARED),
    )
    scores = {point_id: one.scores for point_id, one in compared.items() if one.scores}
    places = Places(site)
    heard = testimonies(scores, places)

    limits = applied_limits(site, checks)
    # With no day given, an entry that could not be read counts however it is dated.
    entered_until = datetime.combine(day, time.max) if as_of else datetime.max
    fresh = [evidence.fresh_until(case.record.days, checks) if len(case.record) else -np.inf for case in cases]
    stale = {case.point_id for case, until in zip(cases, fresh, strict=True) if day_number(day) > until}

    def concluded(case: Case, assessment: Assessment) -> Assessment:
        record = case.record
        age = day_number(day) - np.floor(record.days[-1]) if len(record) and case.point_id in stale else None
        # With no day given, the register speaks for today, however old the latest reading is.
        outage = evidence.out_of_service(site.point(case.point_id), day if as_of else date.max)
        is_read = age is None and not (outage or assessment.unread or assessment.is_stuck)
        if is_read and not record.specification.long_range:
            reach = reach_of(record, assessment.limits, assessment.initial or 0.0, case.works)
            assessment = replace(assessment, reach=reach)
        return evidence.concluded(assessment, age, outage, msg(record.specification.normal))

    def judged(case: Case, job: Job) -> Assessment:
        key = case.point_id
        assessment = with_stuck(_by_limits(site, case, limits[key], entered_until), case.record, stuck[key])
        if key not in compared:
            return concluded(case, evidence.on_limits_alone(assessment))
        movements = [when for point_id, when in site.movements if point_id == key]
        return concluded(
            case,
            reference.assess(assessment, case.record, stuck[key], compared[key], heard.get(key), checks, movements),
        )

    def failed(case: Case, reason: Message) -> Assessment:
        assessment = _by_limits(site, case, limits[case.point_id], entered_until)
        return concluded(case, evidence.not_assessed(assessment, reason, FindingKind.NO_MODEL))

    assessments = over_points(cases, judged, failed, replace(job.part(COMPARED, 1), workers=None))
    specifications = dict.fromkeys(case.record.specification for case in cases)
    overview = Overview(
        kind=kind,
        as_of=datetime.combine(day, time()),
        checks=checks,
        assessments=tuple(with_neighbours(site, assessments, places, heard)),
        latest=latest,
        fresh_until=_site_fresh_until(site, cases, fresh),
        specifications={specification.name: specification.as_text() for specification in specifications},
        frozen=tuple(used.model for one in compared.values() for used in (one.scores, one.lesser) if used),
    )
    return followed_up(overview)[0]


def _compared(
    cases: list[Case], stuck: dict[str, Mask], periods: dict[str, Period], frozen: Iterable[FrozenModel], job: Job
) -> dict[str, Compared]:
    known: dict[str, dict[str, FrozenModel]] = defaultdict(dict)
    for model in frozen:
        known[model.point_id][model.fingerprint] = model

    def work(case: Case, job: Job) -> Compared:
        key = case.point_id
        compared = job.call(compare, key, case.record, stuck[key], periods[key], known.get(key, {}))
        if compared.scores and (same := known.get(key, {}).get(compared.scores.model.fingerprint)):
            compared = replace(compared, scores=replace(compared.scores, model=same))  # a copy would be saved anew
        return compared

    results = over_points(cases, work, lambda case, reason: Compared(obstacle=reason), job)
    return {case.point_id: compared for case, compared in zip(cases, results, strict=True)}


def _by_limits(site: Site, case: Case, applied: Applied, entered_until: datetime) -> Assessment:
    """What can be said without a model."""
    point = site.point(case.point_id)
    unread = [entry for entry in site.unread(point) if entry.time <= entered_until]
    assessment = figures(point, case.record, applied.limits)
    assessment = replace(
        assessment,
        instrument=case.record.specification.name,
        unread=evidence.newest_unread(assessment, unread),
        remark=next((remark.text for remark in reversed(point.remarks) if remark.time == assessment.time), ""),
    )
    assessment = against_limits(assessment, case.record, unread)
    return evidence.not_assessed(assessment, applied.refusal, FindingKind.NO_LIMIT) if applied.refusal else assessment


def _site_fresh_until(site: Site, cases: list[Case], fresh: list[float]) -> date | None:
    """The last day on which the points of the latest round are not all stale. Nominal dates have no such day."""
    last_days = [np.floor(case.record.days[-1]) if len(case.record) else -np.inf for case in cases]
    newest = max(last_days)
    if not site.dated or np.isinf(newest):
        return None
    until = max(until for until, last in zip(fresh, last_days, strict=True) if last == newest)
    day: date = to_times(np.array([until]))[0].item().date()
    return day
