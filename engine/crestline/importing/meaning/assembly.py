"""Runs of readings into the site's series."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from crestline.importing import words
from crestline.importing.account import Account
from crestline.importing.layout.facts import chainage, metres
from crestline.importing.meaning.chains import with_variants_joined
from crestline.importing.meaning.drafts import Draft, drafts_of
from crestline.importing.meaning.joining import joined, without_last_zeros
from crestline.importing.meaning.runs import ColumnReadings
from crestline.importing.meaning.sequence import misplaced_last_table
from crestline.settings.mapping import Mapping
from crestline.site import Load, Point, Quantity, Readings, Remark, Role
from crestline.units import is_length


@dataclass(frozen=True, eq=False)
class Assembly:
    series: list[Point | Load]
    wordy: list[Point]  # columns that hold only text
    unmatched: list[str]  # the keys of corrections that name no series
    account: Account


def assemble(runs: list[ColumnReadings], mapping: Mapping) -> Assembly:
    runs = with_variants_joined(runs)
    known = {run.id for run in runs if len(run.times) or _is_instrument(run)}
    drafts = drafts_of([run for run in runs if run.id in known])
    roles = {draft: role for key, role in mapping.roles.items() for draft in _named(drafts, key)}
    units = {draft: unit for key, unit in mapping.units.items() for draft in _named(drafts, key)}
    made = [_series(draft, roles.get(draft, draft.runs[-1].column.role), units.get(draft), mapping) for draft in drafts]
    loads = [series for series, _ in made if isinstance(series, Load)]
    wordy = [
        _series(draft, Role.POINT, None, mapping)[0] for draft in drafts_of([r for r in runs if r.id not in known])
    ]
    return Assembly(
        series=[_with_unit(series, loads) if isinstance(series, Load) else series for series, _ in made],
        wordy=[series for series in wordy if isinstance(series, Point)],
        unmatched=[key for key in (*mapping.roles, *mapping.units) if not _named(drafts, key)],
        account=[entry for _, account in made for entry in account],
    )


def _is_instrument(run: ColumnReadings) -> bool:
    """Whether a column with no reading at all is still a point, and not one of notes."""
    column = run.column
    if any(entry.at_least is not None or entry.at_most is not None for entry in run.unread):
        return True
    name = words.bare(column.name)
    heading = run.table.sheet.text(run.table.body.start - 1, column.index) if run.table.survey is None else ""
    return bool((words.CODE.match(name) and not words.REMARK.search(name)) or is_length(words.split_unit(heading)[1]))


def _named(drafts: list[Draft], key: str) -> list[Draft]:
    """The series that a correction means: by id, else by label, else all with that name."""
    return (
        [draft for draft in drafts if draft.id == key]
        or [draft for draft in drafts if draft.label == key]
        or [draft for draft in drafts if key.casefold() in (draft.name.casefold(), draft.label.casefold())]
    )


def _series(draft: Draft, role: Role, unit: str | None, mapping: Mapping) -> tuple[Point | Load, Account]:
    last = draft.runs[-1]
    column = last.column
    facts = column.table_facts | column.facts
    record = joined(draft.runs)
    may_fall_to_zero = column.quantity == Quantity.FLOW  # a drain may run dry at once
    if role == Role.POINT and not mapping.keep_filler and not may_fall_to_zero:
        record = without_last_zeros(record, draft.runs)
    unread = list(record.unread)
    for run in draft.runs + draft.empty:
        unread += run.unread
    unread += misplaced_last_table(draft.runs) if role == Role.POINT and not mapping.keep_far_dates else []
    if unit is None:  # a title's unit is that of the points
        unit = words.standard_unit((facts if role == Role.POINT else column.facts).get("unit", ""))
    make = Point if role == Role.POINT else partial(Load, role=role)
    series = make(
        id=draft.id,
        name=draft.name,
        label=draft.label,
        readings=record.readings,
        unit=unit,
        origins=record.origins,
        remarks=_remarks(draft.runs, record.readings),
        unread=tuple(sorted(unread, key=lambda entry: entry.time)),
        headings=(" ".join([*column.above, *column.below]), last.title),
        quantity=column.quantity,
        positive=facts.get("positive", ""),
        group=facts.get("group", column.scope),
        location=facts.get("location", ""),
        block=facts.get("block", ""),
        chainage=chainage(facts.get("chainage") or (column.scope if "+" in column.scope else None)),
        elevation=metres(facts.get("elevation")),
        depth=metres(facts.get("depth")),
    )
    return series, record.account


def _remarks(runs: list[ColumnReadings], readings: Readings) -> tuple[Remark, ...]:
    """The last one entered for each time, up to that of the latest reading."""
    by_time = {remark.time: remark for run in runs for remark in run.remarks}
    if not by_time:
        return ()
    return tuple(by_time[time] for time in sorted(by_time) if (readings.times[-1:] >= np.datetime64(time)).any())


def _with_unit(load: Load, loads: list[Load]) -> Load:
    """A load with no unit takes that of another in its role whose readings agree with it."""
    for twin in loads if not load.unit and load.role != Role.OTHER else ():
        if twin.unit and twin.role == load.role:
            _, own, other = np.intersect1d(load.readings.times, twin.readings.times, return_indices=True)
            if len(own) and np.isclose(load.readings.values[own], twin.readings.values[other], rtol=0.02).mean() > 0.5:
                return replace(load, unit=twin.unit)
    return load
