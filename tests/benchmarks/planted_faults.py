"""Plant faults in a real dam's series, and count how many the checks find and how often they alarm without one.

python tests/benchmarks/planted_faults.py FILE.csv... [--dates 6]

Each file is one dam. It is checked as of several dates, a quarter apart and ending at its latest reading, with the
default reference period. A step shifts the last three readings by 6 σ, a drift grows to 5 σ over the last year, and a
jump shifts the last reading by 15 σ; each is planted upwards and downwards. σ is the point's own residual spread: the
RMSE of its long-range predictions on held-out stretches of the reference period. Points that have no model on a date
are left out. Real series hold real anomalies, so an alarm with nothing planted need not be false.
"""

import argparse
from collections import defaultdict
from dataclasses import replace
from datetime import timedelta
from pathlib import Path

import numpy as np

from crestline.analysis.checking import check, latest_day
from crestline.analysis.opening import open_files
from crestline.arrays import to_days
from crestline.jobs import Job
from crestline.monitoring.results import Status
from crestline.site import Readings
from crestline.workers import Workers

# In σ, from the days before the last reading.
FAULTS = {
    "step": lambda left: 6.0 * (left <= left[-3]),
    "drift": lambda left: 5 * np.clip(1 - left / 365, 0, 1),
    "jump": lambda left: 15.0 * (left == 0),
}


def faulty_copies(point, found):
    times, values = found.trace.times, found.trace.observed
    left = to_days(times[-1]) - to_days(times)
    for fault, shape in FAULTS.items():
        for sign in (1, -1):
            key, added = f"{fault} {sign} {point.id}", sign * found.validation_rmse * shape(left)
            yield replace(point, id=key, label=key, group=fault, readings=Readings(times, values + added))


def statuses(site, dates, job):
    """By fault: each check's status, and whether the same check was free of alarm with nothing planted."""
    tally = defaultdict(list)
    for as_of in (latest_day(site) - timedelta(91 * k) for k in range(dates)):
        plain = check(site, as_of=as_of, job=job)
        judged = {a.point_id: a for a in plain.assessments if a.expected is not None and "days old" not in a.reason}
        tally["nothing"] += [(a.status, a.status != Status.ALARM) for a in judged.values()]
        if copies := tuple(copy for key, a in judged.items() for copy in faulty_copies(site.point(key), a)):
            for a in check(replace(site, points=copies), plain.checks, as_of, job).assessments:
                tally[a.group].append((a.status, judged[a.point_id.split(" ", 2)[2]].status != Status.ALARM))
    return tally


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("files", nargs="+", type=Path)
    parser.add_argument("--dates", type=int, default=6)
    arguments = parser.parse_args()
    print(f"{'file':<16}{'planted':<10}{'checks':>7}{'alarm':>8}{'or watch':>10}{'alarm, where none before':>26}")
    with Workers() as workers:
        for path in arguments.files:
            tally = statuses(open_files([path]).site, arguments.dates, Job(workers=workers))
            for fault in filter(tally.get, ("nothing", *FAULTS)):
                status, quiet = map(np.array, zip(*tally[fault], strict=True))
                alarm, watch = status == Status.ALARM, status == Status.WATCH
                shares = f"{alarm.mean():>8.1%}{(alarm | watch).mean():>10.1%}{alarm[quiet].mean():>26.1%}"
                print(f"{path.name:<16}{fault:<10}{len(status):>7}{shares}", flush=True)
