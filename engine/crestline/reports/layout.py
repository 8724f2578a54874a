"""The page, and the fitting of text and tables to it, in points."""

import re
from dataclasses import dataclass

import numpy as np

from crestline.monitoring.results import Status
from crestline.presentation.formats import cell_text, text_width
from crestline.presentation.palette import ACCENT, INK, MUTED, SHADE, STATUS_TINTS
from crestline.presentation.table import Table

A4 = (595.28, 841.89)
MARGIN = 51.0
PAGE_WIDTH = A4[0] - 2 * MARGIN
FIGURE_WIDTH = 0.92 * PAGE_WIDTH  # three figures to a page
PADDING = 0.4  # ems, on each side of a cell
BLANK = "–"
UNBROKEN_ROWS = 12  # a table with no more stays on one page
# Size, colour, and space before and after, under Word's names.
STYLES = {
    "Normal": (10, INK, 0, 5),
    "Title": (20, ACCENT, 2, 5),
    "Subtitle": (11, MUTED, 0, 4),
    "Heading 1": (14, ACCENT, 14, 6),
    "Heading 2": (11.5, ACCENT, 10, 4),
    "Caption": (9, ACCENT, 6, 3),
    "Note": (8, MUTED, 0, 5),
    "Cell": (8.5, INK, 2, 2),
}

# A line may break after a space or a Chinese character, but never before closing punctuation.
_WORDS = re.compile(r"[（“]*(?:[\u2e80-\u9fff]|[^ \u2e80-\u9fff（“]+|[（“])[，。；：、）”,.;:)]* *| +")


def wrapped(text: str, width: float) -> list[str]:
    """The lines that `text` takes in a width given in ems."""
    lines = []
    for paragraph in text.split("\n"):
        line, used = "", 0.0
        for word in _WORDS.findall(paragraph):
            for piece in [word] if text_width(word.rstrip()) <= width else word:
                if line and used + text_width(piece.rstrip()) > width + 0.01:
                    lines.append(line.rstrip())
                    line, used = "", 0.0
                line, used = line + piece, used + text_width(piece)
        lines.append(line.rstrip())
    return lines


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

    def heights(self, padding: float = 5) -> list[float]:
        lines = (max(len(self.lines(text, j)) for j, text in enumerate(row)) for row in self.texts)
        return [padding + 1.3 * self.size * count for count in lines]


def _needs(title: str, texts: set[str]) -> tuple[float, float]:
    """The least and the most ems of a column: short cells stay on one line, and no heading breaks inside a word."""
    most = max(map(text_width, texts), default=0)
    words = [text_width(word.rstrip()) for word in _WORDS.findall(title)]
    heading = max([*words, text_width(title) / 3 if title.isascii() else np.ceil(text_width(title) / 2)])
    heading = max(heading, text_width(title) * (text_width(title) <= 3))
    least = max(heading, most if most <= 11 else 11 if most <= 40 else 16)
    return least + 2 * PADDING + 0.2, max(least, most, text_width(title)) + 2 * PADDING + 0.2


def _balanced(title: str, room: float) -> str:
    """A Chinese heading that needs two lines breaks near its middle, not before its last character."""
    if text_width(title) <= room or not re.fullmatch(r"[\u2e80-\u9fff]+", title):
        return title
    middle = (len(title) + 1) // 2
    return f"{title[:middle]}\n{title[middle:]}"


def _fills(table: Table) -> dict[tuple[int, int], str]:
    if not table.headed:
        return {(i, 0): SHADE for i in range(len(table.rows))}
    cells = ((i, j, cell) for i, row in enumerate(table.rows, 1) for j, cell in enumerate(row))
    statuses = {(i, j): STATUS_TINTS[cell] for i, j, cell in cells if isinstance(cell, Status)}
    return {(0, j): SHADE for j in range(len(table.columns))} | statuses


def fitted(table: Table, width: float = PAGE_WIDTH, size: float = 8.5) -> FittedTable:
    numeric = [table.headed and found for found in table.numeric()]
    body = [[cell_text(cell, BLANK) for cell in row] for row in table.rows]
    titles = [cell_text(column.title) for column in table.columns]
    insets = np.array([0.7 * (i > 0 and numeric[i - 1] and not found) for i, found in enumerate(numeric)])
    least, most = np.array([_needs(title, {row[i] for row in body}) for i, title in enumerate(titles)]).T + insets
    size = max(6.0, min(size, np.floor(2 * width / least.sum()) / 2))
    spare, widths = width / size - least.sum(), least.copy()
    if spare > 0:
        wanted = most - least
        if not table.headed:  # names keep to one line, and values take the rest
            widths[0] += min(wanted[0], spare / 3) + 0.5
            widths[1] = width / size - widths[0]
        elif wanted.sum() > spare:
            widths += spare * wanted / wanted.sum()
        else:
            widths = most + (spare - wanted.sum()) / len(most)
    titles = [_balanced(title, room) for title, room in zip(titles, widths - insets - 2 * PADDING, strict=True)]
    texts = [titles, *body] if table.headed else body
    return FittedTable(
        texts, numeric, float(size), (width * widths / widths.sum()).tolist(), (size * insets).tolist(), _fills(table)
    )
