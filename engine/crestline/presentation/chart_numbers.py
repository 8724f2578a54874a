"""The numbers behind a figure, as a table for a spreadsheet."""

from itertools import zip_longest

import numpy as np

from crestline.arrays import Floats
from crestline.i18n import tr
from crestline.presentation.chart import Chart, Plot, Trace
from crestline.presentation.formats import Cell
from crestline.presentation.table import Column, Table

SIGNIFICANT = 10  # digits


def _cells(values: Floats) -> list[Cell]:
    return [float(f"{value:.{SIGNIFICANT}g}") if np.isfinite(value) else None for value in values.tolist()]


def _values(plot: Plot, trace: Trace) -> dict[str, list[Cell]]:
    """By heading. A band has two columns."""
    name = trace.label or plot.y_label.replace("\n", ", ")
    if trace.upper is None:
        return {name: _cells(trace.y)}
    return {f"{name} −": _cells(trace.y), f"{name} +": _cells(trace.upper)}


def chart_table(chart: Chart) -> Table:
    """Dated traces share one column of dates. Each of the others has its own column of x."""
    traces = [(plot, trace) for plot in chart.panels for trace in plot.traces if len(trace.y)]
    dated = [trace.x for _, trace in traces if trace.x.dtype.kind == "M"]
    times = np.unique(np.concatenate(dated)).tolist() if dated else []
    named: list[tuple[str, list[Cell]]] = [(tr("Date"), times)] if dated else []
    for plot, trace in traces:
        if trace.x.dtype.kind == "M":
            for name, cells in _values(plot, trace).items():
                by_time = dict(zip(trace.x.tolist(), cells, strict=False))
                named.append((name, [by_time.get(time) for time in times]))
        else:
            named += [(plot.x_label, _cells(trace.x.astype(float))), *_values(plot, trace).items()]
    heads = tuple(Column(str(place), name) for place, (name, _) in enumerate(named))
    return Table(chart.title, heads, list(zip_longest(*(cells for _, cells in named))))
