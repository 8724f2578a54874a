"""The one object that panels read and change: the open project, the selection, and the lanes that jobs run on."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, Signal

from crestline.errors import CrestlineError
from crestline.evaluation.results import PointResult, Run
from crestline.monitoring.results import Forecast, Overview
from crestline.project.contents import Project
from crestline.project.register import Entry, entered
from crestline.project.store import ProjectFile
from crestline.project.undo import UndoHistory
from crestline.settings.recipe import WINDOW_MODELS, Recipe
from crestline.site import Point, Site
from crestline.workers import Workers
from crestline_gui.lane import Lane

FIRST_PANEL = "site"


def _first_point(site: Site) -> tuple[str, ...]:
    return (site.points[0].id,) if site.points else ()


def _worst_point(overview: Overview) -> tuple[str, ...]:
    if overview.events:
        return overview.events[0].point_ids[:1]
    return tuple(assessment.point_id for assessment in overview.assessments[:1])


def _of_points(overview: Overview, point_ids: set[str]) -> Overview:
    assessments = tuple(one for one in overview.assessments if one.point_id in point_ids)
    if len(assessments) == len(overview.assessments):
        return overview
    events = tuple(event for event in overview.events if point_ids.issuperset(event.point_ids))
    return replace(overview, assessments=assessments, events=events)


class State(QObject):
    changed = Signal()
    failed = Signal(object)  # the one funnel for errors
    told = Signal(str)
    wanted = Signal(str)  # the name of a panel to bring forward
    review_wanted = Signal()

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.opened: Project | None = None
        self.file: ProjectFile | None = None
        self.saved: Project | None = None  # what the file holds or, with no file, what was imported
        self.selected: tuple[str, ...] = ()  # point ids; the first is the one on show
        self.has_chosen = False  # until then, the first check selects the worst point
        self.panel = FIRST_PANEL  # the one in front
        # What an edit put out of date. It stays on show, marked, until it is renewed.
        self.stale_overview: Overview | None = None
        self.stale_forecasts: tuple[Forecast, ...] = ()
        self._tried: dict[str, tuple[object, ...]] = {}
        self.sources: tuple[Path, ...] = ()  # what a project with no file yet was imported from
        self.run_id = ""
        self.history = UndoHistory()
        self.training = Lane(self, Workers())
        self.tasks = Lane(self, Workers())
        self.refreshing = Lane(self, Workers())
        self.saving = Lane(self)
        self._save_failed = False
        for lane in (self.training, self.tasks, self.refreshing):
            lane.failed.connect(self.failed)
            lane.busy_changed.connect(self.changed)
        self.training.partial.connect(self.keep_run)

    @property
    def project(self) -> Project:
        assert self.opened is not None, "panels and commands work only on an open project"
        return self.opened

    @property
    def site(self) -> Site:
        return self.project.site

    @property
    def point(self) -> Point | None:
        return self.site.point(self.selected[0]) if self.selected else None

    @property
    def overview(self) -> Overview | None:
        return self.project.overview or self.stale_overview

    @property
    def forecasts(self) -> tuple[Forecast, ...]:
        return (*self.project.forecasts, *self.stale_forecasts)

    @property
    def can_export_forecasts(self) -> bool:
        return bool(self.project.forecasts_of(self.project.scenario)) and not self.tasks.busy

    @property
    def unsaved(self) -> bool:
        return self.opened is not self.saved

    @property
    def can_analyse(self) -> bool:
        return bool(self.site.kind and self.selected)

    @property
    def can_train(self) -> bool:
        return self.can_analyse and not self.training.busy

    def is_on_show(self, point_id: str) -> bool:
        return point_id in self.selected[:1]

    def is_first_try(self, step: str) -> bool:
        """For the site and the rules as they now are."""
        before = self._tried.get(step)
        self._tried[step] = (self.site, self.project.checks)
        return before != self._tried[step]

    def runs_of_point(self) -> list[tuple[Run, PointResult]]:
        """The latest first."""
        latest_first = reversed(self.project.runs)
        return [(run, result) for run in latest_first for result in run.results if self.is_on_show(result.point_id)]

    def shown_result(self) -> tuple[Run, PointResult] | None:
        """From the chosen run or, if that lacks the point on show, from the latest that has it."""
        results = self.runs_of_point()
        for run, result in results:
            if run.id == self.run_id:
                return run, result
        return results[0] if results else None

    def shown_run(self) -> Run | None:
        shown = self.shown_result()
        if shown is None:
            return None
        run, _ = shown
        return run

    def open(
        self,
        project: Project | None,
        file: ProjectFile | None = None,
        panel: str = FIRST_PANEL,
        selected: Sequence[str] = (),
    ) -> None:
        self.training.abandon()
        self.tasks.abandon()
        self.refreshing.abandon()
        self.saving.finish()
        if project and project.recipe == Recipe() and not project.runs:
            project = replace(project, recipe=Recipe(models=WINDOW_MODELS))
        self.opened = project
        self.saved = project
        self.file = file
        self.run_id = ""
        self._save_failed = False
        self.history = UndoHistory()
        self.stale_overview = None
        self.stale_forecasts = ()
        self._tried.clear()
        self.panel = panel
        self.selected = ()
        if project:
            known = tuple(key for key in selected if isinstance(project.site.series.get(key), Point))
            self.has_chosen = bool(known)
            self.selected = known or (
                _worst_point(project.overview) if project.overview else _first_point(project.site)
            )
        self.changed.emit()
        if project:
            self.wanted.emit(panel)

    def select(self, ids: tuple[str, ...]) -> None:
        if ids and ids != self.selected:
            self.selected = ids
            self.has_chosen = True
            self.changed.emit()

    def show_run(self, run_id: str) -> None:
        self.run_id = run_id
        self.changed.emit()

    def keep_run(self, run: Run) -> None:
        is_first = run.id != self.run_id
        self.run_id = run.id
        self.update(self.project.with_run(run))
        if is_first and any(result.is_provisional and self.is_on_show(result.point_id) for result in run.results):
            self.wanted.emit("results")

    def set(self, **parts: Any) -> None:
        if any(getattr(self.project, name) != value for name, value in parts.items()):
            self.update(replace(self.project, **parts))

    def keep_check(self, checked: Project, show_worst: bool) -> None:
        if checked.overview and (show_worst or not self.has_chosen):
            self.selected = _worst_point(checked.overview)
            self.has_chosen = True
        if self.file is None and not self.unsaved:  # nothing of the user's would be lost with it
            self.saved = checked
        self.update(checked)

    def renew_forecasts(self, stale: Sequence[Forecast], renewed: Sequence[Forecast]) -> None:
        """Leaves out those that the user has meanwhile made again."""
        waiting = {
            (old.scenario or self.project.scenario, old.point_id) for old in self.stale_forecasts if old in stale
        }
        wanted = [new for new in renewed if (new.scenario, new.point_id) in waiting]
        self.update(replace(self.project, forecasts=(*self.project.forecasts, *wanted)))

    def _keep_stale(self, project: Project) -> None:
        def key(forecast: Forecast) -> tuple[str, str]:
            return (forecast.scenario or project.scenario).name, forecast.point_id

        point_ids = {point.id for point in project.site.points}
        shown = None if project.overview else self.overview
        self.stale_overview = shown and _of_points(shown, point_ids)
        earlier = self.stale_forecasts if project.site is self.site else self.forecasts
        renewed = set(map(key, project.forecasts))
        self.stale_forecasts = tuple(old for old in earlier if old.point_id in point_ids and key(old) not in renewed)

    def update(self, project: Project) -> None:
        self._keep_stale(project)
        self.opened = project
        known = tuple(key for key in self.selected if isinstance(project.site.series.get(key), Point))
        if len(known) < len(self.selected) or not known:
            self.selected = known or _first_point(project.site)
        self.save()
        self.changed.emit()

    def commit(self, project: Project) -> None:
        """A change to the readings or what is known of them, which can be undone."""
        self.history.record(self.project, project)
        self.update(project)

    def _attempt(self, change: Callable[[], Project]) -> bool:
        try:
            self.commit(change())
        except CrestlineError as error:
            self.failed.emit(error)
            return False
        return True

    def edit(self, change: Callable[[Site], Site]) -> bool:
        return self._attempt(lambda: self.project.with_site(change(self.site)))

    def annotate(self, change: Callable[[Site], Site]) -> bool:
        """A change to the diary or the drawing, on which no result rests."""
        return self._attempt(lambda: replace(self.project, site=change(self.site)))

    def enter(self, entries: Sequence[Entry]) -> bool:
        return self._attempt(lambda: entered(self.project, entries))

    def undo(self) -> None:
        self.update(self.history.undo(self.project))

    def redo(self) -> None:
        self.update(self.history.redo(self.project))

    def save(self, file: ProjectFile | None = None) -> None:
        """A project that has a file is saved after every change. `file` becomes its file if the save succeeds."""
        if file:
            self.saving.finish()
        target = file or self.file
        project = self.project
        if target is None or self.saving.busy:
            return

        def done(_: None) -> None:
            self.file = target
            self.saved = project
            self._save_failed = False
            if self.unsaved:
                self.save()
            self.changed.emit()

        def failed(error: Exception) -> None:
            if file or not self._save_failed:  # an automatic save that keeps failing is reported once
                self.failed.emit(error)
            if not file:
                self._save_failed = True

        self.saving.start(lambda _: target.save(project), done, failed)

    def close(self) -> None:
        for lane in (self.training, self.tasks, self.refreshing):
            lane.close()
        self.saving.finish()
