"""Kill a process at random moments while it updates and saves a project, and check that nothing accepted is lost.

python tests/benchmarks/kills.py [KILLS]
"""

import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

import numpy as np

from crestline.importing.result import Imported
from crestline.project import update
from crestline.project.contents import Project
from crestline.project.store import ProjectFile
from crestline.site import Kind, Point, Readings, Site

POINTS, FIRST = 30, 2000


def site_with(n):
    """The first `n` daily readings of a site whose every value can be worked out again."""
    days = np.arange(n)
    times = np.datetime64("2000-01-01", "s") + 86400 * days
    points = (
        Point(id=f"P{k}", name=f"P{k}", label=f"P{k}", readings=Readings(times, np.sin(days * (k + 1.0))))
        for k in range(POINTS)
    )
    return Site(name="Synthetic pit", kind=Kind.PIT, points=tuple(points))


def keep_updating(path):
    """Add a round, save, and print how many readings are now accepted. Every third save replaces the whole file."""
    file = ProjectFile(path)
    project = file.load()
    for n in range(len(project.site.points[0].readings) + 1, 10 * FIRST):
        project = update.apply(project, update.compare(project.site, Imported(site_with(n), (), (), ())), False)
        file = file if n % 3 else ProjectFile(path)
        file.save(project)
        print(n, flush=True)


def survive_kills(folder, kills):
    path, rng, tally = folder / "site.crestline", np.random.default_rng(0), Counter()
    ProjectFile(path).save(Project(site=site_with(FIRST)))
    for _ in range(kills):
        with subprocess.Popen([sys.executable, __file__, "--update", path], stdout=subprocess.PIPE) as child:
            accepted, start = child.stdout.readline(), time.monotonic()
            accepted += child.stdout.readline()
            time.sleep(rng.uniform(0, 3) * (time.monotonic() - start))
            child.kill()
            accepted = int((accepted + child.stdout.read()).split()[-1])
        unfinished = [other for other in folder.iterdir() if other != path and other.is_file()]
        tally["kills inside a write"] += bool(unfinished)
        site = ProjectFile(path).load().site
        n = len(site.points[0].readings)
        assert n in (accepted, accepted + 1), f"{accepted} readings were accepted, and {n} are there"
        for found, expected in zip(site.points, site_with(n).points, strict=True):
            np.testing.assert_array_equal(found.readings.values, expected.readings.values)
        for other in unfinished:
            other.unlink(missing_ok=True)
        tally["kills survived"] += 1
        tally["rounds kept"] = n - FIRST
    return tally


if __name__ == "__main__":
    if sys.argv[1:2] == ["--update"]:
        keep_updating(Path(sys.argv[2]))
    else:
        with tempfile.TemporaryDirectory() as scratch:
            print(dict(survive_kills(Path(scratch), int(sys.argv[1]) if sys.argv[1:] else 50)))
