"""Checking every point of a site."""

from datetime import date, datetime, time, timedelta

import numpy as np

from crestline.analysis.batch import cases_of, chosen_points, over_points
from crestline.arrays import to_days
from crestline.errors import CrestlineError
from crestline.evaluation.contest import Case
from crestline.i18n import msg
from crestline.jobs import QUIET, Job
from crestline.monitoring import dam
from crestline.monitoring.movement import latest, limits_for
from crestline.monitoring.neighbours import with_neighbours
from crestline.monitoring.pit import assess_pit
from crestline.monitoring.results import Assessment, Overview, Status
from crestline.settings.checks import Checks
from crestline.site import Kind, Site


def _end_of(day: date) -> float:
    return float(to_days(np.datetime64(day))) + 1


def latest_day(site: Site) -> date:
    times = [readings.times[-1] for point in chosen_points(site, ()) if len(readings := site.accepted(point))]
    if not times:
        raise CrestlineError(msg("There is no reading."))
    day: date = max(times).item().date()
    return day


def check(site: Site, checks: Checks | None = None, as_of: date | None = None, job: Job = QUIET) -> Overview:
    """The status of every point on `as_of`, by default the day of the latest reading. Later readings are not used."""
    checks, kind, points = checks or Checks(), site.chosen_kind(), chosen_points(site, ())
    as_of = as_of or latest_day(site)
    as_of = as_of.date() if isinstance(as_of, datetime) else as_of
    now = _end_of(as_of)
    cases = cases_of(site, points, now)
    if kind == Kind.PIT:
        found = [assess_pit(point, case.record, now - 1, checks) for point, case in zip(points, cases, strict=True)]
    else:
        until = checks.reference_until or min(as_of, latest_day(site)) - timedelta(365)
        checks = checks.model_copy(update={"reference_until": until})
        found = _check_dam(site, cases, checks, _end_of(until), now - 1, job)
    found = sorted(with_neighbours(site, found), key=lambda a: (list(Status).index(a.status), -a.severity))
    return Overview(kind, datetime.combine(as_of, time()), checks, tuple(found))


def _check_dam(site: Site, cases: list[Case], checks: Checks, until: float, today: float, job: Job) -> list[Assessment]:
    def plain(case: Case) -> Assessment:
        point = site.point(case.point_id)
        return latest(point, case.record, limits_for(point, checks))

    found = over_points(
        cases,
        lambda case, job: job.call(dam.assess_dam, plain(case), case.record, until, checks),
        lambda case, reason: dam.without_model(plain(case), reason),
        job,
    )
    return [dam.conclude(one, case.record, today, checks) for one, case in zip(found, cases, strict=True)]
