"""Undoing and redoing changes to the readings, or to what is known of them."""

from collections import deque
from dataclasses import replace

from crestline.i18n import Message, msg
from crestline.project.contents import Project
from crestline.project.edits import logged

MOST_STEPS = 50


class UndoHistory:
    """The log, the runs, the settings and the alarm history are never taken back."""

    def __init__(self) -> None:
        self._undoable: deque[Project] = deque(maxlen=MOST_STEPS)
        self._redoable: list[Project] = []

    @property
    def can_undo(self) -> bool:
        return bool(self._undoable)

    @property
    def can_redo(self) -> bool:
        return bool(self._redoable)

    def record(self, before: Project, after: Project) -> None:
        """A change that leaves the site alone is not a step."""
        if after.site is not before.site:
            self._undoable.append(before)
            self._redoable.clear()

    def undo(self, project: Project) -> Project:
        earlier = self._undoable.pop()
        self._redoable.append(project)
        return _restored(project, earlier, msg("The last change was undone."))

    def redo(self, project: Project) -> Project:
        later = self._redoable.pop()
        self._undoable.append(project)
        return _restored(project, later, msg("The undone change was made again."))


def _restored(project: Project, kept: Project, note: Message) -> Project:
    """With the site of `kept`, and its account of how the files were read."""
    site = logged(replace(kept.site, log=project.site.log), note)
    return replace(
        project.with_site(site), sheets=kept.sheets, skipped=kept.skipped, notices=kept.notices, mapping=kept.mapping
    )
