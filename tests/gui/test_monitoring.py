import numpy as np
from PySide6.QtWidgets import QLineEdit

from crestline import synthetic
from crestline.monitoring.results import Status
from crestline.project.contents import Project


def test_the_planted_faults_are_found_and_an_alarm_is_acknowledged(dam):
    panel = dam.panel("overview")
    planted = synthetic.dam(faults=True)
    table = panel.table.source.table
    assert set(table.cells("point")[:2]) == {planted.drifting, planted.stepped}
    assert table.cells("status").count(Status.ALARM) == 2
    assert not panel.table.horizontalScrollBar().maximum()
    panel.table.selectRow(5)
    assert dam.state.point.label == table.cells("point")[5]
    assert panel.finding.chart.chart.title.startswith(dam.state.point.label)
    panel.group.setCurrentIndex(1)
    dam.wait()
    assert 0 < panel.table.source.rowCount() < len(dam.state.site.points)

    dam.panel("alarms")
    dam.click("Select unacknowledged")
    dam.click("Acknowledge…")
    name, note = dam.dialog.findChildren(QLineEdit)
    dam.type(note, "inspected")
    dam.click("Sign", dam.dialog)
    assert "name" in dam.dialog.problem.text()
    dam.type(name, "Duty engineer")
    dam.click("Sign", dam.dialog)
    signed = [(episode.handling, episode.signatures[0].note) for episode in dam.state.project.episodes]
    assert signed == [("acknowledged", "inspected")] * 2
    assert dam.state.project.overview.counts[Status.ALARM] == 2
    assert "days old" in panel.summary.banner.text()

    plots = dam.panel("plots")
    for tab in range(plots.tabs.count()):
        plots.tabs.setCurrentIndex(tab)
        dam.wait()
    assert len(plots.map.residuals.labels) == plots.period.source.rowCount() == len(dam.state.site.points)
    line = plots.line.value
    latest = plots.profile.chart.panels[0].traces[-1]
    assert latest.x.tolist() == [point.chainage for point in line.points]
    assert latest.y.tolist() == [point.readings.values[-1] for point in line.points]


def test_a_point_is_given_its_own_reference_period(dam):
    point = dam.state.point
    dam.click("Options…")
    dam.type(dam.dialog.own.editors["start"].widget, "2021-03-01")
    dam.click("Check site", dam.dialog)
    starts = {
        one.point_id: one.trace.times[one.trace.first_reference] for one in dam.state.project.overview.assessments
    }
    assert str(starts.pop(point.id)).startswith("2021-03") and max(starts.values()) < np.datetime64("2020")


def test_a_pit_is_not_assessed_until_limits_are_typed(pit):
    assert Status.NORMAL in pit.state.project.overview.counts  # by the demo's own limits
    pit.state.open(Project(site=pit.state.site))
    pit.wait()
    assert set(pit.state.project.overview.counts) == {Status.NOT_ASSESSED}
    pit.click("Limits…")
    pit.type(pit.dialog.findChildren(QLineEdit)[0], "20")
    pit.click("Check site", pit.dialog)
    over = {point.id for point in pit.state.site.points if abs(point.readings.values[-1]) >= 20}
    assert over
    assert {one.point_id for one in pit.state.project.overview.assessments if one.status == Status.ALARM} == over


def test_a_borehole_is_drawn_by_depth_on_the_ticked_days(pit):
    point = next(point for point in pit.state.site.points if point.depth)
    pit.state.select((point.id,))
    (panel,) = pit.panel("plots").profile.chart.panels
    borehole = [p for p in pit.state.site.points if p.group == point.group]
    assert panel.downward
    assert panel.traces[-1].x.tolist() == [p.readings.values[-1] for p in borehole]


def test_a_typed_level_scenario_moves_the_forecast(dam):
    panel, ends = dam.panel("forecast"), []
    panel.form.editors["loads"].widget.setCurrentText("A level scenario")
    day = dam.state.point.readings.times[-1].astype("datetime64[D]") + np.timedelta64(30, "D")
    for level in (128, 149):
        panel.levels.setPlainText(f"{day} {level}")
        dam.click("Forecast the selected points")
        ends.append(dam.state.project.forecasts[0].predicted[-1])
    assert ends[1] > ends[0] + 1
    assert "level scenario" in panel.chart.chart.note
