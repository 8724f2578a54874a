"""Word, with real styles for titles, headings and captions."""

import io
from datetime import UTC, datetime
from html import escape
from pathlib import Path
from typing import Any

import docx
from docx.enum.style import WD_STYLE_TYPE
from docx.enum.text import WD_ALIGN_PARAGRAPH, WD_TAB_ALIGNMENT
from docx.opc.constants import CONTENT_TYPE, RELATIONSHIP_TYPE
from docx.opc.packuri import PackURI
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls, qn
from docx.oxml.shape import CT_Inline
from docx.parts.image import ImagePart
from docx.shared import Pt, RGBColor

from crestline.monitoring.results import Status
from crestline.presentation.formats import cell_text
from crestline.presentation.palette import ACCENT, RULE, STATUS_TINTS
from crestline.presentation.table import Table
from crestline.reports.document import Document, Figure, Heading, Images, Letterhead, Text, Tiles
from crestline.reports.layout import (
    A4,
    FIGURE_WIDTH,
    MARGIN,
    PADDING,
    PAGE_WIDTH,
    STYLES,
    UNBROKEN_ROWS,
    fitted,
    wrapped,
)
from crestline.reports.writers.pictures import LOGO_BOX, within

_W = nsdecls("w")


def _set_up(file: Any, head: Letterhead) -> None:
    section = file.sections[0]
    section.page_width, section.page_height = map(Pt, A4)
    section.left_margin = section.right_margin = section.top_margin = Pt(MARGIN)
    section.bottom_margin, section.footer_distance = Pt(MARGIN + 6), Pt(28)
    for name, (size, colour, before, after) in STYLES.items():
        style = file.styles[name] if name in file.styles else file.styles.add_style(name, WD_STYLE_TYPE.PARAGRAPH)
        for inherited in (*style.element.xpath("w:rPr"), *style.element.xpath("w:pPr/w:pBdr")):
            inherited.getparent().remove(inherited)
        style.font.name, style.font.size, style.font.color.rgb = "Arial", Pt(size), RGBColor.from_string(colour[1:])
        style.font.bold = name.startswith(("Title", "Heading"))
        style.element.rPr.rFonts.set(qn("w:eastAsia"), "Microsoft YaHei")
        spacing = style.paragraph_format
        spacing.space_before, spacing.space_after, spacing.line_spacing = Pt(before), Pt(after), 1.1
    for language in file.styles.element.xpath("w:docDefaults//w:lang"):
        language.set(qn("w:eastAsia"), "zh-CN")
    for language in file.settings.element.xpath("w:themeFontLang"):
        language.set(qn("w:eastAsia"), "zh-CN")
    for mode in file.settings.element.xpath("w:compat/w:compatSetting[@w:name='compatibilityMode']"):
        mode.set(qn("w:val"), "15")
    footer = section.footer.paragraphs[0]
    footer.style, footer.text = "Note", f"{wrapped(head.title, 50)[0]}\t"
    footer.paragraph_format.tab_stops.add_tab_stop(Pt(PAGE_WIDTH), WD_TAB_ALIGNMENT.RIGHT)
    footer._p.append(parse_xml(f'<w:fldSimple {_W} w:instr="PAGE"><w:r><w:t>1</w:t></w:r></w:fldSimple>'))
    about = file.core_properties
    about.title, about.author, about.last_modified_by, about.comments = head.title[:255], head.author, "", ""
    about.created = about.modified = datetime.now(UTC)


def _cell(
    text: str, size: float, align: str, fill: str, bold: bool = False, keep: bool = False, inset: float = 0
) -> str:
    shade = f'<w:shd w:val="clear" w:color="auto" w:fill="{fill[1:]}"/>' if fill else ""
    lines = "<w:br/>".join(f'<w:t xml:space="preserve">{escape(line)}</w:t>' for line in text.split("\n"))
    return (
        f'<w:tc><w:tcPr>{shade}<w:vAlign w:val="center"/></w:tcPr><w:p><w:pPr><w:pStyle w:val="Cell"/>'
        f'{"<w:keepNext/>" * keep}<w:ind w:left="{round(20 * inset)}"/><w:jc w:val="{align}"/></w:pPr>'
        f'<w:r><w:rPr>{"<w:b/>" * bold}<w:sz w:val="{round(2 * size)}"/></w:rPr>{lines}</w:r></w:p></w:tc>'
    )


def _add_grid(file: Any, rows: list[str], widths: list[float], padding: float, borders: str) -> Any:
    """Tables are written as XML: python-docx takes quadratic time to fill one cell by cell.

    Returns the thin paragraph that follows the table.
    """
    margins = "".join(f'<w:{side} w:w="{round(20 * padding)}" w:type="dxa"/>' for side in ("left", "right"))
    grid = "".join(f'<w:gridCol w:w="{round(20 * width)}"/>' for width in widths)
    xml = (
        f'<w:tbl {_W}><w:tblPr><w:tblW w:w="{round(20 * PAGE_WIDTH)}" w:type="dxa"/><w:jc w:val="center"/>'
        f'<w:tblBorders>{borders}</w:tblBorders><w:tblLayout w:type="fixed"/><w:tblCellMar>{margins}</w:tblCellMar>'
        f"</w:tblPr><w:tblGrid>{grid}</w:tblGrid>{''.join(rows)}</w:tbl>"
    )
    gap = file.add_paragraph(style="Cell")
    gap.paragraph_format.line_spacing = Pt(2)
    gap._p.addprevious(parse_xml(xml))
    return gap


def _add_table(file: Any, table: Table) -> None:
    grid = fitted(table)
    if table.title:
        file.add_paragraph(table.title, "Caption").paragraph_format.keep_with_next = True
    rows = []
    for i, texts in enumerate(grid.texts):
        heading = table.headed and i == 0
        left = len(grid.texts) - 1 - i
        keep = (i < 2 or left == 1 or len(table.rows) <= UNBROKEN_ROWS) if left else bool(table.notes)
        cells = "".join(
            _cell(text, grid.size, grid.align(j), grid.fills.get((i, j), ""), keep=keep, inset=grid.insets[j])
            for j, text in enumerate(texts)
        )
        height = '<w:trHeight w:val="520"/>' * (table.roomy and not heading)
        rows.append(f"<w:tr><w:trPr><w:cantSplit/>{height}{'<w:tblHeader/>' * heading}</w:trPr>{cells}</w:tr>")
    borders = "".join(
        f'<w:{side} w:val="single" w:sz="{size}" w:color="{colour[1:]}"/>'
        for side, size, colour in (("top", 6, ACCENT), ("bottom", 6, ACCENT), ("insideH", 2, RULE))
    )
    gap = _add_grid(file, rows, grid.widths, PADDING * grid.size, borders)
    for note in table.notes:
        gap.paragraph_format.keep_with_next = True
        file.add_paragraph(note, "Note")


def _add_tiles(file: Any, counts: dict[Status, int]) -> None:
    numbers = "".join(_cell(str(n), 22, "center", STATUS_TINTS[status], bold=True) for status, n in counts.items())
    names = "".join(_cell(cell_text(status), 10, "center", STATUS_TINTS[status]) for status in counts)
    rows = [f"<w:tr>{cells}</w:tr>" for cells in (numbers, names)]
    borders = '<w:insideV w:val="single" w:sz="36" w:color="FFFFFF"/>'
    _add_grid(file, rows, [PAGE_WIDTH / len(counts)] * len(counts), 4, borders)


def _add_figure(file: Any, figure: Figure, picture: Path, number: int) -> None:
    """`add_picture` would hash every earlier picture again."""
    part = ImagePart(PackURI(f"/word/media/figure{number}.png"), CONTENT_TYPE.PNG, picture.read_bytes())
    link = file.part.relate_to(part, RELATIONSHIP_TYPE.IMAGE)
    inline = CT_Inline.new_pic_inline(100 + number, link, picture.name, *map(Pt, within(picture, FIGURE_WIDTH)))
    inline.docPr.set("descr", figure.caption)
    paragraph = file.add_paragraph()
    paragraph.paragraph_format.keep_with_next, paragraph.paragraph_format.space_after = True, Pt(0)
    paragraph.add_run()._r.add_drawing(inline)
    caption = file.add_paragraph(figure.caption, "Caption")
    paragraph.alignment = caption.alignment = WD_ALIGN_PARAGRAPH.CENTER
    caption.paragraph_format.space_before, caption.paragraph_format.space_after = Pt(0), Pt(9)


def write(document: Document, images: Images, path: Path) -> None:
    file, head = docx.Document(), document.head
    _set_up(file, head)
    if head.logo:
        file.add_paragraph().add_run().add_picture(io.BytesIO(head.logo), *map(Pt, within(head.logo, *LOGO_BOX)))
    lines = [file.add_paragraph(text, style) for text, style in head.lines()]
    rule = f'<w:pBdr {_W}><w:bottom w:val="single" w:sz="10" w:space="6" w:color="{ACCENT[1:]}"/></w:pBdr>'
    lines[-1]._p.get_or_add_pPr().append(parse_xml(rule))
    for number, block in enumerate(document.blocks):
        match block:
            case Heading():
                file.add_heading(block.text, block.level).paragraph_format.page_break_before = block.new_page
            case Text():
                file.add_paragraph(block.text, "Note" if block.small else None)
            case Figure():
                _add_figure(file, block, images[block.chart], number)
            case Tiles():
                _add_tiles(file, block.counts)
            case Table():
                _add_table(file, block)
    file.save(str(path))
