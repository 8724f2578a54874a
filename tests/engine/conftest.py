import pytest
from threadpoolctl import threadpool_limits

from crestline.workers import Workers


@pytest.fixture(scope="session")
def workers():
    with Workers(2) as pool:
        yield pool


@pytest.fixture(scope="module", autouse=True)
def one_math_thread():
    """As on a worker. Threads only slow matrices this small when tests run side by side."""
    with threadpool_limits(1):
        yield
