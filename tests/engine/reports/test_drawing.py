"""No label of a figure is clipped or overlaps another."""

from itertools import combinations

import matplotlib
import numpy as np
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg

from crestline.reports import drawing
from crestline.reports.chart import Chart, Panel, Trace


def label_boxes(figure):
    yield from (artist.get_window_extent() for artist in (*figure.texts, *figure.legends))
    for axis in (axis for axes in figure.axes for axis in (axes.xaxis, axes.yaxis)):
        low, high = sorted(axis.get_view_interval())
        ticks = [tick.label1 for tick in axis.get_major_ticks() if low <= tick.get_loc() <= high]
        yield from (text.get_window_extent() for text in (axis.label, *ticks) if text.get_visible() and text.get_text())


@pytest.mark.parametrize("seed", range(16))
def test_labels_fit(seed):
    random = np.random.default_rng(seed)
    days, size, across = np.geomspace(0.1, 20_000, 16)[seed], 10.0 ** random.integers(-4, 6), seed % 4 == 3
    x = np.datetime64("2020-01-27", "s") + np.linspace(0, 86400 * days, 50).astype(int)
    x = np.linspace(0, size, 50) if across else x
    names = [
        str(random.choice(["EX-", "左岸坝肩测点", "Wide Name "])) * random.integers(1, 7) + str(i) for i in range(6)
    ]
    traces = [Trace(name, x, size * random.standard_normal(50) + 100 * (seed % 2), "#000000") for name in names]
    panels = [Panel("Temperature and season (mm)", traces, height, "Level (m)" * across) for height in (1.4, 0.85)]
    chart = Chart("A long title, " * 12, panels, side_by_side=across, note="假定库水位保持不变。" * 12)
    with matplotlib.rc_context(drawing._style()):
        figure = drawing._figure(chart, titled=True)
        figure.set_dpi(120)
        FigureCanvasAgg(figure).draw()
        boxes = list(label_boxes(figure))
    assert len(boxes) > 10
    assert all(figure.bbox.contains(*box.min) and figure.bbox.contains(*box.max) for box in boxes)
    assert not any(a.overlaps(b) for a, b in combinations(boxes, 2))
