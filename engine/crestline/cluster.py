"""Workers on a Dask cluster, for sites with thousands of instruments. Needs the `cluster` extra."""

from collections.abc import Callable
from concurrent.futures import Executor, Future
from typing import Any, TypeVar

from threadpoolctl import threadpool_limits

from crestline.errors import CrestlineError
from crestline.i18n import msg
from crestline.workers import Workers

T = TypeVar("T")


def _on_one_thread(function: Callable[..., T], *args: Any) -> T:
    with threadpool_limits(1):
        return function(*args)


class Cluster(Workers):
    MOST = 1024
    IS_LOCAL = False

    def __init__(self, address: str) -> None:
        try:
            from distributed import Client
        except ImportError:
            raise CrestlineError(msg("A cluster needs Dask: install Crestline with its cluster extra.")) from None
        connect: Any = Client  # Dask is not annotated
        try:
            self._client = connect(address, timeout=10, set_as_default=False)
        except (OSError, ValueError) as error:
            raise CrestlineError(
                msg("No Dask scheduler answers at {address}: {error}", address=address, error=error)
            ) from None
        threads = sum(self._client.nthreads().values())
        if not threads:
            self._client.close()
            raise CrestlineError(msg("The Dask scheduler at {address} has no workers.", address=address))
        super().__init__(threads)

    def _send(self, pool: Executor, function: Callable[..., T], args: tuple[Any, ...]) -> Future[T]:
        return pool.submit(_on_one_thread, function, *args)

    def _open(self) -> Executor:
        executor: Executor = self._client.get_executor(pure=False)
        return executor

    def _close(self) -> None:
        if self._pool is not None:
            self._pool.shutdown(wait=False)
        self._pool = None

    def __exit__(self, *_: object) -> None:
        self.stop()
        self._client.close()
