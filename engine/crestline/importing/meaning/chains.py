"""Which runs of readings are one series."""

from collections import defaultdict
from dataclasses import replace

import numpy as np

from crestline import units
from crestline.importing import words
from crestline.importing.layout.remarks import without_verdict
from crestline.importing.meaning.runs import ColumnReadings
from crestline.site import Role

AGREEING = 0.6  # of the readings in which two tables overlap
ROUNDED = 0.01  # the relative difference between a reading and the same in another unit


def with_variants_joined(runs: list[ColumnReadings]) -> list[ColumnReadings]:
    """With one name and one unit for the runs that only spell, or measure, a series differently."""
    alike: dict[tuple[str, str, str], list[ColumnReadings]] = defaultdict(list)
    for run in runs:
        alike[run.column.scope, run.column.facts.get("place", ""), _canonical(run.column.name)].append(run)
    variants: dict[ColumnReadings, ColumnReadings] = {}
    for same in alike.values():
        if len(same) > 1 and len({(run.column.name, run.column.unit) for run in same}) > 1:
            usual = _usual(same)
            like_usual = [
                run for run in same if (run.column.name, run.column.unit) == (usual.column.name, usual.column.unit)
            ]
            variants |= {
                run: variant for run in same if run not in like_usual and (variant := _as_variant(run, like_usual))
            }
    return [variants.get(run, run) for run in runs]


def _canonical(name: str) -> str:
    """S1(报警) and S1累计 are S1."""
    name = without_verdict(name)
    code = words.CUMULATIVE.sub("", name.lower()).strip()
    return words.plain_name(code if words.CODE.fullmatch(words.bare(code)) else name)


def _usual(runs: list[ColumnReadings]) -> ColumnReadings:
    """The first run of the spelling and unit that have most readings."""
    counts: dict[tuple[str, str], int] = defaultdict(int)
    for run in runs:
        counts[run.column.name, run.column.unit] += len(run.times)
    return max(runs, key=lambda run: counts[run.column.name, run.column.unit])


def _as_variant(run: ColumnReadings, usual: list[ColumnReadings]) -> ColumnReadings | None:
    """The run under the usual name and unit, unless it has other readings for the same times."""
    column = usual[0].column
    factor = units.factor(run.column.unit, column.unit) if run.column.unit and column.unit else 1.0
    if factor is None or run.column.role != column.role or (factor == 1 and run.column.name == column.name):
        return None
    if run.column.above != column.above:
        return None
    values = units.scaled(run.values, factor)
    times = np.concatenate([one.times for one in usual])
    known = np.concatenate([one.values for one in usual])
    _, mine, theirs = np.intersect1d(run.times, times, return_indices=True)
    agrees = np.isclose(values[mine], known[theirs], rtol=ROUNDED, atol=ROUNDED * abs(known).max(initial=0))
    if len(mine) and (factor == 1 or agrees.mean() < AGREEING):
        return None
    values[mine[agrees]] = known[theirs[agrees]]
    named = replace(run.column, name=column.name, facts=run.column.facts | {"unit": column.unit or run.column.unit})
    unread = tuple(replace(entry, at_least=None, at_most=None) for entry in run.unread) if factor != 1 else run.unread
    return replace(run, column=named, values=values, unread=unread, is_variant=True)


def chains(runs: list[ColumnReadings]) -> list[list[ColumnReadings]]:
    """Runs with one id are one series if they follow each other in time, or agree where they overlap."""
    if len(runs) == 1:
        return [runs]
    linked: list[list[ColumnReadings]] = []
    ends: list[ColumnReadings] = []  # the run of each chain that reaches furthest
    originals = [run for run in runs if not run.is_variant] or runs
    for run in sorted(originals, key=_start):
        fitting = [at for at, end in enumerate(ends) if _continues(end, run)]
        if not fitting:
            linked.append([run])
            ends.append(run)
            continue
        at = min(fitting, key=lambda at: unlikeness(ends[at], run))
        linked[at].append(run)
        if run.times.max() >= ends[at].times.max():
            ends[at] = run
    place = {run: at for at, run in enumerate(runs)}
    linked.sort(key=lambda chain: min(place[run] for run in chain))
    for run in reversed([run for run in runs if run not in originals]):
        where = run.column.facts.get("place")
        min(linked, key=lambda chain: chain[-1].column.facts.get("place") != where).insert(0, run)
    return linked


def _start(run: ColumnReadings) -> np.datetime64:
    """One mistyped date does not move it."""
    start: np.datetime64 = np.sort(run.times)[1 if len(run.times) >= 5 else 0]
    return start


def unlikeness(one: ColumnReadings, other: ColumnReadings) -> tuple[bool, bool]:
    return one.title != other.title, one.column.index != other.column.index


def _continues(earlier: ColumnReadings, run: ColumnReadings) -> bool:
    if earlier.table is run.table or earlier.column.role != run.column.role:
        return False
    for fact in ("unit", "place"):
        if len({earlier.column.facts.get(fact, ""), run.column.facts.get(fact, "")} - {""}) > 1:
            return False
    elsewhere = earlier.table.sheet.source != run.table.sheet.source
    is_load = run.column.role not in (Role.POINT, Role.OTHER)
    if elsewhere and is_load and len(run.times) > 1 and run.table.survey is None:
        return False
    overlap = int((run.times <= earlier.times.max()).sum())
    if overlap <= (len(run.times) >= 5):
        return True
    if elsewhere and run.table.survey is not None:  # a daily sheet whose date was not brought up to date
        return earlier.title == run.title
    _, old, new = np.intersect1d(earlier.times, run.times, return_indices=True)
    return bool(np.isclose(earlier.values[old], run.values[new], rtol=1e-9, atol=5e-4).sum() >= AGREEING * overlap)
