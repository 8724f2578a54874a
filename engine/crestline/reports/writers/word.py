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
from crestline.presentation.palette import ACCENT, BORDER, PAPER, STATUS_TINTS
from crestline.presentation.table import Table
from crestline.reports.document import Document, Figure, Heading, Images, Letterhead, Text, Tiles
from crestline.reports.layout import (
    A4,
    FIGURE_SPACE_AFTER,
    FIGURE_WIDTH,
    FOOTER_WIDTH,
    MARGIN,
    PADDING,
    PAGE_WIDTH,
    STYLES,
    TILE_COUNT_SIZE,
    TILE_LABEL_SIZE,
    UNBROKEN_ROWS,
    first_line,
    fitted,
)
from crestline.reports.writers.office import CHINESE_FONT, LATIN_FONT, describe
from crestline.reports.writers.pictures import LOGO_BOX, within

_W = nsdecls("w")
_WORD_2013 = "15"  # an older compatibility mode is announced in Word's title bar
_LINE_SPACING = 1.1
_FIRST_FIGURE_ID = 100  # clear of the id that python-docx gives the logo
# In points.
_BOTTOM_MARGIN = MARGIN + 6
_FOOTER_DISTANCE = 28
_ROOMY_ROW_HEIGHT = 26
_GAP_AFTER_TABLE = 2


def _twips(points: float) -> int:
    """Word's XML gives lengths in twentieths of a point, font sizes in halves and border widths in eighths."""
    return round(20 * points)


def _set_page(file: Any, head: Letterhead) -> None:
    section = file.sections[0]
    section.page_width, section.page_height = map(Pt, A4)
    section.left_margin = section.right_margin = section.top_margin = Pt(MARGIN)
    section.bottom_margin = Pt(_BOTTOM_MARGIN)
    section.footer_distance = Pt(_FOOTER_DISTANCE)
    footer = section.footer.paragraphs[0]
    footer.style = "Note"
    footer.text = f"{first_line(head.title, FOOTER_WIDTH)}\t"
    footer.paragraph_format.tab_stops.add_tab_stop(Pt(PAGE_WIDTH), WD_TAB_ALIGNMENT.RIGHT)
    footer._p.append(parse_xml(f'<w:fldSimple {_W} w:instr="PAGE"><w:r><w:t>1</w:t></w:r></w:fldSimple>'))


def _set_styles(file: Any) -> None:
    for name, look in STYLES.items():
        style = file.styles[name] if name in file.styles else file.styles.add_style(name, WD_STYLE_TYPE.PARAGRAPH)
        for inherited in style.element.xpath("w:rPr | w:pPr/w:pBdr"):  # the template's fonts and borders
            inherited.getparent().remove(inherited)
        style.font.name = LATIN_FONT
        style.font.size = Pt(look.size)
        style.font.color.rgb = RGBColor.from_string(look.colour[1:])
        style.font.bold = name.startswith(("Title", "Heading"))
        style.element.rPr.rFonts.set(qn("w:eastAsia"), CHINESE_FONT)
        style.paragraph_format.space_before = Pt(look.space_before)
        style.paragraph_format.space_after = Pt(look.space_after)
        style.paragraph_format.line_spacing = _LINE_SPACING


def _set_properties(file: Any, head: Letterhead) -> None:
    for language in file.styles.element.xpath("w:docDefaults//w:lang"):
        language.set(qn("w:eastAsia"), "zh-CN")
    for language in file.settings.element.xpath("w:themeFontLang"):
        language.set(qn("w:eastAsia"), "zh-CN")
    for mode in file.settings.element.xpath("w:compat/w:compatSetting[@w:name='compatibilityMode']"):
        mode.set(qn("w:val"), _WORD_2013)
    properties = file.core_properties
    describe(properties, head)
    properties.created = properties.modified = datetime.now(UTC)


def _cell(
    text: str, size: float, align: str, fill: str, bold: bool = False, keep: bool = False, inset: float = 0
) -> str:
    shade = f'<w:shd w:val="clear" w:color="auto" w:fill="{fill[1:]}"/>' if fill else ""
    keep_with_next = "<w:keepNext/>" if keep else ""
    weight = "<w:b/>" if bold else ""
    lines = "<w:br/>".join(f'<w:t xml:space="preserve">{escape(line)}</w:t>' for line in text.split("\n"))
    return (
        f'<w:tc><w:tcPr>{shade}<w:vAlign w:val="center"/></w:tcPr><w:p><w:pPr><w:pStyle w:val="Cell"/>'
        f'{keep_with_next}<w:ind w:left="{_twips(inset)}"/><w:jc w:val="{align}"/></w:pPr>'
        f'<w:r><w:rPr>{weight}<w:sz w:val="{round(2 * size)}"/></w:rPr>{lines}</w:r></w:p></w:tc>'
    )


def _add_rows(file: Any, rows: list[str], widths: list[float], padding: float, borders: str) -> Any:
    """Tables are written as XML: python-docx takes quadratic time to fill one cell by cell.

    Returns the thin paragraph that follows the table.
    """
    margins = "".join(f'<w:{side} w:w="{_twips(padding)}" w:type="dxa"/>' for side in ("left", "right"))
    grid = "".join(f'<w:gridCol w:w="{_twips(width)}"/>' for width in widths)
    xml = (
        f'<w:tbl {_W}><w:tblPr><w:tblW w:w="{_twips(PAGE_WIDTH)}" w:type="dxa"/><w:jc w:val="center"/>'
        f'<w:tblBorders>{borders}</w:tblBorders><w:tblLayout w:type="fixed"/><w:tblCellMar>{margins}</w:tblCellMar>'
        f"</w:tblPr><w:tblGrid>{grid}</w:tblGrid>{''.join(rows)}</w:tbl>"
    )
    gap = file.add_paragraph(style="Cell")
    gap.paragraph_format.line_spacing = Pt(_GAP_AFTER_TABLE)
    gap._p.addprevious(parse_xml(xml))
    return gap


def _border(side: str, colour: str, points: float) -> str:
    return f'<w:{side} w:val="single" w:sz="{round(8 * points)}" w:color="{colour[1:]}"/>'


def _keeps_with_next(table: Table, row: int, n_rows: int) -> bool:
    """A short table stays whole. A long one leaves no row alone on a page, and no table is parted from its notes."""
    if row == n_rows - 1:
        return bool(table.notes)
    return len(table.rows) <= UNBROKEN_ROWS or row in (0, 1, n_rows - 2)


def _add_table(file: Any, table: Table) -> None:
    fit = fitted(table)
    if table.title:
        file.add_paragraph(table.title, "Caption").paragraph_format.keep_with_next = True
    rows = []
    for row, texts in enumerate(fit.texts):
        keep = _keeps_with_next(table, row, len(fit.texts))
        cells = ""
        for column, text in enumerate(texts):
            fill = fit.fills.get((row, column), "")
            cells += _cell(text, fit.size, fit.align(column), fill, keep=keep, inset=fit.insets[column])
        properties = "<w:cantSplit/>"
        if table.headed and row == 0:
            properties += "<w:tblHeader/>"
        elif table.roomy:
            properties += f'<w:trHeight w:val="{_twips(_ROOMY_ROW_HEIGHT)}"/>'
        rows.append(f"<w:tr><w:trPr>{properties}</w:trPr>{cells}</w:tr>")
    borders = _border("top", ACCENT, points=0.75)
    borders += _border("bottom", ACCENT, points=0.75)
    borders += _border("insideH", BORDER, points=0.25)
    gap = _add_rows(file, rows, fit.widths, PADDING * fit.size, borders)
    for note in table.notes:
        gap.paragraph_format.keep_with_next = True
        file.add_paragraph(note, "Note")


def _add_tiles(file: Any, counts: dict[Status, int]) -> None:
    numbers = ""
    labels = ""
    for status, count in counts.items():
        numbers += _cell(str(count), TILE_COUNT_SIZE, "center", STATUS_TINTS[status], bold=True)
        labels += _cell(cell_text(status), TILE_LABEL_SIZE, "center", STATUS_TINTS[status])
    rows = [f"<w:tr>{numbers}</w:tr>", f"<w:tr>{labels}</w:tr>"]
    widths = [PAGE_WIDTH / len(counts)] * len(counts)
    _add_rows(file, rows, widths, padding=4, borders=_border("insideV", PAPER, points=4.5))


def _add_figure(file: Any, figure: Figure, picture: Path, number: int) -> None:
    """`add_picture` would hash every earlier picture again."""
    part = ImagePart(PackURI(f"/word/media/figure{number}.png"), CONTENT_TYPE.PNG, picture.read_bytes())
    link = file.part.relate_to(part, RELATIONSHIP_TYPE.IMAGE)
    width, height = within(picture, FIGURE_WIDTH)
    inline = CT_Inline.new_pic_inline(_FIRST_FIGURE_ID + number, link, picture.name, Pt(width), Pt(height))
    inline.docPr.set("descr", figure.caption)
    paragraph = file.add_paragraph()
    paragraph.paragraph_format.keep_with_next = True
    paragraph.paragraph_format.space_after = Pt(0)
    paragraph.add_run()._r.add_drawing(inline)
    caption = file.add_paragraph(figure.caption, "Caption")
    paragraph.alignment = caption.alignment = WD_ALIGN_PARAGRAPH.CENTER
    caption.paragraph_format.space_before = Pt(0)
    caption.paragraph_format.space_after = Pt(FIGURE_SPACE_AFTER)


def _add_letterhead(file: Any, head: Letterhead) -> None:
    if head.logo:
        width, height = within(head.logo, *LOGO_BOX)
        file.add_paragraph().add_run().add_picture(io.BytesIO(head.logo), Pt(width), Pt(height))
    lines = [file.add_paragraph(text, style) for text, style in head.lines()]
    underline = f'<w:pBdr {_W}><w:bottom w:val="single" w:sz="10" w:space="6" w:color="{ACCENT[1:]}"/></w:pBdr>'
    lines[-1]._p.get_or_add_pPr().append(parse_xml(underline))


def write(document: Document, images: Images, path: Path) -> None:
    file = docx.Document()
    _set_styles(file)
    _set_page(file, document.head)
    _set_properties(file, document.head)
    _add_letterhead(file, document.head)
    for number, block in enumerate(document.blocks):
        match block:
            case Heading():
                file.add_heading(block.text, block.level).paragraph_format.page_break_before = block.new_page
            case Text():
                paragraph = file.add_paragraph(block.text, "Note" if block.small else None)
                paragraph.paragraph_format.keep_with_next = block.leads or None
            case Figure():
                _add_figure(file, block, images[block.chart], number)
            case Tiles():
                _add_tiles(file, block.counts)
            case Table():
                _add_table(file, block)
    file.save(str(path))
