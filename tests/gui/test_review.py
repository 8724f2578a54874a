"""A sheet is put right by marking alone, and next month's copy follows the marking."""

import openpyxl
from PySide6.QtCore import QPoint, Qt

from crestline.settings.mapping_file import load_mapping
from crestline_gui.dialogs import paths
from crestline_gui.dialogs.review import ReviewDialog
from engine.importing.test_layouts import points
from engine.importing.test_markings import day, odd, planted


def book(path, rows):
    workbook = openpyxl.Workbook()
    for row in rows:
        workbook.active.append(row)
    workbook.save(path)
    return path


def mark(user, field, line):
    """Click a column's letter or a row's number, and then the field's Mark button."""
    sheet = user.dialog.browser.cells
    if isinstance(line, str):
        header = sheet.horizontalHeader()
        place = QPoint(header.sectionViewportPosition(ord(line) - ord("A")) + 20, 8)
    else:
        header = sheet.verticalHeader()
        place = QPoint(5, header.sectionViewportPosition(line - 1) + 10)
    user.qtbot.mouseClick(header.viewport(), Qt.MouseButton.LeftButton, pos=place)
    user.dialog.marking.pointers[field].click()
    user.wait()


def test_a_refused_workbook_is_marked_and_next_months_needs_no_question(user, tmp_path):
    user.open(book(tmp_path / "january.xlsx", odd(6)))
    review = user.dialog
    assert "No readings were found" in review.refusal.text() and not review.accepting[0].isEnabled()
    for field, line in (("headings", 2), ("date", "A"), ("name", "B"), ("keys", "C"), ("unit", "E"), ("values", "D")):
        mark(user, field, line)
    assert "give the date format" in review.refusal.text()
    user.type(review.marking.form.editors["date_format"].widget, "R%d_%m_%Y")
    user.wait()
    assert not review.refusal.isVisible() and review.chart.chart.panels[0].traces[0].label == "11 U"
    user.picks(tmp_path / "markings.json")
    user.click("Save markings…", review)
    user.answers = ["Foundation pit"]
    user.click("Open", review)
    assert points(user.state.project) == planted(6)
    assert load_mapping(tmp_path / "markings.json") == user.state.project.mapping

    user.picks(tmp_path / "slope.crestline")
    user.do("save")
    user.open(tmp_path / "slope.crestline")
    user.picks(book(tmp_path / "february.xlsx", odd(10)))
    user.do("update")
    user.click("Add", user.dialog)
    assert points(user.state.project) == planted(10) and len(user.asked) == 1


def test_a_misread_sheet_is_corrected_from_the_guess(user, tmp_path):
    rows = [["Date", "J1", "Check", "J2"], *([day(k), k * k / 4, 5 - k % 3, k % 2] for k in range(8))]
    user.answers = ["Foundation pit"]
    user.open(book(tmp_path / "site.xlsx", rows))
    assert not user.window.findChildren(ReviewDialog) and len(user.state.site.points) == 3
    user.click("Review the import…", user.panel("data"))
    review = user.dialog
    assert review.marking.form.settings.date == "A"
    user.type(review.marking.form.editors["values"].widget, "b, d")
    user.wait()
    assert [series.label for series in review.series.series] == ["J1", "J2"]
    user.click("Guess again", review)
    assert len(review.series.series) == 3 and not review.mapping.markings
    mark(user, "values", "B")
    user.click("Apply", review)
    assert [point.label for point in user.state.site.points] == ["J1"]


def test_a_question_can_be_answered_while_looking_at_the_sheet(user, tmp_path):
    path = tmp_path / "site.csv"
    path.write_text("Date,J1\n01/02/2024,1\n03/04/2024,2\n")
    user.answers = ["Look at the sheet"]
    user.open(path)
    review = user.dialog
    user.click(str(dict(review.shown.preview.refusal.choices)[True]), review)
    assert review.series.series[0].readings.times[0].item().month == 2
    review.reject()


def test_a_file_that_cannot_be_shown_gets_its_error(user, tmp_path):
    (path := tmp_path / "site.xlsx").write_bytes(b"PK\3\4 cut short")
    user.open(path)
    assert "is damaged" in user.dismiss() and not user.window.findChildren(ReviewDialog)


def test_an_update_that_is_refused_is_marked_and_taken(user, tmp_path):
    user.answers = ["Foundation pit"]
    user.open(book(tmp_path / "january.xlsx", [["Date", "J1"], *([day(k), k / 4] for k in range(6))]))
    user.picks(book(tmp_path / "february.xlsx", [["Batch", "J1"], *([f"{day(k):R%d_%m_%Y}", k / 4] for k in (6, 7))]))
    user.do("update")
    review = user.dialog
    mark(user, "date", "A")
    user.type(review.marking.form.editors["date_format"].widget, "R%d_%m_%Y")
    user.wait()
    user.click("Update this project", review)
    user.click("Add", user.dialog)
    assert points(user.state.project) == {"J1": {day(k): k / 4 for k in range(8)}}
    assert user.state.project.mapping.markings[0].date_format == "R%d_%m_%Y"


def test_after_a_change_of_theme_only_the_new_window_asks_for_the_workbook(dam, tmp_path, monkeypatch):
    dam.picks(tmp_path / "dam.crestline")
    dam.do("save")
    old = dam.window
    old.menus.actions["theme dark"].trigger()
    dam.window = old.successor
    dam.wait()
    asking = []
    monkeypatch.setattr(paths, "to_open", lambda parent, projects: asking.append(parent) or [])
    dam.click("Review the import…", dam.panel("data"))
    assert asking == [dam.window]
