"""Opening, updating, saving and closing a project."""

import json
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from PySide6.QtWidgets import QWidget

from crestline.analysis.keeping import is_project, open_project, plan_update
from crestline.errors import CrestlineError
from crestline.i18n import tr
from crestline.importing.result import Ambiguous, Imported
from crestline.project.contents import Project
from crestline.project.store import SUFFIX, Damaged, ProjectFile
from crestline.project.update import Update, compare
from crestline.settings.checks import Checks
from crestline.settings.mapping import Mapping
from crestline.site import KIND_LABELS, Kind
from crestline_gui.appearance import preferences
from crestline_gui.dialogs import messages, paths
from crestline_gui.dialogs.base import Dialog
from crestline_gui.dialogs.updating import ask_update
from crestline_gui.state import FIRST_PANEL, State
from crestline_gui.widgets.basics import label
from crestline_gui.widgets.form import Form
from crestline_gui.workspaces import WORKSPACES
from crestline_resources import DEMO_LIMITS, DEMOS

if TYPE_CHECKING:
    from crestline_gui.dialogs.review import Offer

MOST_RECENT = 8
MOST_PLACES = 40  # projects whose last view is remembered


def review(*arguments: Any) -> None:
    """The dialog draws plots, whose library loads only after the first screen is shown."""
    from crestline_gui.dialogs import review

    review.review(*arguments)


def recent_files() -> list[Path]:
    return [Path(name) for name in json.loads(str(preferences().value("recent", "[]")))]


def _remember(path: Path) -> None:
    recent = dict.fromkeys([path.absolute(), *recent_files()])
    preferences().setValue("recent", json.dumps([str(name) for name in recent][:MOST_RECENT]))


def _places() -> dict[str, list[str]]:
    """By the project's path: the panel that was in front, and then the selected points."""
    return dict(json.loads(str(preferences().value("places", "{}"))))


def _remember_place(state: State) -> None:
    if state.file:
        key = str(state.file.path.absolute())
        others = [(path, place) for path, place in _places().items() if path != key]
        places = dict([*others[-MOST_PLACES:], (key, [state.panel, *state.selected])])
        preferences().setValue("places", json.dumps(places))


def _place_of(file: ProjectFile | None) -> tuple[str, list[str]]:
    panel, *selected = _places().get(str(file.path.absolute()) if file else "", [FIRST_PANEL])
    is_known = any(panel in workspace.panels for workspace in WORKSPACES.values())
    return panel if is_known else FIRST_PANEL, selected


class Files:
    def __init__(self, window: QWidget, state: State) -> None:
        self.window = window
        self.state = state

    def choose(self) -> None:
        self.open(paths.to_open(self.window, projects=True))

    def choose_folder(self) -> None:
        if folder := paths.folder(self.window):
            self.open([folder])

    def open_demo(self, name: str) -> None:
        if self.may_leave():
            self._read([DEMOS[name]], Mapping(), Kind(name))

    def open(self, files: Sequence[Path]) -> None:
        if files and self.may_leave():
            self._read(files, Mapping())

    def drop(self, files: Sequence[Path]) -> None:
        """A workbook dropped on an open project may be next month's."""
        if self.state.opened is None or any(map(is_project, files)):
            self.open(files)
            return
        answers = [(self.update, tr("Update this project")), (self.open, tr("Open as a new site"))]
        if act := messages.choose(self.window, tr("What should be done with {name}?", name=files[0].name), answers):
            act(files)

    def _asking(
        self, files: Sequence[Path], mapping: Mapping, again: Callable[[Mapping], None], offer: "Offer"
    ) -> Callable[[Exception], None]:
        """An ambiguous file is asked about and read again. One that is refused opens in the review."""
        look = partial(review, self.window, self.state, files, mapping, [offer])

        def failed(error: Exception) -> None:
            if isinstance(error, Ambiguous):
                answers: list[tuple[Callable[[], None], str]] = []
                for value, text in error.choices:
                    answers.append((partial(again, mapping.changed({error.setting: value})), str(text)))
                answers.append((look, tr("Look at the sheet")))
                if act := messages.choose(self.window, str(error.message), answers):
                    act()
            elif isinstance(error, Damaged) and (backup := error.backup):
                messages.offer(self.window, str(error.message), tr("Open the backup"), lambda: self._recover(backup))
            elif isinstance(error, CrestlineError) and not any(map(is_project, files)):
                look(error)
            else:
                self.state.failed.emit(error)

        return failed

    def _recover(self, backup: Path) -> None:
        """As a project that is not saved yet, so that the backup stays as it is."""
        self.state.tasks.start(lambda _: ProjectFile(backup).load(), self.state.open)

    def _read(self, files: Sequence[Path], mapping: Mapping, kind: Kind | None = None) -> None:
        def open_reviewed(imported: Imported, marked: Mapping) -> None:
            self._show(files, kind, (Project.of(imported, marked), None))

        def again(settled: Mapping) -> None:
            self._read(files, settled, kind)

        failed = self._asking(files, mapping, again, (tr("Open"), open_reviewed))
        self.state.tasks.start(lambda job: open_project(files, mapping, job), partial(self._show, files, kind), failed)

    def _show(self, files: Sequence[Path], kind: Kind | None, opened: tuple[Project, ProjectFile | None]) -> None:
        project, file = opened
        if project.site.kind is None and file is None:
            question = tr("No reservoir level was found. What kind of site is this?")
            answers = [(value, tr(text)) for value, text in reversed(KIND_LABELS.items())]
            kind = kind or messages.choose(self.window, question, answers)
            project = project.with_site(replace(project.site, kind=kind))
        if file is None and files[0] in DEMO_LIMITS:
            project = replace(project, checks=Checks().changed({"limits": {"*": DEMO_LIMITS[files[0]]}}))
        if len(files) == 1 and files[0] not in DEMOS.values():
            _remember(files[0])
        self.state.open(project, file, *_place_of(file))
        self.state.sources = () if file else tuple(files)

    def review(self, files: Sequence[Path] = ()) -> None:
        """A project holds readings and not files, so a saved one asks which workbook is to be reviewed."""
        state = self.state
        if not files and state.file is None:
            files = state.sources
        files = files or paths.to_open(self.window, projects=False)
        if not files:
            return

        def afresh(imported: Imported, mapping: Mapping) -> bool:
            if not self.may_leave():
                return False
            self._show(files, state.site.kind, (Project.of(imported, mapping), None))
            return True

        is_own = state.file is None and tuple(files) == state.sources
        offers = [(tr("Apply"), afresh)] if is_own else [self._updating(files), (tr("Open as a new site"), afresh)]
        review(self.window, state, files, state.project.mapping, offers)

    def _updating(self, files: Sequence[Path]) -> "Offer":
        def update(imported: Imported, mapping: Mapping) -> None:
            site = self.state.site
            self.state.set(mapping=mapping)
            self.state.tasks.start(lambda _: compare(site, imported), partial(self._ask_update, files))

        return tr("Update this project"), update

    def _ask_update(self, files: Sequence[Path], update: Update) -> None:
        ask_update(self.window, self.state, update, lambda: self.review(files))

    def choose_update(self) -> None:
        self.update(paths.to_open(self.window, projects=False))

    def update(self, files: Sequence[Path]) -> None:
        def again(mapping: Mapping) -> None:
            self.state.set(mapping=mapping)
            self.update(files)

        if files:
            project = self.state.project
            failed = self._asking(files, project.mapping, again, self._updating(files))
            self.state.tasks.start(
                lambda job: plan_update(project, files, job), partial(self._ask_update, files), failed
            )

    def ask_mapping(self) -> None:
        from crestline_gui.dialogs.review import READING_OPTIONS

        state = self.state
        sources = state.sources
        kind = state.site.kind
        dialog = Dialog(self.window, tr("How files are read"))
        form = Form(state.project.mapping, READING_OPTIONS)

        def afresh() -> bool:
            if not self.may_leave():
                return False
            self._read(sources, form.settings, kind)
            return True

        dialog.offer(tr("Use for updates"), lambda: state.set(mapping=form.settings))
        if sources:
            dialog.offer(tr("Read the files afresh"), afresh)
        dialog.present(form, label(tr("Roles and units are corrected under Instruments."), muted=True))

    def save(self) -> bool:
        """False if the user gave no name."""
        if self.state.file is None:
            return self.save_as()
        self.state.save(self.state.file)
        return True

    def save_as(self) -> bool:
        path = paths.to_save(self.window, self.state.site.name, SUFFIX, tr("Crestline project"))
        if path:
            self.state.save(ProjectFile(path))
            _remember(path)
        return path is not None

    def close(self) -> None:
        if self.may_leave():
            self.state.open(None)

    def may_leave(self) -> bool:
        """Stop any training, and see that nothing is lost unawares."""
        state = self.state
        if state.training.busy:
            warning = tr("Training is still running. Points that are finished are kept.")
            if not messages.confirm(self.window, warning, tr("Stop it")):
                return False
            state.training.close()
        state.saving.finish()
        _remember_place(state)
        if not state.unsaved:
            return True
        save = messages.choose(
            self.window, tr("Save this project before leaving it?"), [(True, tr("Save")), (False, tr("Discard"))]
        )
        if save and self.save_as():
            state.saving.finish()
            _remember_place(state)
        discarded = save is False  # None means that the user cancelled
        return discarded or not state.unsaved
