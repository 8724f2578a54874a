"""Word, with real styles for titles, headings and captions."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import docx
from docx.enum.style import WD_STYLE_TYPE
from docx.enum.text import WD_TAB_ALIGNMENT
from docx.oxml import parse_xml
from docx.oxml.ns import qn
from docx.shared import Pt, RGBColor

from crestline.reports.document import Document, Heading, Images, Letterhead
from crestline.reports.layout import A4, FOOTER_WIDTH, MARGIN, PAGE_WIDTH, STYLES, first_line
from crestline.reports.writers.office import CHINESE_FONT, LATIN_FONT, describe
from crestline.reports.writers.word_blocks import BlockWriter, Look, W

_WORD_2013 = "15"  # an older compatibility mode is announced in Word's title bar
_LINE_SPACING = 1.1
# In points.
_BOTTOM_MARGIN = MARGIN + 6
_FOOTER_DISTANCE = 28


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
    footer._p.append(parse_xml(f'<w:fldSimple {W} w:instr="PAGE"><w:r><w:t>1</w:t></w:r></w:fldSimple>'))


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
    describe(file.core_properties, head)


def whole_report(document: Document, writer: BlockWriter) -> list[Any]:
    """From its cover or letterhead on."""
    signatures, blocks = document.pages()
    if document.has_cover:
        front = [*writer.cover(document.head, signatures), writer.contents_title(), *writer.contents(blocks)]
        blocks[:1] = [replace(first, new_page=True) if isinstance(first, Heading) else first for first in blocks[:1]]
    else:
        front = writer.letterhead(document.head)
    return [*front, *(element for block in blocks for element in writer.elements(block))]


def write(document: Document, images: Images, path: Path) -> None:
    file = docx.Document()
    _set_styles(file)
    _set_page(file, document.head)
    _set_properties(file, document.head)
    file.sections[0].different_first_page_header_footer = document.has_cover
    page_settings = file.element.body.sectPr
    for element in whole_report(document, BlockWriter(file, images, Look())):
        page_settings.addprevious(element)
    file.save(str(path))
