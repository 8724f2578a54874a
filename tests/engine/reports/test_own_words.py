"""What the user brings to a report: a template, edits, and unusual characters. And issuing it."""

import zipfile
from dataclasses import replace
from datetime import date

import docx
import pptx
import pypdf
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls

from crestline.analysis import publishing
from crestline.analysis.reporting import preview, read_template, write_example_template, write_report
from crestline.errors import CrestlineError
from crestline.project import edits
from crestline.project.contents import Project
from crestline.project.issuing import issue_of, next_number
from crestline.project.store import ProjectFile
from crestline.reports.editing import with_wording
from crestline.reports.tags import tag_table
from crestline.settings.report import ReportOptions
from engine.reports.station_templates import green_landscape, red_letterhead

YEARLY = ReportOptions(kind="yearly", points=("EX-1", "EX-2"), sections=("plots", "signatures"))


def in_template(material, template, options=YEARLY):
    path = template.with_name("report.docx")
    write_report(replace(material, templates=[read_template(template)]), options, [path])
    return docx.Document(path)


def template_of(folder, *texts):
    file = docx.Document()
    for text in texts:
        file.add_paragraph(text)
    file.save(folder / "own.docx")
    return folder / "own.docx"


def test_a_template_that_places_nothing_gives_its_cover_styles_and_header(dam, tmp_path):
    options = YEARLY.changed({"organisation": "{{report}}<w:br/>&", "author": "值班工程师", "number": "7"})
    file = in_template(dam, red_letterhead(tmp_path / "red.docx"), options)
    texts = [paragraph.text for paragraph in file.paragraphs]
    assert texts[:2] == ["{{report}}<w:br/>&文件", "2020 年度，编制：值班工程师"]
    assert file.sections[0].header.paragraphs[0].text == "Synthetic dam 第 7 号"
    summary = file.paragraphs[texts.index("1  Summary")]
    assert (summary.style.font.name, str(summary.style.font.color.rgb)) == ("SimHei", "C00000")
    assert file.styles["Caption"].base_style.font.name == "FangSong"
    assert "17456B" not in file.element.xml and texts.count("1  Summary") == 1


def test_a_template_places_sections_tables_figures_and_values_in_its_own_order(dam, tmp_path):
    file = in_template(dam, green_landscape(tmp_path / "green.docx"))
    headings = [paragraph.text for paragraph in file.paragraphs if paragraph.style.name == "Heading 1"]
    assert headings == ["Board paper, 2020-01-01 to 2020-12-31: 1 of 2 in alarm", "Decisions", "1  Loads"]
    left, right = file.tables[0].rows[0].cells
    assert right.paragraphs[0].text == f"EX-2 is at {dam.site.point('EX-2').readings.values[-1]:.2f} mm (Alarm)."
    assert "Figure 1  The site" in left.text and file.inline_shapes[0].width < left.width
    assert file.tables[1].style.name == "Report Table"
    assert sum(column.width.pt for column in file.tables[1].columns) == pytest.approx(842 - 2 * 90, abs=1)
    assert file.tables[-1].rows[0].cells[-1].text == "Approved by"


def test_the_example_and_every_listed_tag_work(dam, tmp_path):
    write_example_template(tmp_path / "example.docx")
    texts = [paragraph.text for paragraph in in_template(dam, tmp_path / "example.docx").paragraphs]
    assert "1  Summary" in texts and any(text.startswith("1  Summary\t") for text in texts)
    tags = [tag.replace("NAME", "EX-1") for tag in tag_table().cells("tag") if "row:" not in tag]
    assert "{{" not in in_template(dam, template_of(tmp_path, *tags)).element.xml


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        ("{{titel}}", r"\{\{titel\}\}, which is not known. Did you mean \{\{title\}\}"),
        ("{{table:evnts}}", r"Did you mean \{\{table:events\}\}"),
        ("{{ title.__class__ }}", "not known"),
        ("{{7*7}}", "not known"),
        ("{{title}", "lacks the braces"),
        ("See {{table:events}}", "needs a paragraph to itself"),
        ("{{point:EX-9:mean}}", r"\{\{point:EX-9:mean\}\}, but this report has no such point"),
    ],
)
def test_a_wrong_tag_is_named(dam, tmp_path, text, problem):
    with pytest.raises(CrestlineError, match=problem):
        in_template(dam, template_of(tmp_path, text))
    assert not (tmp_path / "report.docx").exists()


def test_a_template_that_could_run_code_or_is_no_document_is_refused(tmp_path):
    with zipfile.ZipFile(macro := template_of(tmp_path, "x"), "a") as package:
        package.writestr("word/vbaProject.bin", b"")
    file = docx.Document()
    for piece in ("DDE", "AUTO program"):
        file.add_paragraph()._p.append(parse_xml(f"<w:r {nsdecls('w')}><w:instrText>{piece}</w:instrText></w:r>"))
    file.save(field := tmp_path / "field.docx")
    (text := tmp_path / "text.docx").write_text("plain")
    for path, problem in (
        (macro, "macro"),
        (field, "macro"),
        (text, "cannot be read"),
        (tmp_path / "a.docm", "end in"),
    ):
        with pytest.raises(CrestlineError, match=problem):
            read_template(path)


def test_an_edit_belongs_to_one_report_and_is_flagged_when_its_numbers_change(dam, tmp_path, read):
    options = YEARLY.changed({"kind": "monthly", "sections": ()})
    shown = preview(dam, options)
    level = next(paragraph for paragraph in shown.paragraphs if "reservoir level lay" in paragraph.generated)
    caveat = next(paragraph for paragraph in shown.paragraphs if "Events that stood" in paragraph.generated)
    options = with_wording(options, shown.document, level.key, "A <b>calm</b> month.\nNo more to say.")
    options = with_wording(options, shown.document, caveat.key, "One event.")

    def written(material, options, suffix=".docx"):
        write_report(material, options, [tmp_path / f"r{suffix}"])
        return read(tmp_path / f"r{suffix}")[0]

    text = written(dam, options)
    assert "A <b>calm</b> month.\nNo more to say." in text and "reservoir level lay" not in text
    assert "One event." in written(dam, options, ".pptx")
    assert "calm" not in written(dam, options.changed({"end": date(2020, 11, 30)}))
    load = dam.site.loads[0]
    time = load.readings.times[load.readings.times.astype("datetime64[D]") == date(2020, 12, 9)][0].item()
    changed = replace(dam, site=edits.correct(dam.site, load.id, time, 151.25, "misread"))
    text = written(changed, options)
    assert "calm" in text and "changed since this was edited" in text and "151.25" in text
    assert with_wording(options, shown.document, level.key, None).edits == options.edits[1:]


def test_an_issued_report_is_made_again_with_its_own_numbers(dam, tmp_path, read):
    project = Project(site=dam.site, report=YEARLY.changed({"number": "JC-2020-09"}))
    project = project.with_template("yearly", read_template(red_letterhead(tmp_path / "red.docx")))
    first = [tmp_path / f"first{suffix}" for suffix in (".docx", ".pdf", ".xlsx")]
    project = replace(project, issues=(publishing.issue(project, first),))
    with pytest.raises(CrestlineError, match="already issued"):
        publishing.issue(project, first)
    times = dam.site.points[0].readings.times
    project = project.with_site(edits.exclude(project.site, "EX-1", times[-30].item(), times[-1].item(), "fog"))
    ProjectFile(tmp_path / "a.crestline").save(project.with_template("yearly", None))
    (issued,) = issues = ProjectFile(tmp_path / "a.crestline").load().issues
    again = [path.with_stem("again") for path in first]
    publishing.make_again(issued, again)
    assert list(map(read, again)) == list(map(read, first))
    assert (issued.start, issued.end, next_number(issues, "yearly")) == (
        date(2020, 1, 1),
        date(2020, 12, 31),
        "JC-2020-10",
    )
    assert issue_of(issues, first[1]) is issued and issue_of(issues, tmp_path / "red.docx") is None


def test_no_character_vanishes_from_a_pdf_and_slides_are_dated_today(dam, tmp_path, read):
    odd = "10⁻⁶ ŷ₁ ≤ 𠮷"
    site = replace(dam.site, name=odd)
    options = ReportOptions(kind="monthly", remarks=f"渗流 {odd}", sections=())
    write_report(replace(dam, site=site), options, [tmp_path / "r.pdf", tmp_path / "r.pptx"])
    text = "".join(read(tmp_path / "r.pdf")[0].split())
    n_pages = len(pypdf.PdfReader(tmp_path / "r.pdf").pages)
    assert text.count("10⁻⁶ŷ₁≤[U+20BB7]") == 3 + n_pages  # title, remarks, sources, and each footer
    assert abs(pptx.Presentation(tmp_path / "r.pptx").core_properties.created.date() - date.today()).days <= 1


def test_signatures_never_stand_alone_on_a_page(dam, tmp_path):
    for n_lines in range(0, 40, 3):
        options = ReportOptions(kind="monthly", points=("EX-1",), sections=("signatures",), remarks="More.\n" * n_lines)
        write_report(dam, options, [tmp_path / "r.pdf"])
        last = pypdf.PdfReader(tmp_path / "r.pdf").pages[-1].extract_text()
        assert "Approved by" in last and "Source files" in last


def test_the_contents_give_the_pages_of_the_headings(dam, tmp_path):
    write_report(dam, YEARLY, [tmp_path / "r.pdf"])
    pages = [" ".join(page.extract_text().split()) for page in pypdf.PdfReader(tmp_path / "r.pdf").pages]
    place = next(number for number, text in enumerate(pages[2:], 3) if "Conclusions and recommendations" in text)
    assert f"Conclusions and recommendations {place} " in pages[1] and "Approved by" in pages[0]
