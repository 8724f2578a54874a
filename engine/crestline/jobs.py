"""What every long job takes: a progress callback, a cancel token and somewhere to compute."""

import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Future, wait
from dataclasses import dataclass, field, replace
from typing import Any, TypeVar

from crestline.errors import Cancelled, CrestlineError
from crestline.i18n import Message, msg
from crestline.workers import Workers

T = TypeVar("T")


@dataclass(frozen=True)
class Search:
    """How a search went, or has gone so far."""

    errors: tuple[float, ...]  # the best RMSE after the first flock and after each iteration, in the point's unit
    best: dict[str, float]  # the best hyperparameters, named as in `settings.recipe.Lstm`; none for a weight search
    proposals: int = 0
    trained: int = 0  # distinct candidates
    of_site: bool = False  # it served a whole site, and its errors are shares of the points' own scales
    optima: tuple[dict[str, float], ...] = ()  # of repeated searches, whose mean is `best`


@dataclass(frozen=True)
class Progress:
    fraction: float
    text: Message
    point: str = ""  # label
    model: str = ""
    search: Search | None = None


@dataclass(frozen=True)
class Job:
    """`progress` may be called from any thread. Without `workers`, everything runs in the calling thread."""

    progress: Callable[[Progress], None] = lambda _: None
    cancel: threading.Event = field(default_factory=threading.Event)
    workers: Workers | None = None

    def check(self) -> None:
        if self.cancel.is_set():
            raise Cancelled

    def tell(self, fraction: float, text: Message) -> None:
        self.check()
        self.progress(Progress(fraction, text))

    def part(self, start: float, end: float) -> "Job":
        """This job, for a step that fills the progress from `start` to `end`."""
        return replace(self, progress=lambda p: self.progress(replace(p, fraction=start + p.fraction * (end - start))))

    @property
    def local(self) -> "Job":
        """This job, for a step that reads or writes files."""
        return replace(self, workers=None) if self.workers and not self.workers.IS_LOCAL else self

    def call(self, function: Callable[..., T], *args: Any) -> T:
        """Run a module-level function on a worker."""
        return next(self.map(function, [args]))

    def map(self, function: Callable[..., T], calls: Iterable[tuple[Any, ...]], ahead: int = 32) -> Iterator[T]:
        """`function(*args)` for each of `calls`, in order, with at most `ahead` of them waiting."""
        waiting: deque[tuple[Future[T], tuple[Any, ...]]] = deque()
        for args in calls:
            self.check()
            if self.workers is None:
                yield function(*args)
                continue
            waiting.append((self.workers.submit(function, *args), args))
            if len(waiting) >= max(ahead, 2 * self.workers.count):
                yield self._result(self.workers, function, *waiting.popleft())
        while waiting and self.workers:
            yield self._result(self.workers, function, *waiting.popleft())

    def _result(self, workers: Workers, function: Callable[..., T], future: Future[T], args: tuple[Any, ...]) -> T:
        try:
            return self._wait(workers, future)
        except BrokenExecutor:
            self.check()
        with workers.spare() as spare:
            try:
                return self._wait(spare, spare.submit(function, *args))
            except BrokenExecutor:
                raise CrestlineError(msg("A worker process ended twice on this step; memory may be short.")) from None

    def _wait(self, workers: Workers, future: Future[T]) -> T:
        while not wait([future], timeout=0.05).done:
            if self.cancel.is_set():
                workers.stop()
                raise Cancelled
        return future.result()


QUIET = Job()
