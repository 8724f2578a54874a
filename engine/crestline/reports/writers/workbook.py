"""An Excel file that takes typed cells. Text is never taken for a formula."""

import math
import re
from datetime import date, datetime, timedelta
from functools import lru_cache
from pathlib import Path
from typing import Any
from xml.sax.saxutils import escape

from xlsxwriter import Workbook  # type: ignore[import-untyped]
from xlsxwriter.utility import xl_col_to_name  # type: ignore[import-untyped]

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
_DAY_ZERO = datetime(1899, 12, 30)  # Excel's
_MOST_REMEMBERED = 200_000  # distinct cells
_LIKE_AN_ESCAPE = re.compile(r"_x[0-9a-fA-F]{4}_")  # which Excel would read as a character's number


class Book:
    def __init__(self, path: Path, scratch: Path) -> None:
        self.file = Workbook(path, {"constant_memory": True, "tmpdir": scratch})
        self._formats: dict[tuple[tuple[str, Any], ...], Any] = {}
        self._plain = self.look(num_format=_DECIMALS)
        self._markup = lru_cache(_MOST_REMEMBERED, typed=True)(self._cell_markup)

    def look(self, **properties: Any) -> Any:
        """The one cell format with these properties."""
        key = tuple(properties.items())
        if key not in self._formats:
            self._formats[key] = self.file.add_format({"valign": "vcenter", **properties})
        return self._formats[key]

    def _typed(self, cell: Cell, look: dict[str, Any]) -> tuple[float | str | None, Any]:
        """What Excel stores, and its format."""
        if isinstance(cell, float):
            pattern = f"{0:.{cell.digits}f}" if isinstance(cell, Number) else _DECIMALS
            return float(cell) if math.isfinite(cell) else None, self.look(num_format=pattern, **look)
        if isinstance(cell, int):
            return int(cell), self.look(**look)
        if isinstance(cell, date):
            pattern = "yyyy-mm-dd hh:mm" if timed(cell) else "yyyy-mm-dd"
            time = cell if isinstance(cell, datetime) else datetime(cell.year, cell.month, cell.day)
            return (time - _DAY_ZERO) / timedelta(1), self.look(**{"num_format": pattern, "align": "center"} | look)
        if not cell:
            return None, None
        tint = {"bg_color": STATUS_TINTS[cell]} if isinstance(cell, Status) else {}
        text = safe_text(cell_text(cell) if tint else cell)
        return text, self.look(**tint, **(look or {"indent": 1, "text_wrap": is_long(text)}))

    def put(self, page: Any, row: int, cells: Row, **look: Any) -> None:
        for column, cell in enumerate(cells):
            value, style = self._typed(cell, look)
            if value is not None:
                write = page.write_string if isinstance(value, str) else page.write_number
                write(row, column, value, style)

    def _cell_markup(self, cell: Cell, _digits: int | None) -> str:
        """All that follows the cell's address. Equal numbers with other digits are remembered apart."""
        value, style = self._typed(cell, {})
        if value is None:
            return "/>"
        if isinstance(value, str):
            text = _LIKE_AN_ESCAPE.sub(r"_x005F\g<0>", escape(value))
            return f' s="{style._get_xf_index()}" t="inlineStr"><is><t xml:space="preserve">{text}</t></is></c>'
        return f' s="{style._get_xf_index()}"><v>{value!r}</v></c>'

    def append(self, page: Any, row: int, cells: Row) -> None:
        """As `put`, for the next row of a long table.

        XlsxWriter takes several times as long over each cell, so the row is written straight into its open file.
        """
        plain = self._plain._get_xf_index()
        number = row + 1
        parts = [
            f'<c r="{letter}{number}" s="{plain}"><v>{cell!r}</v></c>'
            if type(cell) is float and math.isfinite(cell)
            else f'<c r="{letter}{number}"{self._markup(cell, getattr(cell, "digits", None))}'
            for letter, cell in zip(_letters(len(cells)), cells, strict=True)
            if cell is not None
        ]
        page._write_single_row(row)  # what it still holds of an earlier row
        page.fh.write(f'<row r="{number}">{"".join(parts)}</row>')
        page.dim_rowmax = row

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


@lru_cache
def _letters(count: int) -> list[str]:
    return [xl_col_to_name(column) for column in range(count)]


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
