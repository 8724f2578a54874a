"""PDF, with the font embedded and a bookmark for each heading."""

import io
from collections.abc import Iterator
from html import escape
from pathlib import Path
from typing import Any

from reportlab import platypus, rl_config
from reportlab.lib.colors import HexColor
from reportlab.lib.styles import ParagraphStyle
from reportlab.pdfbase import pdfdoc, pdfmetrics
from reportlab.pdfbase.ttfonts import TTFont

from crestline.monitoring.results import Status
from crestline.presentation.formats import cell_text
from crestline.presentation.palette import ACCENT, INK, MUTED, RULE, STATUS_TINTS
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
from crestline.reports.writers.pictures import LOGO_BOX, compressed_rows, pixels, within
from crestline_resources import FONT

_FACE = "Crestline"
_MOST_LINES = 40  # of one row; a longer cell goes on in the next


class _Picture(platypus.Flowable):  # type: ignore[misc]
    """An RGB PNG file, copied in as it is: reportlab would unpack it and compress it again."""

    def __init__(self, path: Path) -> None:
        super().__init__()
        self.path, self.hAlign = path, "CENTER"
        self.width, self.height = within(path, FIGURE_WIDTH)

    def draw(self) -> None:
        name, (across, down) = self.path.stem, pixels(self.path)
        if not self.canv.hasForm(name):
            kind = {"Type": "/XObject", "Subtype": "/Image", "ColorSpace": "/DeviceRGB", "BitsPerComponent": 8}
            rows = pdfdoc.PDFDictionary({"Predictor": 15, "Colors": 3, "Columns": across})
            about = kind | {"Width": across, "Height": down, "Filter": "/FlateDecode", "DecodeParms": rows}
            self.canv._doc.addForm(name, pdfdoc.PDFStream(pdfdoc.PDFDictionary(about), compressed_rows(self.path)))
        self.canv.scale(self.width, self.height)
        self.canv.doForm(name)


def _paragraph(text: str, name: str, **more: Any) -> Any:
    size, colour, before, after = STYLES[name]
    spacing = {"leading": 1.4 * size, "spaceBefore": before, "spaceAfter": after} | more
    chinese = any("\u2e80" <= letter <= "\u9fff" for letter in text)
    style = ParagraphStyle(name, fontName=_FACE, fontSize=size, textColor=colour, **spacing)
    lines = wrapped(text, PAGE_WIDTH / size) if chinese else [text]  # reportlab would start lines with punctuation
    return platypus.Paragraph("<br/>".join(map(escape, lines)).replace("  ", "&nbsp; "), style)


def _table(table: Table) -> Iterator[Any]:
    grid = fitted(table)
    style: list[tuple[Any, ...]] = [
        ("FONT", (0, 0), (-1, -1), _FACE, grid.size, 1.3 * grid.size),
        ("TEXTCOLOR", (0, 0), (-1, -1), HexColor(INK)),
        ("VALIGN", (0, 0), (-1, -1), "MIDDLE"),
        *((side, (0, 0), (-1, -1), PADDING * grid.size) for side in ("LEFTPADDING", "RIGHTPADDING")),
        *((side, (0, 0), (-1, -1), 2.5) for side in ("TOPPADDING", "BOTTOMPADDING")),
        *((side, (0, 1), (-1, -1), 8) for side in ("TOPPADDING", "BOTTOMPADDING") if table.roomy),
        *(("LEFTPADDING", (j, 0), (j, -1), PADDING * grid.size + inset) for j, inset in enumerate(grid.insets)),
        ("LINEBELOW", (0, 0), (-1, -1), 0.3, HexColor(RULE)),
        ("LINEABOVE", (0, 0), (-1, 0), 0.75, ACCENT),
        ("LINEBELOW", (0, -1), (-1, -1), 0.75, ACCENT),
        *(("ALIGN", (j, 0), (j, -1), "RIGHT") for j, numeric in enumerate(grid.numeric) if numeric),
    ]
    rows: list[list[str]] = []
    for i, texts in enumerate(grid.texts):
        cells = [grid.lines(text, j) for j, text in enumerate(texts)]
        for start in range(0, max(map(len, cells)), _MOST_LINES):
            at = len(rows)
            style += [
                ("BACKGROUND", (j, at), (j, at), grid.fills[i, j]) for j in range(len(texts)) if (i, j) in grid.fills
            ]
            rows.append(["\n".join(lines[start : start + _MOST_LINES]) for lines in cells])
    body = platypus.LongTable(rows, grid.widths, style=style, repeatRows=int(table.headed), spaceAfter=6)
    if table.title:
        yield _paragraph(table.title, "Caption")
    yield body
    yield from (_paragraph(note, "Note") for note in table.notes)


def _tiles(counts: dict[Status, int]) -> Any:
    style = [
        ("FONT", (0, 0), (-1, 0), _FACE, 22, 26),
        ("FONT", (0, 1), (-1, 1), _FACE, 10, 15),
        ("ALIGN", (0, 0), (-1, -1), "CENTER"),
        ("LINEBEFORE", (1, 0), (-1, -1), 4.5, "#FFFFFF"),
        *(("BACKGROUND", (j, 0), (j, 1), STATUS_TINTS[status]) for j, status in enumerate(counts)),
    ]
    rows = [[str(count) for count in counts.values()], [cell_text(status) for status in counts]]
    return platypus.Table(rows, PAGE_WIDTH / len(counts), style=style, spaceBefore=2, spaceAfter=8)


def _letterhead(head: Letterhead) -> Iterator[Any]:
    if head.logo:
        yield platypus.Image(io.BytesIO(head.logo), *within(head.logo, *LOGO_BOX), hAlign="LEFT")
        yield platypus.Spacer(0, 5)
    yield from (_paragraph(text, style) for text, style in head.lines())
    yield platypus.HRFlowable("100%", 1.2, color=HexColor(ACCENT))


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
            case Text():
                parts = [_paragraph(block.text, "Note" if block.small else "Normal")]
            case Figure():
                picture = _Picture(images[block.chart])
                parts = [picture, _paragraph(block.caption, "Caption", alignment=1, spaceBefore=0, spaceAfter=9)]
            case Tiles():
                parts = [_tiles(block.counts)]
            case Table():
                parts = list(_table(block))
        if isinstance(block, Table) and len(block.rows) > UNBROKEN_ROWS:
            yield from (platypus.CondPageBreak(150), *titles, *parts)
        else:
            yield platypus.KeepTogether([*titles, *parts])
        titles = []
    yield from titles


def write(document: Document, images: Images, path: Path) -> None:
    if _FACE not in pdfmetrics.getRegisteredFontNames():
        pdfmetrics.registerFont(TTFont(_FACE, str(FONT), subfontIndex=0))
    rl_config.useA85 = 0  # slow, and makes pictures a quarter larger
    head = document.head
    file = platypus.BaseDocTemplate(str(path), pagesize=A4, title=head.title, author=head.author, creator="Crestline")

    def footer(canvas: Any, _: Any) -> None:
        canvas.setFont(_FACE, 8)
        canvas.setFillColor(MUTED)
        canvas.drawString(MARGIN, 30, wrapped(head.title, 50)[0])
        canvas.drawRightString(MARGIN + PAGE_WIDTH, 30, str(file.page))

    def bookmark(flowable: Any) -> None:
        if heading := getattr(flowable, "heading", None):
            key = heading.text.split()[0]
            file.canv.bookmarkHorizontalAbsolute(key, file.frame._y + 40)
            file.canv.addOutlineEntry(heading.text, key, heading.level - 1)

    frame = platypus.Frame(MARGIN, MARGIN, PAGE_WIDTH, A4[1] - 2 * MARGIN, 0, 0, 0, 0)
    file.addPageTemplates(platypus.PageTemplate(frames=[frame], onPage=footer))
    file.afterFlowable = bookmark
    file.build(list(_story(document, images)))
