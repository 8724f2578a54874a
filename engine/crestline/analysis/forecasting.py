"""Forecasting a site's points."""

from collections.abc import Sequence

from crestline.analysis.batch import cases_of, chosen_points, over_points, refuse_unsuited
from crestline.analysis.pooling import Pool
from crestline.evaluation.contest import Case
from crestline.evaluation.results import Run
from crestline.jobs import QUIET, Job
from crestline.monitoring.forecast import declined, forecast_point
from crestline.monitoring.results import Forecast
from crestline.settings.checks import Scenario
from crestline.settings.recipe import Lstm, Recipe
from crestline.site import Site

POOLED = 0.5  # the share of the progress that the site's networks take


def forecast(
    site: Site,
    scenario: Scenario | None = None,
    recipe: Recipe | None = None,
    points: Sequence[str] = (),
    job: Job = QUIET,
    run: Run | None = None,
) -> tuple[Forecast, ...]:
    """Refit the scenario's model on all readings. An SSA-LSTM optimum that `run` has found is reused."""
    scenario = scenario or Scenario()
    recipe = recipe or Recipe()
    refuse_unsuited(site, (scenario.model,))
    cases = cases_of(site, chosen_points(site, points))
    optima = _optima(run) if run and run.recipe.as_published == recipe.as_published else {}
    pool = Pool(lambda: {case.point_id: case.record.with_known_loads() for case in cases_of(site, site.points)}, recipe)
    share = POOLED if pool.needs([scenario.model], cases) else 0.0
    tuned = {point_id: (optimum, None) for point_id, optimum in optima.items()}
    shared = pool.train([scenario.model], cases, job.part(0, share), tuned)

    def work(case: Case, job: Job) -> Forecast:
        optimum = optima.get(case.point_id)
        if scenario.model == "ssa-lstm" and recipe.as_published and optimum is None:
            return forecast_point(case, scenario, recipe, {}, None, job)
        return job.call(forecast_point, case, scenario, recipe, shared[case.point_id], optimum)

    return tuple(over_points(cases, work, lambda case, reason: declined(case, scenario, reason), job.part(share, 1)))


def _optima(run: Run) -> dict[str, Lstm]:
    searched = {result.point_id: result.models.get("ssa-lstm") for result in run.results if not result.is_provisional}
    return {
        key: Lstm.model_validate(model.chosen)
        for key, model in searched.items()
        if model and model.network_share is None
    }
