"""Native Excel charts on one worksheet, and their numbers on another."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from crestline.arrays import Floats, outline_rows
from crestline.i18n import tr
from crestline.presentation.chart import Chart, Plot, Trace
from crestline.presentation.formats import printable
from crestline.presentation.palette import BORDER, MUTED
from crestline.reports.writers.workbook import Book, safe_text

MOST_CHARTS = 100
_MOST_DRAWN = 4000  # values of one curve; several to each pixel of a chart
_CHART_ROWS = 18  # that a chart and its note take
_ROW_PIXELS = 20
_CHARTS_PER_PAGE = 3
_EPOCH = np.datetime64("1899-12-30")  # Excel's day 0
# The columns of the numbers, after the chart's title.
_LABEL_COLUMN = 1
_X_COLUMN = 2
_Y_COLUMN = 3


def _curves(plot: Plot) -> Iterator[tuple[Trace, Floats]]:
    """Each with its values. A band gives two, and a guide line one if it has a label."""
    for trace in plot.traces:
        if trace.style != "bars" and np.isfinite(trace.y).any():
            yield trace, trace.y
            if trace.upper is not None:
                yield trace, trace.upper
    x = plot.traces[0].x
    for guide in plot.rules:
        if guide.label and len(x):
            line = Trace(guide.label, x[[0, -1]], np.full(2, guide.value), guide.colour, "dashed")
            yield line, line.y


def _curve_look(trace: Trace) -> dict[str, Any]:
    paint = {"color": trace.colour}
    if trace.style in ("dots", "crosses", "rings"):
        return {"line": {"none": True}, "marker": {"type": "circle", "size": 2, "fill": paint, "border": paint}}
    stroke: dict[str, Any] = (
        {"width": 0.5, "dash_type": "dash"} if trace.style in ("band", "dashed") else {"width": 1.25}
    )
    return {"line": paint | stroke, "marker": {"type": "none"}}


def _literal(text: str) -> str:
    """XlsxWriter takes a title shaped like Sheet!A1 for a reference."""
    return printable(text).replace("!", "！")


def _axis(label: str) -> dict[str, Any]:
    return {"name": _literal(label), "name_font": {"size": 9, "bold": False}, "label_position": "low"}


def _x_axis(plot: Plot) -> dict[str, Any]:
    axis = _axis(plot.x_label)
    if plot.downward:
        axis["label_position"] = "high"
    if not plot.x_label:
        times = np.concatenate([trace.x for trace, _ in _curves(plot)]).astype("datetime64[D]")
        days = (times - _EPOCH).astype(int)
        axis |= {"num_format": "yyyy-mm-dd", "min": int(days.min()), "max": int(days.max()) + 1}
    return axis


def _y_axis(plot: Plot) -> dict[str, Any]:
    grid = {"visible": True, "line": {"color": BORDER, "width": 0.5}}
    return _axis(plot.y_label) | {"reverse": plot.downward, "major_gridlines": grid, "num_format": "General"}


def _native_chart(book: Book, numbers: Any, row: int, title: str, plot: Plot) -> Any:
    """A chart of one plot, whose values go into the worksheet `numbers` from `row` on."""
    native = book.file.add_chart({"type": "scatter", "subtype": "straight"})
    not_in_legend = []
    for index, (trace, y) in enumerate(_curves(plot)):
        label = trace.label or plot.y_label
        first = row
        drawn = outline_rows(y, _MOST_DRAWN)
        for values in zip(trace.x[drawn].tolist(), y[drawn].tolist(), strict=True):
            book.append(numbers, row, (title, label, *values))
            row += 1
        source = {
            "name": [numbers.name, first, _LABEL_COLUMN],  # from a cell, because a name such as =A1 would be a formula
            "name_data": [safe_text(label)],
            "categories": [numbers.name, first, _X_COLUMN, row - 1, _X_COLUMN],
            "values": [numbers.name, first, _Y_COLUMN, row - 1, _Y_COLUMN],
        }
        native.add_series(source | _curve_look(trace))
        if y is trace.upper:
            not_in_legend.append(index)
    native.set_x_axis(_x_axis(plot))
    native.set_y_axis(_y_axis(plot))
    native.set_title({"name": _literal(title), "name_font": {"size": 11}})
    native.set_legend({"position": "bottom", "delete_series": not_in_legend})
    native.set_size({"width": 900, "height": _ROW_PIXELS * (_CHART_ROWS - 1)})
    return native


def add_charts(book: Book, charts: list[Chart], most_rows: int) -> None:
    """Of plots that are stacked, only the first is drawn."""
    plots = []
    for chart in charts:
        wanted = chart.panels if chart.side_by_side else chart.panels[:1]
        plots += [(chart, plot) for plot in wanted if any(_curves(plot))]
    if not plots:
        return
    page = book.blank_page(tr("Charts"))
    page.set_portrait()
    sample = ("x" * 40, "x" * 24, "x" * 16, "x" * 9)  # sets the widths of the columns
    numbers = book.start(tr("Chart data"), (tr("Chart"), tr("Curve"), "x", "y"), [sample])
    row = 1
    for index, (chart, plot) in enumerate(plots):
        top = index * _CHART_ROWS
        n_values = sum(len(outline_rows(y, _MOST_DRAWN)) for _, y in _curves(plot))
        if index == MOST_CHARTS or row + n_values > most_rows:
            book.put(page, top + 1, (tr("The report lists {count} more.", count=len(plots) - index),))
            break
        page.insert_chart(top, 0, _native_chart(book, numbers, row, chart.title, plot))
        row += n_values
        book.put(page, top + _CHART_ROWS - 1, (chart.note,), font_color=MUTED)
    page_rows = _CHARTS_PER_PAGE * _CHART_ROWS
    all_rows = min(len(plots), MOST_CHARTS) * _CHART_ROWS
    page.set_h_pagebreaks(list(range(page_rows, all_rows, page_rows)))
