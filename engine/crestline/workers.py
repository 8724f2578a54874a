"""Worker processes with one math thread each, which end at once when stopped or orphaned."""

import ctypes
import io
import multiprocessing
import os
import pickle
import shutil
import signal
import sys
import threading
from collections.abc import Callable
from concurrent.futures import Executor, Future, ProcessPoolExecutor
from contextlib import suppress
from pathlib import Path
from tempfile import NamedTemporaryFile, SpooledTemporaryFile, TemporaryDirectory
from typing import IO, Any, Self, TypeVar, cast

from threadpoolctl import threadpool_limits

T = TypeVar("T")

_LARGEST_PIPED = 2**23  # bytes; a pipe copies with Python's lock held, so a larger value goes by file
_NICENESS = 5  # a lower priority, so that the window comes first
_BELOW_NORMAL = 0x4000  # the same, on Windows
_THIS_PROCESS = ctypes.c_void_p(-1)  # as GetCurrentProcess gives it


def core_count() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _start_worker(lifeline: Any) -> None:
    os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1", MKL_NUM_THREADS="1")
    threadpool_limits(1)  # for libraries that the main script has loaded already
    if sys.platform == "win32":
        ctypes.windll.kernel32.SetPriorityClass(_THIS_PROCESS, _BELOW_NORMAL)
    else:
        os.nice(_NICENESS)
    signal.signal(signal.SIGINT, signal.SIG_IGN)

    def watch() -> None:
        with suppress(OSError, EOFError):
            lifeline.recv()  # nothing is ever sent: this ends when the parent closes the pipe, or dies
        os._exit(0)

    threading.Thread(target=watch, daemon=True).start()


class _Yielding:
    """Pickle holds Python's lock until it calls Python code. With this file it does so for every 64 kB."""

    def __init__(self, file: IO[bytes]) -> None:
        self.file = file
        self.readline = file.readline

    def write(self, data: Any) -> int:
        return self.file.write(data)

    def read(self, size: int = -1) -> bytes:
        return self.file.read(size)


def _unpacked(data: bytes) -> Any:
    return pickle.load(_Yielding(io.BytesIO(data)))


def _fetched(path: Path) -> Any:
    with path.open("rb") as file:
        value = pickle.load(_Yielding(file))
    path.unlink()
    return value


class _Parcel:
    """Arrives in the other process as its value. Packing a whole site this way does not hold up the window."""

    def __init__(self, value: object, folder: str) -> None:
        self.value = value
        self.folder = folder

    def __reduce__(self) -> tuple[object, tuple[object]]:
        with SpooledTemporaryFile(_LARGEST_PIPED, dir=self.folder) as packed:
            pickle.dump(self.value, _Yielding(packed), protocol=5)  # which writes arrays without copying them
            size = packed.tell()
            packed.seek(0)
            if size <= _LARGEST_PIPED:
                return _unpacked, (packed.read(),)
            with NamedTemporaryFile(dir=self.folder, delete=False) as file:
                shutil.copyfileobj(packed, file)
        return _fetched, (Path(file.name),)


def _called(function: Callable[..., object], args: Any, folder: str) -> Any:
    return _Parcel(function(*args), folder)


class Workers:
    """A pool that starts on first use and again after `stop`. Scripts need the usual `__main__` guard."""

    MOST = 32
    IS_LOCAL = True  # they see this machine's files

    def __init__(self, count: int | None = None) -> None:
        self.count = min(count or core_count(), self.MOST)
        self._lock = threading.Lock()
        self._pool: Executor | None = None
        self._lifeline: tuple[Any, ...] = ()  # the two ends of the pipe that the workers watch
        self._parcels: TemporaryDirectory[str] | None = None

    def submit(self, function: Callable[..., T], *args: Any) -> Future[T]:
        with self._lock:
            if self._pool is not None:
                with suppress(RuntimeError):  # a killed worker breaks its pool
                    return self._send(self._pool, function, args)
                self._close()
            self._pool = self._open()
            return self._send(self._pool, function, args)

    def _send(self, pool: Executor, function: Callable[..., T], args: tuple[Any, ...]) -> Future[T]:
        self._parcels = self._parcels or TemporaryDirectory(prefix="crestline-", ignore_cleanup_errors=True)
        return pool.submit(_called, function, _Parcel(args, self._parcels.name), self._parcels.name)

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
        if self._parcels:
            self._parcels.cleanup()
        self._parcels = None
        self._pool = None
        self._lifeline = ()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()
