import re
import subprocess
import sys
from pathlib import Path

from crestline.settings.base import Settings
from crestline.settings.checks import Checks, Limits
from crestline.settings.recipe import Recipe

DOCS = Path(__file__).parents[2] / "docs"


def run_example(place, folder):
    examples = re.findall(r"```python\n(.*?)```", (DOCS / "python.md").read_text("utf-8"), re.DOTALL)
    script = folder / "example.py"
    script.write_text(examples[place], "utf-8")
    return subprocess.run([sys.executable, "-X", "utf8", script], cwd=folder, capture_output=True, check=True).stdout


def test_the_python_example_runs(tmp_path):
    assert b"EX-2 alarm" in run_example(0, tmp_path)
    assert {"report.docx", "dam.crestline"} <= {path.name for path in tmp_path.iterdir()}


def test_the_pandas_example_runs(tmp_path):
    assert re.search(rb"S-1 +alarm +36.0", run_example(1, tmp_path))


def names(settings, prefix=""):
    for name, value in settings:
        yield from names(value, f"{name}.") if isinstance(value, Settings) else [prefix + name]


def test_every_setting_is_documented():
    documented = set(re.findall(r"^\| `([\w.]+)` \|", (DOCS / "settings.md").read_text("utf-8"), re.MULTILINE))
    assert documented - {"paper", "comparison"} == {*names(Recipe()), *names(Checks()), *names(Limits())} - {
        "limits",
        "references",
    }
