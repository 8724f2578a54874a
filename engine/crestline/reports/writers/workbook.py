"""An Excel file that takes typed cells. Text is never taken for a formula."""

import math
from datetime import date
from functools import lru_cache
from pathlib import Path
from typing import Any

from xlsxwriter import Workbook  # type: ignore[import-untyped]

from crestline.i18n import timed
from crestline.monitoring.results import Status
from crestline.presentation.formats import Cell, Number, cell_text, printable, text_width
from crestline.presentation.palette import ACCENT, SHADE, STATUS_TINTS
from crestline.presentation.table import Row

LONGEST_NAME = 31  # letters of a worksheet's name that Excel allows
WIDEST = 47  # ems of a column; longer text wraps
_HEADING_LINE = 9  # ems to which a heading may widen its column
_LONG_HEADING = 16  # ems beyond which the headings get a third line
_HEADING_LINE_HEIGHT = 16  # points
_DIGITS_PER_EM = 1.8  # Excel measures columns in digits
_COLUMN_PADDING = 4  # digits
_COLUMNS_PER_PAGE = 17
_A4 = 9  # Excel's code for the paper size
_DECIMALS = "0.0000"  # of a number that has none of its own


class Book:
    def __init__(self, path: Path, scratch: Path) -> None:
        self.file = Workbook(path, {"constant_memory": True, "tmpdir": scratch})
        self._formats: dict[tuple[tuple[str, Any], ...], Any] = {}
        self._plain = self.look(num_format=_DECIMALS)

    def look(self, **properties: Any) -> Any:
        """The one cell format with these properties."""
        key = tuple(properties.items())
        if key not in self._formats:
            self._formats[key] = self.file.add_format({"valign": "vcenter", **properties})
        return self._formats[key]

    def put(self, page: Any, row: int, cells: Row, **look: Any) -> None:
        for column, cell in enumerate(cells):
            if type(cell) is float and not look:  # most cells of a long worksheet
                if math.isfinite(cell):
                    page.write_number(row, column, cell, self._plain)
            elif isinstance(cell, float):
                if math.isfinite(cell):
                    pattern = f"{0:.{cell.digits}f}" if isinstance(cell, Number) else _DECIMALS
                    page.write_number(row, column, float(cell), self.look(num_format=pattern, **look))
            elif isinstance(cell, int):
                page.write_number(row, column, cell, self.look(**look))
            elif isinstance(cell, date):
                pattern = "yyyy-mm-dd hh:mm" if timed(cell) else "yyyy-mm-dd"
                date_look = {"num_format": pattern, "align": "center"} | look
                page.write_datetime(row, column, cell, self.look(**date_look))
            elif cell:
                tint = {"bg_color": STATUS_TINTS[cell]} if isinstance(cell, Status) else {}
                text = safe_text(cell_text(cell) if tint else cell)
                text_look = look or {"indent": 1, "text_wrap": is_long(text)}
                page.write_string(row, column, text, self.look(**tint, **text_look))

    def start(self, name: str, titles: tuple[str, ...], sample: list[Row]) -> Any:
        """A worksheet with a frozen heading, and columns as wide as the sample needs."""
        page = self.file.add_worksheet(name[:LONGEST_NAME])
        for column, title in enumerate(titles):
            widest_cell = max((_cell_width(row[column]) for row in sample), default=0)
            heading_width = min(text_width(title) + 1, _HEADING_LINE)
            ems = min(max(widest_cell, heading_width), WIDEST)
            page.set_column(column, column, width=_COLUMN_PADDING + _DIGITS_PER_EM * ems)
        heading_lines = 3 if max(map(text_width, titles)) > _LONG_HEADING else 2
        page.set_row(0, height=heading_lines * _HEADING_LINE_HEIGHT)
        self.put(
            page, 0, titles, align="center", bold=True, text_wrap=True, bg_color=SHADE, font_color=ACCENT, bottom=1
        )
        page.freeze_panes(1, 1)
        page.repeat_rows(0)
        page.repeat_columns(0)
        _fit_to_paper(page, pages_across=math.ceil(len(titles) / _COLUMNS_PER_PAGE))
        return page

    def blank_page(self, name: str) -> Any:
        """A worksheet without grid lines."""
        page = self.file.add_worksheet(name)
        page.hide_gridlines(2)  # on the screen as well as on paper
        _fit_to_paper(page, pages_across=1)
        return page


@lru_cache(maxsize=4096)
def safe_text(text: str) -> str:
    text = printable(text)
    return f"{text} " if text.endswith("</r>") else text  # XlsxWriter would pass <r>…</r> through as markup


def is_long(text: str) -> bool:
    return text_width(text) > WIDEST


def _cell_width(cell: Cell) -> float:
    return text_width(f"{cell:.5f}" if type(cell) is float else cell_text(cell))


def _fit_to_paper(page: Any, pages_across: int) -> None:
    page.set_paper(_A4)
    page.set_landscape()
    page.fit_to_pages(width=pages_across, height=0)  # as many pages down as it takes
