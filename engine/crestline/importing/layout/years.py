"""Dates written without a year, which a title, a name or a full date in the same column supplies."""

import re
from pathlib import PurePath

import numpy as np

from crestline.arrays import YEAR
from crestline.i18n import N_, msg
from crestline.importing import spelling, words
from crestline.importing.grid import DATE, NUMBER, TEXT, moment_of
from crestline.importing.layout import axes
from crestline.importing.layout.sheet import Sheet
from crestline.settings.mapping import Mapping

YEAR_ADDED = N_("Dates without a year were read as {first} to {last}. Check the year.")
_YEAR = re.compile(r"(?<![\dA-Za-z+.#])((?:19[5-9]|20\d)\d)(?![\d+#号A-Za-z])")
_BACKWARD = 60  # days by which a date may be out of order, and not in the next year


def mark_yearless(sheet: Sheet, mapping: Mapping) -> bool:
    """Turn into dates such entries as 3月14日 under a heading of dates, or along the heading row of point names."""
    lines = dict.fromkeys(axes.headings(sheet, words.DATE), True)
    if sheet.across:
        for pattern in (words.NAME, words.ATTRIBUTES["depth"]):
            lines = dict.fromkeys(axes.headings(sheet, pattern), False) | lines
    marked = False
    for (top, column), headed in lines.items():
        kinds = sheet.kinds[top + 1 :, column]
        rows = top + 1 + np.flatnonzero((kinds == TEXT) | (headed & (kinds == NUMBER)))
        if not len(rows) or axes.elapsed_unit(sheet.text(top, column)):
            continue
        texts = {row: sheet.text(row, column) for row in rows[:20_000].tolist()}
        texts = {row: text for row, text in texts.items() if headed or not re.fullmatch(r"[\d.-]+", text)}
        chinese = not sheet.text(top, column).isascii()
        days = spelling.month_days(texts.values(), mapping, chinese, lambda _: str(sheet.source))
        found = {row: days[text] for row, text in texts.items() if text in days}
        if len(found) <= len(rows) / 2:
            continue
        _restore_zeros(sheet, column, found)
        full = (top + 1 + np.flatnonzero(kinds == DATE)).tolist()
        found = dict(sorted((found | {row: sheet.values[row, column] for row in full}).items()))
        known = set(full)
        year = _year_named(sheet, column if sheet.across else top)
        dated = _with_years(list(found.values()), [row in known for row in found], year)
        if dated is not None:
            axes.put_dates(sheet, np.array(list(found)), column, np.array(dated, float))
            _tell(sheet, next(iter(found)), column, dated)
            marked = True
    return marked


def date_sheet_names(sheets: list[Sheet], mapping: Mapping) -> None:
    """Give its day to each sheet of one file that is named like 3月14日 or 3.14."""
    names = [sheet.source.sheet for sheet in sheets if re.fullmatch(r"\d+[月.]\d+日?", sheet.source.sheet)]
    days = spelling.month_days(names, mapping, True, str)
    named = [sheet for sheet in sheets if sheet.source.sheet in days and sheet.kinds.size]
    year = next(filter(None, (_year_named(sheet, 10) for sheet in named)), None)
    dated = _with_years([days[sheet.source.sheet] for sheet in named], [False] * len(named), year)
    for sheet, day in zip(named, dated or [], strict=False):
        sheet.named_day = day


def _tell(sheet: Sheet, row: int, column: int, days: list[float | None]) -> None:
    if real := [day for day in days if day is not None]:
        sheet.notice(row, column, msg(YEAR_ADDED, first=moment_of(min(real)), last=moment_of(max(real))))


def _restore_zeros(sheet: Sheet, column: int, days: dict[int, float]) -> None:
    """As a number, 3.10 is 3.1. Its neighbours may say which was meant; if not, it is no date."""
    stored = sheet.grid.kinds.T if sheet.across else sheet.grid.kinds
    rows = list(days)
    doubtful = {r for r in rows if stored[r, column] == NUMBER and re.fullmatch(r"\d+\.[123]", sheet.text(r, column))}
    sure = [row for row in rows if row not in doubtful]
    before = None
    for row in rows:
        if row in doubtful:
            day, at = days.pop(row), int(np.searchsorted(sure, row))
            low = day - 1 if before is None else before
            high = days[sure[at]] if at < len(sure) else low + 45
            ways = (day, day + 9 * moment_of(day).day)
            fitting = [way for way in ways if 0 < (way - low) % 366 < (high - low) % 366]
            if len(fitting) != 1:
                continue
            days[row] = fitting[0]
        before = days[row]


def _year_named(sheet: Sheet, rows: int) -> int | None:
    """The one year in the first rows, or else in the sheet's name or the file's."""
    grid = sheet.grid
    titles = [grid.texts[int(place)] for place in grid.values[:rows][grid.kinds[:rows] == TEXT]]
    for texts in (titles, [sheet.source.sheet], [PurePath(sheet.source.file).stem]):
        told = " ".join(text for text in texts if not words.OTHER_DATE.search(words.bare(text)))
        if len(years := set(_YEAR.findall(spelling.normal(told)))) == 1:
            return int(years.pop())
    return None


def _with_years(days: list[float], known: list[bool], year: int | None) -> list[float | None] | None:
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
