"""Excel 2003 XML (SpreadsheetML) into grids. Exporters often name it .xls."""

import io
from collections.abc import Iterator
from contextlib import suppress
from datetime import date, datetime

from lxml import etree

from crestline.importing.grid import CLOCK, DATE, EPOCH, EPOCH_1904, EXCEL_EPOCH, NUMBER, UNSAVED, days_of
from crestline.importing.readers.page import Page
from crestline.importing.readers.serials import stored_number
from crestline.importing.readers.sparse import GridBuilder
from crestline.site import Source

_SS = "{urn:schemas-microsoft-com:office:spreadsheet}"
_EXCEL = "{urn:schemas-microsoft-com:office:excel}"
_WORKSHEET = _SS + "Worksheet"
_ROW = _SS + "Row"
_CELL = _SS + "Cell"
_DATA = _SS + "Data"
_VISIBLE = _EXCEL + "Visible"
_FROM_1904 = _EXCEL + "Date1904"
_HIDDEN = ("SheetHidden", "SheetVeryHidden")
_FIRST_DAY = date(1900, 1, 1)  # a time of day alone is written with a date before this one
_TRUTH = {"0": "FALSE", "1": "TRUE"}


def read_xml_workbook(file: str, text: str) -> Iterator[Page]:
    events = etree.iterparse(
        io.BytesIO(text.lstrip().encode(errors="replace")),
        events=("start", "end"),
        tag=(_WORKSHEET, _ROW, _CELL, _VISIBLE, _FROM_1904),
        encoding="utf-8",  # the text is decoded already, whatever it declares
        resolve_entities=False,
        load_dtd=False,
        no_network=True,
        remove_comments=True,
    )
    epoch = EXCEL_EPOCH
    for event, element in events:
        if element.tag == _FROM_1904:
            epoch = EPOCH_1904
        elif element.tag == _WORKSHEET and event == "start":
            yield _sheet(Source(file, _attribute(element, "Name")), events, epoch)


def _sheet(source: Source, events: Iterator[tuple[str, etree._Element]], epoch: float) -> Page:
    """Read on to the end of the sheet."""
    cells = GridBuilder(source)
    hidden = False
    row = 0
    column = 0
    for event, element in events:
        tag = element.tag
        if event == "start":
            if tag == _ROW:
                row = _place(element, row)
                column = 0
            continue
        if tag == _WORKSHEET:
            break
        if tag == _CELL:
            column = _place(element, column)
            right = column + _count(element, "MergeAcross")
            cells.merge((row, column, row + _count(element, "MergeDown"), right))
            _add(cells, row, column, element)
            column = right + 1
        elif tag == _ROW:
            row += 1 + _count(element, "Span")
        elif tag == _VISIBLE:
            hidden = (element.text or "").strip() in _HIDDEN
        _discard(element)
    return Page(source, cells.grid(), epoch, hidden)


def _discard(element: etree._Element) -> None:
    """Keep the parser's tree from growing. The element itself must stay until the parser has left it."""
    element.clear()
    parent = element.getparent()
    while parent is not None and element.getprevious() is not None:
        del parent[0]


def _attribute(element: etree._Element, name: str) -> str:
    return element.get(_SS + name) or element.get(name) or ""


def _count(element: etree._Element, name: str) -> int:
    count = int(_attribute(element, name) or 0)
    if count < 0:
        raise ValueError(f"ss:{name}={count}, line {element.sourceline}")
    return count


def _place(element: etree._Element, following: int) -> int:
    """A row or cell follows the one before, unless it skips ahead by an index, which counts from 1."""
    index = _count(element, "Index")
    if 0 < index <= following:  # it would overwrite a cell
        raise ValueError(f"ss:Index={index}, line {element.sourceline}")
    return index - 1 if index else following


def _add(cells: GridBuilder, row: int, column: int, cell: etree._Element) -> None:
    data = next(cell.iterchildren(_DATA), None)  # a child, since a comment has data too
    if data is None:
        if _attribute(cell, "Formula"):
            cells.add(row, column, UNSAVED, 0.0)
        return
    text = "".join(map(str, data.itertext())) if len(data) else data.text or ""
    stated = _attribute(data, "Type")
    if stated == "Number" and (number := stored_number(text)) is not None:
        cells.add(row, column, NUMBER, number)
    elif stated == "DateTime" and (moment := _moment(text)):
        if moment.date() < _FIRST_DAY:
            cells.add(row, column, CLOCK, days_of(datetime.combine(EPOCH, moment.time())))
        else:
            cells.add(row, column, DATE, days_of(moment))
    else:
        cells.add_text(row, column, _TRUTH.get(text, text) if stated == "Boolean" else text)


def _moment(text: str) -> datetime | None:
    with suppress(ValueError):
        return datetime.fromisoformat(text.strip()).replace(tzinfo=None)
    return None
