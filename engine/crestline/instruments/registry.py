"""The table of specifications, and which of them describes a point."""

import re
from dataclasses import replace

from crestline.instruments.concrete import CONCRETE_DISPLACEMENT
from crestline.instruments.force import FORCE
from crestline.instruments.groundwater import GROUNDWATER
from crestline.instruments.joint import JOINT
from crestline.instruments.piezometer import PIEZOMETER
from crestline.instruments.pit_items import BASE_HEAVE, BUILDING_SETTLEMENT, CRACK, GROUND_SETTLEMENT, WALL
from crestline.instruments.pit_movement import PIT_MOVEMENT
from crestline.instruments.seepage import SEEPAGE
from crestline.instruments.specification import Specification
from crestline.measures import measures_of
from crestline.site import WORKS, Kind, Load, Point, Role, Site

# A point takes the first that fits it, so the last of each kind of site must fit any point.
SPECIFICATIONS = (
    PIEZOMETER,
    SEEPAGE,
    JOINT,
    CONCRETE_DISPLACEMENT,
    GROUNDWATER,
    FORCE,
    CRACK,
    BUILDING_SETTLEMENT,
    BASE_HEAVE,
    GROUND_SETTLEMENT,
    WALL,
    PIT_MOVEMENT,
)


def specification_of(site: Site, point: Point) -> Specification:
    kind = site.chosen_kind()
    measures, _ = measures_of(point)
    text = " ".join([point.name, point.group, *point.headings])
    named = [one for one in SPECIFICATIONS if one.site == kind and one.name == point.instrument]
    return (
        named[0]
        if named
        else next(
            one
            for one in SPECIFICATIONS
            if one.site == kind
            and one.quantity in (None, point.quantity)
            and one.measure in (None, *measures)
            and re.search(one.words, text, re.IGNORECASE)
        )
    )


def usual_specification(kind: Kind | None) -> Specification:
    """The one that speaks for a whole site. Until its kind is chosen, a site has no level and so follows no loads."""
    return next(one for one in reversed(SPECIFICATIONS) if one.site == (kind or Kind.PIT))


def specification_named(name: str) -> Specification:
    """A project may hold a check that has no name for it, or one that is no longer in use."""
    return next((one for one in SPECIFICATIONS if one.name == name), CONCRETE_DISPLACEMENT)


def with_provisional_kind(site: Site) -> Site:
    """For looking at readings before the kind of site is chosen."""
    return replace(site, kind=usual_specification(site.kind).site)


def unchecked_series(site: Site) -> list[Load]:
    """The series that no check looks at: neither points, nor loads on a site whose points follow loads."""
    follows_loads = site.kind is None or usual_specification(site.kind).loads
    return [load for load in site.loads if load.role == Role.OTHER or not (follows_loads or load.role in WORKS)]
