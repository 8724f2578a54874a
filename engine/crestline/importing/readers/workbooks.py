"""Zipped workbooks into grids."""

import io
from collections.abc import Iterator
from datetime import date, datetime, time, timedelta
from itertools import chain
from typing import Any

import numpy as np
from python_calamine import CalamineWorkbook, CellError, SheetTypeEnum, SheetVisibleEnum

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
    Box,
    Grid,
    Texts,
    days_of,
)
from crestline.importing.readers.archives import Oddities, counts_from_1904, vetted
from crestline.importing.readers.page import Page
from crestline.site import Source

_OTHER = 255  # stands for the kinds that are converted one cell at a time
_KINDS: dict[type, int] = {type(None): BLANK, float: NUMBER, int: NUMBER, str: TEXT}
_KINDS |= dict.fromkeys((date, datetime, time, timedelta, bool, CellError), _OTHER)
_CHUNK = 100_000  # cells


def read_zipped(file: str, data: bytes) -> Iterator[Page]:
    """The sheets of an .xlsx, .xlsm, .xlsb or .ods file."""
    epoch = EPOCH_1904 if counts_from_1904(data) else EXCEL_EPOCH
    data, oddities = vetted(file, data)
    with CalamineWorkbook.from_filelike(io.BytesIO(data)) as book:
        for about in book.sheets_metadata:
            if about.typ == SheetTypeEnum.WorkSheet:
                grid = _read_sheet(book, about.name, oddities.get(about.name, Oddities()))
                yield Page(Source(file, about.name), grid, epoch, hidden=about.visible != SheetVisibleEnum.Visible)


def _read_sheet(book: CalamineWorkbook, name: str, oddities: Oddities) -> Grid:
    # Loading the merged cells takes a second pass over the sheet.
    sheet = book.get_sheet_by_name(name, load_merged_cells=oddities.merges is None)
    merges = oddities.merges
    if merges is None:
        merges = tuple((*first, *last) for first, last in sheet.merged_cell_ranges)
    rows = sheet.to_python(skip_empty_area=False, preserve_errors=True, empty_as_none=True)
    del sheet  # frees the library's copy before ours is made
    return _grid(rows, merges, oddities)


def _grid(rows: list[list[Any]], merges: tuple[Box, ...], oddities: Oddities) -> Grid:
    width = len(rows[0]) if rows else 0
    unsaved = np.array(oddities.unsaved, np.int64).reshape(-1, 2)
    shape = np.maximum((len(rows), width), unsaved.max(axis=0, initial=-1) + 1)
    kinds = np.zeros(shape, np.uint8)
    values = np.zeros(shape)
    texts = Texts()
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
        kinds[place] = kind.reshape(-1, width)
        values[place] = value.reshape(-1, width)
    kinds[unsaved[:, 0], unsaved[:, 1]] = UNSAVED
    return Grid(kinds, values, list(texts), merges, oddities.strays)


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
