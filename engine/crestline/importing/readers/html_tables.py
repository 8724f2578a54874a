"""A web page into a grid. Monitoring systems export their tables as HTML, and name the file .xls."""

import re
from dataclasses import dataclass

import numpy as np
from lxml import etree

from crestline.importing.grid import EPOCH_1904, EXCEL_EPOCH, NUMBER, Box
from crestline.importing.readers.page import Page
from crestline.importing.readers.serials import dates_of, stored_number
from crestline.importing.readers.sparse import GridBuilder
from crestline.site import Source

_CELLS = {"td", "th"}
_ROW_GROUPS = {"table", "thead", "tbody", "tfoot"}  # no cell spans beyond its group
_UNSEEN = {"script", "style", "title", "xml", "select", "button"}
_LINE_BREAKS = {"br", "p", "div", "caption", "center", "li", "h1", "h2", "h3", "h4", "h5", "h6"}
_SPAN = re.compile(r"\s*(\d{1,18})")
_SHOWN_AS_DATE = re.compile(
    r"\d[-/:]\d|\d[年月时]|\d[- ][A-Za-z]{3}[- ]\d|\d-[A-Za-z]{3}|[A-Za-z]{3}[- ]\d|\d\.\d\d?\.\d"
)
_FROM_1904 = "<x:Date1904"


def read_html(file: str, text: str) -> Page:
    """All the tables, one under another, with each line of the text around them as a row."""
    epoch = EPOCH_1904 if _FROM_1904 in text else EXCEL_EPOCH
    tables = _Tables(file, epoch)
    parser = etree.HTMLParser(
        target=tables,
        encoding="utf-8",  # the text is decoded already, whatever it declares
        no_network=True,
        huge_tree=True,  # or the parser stops, without an error, at a large embedded picture
    )
    etree.fromstring(text.encode(errors="replace"), parser)
    return Page(Source(file), tables.cells.grid(), epoch)


@dataclass(frozen=True)
class _Cell:
    box: Box
    stored: str  # the number behind the text that is shown, as Excel and LibreOffice write it


class _Tables:
    """Receives the parser's events, so that no tree of the page is ever built."""

    def __init__(self, file: str, epoch: float) -> None:
        self.cells = GridBuilder(file)
        self._epoch = epoch
        self._row = 0
        self._column = 0
        self._in_row = False
        self._unseen = 0  # how many elements are open whose text is not shown
        self._cell: _Cell | None = None
        self._pieces: list[str] = []  # of the open cell, or else of the line
        self._tall: dict[int, Box] = {}  # the cells that span rows, by their first column

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        if tag in _CELLS:
            self._open_cell(attributes)
        elif tag == "tr":
            self._end_row()
            self._in_row = True
        else:
            self._unseen += tag in _UNSEEN
            self._boundary(tag)

    def end(self, tag: str) -> None:
        if tag in _CELLS:
            self._end_text()
        elif tag == "tr":
            self._end_row()
        else:
            self._unseen -= tag in _UNSEEN
            self._boundary(tag)
            if tag == "table":
                self._row += 1  # a blank row parts the tables

    def data(self, text: str) -> None:
        if not self._unseen:
            self._pieces.append(text)

    def close(self) -> None:
        self._end_group()

    def _boundary(self, tag: str) -> None:
        if tag in _ROW_GROUPS:
            self._end_group()  # this also lays a table within a cell out below the outer row
        elif tag in _LINE_BREAKS and self._cell:
            self._pieces.append(" ")
        elif tag in _LINE_BREAKS:
            self._end_text()

    def _open_cell(self, attributes: dict[str, str]) -> None:
        self._end_text()
        self._in_row = True
        while above := self._tall.get(self._column):
            _, _, bottom, right = above
            if bottom < self._row:
                self.cells.merge(self._tall.pop(self._column))
            else:
                self._column = right + 1
        bottom = self._row + _span(attributes.get("rowspan")) - 1
        right = self._column + _span(attributes.get("colspan")) - 1
        box = (self._row, self._column, bottom, right)
        if bottom > self._row:
            self._tall[self._column] = box
        else:
            self.cells.merge(box)
        self._cell = _Cell(box, attributes.get("x:num") or attributes.get("sdval") or "")
        self._column = right + 1

    def _end_text(self) -> None:
        text = " ".join("".join(self._pieces).split())
        self._pieces = []
        if self._cell:
            self._add(self._cell, text)
            self._cell = None
        elif text and not self._in_row:
            self.cells.add_text(self._row, 0, text)
            self._row += 1

    def _add(self, cell: _Cell, text: str) -> None:
        row, column, _, _ = cell.box
        number = stored_number(cell.stored) if cell.stored else None
        if number is None:
            self.cells.add_text(row, column, text)
        elif _SHOWN_AS_DATE.search(text):
            kinds, values = dates_of(np.array([number]), self._epoch)
            self.cells.add(row, column, kinds[0], values[0])
        else:
            self.cells.add(row, column, NUMBER, number)

    def _end_row(self) -> None:
        self._end_text()
        if self._in_row:
            self._row += 1
        self._in_row = False
        self._column = 0

    def _end_group(self) -> None:
        self._end_row()
        for top, left, bottom, right in self._tall.values():
            self.cells.merge((top, left, min(bottom, self._row - 1), right))
        self._tall = {}


def _span(written: str | None) -> int:
    digits = _SPAN.match(written) if written else None
    return max(int(digits[1]), 1) if digits else 1
