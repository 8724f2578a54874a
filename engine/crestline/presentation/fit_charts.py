"""The figures of one point's result."""

import numpy as np

from crestline.arrays import Floats, Times
from crestline.cleaning.result import Cleaned
from crestline.evaluation.results import MODE_LABELS, PART_LABELS, Estimate, Mode, PointResult
from crestline.i18n import tr
from crestline.jobs import Search
from crestline.presentation import palette
from crestline.presentation.chart import Chart, GuideLine, Plot, Style, Trace
from crestline.presentation.diagnostics import autocorrelation, histogram, residuals
from crestline.presentation.formats import axis_label, model_label, with_unit
from crestline.presentation.run_tables import modes_of, trusted
from crestline.presentation.site_charts import level_panel, observed_trace, outside_trace
from crestline.site import Point, Readings, Role, Site

_ZERO = (GuideLine(0, palette.MUTED),)


def _split(result: PointResult) -> tuple[np.datetime64, str] | None:
    return (result.times[result.n_train], tr("Test part begins")) if result.n_train < len(result.times) else None


def _estimate(label: str, x: Times | Floats, estimate: Estimate, colour: str) -> list[Trace]:
    low, high = estimate.values - estimate.margin, estimate.values + estimate.margin
    return [Trace(label, x, estimate.values, colour), Trace("", x, low, colour, "band", high)]


def data_charts(site: Site, point: Point, result: PointResult) -> list[Chart]:
    cleaned = Cleaned(Readings(result.times, result.observed), result.flagged, result.cleaned)
    return cleaning_charts(site, point, cleaned, result.n_train)


def cleaning_charts(site: Site, point: Point, found: Cleaned, n_train: int) -> list[Chart]:
    times, values, flagged = found.raw.times, found.raw.values, found.flagged
    if not len(times):
        return []
    excluded = point.readings[site.excluded(point)]
    traces = [
        observed_trace(times, values),
        Trace(tr("Cleaned for training"), found.cleaned.times, found.cleaned.values, palette.BLUE),
        Trace(tr("Flagged"), times[flagged], values[flagged], palette.FLAGGED, "crosses"),
        Trace(tr("Excluded"), excluded.times, excluded.values, palette.PURPLE, "rings"),
    ]
    panels = [Plot(axis_label(point), traces, 1.6), *level_panel(site, times[0], times[-1])]
    divider = (times[n_train], tr("Test part begins")) if n_train < len(times) else None
    return [Chart(tr("{point}: readings and cleaning", point=point.label), panels, divider=divider)]


def search_charts(result: PointResult) -> list[Chart]:
    searches = {name: model.search for name, model in result.models.items() if model.search}
    return convergence_charts(result.label, result.unit, searches)


def convergence_charts(label: str, unit: str, searches: dict[str, Search]) -> list[Chart]:
    panels = []
    for name, search in searches.items():
        steps, colour = np.arange(len(search.errors), dtype=float), palette.MODEL_COLOURS[name]
        trace = Trace(model_label(name), steps, np.array(search.errors), colour, "readings")
        panels.append(Plot(with_unit(tr("Best RMSE"), unit), [trace], 1.4, tr("Iteration")))
    title = tr("{point}: convergence of the search", point=label)
    note = tr("Sparrow search is judged on validation readings, a particle swarm on training readings.")
    return [Chart(title, panels, side_by_side=True, note=note)] if panels else []


def fit_charts(point: Point, result: PointResult, only: Mode | None = None, model: str = "") -> list[Chart]:
    """For each mode: one model, by default the trusted one, over the whole record, with its residuals."""
    charts = []
    for mode in [only] if only else modes_of(result):
        name, times = model or trusted(result, mode), result.times
        curve, colour = result.models[name].curves[mode], palette.MODEL_COLOURS[name]
        traces = [
            observed_trace(times, result.observed),
            Trace(model_label(name), times, curve.predicted, colour),
            Trace(tr("95 % band"), times, curve.lower, colour, "band", curve.upper),
            outside_trace(times, curve.predicted, result.outside),
        ]
        errors = [Trace("", times, residuals(result, name, mode), colour, "dots")]
        panels = [
            Plot(axis_label(point), traces, 1.7),
            Plot(with_unit(tr("Residual"), result.unit), errors, 0.75, rules=_ZERO),
        ]
        if model and curve.contribution is not None:
            added = [Trace("", times, curve.contribution, colour)]
            panels.append(Plot(with_unit(tr("Network adds"), result.unit), added, 0.75, rules=_ZERO))
        title = tr("{point}: fit and prediction ({mode})", point=result.label, mode=tr(MODE_LABELS[mode]).lower())
        charts.append(Chart(title, panels, divider=_split(result)))
    return charts


def comparison_charts(point: Point, result: PointResult) -> list[Chart]:
    """Every model over the test part, a panel to a mode."""
    test, panels = slice(result.n_train, None), []
    for mode in modes_of(result):
        traces = [observed_trace(result.times[test], result.observed[test])]
        for name, model in sorted(result.models.items(), key=lambda item: item[0] == result.best):  # trusted on top
            if mode in model.curves:
                predicted, colour = model.curves[mode].predicted[test], palette.MODEL_COLOURS[name]
                style: Style = "dashed" if name in ("hst", "last-value") else "line"
                traces.append(Trace(model_label(name), result.times[test], predicted, colour, style))
        panels.append(Plot(f"{tr(MODE_LABELS[mode])}\n{axis_label(point)}", traces, 1.4))
    return [Chart(tr("{point}: the models on the test part", point=result.label), panels)] if panels else []


def residual_charts(result: PointResult, only: Mode | None = None, model: str = "") -> list[Chart]:
    """Of the test part, by default in the first mode: long-range on a dam."""
    for mode in [only] if only else modes_of(result):
        name = model or trusted(result, mode)
        errors, colour = residuals(result, name, mode)[result.n_train :], palette.MODEL_COLOURS[name]
        (counts, edges), (correlation, chance) = histogram(errors), autocorrelation(errors)
        if len(correlation):
            lags = np.arange(0.5, len(correlation) + 1, dtype=np.float64)
            rules = tuple(GuideLine(sign * chance, palette.INK, tr("Within chance (95 %)")) for sign in (1, -1))
            panels = [
                Plot(
                    tr("Readings"),
                    [Trace(model_label(name), edges, counts, colour, "bars")],
                    1.3,
                    with_unit(tr("Residual"), result.unit),
                ),
                Plot(
                    tr("Autocorrelation"),
                    [Trace("", lags, correlation, colour, "bars")],
                    1.3,
                    tr("Lag (readings)"),
                    rules,
                ),
            ]
            title = tr(
                "{point}: residuals of the test part ({mode})", point=result.label, mode=tr(MODE_LABELS[mode]).lower()
            )
            return [Chart(title, panels, side_by_side=True)]
    return []


def component_charts(site: Site, result: PointResult) -> list[Chart]:
    found, times = result.explanation, result.times
    if found is None:
        return []
    panels = []
    for part, estimate in found.parts.items():
        traces = _estimate("", times, estimate, palette.PART_COLOURS[part])
        if part == "ageing":
            traces.append(
                Trace(tr("Readings less the reversible components"), times, found.corrected, palette.INK, "dots")
            )
        panels.append(Plot(with_unit(tr(PART_LABELS[part]), result.unit), traces, 1.2 if part == "ageing" else 0.85))
    note = tr("Structural model, fitted on the training part. Shading shows 95 % intervals.")
    level_unit = next((load.unit for load in site.loads_of(Role.LEVEL)), "")
    responses = [
        Plot(
            with_unit(tr(PART_LABELS[part]), result.unit),
            _estimate("", x, estimate, palette.PART_COLOURS[part]),
            1.3,
            label,
        )
        for part, x, estimate, label in (
            ("water", found.levels, found.level_response, with_unit(tr("Steady reservoir level"), level_unit)),
            ("temperature", found.days_of_year, found.season_response, tr("Day of the year")),
        )
        if len(x)
    ]
    charts = [Chart(tr("{point}: components", point=result.label), panels, divider=_split(result), note=note)]
    title = tr("{point}: response to level and season", point=result.label)
    return [*charts, Chart(title, responses, side_by_side=True)] if responses else charts
