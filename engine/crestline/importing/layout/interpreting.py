"""From the pages of one file to sheets: its texts that are numbers and dates, in the spelling that the file uses."""

from collections.abc import Callable, Sequence

import numpy as np

from crestline.arrays import Floats
from crestline.importing import spelling
from crestline.importing.grid import DATE, TEXT, Codes, Grid, address
from crestline.importing.layout import remarks
from crestline.importing.layout.sheet import Sheet
from crestline.importing.readers.page import Page
from crestline.importing.spelling import Meaning
from crestline.settings.mapping import Mapping


def interpret(pages: Sequence[Page], mapping: Mapping) -> list[Sheet]:
    def locate(text: str) -> str:
        for page in pages:
            grid = page.grid
            if text in grid.texts:
                cells = np.argwhere((grid.kinds == TEXT) & (grid.values == grid.texts.index(text)))
                return f"{page.source} {address(*cells[0])}"
        return pages[0].source.file

    texts = dict.fromkeys(text for page in pages for text in page.grid.texts)
    meanings = spelling.meanings(texts, mapping, locate)
    asides = {text: aside for text in texts if text not in meanings and (aside := remarks.split(text))}

    def meanings_of(entries: list[str]) -> dict[str, Meaning]:
        return spelling.meanings([*entries, *meanings], mapping, locate)

    return [_sheet(page, number, meanings, asides, meanings_of) for number, page in enumerate(pages)]


def _sheet(
    page: Page,
    number: int,
    meanings: dict[str, Meaning],
    asides: dict[str, remarks.Aside],
    meanings_of: Callable[[list[str]], dict[str, Meaning]],
) -> Sheet:
    grid = page.grid
    kinds = grid.kinds.copy()
    values = grid.values.copy()
    worded = np.flatnonzero(kinds == TEXT)
    places = values.flat[worded].astype(np.int64)
    meant = np.array([meanings.get(text, (TEXT, place)) for place, text in enumerate(grid.texts)]).reshape(-1, 2)
    kinds.flat[worded] = meant[places, 0]
    values.flat[worded] = meant[places, 1]
    read = {}
    if any(text in asides for text in grid.texts):
        cells = _entries_with_asides(grid, kinds, values, asides)
        texts = [grid.text(row, column) for row, column in cells]
        entries = meanings_of([asides[text].entry for text in texts]) if texts else {}
        for cell, text in zip(cells, texts, strict=True):
            if meaning := entries.get(asides[text].entry):
                kinds[cell], values[cell] = meaning
                read[text.strip()] = asides[text]
    for top, left, bottom, right in grid.merges:  # a date merged along a line dates every cell of it
        if top < len(kinds) and left < kinds.shape[1] and kinds[top, left] == DATE and (top == bottom or left == right):
            kinds[top : bottom + 1, left : right + 1] = DATE
            values[top : bottom + 1, left : right + 1] = values[top, left]
    return Sheet(page.source, grid, kinds, values, page.epoch, number, read)


def _entries_with_asides(
    grid: Grid, kinds: Codes, values: Floats, asides: dict[str, remarks.Aside]
) -> list[tuple[int, int]]:
    """The cells in which a remark or a unit stands beside a reading or a date, and not in a title or a name."""
    forms = np.array([asides[text].form if text in asides else 0 for text in grid.texts], np.uint8)
    worded = kinds == TEXT
    in_cells = np.zeros_like(kinds)
    in_cells[worded] = forms[values[worded].astype(np.int64)]
    return [(row, column) for row, column in np.argwhere(remarks.in_place(kinds, in_cells)).tolist()]
