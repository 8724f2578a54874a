"""The pages as the simple HTML that Qt's text browser shows."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from html import escape

from crestline.i18n import speaking, tr
from crestline.monitoring.results import Status
from crestline.presentation.chart import Chart
from crestline.presentation.formats import cell_text
from crestline.presentation.palette import BLUE, BORDER, PAPER, STATUS_TINTS
from crestline.presentation.table import Table
from crestline.reports.document import Beside, Block, Document, Figure, Heading, Text, Tiles, numbered
from crestline.reports.editing import Paragraph, edited, paragraphs
from crestline.reports.layout import (
    BESIDE_SHARE,
    FIGURE_WIDTH,
    PAGE_WIDTH,
    PIXELS_PER_INCH,
    POINTS_PER_INCH,
    STYLES,
    TILE_COUNT_SIZE,
    fitted,
)
from crestline.reports.writers.pictures import LOGO_BOX, within
from crestline.settings.report import ReportOptions

_PIXELS_PER_POINT = PIXELS_PER_INCH / POINTS_PER_INCH
_CELL_PADDING = 3  # pixels
_LONGEST_PART = 60_000  # characters; laying out more at once would stall a window
_MOST_ROWS = 40  # of a table in a part
_LOGO = "logo.png"


@dataclass(frozen=True, eq=False)
class PagePreview:
    """Dark text for a white page, about 660 pixels wide."""

    document: Document  # as composed, without the edits
    options: ReportOptions
    images: dict[str, bytes]  # PNG, by the names that the HTML gives as sources
    html: str  # of the whole report
    parts: list[tuple[str, str]]  # titles and HTML, with long tables cut short and a link on each paragraph
    paragraphs: list[Paragraph]  # a link's target is a place in this list

    def with_options(self, options: ReportOptions) -> "PagePreview":
        """With other edits. Nothing is drawn again."""
        return preview(self.document, self.images, options)


def picture_names(document: Document) -> dict[Chart, str]:
    return {chart: f"picture-{number}.png" for number, chart in enumerate(document.charts(".pdf"))}


def _paragraph(text: str, style: str, tag: str = "p", align: str = "left", link: str = "") -> str:
    size, colour, before, after = STYLES[style]
    look = f"font-size:{size}pt; color:{colour}; margin-top:{before}px; margin-bottom:{after}px; white-space:pre-wrap"
    return f'<{tag} align="{align}" style="{look}">{escape(text)}{link}</{tag}>'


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


def _picture(name: str, images: Mapping[str, bytes], align: str, *box: float) -> str:
    width, height = (length * _PIXELS_PER_POINT for length in within(images[name], *box))
    return f'<p align="{align}"><img src="{name}" width="{width:.0f}" height="{height:.0f}"></p>'


def _body(html: str) -> str:
    colour = STYLES["Normal"].colour
    rules = f"<style>td {{border-bottom:1px solid {BORDER}}}</style>"
    return f'{rules}<body bgcolor="{PAPER}" style="color:{colour}">{html}</body>'


def _cut_short(block: Block) -> Block:
    if not isinstance(block, Table) or len(block.rows) <= _MOST_ROWS:
        return block
    note = tr("The report lists {count} more.", count=len(block.rows) - _MOST_ROWS)
    return replace(block, rows=block.rows[:_MOST_ROWS], notes=(note, *block.notes))


def _link(place: int, paragraph: Paragraph) -> str:
    text = tr("Edited") if paragraph.edit else tr("Edit")
    return f' <a href="{place}" style="font-size:{STYLES["Note"].size}pt; color:{BLUE}">[{text}]</a>'


def _parts(front: str, pieces: list[tuple[Block, str]]) -> list[tuple[str, str]]:
    """One part if it is short enough, and otherwise at least one for each chapter."""
    is_long = sum(len(html) for _, html in pieces) > _LONGEST_PART
    titles: list[str] = []
    pages = [front]
    for block, html in pieces:
        if isinstance(block, Heading) and block.level == 1 and (is_long or not titles):
            pages += [""] if titles else []
            titles.append(block.line)
        elif len(pages[-1]) + len(html) > _LONGEST_PART and pages[-1] != front:
            titles.append(block.line if isinstance(block, Heading) else f"{titles[-1].rstrip('… ')} …")
            pages.append("")
        pages[-1] += html
    return list(zip(titles, map(_body, pages), strict=True))


def preview(document: Document, images: Mapping[str, bytes], options: ReportOptions) -> PagePreview:
    """`images` are named as by `picture_names`."""
    assert document.edition
    head = document.head
    names = picture_names(document)
    editable = list(paragraphs(document, options).values())

    def html_of(block: Block, link: str = "") -> str:
        match block:
            case Heading():
                return _paragraph(block.line, f"Heading {block.level}", f"h{block.level + 1}")
            case Text():
                return _paragraph(block.text, block.style, link=link)
            case Figure():
                picture = _picture(names[block.chart], images, "center", FIGURE_WIDTH)
                return picture + _paragraph(block.caption, "Caption", align="center")
            case Beside():
                right = BESIDE_SHARE * PAGE_WIDTH
                figures = "".join(_picture(names[figure.chart], images, "center", right) for figure in block.figures)
                cells = f'<td width="{1 - BESIDE_SHARE:.0%}">{html_of(block.table)}</td><td valign="top">{figures}</td>'
                return f'<table width="100%"><tr>{cells}</tr></table>'
            case Tiles():
                return _tiles(block.counts)
        return "".join(_table(block))

    links = {paragraph.key: _link(place, paragraph) for place, paragraph in enumerate(editable)}
    with speaking(document.edition.language):
        blocks = numbered(edited(document, options, mark_gaps=True).blocks)
        pieces = [
            (block, html_of(_cut_short(block), links.get(block.key, "") if isinstance(block, Text) else ""))
            for block in blocks
        ]
        whole = "".join(map(html_of, numbered(edited(document, options).blocks)))
    images = {**images, _LOGO: head.logo} if head.logo else dict(images)
    front = _picture(_LOGO, images, "left", *LOGO_BOX) if head.logo else ""
    front += "".join(_paragraph(text, style) for text, style in head.lines()) + "<hr>"
    return PagePreview(document, options, images, _body(front + whole), _parts(front, pieces), editable)
