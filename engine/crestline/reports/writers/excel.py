"""Excel, with real numbers and dates, frozen headings and native charts."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain, islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from xlsxwriter.exceptions import FileCreateError  # type: ignore[import-untyped]

from crestline.presentation.formats import cell_text
from crestline.presentation.palette import ACCENT, BORDER, MUTED
from crestline.reports.document import Document, Images, Letterhead, Worksheet
from crestline.reports.layout import PIXELS_PER_INCH, POINTS_PER_INCH, wrapped
from crestline.reports.writers.excel_charts import add_charts
from crestline.reports.writers.pictures import LOGO_BOX, pixels, within
from crestline.reports.writers.workbook import LONGEST_NAME, WIDEST, Book, is_long

MOST_ROWS = 1_000_000  # of one worksheet; the rest go on in the next
_SAMPLE_ROWS = 300  # that decide the widths of the columns
_LONGEST_STEM = LONGEST_NAME - 5  # letters of a name that a part's number follows
# Heights, in points.
_LINE_HEIGHT = 15
_ROW_PADDING = 4
_LOGO_PADDING = 6
_TALLEST_ROW = 409  # that Excel allows
# The ems at which text wraps.
_FACT_NAME_WIDTH = 16
_FACT_VALUE_WIDTH = 54
_LONG_TEXT_WIDTH = WIDEST - 3


def _row_height(text: str, width: float) -> int:
    return min(_TALLEST_ROW, _ROW_PADDING + _LINE_HEIGHT * len(wrapped(text, width)))


def _add_logo(book: Book, page: Any, logo: bytes) -> None:
    _, box_height = LOGO_BOX
    page.set_row(0, height=box_height + _LOGO_PADDING)
    page.write_blank(0, 0, None, book.look())  # a row with no cell would lose its height
    width, _ = within(logo, *LOGO_BOX)
    pixels_across, _ = pixels(logo)
    scale = width / pixels_across * PIXELS_PER_INCH / POINTS_PER_INCH
    page.insert_image(0, 0, "logo.png", {"image_data": io.BytesIO(logo), "x_scale": scale, "y_scale": scale})


def _add_front(book: Book, head: Letterhead, facts: Worksheet) -> None:
    page = book.blank_page(facts.name)
    page.set_column("A:A", width=30)
    page.set_column("B:B", width=110)
    row = 0
    if head.logo:
        _add_logo(book, page, head.logo)
        row += 1
    for text, style in head.lines():
        if style == "Title":
            page.set_row(row, height=30)
            book.put(page, row, (text,), font_size=18, bold=True, font_color=ACCENT)
        else:
            page.set_row(row, height=18)
            book.put(page, row, (text,), font_color=ACCENT)
        row += 1
    for name, value in facts.rows:
        row += 1
        name_height = _row_height(cell_text(name), _FACT_NAME_WIDTH)
        value_height = _row_height(cell_text(value), _FACT_VALUE_WIDTH)
        page.set_row(row, height=max(name_height, value_height))
        book.put(page, row, (name, value), text_wrap=True, align="left", bottom=1, bottom_color=BORDER)


def _add_worksheet(book: Book, worksheet: Worksheet) -> None:
    rows = iter(worksheet.rows)
    part = 1
    while sample := list(islice(rows, min(_SAMPLE_ROWS, MOST_ROWS))):
        name = worksheet.name if part == 1 else f"{worksheet.name[:_LONGEST_STEM]} {part}"
        page = book.start(name, worksheet.titles, sample)
        rest = islice(rows, MOST_ROWS - len(sample))
        for row, cells in enumerate(chain(sample, rest), start=1):
            long_texts = [cell for cell in cells if isinstance(cell, str) and is_long(cell)]
            if long_texts:
                page.set_row(row, height=max(_row_height(text, _LONG_TEXT_WIDTH) for text in long_texts))
                book.put(page, row, cells)
            else:
                book.append(page, row, cells)
        page.autofilter(0, 0, row, len(worksheet.titles) - 1)
        for note_row, note in enumerate(worksheet.notes, start=row + 2):
            book.put(page, note_row, (note,), font_color=MUTED)
        part += 1


@contextmanager
def _book(path: Path) -> Iterator[Book]:
    with TemporaryDirectory(dir=path.parent) as scratch:
        book = Book(path, Path(scratch))
        yield book
        try:
            book.file.close()
        except FileCreateError as error:
            raise error.args[0] from None


def write_worksheet(worksheet: Worksheet, path: Path) -> None:
    with _book(path) as book:
        _add_worksheet(book, worksheet)


def write(document: Document, images: Images, path: Path) -> None:
    with _book(path) as book:
        book.file.set_properties({"title": document.head.title, "author": document.head.author})
        front, *others = document.worksheets
        _add_front(book, document.head, front)
        for worksheet in others:
            _add_worksheet(book, worksheet)
        add_charts(book, document.worksheet_charts, MOST_ROWS)
