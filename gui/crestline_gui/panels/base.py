"""What every panel shares: it redraws only while visible, and only what has changed."""

from collections.abc import Callable
from typing import TypeVar

from PySide6.QtCore import QTimer
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from crestline_gui.lane import Lane
from crestline_gui.state import State

T = TypeVar("T")

CATCH_UP_DELAY = 4  # ms, in which the window can paint and take input


class Panel(QWidget):
    """Its controls are built when it is first seen."""

    def __init__(self, state: State) -> None:
        super().__init__()
        self.state = state
        self.built = False
        self._seen: dict[str, tuple[object, ...]] = {}
        self._lanes: dict[str, Lane] = {}
        self._soon = QTimer(self, singleShot=True, interval=CATCH_UP_DELAY)
        self._soon.timeout.connect(self._catch_up)
        state.changed.connect(self.sync)

    def build(self) -> None:
        raise NotImplementedError

    def refresh(self) -> None:
        raise NotImplementedError

    def _wanted(self) -> bool:
        return bool(self.state.opened) and self.isVisible() and not self.visibleRegion().isEmpty()

    def sync(self) -> None:
        if not self._wanted():
            return
        if self.built:
            self.refresh()
        else:
            self.sync_soon()

    def sync_soon(self) -> None:
        self._soon.start()

    def _catch_up(self) -> None:
        """Building and the first drawing each take a turn of the event loop."""
        if self._wanted() and not self.built:
            self.build()
            self.built = True
            self.sync_soon()
        else:
            self.sync()

    def showEvent(self, event: QShowEvent) -> None:
        self.sync_soon()

    def changed(self, part: str, *inputs: object) -> bool:
        """Whether `inputs` differ from the last ones given for this part."""
        old = self._seen.get(part)
        self._seen[part] = inputs
        return old != inputs

    def later(self, part: str, work: Callable[[], T], show: Callable[[T], object]) -> None:
        """Work something out off the GUI thread. A newer request for the same part supersedes it."""
        if part not in self._lanes:
            self._lanes[part] = Lane(self)
            self._lanes[part].failed.connect(self.state.failed)
        self._lanes[part].start(lambda _: work(), show)

    @property
    def settled(self) -> bool:
        return not self._soon.isActive() and not any(lane.busy for lane in self._lanes.values())

    def close_lanes(self) -> None:
        self._soon.stop()
        for lane in self._lanes.values():
            lane.abandon()
            lane.close()
