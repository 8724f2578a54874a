"""PowerPoint: a title slide, then one message and one exhibit to a slide."""

import io
from dataclasses import replace
from pathlib import Path
from typing import Any

from pptx import Presentation
from pptx.dml.color import RGBColor
from pptx.enum.shapes import MSO_SHAPE
from pptx.enum.text import MSO_ANCHOR, MSO_AUTO_SIZE, PP_ALIGN
from pptx.oxml.ns import qn
from pptx.util import Pt

from crestline.i18n import tr
from crestline.monitoring.results import Status
from crestline.presentation.chart import Chart
from crestline.presentation.formats import cell_text, printable, sentences
from crestline.presentation.palette import ACCENT, INK, MUTED, STATUS_TINTS
from crestline.presentation.table import Table
from crestline.reports.document import Document, Images, Letterhead, Slide, Tiles
from crestline.reports.layout import PADDING, fitted, wrapped
from crestline.reports.writers.pictures import within

_WIDTH, _HEIGHT, _SIDE = 960, 540, 48  # points
_INNER = _WIDTH - 2 * _SIDE
_TOP, _BOTTOM = 96, 500
_TITLE_LAYOUT, _MESSAGE_LAYOUT = 0, 5
_PLAIN_TABLE = "{2D5ABB26-0587-4C30-8999-92F81FD0307C}"  # PowerPoint's "No Style, No Grid"


def _colour(code: str) -> Any:
    return RGBColor.from_string(code[1:])  # type: ignore[no-untyped-call]


def _paint(shape: Any, colour: str) -> None:
    shape.fill.solid()
    shape.fill.fore_color.rgb = _colour(colour)


def _put(frame: Any, text: str, size: float, colour: str = INK, bold: bool = False, align: Any = PP_ALIGN.LEFT) -> None:
    frame.text, frame.word_wrap = printable(text), True
    for paragraph in frame.paragraphs:
        paragraph.alignment, paragraph.font.size = align, Pt(size)
        for run in paragraph.runs:
            font = run.font
            font.name, font.size, font.bold, font.color.rgb = "Arial", Pt(size), bold, _colour(colour)
            font._rPr.append(font._rPr.makeelement(qn("a:ea"), typeface="Microsoft YaHei"))


def _place(
    shape: Any, text: str, top: float, height: float, size: float, colour: str = INK, bold: bool = False
) -> None:
    """Fill a box across the slide, in smaller letters if the text would overflow it."""
    while size > 9 and len(wrapped(text, _INNER / size / (1.1 if bold else 1))) * 1.25 * size > height:
        size -= 1
    shape.left, shape.top, shape.width, shape.height = map(Pt, (_SIDE, top, _INNER, height))
    frame = shape.text_frame
    frame.auto_size, frame.margin_left, frame.margin_right = MSO_AUTO_SIZE.NONE, 0, 0
    _put(frame, text, size, colour, bold)


def _add_text(slide: Any, text: str, top: float, height: float, size: float, colour: str = INK) -> None:
    _place(slide.shapes.add_textbox(0, 0, 0, 0), text, top, height, size, colour)


def _add_box(slide: Any, colour: str, *box: float) -> Any:
    shape = slide.shapes.add_shape(MSO_SHAPE.RECTANGLE, *map(Pt, box))
    _paint(shape, colour)
    shape.line.fill.background()
    shape._element.remove(shape._element.find(qn("p:style")))  # the theme's shadow
    return shape


def _add_table(slide: Any, table: Table, height: float) -> None:
    """The rows that fit at a size that a room can read; the report has the rest."""
    first = replace(table, rows=table.rows[:10]).compact()
    grids = [fitted(first, _INNER, size) for size in (16, 14, 12)]
    grid = next((grid for grid in grids if sum(grid.heights(10)) <= height - 20), grids[-1])
    heights = grid.heights(10)
    while len(heights) > 2 and sum(heights) > height - 20:
        heights.pop()
    shown = slide.shapes.add_table(len(heights), len(grid.widths), *map(Pt, (_SIDE, _TOP, _INNER, sum(heights)))).table
    shown._tbl.tblPr[0].text, shown.first_row = _PLAIN_TABLE, table.headed
    for column, width in zip(shown.columns, grid.widths, strict=True):
        column.width = Pt(width)
    for i, row in enumerate(shown.rows):
        row.height = Pt(heights[i])
        for j, cell in enumerate(row.cells):
            _put(
                cell.text_frame, grid.texts[i][j], grid.size, align=PP_ALIGN.RIGHT if grid.numeric[j] else PP_ALIGN.LEFT
            )
            _paint(cell, grid.fills.get((i, j), "#FFFFFF" if i % 2 else "#F6F8FA"))
            cell.vertical_anchor = MSO_ANCHOR.MIDDLE
            cell.margin_left, cell.margin_right = Pt(PADDING * grid.size + grid.insets[j]), Pt(PADDING * grid.size)
    more = len(table.rows) + table.headed - len(heights)
    if notes := [*table.notes, *[tr("The report lists {count} more.", count=more)] * bool(more)]:
        _add_text(slide, sentences(notes), _TOP + height - 20, 20, 12, MUTED)


def _add_tiles(slide: Any, counts: dict[Status, int]) -> None:
    step = (_INNER + 16) / len(counts)
    for i, (status, count) in enumerate(counts.items()):
        frame = _add_box(slide, STATUS_TINTS[status], _SIDE + i * step, 160, step - 16, 190).text_frame
        _put(frame, f"{count}\n{cell_text(status)}", 22, align=PP_ALIGN.CENTER)
        frame.paragraphs[0].runs[0].font.size = Pt(72)


def _add_title(slide: Any, head: Letterhead) -> None:
    _place(slide.shapes.title, head.title, 170, 120, 40, ACCENT, bold=True)
    slide.shapes.title.text_frame.vertical_anchor = MSO_ANCHOR.BOTTOM
    _add_box(slide, ACCENT, _SIDE, 300, _INNER, 3)
    lines = "\n".join(filter(None, (head.subtitle, head.organisation, head.byline)))
    _place(slide.placeholders[1], lines, 316, 140, 20, MUTED)
    if head.logo:
        slide.shapes.add_picture(io.BytesIO(head.logo), *map(Pt, (_SIDE, _SIDE, *within(head.logo, 240, 70))))


def _add_message(slide: Any, content: Slide, images: Images) -> None:
    _place(slide.shapes.title, content.message, 18, 66, 26, ACCENT, bold=True)
    exhibit, height = content.exhibit, float(_BOTTOM - _TOP)
    if content.text and exhibit:
        below = min(100, 8 + 20 * len(wrapped(content.text, _INNER / 16)))
        _add_text(slide, content.text, _BOTTOM - below, below, 16)
        height -= below + 6
    elif content.text:
        _add_text(slide, content.text, _TOP, height, 20)
    match exhibit:
        case Chart():
            size = within(images[exhibit], _INNER, height)
            slide.shapes.add_picture(
                str(images[exhibit]), *map(Pt, ((_WIDTH - size[0]) / 2, _TOP + (height - size[1]) / 2, *size))
            )
        case Table():
            _add_table(slide, exhibit, height)
        case Tiles():
            _add_tiles(slide, exhibit.counts)


def write(document: Document, images: Images, path: Path) -> None:
    deck, head = Presentation(), document.head
    stretch = Pt(_WIDTH) / (deck.slide_width or 1)
    deck.slide_width, deck.slide_height = Pt(_WIDTH), Pt(_HEIGHT)
    for layout in (deck.slide_master, *deck.slide_layouts):  # the template is 4:3
        for box in layout._element.xpath(".//p:spPr/a:xfrm"):
            box.x, box.cx = round(box.x * stretch), round(box.cx * stretch)
    about = deck.core_properties
    about.title, about.author, about.last_modified_by, about.comments = head.title[:255], head.author, "", ""
    _add_title(deck.slides.add_slide(deck.slide_layouts[_TITLE_LAYOUT]), head)
    for number, content in enumerate(document.slides, 2):
        slide = deck.slides.add_slide(deck.slide_layouts[_MESSAGE_LAYOUT])
        _add_message(slide, content, images)
        _add_text(slide, f"{number}  |  {wrapped(head.title, 70)[0]}", 508, 22, 10, MUTED)
    deck.save(str(path))
