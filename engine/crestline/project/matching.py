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
from crestline.site import Quantity, Series

Pair = tuple[Series, Series]  # the project's and the workbook's


def places_of(series: Series) -> list[str]:
    """The sheets it was read from, without the period in their names; where that leaves nothing, the files."""
    sources = [source for source in (series.origins.sources if series.origins else ()) if source.file]
    stems = [PurePath(source.file).stem for source in sources]
    return [without_period(s.sheet) or without_period(stem) or stem for s, stem in zip(sources, stems, strict=True)]


def _by_name(series: Series) -> str | None:
    return plain_name(series.name)


def _by_owner(series: Series) -> str | None:
    """S1 settlement and S1累计 are S1, unless the words say that the column is a change, a rate or a raw reading."""
    name = words.bare(without_verdict(series.name))
    if any(pattern.search(name) for facet, pattern in words.FACETS.items() if facet != "total"):
        return None
    owner = words.DESCRIPTIVE_WORDS.sub("", name).strip(" *#")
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
    return [(old, by_owner[owner]) for old in absent if (owner := _owner(words.bare(old.name))) in by_owner and owner]


def _owner(name: str) -> str:
    return plain_name(words.DESCRIPTIVE_WORDS.sub("", name).strip(" *#"))


def _by_name_without_file(series: Series) -> str | None:
    """For a series that took its name from its file or sheet, as march-1.5m does: the rest of that name."""
    place = next(
        (place for place in places_of(series) if re.match(rf"{re.escape(place)}(?:[- ]|$)", series.name)), None
    )
    return None if place is None else plain_name(series.name.removeprefix(place))


def measures_differ(old: Series, new: Series) -> bool:
    mine = measures_of(old)[0]
    theirs, naming = measures_of(new)
    if not {without_period(naming), without_period(PurePath(naming).stem)}.isdisjoint(places_of(old)):
        return False  # it has been read from there before
    # Displacement is also what a column is taken for when nothing says otherwise.
    other_quantity = new.quantity not in (old.quantity, Quantity.DISPLACEMENT) and not mine & theirs
    return other_quantity or bool(mine and theirs and mine.isdisjoint(theirs))


def same_place(old: Series, new: Series) -> bool:
    return plain_name(old.id) == plain_name(new.id) or not set(map(plain_name, places_of(old))).isdisjoint(
        map(plain_name, places_of(new))
    )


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
    separated = any(re.fullmatch(r".* \(\d+\)", old.id) for old in olds)
    sure = [(by_id[n.id], n) for n in news if n.id in by_id and not separated and not measures_differ(by_id[n.id], n)]
    taken = {series for pair in sure for series in pair}
    others = list(product([old for old in olds if old not in taken], [new for new in news if new not in taken]))
    for old, new in sorted(others, key=_likeness, reverse=True) if len(others) > 1 else others:
        if old not in taken and new not in taken and not _is_another(old, new):
            sure.append((old, new))
            taken |= {old, new}
    return sure


def matches(project: Sequence[Series], workbook: Sequence[Series]) -> list[Pair]:
    """By name, by id, by the code in the name, and last by what is left of a name that came from a file."""
    pairs: list[Pair] = []
    keys: tuple[Callable[[Series], str | None], ...] = (
        _by_name,
        lambda series: series.id,
        _by_owner,
        _by_name_without_file,
    )
    for key_of in keys:
        taken = {series for pair in pairs for series in pair}
        alike: dict[str, tuple[list[Series], list[Series]]] = defaultdict(lambda: ([], []))
        for side, all_series in enumerate((project, workbook)):
            for series in all_series:
                if series not in taken and (key := key_of(series)) is not None:
                    alike[key][side].append(series)
        pairs += [pair for olds, news in alike.values() if olds and news for pair in _paired(olds, news)]
    return pairs
