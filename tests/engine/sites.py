"""Small synthetic sites, and changes to them, that the engine's tests share."""

import csv
from dataclasses import fields, is_dataclass, replace

import numpy as np

from crestline import synthetic
from crestline.analysis.batch import cases_of
from crestline.arrays import to_days
from crestline.models.registry import MODEL_NAMES
from crestline.settings.recipe import PRESETS, Recipe
from crestline.site import Kind, Point, Readings, Role, Site

TINY = {
    "flock.size": 3,
    "flock.iterations": 1,
    "ranges.epochs": (5, 8),
    "ranges.batch": (40, 80),
    "ranges.units1": (3, 8),
    "ranges.units2": (3, 8),
    "lstm.epochs": 3,
    "lstm.batch": 40,
    "lstm.units1": 6,
    "lstm.units2": 6,
    "swarm.size": 4,
    "swarm.iterations": 2,
    "bp.epochs": 4,
    "bp.batch": 40,
}


def tiny_recipe(preset="default", **changes):
    """Every model, with searches and networks too small to take time."""
    return Recipe().changed(PRESETS[preset] | TINY | {"models": MODEL_NAMES} | changes)


def small_site(kind, points=1, seed=0):
    site = synthetic.dam(seed, points=3, years=4, every=14).site if kind == "dam" else synthetic.pit(seed, 70).site
    return replace(site, points=site.points[:points])


def with_readings(site, readings, index=0):
    points = list(site.points)
    points[index] = replace(points[index], readings=readings)
    return replace(site, points=tuple(points))


def shifted(site, added, index=0):
    old = site.points[index].readings
    return with_readings(site, Readings(old.times, old.values + added), index)


def with_load(site, role, change):
    """`change` takes the load's readings and gives new ones."""
    loads = (replace(load, readings=change(load.readings)) if load.role == role else load for load in site.loads)
    return replace(site, loads=tuple(loads))


def until(site, time):
    """The site as it was known before `time`."""

    def cut(series):
        return tuple(replace(s, readings=s.readings[s.readings.times < time]) for s in series)

    return replace(site, points=cut(site.points), loads=cut(site.loads))


def days_left(site, index=0):
    days = to_days(site.points[index].readings.times)
    return days[-1] - days


def record(site, index=0):
    return cases_of(site, [site.points[index]])[0].record


def series(values, days=None, name="P", **details):
    """A point read on these days after 1 May 2024, by default daily."""
    seconds = np.round(86400 * np.asarray(range(len(values)) if days is None else days, float)).astype(int)
    readings = Readings(np.datetime64("2024-05-01", "s") + seconds, np.array(values, float))
    return Point(id=name, name=name, label=name, unit="mm", readings=readings, **details)


def pit_of(*points):
    return Site(name="Synthetic pit", kind=Kind.PIT, points=points)


def write_csv(site, path):
    """A column per series, with the loads headed so that no option is needed."""
    columns = {p.name: p.readings for p in site.points}
    columns |= {load.role.value: load.readings for load in site.loads if load.role != Role.OTHER}
    cells = [dict(zip(r.times.tolist(), r.values.tolist(), strict=True)) for r in columns.values()]
    with path.open("w", newline="", encoding="utf-8") as file:
        writer = csv.writer(file)
        writer.writerow(["date", *columns])
        writer.writerows([time, *(c.get(time, "") for c in cells)] for time in sorted(set().union(*cells)))
    return path


def assert_same(a, b, place="value"):
    """Equal to the last bit, all the way down."""
    if isinstance(a, np.ndarray):
        np.testing.assert_array_equal(a, b, place, strict=True)
    elif is_dataclass(a):
        assert isinstance(a, type(b)) or isinstance(b, type(a)), place
        for field in fields(a):
            assert_same(getattr(a, field.name), getattr(b, field.name), f"{place}.{field.name}")
    elif isinstance(a, dict):
        assert_same(list(a.items()), list(b.items()), place)
    elif isinstance(a, tuple | list):
        assert (type(a), len(a)) == (type(b), len(b)), place
        for k, pair in enumerate(zip(a, b, strict=True)):
            assert_same(*pair, f"{place}[{k}]")
    else:
        assert a == b or (a != a and b != b), place
