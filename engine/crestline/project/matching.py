"""Which of the project's series each series of a later workbook continues."""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from itertools import product
from pathlib import PurePath

from crestline.importing import words
from crestline.importing.spelling import normal
from crestline.measures import measures_of
from crestline.project.merging import Overlap
from crestline.site import Quantity, Series

Pair = tuple[Series, Series]  # the project's and the workbook's


def plain(name: str) -> str:
    """A name without what typists vary: Ex_01 is EX-1. A mark between digits stays, since 1-12 is not 11-2."""
    name = re.sub(r"[\s_-]+", "-", normal(name).casefold().replace("'", "′"))
    name = re.sub(r"(?<!\d)-|-(?!\d)", "", name)
    return re.sub(r"(?<![\d.])0+(?=\d)", "", name)


def _without_period(name: str) -> str:
    return words.PERIOD.sub("", name).strip(" -_()（）")


def places_of(series: Series) -> list[str]:
    """The sheets it was read from, without the period in their names; where that leaves nothing, the files."""
    sources = [source for source in (series.origins.sources if series.origins else ()) if source.file]
    stems = [PurePath(source.file).stem for source in sources]
    return [_without_period(s.sheet) or _without_period(stem) or stem for s, stem in zip(sources, stems, strict=True)]


def _by_name(series: Series) -> str | None:
    return plain(series.name)


def _by_name_without_file(series: Series) -> str | None:
    """For a series that took its name from its file or sheet, as march-1.5m does: the rest of that name."""
    place = next(
        (place for place in places_of(series) if re.match(rf"{re.escape(place)}(?:[- ]|$)", series.name)), None
    )
    return None if place is None else plain(series.name.removeprefix(place))


def measures_differ(old: Series, new: Series) -> bool:
    mine = measures_of(old)[0]
    theirs, naming = measures_of(new)
    if not {_without_period(naming), _without_period(PurePath(naming).stem)}.isdisjoint(places_of(old)):
        return False  # it has been read from there before
    # Displacement is also what a column is taken for when nothing says otherwise.
    other_quantity = new.quantity not in (old.quantity, Quantity.DISPLACEMENT) and not mine & theirs
    return other_quantity or bool(mine and theirs and mine.isdisjoint(theirs))


def same_place(old: Series, new: Series) -> bool:
    return plain(old.id) == plain(new.id) or not set(map(plain, places_of(old))).isdisjoint(map(plain, places_of(new)))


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
    """By name; then by id; then, for series named after their file, by what is left of the name."""
    pairs: list[Pair] = []
    keys: tuple[Callable[[Series], str | None], ...] = (_by_name, lambda series: series.id, _by_name_without_file)
    for key_of in keys:
        taken = {series for pair in pairs for series in pair}
        alike: dict[str, tuple[list[Series], list[Series]]] = defaultdict(lambda: ([], []))
        for side, all_series in enumerate((project, workbook)):
            for series in all_series:
                if series not in taken and (key := key_of(series)) is not None:
                    alike[key][side].append(series)
        pairs += [pair for olds, news in alike.values() if olds and news for pair in _paired(olds, news)]
    return pairs
