"""A monitoring item with the reviews of its points, and what they have in common."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date
from functools import cached_property

from crestline.evaluation.results import PART_LABELS
from crestline.monitoring.convergence import Ageing
from crestline.monitoring.records import Verdict
from crestline.monitoring.results import Event
from crestline.monitoring.review import Review, review
from crestline.presentation.items import Group, families_of, items_of
from crestline.presentation.scope import Scope
from crestline.site import Point
from crestline.statistics.loads import site_loads

FEWEST_TOGETHER = 3  # points that set a record on one day, for the day to be named


@dataclass(frozen=True, eq=False)
class ReviewedItem:
    name: str
    reviews: dict[Point, Review]
    events: list[Event]  # that involve one of its points

    @cached_property
    def families(self) -> list[Group]:
        return families_of(Group(self.name, list(self.reviews)))

    def read(self, points: Iterable[Point]) -> list[Review]:
        """The reviews of those that were read in the period."""
        return [self.reviews[point] for point in points if self.reviews[point].values]

    @cached_property
    def with_records(self) -> list[Review]:
        return [one for one in self.reviews.values() if one.records]

    def judged(self, verdict: Verdict) -> list[Review]:
        return [one for one in self.with_records if one.verdict == verdict]

    def ageing(self, ageing: Ageing) -> list[Review]:
        return [one for one in self.reviews.values() if one.ageing == ageing]

    @cached_property
    def record_day(self) -> date | None:
        """The day on which most records were set, if several were."""
        days = Counter(record.time.date() for one in self.with_records for record in one.records)
        return next((day for day, count in days.most_common(1) if count >= FEWEST_TOGETHER), None)

    @cached_property
    def on_record_day(self) -> list[Review]:
        return [one for one in self.with_records if any(new.time.date() == self.record_day for new in one.records)]

    def shares(self, points: Iterable[Point]) -> dict[str, float]:
        """Each component's mean share of the yearly range, over those that are well fitted. The largest first."""
        models = [one.model for point in points if (one := self.reviews[point]).is_well_fitted and one.model]
        shares = {
            part: sum(model.shares.get(part, 0) for model in models) / len(models) for part in PART_LABELS if models
        }
        return dict(sorted(shares.items(), key=lambda share: -share[1]))


def reviewed_items(scope: Scope, with_models: bool) -> list[ReviewedItem]:
    site = scope.site
    loads = site_loads(site)[0] if with_models else None
    items = []
    for item in items_of(scope.points.values()):
        reviews = {
            point: review(site, point, scope.assessments.get(point.id), scope.period, loads) for point in item.points
        }
        ids = {point.id for point in item.points}
        events = [event for event in scope.events if not ids.isdisjoint(event.point_ids)]
        items.append(ReviewedItem(item.name, reviews, events))
    return items
