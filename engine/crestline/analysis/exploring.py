"""Analysis of one point that the engineer steers: regression, correlation and components."""

from dataclasses import replace

from crestline.analysis.batch import cases_of
from crestline.arrays import Times, to_times
from crestline.errors import CrestlineError
from crestline.evaluation.explanation import explain
from crestline.evaluation.fitness import obstacle
from crestline.evaluation.regression import StatisticalModel, statistical_model
from crestline.evaluation.results import Explanation
from crestline.i18n import msg
from crestline.models.structural.model import fit_whole
from crestline.settings.regression import Regression
from crestline.site import Role, Site
from crestline.statistics.correlation import Correlation, correlation
from crestline.statistics.loads import site_loads
from crestline.statistics.record import Record

_LOADS = {"tailwater": Role.TAILWATER, "temperature": Role.TEMPERATURE, "rainfall": Role.RAINFALL}


def _record(site: Site, point: str) -> Record:
    return cases_of(site, [site.point(point)])[0].record


def regress(site: Site, point: str, settings: Regression | None = None) -> StatisticalModel:
    """Readings at which one of the chosen loads is missing are left out."""
    settings = settings or Regression()
    record = _record(site, point)
    wanted = {Role.LEVEL, *(_LOADS[name] for name in settings.factors if name in _LOADS)}
    loads = {
        role: load for role, load in site_loads(site)[0].items() if role in wanted and load.covers(record.days).any()
    }
    return statistical_model(replace(record, loads=loads), settings)


def correlate(site: Site, point: str, other: str, lag: int | None = None) -> Correlation:
    """`other` is any point or load, by its id or label."""
    return correlation(site.accepted(site.point(point)), site.accepted(site.named(other)), lag)


def components(site: Site, point: str) -> tuple[Times, Explanation]:
    """By the structural model, fitted to the whole record."""
    record = _record(site, point)
    if not record.specification.long_range:
        raise CrestlineError(msg("Components need loads, which a pit does not have."))
    if reason := obstacle(record, len(record)):
        raise CrestlineError(reason)
    record = record.with_known_loads()
    return to_times(record.days), explain(fit_whole(record), record)
