"""Series before their readings are joined: their runs, and an id, a name and a label that no other has."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from itertools import combinations, count
from pathlib import PurePath

from crestline.importing import words
from crestline.importing.meaning.chains import chains, unlikeness
from crestline.importing.meaning.runs import ColumnReadings
from crestline.site import Role


@dataclass(frozen=True, eq=False)
class Draft:
    runs: list[ColumnReadings]
    empty: list[ColumnReadings]  # from tables in which it has entries but no reading
    id: str
    name: str
    label: str = ""


_OF_THE_COLUMN: tuple[Callable[[ColumnReadings], str], ...] = (
    lambda run: run.column.facts.get("group", ""),
    lambda run: run.column.facts.get("place", ""),
    lambda run: " ".join(run.column.below),
)
_QUALIFIERS: tuple[Callable[[ColumnReadings], str], ...] = (
    lambda run: run.column.scope,
    *_OF_THE_COLUMN,
    lambda run: words.split_unit(run.title)[0][:30],
    lambda run: run.column.unit,
    lambda run: run.table.sheet.source.sheet,
    lambda run: PurePath(run.table.sheet.source.file).with_suffix("").as_posix(),
)


def drafts_of(runs: list[ColumnReadings]) -> list[Draft]:
    by_id: dict[str, list[ColumnReadings]] = defaultdict(list)
    for run in runs:
        by_id[run.id].append(run)
    drafts = []
    taken = set(by_id)
    for key, alike in by_id.items():
        same_id = _drafted(key, alike)
        if len(same_id) > 1:
            ids = _told_apart(same_id, key, "{name} ({by})", taken)
            taken.update(ids)
            same_id = [replace(draft, id=text) for draft, text in zip(same_id, ids, strict=True)]
        drafts += same_id
    counts = Counter(draft.name for draft in drafts)
    drafts = [replace(d, name=d.runs[0].column.own_name or d.name) if counts[d.name] > 1 else d for d in drafts]
    # Points are chosen by label, so other columns give way to them.
    labels = _labels([draft for draft in drafts if draft.runs[0].column.role == Role.POINT], ())
    labels |= _labels([draft for draft in drafts if draft not in labels], labels.values())
    return [Draft(draft.runs, draft.empty, draft.id, draft.name, labels[draft]) for draft in drafts]


def _drafted(key: str, runs: list[ColumnReadings]) -> list[Draft]:
    read = [run for run in runs if len(run.times)]
    if len(runs) == 1 or not read:
        return [Draft(runs, [], key, runs[0].column.name)]
    linked = chains(read)
    owners = {run: min(linked, key=lambda chain: unlikeness(chain[-1], run)) for run in runs if not len(run.times)}
    return [
        Draft(chain, [run for run in owners if owners[run] is chain], key, chain[0].column.name) for chain in linked
    ]


def _labels(drafts: list[Draft], in_use: Iterable[str]) -> dict[Draft, str]:
    by_name: dict[str, list[Draft]] = defaultdict(list)
    for draft in drafts:
        by_name[draft.name].append(draft)
    taken = set(in_use)
    clashing = {name for name, same in by_name.items() if len(same) > 1 or name in taken}
    taken |= by_name.keys() - clashing
    labels: dict[Draft, str] = {}
    for name, same in by_name.items():
        texts = _told_apart(same, name, "{by} {name}", taken) if name in clashing else [name]
        taken.update(texts)
        labels.update(zip(same, texts, strict=True))
    return labels


def _told_apart(drafts: list[Draft], name: str, form: str, taken: set[str]) -> list[str]:
    """The name with the first detail, or pair of details, in which all these differ; failing that, numbered."""
    for qualifiers in (*combinations(_QUALIFIERS, 1), *combinations(_OF_THE_COLUMN, 2)):
        details = [" ".join(qualifier(draft.runs[0]) for qualifier in qualifiers).strip() for draft in drafts]
        texts = [form.format(name=name, by=detail) for detail in details]
        if all(details) and len(set(texts)) == len(texts) and taken.isdisjoint(texts):
            return texts
    free = (text for number in count(2) if (text := f"{name} ({number})") not in taken)
    first = name if form.startswith("{name}") or name not in taken else next(free)
    return [first, *(next(free) for _ in drafts[1:])]
