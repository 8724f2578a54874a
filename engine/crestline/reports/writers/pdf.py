"""PDF, with the font embedded and a bookmark for each heading."""

import io
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from reportlab import platypus, rl_config
from reportlab.lib.colors import HexColor
from reportlab.lib.enums import TA_CENTER, TA_LEFT, TA_RIGHT
from reportlab.lib.styles import ParagraphStyle
from reportlab.pdfbase import pdfdoc

from crestline.i18n import tr
from crestline.monitoring.results import Status
from crestline.presentation.formats import cell_text
from crestline.presentation.palette import ACCENT, BORDER, INK, MUTED, PAPER, STATUS_TINTS
from crestline.presentation.table import Table
from crestline.reports.document import Beside, Block, Document, Figure, Heading, Images, Letterhead, Text, Tiles
from crestline.reports.layout import (
    A4,
    BESIDE_SHARE,
    CONTENTS_INDENT,
    COVER_DROP,
    DENSE_ROW_HEIGHT,
    FIGURE_SPACE_AFTER,
    FIGURE_WIDTH,
    FOOTER_WIDTH,
    LINE_HEIGHT,
    MARGIN,
    PADDING,
    PAGE_WIDTH,
    STYLES,
    TILE_COUNT_SIZE,
    TILE_LABEL_SIZE,
    FittedTable,
    first_line,
    fitted,
    wrapped,
)
from crestline.reports.writers.glyphs import FACE, ems, is_plain, markup, usual_letters
from crestline.reports.writers.pictures import LOGO_BOX, compressed_rows, pixels, within

_LEADING_ROWS = 3  # of a long table, which go over to a page with what it leads
_MOST_LINES = 40  # of one row; a longer cell goes on in the next
_LEADING = 1.4  # ems from one line of a paragraph to the next
_SPARE_EM = 0.3  # so that reportlab never breaks a line again
_PNG_PREDICTOR = 15  # PDF's code for rows that are filtered as in a PNG file
# In points.
_ROW_PADDING = 2.5  # above and below
_ROOMY_ROW_PADDING = 8
_THIN_BORDER = 0.3
_THICK_BORDER = 0.75
_TILE_GAP = 4.5
_LONG_TABLE_ROOM = 150  # with less left on a page, a long table starts on the next
_NUMBER_ROOM = 26  # for a page's number
_FOOTER_BASELINE = 30
_BOOKMARK_RISE = 40  # from below a heading to where its bookmark leads


class _Picture(platypus.Flowable):  # type: ignore[misc]
    """An RGB PNG file, copied in as it is: reportlab would unpack it and compress it again."""

    def __init__(self, path: Path, width: float) -> None:
        super().__init__()
        self.path = path
        self.hAlign = "CENTER"
        self.width, self.height = within(path, width)

    def draw(self) -> None:
        name = self.path.stem
        if not self.canv.hasForm(name):
            across, down = pixels(self.path)
            kind = {"Type": "/XObject", "Subtype": "/Image", "ColorSpace": "/DeviceRGB", "BitsPerComponent": 8}
            rows = pdfdoc.PDFDictionary({"Predictor": _PNG_PREDICTOR, "Colors": 3, "Columns": across})
            about = kind | {"Width": across, "Height": down, "Filter": "/FlateDecode", "DecodeParms": rows}
            self.canv._doc.addForm(name, pdfdoc.PDFStream(pdfdoc.PDFDictionary(about), compressed_rows(self.path)))
        self.canv.scale(self.width, self.height)
        self.canv.doForm(name)


class _ContentsLine(platypus.Flowable):  # type: ignore[misc]
    """Its page number is a form that is drawn when the heading's page is known, so that one pass is enough."""

    def __init__(self, heading: Heading) -> None:
        super().__init__()
        self.target = heading.number
        self.title = _paragraph(heading.line, f"toc {heading.level}", leftIndent=CONTENTS_INDENT * (heading.level - 1))
        self.spaceBefore = self.title.style.spaceBefore

    def wrap(self, width: float, height: float) -> tuple[float, float]:
        _, self.height = self.title.wrap(width - _NUMBER_ROOM, height)
        return width, self.height

    def draw(self) -> None:
        self.title.drawOn(self.canv, 0, 0)
        self.canv.linkRect("", self.target, (0, 0, PAGE_WIDTH, self.height), relative=1, thickness=0)
        baseline = self.title.style.leading - self.title.style.fontSize
        self.canv.setStrokeColor(BORDER)
        self.canv.setDash(1, 2)
        self.canv.line(
            max(self.title.getActualLineWidths0()) + _ROW_PADDING, baseline, PAGE_WIDTH - _NUMBER_ROOM, baseline
        )
        self.canv.translate(0, baseline)
        self.canv.doForm(f"page-of-{self.target}")


def _paragraph(text: str, name: str, **more: Any) -> Any:
    size, colour, before, after = STYLES[name]
    spacing = {"leading": _LEADING * size, "spaceBefore": before, "spaceAfter": after} | more
    chinese = any("\u2e80" <= letter <= "\u9fff" for letter in text)
    style = ParagraphStyle(name, fontName=FACE, fontSize=size, textColor=colour, **spacing)
    room = (PAGE_WIDTH - style.leftIndent) / size - _SPARE_EM
    lines = wrapped(text, room, ems) if chinese else [text]  # reportlab would start lines with punctuation
    return platypus.Paragraph("<br/>".join(map(markup, lines)), style)


def _table_style(fit: FittedTable, table: Table) -> list[tuple[Any, ...]]:
    """In reportlab's commands, a range of cells runs from one (column, row) to another, and -1 is the last."""
    every_cell = ((0, 0), (-1, -1))
    first_row = ((0, 0), (-1, 0))
    later_rows = ((0, 1), (-1, -1))
    last_row = ((0, -1), (-1, -1))
    side_padding = PADDING * fit.size
    style: list[tuple[Any, ...]] = [
        ("FONT", *every_cell, FACE, fit.size, LINE_HEIGHT * fit.size),
        ("TEXTCOLOR", *every_cell, HexColor(INK)),
        ("VALIGN", *every_cell, "MIDDLE"),
        ("RIGHTPADDING", *every_cell, side_padding),
        ("TOPPADDING", *every_cell, _ROW_PADDING),
        ("BOTTOMPADDING", *every_cell, _ROW_PADDING),
        ("LINEBELOW", *every_cell, _THIN_BORDER, HexColor(BORDER)),
        ("LINEABOVE", *first_row, _THICK_BORDER, ACCENT),
        ("LINEBELOW", *last_row, _THICK_BORDER, ACCENT),
    ]
    if table.dense:
        padding = (DENSE_ROW_HEIGHT - LINE_HEIGHT * fit.size) / 2
        style += [(side, *every_cell, padding) for side in ("TOPPADDING", "BOTTOMPADDING")]
    if table.roomy:
        style.append(("TOPPADDING", *later_rows, _ROOMY_ROW_PADDING))
        style.append(("BOTTOMPADDING", *later_rows, _ROOMY_ROW_PADDING))
    for column, inset in enumerate(fit.insets):
        whole_column = ((column, 0), (column, -1))
        style.append(("LEFTPADDING", *whole_column, side_padding + inset))
        if fit.numeric[column]:
            style.append(("ALIGN", *whole_column, "RIGHT"))
    return style


def _cell(lines: list[str], fit: FittedTable, column: int) -> Any:
    """Plain text where the usual font has every letter, since a paragraph is far slower."""
    text = "\n".join(lines)
    if is_plain(text):
        return text
    look = {"fontName": FACE, "fontSize": fit.size, "leading": LINE_HEIGHT * fit.size, "textColor": INK}
    style = ParagraphStyle("Cell", alignment=TA_RIGHT if fit.numeric[column] else TA_LEFT, **look)
    return platypus.Paragraph("<br/>".join(map(markup, lines)), style)


def _rows(table: Table, fit: FittedTable, rows: Sequence[int]) -> Any:
    style = _table_style(fit, table)
    printed_rows: list[list[Any]] = []
    for row in rows:
        cells = [fit.lines(text, column) for column, text in enumerate(fit.texts[row])]
        for start in range(0, max(map(len, cells)), _MOST_LINES):
            for column in range(len(cells)):
                if fill := fit.fills.get((row, column)):
                    place = (column, len(printed_rows))
                    style.append(("BACKGROUND", place, place, fill))
            parts = (lines[start : start + _MOST_LINES] for lines in cells)
            printed_rows.append([_cell(lines, fit, column) for column, lines in enumerate(parts)])
    return platypus.LongTable(printed_rows, fit.widths, style=style, repeatRows=int(table.headed), spaceAfter=6)


def _table(table: Table) -> tuple[list[Any], list[Any]]:
    """What may break across pages, and then what stays together."""
    fit = fitted(table)
    rows = range(len(fit.texts))
    caption = [_paragraph(table.title, "Caption")] if table.title else []
    notes = [_paragraph(note, "Note") for note in table.notes]
    if fit.is_short or (table.leads and len(table.rows) <= _LEADING_ROWS):
        return [], [*caption, _rows(table, fit, rows), *notes]
    if not table.leads:
        return [*caption, _rows(table, fit, rows), *notes], []
    last_rows = [*rows[: table.headed], *rows[-_LEADING_ROWS:]]
    return [*caption, _rows(table, fit, rows[:-_LEADING_ROWS])], [_rows(table, fit, last_rows), *notes]


def _figure(figure: Figure, images: Images, width: float) -> list[Any]:
    caption = _paragraph(figure.caption, "Caption", alignment=TA_CENTER, spaceBefore=0, spaceAfter=FIGURE_SPACE_AFTER)
    return [_Picture(images[figure.chart], width), caption]


def _beside(block: Beside, images: Images) -> Any:
    right = BESIDE_SHARE * PAGE_WIDTH
    fit = fitted(block.table, PAGE_WIDTH - right)
    table = [_rows(block.table, fit, range(len(fit.texts))), *(_paragraph(note, "Note") for note in block.table.notes)]
    figures = [part for figure in block.figures for part in _figure(figure, images, right)]
    style: list[tuple[Any, ...]] = [(side, (0, 0), (-1, -1), 0) for side in ("LEFTPADDING", "RIGHTPADDING")]
    return platypus.Table(
        [[table, figures]], [PAGE_WIDTH - right, right], style=[*style, ("VALIGN", (0, 0), (-1, -1), "TOP")]
    )


def _tiles(counts: dict[Status, int]) -> Any:
    count_leading = TILE_COUNT_SIZE + 4
    label_leading = TILE_LABEL_SIZE + 5
    style: list[tuple[Any, ...]] = [
        ("FONT", (0, 0), (-1, 0), FACE, TILE_COUNT_SIZE, count_leading),
        ("FONT", (0, 1), (-1, 1), FACE, TILE_LABEL_SIZE, label_leading),
        ("ALIGN", (0, 0), (-1, -1), "CENTER"),
        ("LINEBEFORE", (1, 0), (-1, -1), _TILE_GAP, PAPER),
    ]
    for column, status in enumerate(counts):
        style.append(("BACKGROUND", (column, 0), (column, 1), STATUS_TINTS[status]))
    rows = [[str(count) for count in counts.values()], [cell_text(status) for status in counts]]
    return platypus.Table(rows, PAGE_WIDTH / len(counts), style=style, spaceBefore=2, spaceAfter=8)


def _letterhead(head: Letterhead) -> Iterator[Any]:
    if head.logo:
        yield platypus.Image(io.BytesIO(head.logo), *within(head.logo, *LOGO_BOX), hAlign="LEFT")
        yield platypus.Spacer(width=0, height=5)
    yield from (_paragraph(text, style) for text, style in head.lines())
    yield platypus.HRFlowable(width="100%", thickness=1.2, color=HexColor(ACCENT))


def _cover(head: Letterhead, signatures: list[Block], blocks: list[Block]) -> Iterator[Any]:
    yield platypus.Spacer(width=0, height=COVER_DROP)
    if head.logo:
        yield platypus.Image(io.BytesIO(head.logo), *within(head.logo, *LOGO_BOX))
    yield from (_paragraph(text, style, alignment=TA_CENTER, spaceBefore=14) for text, style in head.lines())
    yield platypus.Spacer(width=0, height=COVER_DROP)
    yield from _story(signatures, {})
    yield platypus.PageBreak()
    yield _paragraph(tr("Contents"), "Heading 1")
    yield from (_ContentsLine(block) for block in blocks if isinstance(block, Heading))
    yield platypus.PageBreak()


def _story(blocks: list[Block], images: Images) -> Iterator[Any]:
    waiting: list[Any] = []  # what leads waits for what follows it, and starts a page with it if that does not fit
    for block in blocks:
        match block:
            case Heading():
                if block.new_page:
                    yield from [*waiting, platypus.PageBreak()]
                    waiting = []
                waiting.append(_paragraph(block.line, f"Heading {block.level}"))
                waiting[-1].heading = block
            case Text():
                waiting.append(_paragraph(block.text, block.style))
            case Figure():
                waiting += _figure(block, images, FIGURE_WIDTH)
            case Beside():
                waiting.append(_beside(block, images))
            case Tiles():
                waiting.append(_tiles(block.counts))
            case Table():
                loose, together = _table(block)
                if loose:
                    yield from [platypus.CondPageBreak(_LONG_TABLE_ROOM), *waiting, *loose]
                    waiting = []
                waiting += together
        if waiting and not (isinstance(block, Heading) or getattr(block, "leads", False)):
            yield platypus.KeepTogether(waiting)
            waiting = []
    yield platypus.KeepTogether(waiting)


def write(document: Document, images: Images, path: Path) -> None:
    usual_letters()  # registers the font
    rl_config.useA85 = 0  # slow, and makes pictures a quarter larger
    head = document.head
    file = platypus.BaseDocTemplate(str(path), pagesize=A4, title=head.title, author=head.author, creator="Crestline")

    def footer(canvas: Any, _: Any) -> None:
        if document.has_cover and file.page == 1:
            return
        size = STYLES["Note"].size
        title = _paragraph(first_line(head.title, FOOTER_WIDTH), "Note", leading=size)
        title.wrap(PAGE_WIDTH, size)
        title.drawOn(canvas, MARGIN, _FOOTER_BASELINE)
        canvas.setFont(FACE, size)
        canvas.setFillColor(MUTED)
        canvas.drawRightString(MARGIN + PAGE_WIDTH, _FOOTER_BASELINE, str(file.page))

    def bookmark(flowable: Any) -> None:
        if heading := getattr(flowable, "heading", None):
            canvas = file.canv
            canvas.bookmarkHorizontalAbsolute(heading.number, file.frame._y + _BOOKMARK_RISE)
            canvas.addOutlineEntry(heading.line, heading.number, heading.level - 1)
            canvas.beginForm(f"page-of-{heading.number}", lowery=-_ROW_PADDING)
            canvas.setFont(FACE, STYLES[f"toc {heading.level}"].size)
            canvas.drawRightString(PAGE_WIDTH, 0, str(file.page))
            canvas.endForm()

    no_padding = {"leftPadding": 0, "bottomPadding": 0, "rightPadding": 0, "topPadding": 0}
    frame = platypus.Frame(MARGIN, MARGIN, width=PAGE_WIDTH, height=A4[1] - 2 * MARGIN, **no_padding)
    file.addPageTemplates(platypus.PageTemplate(frames=[frame], onPage=footer))
    file.afterFlowable = bookmark
    signatures, blocks = document.pages()
    front = _cover(head, signatures, blocks) if document.has_cover else _letterhead(head)
    file.build([*front, *_story(blocks, images)])
