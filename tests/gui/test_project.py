from datetime import datetime, timedelta

from PySide6.QtCore import Qt, QTime
from PySide6.QtWidgets import QApplication, QLineEdit

from crestline.project.store import ProjectFile
from crestline.site import Role
from crestline_gui.widgets.table import TableView


def workbook(path, days=30, changed=None, step=0.0):
    rows = [
        f"2024-03-{d:02},{changed if d == 2 and changed else d / 10 + 0.03 * (d % 3) + step * (d > 14):.2f},{d / 5}"
        for d in range(1, days + 1)
    ]
    path.write_text("\n".join(["date,<b>A</b>,=B", *rows, "2024-03-31,broken,"]), encoding="utf-8")
    return path


def opened(user, path):
    user.answers = ["Foundation pit"]
    user.open(path)
    return user.state.site.points[0]


def lines(dialog):
    return [line for line in dialog.findChildren(QLineEdit) if line.parent() is dialog and type(line) is QLineEdit]


def test_a_skipped_entry_shows_its_cell(user, tmp_path):
    opened(user, workbook(tmp_path / "a.csv"))
    browser = user.panel("data").browser
    browser.doubts.selectRow(browser.doubts.source.rowCount() - 1)
    assert browser.cells.currentIndex().data() == "broken"


def test_an_ambiguous_date_is_asked_about(user, tmp_path):
    (tmp_path / "a.csv").write_text("date,A\n01/02/2024,1\n02/02/2024,2\n03/02/2024,4\n", encoding="utf-8")
    user.answers = ["Cancel"]
    user.open(tmp_path / "a.csv")
    assert "01/02/2024" in user.asked[0]
    assert user.state.opened is None


def test_a_corrected_role_is_saved_in_the_mapping_and_can_be_undone(dam):
    series, point = dam.panel("data").series, dam.state.point
    series.source.setData(series.source.index(series.series.index(point), 1), "Other")
    assert point not in dam.state.site.points
    assert dam.state.project.mapping.roles == {point.id: Role.OTHER}
    dam.do("undo")
    assert point in dam.state.site.points
    assert not dam.state.project.mapping.roles


def test_an_exclusion_needs_a_reason_outdates_the_run_and_is_saved(dam, tmp_path):
    dam.do("train")
    dam.picks(tmp_path / "dam")
    dam.do("save")
    point, panel = dam.state.point, dam.panel("preprocessing")
    panel.chart.clicked.emit(point.readings.times[10], False)
    panel.chart.clicked.emit(point.readings.times[12], True)
    dam.click("Exclude…")
    dam.click("Exclude", dam.dialog)
    assert "reason" in dam.dialog.problem.text()
    dam.type(lines(dam.dialog)[0], "wire stuck")
    dam.click("Exclude", dam.dialog)
    assert dam.state.site.excluded(point).nonzero()[0].tolist() == [10, 11, 12]
    assert "Out of date" in dam.panel("results").stale.text()
    assert ProjectFile(tmp_path / "dam.crestline").load().site.exclusions[0].reason == "wire stuck"
    dam.do("undo")
    assert dam.window.panels["results"].stale.text() == ""
    assert len(dam.state.site.log) == 2


def test_a_project_reopens_where_it_was_left_with_the_same_numbers(dam, tmp_path):
    dam.state.select((dam.state.site.points[-1].id,))
    dam.do("train")
    shown = dam.window.panels["results"].table.source.table.rows
    dam.picks(tmp_path / "dam.crestline")
    dam.answers = ["Save"]
    dam.do("new")
    assert dam.state.opened is None
    dam.click("dam.crestline")
    assert dam.window.panels["results"].table.source.table.rows == shown
    assert dam.window.panels["results"].table.isVisible()


def test_closing_can_be_called_off_and_a_damaged_project_changes_nothing(dam, tmp_path):
    dam.state.set(recipe=dam.state.project.recipe.changed({"seed": 3}))
    project, dam.answers = dam.state.project, ["Cancel", "Discard"]
    assert not dam.window.close()
    (tmp_path / "bad.crestline").write_text("not a project" * 100)
    dam.open(tmp_path / "bad.crestline")
    assert "damaged" in dam.dismiss()
    assert dam.state.project is project


def test_an_update_shows_changed_values_before_taking_them(user, tmp_path):
    opened(user, workbook(tmp_path / "a.csv", 20))
    user.picks(workbook(tmp_path / "b.csv", changed=9))
    user.do("update")
    assert len(user.state.point.readings) == 20
    user.click("Add new readings only", user.dialog)
    assert (len(user.state.point.readings), user.state.point.readings.values[1]) == (30, 0.26)
    user.do("update")
    user.click("Add, and accept the changes", user.dialog)
    assert user.state.point.readings.values[1] == 9
    user.do("update")
    assert "nothing new" in user.dismiss()


def test_an_update_asks_about_another_unit_and_queries_an_implausible_reading(user, tmp_path):
    rows = [f"2024-03-{day:02},{day / 10 + 0.03 * (day % 3):.2f}" for day in range(1, 21)]
    (tmp_path / "a.csv").write_text("\n".join(["date,A (mm)", *rows]))
    (tmp_path / "b.csv").write_text("date,A (cm)\n2024-03-21,0.21\n2024-03-22,4.5")
    opened(user, tmp_path / "a.csv")
    user.picks(tmp_path / "b.csv")
    user.do("update")
    assert "in mm in the project but in cm" in user.dialog.findChild(TableView).source.cell(0, 0)
    user.click("Add to the same series", user.dialog)
    shown = user.dialog.findChild(TableView).source.table
    assert shown.cells("value") == [45, 2.1] and [bool(text) for text in shown.cells("query")] == [True, False]
    assert "A real breach looks the same" in user.dialog.problem.text()
    user.click("Add, with the queried readings", user.dialog)
    assert user.state.point.readings.values[-2:].tolist() == [2.1, 45]


def test_a_pasted_round_is_queried_where_implausible(user, qtbot, tmp_path):
    opened(user, workbook(tmp_path / "a.csv"))
    user.do("type")
    dialog = user.dialog
    assert abs(dialog.time - datetime.now()) < timedelta(minutes=5)
    user.type(dialog.day, "2024/4/1")
    dialog.clock.setTime(QTime(9, 30))
    QApplication.clipboard().setText("3.1\n62\n")
    qtbot.keyClick(dialog.table, Qt.Key.Key_V, Qt.KeyboardModifier.ControlModifier)
    user.wait()
    assert dialog.table.source.table.cells("before") == [3.0, 6.0]
    assert [bool(text) for text in dialog.table.source.table.cells("doubt")] == [False, True]
    user.answers = ["Cancel"]
    user.click("Add readings", dialog)
    assert "=B" in user.asked[-1]
    dialog.table.source.setData(dialog.table.source.index(1, 4), "６.２")
    user.click("Add readings", dialog)
    last = [(point.readings.times[-1].item(), point.readings.values[-1]) for point in user.state.site.points]
    assert last == [(datetime(2024, 4, 1, 9, 30), 3.1), (datetime(2024, 4, 1, 9, 30), 6.2)]


def test_a_step_is_asked_about_and_corrected_only_on_request(user, tmp_path):
    point = opened(user, workbook(tmp_path / "a.csv", step=5))
    assert "2024-03-15" in user.panel("preprocessing").step_text.text()
    assert not user.state.site.resets
    user.click("Decide…")
    offset, reason = lines(user.dialog)
    user.type(offset, "5")
    user.type(reason, "new prism")
    user.click("It is the instrument: record a reset", user.dialog)
    assert user.state.site.accepted(point).values[-1] == 3.0
    corrections = user.panel("corrections")
    assert not corrections.steps
    corrections.in_force.selectRow(0)
    user.click("Withdraw")
    assert len(corrections.steps) == 1
