"""The figures of one point's result."""

import numpy as np

from crestline.arrays import Floats, Times
from crestline.cleaning.result import Cleaned
from crestline.evaluation.results import MODE_LABELS, PART_LABELS, Estimate, Explanation, Mode, PointResult
from crestline.i18n import tr
from crestline.jobs import Search
from crestline.presentation import palette
from crestline.presentation.chart import Chart, GuideLine, Plot, Style, Trace
from crestline.presentation.diagnostics import autocorrelation, histogram, residuals
from crestline.presentation.diary import diary_marks
from crestline.presentation.formats import axis_label, model_label, result_label, with_unit
from crestline.presentation.run_tables import modes_of, trusted
from crestline.presentation.site_charts import level_panel, observed_trace, outside_trace
from crestline.site import Point, Readings, Role, Site

_ZERO_LINE = (GuideLine(0, palette.MUTED),)


def _test_divider(times: Times, n_train: int) -> tuple[np.datetime64, str] | None:
    return (times[n_train], tr("Test part begins")) if n_train < len(times) else None


def _estimate_traces(x: Times | Floats, estimate: Estimate, colour: str) -> list[Trace]:
    lower = estimate.values - estimate.margin
    upper = estimate.values + estimate.margin
    return [Trace("", x, estimate.values, colour), Trace("", x, lower, colour, "band", upper)]


def data_charts(site: Site, point: Point, result: PointResult) -> list[Chart]:
    cleaned = Cleaned(Readings(result.times, result.observed), result.flagged, result.cleaned)
    return cleaning_charts(site, point, cleaned, result.n_train)


def cleaning_charts(site: Site, point: Point, cleaning: Cleaned, n_train: int) -> list[Chart]:
    times, values = cleaning.raw.times, cleaning.raw.values
    if not len(times):
        return []
    excluded = point.readings[site.excluded(point)]
    traces = [
        observed_trace(times, values),
        Trace(tr("Cleaned for training"), cleaning.cleaned.times, cleaning.cleaned.values, palette.BLUE),
        Trace(tr("Flagged"), times[cleaning.flagged], values[cleaning.flagged], palette.FLAGGED, "crosses"),
        Trace(tr("Excluded"), excluded.times, excluded.values, palette.PURPLE, "rings"),
    ]
    plots = [Plot(axis_label(point), traces, height=1.6), *level_panel(site, times[0], times[-1])]
    title = tr("{point}: readings and cleaning", point=point.label)
    return [Chart(title, plots, divider=_test_divider(times, n_train))]


def search_charts(result: PointResult) -> list[Chart]:
    searches = {name: model.search for name, model in result.models.items() if model.search}
    return convergence_charts(result.label, result.unit, searches)


def convergence_charts(label: str, unit: str, searches: dict[str, Search]) -> list[Chart]:
    plots = []
    for name, search in searches.items():
        iterations = np.arange(len(search.errors), dtype=float)
        trace = Trace(model_label(name), iterations, np.array(search.errors), palette.MODEL_COLOURS[name], "readings")
        y_label = tr("Best relative error") if search.of_site else with_unit(tr("Best RMSE"), unit)
        plots.append(Plot(y_label, [trace], height=1.4, x_label=tr("Iteration")))
    of_site = any(search.of_site for search in searches.values())
    title = tr("Convergence of the site's search") if of_site else tr("{point}: convergence of the search", point=label)
    note = tr("Sparrow search is judged on validation readings, a particle swarm on training readings.")
    return [Chart(title, plots, side_by_side=True, note=note)] if plots else []


def fit_charts(point: Point, result: PointResult, only: Mode | None = None, model: str = "") -> list[Chart]:
    """For each mode: one model, by default the trusted one, over the whole record, with its residuals."""
    times = result.times
    modes = [only] if only else modes_of(result)
    charts = []
    for mode in modes:
        name = model or trusted(result, mode)
        curve = result.models[name].curves[mode]
        colour = palette.MODEL_COLOURS[name]
        traces = [
            observed_trace(times, result.observed),
            Trace(result_label(result.models[name]), times, curve.predicted, colour),
            Trace(tr("95 % band"), times, curve.lower, colour, "band", curve.upper),
            outside_trace(times, curve.predicted, result.outside),
        ]
        errors = Trace("", times, residuals(result, name, mode), colour, "dots")
        plots = [
            Plot(axis_label(point), traces, height=1.7),
            Plot(with_unit(tr("Residual"), result.unit), [errors], height=0.75, rules=_ZERO_LINE),
        ]
        if model and curve.contribution is not None:
            added = Trace("", times, curve.contribution, colour)
            plots.append(Plot(with_unit(tr("Network adds"), result.unit), [added], height=0.75, rules=_ZERO_LINE))
        title = tr("{point}: fit and prediction ({mode})", point=result.label, mode=tr(MODE_LABELS[mode]).lower())
        charts.append(Chart(title, plots, divider=_test_divider(times, result.n_train)))
    return charts


def comparison_charts(point: Point, result: PointResult) -> list[Chart]:
    """Every model over the test part, a plot to a mode."""
    test = slice(result.n_train, None)
    times = result.times[test]
    trusted_last = sorted(result.models, key=lambda name: name == result.best)  # so that it is drawn on top
    plots = []
    for mode in modes_of(result):
        traces = [observed_trace(times, result.observed[test])]
        for name in trusted_last:
            if curve := result.models[name].curves.get(mode):
                style: Style = "dashed" if name in ("hst", "last-value") else "line"
                colour = palette.MODEL_COLOURS[name]
                traces.append(Trace(result_label(result.models[name]), times, curve.predicted[test], colour, style))
        plots.append(Plot(f"{tr(MODE_LABELS[mode])}\n{axis_label(point)}", traces, height=1.4))
    return [Chart(tr("{point}: the models on the test part", point=result.label), plots)] if plots else []


def residual_charts(result: PointResult, only: Mode | None = None, model: str = "") -> list[Chart]:
    """Of the test part, by default in the first mode that has enough residuals: long-range on a dam."""
    modes = [only] if only else modes_of(result)
    for mode in modes:
        if chart := _residual_chart(result, model or trusted(result, mode), mode):
            return [chart]
    return []


def _residual_chart(result: PointResult, model: str, mode: Mode) -> Chart | None:
    errors = residuals(result, model, mode)[result.n_train :]
    correlation, chance = autocorrelation(errors)
    if not len(correlation):
        return None
    colour = palette.MODEL_COLOURS[model]
    counts, edges = histogram(errors)
    distribution = Plot(
        tr("Count"),
        [Trace(result_label(result.models[model]), edges, counts, colour, "bars")],
        height=1.3,
        x_label=with_unit(tr("Residual"), result.unit),
    )
    lag_edges = np.arange(0.5, len(correlation) + 1, dtype=np.float64)
    correlogram = Plot(
        tr("Autocorrelation"),
        [Trace("", lag_edges, correlation, colour, "bars")],
        height=1.3,
        x_label=tr("Lag (readings)"),
        rules=tuple(GuideLine(bound, palette.INK, tr("Within chance (95 %)")) for bound in (chance, -chance)),
    )
    title = tr("{point}: residuals of the test part ({mode})", point=result.label, mode=tr(MODE_LABELS[mode]).lower())
    return Chart(title, [distribution, correlogram], side_by_side=True)


def component_charts(site: Site, result: PointResult) -> list[Chart]:
    if result.explanation is None:
        return []
    return explanation_charts(site, site.point(result.point_id), result.times, result.explanation, result.n_train)


def explanation_charts(site: Site, point: Point, times: Times, explanation: Explanation, n_fitted: int) -> list[Chart]:
    """The components, and then the responses to level and season."""
    plots = []
    for part, estimate in explanation.parts.items():
        traces = _estimate_traces(times, estimate, palette.PART_COLOURS[part])
        if part == "ageing":
            label = tr("Readings less the reversible components")
            traces.append(Trace(label, times, explanation.corrected, palette.INK, "dots"))
        height = 1.2 if part == "ageing" else 0.85
        plots.append(Plot(with_unit(tr(PART_LABELS[part]), point.unit), traces, height=height))
    title = tr("{point}: components", point=point.label)
    if n_fitted < len(times):
        note = tr("Structural model, fitted on the training part. Shading shows 95 % intervals.")
    else:
        note = tr("Structural model, fitted on the whole record. Shading shows 95 % intervals.")
    marks = diary_marks(site, [point], plots)
    charts = [Chart(title, plots, divider=_test_divider(times, n_fitted), marks=marks, note=note)]
    if responses := _response_plots(site, explanation, point.unit):
        title = tr("{point}: response to level and season", point=point.label)
        charts.append(Chart(title, responses, side_by_side=True))
    return charts


def _response_plots(site: Site, explanation: Explanation, unit: str) -> list[Plot]:
    level_unit = next((load.unit for load in site.loads_of(Role.LEVEL)), "")
    responses = (
        ("water", explanation.levels, explanation.level_response, with_unit(tr("Steady reservoir level"), level_unit)),
        ("temperature", explanation.days_of_year, explanation.season_response, tr("Day of the year")),
    )
    plots = []
    for part, x, response, x_label in responses:
        if len(x):
            traces = _estimate_traces(x, response, palette.PART_COLOURS[part])
            plots.append(Plot(with_unit(tr(PART_LABELS[part]), unit), traces, height=1.3, x_label=x_label))
    return plots
