"""Write every number that the synthetic demos give: python tests/benchmarks/golden.py FOLDER

A change that must not alter behaviour is checked by running this before and after it, and comparing the two folders.
Both runs need the same machine, since the networks' last digits differ from one processor to another.
"""

import subprocess
import sys
from pathlib import Path

import docx

from crestline_resources import DEMOS

LAUNCH = "from crestline.cli.app import launch; launch()"
SMALL_SEARCH = ("--set", "flock.size=4", "--set", "flock.iterations=2", "--set", "swarm.iterations=5")
POINTS = {"dam": "EX-2", "pit": "DB-1"}
REPORTS = {"dam": ("periodic", "model"), "pit": ("daily", "periodic")}
CLOCK_ROWS = ("Trained",)  # of a report; these differ from run to run


def crestline(output, *arguments):
    done = subprocess.run([sys.executable, "-c", LAUNCH, *map(str, arguments)], capture_output=True, check=False)
    output.write_bytes(b"exit %d\n" % done.returncode + done.stdout)


def keep_tables(path):
    """A report's tables as text, in place of the report."""
    rows = (row for table in docx.Document(path).tables for row in table.rows if row.cells[0].text not in CLOCK_ROWS)
    path.with_suffix(".txt").write_text("".join(f"{[cell.text for cell in row.cells]}\n" for row in rows), "utf-8")
    path.unlink()


def write(folder):
    for kind, demo in DEMOS.items():
        out = folder / kind
        out.mkdir(parents=True)
        site = (demo, "--kind", kind)
        limits = ("--limit", "size=30mm") if kind == "pit" else ()
        crestline(out / "check.csv", "check", *site, *limits)
        crestline(out / "forecast.csv", "forecast", *site)
        crestline(out / "values.csv", "values", demo)
        models = ("--point", POINTS[kind], "--model", "all", *SMALL_SEARCH)
        crestline(out / "run.txt", "run", *site, *models, "--out", out, "--report", "none")
        for report in REPORTS[kind]:
            path = out / f"{report}.docx"
            crestline(out / "report.log", "report", *site, "--point", POINTS[kind], "--type", report, "--out", path)
            keep_tables(path)
        (out / "report.log").unlink()


if __name__ == "__main__":
    write(Path(sys.argv[1]))
