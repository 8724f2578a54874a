"""Everything that a project holds."""

from collections.abc import Collection
from dataclasses import dataclass, field, replace
from datetime import datetime

import numpy as np

from crestline.evaluation.results import Run
from crestline.importing.result import Imported, Notice, SheetView, Skipped
from crestline.monitoring import history
from crestline.monitoring.results import Episode, Forecast, FrozenModel, Overview
from crestline.settings.checks import Checks, Scenario
from crestline.settings.mapping import Mapping
from crestline.settings.recipe import Recipe
from crestline.settings.report import ReportOptions
from crestline.site import Readings, Site


@dataclass(frozen=True, eq=False, kw_only=True)
class Project:
    site: Site
    sheets: tuple[SheetView, ...] = ()
    skipped: tuple[Skipped, ...] = ()
    notices: tuple[Notice, ...] = ()
    mapping: Mapping = field(default_factory=Mapping)
    recipe: Recipe = field(default_factory=Recipe)
    checks: Checks = field(default_factory=Checks)
    scenario: Scenario = field(default_factory=Scenario)
    report: ReportOptions = field(default_factory=ReportOptions)
    runs: tuple[Run, ...] = ()  # oldest first
    overview: Overview | None = None  # of the site as it is; dropped when that changes
    forecasts: tuple[Forecast, ...] = ()  # likewise
    frozen: tuple[FrozenModel, ...] = ()  # of the latest check; they outlive it, to be used by the next
    episodes: tuple[Episode, ...] = ()  # the alarm history
    unjudged: dict[str, datetime] = field(default_factory=dict)  # by point id, the first reading that no check has seen

    @classmethod
    def of(cls, imported: Imported, mapping: Mapping) -> "Project":
        return cls(
            site=imported.site,
            sheets=imported.sheets,
            skipped=imported.skipped,
            notices=imported.notices,
            mapping=mapping,
        )

    @property
    def latest_run(self) -> Run | None:
        return self.runs[-1] if self.runs else None

    @property
    def is_monitored(self) -> bool:
        """Whether the site has been checked, or set up for checks."""
        return bool(self.overview or self.episodes or self.checks.reference_until or self.checks.limits)

    def with_site(self, site: Site) -> "Project":
        unjudged = dict(self.unjudged)
        for point in site.points:
            old = self.site.series.get(point.id)
            old_readings = old.readings if old else point.readings[:0]
            if first := _first_new(old_readings, point.readings):
                unjudged[point.id] = min(first, unjudged.get(point.id, first))
        return replace(self, site=site, overview=None, forecasts=(), unjudged=unjudged)

    def with_run(self, run: Run) -> "Project":
        return replace(self, runs=(*(other for other in self.runs if other.id != run.id), run))

    def with_overview(self, overview: Overview) -> "Project":
        """The first check that could fit a model fixes the reference period; from then on only the user moves it."""
        checks = self.checks
        if checks.reference_until is None and any(assessment.trace for assessment in overview.assessments):
            checks = checks.model_copy(update={"reference_until": overview.checks.reference_until})
        overview, episodes = history.followed_up(overview, self.episodes, self.unjudged)
        if not overview.is_current:  # a look at an earlier day leaves the history as it is
            return replace(self, overview=overview, checks=checks)
        return replace(self, overview=overview, checks=checks, episodes=episodes, unjudged={}, frozen=overview.frozen)

    def acknowledged(self, episodes: Collection[Episode], name: str, note: str, close: bool = False) -> "Project":
        """With these episodes acknowledged or closed, and the statuses that follow from that."""
        signed = history.signed(self.episodes, episodes, name, note, close)
        return replace(self, episodes=signed, overview=self.overview and history.held(self.overview, signed))


def _first_new(old: Readings, new: Readings) -> datetime | None:
    """The time of the first reading that was added or changed."""
    if old is new:
        return None
    same = np.zeros(len(new), bool)
    _, mine, theirs = np.intersect1d(old.times, new.times, assume_unique=True, return_indices=True)
    same[theirs] = old.values[mine] == new.values[theirs]
    return None if same.all() else new.times[~same][0].item()
