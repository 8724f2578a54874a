"""The engineer's day: the site, its readings, its instruments, analysis and scenarios."""

import numpy as np
import openpyxl
import pytest
from PIL import Image
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtWidgets import QApplication, QLineEdit

from crestline import synthetic
from crestline.monitoring.results import Handling, Status
from crestline.project import edits, rounds
from crestline.site import Role


def marks(panel):
    return {trace.label: trace for trace in panel.picture.chart.panels[0].traces}


def pixel(view, x, y):
    return view.canvas.mapFromScene(view.items[0].vb.mapViewToScene(QPointF(x, y)))


def cell(table, row, key):
    return table.source.index(row, [head.key for head in table.source.table.columns].index(key))


def test_the_worst_event_is_on_screen_with_its_place_and_plot_on_opening(dam, qtbot):
    panel = dam.window.panels["site"]
    planted = synthetic.dam(faults=True)
    events = dam.state.project.overview.events
    assert panel.isVisible() and not dam.state.unsaved
    assert panel.finding.chart.chart.title == f"Event E1: {dam.state.point.label}"
    faulty = [dam.state.site.point(name) for name in (planted.drifting, planted.stepped)]
    assert sorted(marks(panel)["Alarm"].x) == sorted(point.chainage for point in faulty)
    assert {"E1", "E2"} <= {name.text for name in panel.picture.chart.panels[0].labels}
    panel.list.setCurrentRow(1)
    assert dam.state.selected == events[1].point_ids[:1]
    assert str(events[1].actions[0]) in panel.finding.details.text()

    index, sound = next(pair for pair in enumerate(dam.state.site.points) if pair[1] not in faulty)
    at = pixel(panel.picture, panel.picture.places.x[index], panel.picture.places.y[index])
    qtbot.mouseClick(panel.picture.canvas.viewport(), Qt.MouseButton.LeftButton, pos=at)
    assert panel.finding.heading.text() == f"{sound.label}: Normal"
    panel.slider.setValue(0)
    assert str(min(point.readings.times[0] for point in dam.state.site.points))[:10] in panel.picture.chart.note


def test_a_point_is_dragged_onto_the_users_drawing(dam, qtbot, tmp_path):
    Image.new("RGB", (400, 150), "white").save(tmp_path / "plan.jpg")
    panel = dam.window.panels["site"]
    overview = dam.state.project.overview
    dam.picks(tmp_path / "plan.jpg")
    panel.choose_drawing.trigger()
    dam.wait()
    view = panel.picture
    viewport = view.canvas.viewport()
    start = pixel(view, view.places.x[0], view.places.y[0])
    end = pixel(view, 0.25, 0.75)
    qtbot.mousePress(viewport, Qt.MouseButton.LeftButton, pos=start)
    for at in (start + QPoint(0, -30), end):
        qtbot.wait(30)  # pyqtgraph passes over moves that come faster
        qtbot.mouseMove(viewport, at)
    qtbot.mouseRelease(viewport, Qt.MouseButton.LeftButton, pos=end)
    dam.wait()
    assert dam.state.site.drawing.places == {dam.state.site.points[0].id: pytest.approx((0.25, 0.75), abs=0.02)}
    assert dam.state.project.overview is overview


def test_three_points_are_overlaid_with_the_level_and_copied(dam, tmp_path):
    points = dam.state.site.points[:3]
    dam.state.select(tuple(point.id for point in points))
    panel = dam.panel("readings")
    dam.type(panel.start, "2022-01-01")
    top, below = panel.chart.chart.panels
    for trace, point in zip(top.traces, points, strict=True):
        assert np.array_equal(trace.y, point.readings.values[point.readings.times >= np.datetime64("2022")])
    assert below.traces[0].y[-1] == dam.state.site.loads_of(Role.LEVEL)[0].readings.values[-1]
    commands = panel.chart.share.commands
    commands["copy"].trigger()
    assert QApplication.clipboard().image().width() == 2 * panel.chart.width()
    dam.picks(tmp_path / "plot.png")
    commands["save"].trigger()
    colours = {f"#{r:02X}{g:02X}{b:02X}" for _, (r, g, b, *_) in Image.open(tmp_path / "plot.png").getcolors(10**6)}
    assert {trace.colour for trace in top.traces} <= colours
    commands["numbers"].trigger()
    heads, *rows = (line.split("\t") for line in QApplication.clipboard().text().splitlines())
    assert heads[1:4] == [point.label for point in points]
    assert [float(row[1]) for row in rows if row[1]] == top.traces[0].y.tolist()


def test_a_typo_is_corrected_in_place_and_its_alarm_closes(dam):
    state = dam.state
    point = state.site.point(state.project.overview.assessments[-1].point_id)
    time = point.readings.times[-1].item()
    right = point.readings.values[-1]
    state.select((point.id,))
    state.edit(lambda site: rounds.enter(site, time, {point.id: right + 100}))
    assert "Not checked" in dam.window.panels["site"].summary.stale.text() and state.overview.events
    dam.wait()
    assert state.overview.counts[Status.ALARM] == 3 and state.selected == (point.id,)
    table = dam.panel("readings").table
    table.source.setData(cell(table, 0, point.id), str(right))
    dam.click("Correct", dam.dialog)
    assert "reason" in dam.dialog.problem.text()
    dam.type(dam.dialog.findChild(QLineEdit), "a digit too many")
    dam.click("Correct", dam.dialog)
    assert state.point.readings.values[-1] == right + 100 and state.overview.counts[Status.ALARM] == 2
    assert [one.handling for one in state.project.episodes if one.point_id == point.id] == [Handling.CLOSED]


def test_a_difference_is_defined_and_checked(dam):
    first, second = dam.state.site.points[:2]
    dam.state.select((first.id, second.id))
    dam.panel("register")
    dam.click("New derived point…")
    dam.type(dam.dialog.name, "Gap")
    dam.click("Add", dam.dialog)
    assert dam.state.point.readings.values[-1] == pytest.approx(first.readings.values[-1] - second.readings.values[-1])
    (assessment,) = (one for one in dam.state.project.overview.assessments if one.label == "Gap")
    assert assessment.status != Status.NOT_ASSESSED


def test_the_register_fills_a_selection_and_pastes_by_name(pit):
    table = pit.panel("register").table
    names = [series.label for series in table.series]
    assert names[0] == "Excavation depth"
    table.select_rows({1, 2, 3})
    table.source.setData(cell(table, 1, "unit"), "cm")
    pit.wait()
    assert [point.unit for point in pit.state.site.points[:4]] == ["cm", "cm", "cm", "mm"]
    QApplication.clipboard().setText(f"Point\tElevation (m)\tState\n{names[5]}\t12.5\tblocked\n{names[3]}\t7\t在测\n")
    table.paste()
    pit.wait()
    assert [pit.state.site.point(names[row]).elevation for row in (3, 5)] == [7, 12.5]
    assert cell(table, 5, "state").data() == "Blocked"
    site = pit.state.site
    QApplication.clipboard().setText(f"{names[0]}\t1\nNo such\t2\n")
    table.paste()
    assert "No such" in pit.dismiss() and pit.state.site is site


def test_the_diary_shows_on_the_plots(dam):
    panel = dam.panel("diary")
    dam.type(panel.day, "2022-05-01")
    dam.type(panel.text, "{0} <b>drains</b>")
    dam.click("Add")
    assert [mark.text for mark in dam.panel("readings").chart.chart.marks] == ["{0} <b>drains</b>"]


def test_the_engineer_chooses_the_factors_of_a_regression(dam):
    panel = dam.panel("regression")
    assert "sin" in panel.equation.text() or "cos" in panel.equation.text() or "T(" in panel.equation.text()
    for name in ("season", "temperature", "ageing"):
        panel.boxes[name].click()
    dam.wait()
    assert [(part, share) for part, _, share in panel.shares.source.table.rows] == [("Water", 100)]
    assert dam.panel("correlation").chart.chart.note.startswith("r = ")
    assert dam.panel("components").chart.chart.panels[0].traces[0].x[-1] == dam.state.point.readings.times[-1]


def test_a_flood_is_kept_exported_with_its_peak_and_renewed_after_an_edit(dam, tmp_path):
    state = dam.state
    panel = dam.panel("forecast")
    last = state.point.readings.times[-1].astype("datetime64[D]")
    dam.type(panel.form.editors["name"].widget, "Flood")
    dam.type(panel.form.editors["days"].widget, "60")
    panel.form.editors["model"].widget.setCurrentText("HST regression")
    panel.form.editors["loads"].widget.setCurrentText("A level scenario")
    panel.levels.setPlainText(f"{last + 20} 152\n{last + 50} 128")
    dam.click("Forecast the selected points")
    (forecast,) = state.project.forecasts
    assert [kept.name for kept in state.project.scenarios] == ["Flood"]
    assert max(panel.chart.chart.panels[1].traces[1].y) == pytest.approx(152)
    dam.picks(tmp_path / "flood.xlsx")
    dam.do("forecasts")
    dam.dismiss()
    book = openpyxl.load_workbook(tmp_path / "flood.xlsx")
    peaks = dict(zip(*list(book["Forecast peaks"].values)[:2], strict=True))
    assert peaks["Peak"] == pytest.approx(forecast.predicted.max(), abs=0.01) and peaks["Peak"] > peaks["At the end"]
    assert "Reservoir level" in next(book["Forecast"].values)

    time = state.point.readings.times[5].item()
    state.edit(lambda site: edits.exclude(site, state.point.id, time, time, "fog"))
    assert "Out of date" in panel.stale.text() and panel.chart.chart and not panel.export.isEnabled()
    dam.wait()
    (renewed,) = state.project.forecasts
    assert len(renewed.history) == len(forecast.history) - 1 and not panel.stale.text()
