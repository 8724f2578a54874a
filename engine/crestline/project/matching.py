"""Which of the project's series each series of a later workbook continues."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from itertools import product
from pathlib import PurePath

from crestline.importing import words
from crestline.importing.layout.remarks import without_verdict
from crestline.importing.words import plain_name, without_period
from crestline.measures import axis_of, measures_of
from crestline.project.merging import Overlap
from crestline.site import Quantity, Series, Source

Pair = tuple[Series, Series]  # the project's and the workbook's


def places_of(series: Series) -> list[str]:
    """The sheets it was read from, without the period in their names; where that leaves nothing, the files."""
    if not series.origins:
        return []
    return [_place(source) for source in series.origins.sources if source.file]


def _place(source: Source) -> str:
    stem = PurePath(source.file).stem
    return without_period(source.sheet) or without_period(stem) or stem


def _by_name(series: Series) -> str | None:
    return plain_name(series.name)


def _by_id(series: Series) -> str | None:
    return series.id


def _by_owner(series: Series) -> str | None:
    """S1 settlement and S1累计 are S1, unless the words say that the column is a change, a rate or a raw reading."""
    name = words.bare(without_verdict(series.name))
    if any(pattern.search(name) for facet, pattern in words.FACETS.items() if facet != "total"):
        return None
    owner = _without_description(name)
    return f"{plain_name(owner)} {sorted(axis_of(series))}" if words.CODE.fullmatch(owner) else None


def companions(absent: Sequence[Series], workbook: Iterable[Series]) -> list[Pair]:
    """For each point that a workbook lacks, a column that gives its change, its rate or its raw reading instead."""
    by_owner = {}
    for new in workbook:
        name = words.bare(new.name)
        for pattern in (words.CHANGE, words.RATE, words.RAW):
            name = pattern.sub("", name)
        if name != words.bare(new.name):
            by_owner[_owner(name)] = new
    pairs = []
    for old in absent:
        owner = _owner(words.bare(old.name))
        if owner and owner in by_owner:
            pairs.append((old, by_owner[owner]))
    return pairs


def _without_description(name: str) -> str:
    return words.DESCRIPTIVE_WORDS.sub("", name).strip(" *#")


def _owner(name: str) -> str:
    return plain_name(_without_description(name))


def _by_name_without_file(series: Series) -> str | None:
    """For a series that took its name from its file or sheet, as march-1.5m does: the rest of that name."""
    for place in places_of(series):
        if re.match(rf"{re.escape(place)}(?:[- ]|$)", series.name):
            return plain_name(series.name.removeprefix(place))
    return None


def measures_differ(old: Series, new: Series) -> bool:
    mine, _ = measures_of(old)
    theirs, naming = measures_of(new)
    if not {without_period(naming), without_period(PurePath(naming).stem)}.isdisjoint(places_of(old)):
        return False  # it has been read from there before
    # Displacement is also what a column is taken for when nothing says otherwise.
    other_quantity = new.quantity not in (old.quantity, Quantity.DISPLACEMENT) and not mine & theirs
    return other_quantity or bool(mine and theirs and mine.isdisjoint(theirs))


def same_place(old: Series, new: Series) -> bool:
    if plain_name(old.id) == plain_name(new.id):
        return True
    old_places = set(map(plain_name, places_of(old)))
    return any(plain_name(place) in old_places for place in places_of(new))


def _likeness(pair: Pair) -> tuple[bool, ...]:
    old, new = pair
    same_unit = old.unit.casefold() == new.unit.casefold()
    agrees = Overlap.of(old.readings, new.readings).agrees
    return agrees, not measures_differ(old, new), same_place(old, new), same_unit, old.id == new.id


def _is_another(old: Series, new: Series) -> bool:
    """Readings of the same days that disagree, from another place, are those of another instrument."""
    return not same_place(old, new) and Overlap.of(old.readings, new.readings).disagrees


def _paired(olds: list[Series], news: list[Series]) -> list[Pair]:
    """Series of one name, the most alike first. Those with one id stay together unless they measure other things."""
    by_id = {old.id: old for old in olds}
    # An id such as "S1 (2)" shows that a series was once kept apart, and then equal ids prove nothing.
    separated = any(re.fullmatch(r".* \(\d+\)", old.id) for old in olds)
    pairs: list[Pair] = []
    for new in news:
        if not separated and new.id in by_id and not measures_differ(by_id[new.id], new):
            pairs.append((by_id[new.id], new))
    taken = {series for pair in pairs for series in pair}
    candidates = list(product([old for old in olds if old not in taken], [new for new in news if new not in taken]))
    if len(candidates) > 1:  # likeness is costly, and a lone pair needs none
        candidates.sort(key=_likeness, reverse=True)
    for old, new in candidates:
        if old not in taken and new not in taken and not _is_another(old, new):
            pairs.append((old, new))
            taken |= {old, new}
    return pairs


def _grouped(all_series: Iterable[Series], key_of: Callable[[Series], str | None]) -> dict[str, list[Series]]:
    groups = defaultdict(list)
    for series in all_series:
        key = key_of(series)
        if key is not None:
            groups[key].append(series)
    return groups


def matches(project: Sequence[Series], workbook: Sequence[Series]) -> list[Pair]:
    """By name, by id, by the code in the name, and last by what is left of a name that came from a file."""
    pairs: list[Pair] = []
    for key_of in (_by_name, _by_id, _by_owner, _by_name_without_file):
        taken = {series for pair in pairs for series in pair}
        olds = _grouped((old for old in project if old not in taken), key_of)
        news = _grouped((new for new in workbook if new not in taken), key_of)
        for key in olds:
            if key in news:
                pairs += _paired(olds[key], news[key])
    return pairs
