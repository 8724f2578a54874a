"""Everything that a project holds."""

from dataclasses import dataclass, field, replace

from crestline.evaluation.results import Run
from crestline.importing.result import Imported, Notice, SheetView, Skipped
from crestline.monitoring.history import recorded
from crestline.monitoring.results import Alarm, Forecast, Overview
from crestline.settings.checks import Checks, Scenario
from crestline.settings.mapping import Mapping
from crestline.settings.recipe import Recipe
from crestline.settings.report import ReportOptions
from crestline.site import Site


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
    alarms: tuple[Alarm, ...] = ()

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

    def with_site(self, site: Site) -> "Project":
        return replace(self, site=site, overview=None, forecasts=())

    def with_run(self, run: Run) -> "Project":
        return replace(self, runs=(*(other for other in self.runs if other.id != run.id), run))

    def with_overview(self, overview: Overview) -> "Project":
        """The first check that could fit a model fixes the reference period; from then on only the user moves it."""
        checks = self.checks
        if checks.reference_until is None and any(assessment.trace for assessment in overview.assessments):
            checks = checks.model_copy(update={"reference_until": overview.checks.reference_until})
        return replace(self, overview=overview, checks=checks, alarms=recorded(self.alarms, overview))
