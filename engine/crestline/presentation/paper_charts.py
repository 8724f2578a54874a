"""The figures of the paper comparison."""

import numpy as np

from crestline.evaluation.results import MODE_LABELS, PointResult
from crestline.i18n import tr
from crestline.presentation import palette
from crestline.presentation.chart import Chart, GuideLine, Plot, Trace
from crestline.presentation.diagnostics import residuals
from crestline.presentation.formats import axis_label, model_label, with_unit
from crestline.presentation.run_tables import modes_of
from crestline.presentation.site_charts import observed_trace
from crestline.site import Point

_OF_DAM_PAPER = ("ssa-lstm", "lstm", "bp")
_OF_PIT_PAPER = ("mpso-bp", "pso-bp", "bp")


def is_comparison(result: PointResult) -> bool:
    return any(model.convergence is not None for model in result.models.values())


def network_charts(point: Point, result: PointResult) -> list[Chart]:
    """A paper's three networks over the whole record, and their residuals."""
    if not is_comparison(result):
        return []
    mode = modes_of(result)[0]
    fits = [observed_trace(result.times, result.observed)]
    errors = []
    for name, colour in zip(_OF_DAM_PAPER if result.explanation else _OF_PIT_PAPER, palette.SERIES, strict=False):
        if name in result.models:
            fits.append(Trace(model_label(name), result.times, result.models[name].curves[mode].predicted, colour))
            errors.append(Trace("", result.times, residuals(result, name, mode), colour))
    plots = [
        Plot(axis_label(point), fits, height=1.8),
        Plot(with_unit(tr("Residual"), result.unit), errors, height=1.2, rules=(GuideLine(0, palette.MUTED),)),
    ]
    title = tr(
        "{point}: the networks over the whole record ({mode})", point=result.label, mode=tr(MODE_LABELS[mode]).lower()
    )
    return [Chart(title, plots, divider=(result.times[result.n_train], tr("Test part begins")))]


def training_charts(result: PointResult) -> list[Chart]:
    """MPSO-BP, PSO-BP and BP on one axis: the median of the repeated runs, between the best and the worst."""
    traces = []
    n_runs = 0
    for name, model in result.models.items():
        if model.convergence is not None:
            n_runs, n_steps = model.convergence.shape
            n_swarmed = len(model.search.errors) if model.search else 0
            steps = np.arange(1.0, n_steps + 1) - n_swarmed
            colour = palette.MODEL_COLOURS[name]
            traces.append(Trace(model_label(name), steps, np.median(model.convergence, 0), colour))
            traces.append(Trace("", steps, model.convergence.min(0), colour, "band", model.convergence.max(0)))
    plot = Plot(with_unit(tr("Training RMSE"), result.unit), traces, x_label=tr("Epoch"))
    note = tr(
        "The swarms' iterations come before epoch 0. A line is the median of {count} runs, and its band spans them.",
        count=n_runs,
    )
    title = tr("{point}: convergence of the BP networks", point=result.label)
    return [Chart(title, [plot], note=note)] if traces else []
