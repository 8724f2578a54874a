"""Monitoring items, the points in them that can be compared, and those that share a plot."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import groupby

from crestline.i18n import N_, tr
from crestline.measures import axis_of
from crestline.presentation.formats import axis_label, listed, quantity_word
from crestline.presentation.palette import SERIES
from crestline.presentation.profiles import alignments
from crestline.site import Point

_DIRECTIONS = {
    "stream": N_("along the stream"),
    "cross": N_("across the stream"),
    "north": N_("northward"),
    "east": N_("eastward"),
}
_LONGEST_NAMES = 45  # letters of the points' names in a title; beyond this, only two are named


@dataclass(frozen=True, eq=False)
class Group:
    name: str
    points: list[Point]


def items_of(points: Iterable[Point]) -> list[Group]:
    """Points with no group of their own are gathered by what they measure."""
    items: dict[str, list[Point]] = {}
    for point in points:
        items.setdefault(point.group or quantity_word(point), []).append(point)
    return [Group(name, members) for name, members in items.items()]


def _direction(point: Point) -> str:
    words = [tr(_DIRECTIONS[axis]) if axis in _DIRECTIONS else axis.upper() for axis in sorted(axis_of(point))]
    return listed(words) if point.depth is None else ""


def families_of(item: Group) -> list[Group]:
    """The item's points that agree in quantity, unit, direction and sign, the largest family first."""
    alike: dict[tuple[str, str, str], list[Point]] = {}
    for point in item.points:
        alike.setdefault((_direction(point), axis_label(point), point.positive), []).append(point)
    telling = [place for place, words in enumerate(zip(*alike, strict=True)) if len(set(words)) > 1][:1]
    families: list[Group] = []
    for words, members in sorted(alike.items(), key=lambda family: -len(family[1])):
        word = "".join(words[place] for place in telling)
        if not members[0].unit and any(other.unit for other in item.points):
            word = listed([*filter(None, words[:1]), tr("no unit given")])
        elif not families and telling == [1]:  # the item's usual quantity
            word = ""
        families.append(Group(tr("{item}, {kind}", item=item.name, kind=word) if word else item.name, members))
    return families


def block_of(point: Point) -> str:
    return point.block or point.location


def _in_plots(points: Sequence[Point]) -> list[list[Point]]:
    """In equal lots that one plot can show. A block is not parted if it fits into one."""
    most = len(SERIES)
    wanted = math.ceil(len(points) / math.ceil(len(points) / most))
    lots: list[list[Point]] = [[]]
    for block, members in groupby(points, block_of):
        in_block = list(members)
        for together in [in_block] if block and len(in_block) <= most else [[point] for point in in_block]:
            if len(lots[-1]) >= wanted or len(lots[-1]) + len(together) > most:
                lots.append([])
            lots[-1] += together
    return lots


def _place(lot: Sequence[Point]) -> str:
    first = block_of(lot[0])
    last = block_of(lot[-1])
    if first and last:
        return first if first == last else tr("{start} to {end}", start=first, end=last)
    names = [point.label for point in lot]
    if len(lot) > 2 and lot[0].chainage is not None:
        return tr("{start} to {end}", start=names[0], end=names[-1])
    return listed(names, len(names) if len("".join(names)) <= _LONGEST_NAMES else 2)


def plot_groups(family: Group) -> list[Group]:
    """Line by line, and along each line block by block. Points on no line follow."""
    lines = [line for line in alignments(family.points) if line.axis == "chainage"]
    rows = [(at_elevation(family.name, line.elevation), list(line.points)) for line in lines]
    on_lines = {point for line in lines for point in line.points}
    others = [point for point in family.points if point not in on_lines]
    if all(point.chainage is not None for point in others):
        others.sort(key=lambda point: point.chainage or 0)
    else:
        blocks = {block: place for place, block in enumerate(dict.fromkeys(map(block_of, others)))}
        others.sort(key=lambda point: blocks[block_of(point)])
    rows += [(family.name, others)] if others else []
    plots = []
    for name, points in rows:
        lots = _in_plots(points)
        is_whole = len(lots) == 1 and (len(rows) == 1 or name != family.name)
        plots += [
            Group(name if is_whole else tr("{names} ({place})", names=name, place=_place(lot)), lot) for lot in lots
        ]
    return plots


def at_elevation(name: str, elevation: float | None) -> str:
    return name if elevation is None else tr("{group} at {elevation} m", group=name, elevation=f"{elevation:g}")
