"""Delimited text into a grid."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain, islice

import numpy as np

from crestline.arrays import Ints
from crestline.errors import CrestlineError
from crestline.i18n import msg
from crestline.importing import words
from crestline.importing.grid import BLANK, Grid, Texts
from crestline.importing.readers import limits
from crestline.importing.readers.conversion import convert
from crestline.importing.readers.guards import unguarded
from crestline.importing.readers.separators import SPACE, guess_separator, named_separator
from crestline.importing.readers.spaced import spaced_rows
from crestline.importing.readers.sparse import Filled, filled_grid
from crestline.importing.readers.splitting import RowChunk, blocks_of_rows, blocks_of_text, csv_rows
from crestline.settings.mapping import Mapping

_SAMPLE_LINES = 200  # from which the separator and the alignment are guessed
_SAMPLE_CHARACTERS = 200_000
_HEAD_ROWS = 40  # in which headings are expected
_HEAD_CELLS = 2000  # beyond so many, a dated row ends the head early, since texts are slow to interpret
_SHORT_DATE = len("12.31")
_ISO_DATE = re.compile(r"[12]\d{3}-\d\d-\d\d(?:[T ]\d\d:\d\d\S*)?", re.ASCII)
_NUMBER = re.compile(r"[-+]?[\d.]+(?:e[-+]\d+)?")
_QUOTED_COMMA = re.compile(r'"\t?[-+−]?[\d.]+,\d')
_COMMA = re.compile(r",(?<=\d,)\d")  # led by the comma, which is quick to search for


def read_delimited(file: str, text: str, mapping: Mapping) -> Grid:
    separator = _separator(file, text, mapping)
    head, blocks = _split(file, text, separator)
    grid, row_lengths = _grid(file, head, blocks, _has_plain_numbers(text, separator, mapping))
    _check_shifts(file, grid, row_lengths, head)
    return grid


def read_loosely(file: str, text: str, mapping: Mapping) -> Grid:
    """As `read_delimited`, but refusing nothing except the size. What cannot be split is taken a line at a time."""
    try:
        separator = _separator(file, text, mapping)
    except CrestlineError:
        separator = guess_separator(_sample(text))
    numbers = _has_plain_numbers(text, separator, mapping)
    with suppress(CrestlineError):
        head, blocks = _split(file, text, separator)
        return _grid(file, head, blocks, numbers)[0]
    if separator == SPACE:
        rows = spaced_rows(file, _sample(text), io.StringIO(text), strict=False)
    else:
        rows = (_loose_row(line.removesuffix("\n"), separator) for line in io.StringIO(text))
    head = list(islice(rows, _HEAD_ROWS))
    return _grid(file, head, blocks_of_rows(chain(head, rows)), numbers)[0]


def _loose_row(line: str, separator: str) -> list[str]:
    if line.count('"') % 2 == 0:
        with suppress(csv.Error):
            return next(csv.reader([line], delimiter=separator, skipinitialspace=True))
    return line.split(separator)


def _sample(text: str) -> list[str]:
    return text[:_SAMPLE_CHARACTERS].split("\n")[:_SAMPLE_LINES]


def _separator(file: str, text: str, mapping: Mapping) -> str:
    """The named or guessed mark. A text with too many of them is refused here, before any line is split."""
    separator = named_separator(file, mapping.separator) if mapping.separator else guess_separator(_sample(text))
    if len(text) > limits.CELLS and separator != SPACE:
        limits.check_cells(file, text.count(separator))
    return separator


def _has_plain_numbers(text: str, separator: str, mapping: Mapping) -> bool:
    """Whether a point is sure to be decimal. If any number has a comma, the file's numbers are judged together."""
    if mapping.decimal_comma:
        return False
    if separator == ",":
        return '"' not in text or not _QUOTED_COMMA.search(text)
    return "," not in text or not _COMMA.search(text)


def _split(file: str, text: str, separator: str) -> tuple[list[list[str]], Iterator[RowChunk]]:
    """The first rows, and the whole text in blocks."""
    data = text.encode(errors="replace")
    stream = io.BytesIO(data)
    if separator == SPACE:
        rows = spaced_rows(file, _sample(text), map(bytes.decode, stream))
        head = _with_date_heading(list(islice(rows, _HEAD_ROWS)))
        return head, blocks_of_rows(chain(head, rows))
    head = _with_date_heading(list(islice(csv_rows(file, stream, separator, len(data)), _HEAD_ROWS)))
    return head, chain(blocks_of_rows(head), blocks_of_text(file, stream, separator))


def _with_date_heading(head: list[list[str]]) -> list[list[str]]:
    """Statistics programs write no heading over the first column. Give it a blank one."""
    filled = [at for at, row in enumerate(head) if row]
    if len(filled) < 2:
        return head
    heading = head[filled[0]]
    body = [head[at] for at in filled[1:]]
    one_short = all(len(row) == len(heading) + 1 and _is_dated(row) for row in body)
    if one_short and any(row[-1] for row in body) and words.CODE.fullmatch(words.bare(unguarded(heading[0]))):
        return [["", *row] if row is heading else row for row in head]
    return head


def _is_dated(row: list[str]) -> bool:
    return bool(row and _ISO_DATE.fullmatch(unguarded(row[0])))


def _grid(file: str, head: list[list[str]], blocks: Iterable[RowChunk], numbers: bool) -> tuple[Grid, Ints]:
    """The grid, and the number of cells in each of its rows."""
    text_rows = _text_rows(head)
    text_columns = _text_columns(head[:text_rows], head)
    texts = Texts({"": 0})
    parts = []
    row_lengths = [np.zeros(0, np.int64)]
    height = 0
    width = 0
    for block in blocks:
        rows = block.rows + height
        height += len(block.row_lengths)
        width = max(width, int(block.row_lengths.max()))
        limits.check_cells(file, height * width)
        as_written = rows < text_rows
        if text_columns:
            as_written |= np.isin(block.columns, text_columns)
        kinds, values = convert(block, as_written, numbers, texts)
        parts.append(Filled(rows.astype(np.int32), block.columns.astype(np.int32), kinds, values))
        row_lengths.append(block.row_lengths)
    return filled_grid(parts, (height, width), list(texts)), np.concatenate(row_lengths)


def _text_rows(head: list[list[str]]) -> int:
    """How many rows stay as they were written, since a heading such as 1.10 is not a number."""
    cells = 0
    for at, row in enumerate(head):
        if cells > _HEAD_CELLS and _is_dated(row):
            return at
        cells += len(row)
    return len(head)


def _text_columns(headings: list[list[str]], head: list[list[str]]) -> list[int]:
    """Names, and dates such as 3.10, stay text though they look like numbers."""
    columns = set()
    for row in headings:
        for column, cell in enumerate(row):
            if not cell or cell.lstrip("-")[:1].isdigit():
                continue
            heading = unguarded(cell)
            if words.heads(words.NAME, heading):
                columns.add(column)
            elif words.heads(words.DATE, heading):
                last = next(other[column] for other in reversed(head) if column < len(other) and other[column])
                if len(unguarded(last)) <= _SHORT_DATE:
                    columns.add(column)
    return sorted(columns)


def _check_shifts(file: str, grid: Grid, row_lengths: Ints, head: list[list[str]]) -> None:
    """One row that outgrows the heading, as by an unquoted 1,6, has its readings under the wrong points."""
    headed = max((len(row) for row in head if row and not unguarded(row[0])[:1].isdigit()), default=0)
    if headed < 2:
        return
    regular = np.append(row_lengths == headed, True)  # nothing follows the last row
    among_regular = regular[:-3] & regular[1:-2] & regular[3:]  # the two rows before, and the one after
    for row in (np.flatnonzero((row_lengths[2:] > headed) & among_regular) + 2).tolist():
        extra = (unguarded(grid.text(row, column)) for column in range(headed, row_lengths[row]))  # or a note beside it
        if all(map(_NUMBER.fullmatch, extra)) and grid.kinds[row, headed - 1] != BLANK:
            raise CrestlineError(
                msg(
                    "{file}, line {line}: there are more cells than headings. Look for a stray separator.",
                    file=file,
                    line=row + 1,
                )
            )
