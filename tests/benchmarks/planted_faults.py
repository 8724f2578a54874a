"""Plant faults in a real dam's series, and count how many the checks find and how often they alarm without one.

python tests/benchmarks/planted_faults.py FILE.csv...

Each file is one dam, checked on three dates half a year apart with the default reference period. Faults go into every
fourth point at a time. S is the spread of the point's residuals about an HST regression on the readings before its last
year. Real series hold real changes, so an alarm with nothing planted need not be false.
"""

import argparse
from collections import defaultdict
from dataclasses import replace
from datetime import timedelta
from pathlib import Path

import numpy as np

from crestline.analysis.batch import cases_of
from crestline.analysis.checking import check, latest_day
from crestline.analysis.opening import open_files
from crestline.arrays import to_days
from crestline.monitoring.results import Status
from crestline.site import Readings
from crestline.statistics.factors import least_squares, nine_factors

TURNS = 4
FEWEST_READINGS = 60
FRESH = 32  # days


def spread(record):
    reference = record[record.covered() & (record.days < record.days[-1] - 365)]
    x = nine_factors(reference, reference.level.mean())
    coefficients = least_squares(x, reference.values)
    return np.std(reference.values - x @ coefficients[1:])


def with_fault(point, fault, s, sign):
    values = point.readings.values
    years_left = (to_days(point.readings.times[-1]) - to_days(point.readings.times)) / 365
    readings_left = np.arange(len(values))[::-1]
    faulty = {
        "step": values + sign * 3 * s * (readings_left < 3),
        "drift": values + sign * 4 * s * np.clip(1 - years_left, 0, None),
        "creep": values + sign * np.ptp(values) * np.clip(1 - years_left / 3, 0, None) ** 2,
        "stuck": np.where(readings_left < 8, values[-9], values),
    }
    return replace(point, readings=Readings(point.readings.times, faulty[fault].round(4)))


def outcomes(whole, day):
    """Pairs of what was counted and whether it was so, one for each point in each trial."""
    end = np.datetime64(day) + 1
    points = [replace(point, readings=point.readings[point.readings.times < end]) for point in whole.points]
    site = replace(whole, points=tuple(points))
    live = [p for p in points if len(p.readings) > FEWEST_READINGS and p.readings.times[-1] >= end - FRESH]
    spreads = {case.point_id: spread(case.record) for case in cases_of(site, live)}
    untouched = check(site)
    for assessment in untouched.assessments:
        if assessment.point_id in spreads:
            yield "nothing", assessment.status == Status.ALARM
            yield "busy", assessment.status in (Status.ALARM, Status.WATCH)
    for fault in ("step", "drift", "creep", "stuck"):
        for turn in range(TURNS):
            chosen = enumerate(live[turn::TURNS], turn)
            planted = {point.id: with_fault(point, fault, spreads[point.id], (-1) ** k) for k, point in chosen}
            faulty = replace(site, points=tuple(planted.get(point.id, point) for point in points))
            for assessment in check(faulty, frozen=untouched.frozen).assessments:
                if assessment.point_id in planted:
                    yield fault, assessment.is_stuck if fault == "stuck" else assessment.status == Status.ALARM


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", type=Path)
    for path in parser.parse_args().files:
        site = open_files([path]).site
        counted = defaultdict(list)
        for back in (0, 182, 364):
            for name, holds in outcomes(site, latest_day(site) - timedelta(back)):
                counted[name].append(holds)
        print(path.stem, len(counted["nothing"]), *(f"{name} {np.mean(held):.2f}" for name, held in counted.items()))
