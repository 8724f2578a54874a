"""Delimited text into a grid."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from itertools import chain, islice

import numpy as np
from charset_normalizer import from_bytes
from numpy.typing import NDArray

from crestline.arrays import Mask
from crestline.errors import CrestlineError
from crestline.i18n import msg
from crestline.importing import limits, words
from crestline.importing.grid import BLANK, NUMBER, TEXT, Grid, Texts

_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "gb18030", "cp1252"]
_HEAD = 40  # rows kept as text, since a heading such as 001 or 1E2 is not a number
_CHUNK = 50_000  # cells
_SPACED = re.compile(r'"([^"]*)"|((?:\d+[-/.]\d+[-/.]\d+ \d+:\S+(?: [AP]M\b)?|\S+)(?: [(\[]\S*[)\]])?)')


def read_delimited(file: str, data: bytes, decimal_comma: bool | None) -> Grid:
    limits.check_cells(file, max(map(data.count, (b",", b";", b"\t", b"\n"))) // (2 if b"\0" in data[:99] else 1))
    decoded = from_bytes(data, cp_isolation=_ENCODINGS, threshold=0.5).best()
    text = "\0" if decoded is None else str(decoded).lstrip("\ufeff")
    if "\0" in text or re.match(r"(?i)\s*<(?:\?xml|!doctype|html|table|meta)", text):
        raise CrestlineError(msg("{file} is not a workbook or a text table. Save it as .xlsx or .csv.", file=file))
    delimiter = _delimiter(text[:200_000].splitlines()[:200])
    commas = r'"[-+−]?[\d.]+,\d' if delimiter == "," else r",(?<=\d,)\d"
    plain = not decimal_comma and not re.search(commas, text)
    lines = io.TextIOWrapper(io.BytesIO(text.encode()), "utf-8", newline="")
    del text, decoded
    if delimiter == " ":
        return _grid(file, ([quoted or bare for quoted, bare in _SPACED.findall(line)] for line in lines), plain)
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    try:
        return _grid(file, reader, plain)
    except csv.Error:
        raise CrestlineError(
            msg("{file}, line {line}: a quotation mark is never closed.", file=file, line=reader.line_num)
        ) from None


def _delimiter(lines: list[str]) -> str:
    """The mark that splits most lines into cells. Commas come last, as they may be decimal."""
    if lines and re.fullmatch("sep=.", lines[0]):
        return lines[0][-1]
    lines = [re.sub('"[^"]*"', "q", line) for line in lines if re.search(r"\d", line)]
    counts = Counter({mark: sum(mark in line for line in lines) for mark in "\t;|,，"})
    if sum(bool(re.match(r"\s*[^\s,]+(?: +[\d:]+)? +-?\d+,\d+(?: |$)", line)) for line in lines) > len(lines) / 2:
        counts[","] = 0
    most = max(counts.values())
    return next(mark for mark in counts if counts[mark] >= 0.8 * most) if most > len(lines) / 4 else " "


def _grid(file: str, rows: Iterator[list[str]], plain: bool) -> Grid:
    """With `plain` spelling, columns of numbers skip the table of texts."""
    texts = Texts({"": 0})
    chunks = []
    height = width = 0
    names: set[int] = set()
    while chunk := list(islice(rows, max(_CHUNK // max(width, 1), 1) if height else _HEAD)):
        width = max(width, *map(len, chunk))
        limits.check_cells(file, (height + len(chunk)) * width)
        if min(map(len, chunk)) < width:
            chunk = [row + [""] * (width - len(row)) for row in chunk]
        cells = np.fromiter(chain.from_iterable(chunk), object, len(chunk) * width).reshape(len(chunk), width)
        filled = cells.astype(bool)
        values = np.zeros(cells.shape)
        numeric = np.zeros(cells.shape, bool)
        if not height:
            names = {c for row in chunk for c, cell in enumerate(row) if words.NAME.fullmatch(words.bare(cell))}
        elif plain:
            numeric = _numbers(cells, filled, names, values)
        worded = filled & ~numeric
        values[worded] = np.fromiter(map(texts.__getitem__, cells[worded]), float)
        chunks.append((np.where(numeric, NUMBER, np.where(filled, TEXT, BLANK)).astype(np.uint8), values))
        height += len(chunk)
    grid = Grid(np.zeros((height, width), np.uint8), np.zeros((height, width)), list(texts))
    while chunks:
        kinds, values = chunks.pop()
        place = np.s_[height - len(kinds) : height, : kinds.shape[1]]
        grid.kinds[place], grid.values[place] = kinds, values
        height -= len(kinds)
    return grid


def _numbers(cells: NDArray[np.object_], filled: Mask, names: set[int], values: NDArray[np.float64]) -> Mask:
    """Convert as many columns at once as will convert, and say which cells did."""
    numeric = filled.copy()
    numeric[:, list(names)] = False
    spans = [(0, 1), (1, cells.shape[1])]
    while spans:
        left, right = spans.pop()
        part = np.s_[:, left:right]
        try:
            values[part][numeric[part]] = cells[part][numeric[part]].astype(float)
        except ValueError:
            middle = (left + right) // 2
            if middle > left:
                spans += [(left, middle), (middle, right)]
            else:
                numeric[part] = False
    return numeric & np.isfinite(values)
