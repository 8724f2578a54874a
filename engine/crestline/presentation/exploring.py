"""A regression and a correlation, as figures and tables."""

from typing import TYPE_CHECKING

import numpy as np

from crestline.evaluation.results import PART_LABELS
from crestline.i18n import tr
from crestline.presentation import palette
from crestline.presentation.chart import Chart, GuideLine, Plot, Trace
from crestline.presentation.formats import axis_label, fixed, percent, precise, sentences, span, with_unit
from crestline.presentation.run_tables import equation_legend, equation_text
from crestline.presentation.site_charts import observed_trace
from crestline.presentation.table import Row, Table, columns
from crestline.site import Point, Series
from crestline.statistics.correlation import Correlation

if TYPE_CHECKING:
    from crestline.evaluation.regression import StatisticalModel


def regression_chart(point: Point, model: "StatisticalModel") -> Chart:
    times = model.times
    fit = [observed_trace(times, model.observed), Trace(tr("Stepwise regression"), times, model.fitted, palette.INDIGO)]
    parts = [
        Trace(tr(PART_LABELS[part]), times, values - values.mean(), palette.PART_COLOURS[part])
        for part, values in model.parts.items()
    ]
    residuals = Trace("", times, model.observed - model.fitted, palette.INDIGO, "dots")
    plots = [
        Plot(axis_label(point), fit, height=1.5),
        Plot(with_unit(tr("Components"), point.unit), parts, height=1.1),
        Plot(with_unit(tr("Residual"), point.unit), [residuals], height=0.7, rules=(GuideLine(0, palette.MUTED),)),
    ]
    return Chart(tr("{point}: stepwise regression", point=point.label), plots)


def regression_text(model: "StatisticalModel") -> str:
    texts = [equation_legend(model.equation)]
    if any(term[:2] in ("h(", "T(", "P(", "Hd") for term in model.equation.terms):
        texts.append(
            tr(
                "h(a–b), T(a–b) and P(a–b) are the means of h, temperature and rain from a to b days before; "
                "Hd is the tailwater."
            )
        )
    texts.append(tr("It is fitted to {n} readings, and tested on none.", n=len(model.times)))
    return f"{equation_text(model.equation)}\n{sentences(texts)}"


def share_table(point: Point, model: "StatisticalModel") -> Table:
    rows: list[Row] = [
        (tr(PART_LABELS[part]), precise(size, least=2), percent(model.shares[part]))
        for part, size in model.ranges.items()
    ]
    heads = columns(part=tr("Component"), range=with_unit(tr("Range"), point.unit), share=tr("Share (%)"))
    period = span(*(time.date() for time in model.year))
    return Table(tr("Shares of the yearly range, {period}", period=period), heads, rows)


def correlation_chart(point: Point, other: Series, related: Correlation) -> Chart:
    """The latest twelve months stand out, so that a shift of the whole loop shows."""
    x = related.x
    y = related.y
    recent = related.times > related.times[-1] - np.timedelta64(365, "D")
    ends = np.array([x.min(), x.max()])
    pairs = [
        Trace(tr("Earlier"), x[~recent], y[~recent], palette.GREY, "dots"),
        Trace(tr("Latest twelve months"), x[recent], y[recent], palette.BLUE, "dots"),
        Trace(tr("Latest reading"), x[-1:], y[-1:], palette.VERMILION, "crosses"),
        Trace(tr("Fitted line"), ends, related.intercept + related.slope * ends, palette.INK),
    ]
    lags = np.arange(len(related.r_by_lag), dtype=float)
    by_lag = [
        Trace("", lags, related.r_by_lag, palette.BLUE),
        Trace("", lags[[related.lag]], related.r_by_lag[[related.lag]], palette.VERMILION, "rings"),
    ]
    note = tr(
        "r = {r} at a lag of {lag} days, from {n} readings. The line is y = {slope}·x {sign} {intercept}.",
        r=fixed(related.r, digits=3),
        lag=related.lag,
        n=len(y),
        slope=f"{related.slope:.4g}",
        sign="−" if related.intercept < 0 else "+",
        intercept=f"{abs(related.intercept):.5g}",
    )
    plots = [
        Plot(axis_label(point), pairs, x_label=with_unit(other.label, other.unit)),
        Plot("r", by_lag, x_label=tr("Lag (days)")),
    ]
    return Chart(
        tr("{point} against {other}", point=point.label, other=other.label), plots, side_by_side=True, note=note
    )
