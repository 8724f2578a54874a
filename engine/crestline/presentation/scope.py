"""The part of a site and its results that one report covers."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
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
from crestline.monitoring.records import SHORTEST_HISTORY
from crestline.monitoring.results import Assessment, Episode, Event, Forecast, Handling, Overview, Status
from crestline.settings.checks import Checks
from crestline.settings.report import CALENDAR_KINDS, ONE_DAY_KINDS, SECTIONS, ReportOptions, Section
from crestline.site import FEW_DEPTHS, DiaryEntry, Kind, Load, Point, Readings, Role, Series, Site, Topic

_MOST_NAMED = 30  # points of one group in a list of names
_SHORT_PERIOD = timedelta(days=30)  # of a report on a site with no yearly cycle


def by_group(points: Iterable[Point]) -> dict[str, list[Point]]:
    groups: dict[str, list[Point]] = {}
    for point in points:
        groups.setdefault(point.group, []).append(point)
    return groups


def boreholes(points: Iterable[Point]) -> dict[str, list[Point]]:
    return by_group(point for point in points if point.depth is not None)


def key_points(points: Sequence[Point], *sizes: Callable[[Point], float]) -> list[Point]:
    """`points`, keeping of each borehole only the depths at which one of `sizes` is largest."""
    dropped: set[Point] = set()
    for depths in boreholes(points).values():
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
    checks: Checks = field(default_factory=Checks)
    earlier_statuses: dict[str, Status] = field(default_factory=dict)  # by point id, as the period began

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
        named = [self.site.point(key) for key in self.options.points]
        chosen = {point.id for point in named or self.site.points}
        if self.options.kind == "model" and self.run:
            chosen &= set(self.run.point_ids)
        return {point.id: point for point in self.site.points if point.id in chosen}

    @cached_property
    def results(self) -> list[PointResult]:
        results = self.run.results if self.run else ()
        return [result for result in results if result.point_id in self.points]

    @cached_property
    def assessments(self) -> dict[str, Assessment]:
        """Worst first."""
        assessments = self.overview.assessments if self.overview else ()
        return {assessment.point_id: assessment for assessment in assessments if assessment.point_id in self.points}

    @cached_property
    def events(self) -> list[Event]:
        """Those that involve one of its points, worst first."""
        events = self.overview.events if self.overview else ()
        return [event for event in events if any(point_id in self.assessments for point_id in event.point_ids)]

    @cached_property
    def loads(self) -> list[Load]:
        """Those whose role is known."""
        return [load for load in self.site.loads if load.role != Role.OTHER]

    @cached_property
    def forecasts(self) -> list[Forecast]:
        return [forecast for forecast in self.all_forecasts if forecast.point_id in self.points]

    @cached_property
    def period(self) -> tuple[date, date]:
        """Its first and last day."""
        if self.options.kind == "model":
            if not self.results:
                raise CrestlineError(msg("A model report needs a trained point. Train the models first."))
            return _extent(result.times for result in self.results)
        if self.options.kind in CALENDAR_KINDS and not (self.options.start and self.options.end):
            return self._calendar_period()
        end = self.options.end or self._usual_end()
        if self.options.kind in ONE_DAY_KINDS:
            return end, end
        start = self.options.start or self._usual_start(end)
        if start > end:
            raise CrestlineError(msg("The period starts on {start}, after its end on {end}.", start=start, end=end))
        return start, end

    def _calendar_period(self) -> tuple[date, date]:
        """The month or year of the date given or of the latest reading. A year counts once it has reached December."""
        options = self.options
        unit = CALENDAR_KINDS[options.kind]
        latest = self._usual_end()
        first = np.datetime64(options.start or options.end or latest, unit)
        if unit == "Y" and not (options.start or options.end) and latest.month < 12:
            began, _ = _extent(point.readings.times for point in self.site.points)
            first -= int(began.year < latest.year)
        start: date = options.start or first.item()
        end: date = options.end or (first + 1).item() - timedelta(days=1)
        if end > date.today() and not options.end:  # it is not over yet
            end = min(end, max(latest, start))
        return start, end

    def _usual_end(self) -> date:
        if self.overview:
            return self.overview.as_of.date()
        _, last = _extent(point.readings.times for point in self.site.points)
        return last

    def _usual_start(self, end: date) -> date:
        if self.options.kind == "weekly":
            return end - timedelta(days=6)
        previous_end = _year_before(end) if self.specification.cyclic else end - _SHORT_PERIOD
        return previous_end + timedelta(days=1)

    @property
    def last_moment(self) -> np.datetime64:
        return np.datetime64(datetime.combine(self.period[1], time.max), "s")

    def readings(self, series: Series, since: date = date.min) -> Readings:
        """The accepted readings up to the end of the period."""
        readings = self.site.accepted(series)
        first, last = np.searchsorted(readings.times, [np.datetime64(since), self.last_moment + 1])
        return readings[first:last]

    def has_year_before(self, series: Series) -> bool:
        """Whether it was read long enough before the period for its extremes to mean something."""
        first = self.site.accepted(series).times[:1]
        return bool((first <= np.datetime64(self.period[0] - SHORTEST_HISTORY)).any())

    def diary(self, topic: Topic) -> list[DiaryEntry]:
        start, end = self.period
        return [entry for entry in self.site.diary if entry.topic == topic and start <= entry.day <= end]

    @cached_property
    def _group_sizes(self) -> Counter[str]:
        return Counter(point.group for point in self.site.points)

    def names(self, series: Iterable[Series]) -> list[str]:
        """Their labels, after the groups that are there whole or in large part, each under its own name."""
        groups: dict[str, list[str]] = {}
        for member in series:
            group = member.group if isinstance(member, Point) else ""
            groups.setdefault(group, []).append(member.label)
        whole = []
        names = []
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


def _year_before(day: date) -> date:
    if (day.month, day.day) == (2, 29):
        day = day.replace(day=28)
    return day.replace(year=day.year - 1)


def _extent(records: Iterable[Times]) -> tuple[date, date]:
    ends = []
    for times in records:
        if len(times):
            ends += [times[0].item().date(), times[-1].item().date()]
    if not ends:
        raise CrestlineError(msg("There are no readings to report on."))
    return min(ends), max(ends)
