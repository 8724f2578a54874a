"""Keeping statuses and forecasts up to date, without being asked. The engine loads on the lane's thread."""

from crestline.i18n import tr
from crestline.jobs import Job
from crestline.monitoring.results import Forecast, Overview
from crestline.project.contents import Project
from crestline.project.rechecking import is_overtaken
from crestline_gui.state import State

MOST_UNASKED = 200_000  # readings of one point; checking more takes gigabytes, so it waits for the user


def refresh(state: State) -> None:
    """Each step is tried once for a site and its rules, so that one that failed or was cancelled rests."""
    if state.opened is None or state.refreshing.busy or not (state.site.kind and state.site.points):
        return
    overview = state.project.overview
    if overview is None or overview.is_outdated:
        if state.is_first_try("check") and all(len(point.readings) <= MOST_UNASKED for point in state.site.points):
            _check(state, is_asked_for=False)
    elif state.stale_forecasts and state.is_first_try("forecast"):
        _forecast_again(state)


def check(state: State) -> None:
    if not state.refreshing.busy:
        _check(state, is_asked_for=True)
    if state.panel != "overview":
        state.wanted.emit("site")


def _check(state: State, is_asked_for: bool) -> None:
    project = state.project

    def work(job: Job) -> tuple[Overview, Project]:
        from crestline.analysis import checking

        overview = checking.check(project.site, project.checks, job=job, frozen=project.frozen)
        return overview, project.with_overview(overview)  # on a large site, too slow for the window's thread

    def done(outcome: tuple[Overview, Project]) -> None:
        overview, checked = outcome
        if is_overtaken(project, state.project):
            return  # `refresh` starts the next
        if state.project is not project:
            checked = state.project.with_overview(overview)
        state.keep_check(checked, show_worst=is_asked_for)

    def failed(error: Exception) -> None:
        state.told.emit(tr("The site could not be checked. Press Check site (F6) to see why."))

    state.refreshing.start(work, done, None if is_asked_for else failed)


def _forecast_again(state: State) -> None:
    project = state.project
    stale = state.stale_forecasts
    run = state.shown_run() or project.latest_run
    scenarios = list(dict.fromkeys(forecast.scenario or project.scenario for forecast in stale))

    def work(job: Job) -> list[tuple[Forecast, ...]]:
        from crestline.analysis import forecasting

        renewed = []
        for scenario in scenarios:
            points = [old.point_id for old in stale if (old.scenario or project.scenario) == scenario]
            renewed.append(forecasting.forecast(project.site, scenario, project.recipe, points, job, run))
        return renewed

    def done(renewed: list[tuple[Forecast, ...]]) -> None:
        if state.site is project.site:
            state.renew_forecasts(stale, [forecast for forecasts in renewed for forecast in forecasts])

    state.refreshing.start(work, done)
