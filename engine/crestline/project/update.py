"""Adding a later workbook to a project: only what is new, and old values only once they are accepted."""

from collections import Counter
from dataclasses import dataclass, replace
from datetime import datetime

import numpy as np

from crestline.arrays import Ints, Mask
from crestline.errors import CrestlineError
from crestline.i18n import Message, msg
from crestline.importing.result import Imported
from crestline.project.contents import Project
from crestline.project.edits import logged, with_series
from crestline.site import Load, Origins, Point, Readings, Series, Site, Source

MOST_LOGGED = 200  # changed values that get a line each


@dataclass(frozen=True)
class Change:
    series: str  # label
    time: datetime
    old: float
    new: float


@dataclass(frozen=True, eq=False)
class Update:
    """What a workbook would do to a site. Readings that it lacks are never removed."""

    incoming: Imported
    matches: dict[str, str]  # the site's id for each incoming id
    added: int  # readings
    new_series: tuple[str, ...]  # labels
    absent: tuple[str, ...]  # the site's points that the workbook lacks
    changes: tuple[Change, ...]


def _match(site: Site, incoming: Site) -> dict[str, str]:
    """By id or, since a month's sheet may have a new name, by a name that only one series on each side has."""
    matches = {key: key for key in incoming.series if key in site.series}

    def unique(side: Site) -> dict[tuple[object, ...], str]:
        keys = {
            s.id: (s.name, s.group if isinstance(s, Point) and s.depth is not None else "")
            for s in side.series.values()
        }
        counts = Counter(keys.values())
        return {key: series_id for series_id, key in keys.items() if counts[key] == 1 and series_id not in matches}

    mine, renamed = unique(site), {}
    for key, new_id in unique(incoming).items():
        if key in mine:
            old, new = site.series[mine[key]], incoming.series[new_id]
            shared, _, differs = _overlap(old, new)
            if differs.sum() <= len(shared) / 2:
                renamed[new_id] = old.id
    return matches | renamed


def _overlap(old: Series, new: Series) -> tuple[Ints, Ints, Mask]:
    _, mine, theirs = np.intersect1d(old.readings.times, new.readings.times, True, return_indices=True)
    return mine, theirs, ~np.isclose(old.readings.values[mine], new.readings.values[theirs], rtol=1e-12, atol=1e-12)


def compare(site: Site, incoming: Imported) -> Update:
    if site.dated != incoming.site.dated:
        raise CrestlineError(
            msg("One of the project and the workbook has dates, and the other counts days or surveys.")
        )
    matches, changes, added = _match(site, incoming.site), [], 0
    for new in incoming.site.series.values():
        added += len(new.readings)
        if new.id not in matches:
            continue
        old = site.series[matches[new.id]]
        if old.unit and new.unit and old.unit.casefold() != new.unit.casefold():
            text = msg(
                "{series} is in {old} in the project but in {new} in the workbook.",
                series=old.label,
                old=old.unit,
                new=new.unit,
            )
            raise CrestlineError(text)
        mine, theirs, differs = _overlap(old, new)
        before, after = old.readings[mine[differs]], new.readings[theirs[differs]]
        changes += [
            Change(old.label, *row)
            for row in zip(before.times.tolist(), before.values.tolist(), after.values.tolist(), strict=True)
        ]
        added -= len(mine)
    new_series, found = (
        tuple(s.label for s in incoming.site.series.values() if s.id not in matches),
        set(matches.values()),
    )
    return Update(
        incoming, matches, added, new_series, tuple(p.label for p in site.points if p.id not in found), tuple(changes)
    )


def _origins(series: Series) -> Origins:
    none = np.zeros(len(series.readings), np.int64)
    return series.origins or Origins((Source(""),), none, none, none)


def merged(old: Point | Load, new: Series, overwrite: bool) -> Point | Load:
    mine, theirs, differs = _overlap(old, new)
    kept, taken = np.ones(len(old.readings), bool), np.ones(len(new.readings), bool)
    kept[mine], taken[theirs] = ~(differs & overwrite), differs & overwrite
    if not taken.any():
        return old
    order = np.argsort(np.concatenate([old.readings.times[kept], new.readings.times[taken]]))

    def joined(first: np.ndarray, second: np.ndarray) -> np.ndarray:
        return np.concatenate([first[kept], second[taken]])[order]

    a, b = _origins(old), _origins(new)
    sources = tuple(dict.fromkeys(a.sources + b.sources))
    renumbered = np.array([sources.index(source) for source in b.sources])[b.source]
    return replace(
        old,
        readings=Readings(
            joined(old.readings.times, new.readings.times), joined(old.readings.values, new.readings.values)
        ),
        origins=Origins(sources, joined(a.source, renumbered), joined(a.row, b.row), joined(a.column, b.column)),
    )


def apply(project: Project, update: Update, accept_changes: bool) -> Project:
    """The Data panel then shows the workbook's sheets in place of earlier ones with their names."""
    site, incoming, changes = project.site, update.incoming, update.changes if accept_changes else ()
    if not update.added and not changes:
        return project
    changed: dict[str, Point | Load] = {}
    labels = {series.label for series in site.series.values()}
    for new in incoming.site.series.values():
        if key := update.matches.get(new.id):
            changed[key] = merged(site.series[key], new, accept_changes)
        else:
            label = next(
                x for x in (new.label, new.id, *(f"{new.label} ({k})" for k in range(2, 999))) if x not in labels
            )
            changed[new.id] = replace(new, label=label)
            labels.add(label)
    files = ", ".join(dict.fromkeys(sheet.source.file for sheet in incoming.sheets))
    text = msg(
        "Updated from {files}. Readings added: {added}; changed: {changed}.",
        files=files,
        added=update.added,
        changed=len(changes),
    )
    site = logged(with_series(site, changed), text)
    for change in changes[:MOST_LOGGED]:
        site = logged(site, changed_text(change))
    names = {sheet.source.sheet or sheet.source.file for sheet in incoming.sheets}
    sheets = tuple(sheet for sheet in project.sheets if (sheet.source.sheet or sheet.source.file) not in names)
    shown = {sheet.source for sheet in sheets}
    return replace(
        project.with_site(site),
        sheets=sheets + incoming.sheets,
        skipped=tuple(entry for entry in project.skipped if entry.source in shown) + incoming.skipped,
        notices=tuple(entry for entry in project.notices if entry.source in shown) + incoming.notices,
    )


def changed_text(change: Change) -> Message:
    return msg(
        "{series}, {date}: {old} changed to {new}.",
        series=change.series,
        date=change.time,
        old=change.old,
        new=change.new,
    )
