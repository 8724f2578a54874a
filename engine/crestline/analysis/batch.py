"""Running one piece of work on many points, so that one point's failure never stops the others."""

import logging
import math
import threading
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from typing import TypeVar

from threadpoolctl import threadpool_limits

from crestline.errors import Cancelled, CrestlineError
from crestline.evaluation.contest import Case
from crestline.i18n import Message, msg
from crestline.instruments.registry import usual_specification
from crestline.jobs import Job, Progress
from crestline.models.registry import suits
from crestline.site import Point, Site
from crestline.statistics.loads import site_loads
from crestline.statistics.record import record_of
from crestline.statistics.works import works_of

T = TypeVar("T")


def chosen_points(site: Site, keys: Sequence[str]) -> list[Point]:
    """By id, label or name; every point if none is given."""
    if not site.points:
        raise CrestlineError(msg("No points were found, only loads or other columns."))
    return list(dict.fromkeys(site.point(key) for key in keys)) if keys else list(site.points)


def refuse_unsuited(site: Site, models: tuple[str, ...]) -> None:
    """Among other models an unsuited one is only left out; alone, it would leave nothing to fit."""
    loads = usual_specification(site.chosen_kind()).loads
    if models and not any(suits(name, loads) for name in models):
        raise CrestlineError(msg("HST needs a reservoir level, which a pit does not have."))


def cases_of(
    site: Site, points: Sequence[Point], before: float = math.inf, reference_ends: Mapping[str, float] | None = None
) -> list[Case]:
    """With the readings before the day `before`."""
    loads, load_notes = site_loads(site)
    resets = Counter(reset.series_id for reset in site.resets)
    cases = []
    for point in points:
        record, notes = record_of(site, point, loads, before, (reference_ends or {}).get(point.id))
        excluded = int(site.excluded(point).sum())
        notes += tuple(note for role in record.loads for note in load_notes[role])
        if corrected := site.corrections_of(point):
            notes += (msg("Readings corrected by the engineer: {n}.", n=len(corrected)),)
        works = None if record.specification.long_range else works_of(site, point, record.days)
        cases.append(Case(point.id, point.label, point.unit, record, excluded, resets[point.id], notes, works))
    return cases


def over_points(
    cases: Sequence[Case],
    work: Callable[[Case, Job], T],
    failed: Callable[[Case, Message], T],
    job: Job,
    finished: Callable[[T], None] = lambda _: None,
) -> list[T]:
    """`work` runs on a thread and hands its heavy steps to the job's workers. `finished` hears of each result."""
    fractions = [0.0] * len(cases)
    total = 0.0
    lock = threading.Lock()

    def one(index: int) -> T:
        case = cases[index]

        def report(progress: Progress) -> None:
            nonlocal total
            with lock:
                total += max(progress.fraction - fractions[index], 0)
                fractions[index] = max(progress.fraction, fractions[index])
                job.progress(replace(progress, fraction=total / len(cases), point=case.label))

        job.check()
        try:
            result = work(case, replace(job, progress=report))
        except Cancelled:
            raise
        except CrestlineError as error:
            result = failed(case, error.message)
        except Exception as error:
            job.check()  # a cancel may break work off with any error
            logging.getLogger(__name__).exception("Point %s failed", case.label)
            result = failed(case, msg("The calculation failed for this point ({error}).", error=repr(error)))
        with lock:
            finished(result)
        report(Progress(1.0, msg("{point} is done", point=case.label)))
        return result

    with threadpool_limits(1):
        if job.workers is None:
            return [one(index) for index in range(len(cases))]
        threads = ThreadPoolExecutor(job.workers.count + 1)
        try:
            return list(threads.map(one, range(len(cases))))
        except BaseException:
            job.cancel.set()
            raise
        finally:
            threads.shutdown(cancel_futures=True)
            if job.cancel.is_set():
                job.workers.stop()
