"""Runs jobs on a QThread, one at a time, and turns their progress into signals."""

import logging
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeVar

from PySide6.QtCore import QObject, QThread, QTimer, Signal

from crestline.errors import Cancelled, CrestlineError
from crestline.jobs import Job, Progress
from crestline.workers import Workers

T = TypeVar("T")

RELAY_EVERY = 100  # ms between reports of progress to the window


@dataclass(frozen=True)
class _Task:
    work: Callable[[Job], Any]
    done: Callable[[Any], object]
    failed: Callable[[Exception], None] | None


class _Thread(QThread):
    def __init__(self, task: _Task, job: Job) -> None:
        super().__init__()
        self.task = task
        self.job = job
        self.wanted = True
        self.result: Any = None
        self.error: Exception | None = None

    def run(self) -> None:
        try:
            self.result = self.task.work(self.job)
        except Exception as error:
            self.error = error
            if not isinstance(error, CrestlineError | Cancelled):
                logging.getLogger(__name__).exception("A job failed")
        if self.job.workers and (self.error or self.job.cancel.is_set()):
            self.job.workers.stop()


class Lane(QObject):
    """A new job supersedes the running one, whose result then never arrives."""

    progressed = Signal(object)
    partial = Signal(object)
    failed = Signal(object)
    busy_changed = Signal()

    def __init__(self, parent: QObject, workers: Workers | None = None) -> None:
        super().__init__(parent)
        self.workers = workers
        self._thread: _Thread | None = None
        self._next: _Task | None = None
        self._progress: deque[Progress] = deque()
        self._partial: deque[object] = deque(maxlen=1)
        self._timer = QTimer(self, interval=RELAY_EVERY)
        self._timer.timeout.connect(self._relay)

    @property
    def busy(self) -> bool:
        return self._thread is not None

    def start(
        self, work: Callable[[Job], T], done: Callable[[T], object], failed: Callable[[Exception], None] | None = None
    ) -> None:
        self.abandon()
        self._next = _Task(work, done, failed)
        if self._thread is None:
            self._begin()
            self.busy_changed.emit()

    def offer(self, value: object) -> None:
        """For the job to call with its result so far. The latest one reaches `partial`."""
        self._partial.append(value)

    def cancel(self) -> None:
        self._next = None
        if self._thread:
            self._thread.job.cancel.set()

    def abandon(self) -> None:
        self.cancel()
        if self._thread:
            self._thread.wanted = False

    def finish(self) -> None:
        """Wait for the running job and any waiting one, and deliver their results."""
        while self._thread:
            self._thread.wait()
            self._ended()

    def close(self) -> None:
        """Leave no thread or process behind."""
        self.cancel()
        self.finish()
        if self.workers:
            self.workers.stop()

    def _begin(self) -> None:
        if self._next:
            self._thread = _Thread(self._next, Job(self._progress.append, workers=self.workers))
            self._next = None
            self._thread.finished.connect(self._maybe_ended)
            self._thread.start()
            self._timer.start()

    def _relay(self) -> None:
        heard = [self._progress.popleft() for _ in range(len(self._progress))]
        values = [self._partial.popleft() for _ in range(len(self._partial))]
        if self._thread and self._thread.wanted:
            for place, progress in enumerate(heard, start=1):
                if progress.search or place == len(heard):  # only the latest matters, except to a search's curve
                    self.progressed.emit(progress)
            for value in values:
                self.partial.emit(value)

    def _maybe_ended(self) -> None:
        if self._thread is not None and self.sender() is self._thread:
            self._thread.wait()
            self._ended()

    def _ended(self) -> None:
        self._relay()
        thread = self._thread
        self._thread = None
        self._timer.stop()
        self._begin()
        try:
            if thread is None or not thread.wanted or isinstance(thread.error, Cancelled):
                return
            if thread.error:
                report = thread.task.failed or self.failed.emit
                report(thread.error)
            else:
                thread.task.done(thread.result)
        finally:
            self.busy_changed.emit()
