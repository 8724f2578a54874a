"""Undoing and redoing changes to the readings, or to what is known of them."""

from collections import deque
from dataclasses import replace
from typing import NamedTuple

from crestline.i18n import Message, msg
from crestline.project.contents import Project
from crestline.project.edits import logged

MOST_STEPS = 50


class _Step(NamedTuple):
    project: Project
    has_limits: bool  # it changed limits in the register


class UndoHistory:
    """The log, the runs, the alarm history and the settings outside the register are never taken back."""

    def __init__(self) -> None:
        self._undoable: deque[_Step] = deque(maxlen=MOST_STEPS)
        self._redoable: list[_Step] = []

    @property
    def can_undo(self) -> bool:
        return bool(self._undoable)

    @property
    def can_redo(self) -> bool:
        return bool(self._redoable)

    def record(self, before: Project, after: Project) -> None:
        """A change that leaves the site alone is not a step."""
        if after.site is not before.site:
            self._undoable.append(_Step(before, has_limits=after.checks.limits != before.checks.limits))
            self._redoable.clear()

    def undo(self, project: Project) -> Project:
        earlier = self._undoable.pop()
        self._redoable.append(_Step(project, earlier.has_limits))
        return _restored(project, earlier, msg("The last change was undone."))

    def redo(self, project: Project) -> Project:
        later = self._redoable.pop()
        self._undoable.append(_Step(project, later.has_limits))
        return _restored(project, later, msg("The undone change was made again."))


def _restored(project: Project, step: _Step, note: Message) -> Project:
    """With the site of `step`, and its account of how the files were read."""
    kept = step.project
    if step.has_limits:
        project = replace(project, checks=project.checks.model_copy(update={"limits": kept.checks.limits}))
    site = logged(replace(kept.site, log=project.site.log), note)
    return replace(
        project.with_site(site), sheets=kept.sheets, skipped=kept.skipped, notices=kept.notices, mapping=kept.mapping
    )
