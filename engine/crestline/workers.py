"""Worker processes with one math thread each, which end at once when stopped or orphaned."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable
from concurrent.futures import Executor, Future, ProcessPoolExecutor
from contextlib import suppress
from typing import Any, Self, TypeVar, cast

from threadpoolctl import threadpool_limits

T = TypeVar("T")

_NICENESS = 5  # a lower priority, so that the window comes first


def core_count() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _start_worker(lifeline: Any) -> None:
    os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1", MKL_NUM_THREADS="1")
    threadpool_limits(1)  # for libraries that the main script has loaded already
    if hasattr(os, "nice"):
        os.nice(_NICENESS)
    signal.signal(signal.SIGINT, signal.SIG_IGN)

    def watch() -> None:
        with suppress(OSError, EOFError):
            lifeline.recv()  # nothing is ever sent: this ends when the parent closes the pipe, or dies
        os._exit(0)

    threading.Thread(target=watch, daemon=True).start()


class Workers:
    """A pool that starts on first use and again after `stop`. Scripts need the usual `__main__` guard."""

    MOST = 32

    def __init__(self, count: int | None = None) -> None:
        self.count = min(count or core_count(), self.MOST)
        self._lock = threading.Lock()
        self._pool: Executor | None = None
        self._lifeline: tuple[Any, ...] = ()  # the two ends of the pipe that the workers watch

    def submit(self, function: Callable[..., T], *args: Any) -> Future[T]:
        with self._lock:
            if self._pool is not None:
                with suppress(RuntimeError):  # a killed worker breaks its pool
                    return self._pool.submit(function, *args)
                self._close()
            self._pool = self._open()
            return self._pool.submit(function, *args)

    def spare(self) -> "Workers":
        """A worker apart from these, on which a task that was lost with its pool can do no more harm."""
        return Workers(count=1)

    def stop(self) -> None:
        """End every worker now, and wait until they are gone."""
        with self._lock:
            self._close()

    def _open(self) -> Executor:
        context = multiprocessing.get_context("spawn")
        self._lifeline = context.Pipe(duplex=False)
        receiving_end, _ = self._lifeline
        return ProcessPoolExecutor(self.count, context, initializer=_start_worker, initargs=(receiving_end,))

    def _close(self) -> None:
        for end in self._lifeline:
            end.close()
        if self._pool is not None:
            # A worker that ends while sending leaves half a result in the pipe. The pool waits for the other half
            # until every writing end is closed, and it offers no public way to close its own.
            cast(Any, self._pool)._result_queue._writer.close()
            self._pool.shutdown()
        self._pool = None
        self._lifeline = ()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()
