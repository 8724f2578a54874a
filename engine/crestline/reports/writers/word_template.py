"""A report in a user's own Word file, which supplies the styles, cover, headers and footers."""

from collections.abc import Iterator
from copy import deepcopy
from pathlib import Path
from typing import Any

import docx
from docx.enum.style import WD_STYLE_TYPE
from docx.opc.constants import RELATIONSHIP_TYPE
from docx.oxml import parse_xml
from docx.oxml.ns import qn
from docx.shared import Pt, RGBColor

from crestline.errors import CrestlineError
from crestline.i18n import msg
from crestline.presentation.formats import cell_text
from crestline.presentation.palette import INK
from crestline.reports import templates
from crestline.reports.document import SIGNATURES, Block, Document, Images, Numbering, Template
from crestline.reports.layout import PAGE_WIDTH, STYLES
from crestline.reports.tags import TAG, Tag, blocks_of, parsed, tags_in, value_of
from crestline.reports.writers.office import describe
from crestline.reports.writers.word import whole_report
from crestline.reports.writers.word_blocks import BlockWriter, Look, W

TABLE_STYLE = "Report Table"  # a template's table style with this name is used for every table
_PLAIN_SHADE = "#F2F2F2"
_CELL_MARGINS = 11  # points, on both sides together
_WIDEST_FONT = 1.15  # so that no number breaks in its cell
_TWIPS = 20  # to a point
_CONTENTS = Tag("{{contents}}", "contents", "")
_WHOLE_REPORT = Tag("{{report}}", "report", "")


def _opened(template: Template) -> Any:
    content = templates.checked(template)
    try:
        return docx.Document(content)
    except (ValueError, KeyError, SyntaxError):
        raise templates.unreadable(template) from None


def _margins(file: Any) -> list[Any]:
    """The roots of the headers and footers."""
    kinds = (RELATIONSHIP_TYPE.HEADER, RELATIONSHIP_TYPE.FOOTER)
    return [link.target_part.element for link in file.part.rels.values() if link.reltype in kinds]


def _pieces(paragraph: Any) -> list[Any]:
    """Its own pieces of text, without those of a text box inside it."""
    return [piece for piece in paragraph.iter(qn("w:t")) if next(piece.iterancestors(qn("w:p"))) is paragraph]


def _text(paragraph: Any) -> str:
    return "".join(piece.text or "" for piece in _pieces(paragraph))


def _tagged(file: Any, name: str) -> Iterator[tuple[Any, list[Tag]]]:
    for root in (file.element.body, *_margins(file)):
        for paragraph in list(root.iter(qn("w:p"))):
            text = _text(paragraph).strip()
            tags = tags_in(text, name)
            for tag in tags:
                if tag.is_block and (text != tag.written or root is not file.element.body):
                    problem = msg(
                        "In {place}, the tag {tag} needs a paragraph to itself, outside the headers and footers.",
                        place=name,
                        tag=tag.written,
                    )
                    raise CrestlineError(problem)
            if tags:
                yield paragraph, tags


def check_tags(template: Template) -> None:
    list(_tagged(_opened(template), template.name))


def _fill(paragraph: Any, document: Document, name: str) -> None:
    """Word splits a tag over runs at will. The value takes the look of the run in which the tag begins."""
    pieces = _pieces(paragraph)
    owners = [piece for piece in pieces for _ in piece.text or ""]  # of each letter
    letters = list(_text(paragraph))
    for match in TAG.finditer(_text(paragraph)):
        value = cell_text(value_of(parsed(match[0], name), document, name))
        letters[match.start() : match.end()] = [value, *[""] * (len(match[0]) - 1)]
    for piece in pieces:
        first, *others = "".join(x for x, owner in zip(letters, owners, strict=True) if owner is piece).split("\n")
        piece.text = first
        piece.set(qn("xml:space"), "preserve")
        for line in reversed(others):
            piece.addnext(deepcopy(piece))
            piece.getnext().text = line
            piece.addnext(parse_xml(f"<w:br {W}/>"))


def _complete_styles(file: Any) -> None:
    """A style that the template lacks takes our size, and the template's own font."""
    for name, look in STYLES.items():
        if name in file.styles:
            continue
        style = file.styles.add_style(name, WD_STYLE_TYPE.PARAGRAPH, builtin=name not in ("Note", "Warning", "Cell"))
        if name == "Normal":
            continue
        style.base_style = file.styles["Normal"]
        style.font.size = Pt(look.size)
        style.font.bold = name.startswith(("Title", "Heading"))
        if name == "Warning":
            style.font.color.rgb = RGBColor.from_string(look.colour[1:])
        style.paragraph_format.space_before = Pt(look.space_before)
        style.paragraph_format.space_after = Pt(look.space_after)
        style.paragraph_format.line_spacing = 1
        style.paragraph_format.first_line_indent = 0
        properties = style.element.pPr
        properties.ind.set(qn("w:firstLineChars"), "0")  # Chinese body text is indented in characters
        properties.spacing.addprevious(parse_xml(f'<w:snapToGrid {W} w:val="0"/>'))
        if name.startswith("Heading"):
            properties.append(parse_xml(f'<w:outlineLvl {W} w:val="{int(name[-1]) - 1}"/>'))


def _look(file: Any) -> Look:
    colour = file.styles["Heading 1"].font.color.rgb
    numbered = [level for level in (1, 2) if file.styles[f"Heading {level}"].element.xpath("w:pPr/w:numPr")]
    return Look(
        rule_colour=f"#{colour}" if colour else INK,
        heading_shade=_PLAIN_SHADE,
        table_style=file.styles[TABLE_STYLE].style_id if TABLE_STYLE in file.styles else "",
        letter_width=_WIDEST_FONT,
        self_numbered=tuple(numbered),
    )


def _width_at(paragraph: Any) -> float:
    """In points: of the table cell that it stands in, or else of the text on its pages."""
    if in_cell := paragraph.xpath("ancestor::w:tc[1]/w:tcPr/w:tcW[@w:type='dxa']/@w:w"):
        return float(in_cell[0]) / _TWIPS - _CELL_MARGINS
    page = paragraph.xpath("(w:pPr/w:sectPr | following::w:sectPr)[1]")[0]
    if None in (page.page_width, page.left_margin, page.right_margin):
        return PAGE_WIDTH
    return float(page.page_width.pt - page.left_margin.pt - page.right_margin.pt)


def _replace(paragraph: Any, elements: list[Any]) -> None:
    for element in elements:
        paragraph.addprevious(element)
    # It stays, emptied, if it ends a section or a page, or is all that its cell holds.
    if paragraph.xpath("w:pPr/w:sectPr | .//w:br[@w:type='page'] | parent::w:tc"):
        for piece in _pieces(paragraph):
            piece.text = ""
    else:
        paragraph.getparent().remove(paragraph)


def _place_blocks(places: list[tuple[Any, Tag]], document: Document, writer: BlockWriter) -> None:
    tags = [tag for _, tag in places]
    number = Numbering()
    placed: list[list[Block]] = [list(map(number, blocks_of(tag, document, tags))) for tag in tags]
    for (paragraph, tag), blocks in zip(places, placed, strict=True):
        writer.width = _width_at(paragraph)
        if tag.name == SIGNATURES:
            for before in paragraph.xpath("preceding-sibling::*[1][self::w:p]"):
                before.get_or_add_pPr().keepNext_val = True
        if tag.kind == "contents":
            _replace(paragraph, list(writer.contents([block for blocks in placed for block in blocks])))
        else:
            _replace(paragraph, [element for block in blocks for element in writer.elements(block)])


def _append_report(
    body: Any, document: Document, writer: BlockWriter, has_own_front: bool, has_contents: bool
) -> list[tuple[Any, Tag]]:
    """After the template's own pages, or with our cover if it has none. Returns the places that are still to fill."""
    body.get_or_add_sectPr()
    end = body.add_p()
    if not has_own_front:
        writer.width = _width_at(end)
        _replace(end, whole_report(document, writer))
        return []
    places = []
    if document.has_cover and not has_contents:
        contents = parse_xml(f"<w:p {W}/>")
        end.addprevious(writer.contents_title())
        end.addprevious(contents)
        places.append((contents, _CONTENTS))
    if document.has_cover:
        end.addprevious(parse_xml(f'<w:p {W}><w:r><w:br w:type="page"/></w:r></w:p>'))
    return [*places, (end, _WHOLE_REPORT)]


def write(document: Document, images: Images, path: Path, template: Template) -> None:
    """A template that places no section, table or figure is followed by the whole report."""
    file = _opened(template)
    body = file.element.body
    for attached in file.settings.element.xpath("w:attachedTemplate"):  # a file that Word would load, with its macros
        file.part.part_related_by(RELATIONSHIP_TYPE.SETTINGS).rels.pop(attached.get(qn("r:id")), None)
        attached.getparent().remove(attached)
    has_own_front = bool(body.xpath(".//w:t[normalize-space()] | .//w:drawing"))
    places = []
    for paragraph, tags in list(_tagged(file, template.name)):
        if tags[0].is_block:
            places.append((paragraph, tags[0]))
        else:
            _fill(paragraph, document, template.name)
    _complete_styles(file)
    writer = BlockWriter(file, images, _look(file))
    if all(tag.kind == "contents" for _, tag in places):
        places += _append_report(body, document, writer, has_own_front, has_contents=bool(places))
    _place_blocks(places, document, writer)
    describe(file.core_properties, document.head)
    file.save(str(path))
