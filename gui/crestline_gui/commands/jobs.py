"""Training and forecasting from the window. The engine loads on the lane's thread, on first use."""

from dataclasses import replace

from crestline.evaluation.results import Run
from crestline.i18n import tr
from crestline.jobs import Job
from crestline.monitoring.results import Forecast
from crestline.project.contents import Project
from crestline.project.rechecking import take_in
from crestline.settings.recipe import Recipe, with_preset
from crestline.site import Point
from crestline_gui.state import State


def _trained(state: State, run: Run) -> None:
    state.keep_run(run)
    state.told.emit(tr("Training is finished. Points: {n}.", n=len(run.results)))
    state.wanted.emit("results")


def train(state: State, points: tuple[str, ...]) -> None:
    _start_run(state, state.project.recipe, points)


def compare_as_in_papers(state: State) -> None:
    """For the point on show. The project's own settings stay as they are."""
    _start_run(state, with_preset(state.project.recipe, "comparison"), state.selected[:1])


def _start_run(state: State, recipe: Recipe, points: tuple[str, ...]) -> None:
    site = state.site

    def work(job: Job) -> Run:
        from crestline.analysis import training

        return training.run(site, recipe, points, job, state.training.offer, early=True)

    state.training.start(work, lambda run: _trained(state, run))
    state.wanted.emit("training")


def resume(state: State, run: Run) -> None:
    site = state.site
    begun = replace(run, point_ids=tuple(key for key in run.point_ids if isinstance(site.series.get(key), Point)))

    def work(job: Job) -> Run:
        from crestline.analysis import training

        return training.resume(site, begun, job, state.training.offer)

    state.training.start(work, lambda done: _trained(state, done))
    state.wanted.emit("training")


def add_readings(state: State, updated: Project) -> None:
    """They are judged at once, and the outcome is brought forward."""
    state.commit(take_in(state.project, updated))
    state.told.emit(str(updated.site.log[-1].text) if updated.site.log else "")
    state.has_chosen = False
    state.wanted.emit("site")


def forecast(state: State, points: tuple[str, ...]) -> None:
    project = state.project
    run = state.shown_run() or project.latest_run

    def work(job: Job) -> tuple[Forecast, ...]:
        from crestline.analysis import forecasting

        return forecasting.forecast(project.site, project.scenario, project.recipe, points, job, run)

    def done(forecasts: tuple[Forecast, ...]) -> None:
        if state.site is not project.site:
            forecast(state, points)
            return
        state.update(state.project.with_forecasts(project.scenario, forecasts))

    state.tasks.start(work, done)
    state.wanted.emit("forecast")
