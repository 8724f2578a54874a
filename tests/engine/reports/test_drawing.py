"""No label of a figure is clipped or overlaps another."""

from itertools import combinations

import matplotlib
import numpy as np
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg

from crestline.presentation.chart import Chart, Plot, Trace
from crestline.reports import drawing


def label_boxes(figure):
    yield from (artist.get_window_extent() for artist in (*figure.texts, *figure.legends))
    yield from (text.get_window_extent() for axes in figure.axes for text in axes.texts)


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
    panels = [Plot("Temperature and season (mm)", traces, height, "Level (m)" * across) for height in (1.4, 0.85)]
    chart = Chart("A long title, " * 12, panels, side_by_side=across, note="假定库水位保持不变。" * 12)
    with matplotlib.rc_context(drawing._style()):
        figure = drawing._figure(chart, titled=True)
        figure.set_dpi(120)
        FigureCanvasAgg(figure).draw()
        boxes = list(label_boxes(figure))
    assert len(boxes) > 10
    assert all(figure.bbox.contains(*box.min) and figure.bbox.contains(*box.max) for box in boxes)
    assert not any(a.overlaps(b) for a, b in combinations(boxes, 2))


@pytest.mark.parametrize("size", [1e-7, 0.03, 40, 3e7])
def test_the_numbers_on_an_axis_are_the_values_at_which_they_stand(size):
    x = np.linspace(0, size, 9)
    chart = Chart("", [Plot("y", [Trace("", x, -x, "#000000")], x_label="x")])
    with matplotlib.rc_context(drawing._style()):
        numbers = [text for text in drawing._figure(chart, titled=False).axes[0].texts if text.get_text() != "x"]
    assert len(numbers) >= 6
    for text in numbers:
        assert float(text.get_text().replace("\u2212", "-")) == pytest.approx(sum(text.get_position()), abs=size * 1e-9)


def test_a_dense_line_breaks_at_a_long_gap_and_keeps_every_reading():
    days = np.r_[0:80, 150, 220:300]
    trace = Trace("", np.datetime64("2020-01-01", "s") + 86400 * days, days.astype(float), "#000000", "readings")
    with matplotlib.rc_context(drawing._style()):
        line = drawing._figure(Chart("", [Plot("y", [trace])]), titled=False).axes[0].lines[0]
    drawn = line.get_ydata()
    np.testing.assert_array_equal(drawn, np.r_[0:80, np.nan, 150, np.nan, 220:300])
    assert set(drawn[line.get_markevery()]) == {79, 150, 220}
