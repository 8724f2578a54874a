"""Delimited text into a grid."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain, islice, pairwise

import numpy as np
from charset_normalizer import from_bytes
from numpy.typing import NDArray

from crestline.arrays import Floats, to_days
from crestline.errors import CrestlineError
from crestline.i18n import msg
from crestline.importing import words
from crestline.importing.grid import BLANK, DATE, NUMBER, TEXT, Codes, Grid, Texts
from crestline.importing.readers import limits
from crestline.importing.readers.spaced import spaced_rows

_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "gb18030", "cp1252"]
_HEAD = 40  # rows kept as text, since a heading such as 001 or 1E2 is not a number
_CHUNK = 50_000  # cells
_ISO = re.compile(r"(?:[12]\d{3}-\d\d-\d\d(?:[T ]\d\d:\d\d(?::\d\d(?:\.0+)?(?:Z|[-+]\d\d:?\d\d)?)?)?,)++", re.ASCII)
_Span = tuple[int, int, int]  # neighbouring columns, from and to, that are expected to hold one kind of cell


def read_delimited(file: str, data: bytes, decimal_comma: bool | None) -> Grid:
    if len(data) > limits.CELLS:
        limits.check_cells(file, max(map(data.count, (b",", b";", b"\t", b"\n"))) // (2 if b"\0" in data[:99] else 1))
    decoded = from_bytes(data, cp_isolation=_ENCODINGS, threshold=0.5).best()
    text = "\0" if decoded is None else str(decoded).lstrip("\ufeff")
    if "\0" in text or re.match(r"(?i)\s*<(?:\?xml|!doctype|html|table|meta)", text):
        raise CrestlineError(msg("{file} is not a workbook or a text table. Save it as .xlsx or .csv.", file=file))
    delimiter = _delimiter(head := text[:200_000].splitlines()[:200])
    commas = r'"[-+−]?[\d.]+,\d' if delimiter == "," else r",(?<=\d,)\d"
    plain = not decimal_comma and not re.search(commas, text)
    lines = io.TextIOWrapper(io.BytesIO(text.encode()), "utf-8", newline="")
    del text, decoded
    if delimiter == " ":
        return _grid(file, spaced_rows(file, head, lines), plain)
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
    """With `plain` spelling, columns of numbers and of ISO dates skip the table of texts."""
    texts = Texts({"": 0})
    chunks = []
    height = width = headed = 0
    spans: list[_Span] = []
    while chunk := list(islice(rows, max(_CHUNK // max(width, 1), 1) if height else _HEAD)):
        if not height:
            _head_the_dates(chunk)
            headed = max((len(row) for row in chunk if row and not row[0][:1].isdigit()), default=0)
        lengths = set(map(len, chunk))
        width = max(width, *lengths)
        limits.check_cells(file, (height + len(chunk)) * width)
        if min(lengths) < width:
            _check_shifts(file, chunk, height, headed)
            chunk = [row + [""] * (width - len(row)) for row in chunk]
        cells = np.fromiter(chain.from_iterable(chunk), object, len(chunk) * width).reshape(len(chunk), width)
        kinds, values = np.full(cells.shape, TEXT, np.uint8), np.zeros(cells.shape)
        if height:
            _convert(cells, kinds, values, spans, plain)
        else:
            spans = _spans(cells)
            kinds[~cells.astype(bool)] = BLANK
        worded = kinds == TEXT
        values[worded] = np.fromiter(map(texts.__getitem__, cells[worded].tolist()), float)
        chunks.append((kinds, values))
        height += len(chunk)
    grid = Grid(np.zeros((height, width), np.uint8), np.zeros((height, width)), list(texts))
    while chunks:
        kinds, values = chunks.pop()
        place = np.s_[height - len(kinds) : height, : kinds.shape[1]]
        grid.kinds[place], grid.values[place] = kinds, values
        height -= len(kinds)
    return grid


def _head_the_dates(head: list[list[str]]) -> None:
    """Statistics programs write no heading over the first column."""
    first, *rest = [row for row in head if row] or [[]]
    coded = first and words.CODE.fullmatch(words.bare(first[0]))
    if coded and rest and all(len(row) == len(first) + 1 and _ISO.fullmatch(row[0] + ",") for row in rest):
        first[:0] = [""] if any(row[-1] for row in rest) else []


def _check_shifts(file: str, rows: list[list[str]], top: int, headed: int) -> None:
    """One row that outgrows the heading, as by an unquoted 1,6, has its readings under the wrong points."""
    for at, row in enumerate(rows[1:], 1):
        if len(row) > headed > 1 and re.fullmatch(r"[-+]?[\d.]+", row[-1]) and row[headed - 1]:
            near = [*rows[max(at - 2, 0) : at], *rows[at + 1 : at + 2]]
            if at > 1 and all(len(other) == headed for other in near):
                raise CrestlineError(
                    msg(
                        "{file}, line {line}: there are more cells than headings. Look for a stray separator.",
                        file=file,
                        line=top + at + 1,
                    )
                )


def _spans(head: NDArray[np.object_]) -> list[_Span]:
    """Names, and dates such as 3.10, stay text though they look like numbers."""
    expected = []
    for column in head.T.tolist():
        last = next((cell for cell in reversed(column) if cell), "0")
        worded = (cell for cell in column if cell and not cell.lstrip("-")[:1].isdigit())
        kept = any(
            words.heads(words.NAME, cell) or (len(last) < 6 and words.heads(words.DATE, cell)) for cell in worded
        )
        expected.append(TEXT if kept else DATE if _ISO.fullmatch(last + ",") else NUMBER)
    edges = [at for at, kind in enumerate(expected) if not at or kind != expected[at - 1] or kind == DATE]
    return [(left, right, expected[left]) for left, right in pairwise([*edges, len(expected)])]


def _convert(cells: NDArray[np.object_], kinds: Codes, values: Floats, spans: list[_Span], plain: bool) -> None:
    """Convert as many columns at once as will convert. The rest stay TEXT or become BLANK."""
    spans = [*spans, (spans[-1][1] if spans else 0, cells.shape[1], NUMBER)]
    while spans:
        left, right, kind = spans.pop()
        part = np.s_[:, left:right]
        if kind == NUMBER and plain:
            with suppress(ValueError):  # the quickest way, for columns with no blank
                values[part] = cells[part]
                kinds[part] = NUMBER
                continue
        filled = cells[part].astype(bool)
        kinds[part][~filled] = BLANK
        given = cells[part][filled]
        try:
            if kind == NUMBER and plain:
                values[part][filled], kinds[part][filled] = given.astype(float), NUMBER
            elif kind == DATE and _ISO.fullmatch(",".join(given.tolist()) + ","):
                values[part][filled], kinds[part][filled] = to_days(given.astype("S19").astype("M8[s]")), DATE
        except ValueError:
            if (middle := (left + right) // 2) > left:
                spans += [(left, middle, kind), (middle, right, kind)]
    kinds[~np.isfinite(values)] = TEXT
