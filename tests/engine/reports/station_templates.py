"""Two quite different Word templates, as stations might keep them."""

import docx
from docx.enum.section import WD_ORIENT
from docx.enum.style import WD_STYLE_TYPE
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls, qn
from docx.shared import Pt, RGBColor


def restyled(file, name, font, size, colour):
    style = file.styles[name]
    for old in style.element.xpath("w:rPr"):
        old.getparent().remove(old)
    style.font.name, style.font.size, style.font.color.rgb = font, Pt(size), RGBColor.from_string(colour)
    style.element.rPr.rFonts.set(qn("w:eastAsia"), font)
    return style


def red_letterhead(path):
    """Portrait, indented and in Chinese, with a cover. It places nothing, and has no caption style."""
    file = docx.Document()
    restyled(file, "Normal", "FangSong", 14, "000000").paragraph_format.first_line_indent = Pt(28)
    restyled(file, "Heading 1", "SimHei", 18, "C00000")
    restyled(file, "Heading 2", "KaiTi", 15, "C00000")
    restyled(file, "Title", "SimSun", 30, "C00000").paragraph_format.alignment = 1
    file.styles["Caption"].delete()
    file.add_paragraph("{{organisation}}文件", "Title")
    line = file.add_paragraph()
    for piece in ("｛｛Ye", "ar｝｝ 年度，编制：{", "{ author }", "}"):  # as Word splits what is typed
        line.add_run(piece)
    file.sections[0].header.paragraphs[0].text = "{{site}} 第 {{number}} 号"
    file.save(path)
    return path


def green_landscape(path):
    """It places a few parts in its own order, under its own headings, and has a table style."""
    file = docx.Document()
    page = file.sections[0]
    page.orientation, page.page_width, page.page_height = WD_ORIENT.LANDSCAPE, Pt(842), Pt(595)
    restyled(file, "Normal", "Georgia", 9, "203020")
    restyled(file, "Heading 1", "Verdana", 13, "2E7D32")
    restyled(file, "Caption", "Georgia", 8, "2E7D32").font.italic = True
    grid = "".join(
        f'<w:{side} w:val="single" w:sz="6" w:color="2E7D32"/>'
        for side in ("top", "left", "bottom", "right", "insideH", "insideV")
    )
    style = file.styles.add_style("Report Table", WD_STYLE_TYPE.TABLE)
    style.element.append(parse_xml(f"<w:tblPr {nsdecls('w')}><w:tblBorders>{grid}</w:tblBorders></w:tblPr>"))
    file.add_paragraph("Board paper, {{period}}: {{alarm}} of {{points}} in alarm", "Heading 1")
    left, right = file.add_table(1, 2).rows[0].cells
    left.text = "{{figure:site}}"
    right.text = "EX-2 is at {{point:EX-2:value}} {{point:EX-2:unit}} ({{point:EX-2:status}})."
    right.add_paragraph("{{table:statuses}}")
    file.add_paragraph("Decisions", "Heading 1")
    file.add_paragraph("{{text:conclusions}}")
    file.add_paragraph("{{section:loads}}")
    file.add_paragraph("{{section:inspections}}")
    file.add_paragraph("{{table:signatures}}")
    page.footer.paragraphs[0].text = "Issued {{date}}"
    file.save(path)
    return path
