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
from crestline.presentation.palette import ACCENT, INK, MUTED, PAPER, STATUS_TINTS
from crestline.presentation.table import Table
from crestline.reports.document import Document, Images, Letterhead, Slide, Tiles
from crestline.reports.layout import PADDING, FittedTable, first_line, fitted, wrapped
from crestline.reports.writers.office import CHINESE_FONT, LATIN_FONT, describe
from crestline.reports.writers.pictures import within

# In points.
_WIDTH = 960
_HEIGHT = 540
_MARGIN = 48
_INNER_WIDTH = _WIDTH - 2 * _MARGIN
_TOP = 96  # of the exhibit and its text
_BOTTOM = 500
_LOGO_BOX = (240, 70)
_SMALLEST_SIZE = 9  # of a font that shrinks to fit
_TEXT_SIZE = 16  # below an exhibit
_TEXT_PADDING = 8
_TEXT_GAP = 6  # from the exhibit
_TALLEST_TEXT = 100
_TABLE_SIZES = (16, 14, 12)  # that a room can read
_ROW_PADDING = 10
_NOTE_HEIGHT = 20  # below a table
_TILE_GAP = 16
_TILE_COUNT_SIZE = 72

_LINE_HEIGHT = 1.25  # ems
_PARAGRAPH_GAP = 0.5  # ems
_BOLD_WIDTH = 1.1  # times that of plain letters
_FOOTER_WIDTH = 70  # ems of the title that a footer shows
_MOST_ROWS = 10
_STRIPE = "#F6F8FA"  # of every other row
_TITLE_LAYOUT = 0  # places in python-pptx's template
_MESSAGE_LAYOUT = 5
_PLAIN_TABLE = "{2D5ABB26-0587-4C30-8999-92F81FD0307C}"  # PowerPoint's "No Style, No Grid"


def _colour(code: str) -> Any:
    return RGBColor.from_string(code[1:])  # type: ignore[no-untyped-call]


def _paint(shape: Any, colour: str) -> None:
    shape.fill.solid()
    shape.fill.fore_color.rgb = _colour(colour)


def _put(frame: Any, text: str, size: float, colour: str = INK, bold: bool = False, align: Any = PP_ALIGN.LEFT) -> None:
    frame.text = printable(text)
    frame.word_wrap = True
    for paragraph in frame.paragraphs:
        paragraph.alignment = align
        paragraph.font.size = Pt(size)
        for run in paragraph.runs:
            font = run.font
            font.name = LATIN_FONT
            font.size = Pt(size)
            font.bold = bold
            font.color.rgb = _colour(colour)
            font._rPr.append(font._rPr.makeelement(qn("a:ea"), typeface=CHINESE_FONT))


def _text_height(text: str, size: float, bold: bool = False) -> float:
    ems = _INNER_WIDTH / size
    if bold:
        ems /= _BOLD_WIDTH
    return (len(wrapped(text, ems)) * _LINE_HEIGHT + text.count("\n") * _PARAGRAPH_GAP) * size


def _place(
    shape: Any, text: str, top: float, height: float, size: float, colour: str = INK, bold: bool = False
) -> None:
    """Fill a box across the slide, in smaller letters if the text would overflow it."""
    while size > _SMALLEST_SIZE and _text_height(text, size, bold) > height:
        size -= 1
    shape.left = Pt(_MARGIN)
    shape.top = Pt(top)
    shape.width = Pt(_INNER_WIDTH)
    shape.height = Pt(height)
    frame = shape.text_frame
    frame.auto_size = MSO_AUTO_SIZE.NONE
    frame.margin_left = frame.margin_right = 0
    _put(frame, text, size, colour, bold)
    for paragraph in frame.paragraphs[1:]:
        paragraph.space_before = Pt(_PARAGRAPH_GAP * size)


def _add_text(slide: Any, text: str, top: float, height: float, size: float, colour: str = INK) -> None:
    _place(slide.shapes.add_textbox(0, 0, 0, 0), text, top, height, size, colour)


def _add_box(slide: Any, colour: str, left: float, top: float, width: float, height: float) -> Any:
    shape = slide.shapes.add_shape(MSO_SHAPE.RECTANGLE, Pt(left), Pt(top), Pt(width), Pt(height))
    _paint(shape, colour)
    shape.line.fill.background()
    shape._element.remove(shape._element.find(qn("p:style")))  # the theme's shadow
    return shape


def _fitted_to_slide(table: Table, height: float) -> FittedTable:
    """The first rows in the largest letters at which they fit, or else in the smallest."""
    first_rows = replace(table, rows=table.rows[:_MOST_ROWS]).compact()
    for size in _TABLE_SIZES:
        fit = fitted(first_rows, _INNER_WIDTH, size)
        if sum(fit.heights(_ROW_PADDING)) <= height:
            break
    return fit


def _fill_cell(cell: Any, fit: FittedTable, row: int, column: int) -> None:
    align = PP_ALIGN.RIGHT if fit.numeric[column] else PP_ALIGN.LEFT
    _put(cell.text_frame, fit.texts[row][column], fit.size, align=align)
    _paint(cell, fit.fills.get((row, column), PAPER if row % 2 else _STRIPE))
    cell.vertical_anchor = MSO_ANCHOR.MIDDLE
    cell.margin_left = Pt(PADDING * fit.size + fit.insets[column])
    cell.margin_right = Pt(PADDING * fit.size)


def _add_table(slide: Any, table: Table, height: float) -> None:
    """The rows that fit, and at least two; the report has the rest."""
    room = height - _NOTE_HEIGHT
    fit = _fitted_to_slide(table, room)
    heights = fit.heights(_ROW_PADDING)
    while len(heights) > 2 and sum(heights) > room:
        heights.pop()
    box = (Pt(_MARGIN), Pt(_TOP), Pt(_INNER_WIDTH), Pt(sum(heights)))
    shown = slide.shapes.add_table(len(heights), len(fit.widths), *box).table
    shown._tbl.tblPr[0].text = _PLAIN_TABLE
    shown.first_row = table.headed
    for shown_column, width in zip(shown.columns, fit.widths, strict=True):
        shown_column.width = Pt(width)
    for row, shown_row in enumerate(shown.rows):
        shown_row.height = Pt(heights[row])
        for column, cell in enumerate(shown_row.cells):
            _fill_cell(cell, fit, row, column)
    n_shown = len(heights) - 1 if table.headed else len(heights)
    notes = list(table.notes)
    if n_shown < len(table.rows):
        notes.append(tr("The report lists {count} more.", count=len(table.rows) - n_shown))
    if notes:
        _add_text(slide, sentences(notes), top=_TOP + room, height=_NOTE_HEIGHT, size=12, colour=MUTED)


def _add_tiles(slide: Any, counts: dict[Status, int]) -> None:
    step = (_INNER_WIDTH + _TILE_GAP) / len(counts)
    for index, (status, count) in enumerate(counts.items()):
        left = _MARGIN + index * step
        frame = _add_box(slide, STATUS_TINTS[status], left, top=160, width=step - _TILE_GAP, height=190).text_frame
        _put(frame, f"{count}\n{cell_text(status)}", size=22, align=PP_ALIGN.CENTER)
        frame.paragraphs[0].runs[0].font.size = Pt(_TILE_COUNT_SIZE)


def _add_picture(slide: Any, picture: Path, room: float) -> None:
    """In the middle of the height that there is room for."""
    width, height = within(picture, _INNER_WIDTH, room)
    left = (_WIDTH - width) / 2
    top = _TOP + (room - height) / 2
    slide.shapes.add_picture(str(picture), Pt(left), Pt(top), Pt(width), Pt(height))


def _add_title(slide: Any, head: Letterhead) -> None:
    _place(slide.shapes.title, head.title, top=170, height=120, size=40, colour=ACCENT, bold=True)
    slide.shapes.title.text_frame.vertical_anchor = MSO_ANCHOR.BOTTOM
    _add_box(slide, ACCENT, left=_MARGIN, top=300, width=_INNER_WIDTH, height=3)
    lines = "\n".join(filter(None, (head.subtitle, head.organisation, head.byline)))
    _place(slide.placeholders[1], lines, top=316, height=140, size=20, colour=MUTED)
    if head.logo:
        width, height = within(head.logo, *_LOGO_BOX)
        slide.shapes.add_picture(io.BytesIO(head.logo), Pt(_MARGIN), Pt(_MARGIN), Pt(width), Pt(height))


def _add_message(slide: Any, content: Slide, images: Images) -> None:
    _place(slide.shapes.title, content.message, top=18, height=66, size=26, colour=ACCENT, bold=True)
    exhibit = content.exhibit
    room: float = _BOTTOM - _TOP
    if content.text and exhibit:
        text_height = min(_TALLEST_TEXT, _TEXT_PADDING + _text_height(content.text, _TEXT_SIZE))
        _add_text(slide, content.text, top=_BOTTOM - text_height, height=text_height, size=_TEXT_SIZE)
        room -= text_height + _TEXT_GAP
    elif content.text:
        _add_text(slide, content.text, top=_TOP, height=room, size=20)
    match exhibit:
        case Chart():
            _add_picture(slide, images[exhibit], room)
        case Table():
            _add_table(slide, exhibit, room)
        case Tiles():
            _add_tiles(slide, exhibit.counts)


def _widen(deck: Any) -> None:
    """The template is 4:3."""
    stretch = Pt(_WIDTH) / deck.slide_width
    deck.slide_width = Pt(_WIDTH)
    deck.slide_height = Pt(_HEIGHT)
    for layout in (deck.slide_master, *deck.slide_layouts):
        for box in layout._element.xpath(".//p:spPr/a:xfrm"):
            box.x = round(box.x * stretch)
            box.cx = round(box.cx * stretch)


def write(document: Document, images: Images, path: Path) -> None:
    deck = Presentation()
    _widen(deck)
    describe(deck.core_properties, document.head)
    _add_title(deck.slides.add_slide(deck.slide_layouts[_TITLE_LAYOUT]), document.head)
    short_title = first_line(document.head.title, _FOOTER_WIDTH)
    for number, content in enumerate(document.slides, start=2):
        slide = deck.slides.add_slide(deck.slide_layouts[_MESSAGE_LAYOUT])
        _add_message(slide, content, images)
        _add_text(slide, f"{number}  |  {short_title}", top=508, height=22, size=10, colour=MUTED)
    deck.save(str(path))
