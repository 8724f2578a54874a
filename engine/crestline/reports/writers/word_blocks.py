"""Headings, paragraphs, tables and figures as Word's XML, for our own pages and for a user's template."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from html import escape
from itertools import count
from typing import Any

from docx.opc.constants import CONTENT_TYPE, RELATIONSHIP_TYPE
from docx.opc.packuri import PackURI
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from docx.oxml.shape import CT_Inline
from docx.parts.image import ImagePart
from docx.shared import Pt

from crestline.i18n import tr
from crestline.monitoring.results import Status
from crestline.presentation.formats import cell_text
from crestline.presentation.palette import ACCENT, BORDER, PAPER, SHADE, STATUS_TINTS
from crestline.presentation.table import Table
from crestline.reports.document import Beside, Block, Figure, Heading, Images, Letterhead, Text, Tiles
from crestline.reports.layout import (
    BESIDE_SHARE,
    CONTENTS_INDENT,
    COVER_DROP,
    DENSE_ROW_HEIGHT,
    FIGURE_SPACE_AFTER,
    FIGURE_WIDTH,
    PADDING,
    PAGE_WIDTH,
    STYLES,
    TILE_COUNT_SIZE,
    TILE_LABEL_SIZE,
    fitted,
)
from crestline.reports.writers.pictures import LOGO_BOX, within

W = nsdecls("w")
_FIRST_ID = 70_000  # of pictures and bookmarks, clear of a template's own
_CENTRED = '<w:jc w:val="center"/>'
_UNINDENTED = '<w:ind w:firstLine="0" w:firstLineChars="0"/>'
_KEEP = "<w:keepNext/>"
_NEW_PAGE = "<w:pageBreakBefore/>"
# In points.
_ROOMY_ROW_HEIGHT = 26
_GAP_AFTER_TABLE = 2


def _twips(points: float) -> int:
    """Word's XML gives lengths in twentieths of a point, font sizes in halves and border widths in eighths."""
    return round(20 * points)


def _spacing(before: float, after: float) -> str:
    return f'<w:spacing w:before="{_twips(before)}" w:after="{_twips(after)}" w:line="240" w:lineRule="auto"/>'


_DENSE = f'<w:spacing w:before="0" w:after="0" w:line="{_twips(DENSE_ROW_HEIGHT)}" w:lineRule="exact"/>'


def _run(text: str, properties: str = "") -> str:
    lines = "<w:br/>".join(f'<w:t xml:space="preserve">{escape(line)}</w:t>' for line in text.split("\n"))
    return f"<w:r><w:rPr>{properties}</w:rPr>{lines}</w:r>"


def _field_mark(kind: str) -> str:
    return f'<w:r><w:fldChar w:fldCharType="{kind}"/></w:r>'


def _field_start(instruction: str) -> str:
    code = f'<w:r><w:instrText xml:space="preserve"> {instruction} </w:instrText></w:r>'
    return _field_mark("begin") + code + _field_mark("separate")


def _bookmark(heading: Heading) -> str:
    return f"_Toc9{heading.number.replace('.', '00')}"


def _border(side: str, colour: str, points: float) -> str:
    return f'<w:{side} w:val="single" w:sz="{round(8 * points)}" w:color="{colour[1:]}"/>'


def _keeps_with_next(table: Table, row: int, n_rows: int, is_short: bool) -> bool:
    """A short table stays whole. A long one leaves no row alone on a page, and no table is parted from its notes."""
    if row == n_rows - 1:
        return bool(table.notes) or table.leads
    return is_short or row in (0, 1, n_rows - 2)


@dataclass(frozen=True)
class Look:
    """What a file's paragraph styles do not say."""

    rule_colour: str = ACCENT  # above and below a table
    heading_shade: str = SHADE
    table_style: str = ""  # the id of one that replaces those two
    letter_width: float = 1.0  # the most that its font may take, against ours
    self_numbered: tuple[int, ...] = ()  # the levels of heading that Word numbers


class BlockWriter:
    """Makes elements for a file, and leaves it to the caller to place them.

    They are written as XML: python-docx takes quadratic time to fill a table, and looks up each paragraph's style anew.
    """

    def __init__(self, file: Any, images: Images, look: Look) -> None:
        self.file = file
        self.images = images
        self.look = look
        self.styles = {name: escape(file.styles[name].style_id) for name in STYLES}
        self.width = PAGE_WIDTH  # of the page or the cell that is being filled
        self._ids = count(_FIRST_ID)

    def elements(self, block: Block) -> list[Any]:
        match block:
            case Heading():
                return [self._heading(block)]
            case Text():
                return [self._paragraph(_run(block.text), block.style, _KEEP * block.leads)]
            case Figure():
                return self._figure(block)
            case Beside():
                return self._beside(block)
            case Tiles():
                return self._tiles(block.counts)
        return self._table(block)

    def letterhead(self, head: Letterhead) -> list[Any]:
        *lines, (last, style) = head.lines()
        underline = (
            f'<w:pBdr><w:bottom w:val="single" w:sz="10" w:space="6" w:color="{self.look.rule_colour[1:]}"/></w:pBdr>'
        )
        return [
            *self._logo(head, ""),
            *(self._paragraph(_run(text), style) for text, style in lines),
            self._paragraph(_run(last), style, underline),
        ]

    def cover(self, head: Letterhead, signatures: Sequence[Block]) -> list[Any]:
        return [
            self._paragraph("", "Normal", _spacing(0, COVER_DROP)),
            *self._logo(head, _CENTRED),
            *(self._paragraph(_run(text), style, _spacing(14, 5) + _CENTRED) for text, style in head.lines()),
            self._paragraph("", "Normal", _spacing(0, COVER_DROP)),
            *(element for block in signatures for element in self.elements(block)),
        ]

    def contents_title(self) -> Any:
        size = round(2 * STYLES["Heading 1"].size)
        title = _run(tr("Contents"), f'<w:b/><w:sz w:val="{size}"/>')
        return self._paragraph(title, "Normal", _NEW_PAGE + _UNINDENTED + _CENTRED)

    def contents(self, blocks: Sequence[Block]) -> Iterator[Any]:
        """Only the word processor knows the pages, so each is a field, which the file asks it to fill on opening."""
        settings = self.file.settings.element
        if not settings.xpath("w:updateFields"):
            later = ("hdrShapeDefaults", "footnotePr", "endnotePr", "compat", "docVars", "rsids", "clrSchemeMapping")
            update = parse_xml(f'<w:updateFields {W} w:val="true"/>')
            settings.insert_element_before(update, *(f"w:{name}" for name in later))
        headings = [block for block in blocks if isinstance(block, Heading) and block.number]
        tab = f'<w:tabs><w:tab w:val="right" w:leader="dot" w:pos="{_twips(self.width)}"/></w:tabs>'
        for heading in headings:
            page = _field_start(f"PAGEREF {_bookmark(heading)} \\h") + _run("·") + _field_mark("end")
            words = f"{_run(heading.line)}<w:r><w:tab/></w:r>{page}"
            line = f'<w:hyperlink w:anchor="{_bookmark(heading)}">{words}</w:hyperlink>'
            indent = f'<w:ind w:left="{_twips(CONTENTS_INDENT * (heading.level - 1))}" w:firstLine="0"/>'
            yield self._paragraph(line, f"toc {heading.level}", tab + indent)

    def _paragraph_xml(self, runs: str, style: str, properties: str) -> str:
        return f'<w:pPr><w:pStyle w:val="{self.styles[style]}"/>{properties}</w:pPr>{runs}'

    def _paragraph(self, runs: str, style: str, properties: str = "") -> Any:
        return parse_xml(f"<w:p {W}>{self._paragraph_xml(runs, style, properties)}</w:p>")

    def _heading(self, heading: Heading) -> Any:
        runs = _run(heading.text if heading.level in self.look.self_numbered else heading.line)
        if heading.number:
            mark = next(self._ids)
            runs = f'<w:bookmarkStart w:id="{mark}" w:name="{_bookmark(heading)}"/>{runs}<w:bookmarkEnd w:id="{mark}"/>'
        return self._paragraph(runs, f"Heading {heading.level}", _KEEP + _NEW_PAGE * heading.new_page)

    def _picture(self, png: bytes, box: Sequence[float], description: str, properties: str) -> Any:
        """python-docx would hash every earlier picture again."""
        number = next(self._ids)
        name = f"figure{number}.png"
        part = ImagePart(PackURI(f"/word/media/{name}"), CONTENT_TYPE.PNG, png)
        link = self.file.part.relate_to(part, RELATIONSHIP_TYPE.IMAGE)
        inline = CT_Inline.new_pic_inline(number, link, name, *map(Pt, within(png, *box)))
        inline.docPr.set("descr", description)
        paragraph = self._paragraph("", "Normal", _KEEP + _spacing(0, 0) + _UNINDENTED + properties)
        paragraph.add_r().add_drawing(inline)
        return paragraph

    def _logo(self, head: Letterhead, properties: str) -> list[Any]:
        return [self._picture(head.logo, LOGO_BOX, tr("Logo"), properties)] if head.logo else []

    def _figure(self, figure: Figure) -> list[Any]:
        png = self.images[figure.chart].read_bytes()
        picture = self._picture(png, [min(FIGURE_WIDTH, self.width)], figure.caption, _CENTRED)
        below = _KEEP * figure.leads + _spacing(0, FIGURE_SPACE_AFTER) + _UNINDENTED + _CENTRED
        return [picture, self._paragraph(_run(figure.caption), "Caption", below)]

    def _cell(self, runs: str, align: str, fill: str, keep: bool = True, inset: float = 0, spacing: str = "") -> str:
        shade = f'<w:shd w:val="clear" w:color="auto" w:fill="{fill[1:]}"/>' if fill else ""
        properties = f'{_KEEP * keep}{spacing}<w:ind w:left="{_twips(inset)}"/><w:jc w:val="{align}"/>'
        paragraph = self._paragraph_xml(runs, "Cell", properties)
        return f'<w:tc><w:tcPr>{shade}<w:vAlign w:val="center"/></w:tcPr><w:p>{paragraph}</w:p></w:tc>'

    def _rows(self, rows: list[str], widths: list[float], padding: float, borders: str, keep: bool) -> list[Any]:
        """The table, in the file's own style if it has no borders, and a thin paragraph after it."""
        margins = "".join(f'<w:{side} w:w="{_twips(padding)}" w:type="dxa"/>' for side in ("left", "right"))
        grid = "".join(f'<w:gridCol w:w="{_twips(width)}"/>' for width in widths)
        style = "" if borders else f'<w:tblStyle w:val="{escape(self.look.table_style)}"/>'
        table = (
            f'<w:tbl {W}><w:tblPr>{style}<w:tblW w:w="{_twips(self.width)}" w:type="dxa"/>{_CENTRED}'
            f'<w:tblBorders>{borders}</w:tblBorders><w:tblLayout w:type="fixed"/><w:tblCellMar>{margins}</w:tblCellMar>'
            f'<w:tblLook w:val="0420"/></w:tblPr><w:tblGrid>{grid}</w:tblGrid>{"".join(rows)}</w:tbl>'
        )
        thin = f'<w:spacing w:line="{_twips(_GAP_AFTER_TABLE)}" w:lineRule="exact"/>'
        return [parse_xml(table), self._paragraph("", "Cell", _KEEP * keep + thin)]

    def _table(self, table: Table) -> list[Any]:
        fit = fitted(table, self.width / self.look.letter_width)
        look = self.look
        is_short = fit.is_short
        size = f'<w:sz w:val="{round(2 * fit.size)}"/>'
        heading_shade = "" if look.table_style else look.heading_shade
        rows = []
        for row, texts in enumerate(fit.texts):
            keep = _keeps_with_next(table, row, len(fit.texts), is_short)
            cells = ""
            for column, text in enumerate(texts):
                fill = fit.fills.get((row, column), "")
                fill = heading_shade if fill == SHADE else fill
                cells += self._cell(
                    _run(text, size), fit.align(column), fill, keep, fit.insets[column], _DENSE * table.dense
                )
            properties = "<w:cantSplit/>"
            if table.headed and row == 0:
                properties += "<w:tblHeader/>"
            elif table.roomy:
                properties += f'<w:trHeight w:val="{_twips(_ROOMY_ROW_HEIGHT)}"/>'
            rows.append(f"<w:tr><w:trPr>{properties}</w:trPr>{cells}</w:tr>")
        borders = _border("top", look.rule_colour, points=0.75)
        borders += _border("bottom", look.rule_colour, points=0.75)
        borders += _border("insideH", BORDER, points=0.25)
        borders = "" if look.table_style and table.headed else borders
        widths = [width * look.letter_width for width in fit.widths]
        return [
            *([self._paragraph(_run(table.title), "Caption", _KEEP)] if table.title else []),
            *self._rows(rows, widths, PADDING * fit.size, borders, keep=bool(table.notes) or table.leads),
            *(self._paragraph(_run(note), "Note", _KEEP * table.leads) for note in table.notes),
        ]

    def _beside(self, block: Beside) -> list[Any]:
        whole = self.width
        widths = [(1 - BESIDE_SHARE) * whole, BESIDE_SHARE * whole]
        outer, gap = self._rows(["<w:tr><w:tc/><w:tc/></w:tr>"], widths, 0, '<w:top w:val="nil"/>', keep=False)
        sides: list[Sequence[Block]] = [[block.table], block.figures]
        for cell, width, parts in zip(outer.xpath("w:tr/w:tc"), widths, sides, strict=True):
            self.width = width
            cell.extend(element for part in parts for element in self.elements(part))
        self.width = whole
        return [outer, gap]

    def _tiles(self, counts: dict[Status, int]) -> list[Any]:
        numbers = ""
        labels = ""
        for status, total in counts.items():
            tint = STATUS_TINTS[status]
            numbers += self._cell(_run(str(total), f'<w:b/><w:sz w:val="{2 * TILE_COUNT_SIZE}"/>'), "center", tint)
            labels += self._cell(_run(cell_text(status), f'<w:sz w:val="{2 * TILE_LABEL_SIZE}"/>'), "center", tint)
        rows = [f"<w:tr>{numbers}</w:tr>", f"<w:tr>{labels}</w:tr>"]
        widths = [self.width / len(counts)] * len(counts)
        return self._rows(rows, widths, padding=4, borders=_border("insideV", PAPER, points=4.5), keep=False)
