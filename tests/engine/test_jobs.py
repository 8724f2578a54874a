"""Work on worker processes."""

import tempfile

import numpy as np

from crestline.jobs import Job
from crestline.workers import Workers


def test_a_large_value_crosses_by_a_file_that_is_then_gone(tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    values = np.arange(3_000_000.0)
    with Workers(1) as workers:
        assert np.array_equal(Job(workers=workers).call(np.negative, values), -values)
        assert not list(tmp_path.glob("*/*"))
    assert not list(tmp_path.glob("crestline-*"))
