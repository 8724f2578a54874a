"""Forecasting a site's points."""

from collections.abc import Sequence

from crestline.analysis.batch import cases_of, chosen_points, over_points, refuse_unsuited
from crestline.evaluation.contest import Case
from crestline.evaluation.results import Run
from crestline.jobs import QUIET, Job
from crestline.monitoring.forecast import declined, forecast_point
from crestline.monitoring.results import Forecast
from crestline.settings.checks import Scenario
from crestline.settings.recipe import Lstm, Recipe
from crestline.site import Site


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
    results = run.results if run and run.recipe.on_base == recipe.on_base else ()
    optima = {r.point_id: Lstm.model_validate(r.models["ssa-lstm"].chosen) for r in results if "ssa-lstm" in r.models}

    def work(case: Case, job: Job) -> Forecast:
        tuned = optima.get(case.point_id)
        if scenario.model == "ssa-lstm" and tuned is None:
            return forecast_point(case, scenario, recipe, None, job)
        return job.call(forecast_point, case, scenario, recipe, tuned)

    cases = cases_of(site, chosen_points(site, points))
    return tuple(over_points(cases, work, lambda case, reason: declined(case, scenario, reason), job))
