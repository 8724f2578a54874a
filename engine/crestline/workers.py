"""Worker processes with one math thread each, which end at once when stopped or orphaned."""

import io
import multiprocessing
import os
import pickle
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


class _Yielding(io.BytesIO):
    """Pickle holds Python's lock until it calls Python code. With this file it does so for every 64 kB."""

    def write(self, data: Any) -> int:
        return super().write(data)

    def read(self, size: int | None = -1) -> bytes:
        return super().read(size)


def _unpacked(data: bytes) -> Any:
    return pickle.load(_Yielding(data))


class _Parcel:
    """Arrives in the other process as its value. Packing a whole site this way does not hold up the window."""

    def __init__(self, value: object) -> None:
        self.value = value

    def __reduce__(self) -> tuple[object, tuple[bytes]]:
        file = _Yielding()
        pickle.dump(self.value, file)
        return _unpacked, (file.getvalue(),)


def _called(function: Callable[..., object], args: Any) -> Any:
    return _Parcel(function(*args))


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
                    return self._pool.submit(_called, function, _Parcel(args))
                self._close()
            self._pool = self._open()
            return self._pool.submit(_called, function, _Parcel(args))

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
