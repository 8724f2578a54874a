"""Everything that a project holds."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime

import numpy as np

from crestline.errors import CrestlineError
from crestline.evaluation.results import Run
from crestline.i18n import msg
from crestline.importing.result import Imported, Notice, SheetView, Skipped
from crestline.monitoring import history
from crestline.monitoring.results import Episode, Forecast, FrozenModel, Overview
from crestline.project.issuing import Issue
from crestline.reports.document import Template
from crestline.settings.checks import Checks, Scenario
from crestline.settings.mapping import Mapping
from crestline.settings.recipe import Recipe
from crestline.settings.regression import Regression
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
    scenario: Scenario = field(default_factory=Scenario)  # the one in use
    scenarios: tuple[Scenario, ...] = ()  # those that were given a name
    regression: Regression = field(default_factory=Regression)
    report: ReportOptions = field(default_factory=ReportOptions)
    templates: dict[str, tuple[Template, ...]] = field(default_factory=dict)  # by kind of report, one to a format
    issues: tuple[Issue, ...] = ()  # oldest first
    runs: tuple[Run, ...] = ()  # oldest first
    overview: Overview | None = None  # of the site as it is; dropped when that changes
    forecasts: tuple[Forecast, ...] = ()  # likewise; of every scenario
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
            is_new_formula = point.formula and not (old and old.formula == point.formula)  # its past is no news
            if not is_new_formula and (first := _first_new(old_readings, point.readings)):
                unjudged[point.id] = min(first, unjudged.get(point.id, first))
        return replace(self, site=site, overview=None, forecasts=(), unjudged=unjudged)

    def forecasts_of(self, scenario: Scenario) -> tuple[Forecast, ...]:
        return tuple(forecast for forecast in self.forecasts if forecast.scenario in (scenario, None))

    def scenario_named(self, name: str) -> Scenario:
        for scenario in self.scenarios:
            if scenario.name == name:
                return scenario
        names = ", ".join(scenario.name for scenario in self.scenarios) or "–"
        raise CrestlineError(msg("There is no scenario {name}. The project has: {names}.", name=name, names=names))

    def with_forecasts(self, scenario: Scenario, forecasts: Sequence[Forecast]) -> "Project":
        """A named scenario is kept, in place of any with its name. Earlier forecasts stay while their scenario does."""
        by_name = {kept.name: kept for kept in (*self.scenarios, scenario)}
        new = {forecast.point_id for forecast in forecasts}
        earlier = [
            old
            for old in self.forecasts
            if old.scenario in by_name.values() and not (old.scenario == scenario and old.point_id in new)
        ]
        named = tuple(kept for kept in by_name.values() if kept.name)
        return replace(self, scenarios=named, forecasts=(*earlier, *forecasts))

    def with_template(self, kind: str, template: Template | None) -> "Project":
        """In place of any of its format for that kind of report. `None` removes them all."""
        others = [old for old in self.templates.get(kind, ()) if template and old.suffix != template.suffix]
        return replace(self, templates=self.templates | {kind: (*others, template) if template else ()})

    def with_run(self, run: Run) -> "Project":
        return replace(self, runs=(*(other for other in self.runs if other.id != run.id), run))

    def with_overview(self, overview: Overview) -> "Project":
        """The first check that could fit a model fixes the reference period; from then on only the user moves it."""
        checks = self.checks
        if checks.reference_until is None and any(assessment.trace for assessment in overview.assessments):
            checks = checks.model_copy(update={"reference_until": overview.checks.reference_until})
        known = (
            history.with_mistakes_closed(self.episodes, overview, self.site) if overview.is_current else self.episodes
        )
        overview, episodes = history.followed_up(overview, known, self.unjudged)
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
