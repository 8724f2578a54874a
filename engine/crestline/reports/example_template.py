"""Templates to start from, in the reader's language."""

from pathlib import Path
from typing import Any

import docx
from docx.enum.section import WD_SECTION
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.oxml import parse_xml
from docx.oxml.ns import qn
from docx.shared import Pt, RGBColor

from crestline.i18n import tr
from crestline.reports.layout import A4, COVER_DROP
from crestline.reports.writers.word_blocks import W

_MARGIN = 68  # points
_COLUMNS = 9  # of a daily report's summary
_ITEM_ROWS = 10
_BODY_FONT = "SimSun"
_HEADING_FONT = "SimHei"
_SIZES = {"Normal": 10.5, "Title": 26, "Subtitle": 15, "Heading 1": 15, "Heading 2": 12, "Caption": 9, "Header": 9}


def _set_styles(file: Any) -> None:
    for name, size in _SIZES.items():
        style = file.styles[name]
        for inherited in style.element.xpath("w:rPr | w:pPr/w:pBdr | w:pPr/w:numPr"):
            inherited.getparent().remove(inherited)
        style.font.name = "Times New Roman"
        style.font.size = Pt(size)
        style.font.color.rgb = RGBColor(0, 0, 0)
        is_heading = name.startswith(("Title", "Heading "))
        style.font.bold = is_heading
        style.element.rPr.rFonts.set(qn("w:eastAsia"), _HEADING_FONT if is_heading else _BODY_FONT)
        style.paragraph_format.space_after = Pt(6)
    for name in ("Title", "Subtitle", "Caption", "Header", "Footer"):
        file.styles[name].paragraph_format.alignment = WD_ALIGN_PARAGRAPH.CENTER


def write_example_document(path: Path) -> None:
    file = docx.Document()
    _set_styles(file)
    page = file.sections[0]
    page.page_width, page.page_height = map(Pt, A4)
    page.left_margin = page.right_margin = Pt(_MARGIN)
    file.add_paragraph(tr("{name}: {value}", name=tr("Report number"), value="{{number}}"))
    file.add_paragraph("{{title}}", "Title").paragraph_format.space_before = Pt(COVER_DROP)
    file.add_paragraph("{{period}}", "Subtitle").paragraph_format.space_after = Pt(COVER_DROP)
    file.add_paragraph("{{table:signatures}}")
    file.add_paragraph("{{organisation}}", "Subtitle").paragraph_format.space_before = Pt(_MARGIN)
    file.add_paragraph("{{date}}", "Subtitle")
    body = file.add_section(WD_SECTION.NEW_PAGE)
    body.header.is_linked_to_previous = body.footer.is_linked_to_previous = False
    body.header.paragraphs[0].text = "{{title}}"
    body.footer.paragraphs[0]._p.append(
        parse_xml(f'<w:fldSimple {W} w:instr="PAGE"><w:r><w:t>1</w:t></w:r></w:fldSimple>')
    )
    file.add_paragraph(tr("Contents"), "Subtitle")
    file.add_paragraph("{{contents}}")
    file.add_section(WD_SECTION.NEW_PAGE)
    file.add_paragraph("{{report}}")
    file.core_properties.author = file.core_properties.comments = ""
    file.save(str(path))


def write_example_workbook(path: Path) -> None:
    from openpyxl import Workbook
    from openpyxl.styles import Alignment, Border, Font, Side

    book = Workbook()
    sheet = book.active
    lines = [
        "{{title}}",
        f"{tr('Report number')}: {{{{number}}}}    {tr('Date')}: {{{{end}}}}    {tr('Weather')}: {{{{weather}}}}",
        f"{tr('State of the works')}: {{{{works}}}}",
        f"{tr('Conclusion')}: {{{{conclusion}}}}",
    ]
    for row, line in enumerate(lines, start=1):
        sheet.merge_cells(start_row=row, end_row=row, start_column=1, end_column=_COLUMNS)
        sheet.cell(row, 1, line).alignment = Alignment(wrap_text=True, vertical="center")
        sheet.row_dimensions[row].height = 75 if row == len(lines) else 30
    sheet["A1"].font = Font(size=16, bold=True)
    first = len(lines) + 1
    sheet.cell(first, 1, "{{table:summary}}")
    for row in sheet.iter_rows(min_row=first, max_row=first + _ITEM_ROWS, max_col=_COLUMNS):
        for cell in row:
            cell.border = Border(*[Side("thin")] * 4)
            cell.alignment = Alignment(wrap_text=True, horizontal="center", vertical="center")
            sheet.column_dimensions[cell.column_letter].width = 24 if cell.column == 1 else 13
    sheet.cell(first + _ITEM_ROWS + 2, 1, f"{tr('Prepared by')}: {{{{author}}}}")
    sheet.page_setup.orientation = "landscape"
    sheet.page_setup.paperSize = sheet.PAPERSIZE_A4
    sheet.sheet_properties.pageSetUpPr.fitToPage = True
    book.save(path)
