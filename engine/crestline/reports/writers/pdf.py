"""PDF, with the font embedded and a bookmark for each heading."""

import io
from collections.abc import Iterator
from html import escape
from pathlib import Path
from typing import Any

from reportlab import platypus, rl_config
from reportlab.lib.colors import HexColor
from reportlab.lib.enums import TA_CENTER
from reportlab.lib.styles import ParagraphStyle
from reportlab.pdfbase import pdfdoc, pdfmetrics
from reportlab.pdfbase.ttfonts import TTFont

from crestline.monitoring.results import Status
from crestline.presentation.formats import cell_text
from crestline.presentation.palette import ACCENT, BORDER, INK, MUTED, PAPER, STATUS_TINTS
from crestline.presentation.table import Table
from crestline.reports.document import Document, Figure, Heading, Images, Letterhead, Text, Tiles
from crestline.reports.layout import (
    A4,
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
    UNBROKEN_ROWS,
    FittedTable,
    first_line,
    fitted,
    wrapped,
)
from crestline.reports.writers.pictures import LOGO_BOX, compressed_rows, pixels, within
from crestline_resources import FONT

_FACE = "Crestline"
_MOST_LINES = 40  # of one row; a longer cell goes on in the next
_LEADING = 1.4  # ems from one line of a paragraph to the next
_PNG_PREDICTOR = 15  # PDF's code for rows that are filtered as in a PNG file
# In points.
_ROW_PADDING = 2.5  # above and below
_ROOMY_ROW_PADDING = 8
_THIN_BORDER = 0.3
_THICK_BORDER = 0.75
_TILE_GAP = 4.5
_LONG_TABLE_ROOM = 150  # with less left on a page, a long table starts on the next
_FOOTER_BASELINE = 30
_BOOKMARK_RISE = 40  # from below a heading to where its bookmark leads


class _Picture(platypus.Flowable):  # type: ignore[misc]
    """An RGB PNG file, copied in as it is: reportlab would unpack it and compress it again."""

    def __init__(self, path: Path) -> None:
        super().__init__()
        self.path = path
        self.hAlign = "CENTER"
        self.width, self.height = within(path, FIGURE_WIDTH)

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


def _paragraph(text: str, name: str, **more: Any) -> Any:
    size, colour, before, after = STYLES[name]
    spacing = {"leading": _LEADING * size, "spaceBefore": before, "spaceAfter": after} | more
    chinese = any("\u2e80" <= letter <= "\u9fff" for letter in text)
    style = ParagraphStyle(name, fontName=_FACE, fontSize=size, textColor=colour, **spacing)
    lines = wrapped(text, PAGE_WIDTH / size) if chinese else [text]  # reportlab would start lines with punctuation
    return platypus.Paragraph("<br/>".join(map(escape, lines)).replace("  ", "&nbsp; "), style)


def _table_style(fit: FittedTable, roomy: bool) -> list[tuple[Any, ...]]:
    """In reportlab's commands, a range of cells runs from one (column, row) to another, and -1 is the last."""
    every_cell = ((0, 0), (-1, -1))
    first_row = ((0, 0), (-1, 0))
    later_rows = ((0, 1), (-1, -1))
    last_row = ((0, -1), (-1, -1))
    side_padding = PADDING * fit.size
    style: list[tuple[Any, ...]] = [
        ("FONT", *every_cell, _FACE, fit.size, LINE_HEIGHT * fit.size),
        ("TEXTCOLOR", *every_cell, HexColor(INK)),
        ("VALIGN", *every_cell, "MIDDLE"),
        ("RIGHTPADDING", *every_cell, side_padding),
        ("TOPPADDING", *every_cell, _ROW_PADDING),
        ("BOTTOMPADDING", *every_cell, _ROW_PADDING),
        ("LINEBELOW", *every_cell, _THIN_BORDER, HexColor(BORDER)),
        ("LINEABOVE", *first_row, _THICK_BORDER, ACCENT),
        ("LINEBELOW", *last_row, _THICK_BORDER, ACCENT),
    ]
    if roomy:
        style.append(("TOPPADDING", *later_rows, _ROOMY_ROW_PADDING))
        style.append(("BOTTOMPADDING", *later_rows, _ROOMY_ROW_PADDING))
    for column, inset in enumerate(fit.insets):
        whole_column = ((column, 0), (column, -1))
        style.append(("LEFTPADDING", *whole_column, side_padding + inset))
        if fit.numeric[column]:
            style.append(("ALIGN", *whole_column, "RIGHT"))
    return style


def _table(table: Table) -> Iterator[Any]:
    fit = fitted(table)
    style = _table_style(fit, table.roomy)
    printed_rows: list[list[str]] = []
    for row, texts in enumerate(fit.texts):
        cells = [fit.lines(text, column) for column, text in enumerate(texts)]
        for start in range(0, max(map(len, cells)), _MOST_LINES):
            for column in range(len(texts)):
                if fill := fit.fills.get((row, column)):
                    place = (column, len(printed_rows))
                    style.append(("BACKGROUND", place, place, fill))
            printed_rows.append(["\n".join(lines[start : start + _MOST_LINES]) for lines in cells])
    if table.title:
        yield _paragraph(table.title, "Caption")
    yield platypus.LongTable(printed_rows, fit.widths, style=style, repeatRows=int(table.headed), spaceAfter=6)
    for note in table.notes:
        yield _paragraph(note, "Note")


def _tiles(counts: dict[Status, int]) -> Any:
    count_leading = TILE_COUNT_SIZE + 4
    label_leading = TILE_LABEL_SIZE + 5
    style: list[tuple[Any, ...]] = [
        ("FONT", (0, 0), (-1, 0), _FACE, TILE_COUNT_SIZE, count_leading),
        ("FONT", (0, 1), (-1, 1), _FACE, TILE_LABEL_SIZE, label_leading),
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


def _story(document: Document, images: Images) -> Iterator[Any]:
    yield from _letterhead(document.head)
    titles: list[Any] = []  # headings wait for what follows them, and start a page with it if it does not fit
    for block in document.blocks:
        match block:
            case Heading():
                if block.new_page:
                    yield platypus.PageBreak()
                titles.append(_paragraph(block.text, f"Heading {block.level}"))
                titles[-1].heading = block
                continue
            case Text(leads=True):
                titles.append(_paragraph(block.text, "Normal"))
                continue
            case Text():
                parts = [_paragraph(block.text, "Note" if block.small else "Normal")]
            case Figure():
                caption = _paragraph(
                    block.caption, "Caption", alignment=TA_CENTER, spaceBefore=0, spaceAfter=FIGURE_SPACE_AFTER
                )
                parts = [_Picture(images[block.chart]), caption]
            case Tiles():
                parts = [_tiles(block.counts)]
            case Table():
                parts = list(_table(block))
        if isinstance(block, Table) and len(block.rows) > UNBROKEN_ROWS:
            yield platypus.CondPageBreak(_LONG_TABLE_ROOM)
            yield from titles + parts
        else:
            yield platypus.KeepTogether(titles + parts)
        titles = []
    yield from titles


def write(document: Document, images: Images, path: Path) -> None:
    if _FACE not in pdfmetrics.getRegisteredFontNames():
        pdfmetrics.registerFont(TTFont(_FACE, str(FONT), subfontIndex=0))
    rl_config.useA85 = 0  # slow, and makes pictures a quarter larger
    head = document.head
    file = platypus.BaseDocTemplate(str(path), pagesize=A4, title=head.title, author=head.author, creator="Crestline")

    def footer(canvas: Any, _: Any) -> None:
        canvas.setFont(_FACE, STYLES["Note"].size)
        canvas.setFillColor(MUTED)
        canvas.drawString(MARGIN, _FOOTER_BASELINE, first_line(head.title, FOOTER_WIDTH))
        canvas.drawRightString(MARGIN + PAGE_WIDTH, _FOOTER_BASELINE, str(file.page))

    def bookmark(flowable: Any) -> None:
        if heading := getattr(flowable, "heading", None):
            key = heading.text.split()[0]
            file.canv.bookmarkHorizontalAbsolute(key, file.frame._y + _BOOKMARK_RISE)
            file.canv.addOutlineEntry(heading.text, key, heading.level - 1)

    no_padding = {"leftPadding": 0, "bottomPadding": 0, "rightPadding": 0, "topPadding": 0}
    frame = platypus.Frame(MARGIN, MARGIN, width=PAGE_WIDTH, height=A4[1] - 2 * MARGIN, **no_padding)
    file.addPageTemplates(platypus.PageTemplate(frames=[frame], onPage=footer))
    file.afterFlowable = bookmark
    file.build(list(_story(document, images)))
