"""The pages as the simple HTML that Qt's text browser shows."""

from collections.abc import Iterator
from html import escape

from crestline.monitoring.results import Status
from crestline.presentation.formats import cell_text
from crestline.presentation.palette import BORDER, PAPER, STATUS_TINTS
from crestline.presentation.table import Table
from crestline.reports.document import Document, Figure, Heading, Images, PagePreview, Text, Tiles
from crestline.reports.layout import (
    FIGURE_WIDTH,
    PAGE_WIDTH,
    PIXELS_PER_INCH,
    POINTS_PER_INCH,
    STYLES,
    TILE_COUNT_SIZE,
    fitted,
)
from crestline.reports.writers.pictures import LOGO_BOX, within

_PIXELS_PER_POINT = PIXELS_PER_INCH / POINTS_PER_INCH
_CELL_PADDING = 3  # pixels


def _paragraph(text: str, style: str, tag: str = "p", align: str = "left") -> str:
    size, colour, before, after = STYLES[style]
    look = f"font-size:{size}pt; color:{colour}; margin-top:{before}px; margin-bottom:{after}px; white-space:pre-wrap"
    return f'<{tag} align="{align}" style="{look}">{escape(text)}</{tag}>'


def _table(table: Table) -> Iterator[str]:
    fit = fitted(table)
    if table.title:
        yield _paragraph(table.title, "Caption")
    style = f"font-size:{fit.size}pt; margin-bottom:8px"
    yield f'<table width="100%" cellspacing="0" cellpadding="{_CELL_PADDING}" style="{style}">'
    for row, texts in enumerate(fit.texts):
        yield "<tr>"
        for column, text in enumerate(texts):
            width = f' width="{fit.widths[column] / PAGE_WIDTH:.0%}"' if row == 0 else ""
            look = f'align="{fit.align(column)}" bgcolor="{fit.fills.get((row, column), PAPER)}"'
            look += f' style="padding-left:{_CELL_PADDING + fit.insets[column]:.0f}px"'
            lines = escape(text).replace("\n", "<br>")
            yield f'<td{width} {look} valign="middle">{lines}</td>'
        yield "</tr>"
    yield "</table>"
    for note in table.notes:
        yield _paragraph(note, "Note")


def _tiles(counts: dict[Status, int]) -> str:
    cells = "".join(
        f'<td width="25%" align="center" bgcolor="{STATUS_TINTS[status]}">'
        f'<span style="font-size:{TILE_COUNT_SIZE}pt">{count}</span><br>{escape(cell_text(status))}</td>'
        for status, count in counts.items()
    )
    return f'<table width="100%" cellspacing="4" cellpadding="6"><tr>{cells}</tr></table>'


def preview(document: Document, images: Images) -> PagePreview:
    head = document.head
    pictures: dict[str, bytes] = {}

    def picture(png: bytes, align: str, *box: float) -> str:
        name = f"picture-{len(pictures)}.png"
        pictures[name] = png
        width, height = (length * _PIXELS_PER_POINT for length in within(png, *box))
        return f'<p align="{align}"><img src="{name}" width="{width:.0f}" height="{height:.0f}"></p>'

    colour = STYLES["Normal"].colour
    parts = [f'<style>td {{border-bottom:1px solid {BORDER}}}</style><body bgcolor="{PAPER}" style="color:{colour}">']
    if head.logo:
        parts.append(picture(head.logo, "left", *LOGO_BOX))
    parts += [_paragraph(text, style) for text, style in head.lines()]
    parts.append("<hr>")
    for block in document.blocks:
        match block:
            case Heading():
                parts.append(_paragraph(block.text, f"Heading {block.level}", f"h{block.level + 1}"))
            case Text():
                parts.append(_paragraph(block.text, "Note" if block.small else "Normal"))
            case Figure():
                parts.append(picture(images[block.chart].read_bytes(), "center", FIGURE_WIDTH))
                parts.append(_paragraph(block.caption, "Caption", align="center"))
            case Tiles():
                parts.append(_tiles(block.counts))
            case Table():
                parts += _table(block)
    return PagePreview("".join([*parts, "</body>"]), pictures)
