"""Synthetic dams with planted events, and how well a check tells them. Run this file for the rates over many seeds."""

import sys
from dataclasses import dataclass

import numpy as np

from crestline import synthetic
from crestline.analysis.checking import check
from crestline.arrays import to_days
from crestline.site import Readings
from engine.sites import with_readings

KINDS = ("step", "spike", "drift", "accelerating", "stuck")
LINE = 8  # points in each of the dam's three groups


@dataclass(frozen=True)
class Planted:
    kind: str
    ids: frozenset
    row: int  # of its first reading


def planted_site(seed):
    """One event in each group, on one to four points in a row. Noise is about 0.1 mm."""
    site, rng, events = synthetic.dam(seed, points=3 * LINE, years=6).site, np.random.default_rng([seed, 1]), []
    days = to_days(site.points[0].readings.times)
    rows = np.arange(len(days))
    for group in range(3):
        kind = KINDS[(3 * seed + group) % len(KINDS)]
        count = 1 if kind in ("spike", "stuck") else rng.integers(1, 5)
        members = group * LINE + rng.integers(0, LINE - count + 1) + np.arange(count)
        back = {"step": (3, 40), "spike": (1, 2), "drift": (20, 52), "accelerating": (20, 120), "stuck": (6, 30)}[kind]
        row = len(days) - rng.integers(*back)
        progress = np.clip((days - days[row - 1]) / (days[-1] - days[row - 1]), 0, None)
        shape = {"drift": progress, "accelerating": 2 * progress ** rng.uniform(2, 3)}.get(kind, rows >= row)
        size = rng.choice([-1, 1]) * rng.uniform(1.5, 3)
        for index in members:
            old = site.points[index].readings
            values = old.values + size * rng.uniform(0.7, 1) * shape
            if kind == "stuck":
                values = np.where(rows >= row, old.values[row], old.values)
            site = with_readings(site, Readings(old.times, np.round(values, 2)), index)
        events.append(Planted(kind, frozenset(site.points[index].id for index in members), row))
    return site, events


def outcomes(seed):
    """For each planted event: its kind, the kind told, whether the members are right, and the onset's error."""
    site, planted = planted_site(seed)
    told = check(site).events
    times = site.points[0].readings.times
    for event in planted:
        match = max(told, key=lambda one: len(event.ids & set(one.point_ids)), default=None)
        if match is None or event.ids.isdisjoint(match.point_ids):
            yield event.kind, None, False, None
        else:
            onset = int(np.searchsorted(times, np.datetime64(match.since)))
            yield event.kind, match.kind.value, set(match.point_ids) == event.ids, onset - event.row


if __name__ == "__main__":
    results = [outcome for seed in range(*map(int, sys.argv[1:])) for outcome in outcomes(seed)]
    for kind in (*KINDS, "all"):
        own = [outcome for outcome in results if kind in (outcome[0], "all")]
        right_kind, members = (np.mean([(o[0] == o[1], o[2])[k] for o in own]) for k in (0, 1))
        onset = np.mean([o[3] is not None and abs(o[3]) <= 2 for o in own])
        print(f"{kind:13} n {len(own):3}  kind {right_kind:.2f}  members {members:.2f}  onset within two {onset:.2f}")
