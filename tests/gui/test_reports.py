"""Previewing, rewording, saving and issuing reports."""

from datetime import date

import docx
from PySide6.QtCore import QUrl
from PySide6.QtWidgets import QPlainTextEdit

from crestline.project import edits


def report_dialog(user, kind=None):
    user.do("report")
    dialog = user.dialog
    if kind:
        dialog.choices.form.editors["kind"].widget.setCurrentText(kind)
    return dialog, dialog.choices.form.editors


def test_a_report_is_previewed_saved_and_remembered(dam, tmp_path):
    dialog, editors = report_dialog(dam)
    dam.type(editors["title"].widget, "<i>March</i>")
    dam.click("Preview", dialog)
    assert "<i>March</i>" in dialog.view.browser.toPlainText()
    dam.picks(tmp_path / "march.docx")
    dam.click("Save as…", dialog)
    assert "<i>March</i>" in [paragraph.text for paragraph in docx.Document(tmp_path / "march.docx").paragraphs]
    assert dam.state.project.report.title == "<i>March</i>"
    assert len(dam.state.project.episodes) == 2
    editors["kind"].widget.setCurrentText("Yearly report")
    assert not editors["title"].widget.text()
    dialog.choices.period.setCurrentText("Last year")
    assert dialog.choices.options().start == date(date.today().year - 1, 1, 1)
    editors["kind"].widget.setCurrentText("Monthly report")
    assert editors["title"].widget.text() == "<i>March</i>"


def test_a_reports_date_is_taken_as_typed_and_is_not_kept_for_the_next(pit):
    dialog, editors = report_dialog(pit)
    pit.type(editors["end"].widget, "15 Marhc")
    assert "must be a date" in dialog.choices.form.problem.text()
    pit.type(editors["end"].widget, "20240315")
    dialog.choices.sections["profiles"].setChecked(False)
    pit.click("Preview", dialog)
    assert "2024-03-15" in dialog.view.browser.toPlainText()
    dialog.reject()
    dialog, _ = report_dialog(pit)
    assert dialog.choices.form.settings.end is None and "profiles" not in pit.state.project.report.sections


def test_a_paragraph_is_reworded_issued_flagged_and_made_again(dam, tmp_path):
    dialog, _ = report_dialog(dam)
    dam.click("Preview", dialog)
    view = dialog.view
    view.browser.anchorClicked.emit(QUrl("0"))
    dam.dialog.findChild(QPlainTextEdit).setPlainText("Two points need a visit.")
    dam.click("Keep my wording", dam.dialog)
    assert "Two points need a visit." in view.browser.toPlainText() and not view.outdated.text()
    dam.picks(tmp_path / "issued.docx")
    dam.click("Issue…", dialog)
    dam.dismiss()
    dialog.reject()

    def words(name):
        return [paragraph.text for paragraph in docx.Document(tmp_path / name).paragraphs]

    assert "Two points need a visit." in words("issued.docx")
    point = dam.state.site.point("EX-1")
    dam.state.edit(lambda site: edits.exclude(site, point.id, *point.readings.times[[-40, -1]].tolist(), "loose"))
    dam.wait()
    dialog, _ = report_dialog(dam)
    dam.click("Preview", dialog)
    assert "results have changed: 1" in dialog.view.outdated.text()
    dialog.reject()
    dam.do("issued")
    dam.click("Verify a file…", dam.dialog)
    assert "issued as 001" in dam.dialog.verdict.text()
    dam.picks(tmp_path / "again.docx")
    dam.click("Make again…", dam.dialog)
    assert words("again.docx") == words("issued.docx")


def test_the_example_template_is_saved_chosen_and_used(dam, tmp_path):
    dialog, _ = report_dialog(dam)
    dam.picks(tmp_path / "station.docx")
    for action in (dialog.choices.template.examples[0], dialog.choices.template.choose):
        action.trigger()
        dam.wait()
        dam.dismiss()
    assert dialog.choices.template.text() == "station.docx"
    dam.picks(tmp_path / "month.docx")
    dam.click("Save as…", dialog)
    header = docx.Document(tmp_path / "month.docx").sections[1].header
    assert header.paragraphs[0].text.endswith("Monitoring report for 2024-12")
