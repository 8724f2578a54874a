"""A site's instruments. A borehole is one, however many depths it is read at."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import date, datetime

from crestline.i18n import msg
from crestline.monitoring.reaching import reach_for
from crestline.monitoring.results import Assessment, Finding, Status, worst_first
from crestline.site import Site


@dataclass(frozen=True, eq=False)
class Instrument:
    whole: Assessment  # for a borehole: its name, its worst status, and the figures of its largest movement
    depths: tuple[Assessment, ...] = ()  # those of a borehole's latest survey, from the top down

    @property
    def largest(self) -> Assessment:
        return max(self.depths, key=lambda one: abs(one.cumulative or 0), default=self.whole)

    @property
    def fastest(self) -> Assessment:
        return max(self.depths, key=lambda one: abs(one.rate or 0), default=self.whole)

    def is_read_on(self, day: date) -> bool:
        return self.whole.time is not None and self.whole.time.date() == day


def _borehole(site: Site, name: str, depths: list[Assessment]) -> Instrument:
    """Depths that the latest survey left out keep their say in the status, but give none of the figures."""
    latest = max((one.time or datetime.min).date() for one in depths)
    surveyed = Instrument(depths[0], tuple(one for one in depths if one.time and one.time.date() == latest))
    order = list(Status)
    is_read = set(surveyed.depths)
    worst = min(depths, key=lambda one: (order.index(one.status), one not in is_read, -one.severity))
    depth = site.point(worst.point_id).depth
    findings = [
        replace(finding, text=msg("At {depth} m: {text}", depth=depth, text=finding.text))
        for finding in worst.findings[:2]
    ]
    if worst.status == Status.NORMAL:
        findings = list(worst.findings[:1])
    elif 1 < (alike := sum(one.status == worst.status for one in depths)) < len(depths):
        findings.append(Finding(Status.NORMAL, msg("Depths with this status: {n}.", n=alike)))
    elif alike > 1 and worst.status == Status.NOT_ASSESSED:
        findings = list(worst.findings[:1])
    largest = surveyed.largest
    whole = replace(
        largest,
        label=name,
        findings=worst_first(findings),
        severity=worst.severity,
        event=worst.event,
        rate=surveyed.fastest.rate,
        reach=None,
    )
    return replace(surveyed, whole=whole)


def _with_reach(site: Site, one: Instrument) -> Instrument:
    """The check gives no date to a depth that is no longer read, so a borehole with no date at any depth has none."""
    if not any(depth.reach for depth in one.depths):
        return one
    whole = one.whole
    reach = reach_for(site, site.largest_movement(whole.label)[0], whole.limits, whole.time)
    return replace(one, whole=replace(whole, reach=reach))


def instruments(site: Site, assessments: Iterable[Assessment]) -> list[Instrument]:
    """In the order of the assessments, with each borehole in the place of its first depth."""
    return [_with_reach(site, one) for one in briefly(site, assessments)]


def briefly(site: Site, assessments: Iterable[Assessment]) -> list[Instrument]:
    """As `instruments`, but quickly: a borehole has no date of reaching its limit."""
    by_id = {assessment.point_id: assessment for assessment in assessments}
    listed: dict[tuple[str, str], Instrument] = {}
    for point_id, assessment in by_id.items():
        name = site.borehole_of.get(point_id, "")
        if not name:
            listed["", point_id] = Instrument(assessment)
        elif (name, "") not in listed:
            depths = [by_id[point.id] for point in site.boreholes[name] if point.id in by_id]
            listed[name, ""] = _borehole(site, name, depths)
    return list(listed.values())
