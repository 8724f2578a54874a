"""Workbooks into grids."""

import io
from collections.abc import Iterator
from datetime import date, datetime, time, timedelta
from itertools import chain
from typing import Any

import numpy as np
import xlrd
from python_calamine import CalamineWorkbook, CellError, SheetTypeEnum

from crestline.importing.grid import (
    BLANK,
    CLOCK,
    DATE,
    EPOCH,
    EPOCH_1904,
    EXCEL_EPOCH,
    NUMBER,
    TEXT,
    UNSAVED,
    Grid,
    Texts,
    days_of,
)
from crestline.importing.readers import limits
from crestline.importing.readers.archives import Oddities, counts_from_1904, vetted

_OTHER = 255
_KINDS: dict[type, int] = {type(None): BLANK, float: NUMBER, int: NUMBER, str: TEXT}
_KINDS |= dict.fromkeys((date, datetime, time, timedelta, bool, CellError), _OTHER)
_CHUNK = 100_000  # cells


def read_zipped(file: str, data: bytes) -> Iterator[tuple[str, Grid, float]]:
    """The sheets of an .xlsx, .xlsm, .xlsb or .ods file."""
    epoch = EPOCH_1904 if counts_from_1904(data) else EXCEL_EPOCH
    data, oddities, has_merges = vetted(file, data)
    with CalamineWorkbook.from_filelike(io.BytesIO(data)) as book:
        for about in book.sheets_metadata:
            if about.typ != SheetTypeEnum.WorkSheet:
                continue
            sheet = book.get_sheet_by_name(about.name, load_merged_cells=has_merges(about.name))
            merges = [(*a, *b) for a, b in sheet.merged_cell_ranges] if has_merges(about.name) else []
            rows = sheet.to_python(skip_empty_area=False, preserve_errors=True, empty_as_none=True)
            del sheet
            yield about.name, _grid(rows, merges, oddities.get(about.name, Oddities())), epoch


def _grid(rows: list[list[Any]], merges: list[Any], oddities: Oddities) -> Grid:
    width = len(rows[0]) if rows else 0
    unsaved = np.array(oddities.unsaved, np.int64).reshape(-1, 2)
    shape = np.maximum((len(rows), width), unsaved.max(axis=0, initial=-1) + 1)
    kinds, values, texts = np.zeros(shape, np.uint8), np.zeros(shape), Texts()
    step = max(_CHUNK // max(width, 1), 1)
    for top in range(0, len(rows) if width else 0, step):
        flat = list(chain.from_iterable(rows[top : top + step]))
        cells = np.fromiter(flat, object, len(flat))
        kind = np.frombuffer(bytearray(map(_KINDS.__getitem__, map(type, flat))), np.uint8)
        value = np.zeros(len(flat))
        value[kind == NUMBER] = cells[kind == NUMBER]
        value[kind == TEXT] = [texts[text] for text in cells[kind == TEXT]]
        if len(others := np.flatnonzero(kind == _OTHER)):
            kind[others], value[others] = zip(*(_other(cell, texts) for cell in cells[others]), strict=True)
        place = np.s_[top : top + len(flat) // width, :width]
        kinds[place], values[place] = kind.reshape(-1, width), value.reshape(-1, width)
    kinds[unsaved[:, 0], unsaved[:, 1]] = UNSAVED
    return Grid(kinds, values, list(texts), tuple(merges), tuple(oddities.strays))


def _other(cell: object, texts: Texts) -> tuple[int, float]:
    if isinstance(cell, datetime):
        return DATE, days_of(cell)
    if isinstance(cell, date):
        return DATE, cell.toordinal() - EPOCH.toordinal()
    if isinstance(cell, time):
        return CLOCK, days_of(datetime.combine(EPOCH, cell))
    if isinstance(cell, timedelta):
        return CLOCK, cell / timedelta(days=1)
    return TEXT, texts[cell.value if isinstance(cell, CellError) else str(cell).upper()]


def read_xls(file: str, data: bytes) -> Iterator[tuple[str, Grid, float]]:
    book = xlrd.open_workbook(
        file_contents=data, formatting_info=True, ragged_rows=True, on_demand=True, logfile=io.StringIO()
    )
    epoch = EPOCH_1904 if book.datemode else EXCEL_EPOCH
    for index in range(book.nsheets):
        sheet = book.sheet_by_index(index)
        limits.check_cells(file, sheet.nrows * sheet.ncols)
        types, values = np.zeros((sheet.nrows, sheet.ncols), np.uint8), np.zeros((sheet.nrows, sheet.ncols))
        kinds, texts = np.zeros_like(types), Texts()
        for row in range(sheet.nrows):
            cells = sheet.row_values(row)
            types[row, : len(cells)] = sheet.row_types(row)
            values[row, : len(cells)] = [texts[cell] if isinstance(cell, str) else cell for cell in cells]
        for code, spelling in ((xlrd.XL_CELL_ERROR, xlrd.error_text_from_code), (xlrd.XL_CELL_BOOLEAN, _TRUTH)):
            values[types == code] = [texts[spelling.get(int(value), "#N/A")] for value in values[types == code]]
        kinds[np.isin(types, (xlrd.XL_CELL_TEXT, xlrd.XL_CELL_ERROR, xlrd.XL_CELL_BOOLEAN))] = TEXT
        kinds[(types == xlrd.XL_CELL_NUMBER) | (types == xlrd.XL_CELL_DATE)] = NUMBER
        dated = (types == xlrd.XL_CELL_DATE) & (values >= 0) & (values < 2_900_000)
        kinds[dated] = np.where(values[dated] < 1, CLOCK, DATE)
        values[kinds == DATE] += epoch
        merges = tuple((top, left, bottom - 1, right - 1) for top, bottom, left, right in sheet.merged_cells)
        yield sheet.name, Grid(kinds, values, list(texts), merges), epoch
        book.unload_sheet(index)


_TRUTH = {0: "FALSE", 1: "TRUE"}
