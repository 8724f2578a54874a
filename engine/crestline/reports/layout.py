"""The page, and the fitting of text and tables to it, in points."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from crestline.arrays import Floats
from crestline.monitoring.results import Status
from crestline.presentation.formats import cell_text, text_width
from crestline.presentation.palette import ACCENT, INK, MUTED, SHADE, STATUS_TINTS, VERMILION
from crestline.presentation.table import Table

POINTS_PER_INCH = 72
PIXELS_PER_INCH = 96  # on a screen
A4 = (595.28, 841.89)
MARGIN = 51.0
PAGE_WIDTH = A4[0] - 2 * MARGIN
FIGURE_WIDTH = 0.92 * PAGE_WIDTH  # three figures to a page
BESIDE_SHARE = 0.48  # of the page's width, for figures beside a table
DENSE_SIZE = 6.5
DENSE_ROW_HEIGHT = 9.0
PADDING = 0.4  # ems, on each side of a cell
LINE_HEIGHT = 1.3  # ems, in a cell
BLANK = "–"
_UNBROKEN_HEIGHT = 240  # a table that is no taller stays on one page
MOST_NAMES = 60  # in one cell
FOOTER_WIDTH = 50  # ems of the title that a footer shows
TILE_COUNT_SIZE = 22
TILE_LABEL_SIZE = 10
COVER_DROP = 150  # above the cover's first line, and above its signatures
CONTENTS_INDENT = 16  # of a section
FIGURE_SPACE_AFTER = 9  # below its caption

_SMALLEST_SIZE = 6.0  # a table's font shrinks no further
# Widths, in ems.
_ROUNDING = 0.01  # by which a line may overrun
_SLACK = 0.2  # in a column, because text widths are estimates
_INSET = 0.7  # parts text from the numbers on its left
_SHORT_HEADING = 3  # stays on one line
_SHORT_CELL = 11  # stays on one line; a longer cell wraps at no less
_LONG_CELL = 40  # a longer cell is prose
_NARROWEST_PROSE = 16
_NAME_GAP = 0.5  # after the names in a list of facts


class TextStyle(NamedTuple):
    size: float
    colour: str
    space_before: int
    space_after: int


STYLES = {  # under Word's names
    "Normal": TextStyle(size=10, colour=INK, space_before=0, space_after=5),
    "Title": TextStyle(size=20, colour=ACCENT, space_before=2, space_after=5),
    "Subtitle": TextStyle(size=11, colour=MUTED, space_before=0, space_after=4),
    "Heading 1": TextStyle(size=14, colour=ACCENT, space_before=14, space_after=6),
    "Heading 2": TextStyle(size=11.5, colour=ACCENT, space_before=10, space_after=4),
    "Caption": TextStyle(size=9, colour=ACCENT, space_before=6, space_after=3),
    "Note": TextStyle(size=8, colour=MUTED, space_before=0, space_after=5),
    "Warning": TextStyle(size=9, colour=VERMILION, space_before=0, space_after=5),
    "toc 1": TextStyle(size=10, colour=INK, space_before=4, space_after=0),
    "toc 2": TextStyle(size=9, colour=MUTED, space_before=0, space_after=0),
    "Cell": TextStyle(size=8.5, colour=INK, space_before=2, space_after=2),
}

# A line may break after a space or a Chinese character, but never before closing punctuation.
_WORDS = re.compile(r"[（“]*(?:[\u2e80-\u9fff]|[^ \u2e80-\u9fff（“]+|[（“])[，。；：、）”,.;:)]* *| +")


def wrapped(text: str, width: float, measure: Callable[[str], float] = text_width) -> list[str]:
    """The lines that `text` takes in a width given in ems."""
    lines = []
    for paragraph in text.split("\n"):
        line = ""
        used = 0.0
        for word in _WORDS.findall(paragraph):
            pieces = [word] if measure(word.rstrip()) <= width else list(word)  # too long a word breaks anywhere
            for piece in pieces:
                if line and used + measure(piece.rstrip()) > width + _ROUNDING:
                    lines.append(line.rstrip())
                    line = ""
                    used = 0.0
                line += piece
                used += measure(piece)
        lines.append(line.rstrip())
    return lines


def first_line(text: str, width: float) -> str:
    """As much of `text` as fits a width given in ems."""
    return wrapped(text, width)[0]


@dataclass(frozen=True)
class FittedTable:
    """A table's texts, heading first, and the font size and column widths at which they fit."""

    texts: list[list[str]]
    numeric: list[bool]
    size: float
    widths: list[float]
    insets: list[float]  # beyond the padding, to part text from the numbers on its left
    fills: dict[tuple[int, int], str]  # by row and column

    def align(self, column: int) -> str:
        return "right" if self.numeric[column] else "left"

    def lines(self, text: str, column: int) -> list[str]:
        width = (self.widths[column] - self.insets[column]) / self.size - 2 * PADDING
        return [text] if len(text) <= width and "\n" not in text else wrapped(text, width)

    @property
    def is_short(self) -> bool:
        return len(self.texts) * self.size < _UNBROKEN_HEIGHT and sum(self.heights()) <= _UNBROKEN_HEIGHT

    def heights(self, padding: float = 5) -> list[float]:
        heights = []
        for row in self.texts:
            n_lines = max(len(self.lines(text, column)) for column, text in enumerate(row))
            heights.append(padding + LINE_HEIGHT * self.size * n_lines)
        return heights


def _narrowest_heading(title: str) -> float:
    """In ems. No heading breaks inside a word, and it takes about three lines at most, or two in Chinese."""
    whole = text_width(title)
    folded = whole / 3 if title.isascii() else float(np.ceil(whole / 2))
    longest_word = max((text_width(word.rstrip()) for word in _WORDS.findall(title)), default=0)
    unbroken = whole if whole <= _SHORT_HEADING else longest_word
    return max(unbroken, folded)


def _width_range(title: str, texts: set[str]) -> tuple[float, float]:
    """The least ems that a column needs, and the most that it can use."""
    longest = max(map(text_width, texts), default=0)
    narrowest_cell = _NARROWEST_PROSE if longest > _LONG_CELL else min(longest, _SHORT_CELL)
    least = max(_narrowest_heading(title), narrowest_cell)
    most = max(least, longest, text_width(title))
    return least + 2 * PADDING + _SLACK, most + 2 * PADDING + _SLACK


def _column_widths(least: Floats, most: Floats, room: float, headed: bool) -> Floats:
    """Shares out the ems of `room` that are left when each column has the least that it needs."""
    spare = room - float(least.sum())
    if spare <= 0:
        return least
    wanted = most - least
    if not headed and len(least) == 2:  # names keep to one line, and values take the rest
        names = least[0] + (min(wanted[0], spare / 3) + _NAME_GAP)
        return np.array([names, room - names])
    all_wanted = float(wanted.sum())
    if all_wanted > spare:
        return least + spare * wanted / all_wanted
    return most + (spare - all_wanted) / len(most)


def _balanced(title: str, room: float) -> str:
    """A Chinese heading that needs two lines breaks near its middle, not before its last character."""
    if text_width(title) <= room or not re.fullmatch(r"[\u2e80-\u9fff]+", title):
        return title
    middle = (len(title) + 1) // 2
    return f"{title[:middle]}\n{title[middle:]}"


def _fills(table: Table) -> dict[tuple[int, int], str]:
    if not table.headed:
        return {(row, column): SHADE for row in range(len(table.rows)) for column in range(0, len(table.columns), 2)}
    fills = {(0, column): SHADE for column in range(len(table.columns))}
    for row, cells in enumerate(table.rows, start=1):
        for column, cell in enumerate(cells):
            if isinstance(cell, Status):
                fills[row, column] = STATUS_TINTS[cell]
    return fills


def fitted(table: Table, width: float = PAGE_WIDTH, size: float = STYLES["Cell"].size) -> FittedTable:
    size = DENSE_SIZE if table.dense else size
    numeric = table.numeric() if table.headed else [False] * len(table.columns)
    body = [[cell_text(cell, BLANK) for cell in row] for row in table.rows]
    titles = [cell_text(column.title) for column in table.columns]
    insets = np.zeros(len(titles))
    for column in range(1, len(titles)):
        if numeric[column - 1] and not numeric[column]:
            insets[column] = _INSET
    ranges = [_width_range(title, {row[column] for row in body}) for column, title in enumerate(titles)]
    least, most = np.array(ranges).T + insets
    largest_fitting = np.floor(2 * width / least.sum()) / 2  # font sizes go in half points
    size = max(_SMALLEST_SIZE, min(size, largest_fitting))
    widths = _column_widths(least, most, width / size, table.headed)
    titles = [_balanced(title, room) for title, room in zip(titles, widths - insets - 2 * PADDING, strict=True)]
    return FittedTable(
        texts=[titles, *body] if table.headed else body,
        numeric=numeric,
        size=float(size),
        widths=(width * widths / widths.sum()).tolist(),
        insets=(size * insets).tolist(),
        fills=_fills(table),
    )
