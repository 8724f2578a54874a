"""Where the cells of a text file lie. They are found as places in its bytes, so that a blank costs next to nothing."""

import csv
import io
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

import numpy as np

from crestline.arrays import Ints, Mask
from crestline.errors import CrestlineError
from crestline.i18n import msg
from crestline.importing.grid import Codes

PADDING = 32  # bytes after a block, so that a fixed number may be read from the start of any cell

_BLOCK_BYTES = 2**18  # small enough for the arrays of a block to stay in the processor's cache
_BLOCK_CELLS = 50_000
_LINE_FEED = ord("\n")
_QUOTE = ord('"')
_SPACE = ord(" ")
# Marks that no cell holds: a text file with a zero is refused, and UTF-8 never uses 255.
_CELL_END = "\0"
_ROW_END = b"\xff"


@dataclass(frozen=True, eq=False)
class RowChunk:
    """Some whole rows in UTF-8, and their filled cells in the order of reading."""

    data: Codes
    row_lengths: Ints  # in cells, blank ones included
    rows: Ints
    columns: Ints
    starts: Ints
    lengths: Ints  # in bytes


def blocks_of_text(file: str, stream: io.BytesIO, separator: str) -> Iterator[RowChunk]:
    """Split the rest of a stream as the csv module would. That module takes over wherever the quoting is not simple."""
    while lines := stream.read(_BLOCK_BYTES) + stream.readline():
        block = _split_simply(lines, separator)
        if block is None:
            end = stream.tell()
            stream.seek(end - len(lines))
            yield from blocks_of_rows(csv_rows(file, stream, separator, end))
        else:
            yield block


def blocks_of_rows(rows: Iterable[list[str]]) -> Iterator[RowChunk]:
    """Rows that are split already, joined again by marks that need no quoting."""
    lines: list[bytes] = []
    cells = 0
    for row in rows:
        lines.append(_CELL_END.join(row).encode(errors="replace") + _ROW_END)
        cells += len(row) + 1
        if cells >= _BLOCK_CELLS:
            yield _split(b"".join(lines), ord(_CELL_END), ord(_ROW_END))
            lines = []
            cells = 0
    if lines:
        yield _split(b"".join(lines), ord(_CELL_END), ord(_ROW_END))


def csv_rows(file: str, stream: io.BytesIO, separator: str, end: int) -> Iterator[list[str]]:
    """The rows that start between the stream's position and `end`."""
    ran_out = False

    def lines() -> Iterator[str]:
        nonlocal ran_out
        yield from map(bytes.decode, stream)
        ran_out = True

    reader = csv.reader(lines(), delimiter=separator, skipinitialspace=True)
    while (start := stream.tell()) < end:
        try:
            row = next(reader)
        except csv.Error:  # the cell outgrew the module's limit
            row = None
        # The reader looks beyond the last line only for a closing mark.
        if row is None or ran_out:
            line = stream.getvalue().count(b"\n", 0, start) + 1
            raise CrestlineError(msg("{file}, line {line}: a quotation mark is never closed.", file=file, line=line))
        yield row


def _split_simply(lines: bytes, separator: str) -> RowChunk | None:
    """None if a quotation mark does more than enclose a whole cell, or the separator is more than one byte."""
    if not separator.isascii():
        return None
    block = _split(lines if lines.endswith(b"\n") else lines + b"\n", ord(separator), _LINE_FEED)
    if b" " in lines:
        block = _without_leading_spaces(block)
    return _without_quotes(block) if b'"' in lines else block


def _split(lines: bytes, cell_end: int, row_end: int) -> RowChunk:
    padded = np.frombuffer(lines + bytes(PADDING), np.uint8)
    data = padded[: len(lines)]
    ends_row = data == row_end
    is_mark = ends_row | (data == cell_end)
    # A filled cell is a run of bytes between marks, so the edges of the runs are starts and ends by turns.
    edges = np.flatnonzero(np.diff(is_mark, prepend=True))
    starts = edges[::2].copy()
    lengths = edges[1::2] - starts

    # Every cell, filled or blank, ends in one mark. The marks before a place are the bytes that are not content.
    content_before = np.zeros(len(starts) + 1, np.int64)
    np.cumsum(lengths, out=content_before[1:])
    cells_before = starts - content_before[:-1]
    row_ends = np.flatnonzero(ends_row)
    filled_by_row_end = np.searchsorted(starts, row_ends)
    cells_by_row_end = row_ends + 1 - content_before[filled_by_row_end]

    row_lengths = np.diff(cells_by_row_end, prepend=0)
    filled_in_row = np.diff(filled_by_row_end, prepend=0)
    rows = np.repeat(np.arange(len(row_ends)), filled_in_row)
    columns = cells_before - np.repeat(cells_by_row_end - row_lengths, filled_in_row)
    return RowChunk(padded, row_lengths, rows, columns, starts, lengths)


def _without_leading_spaces(block: RowChunk) -> RowChunk:
    indented = block.data[block.starts] == _SPACE
    if not indented.any():
        return block
    is_space = block.data == _SPACE
    after_spaces = np.flatnonzero(is_space[:-1] & ~is_space[1:]) + 1
    starts = block.starts.copy()
    starts[indented] = after_spaces[np.searchsorted(after_spaces, starts[indented])]
    return _narrowed(block, starts, block.lengths - (starts - block.starts))


def _without_quotes(block: RowChunk) -> RowChunk | None:
    opened = block.data[block.starts] == _QUOTE
    closed = block.data[block.starts + block.lengths - 1] == _QUOTE
    quoted = opened & closed & (block.lengths > 1)
    if 2 * np.count_nonzero(quoted) != np.count_nonzero(block.data == _QUOTE):
        return None
    return _narrowed(block, block.starts + quoted, block.lengths - 2 * quoted)


def _narrowed(block: RowChunk, starts: Ints, lengths: Ints) -> RowChunk:
    """The block with shorter cells, less those of which nothing is left."""
    filled: Mask = lengths > 0
    if filled.all():
        return replace(block, starts=starts, lengths=lengths)
    rows = block.rows[filled]
    columns = block.columns[filled]
    return replace(block, rows=rows, columns=columns, starts=starts[filled], lengths=lengths[filled])
