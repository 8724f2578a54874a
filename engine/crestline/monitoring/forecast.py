"""Forecasts beyond the last reading, and the future loads that they assume."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from crestline.arrays import Floats, to_days, to_times
from crestline.errors import CrestlineError
from crestline.evaluation.contest import Case
from crestline.evaluation.projection import project
from crestline.i18n import Message, msg
from crestline.jobs import QUIET, Job
from crestline.models.part import Shared
from crestline.models.registry import TREND
from crestline.models.trend.outlook import FEWEST, outlook
from crestline.monitoring.results import Forecast
from crestline.settings.checks import Scenario
from crestline.settings.recipe import Lstm, Recipe
from crestline.site import Role
from crestline.statistics.loads import HELD_DAYS, DailyLoad, typical_year
from crestline.statistics.record import Record
from crestline.statistics.works import Works

WORTH_FOLLOWING = 30  # days of workbook loads beyond the last reading
EASING = 30.0  # days over which today's level gives way to the typical year's
MOST_STEPS = 30  # of a forecast from the last reading


def declined(case: Case, scenario: Scenario, reason: Message) -> Forecast:
    none = np.empty(0)
    return Forecast(
        point_id=case.point_id,
        label=case.label,
        unit=case.unit,
        model=scenario.model,
        history=case.record.readings,
        times=to_times(none),
        predicted=none,
        lower=none,
        upper=none,
        outside=none > 0,
        assumption=reason,
        scenario=scenario,
    )


def forecast_point(
    case: Case, scenario: Scenario, recipe: Recipe, shared: Mapping[str, Shared], tuned: Lstm | None, job: Job = QUIET
) -> Forecast:
    record = case.record
    if not len(record):
        raise CrestlineError(msg("There is no reading."))
    if record.specification.long_range and record.has_needed_loads:
        record, future = _with_future_loads(record, scenario)
        assumption = _assumption(case.record, scenario, len(future))
    else:
        days = scenario.days or record.specification.forecast_days
        steps = int(np.clip(round(days / record.interval), 1, min(MOST_STEPS, days)))
        future = record.days[-1] + np.round(np.linspace(0, days, steps + 1)[1:])
        if scenario.model == "auto":
            return _by_trend(case, scenario, future)
        assumption = msg("Assumes that work goes on as lately, with no new excavation stage or support.")
    projection = project(record, future, scenario.model, recipe, shared, tuned, job)
    return replace(
        declined(case, scenario, assumption),
        model=projection.model,
        times=projection.times,
        predicted=projection.expected,
        lower=projection.lower,
        upper=projection.upper,
        outside=projection.outside,
        loads={role: load.at(future) for role, load in record.loads.items()},
    )


def _by_trend(case: Case, scenario: Scenario, future: Floats) -> Forecast:
    record = case.record
    if len(record) < FEWEST:
        raise CrestlineError(
            msg("No model: it needs {fewest} readings to learn from, and there are {n}.", fewest=FEWEST, n=len(record))
        )
    ahead = outlook(record.days, record.values, case.works).on(future - record.days[-1])
    return replace(
        declined(case, scenario, _works_assumed(case.works)),
        model=TREND,
        times=to_times(future),
        predicted=ahead.expected,
        lower=ahead.edge(-1),
        upper=ahead.edge(1),
        outside=np.zeros(len(future), bool),
    )


def _works_assumed(works: Works | None) -> Message:
    if works is None:
        return msg("Assumes that work goes on as it has so far. A planned stage would sharpen it.")
    if works.role == Role.FACE:
        return msg("Assumes that the face goes on advancing as lately.")
    return msg(
        "Assumes digging to {depth} m as planned. Earlier stages that it learnt from: {n}.",
        depth=works.goal,
        n=works.n_stages,
    )


def _with_future_loads(record: Record, scenario: Scenario) -> tuple[Record, Floats]:
    """And the days to forecast."""
    today = int(np.floor(record.days[-1]))
    given = record.loads[Role.LEVEL].last - today
    follows_workbook = scenario.loads == "workbook" and given >= WORTH_FOLLOWING
    end = today + (scenario.days or (given if follows_workbook else record.specification.forecast_days))
    loads = {}
    for role, load in record.loads.items():
        keep = scenario.loads == "workbook" or (scenario.loads == "levels" and role != Role.LEVEL)
        after = max(min(load.last, end if keep else today), load.first)
        ahead = np.arange(after + 1.0, end + 1)
        values = _typical(load, role, after, ahead)
        if role == Role.LEVEL and scenario.loads == "levels":
            values = _typed(scenario, after, load.values[after - load.first], ahead)
        loads[role] = load.continued(after, values, today)
    return replace(record, loads=loads), np.arange(today + 1.0, end + 1)


def _assumption(record: Record, scenario: Scenario, days: int) -> Message:
    today = int(np.floor(record.days[-1]))
    end = today + days
    level = record.loads[Role.LEVEL]
    given = level.last - today
    if scenario.loads == "levels":
        source = msg("the level scenario that was typed")
    elif scenario.loads == "typical" or given <= 0:
        source = msg("the loads of a typical year")
    elif given >= days and any(load.last + HELD_DAYS < end for load in record.loads.values()):
        source = msg("the workbook's levels, and a typical year where its other loads end")
    elif given >= days:
        source = msg("the loads given in the workbook")
    else:
        last = to_times(np.array([level.last]))[0].item().date()
        source = msg("the workbook's loads to {date}, then a typical year", date=last)
    return msg("Assumes {loads}; the band does not allow for other loads.", loads=source)


def _typical(load: DailyLoad, role: Role, after: int, days: Floats) -> Floats:
    usual = typical_year(load, np.r_[after, days], after)
    anomaly = load.values[after - load.first] - usual[0] if role == Role.LEVEL else 0.0
    return np.asarray(usual[1:] + anomaly * np.exp((after - days) / EASING))


def _typed(scenario: Scenario, today: int, level: float, days: Floats) -> Floats:
    steps = sorted((float(to_days(np.datetime64(day))), value) for day, value in scenario.levels)
    steps = [step for step in steps if step[0] > today]
    if not steps:
        raise CrestlineError(msg("The level scenario needs a level on a date after the latest reading."))
    return np.asarray(np.interp(days, [today, *(day for day, _ in steps)], [level, *(value for _, value in steps)]))
