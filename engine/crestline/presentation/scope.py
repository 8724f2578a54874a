"""The part of a site and its results that one report covers."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from functools import cached_property

import numpy as np

from crestline.arrays import Times
from crestline.errors import CrestlineError
from crestline.evaluation.results import PointResult, Run
from crestline.i18n import msg, tr
from crestline.instruments.registry import usual_specification
from crestline.instruments.specification import Specification
from crestline.monitoring.history import with_unraised
from crestline.monitoring.results import Assessment, Episode, Forecast, Handling, Overview
from crestline.settings.report import SECTIONS, ReportOptions, Section
from crestline.site import Kind, Point, Readings, Series, Site

FEW_DEPTHS = 3  # a borehole with more is shown by its key depths and a profile
_MOST_NAMED = 30  # points of one group in a list of names


def by_group(points: Iterable[Point]) -> dict[str, list[Point]]:
    groups: dict[str, list[Point]] = {}
    for point in points:
        groups.setdefault(point.group, []).append(point)
    return groups


def key_points(points: Sequence[Point], *sizes: Callable[[Point], float]) -> list[Point]:
    """`points`, keeping of each borehole only the depths at which one of `sizes` is largest."""
    dropped: set[Point] = set()
    for depths in by_group(point for point in points if point.depth is not None).values():
        if len(depths) > FEW_DEPTHS:
            dropped |= set(depths) - {max(depths, key=size) for size in sizes}
    return [point for point in points if point not in dropped]


@dataclass(frozen=True, eq=False)
class Scope:
    site: Site
    options: ReportOptions
    run: Run | None = None
    overview: Overview | None = None
    all_forecasts: Sequence[Forecast] = ()
    history: Sequence[Episode] = ()  # a project's alarm history
    outdated: frozenset[str] = frozenset()  # the ids of points whose inputs have changed since the run

    @property
    def kind(self) -> Kind:
        made = self.run if self.options.kind == "model" else self.overview
        return made.kind if made else self.site.chosen_kind()

    @property
    def specification(self) -> Specification:
        return usual_specification(self.kind)

    def wants(self, section: Section) -> bool:
        return section in self.options.sections and section in SECTIONS[self.options.kind]

    @cached_property
    def points(self) -> dict[str, Point]:
        """The chosen points by id, in the site's order. A model report has only those of its run."""
        chosen = {self.site.point(key).id for key in self.options.points} or {p.id for p in self.site.points}
        if self.options.kind == "model" and self.run:
            chosen &= set(self.run.point_ids)
        return {point.id: point for point in self.site.points if point.id in chosen}

    @cached_property
    def results(self) -> list[PointResult]:
        run = self.run
        return [result for result in (run.results if run else ()) if result.point_id in self.points]

    @cached_property
    def assessments(self) -> dict[str, Assessment]:
        """Worst first."""
        overview = self.overview
        return {a.point_id: a for a in (overview.assessments if overview else ()) if a.point_id in self.points}

    @cached_property
    def forecasts(self) -> list[Forecast]:
        return [forecast for forecast in self.all_forecasts if forecast.point_id in self.points]

    @cached_property
    def period(self) -> tuple[date, date]:
        """Its first and last day."""
        options, overview = self.options, self.overview
        if options.kind == "model":
            if not self.results:
                raise CrestlineError(msg("A model report needs a trained point. Train the models first."))
            return _extent(result.times for result in self.results)
        end = options.end or (
            overview.as_of.date() if overview else _extent(p.readings.times for p in self.site.points)[1]
        )
        if options.kind == "daily":
            return end, end
        year_back = end.replace(year=end.year - 1, day=28 if (end.month, end.day) == (2, 29) else end.day)
        start = options.start or (year_back if self.specification.cyclic else end - timedelta(30)) + timedelta(1)
        if start > end:
            raise CrestlineError(msg("The period starts on {start}, after its end on {end}.", start=start, end=end))
        return start, end

    @property
    def last_moment(self) -> np.datetime64:
        return np.datetime64(datetime.combine(self.period[1], time.max), "s")

    def readings(self, series: Series, since: date = date.min) -> Readings:
        """The accepted readings up to the end of the period."""
        readings = self.site.accepted(series)
        first, last = np.searchsorted(readings.times, [np.datetime64(since), self.last_moment + 1])
        return readings[first:last]

    @cached_property
    def _group_sizes(self) -> Counter[str]:
        return Counter(point.group for point in self.site.points)

    def names(self, series: Iterable[Series]) -> list[str]:
        """Their labels, after the groups that are there whole or in large part, each under its own name."""
        groups: dict[str, list[str]] = {}
        for one in series:
            groups.setdefault(one.group if isinstance(one, Point) else "", []).append(one.label)
        whole, names = [], []
        for group, labels in groups.items():
            if group and 1 < len(labels) == self._group_sizes[group]:
                whole.append(tr("all of {group}", group=group))
            elif group and len(labels) > _MOST_NAMED:
                whole.append(tr("{count} points of {group}", count=len(labels), group=group))
            else:
                names += labels
        return whole + names

    @cached_property
    def episodes(self) -> list[Episode]:
        """Those that reach into the period, and earlier ones that are still unacknowledged. Oldest first."""
        start, end = self.period
        return [
            episode
            for episode in with_unraised(self.history, self.overview)
            if (episode.point_id in self.points or not self.options.points)
            and episode.start.date() <= end
            and (episode.end.date() >= start or episode.ongoing or episode.handling == Handling.OPEN)
        ]

    @property
    def unacknowledged(self) -> int:
        return sum(episode.handling == Handling.OPEN for episode in self.episodes)


def _extent(records: Iterable[Times]) -> tuple[date, date]:
    ends = [end.item().date() for times in records if len(times) for end in times[[0, -1]]]
    if not ends:
        raise CrestlineError(msg("There are no readings to report on."))
    return min(ends), max(ends)
