"""The day of a table that holds one survey: in its title, the sheet's name, a signature block or the file's name."""

import re
from collections.abc import Iterator
from pathlib import PurePath

import numpy as np

from crestline.i18n import msg
from crestline.importing import spelling, words
from crestline.importing.grid import DATE, TEXT, moment_of
from crestline.importing.layout.sheet import Sheet
from crestline.importing.layout.years import YEAR_ADDED
from crestline.settings.mapping import Mapping

DOUBTFUL, PLAIN, STATED = range(3)  # how surely a date is the survey's


def _dates_in(text: str, label: str, sheet: Sheet, mapping: Mapping) -> Iterator[tuple[str, float]]:
    """The dates within a text, each with the words before it."""
    start = 0
    for found in spelling.embedded_dates(text):
        written = found[0][:4] + "-" + found[0][4:6] + "-" + found[0][6:] if found[0].isdigit() else found[0]
        before = words.bare(found.string[start : found.start()])[-16:]
        label = label if before in ("", "~", "至", "到", "to") else before
        if not words.OTHER_DATE.search(label):
            meant = spelling.meanings([written], mapping, lambda _: str(sheet.source))
            yield from ((label, value) for kind, value in meant.values() if kind == DATE)
        start = found.end()


def day_in(sheet: Sheet, rows: range, mapping: Mapping, least: int = DOUBTFUL) -> float | None:
    """The latest of the dates in these rows that are most surely the survey's."""
    ranked = []
    for row in rows:
        label, signed = "", False
        found: list[tuple[str, float]] = []
        for column in np.flatnonzero(sheet.kinds[row]).tolist():
            if sheet.kinds[row, column] == TEXT:
                found += _dates_in(text := sheet.text(row, column), "", sheet, mapping)
                label = words.bare(text)
                signed = signed or bool(words.SIGNATURE.search(label))
            elif sheet.kinds[row, column] == DATE and not words.OTHER_DATE.search(label):
                found.append((label, float(sheet.values[row, column])))
        for label, day in found:
            other = re.search(r"[一-鿿](?:日期|时间)$", label) and not words.heads(words.DATE, label)
            ranked.append((STATED if words.SURVEY_DATE.search(label) else DOUBTFUL if signed or other else PLAIN, day))
    return max(ranked)[1] if ranked and max(ranked)[0] >= least else None


def _day_named(sheet: Sheet, name: str, mapping: Mapping) -> float | None:
    return max((day for _, day in _dates_in(name, "", sheet, mapping)), default=None)


def untitled_day(sheet: Sheet, above: range, below: range, mapping: Mapping) -> float | None:
    """The day of a table whose title does not plainly give it."""
    if sheet.named_day is not None:
        text = moment_of(sheet.named_day)
        sheet.notice(0, 0, msg(YEAR_ADDED, first=text, last=text))
    return (
        sheet.named_day
        or _day_named(sheet, sheet.source.sheet, mapping)
        or day_in(sheet, above, mapping)
        or day_in(sheet, below, mapping)
        or _day_named(sheet, PurePath(sheet.source.file).stem, mapping)
    )
