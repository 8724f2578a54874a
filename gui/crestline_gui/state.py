"""The one object that panels read and change: the open project, the selection, and the lanes that jobs run on."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, Signal

from crestline.errors import CrestlineError
from crestline.evaluation.results import PointResult, Run
from crestline.project.contents import Project
from crestline.project.store import ProjectFile
from crestline.project.undo import UndoHistory
from crestline.settings.recipe import WINDOW_MODELS, Recipe
from crestline.site import Point, Site
from crestline.workers import Workers
from crestline_gui.lane import Lane


def _first_point(site: Site) -> tuple[str, ...]:
    return (site.points[0].id,) if site.points else ()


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
        self.sources: tuple[Path, ...] = ()  # what a project with no file yet was imported from
        self.run_id = ""
        self.history = UndoHistory()
        self.training = Lane(self, Workers())
        self.tasks = Lane(self, Workers())
        self.saving = Lane(self)
        self._save_failed = False
        for lane in (self.training, self.tasks):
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

    def open(self, project: Project | None, file: ProjectFile | None = None) -> None:
        self.training.abandon()
        self.tasks.abandon()
        self.saving.finish()
        if project and project.recipe == Recipe() and not project.runs:
            project = replace(project, recipe=Recipe(models=WINDOW_MODELS))
        self.opened = project
        self.saved = project
        self.file = file
        self.run_id = ""
        self._save_failed = False
        self.history = UndoHistory()
        self.selected = _first_point(project.site) if project else ()
        self.changed.emit()

    def select(self, ids: tuple[str, ...]) -> None:
        if ids and ids != self.selected:
            self.selected = ids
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

    def update(self, project: Project) -> None:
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

    def edit(self, change: Callable[[Site], Site], **parts: Any) -> bool:
        try:
            self.commit(replace(self.project.with_site(change(self.site)), **parts))
        except CrestlineError as error:
            self.failed.emit(error)
            return False
        return True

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
        for lane in (self.training, self.tasks):
            lane.close()
        self.saving.finish()
