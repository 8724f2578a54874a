"""A pit's morning in the real window, on the synthetic demo."""

from datetime import timedelta

import docx
from PySide6.QtCore import Qt

from crestline.site import Service, Topic
from crestline_gui.dialogs.round_entry import ENTRY


def test_a_round_becomes_an_issued_report_in_six_clicks(pit, tmp_path):
    point = pit.state.site.points[0]
    day = point.readings.times[-1].item() + timedelta(1)
    (tmp_path / "round.csv").write_text(f"Date,{point.name} (mm)\n{day:%Y-%m-%d},{point.readings.values[-1]}")
    pit.do("routine")  # click 1
    routine = pit.dialog
    pit.picks(tmp_path / "round.csv")
    pit.click("From a workbook…", routine)  # 2, and 3 for the file
    pit.click("Add", pit.dialog)  # 4
    assert f"{day:%Y-%m-%d}. Instruments read: 1" in routine.outcome.text()
    pit.type(routine.notes[Topic.WEATHER], "Drizzle")
    pit.picks(tmp_path / "daily.docx")
    pit.click("Issue the daily report…", routine)  # 5, and 6 to save
    pit.dismiss()
    (issued,) = pit.state.project.issues
    assert (issued.kind, issued.end) == ("daily", day.date())
    assert "Drizzle" in docx.Document(tmp_path / "daily.docx").element.xml
    routine.reject()


def test_the_grid_takes_a_slash_and_delete_clears_a_cell(pit, qtbot):
    before = pit.state.site.points
    pit.do("type")
    table = pit.dialog.table
    table.source.setData(table.source.index(1, ENTRY), "/destroyed")  # under the depth dug
    table.source.setData(table.source.index(2, ENTRY), "99")
    pit.wait()
    table.setCurrentIndex(table.source.index(2, ENTRY))
    qtbot.keyClick(table, Qt.Key.Key_Delete)
    pit.click("Add readings", pit.dialog)
    after = pit.state.site.points
    assert [change.state for change in after[0].service] == [Service.DESTROYED]
    assert [len(point.readings) for point in after] == [len(point.readings) for point in before]


def test_a_planned_stage_is_entered_and_then_confirmed(pit):
    panel = pit.panel("stages")
    pit.type(panel.day, "2024-07-05")
    pit.type(panel.dug, "19.5")
    panel.planned.setChecked(True)
    pit.click("Add")
    assert (pit.state.site.stages[-1].depth, pit.state.site.stages[-1].is_planned) == (19.5, True)
    panel.table.selectRow(len(pit.state.site.stages) - 1)
    pit.click("Done as planned")
    assert not pit.state.site.stages[-1].is_planned
