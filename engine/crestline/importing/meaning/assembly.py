"""Runs of readings into the site's series: joined where they continue each other, and named apart where not."""

from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from datetime import datetime
from pathlib import PurePath

import numpy as np

from crestline.arrays import Floats, Ints, to_days
from crestline.i18n import msg
from crestline.importing import screening, words
from crestline.importing.layout.headers import chainage, metres
from crestline.importing.meaning.extraction import MOST_NOTICES, Run
from crestline.importing.meaning.unread import unread_cell
from crestline.importing.result import Fate
from crestline.settings.mapping import Mapping
from crestline.site import Load, Origins, Point, Quantity, Readings, Role, Series, Unread
from crestline.units import is_length


@dataclass(eq=False)
class Draft:
    runs: list[Run]
    id: str
    name: str
    label: str = ""
    empty: list[Run] = field(default_factory=list)  # tables in which it has entries but no reading


_QUALIFIERS: tuple[Callable[[Run], str], ...] = (
    lambda run: run.column.scope,
    lambda run: run.column.facts.get("group", ""),
    lambda run: run.column.facts.get("place", ""),
    lambda run: " ".join(run.column.below),
    lambda run: words.split_unit(run.title)[0][:30],
    lambda run: run.column.facts.get("unit", ""),
    lambda run: run.table.sheet.source.sheet,
    lambda run: str(PurePath(run.table.sheet.source.file).with_suffix("").as_posix()),
)


def _id_of(run: Run) -> str:
    column = run.column
    return f"{column.scope}/{column.name}" if column.scope not in ("", column.name) else column.name


def drafts_of(runs: list[Run]) -> list[Draft]:
    by_id: dict[str, list[Run]] = defaultdict(list)
    for run in runs:
        by_id[_id_of(run)].append(run)
    drafts = []
    taken = set(by_id)
    for key, alike in by_id.items():
        read = [run for run in alike if len(run.times)]
        found = [Draft(chain, key, chain[0].column.name) for chain in (_chains(read) if read else [alike])]
        for run in alike if 0 < len(read) < len(alike) else ():
            if not len(run.times):
                min(found, key=lambda draft: _unlike(draft.runs[-1], run)).empty.append(run)
        if len(found) > 1:
            for draft, text in zip(found, _told_apart(found, key, "{name} ({by})", taken), strict=True):
                draft.id = text
        drafts += found
    names = Counter(draft.name for draft in drafts)
    for draft in drafts:
        if names[draft.name] > 1:
            draft.name = draft.runs[0].column.own_name or draft.name
    # Points are chosen by label, so other columns give way to them.
    taken = set()
    for are_points in (True, False):
        by_name: dict[str, list[Draft]] = defaultdict(list)
        for draft in drafts:
            if (draft.runs[0].column.role == Role.POINT) == are_points:
                by_name[draft.name].append(draft)
        clashing = {name for name, same in by_name.items() if len(same) > 1 or name in taken}
        taken |= by_name.keys() - clashing
        for name, same in by_name.items():
            labels = _told_apart(same, name, "{by} {name}", taken) if name in clashing else [name]
            for draft, label in zip(same, labels, strict=True):
                draft.label = label
    return drafts


def _told_apart(drafts: list[Draft], name: str, form: str, taken: set[str]) -> list[str]:
    """The name with the first detail in which all these differ; failing that, numbered."""
    for qualifier in _QUALIFIERS:
        details = [qualifier(draft.runs[0]) for draft in drafts]
        texts = [form.format(name=name, by=detail) for detail in details]
        if all(details) and len(set(texts)) == len(texts) and taken.isdisjoint(texts):
            break
    else:
        numbered = (f"{name} ({number})" for number in range(2, len(taken) + len(drafts) + 2))
        free = (text for text in numbered if text not in taken)
        first = name if form.startswith("{name}") or name not in taken else next(free)
        texts = [first, *(next(free) for _ in drafts[1:])]
    taken.update(texts)
    return texts


def _chains(runs: list[Run]) -> list[list[Run]]:
    """Runs with one id are one series if they follow each other in time, or agree where they overlap."""
    if len(runs) == 1:
        return [runs]
    chains: list[list[Run]] = []
    ends: list[Run] = []  # the run of each chain that reaches furthest
    for run in sorted(runs, key=lambda run: run.times.min()):
        fitting = [at for at, end in enumerate(ends) if _continues(end, run)]
        if not fitting:
            chains.append([run])
            ends.append(run)
            continue
        at = min(fitting, key=lambda at: _unlike(ends[at], run))
        chains[at].append(run)
        if run.times.max() >= ends[at].times.max():
            ends[at] = run
    place = {run: at for at, run in enumerate(runs)}
    return sorted(chains, key=lambda chain: min(place[run] for run in chain))


def _unlike(one: Run, other: Run) -> tuple[bool, bool]:
    return one.title != other.title, one.column.index != other.column.index


def _continues(earlier: Run, run: Run) -> bool:
    units = {earlier.column.facts.get("unit", ""), run.column.facts.get("unit", "")} - {""}
    places = {earlier.column.facts.get("place", ""), run.column.facts.get("place", "")} - {""}
    if earlier.table is run.table or earlier.column.role != run.column.role or len(units) > 1 or len(places) > 1:
        return False
    elsewhere = earlier.table.sheet.source != run.table.sheet.source
    if (
        elsewhere
        and run.column.role not in (Role.POINT, Role.OTHER)
        and len(run.times) > 1
        and run.table.survey is None
    ):
        return False
    overlap = int((run.times <= earlier.times.max()).sum())
    if not overlap:
        return True
    if elsewhere and run.table.survey is not None:  # a daily sheet whose date was not brought up to date
        return earlier.title == run.title
    _, old, new = np.intersect1d(earlier.times, run.times, return_indices=True)
    return bool(np.isclose(earlier.values[old], run.values[new], rtol=1e-9, atol=5e-4).sum() >= 0.6 * overlap)


def _joined(draft: Draft) -> tuple[Readings, Origins]:
    """The readings in time order. Of several at one time the last written stands, as a repeated measurement does."""
    runs = draft.runs
    sources = tuple(dict.fromkeys(run.table.sheet.source for run in runs))
    numbers = {source: number for number, source in enumerate(sources)}
    parts = []
    for run in runs:
        index = np.broadcast_to(np.int64(run.column.index), len(run.rows))
        source = np.broadcast_to(np.int64(numbers[run.table.sheet.source]), len(run.rows))
        parts.append(
            (run.times, run.values, source, *((index, run.rows) if run.table.sheet.across else (run.rows, index)))
        )
    times, values, source, row, column = parts[0] if len(runs) == 1 else map(np.concatenate, zip(*parts, strict=True))
    if not (times[1:] > times[:-1]).all():
        order = np.argsort(times, kind="stable")
        last = np.append(times[order][1:] != times[order][:-1], True)
        kept, lost = order[last], order[~last]
        standing = kept[np.searchsorted(times[kept], times[lost])]
        starts = np.cumsum([0, *(len(run.rows) for run in runs)])
        owners = np.searchsorted(starts, lost, side="right") - 1
        for owner in np.unique(owners):
            mine = owners == owner
            _report_repeats(runs[owner], lost[mine] - starts[owner], values[standing[mine]])
        times, values, source, row, column = (array[kept] for array in (times, values, source, row, column))
    return Readings(times, values), Origins(sources, source, row, column)


def _report_repeats(run: Run, lost: Ints, standing: Floats) -> None:
    sheet, differs = run.table.sheet, run.values[lost] != standing
    sheet.fates[run.rows[lost], run.column.index] = np.where(differs, Fate.SUPERSEDED, Fate.DUPLICATE)
    if run.column.role == Role.OTHER:
        return
    first = np.unique(run.times[lost], return_index=True)[1][: MOST_NOTICES + 1]
    for at in {*first.tolist(), *np.flatnonzero(differs)[: MOST_NOTICES + 1].tolist()}:
        when = run.times[lost[at]].item()
        if differs[at]:
            text = msg("{date} is given more than once with different values. The last entry was kept.", date=when)
            sheet.notice(run.rows[lost[at]], run.column.index, text, once=when)
        elif not run.column.shared:
            text = msg("{date} is given more than once with the same values. It was read once.", date=when)
            sheet.notice(run.rows[lost[at]], run.table.axis, text, once=when)


def _named(drafts: list[Draft], key: str) -> list[Draft]:
    """The series that a correction means: by id, else by label, else all with that name."""
    return (
        [draft for draft in drafts if draft.id == key]
        or [draft for draft in drafts if draft.label == key]
        or [draft for draft in drafts if key.casefold() in (draft.name.casefold(), draft.label.casefold())]
    )


def _with_unit(load: Load, loads: list[Load]) -> Load:
    """A load with no unit takes that of another in its role whose readings agree with it."""
    for twin in loads if not load.unit and load.role != Role.OTHER else ():
        if twin.unit and twin.role == load.role:
            _, own, other = np.intersect1d(load.readings.times, twin.readings.times, return_indices=True)
            if len(own) and np.isclose(load.readings.values[own], twin.readings.values[other], rtol=0.02).mean() > 0.5:
                return replace(load, unit=twin.unit)
    return load


def _without_filler(draft: Draft, readings: Readings, origins: Origins) -> tuple[Readings, Origins, list[Unread]]:
    """Take out the zeros that end a point's record, where cells or formulas were filled ahead of the survey."""
    kept = len(readings) - screening.trailing_zeros(readings.values)
    if kept == len(readings):
        return readings, origins, []
    sheets = {run.table.sheet.source: run.table.sheet for run in draft.runs}
    unread = []
    for at in range(kept, len(readings)):
        sheet = sheets[origins.sources[origins.source[at]]]
        sheet = sheet.turned() if sheet.across else sheet  # origins count rows and columns as the file does
        sheet.fates[origins.row[at], origins.column[at]] = Fate.ZERO_ROW
        if at in (kept, len(readings) - 1):
            unread.append(unread_cell(sheet, origins.row[at], origins.column[at], float(to_days(readings.times[at]))))
    return readings[:kept], origins[:kept], unread


def _series(draft: Draft, role: Role, unit: str | None, keep_filler: bool) -> Point | Load:
    last = draft.runs[-1]
    column = last.column
    facts = column.table_facts | column.facts
    readings, origins = _joined(draft)
    unread = [entry for run in (*draft.runs, *draft.empty) for entry in run.unread]
    if role == Role.POINT and not keep_filler and column.quantity != Quantity.FLOW:  # a drain may run dry at once
        readings, origins, filler = _without_filler(draft, readings, origins)
        unread += filler
    if unit is None:  # a title's unit is that of the points
        unit = words.standard_unit((facts if role == Role.POINT else column.facts).get("unit", ""))
    remarks = {remark.time: remark for run in draft.runs for remark in run.remarks}
    last_read = readings.times[-1].item() if len(readings) else datetime.min
    series = Series(
        id=draft.id,
        name=draft.name,
        label=draft.label,
        readings=readings,
        unit=unit,
        origins=origins,
        remarks=tuple(remarks[time] for time in sorted(remarks) if time <= last_read),
        unread=tuple(sorted(unread, key=lambda entry: entry.time)),
        headings=(" ".join([*column.above, *column.below]), last.title),
        quantity=column.quantity,
        positive=facts.get("positive", ""),
        group=facts.get("group", column.scope),
        chainage=chainage(facts.get("chainage") or (column.scope if "+" in column.scope else None)),
        elevation=metres(facts.get("elevation")),
        depth=metres(facts.get("depth")),
    )
    return series.in_role(role)


def _is_instrument(run: Run) -> bool:
    """Whether a column with no reading at all is still a point, and not one of notes."""
    column, sheet = run.column, run.table.sheet
    if any(entry.at_least is not None or entry.at_most is not None for entry in run.unread):
        return True
    coded = words.CODE.match(words.bare(column.name)) and not words.REMARK.search(words.bare(column.name))
    own_column = run.table.survey is None and sheet.text(run.table.body.start - 1, column.index)
    return bool(coded or (own_column and is_length(words.split_unit(own_column)[1])))


def assemble(runs: list[Run], mapping: Mapping) -> tuple[list[Point | Load], list[Point], list[str]]:
    """The series, the columns that hold only text, and the keys of corrections that match no series."""
    known = {_id_of(run) for run in runs if len(run.times) or _is_instrument(run)}
    drafts = drafts_of([run for run in runs if _id_of(run) in known])
    roles = {draft: role for key, role in mapping.roles.items() for draft in _named(drafts, key)}
    units = {draft: unit for key, unit in mapping.units.items() for draft in _named(drafts, key)}
    series = [
        _series(draft, roles.get(draft, draft.runs[-1].column.role), units.get(draft), mapping.keep_filler)
        for draft in drafts
    ]
    loads = [one for one in series if isinstance(one, Load)]
    wordy = [_series(draft, Role.POINT, None, True) for draft in drafts_of([r for r in runs if _id_of(r) not in known])]
    return (
        [_with_unit(one, loads) if isinstance(one, Load) else one for one in series],
        [one for one in wordy if isinstance(one, Point)],
        [key for key in (*mapping.roles, *mapping.units) if not _named(drafts, key)],
    )
