"""The binary workbooks of Excel 2003 and before, and WPS's .et, into grids."""

import io
from collections.abc import Iterator

import numpy as np
import xlrd

from crestline.importing.grid import EPOCH_1904, EXCEL_EPOCH, NUMBER, TEXT, Grid, Texts
from crestline.importing.readers import limits
from crestline.importing.readers.page import Page
from crestline.importing.readers.serials import dates_of, is_general
from crestline.site import Source

_TRUTH = {0: "FALSE", 1: "TRUE"}


def read_xls(file: str, data: bytes) -> Iterator[Page]:
    book = xlrd.open_workbook(
        file_contents=data,
        formatting_info=True,  # for the merged cells
        ragged_rows=True,
        on_demand=True,
        logfile=io.StringIO(),
        ignore_workbook_corruption=True,  # PHPExcel gives two streams one sector, which harms neither
    )
    epoch = EPOCH_1904 if book.datemode else EXCEL_EPOCH
    false_dates = _false_date_styles(book)
    for index in range(book.nsheets):
        sheet = book.sheet_by_index(index)
        limits.check_cells(file, sheet.nrows * sheet.ncols)
        yield Page(Source(file, sheet.name), _grid(sheet, epoch, false_dates), epoch, hidden=sheet.visibility != 0)
        book.unload_sheet(index)


def _false_date_styles(book: xlrd.Book) -> set[int]:
    """The cell styles that xlrd takes for dates though their format is General."""
    keys = {
        key
        for key, number_format in book.format_map.items()
        if number_format.type == xlrd.formatting.FDT and is_general(number_format.format_str or "")
    }
    return {at for at, style in enumerate(book.xf_list) if style.format_key in keys}


def _grid(sheet: xlrd.sheet.Sheet, epoch: float, false_dates: set[int]) -> Grid:
    types = np.zeros((sheet.nrows, sheet.ncols), np.uint8)
    values = np.zeros(types.shape)
    texts = Texts()
    for row in range(sheet.nrows):
        cells = sheet.row_values(row)
        types[row, : len(cells)] = sheet.row_types(row)
        values[row, : len(cells)] = [texts[cell] if isinstance(cell, str) else cell for cell in cells]
    for code, spelling in ((xlrd.XL_CELL_ERROR, xlrd.error_text_from_code), (xlrd.XL_CELL_BOOLEAN, _TRUTH)):
        values[types == code] = [texts[spelling.get(int(value), "#N/A")] for value in values[types == code]]
    if false_dates:
        for row, column in np.argwhere(types == xlrd.XL_CELL_DATE).tolist():
            if sheet.cell_xf_index(row, column) in false_dates:
                types[row, column] = xlrd.XL_CELL_NUMBER

    kinds = np.zeros_like(types)
    kinds[np.isin(types, (xlrd.XL_CELL_TEXT, xlrd.XL_CELL_ERROR, xlrd.XL_CELL_BOOLEAN))] = TEXT
    kinds[types == xlrd.XL_CELL_NUMBER] = NUMBER
    dated = types == xlrd.XL_CELL_DATE
    kinds[dated], values[dated] = dates_of(values[dated], epoch)
    merges = tuple((top, left, bottom - 1, right - 1) for top, bottom, left, right in sheet.merged_cells)
    return Grid(kinds, values, list(texts), merges)
