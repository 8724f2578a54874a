import os
from pathlib import Path

import pytest
from hypothesis import settings

from crestline import i18n

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def english():
    i18n.set_language("en")


@pytest.fixture(scope="session")
def real_data():
    """Third-party monitoring files, which are kept outside the project."""
    folder = Path(os.environ.get("CRESTLINE_REAL_DATA", Path(__file__).parents[2] / "shared" / "data"))
    if not folder.is_dir():
        pytest.skip("no real monitoring files; set CRESTLINE_REAL_DATA")
    return folder
