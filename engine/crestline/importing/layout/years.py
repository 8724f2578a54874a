"""Dates written without a year, which a title, a name or a full date in the same column supplies."""

import re
from dataclasses import replace
from pathlib import PurePath

import numpy as np

from crestline.arrays import YEAR
from crestline.i18n import Message, msg
from crestline.importing import spelling, words
from crestline.importing.grid import DATE, NUMBER, TEXT, moment_of
from crestline.importing.layout import axes
from crestline.importing.layout.sheet import Dates, Sheet
from crestline.settings.mapping import Mapping

MOST_ROWS = 20_000
_YEAR = re.compile(r"(?<![\dA-Za-z+.#])((?:19[5-9]|20\d)\d)(?![\d+#号A-Za-z])")
_BACKWARD = 60  # days by which a date may be out of order, and not in the next year


def with_years(sheet: Sheet, mapping: Mapping) -> Sheet:
    """For entries such as 3月14日 under a heading of dates, or along the heading row of point names."""
    lines = dict.fromkeys(axes.headings(sheet, words.DATE), True)
    if sheet.across:
        for pattern in (words.NAME, words.ATTRIBUTES["depth"]):
            lines = dict.fromkeys(axes.headings(sheet, pattern), False) | lines
    for (top, column), headed in lines.items():
        sheet = with_years_below(sheet, top, column, headed, mapping)
    return sheet


def with_years_below(sheet: Sheet, top: int, column: int, headed: bool, mapping: Mapping) -> Sheet:
    """For one column. Only if it is `headed` as dates may a number such as 3.14 be one."""
    kinds = sheet.kinds[top + 1 :, column]
    rows = top + 1 + np.flatnonzero((kinds == TEXT) | (headed & (kinds == NUMBER)))
    heading = sheet.text(top, column) if top >= 0 else ""
    if not len(rows) or axes.elapsed_unit(heading):
        return sheet
    texts = {row: sheet.text(row, column) for row in rows[:MOST_ROWS].tolist()}
    texts = {row: text for row, text in texts.items() if headed or not re.fullmatch(r"[\d.-]+", text)}
    month_first = not heading.isascii()  # as in Chinese
    meant = spelling.month_days(texts.values(), mapping, month_first, lambda _: str(sheet.source))
    days = {row: meant[text] for row, text in texts.items() if text in meant}
    if len(days) <= len(rows) / 2:
        return sheet
    full = {row: float(sheet.values[row, column]) for row in (top + 1 + np.flatnonzero(kinds == DATE)).tolist()}
    days = dict(sorted((_with_zeros_restored(sheet, column, days) | full).items()))
    year = _year_named(sheet, column if sheet.across else max(top, 0))
    dated = _counted_on(list(days.values()), [row in full for row in days], year)
    if not (real := [day for day in dated or () if day is not None]):
        return sheet
    notice = sheet.notice(next(iter(days)), column, year_added(min(real), max(real)))
    return sheet.with_dates([Dates(np.array(list(days)), column, np.array(dated, float))], [notice])


def year_added(first: float, last: float) -> Message:
    return msg(
        "Dates without a year were read as {first} to {last}. Check the year.",
        first=moment_of(first),
        last=moment_of(last),
    )


def with_named_days(sheets: list[Sheet], mapping: Mapping) -> list[Sheet]:
    """The sheets of one file, with its day given to each that is named like 3月14日 or 3.14."""
    names = [sheet.source.sheet for sheet in sheets if re.fullmatch(r"\d+[月.]\d+日?", sheet.source.sheet)]
    days = spelling.month_days(names, mapping, True, str)
    named = [sheet for sheet in sheets if sheet.source.sheet in days and sheet.kinds.size]
    year = next(filter(None, (_year_named(sheet, 10) for sheet in named)), None)
    dated = _counted_on([days[sheet.source.sheet] for sheet in named], [False] * len(named), year)
    by_sheet = dict(zip(named, dated or [], strict=False))
    return [replace(sheet, named_day=by_sheet[sheet]) if sheet in by_sheet else sheet for sheet in sheets]


def _with_zeros_restored(sheet: Sheet, column: int, days: dict[int, float]) -> dict[int, float]:
    """As a number, 3.10 is 3.1. Its neighbours may say which was meant; if not, it is no date."""
    stored = sheet.stored[0]
    doubtful = {r for r in days if stored[r, column] == NUMBER and re.fullmatch(r"\d+\.[123]", sheet.text(r, column))}
    sure = [row for row in days if row not in doubtful]
    restored = {}
    before = None
    for row, day in days.items():
        if row in doubtful:
            at = int(np.searchsorted(sure, row))
            low = day - 1 if before is None else before
            high = days[sure[at]] if at < len(sure) else low + 45
            tenfold = day + 9 * moment_of(day).day
            fitting = [way for way in (day, tenfold) if 0 < (way - low) % 366 < (high - low) % 366]
            if len(fitting) != 1:
                continue
            day = fitting[0]
        restored[row] = before = day
    return restored


def _year_named(sheet: Sheet, rows: int) -> int | None:
    """The one year in the first rows, or else in the sheet's name or the file's."""
    grid = sheet.grid
    titles = [grid.texts[int(place)] for place in grid.values[:rows][grid.kinds[:rows] == TEXT]]
    for texts in (titles, [sheet.source.sheet], [PurePath(sheet.source.file).stem]):
        told = " ".join(text for text in texts if not words.OTHER_DATE.search(words.bare(text)))
        if len(years := set(_YEAR.findall(spelling.normal(told)))) == 1:
            return int(years.pop())
    return None


def _counted_on(days: list[float], known: list[bool], year: int | None) -> list[float | None] | None:
    """Count years on from the last full date. With none, `year` is the one in which most dates fall."""
    if not days or (year is None and not any(known)):
        return None
    moments = [moment_of(day) for day in days]
    steps = np.diff([moment.replace(year=2000).timetuple().tm_yday for moment in moments], prepend=np.nan)
    way = -1 if (steps < 0).sum() > (steps > 0).sum() + 1 else 1
    turns = way * np.cumsum((way * steps < -_BACKWARD).astype(int) - (way * steps > YEAR - _BACKWARD))
    if any(known):
        base = moments[known.index(True)].year - turns[known.index(True)]
    else:
        base = (year or 0) - turns.min() - np.bincount(turns - turns.min()).argmax()
    dated = []
    for day, moment, turn, given in zip(days, moments, turns, known, strict=True):
        base = moment.year - turn if given else base
        dated.append(spelling.day(int(base + turn), moment.month, moment.day, day % 1))
    return dated
