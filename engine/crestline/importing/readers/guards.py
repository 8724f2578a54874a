"""Exporters guard a cell with a tab or with ="…", so that Excel does not reformat it. The guard is not content."""

import re
from dataclasses import replace

import numpy as np

from crestline.importing.grid import BLANK, TEXT, Grid, Texts

# A tab before the opening quotation mark makes the marks part of the cell.
_QUOTED = re.compile(r'(?:\t*=|\t+)"((?:[^"]|"")*)"\t*')


def unguarded(text: str) -> str:
    if quoted := _QUOTED.fullmatch(text):
        text = quoted[1].replace('""', '"')
    return text.strip("\t")


def without_guards(grid: Grid) -> Grid:
    """Texts that differ only in their guards become one, and a guard around nothing becomes a blank."""
    everything = "".join(grid.texts)
    if "\t" not in everything and '="' not in everything:
        return grid
    texts = Texts({"": 0})
    new_places = np.array([texts[unguarded(text)] for text in grid.texts])
    worded = grid.kinds == TEXT
    places = new_places[grid.values[worded].astype(np.int64)]
    kinds = grid.kinds.copy()
    kinds[worded] = np.where(places == texts[""], BLANK, TEXT)
    values = grid.values.copy()
    values[worded] = places
    return replace(grid, kinds=kinds, values=values, texts=list(texts))
