"""The pages as the simple HTML that Qt's text browser shows."""

from collections.abc import Iterator
from html import escape

from crestline.presentation.formats import cell_text
from crestline.presentation.palette import RULE, STATUS_TINTS
from crestline.presentation.table import Table
from crestline.reports.document import Document, Figure, Heading, Images, PagePreview, Text, Tiles
from crestline.reports.layout import FIGURE_WIDTH, PAGE_WIDTH, STYLES, fitted
from crestline.reports.writers.pictures import LOGO_BOX, within

_PIXELS = 96 / 72  # to a point


def _paragraph(text: str, style: str, tag: str = "p", align: str = "left") -> str:
    size, colour, before, after = STYLES[style]
    look = f"font-size:{size}pt; color:{colour}; margin-top:{before}px; margin-bottom:{after}px; white-space:pre-wrap"
    return f'<{tag} align="{align}" style="{look}">{escape(text)}</{tag}>'


def _table(table: Table) -> Iterator[str]:
    grid = fitted(table)
    if table.title:
        yield _paragraph(table.title, "Caption")
    yield f'<table width="100%" cellspacing="0" cellpadding="3" style="font-size:{grid.size}pt; margin-bottom:8px">'
    for i, texts in enumerate(grid.texts):
        yield "<tr>"
        for j, text in enumerate(texts):
            width = f' width="{100 * grid.widths[j] / PAGE_WIDTH:.0f}%"' * (i == 0)
            look = f'align="{grid.align(j)}" bgcolor="{grid.fills.get((i, j), "#FFFFFF")}"'
            look += f' style="padding-left:{3 + grid.insets[j]:.0f}px"'
            yield f'<td{width} {look} valign="middle">{escape(text).replace(chr(10), "<br>")}</td>'
        yield "</tr>"
    yield "</table>"
    yield from (_paragraph(note, "Note") for note in table.notes)


def preview(document: Document, images: Images) -> PagePreview:
    head = document.head
    pictures: dict[str, bytes] = {}

    def picture(png: bytes, align: str, *box: float) -> str:
        name, (width, height) = f"picture-{len(pictures)}.png", within(png, *box)
        pictures[name] = png
        return (
            f'<p align="{align}"><img src="{name}" width="{width * _PIXELS:.0f}" height="{height * _PIXELS:.0f}"></p>'
        )

    colour = STYLES["Normal"][1]
    parts = [f'<style>td {{border-bottom:1px solid {RULE}}}</style><body bgcolor="#FFFFFF" style="color:{colour}">']
    if head.logo:
        parts.append(picture(head.logo, "left", *LOGO_BOX))
    parts += [*(_paragraph(text, style) for text, style in head.lines()), "<hr>"]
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
                tiles = "".join(
                    f'<td width="25%" align="center" bgcolor="{STATUS_TINTS[status]}">'
                    f'<span style="font-size:22pt">{count}</span><br>{escape(cell_text(status))}</td>'
                    for status, count in block.counts.items()
                )
                parts.append(f'<table width="100%" cellspacing="4" cellpadding="6"><tr>{tiles}</tr></table>')
            case Table():
                parts += _table(block)
    return PagePreview("".join([*parts, "</body>"]), pictures)
