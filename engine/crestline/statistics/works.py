"""The works that move a point: how deep its zone is dug, or how far a tunnel's face has gone past it."""

from dataclasses import dataclass, replace

import numpy as np

from crestline.arrays import Floats, stride_for, to_days
from crestline.site import Load, Point, Role, Series, Site, Stage

MOST_STEPS = 150
FACE_REACHES = (8.0, 25.0, 80.0)  # metres over which the face's effect fades: from about one tunnel width up
RECENT_ROUNDS = 5  # whose advance is carried on
ADVANCE_DAYS = 60
SAME_STAGE = 3  # days; digging that is logged without a longer pause is one stage


@dataclass(frozen=True, eq=False)
class Works:
    """Steps of the work, done and to come, in order."""

    role: Role
    days: Floats
    loadings: Floats  # a row for each guess at how much each step moves a point, against all the past ones together
    places: Floats  # of each step, in usual stages; steps at like places move a point alike
    n_stages: int  # that the readings have seen
    goal: float  # the last depth or distance


def zones_of(point: Series) -> tuple[str, ...]:
    """The names by which a stage or a load may mean it, the most particular first."""
    return (*filter(None, (point.location, point.block, point.group)), "")


def stages_of(site: Site, point: Series) -> list[Stage]:
    """Those of its zones and of the whole site. The depths are those of the most particular zone that gives any."""
    zones = zones_of(point)
    own = [stage for stage in site.stages if stage.zone in zones]
    deciding = next((zone for zone in zones if any(one.zone == zone and one.depth is not None for one in own)), "")
    return [stage if stage.zone == deciding else replace(stage, depth=None) for stage in own]


def load_of(site: Site, point: Series, role: Role) -> Load | None:
    """That of its own zone or sheet, or else the site's only one."""
    loads = site.loads_of(role)
    own = (load for zone in zones_of(point) for load in loads if zone == (load.location or load.group))
    return next(own, loads[0] if len(loads) == 1 and not loads[0].location else None)


def depths_dug(site: Site, point: Series) -> dict[float, float]:
    """By day, in order. A typed stage stands against the workbook's column on its own day."""
    load = load_of(site, point, Role.DEPTH)
    read = site.accepted(load) if load else None
    depths = dict(zip(to_days(read.times).tolist(), abs(read.values).tolist(), strict=True)) if read else {}
    for stage in stages_of(site, point):
        if stage.depth is not None and not stage.is_planned:
            depths[float(to_days(np.datetime64(stage.day)))] = stage.depth
    return dict(sorted(depths.items()))


def depth_on(site: Site, point: Point, day: float) -> float | None:
    return next((depth for since, depth in reversed(depths_dug(site, point).items()) if since < day + 1), None)


def works_of(site: Site, point: Point, read: Floats) -> Works | None:
    """None unless the readings, on the days `read`, have seen some of the work, and what comes next is known.

    With no planned stage, digging is more likely to go on than to stop, so the past stages are then not used.
    """
    if not len(read) or not (site.stages or site.loads):
        return None
    return _digging(site, point, read) or _advance(site, point, read)


def _digging(site: Site, point: Point, read: Floats) -> Works | None:
    planned = [stage for stage in stages_of(site, point) if stage.is_planned and stage.depth is not None]
    done = {day: depth for day, depth in depths_dug(site, point).items() if day <= read[-1]}
    if not (planned and done):
        return None
    began = min(done)
    before = {began - 1: 0.0} if began > read[0] or load_of(site, point, Role.DEPTH) is None else {}
    # A stage that is overdue, and not yet confirmed, is still to come.
    to_come = {max(float(to_days(np.datetime64(stage.day))), read[-1] + 1): stage.depth or 0.0 for stage in planned}
    lately = {day: depth for day, depth in depths_dug(site, point).items() if day > read[-1]}
    days, depths = np.array(sorted((before | done | lately | to_come).items())).T
    is_step = np.r_[True, np.diff(depths) != 0]
    days, depths = _thinned(days[is_step], depths[is_step])
    steps = np.diff(depths)
    middles = depths[1:] - steps / 2
    seen = days[1:][(days[1:] <= read[-1]) & (days[1:] >= read[0] - SAME_STAGE)]
    if not len(seen):
        return None
    n_stages = 1 + int((np.diff(seen) > SAME_STAGE).sum())
    usual_stage = max(done.values()) / n_stages
    return _works(
        Role.DEPTH, days[1:], np.array([steps, steps * middles]), middles / usual_stage, n_stages, depths[-1], read
    )


def _advance(site: Site, point: Point, read: Floats) -> Works | None:
    load = load_of(site, point, Role.FACE)
    if load is None:
        return None
    logged = site.accepted(load)
    logged = logged[to_days(logged.times) <= read[-1]]
    if len(logged) < RECENT_ROUNDS:
        return None
    days, distances = _thinned(to_days(logged.times), abs(logged.values))
    speed = max(distances[-1] - distances[-RECENT_ROUNDS], 0) / (days[-1] - days[-RECENT_ROUNDS])
    ahead = np.arange(1.0, read[-1] - days[-1] + ADVANCE_DAYS)
    distances = np.r_[distances, distances[-1] + speed * ahead]
    loadings = -np.diff(np.exp(-distances / np.array(FACE_REACHES)[:, None]))
    places = distances[1:] / FACE_REACHES[1]
    return _works(Role.FACE, np.r_[days, days[-1] + ahead][1:], loadings, places, len(days), distances[-1], read)


def _thinned(days: Floats, values: Floats) -> tuple[Floats, Floats]:
    rows = np.unique(np.r_[0, np.arange(len(days))[:: -stride_for(len(days), MOST_STEPS)]])
    return days[rows], values[rows]


def _works(
    role: Role, days: Floats, loadings: Floats, places: Floats, n_stages: int, goal: float, read: Floats
) -> Works | None:
    past = abs(loadings[:, days <= read[-1]]).sum(axis=1, keepdims=True)
    return Works(role, days, loadings / past, places, n_stages, float(goal)) if past.all() else None
