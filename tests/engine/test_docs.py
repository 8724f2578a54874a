import re
import subprocess
import sys
from pathlib import Path

from crestline.settings.base import Settings
from crestline.settings.checks import Checks, Limits
from crestline.settings.recipe import Recipe

DOCS = Path(__file__).parents[2] / "docs"


def test_the_python_example_runs(tmp_path):
    script = tmp_path / "example.py"
    script.write_text(re.search(r"```python\n(.*?)```", (DOCS / "python.md").read_text("utf-8"), re.DOTALL)[1], "utf-8")
    done = subprocess.run([sys.executable, "-X", "utf8", script], cwd=tmp_path, capture_output=True, check=True)
    assert b"EX-2 alarm" in done.stdout
    assert {"report.docx", "dam.crestline"} <= {path.name for path in tmp_path.iterdir()}


def names(settings, prefix=""):
    for name, value in settings:
        yield from names(value, f"{name}.") if isinstance(value, Settings) else [prefix + name]


def test_every_setting_is_documented():
    documented = set(re.findall(r"^\| `([\w.]+)` \|", (DOCS / "settings.md").read_text("utf-8"), re.MULTILINE))
    assert documented - {"paper"} == {*names(Recipe()), *names(Checks()), *names(Limits())} - {"limits"}
