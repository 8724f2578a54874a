"""Time written as numbers: serial numbers, 20251030, year, month and day columns, elapsed days, survey numbers."""

import re
from datetime import date, datetime, time

import numpy as np

from crestline.arrays import Floats, Ints
from crestline.importing import words
from crestline.importing.grid import BLANK, CLOCK, DATE, NUMBER, ORDINAL, TEXT, days_of
from crestline.importing.layout.sheet import Sheet
from crestline.importing.result import Fate
from crestline.importing.spelling import day

NOMINAL_FIRST_DAY = date(2000, 1, 1)
HEAD = 60  # rows within which a heading is looked for
_SERIALS = (18264, 73051)  # 1950 to 2100


def headings(sheet: Sheet, pattern: re.Pattern[str]) -> list[tuple[int, int]]:
    def heads(text: str) -> bool:
        """Data (mm) and T (mm) are points, but 时间/位移(mm) is a corner cell."""
        return words.heads(pattern, text) and (words.split_unit(text)[1] != "mm" or "/" in text or "\\" in text)

    found = sheet.where(heads, np.s_[:HEAD, :])
    return [(row, column) for row, column in np.argwhere(found).tolist()]


def _numbers_below(sheet: Sheet, row: int, column: int) -> Ints:
    return row + 1 + np.flatnonzero(sheet.kinds[row + 1 :, column] == NUMBER)


def _compact(number: float) -> float | None:
    """20251030, with or without hours, minutes and seconds."""
    digits = f"{number:.0f}"
    if len(digits) not in (8, 10, 12, 14) or number % 1 or digits[:2] not in ("19", "20"):
        return None
    month, day_of_month, hour, minute, second = (int(digits[at : at + 2] or 0) for at in range(4, 14, 2))
    return day(int(digits[:4]), month, day_of_month, hour / 24 + minute / 1440 + second / 86400)


def _as_days(numbers: Floats, epoch: float, stamps: bool) -> Floats:
    days = np.where((numbers >= _SERIALS[0]) & (numbers < _SERIALS[1]), numbers + epoch, np.nan)
    large = numbers > 1.9e7
    distinct, inverse = np.unique(numbers[large], return_inverse=True)
    days[large] = np.array([_compact(number) for number in distinct], float)[inverse]
    if stamps and np.isfinite(days).mean() < 0.5:  # seconds since 1970
        return np.where((numbers > 6e8) & (numbers < 4e9), numbers / 86400, np.nan)
    return days


def put_dates(sheet: Sheet, rows: Ints, column: int, days: Floats) -> None:
    good = np.isfinite(days)
    sheet.kinds[rows[good], column], sheet.values[rows[good], column] = DATE, days[good]


def mark_headed_dates(sheet: Sheet) -> None:
    """Turn into dates the numbers that a heading says are dates."""
    for row, column in headings(sheet, words.DATE):
        rows = _numbers_below(sheet, row, column)
        if len(rows) and not elapsed_unit(sheet.text(row, column)):
            days = _as_days(sheet.values[rows, column], sheet.epoch, stamps=True)
            if np.isfinite(days).sum() + (sheet.kinds[row:, column] == DATE).sum() > len(rows) / 2:
                put_dates(sheet, rows, column, days)
    for row, column in headings(sheet, words.YEAR):
        labels = [sheet.text(row, c) for c in range(sheet.kinds.shape[1])]
        found = [
            next((c for c in range(max(column - 2, 0), len(labels)) if words.heads(part, labels[c])), None)
            for part in (words.MONTH, words.DAY, words.HOUR)
        ]
        if found[0] is not None and not (sheet.kinds[row + 1 :] == DATE).any():
            _join_parts(sheet, row, column, found)


def _join_parts(sheet: Sheet, row: int, column: int, others: list[int | None]) -> None:
    """Year and month may be written only where they change."""
    columns = [column, *(c for c in others if c is not None)]
    rows = _numbers_below(sheet, row, columns[min(len(columns), 3) - 1])
    parts = []
    for c, default in zip((column, *others), (0, 1, 1, 0), strict=True):
        if c is None:
            parts.append([default] * len(rows))
            continue
        last = np.maximum.accumulate(np.where(sheet.kinds[rows, c] != BLANK, np.arange(len(rows)), 0))
        given = np.where(sheet.kinds[rows, c] == NUMBER, sheet.values[rows, c], 0)
        parts.append(given[last].clip(0, 9999).astype(int).tolist())
    days = np.array([day(y, m, d, h / 24) if y else None for y, m, d, h in zip(*parts, strict=True)], float)
    sheet.settle(slice(row, None), columns[1:], Fate.LABEL)
    sheet.kinds[row:, columns[1:]] = BLANK
    sheet.settle(row, column, Fate.LABEL)
    sheet.kinds[row, column] = BLANK
    put_dates(sheet, rows, column, days)


def _leading(sheet: Sheet) -> tuple[Ints, int] | None:
    """The numbers of the first column that has any, if they run one way."""
    for column in np.flatnonzero((sheet.kinds == NUMBER).sum(axis=0) >= 3)[:1]:
        rows = _numbers_below(sheet, -1, column)
        steps = np.diff(sheet.values[rows, column])
        if max((steps > 0).mean(), (steps < 0).mean()) >= 0.9:
            return rows, int(column)
    return None


def mark_bare_dates(sheet: Sheet) -> bool:
    """Turn into dates a first column that can only be dates, though no heading says so."""
    if leading := _leading(sheet):
        days = _as_days(sheet.values[leading], sheet.epoch, stamps=False)
        if np.isfinite(days).mean() >= 0.9 and np.nanmedian(abs(np.diff(days))) >= 1 / 1440:
            put_dates(sheet, *leading, days)
            return True
    return False


def elapsed_unit(heading: str) -> float | None:
    unit = words.split_unit(heading)[1].lower() or words.bare(heading)
    return 1 / 24 if re.search("^h$|hour|小时", unit) else 1.0 if re.search("^d$|day|天", unit) else None


def mark_counts(sheet: Sheet, first_day: date | None, guess: bool) -> bool:
    """Turn elapsed days or survey numbers into dates. With `guess`, a row counter or an unheaded column will do."""
    origin = days_of(datetime.combine(first_day or NOMINAL_FIRST_DAY, time()))
    for pattern, first in ((words.ELAPSED, 0), (words.DATE, 0), (words.SURVEY, 1), (words.SERIAL, 1))[: 3 + guess]:
        marked = False
        for row, column in headings(sheet, pattern):
            rows = _numbers_below(sheet, row, column)
            counts = sheet.values[rows, column]
            if len(rows) >= 2 and (np.diff(counts) >= 0).mean() >= 0.7 and abs(counts).max() < 1e5:
                if pattern is words.DATE and (counts.min() > 1000 or _looks_like_month_day(counts)):
                    continue
                scale = elapsed_unit(sheet.text(row, column)) or 1.0
                put_dates(sheet, rows, column, origin + (counts - min(first, counts.min())) * scale)
                marked = True
        if marked:
            return True
    ordinals = sheet.kinds == ORDINAL
    if ordinals.sum() >= 2:
        counts = sheet.values[ordinals].clip(0, 1e5)
        sheet.kinds[ordinals], sheet.values[ordinals] = DATE, origin + counts - min(1, counts.min())
        return True
    if guess and (leading := _leading(sheet)) and not np.isin(sheet.kinds[leading[0]], (DATE, CLOCK)).any():
        rows, column = leading
        counts = sheet.values[leading]
        unheaded = not (sheet.kinds[: rows[-1], : column + 1] == TEXT).any()
        if unheaded and not (counts % 1).any() and 0 <= counts[0] < counts[-1] < 1000 * len(counts) < 1e8:
            put_dates(sheet, rows, column, origin + counts.clip(0, 1e5))
            return True
    return False


def _looks_like_month_day(counts: Floats) -> bool:
    """Such as 6.07 for 7 June, which is no count of days."""
    return bool((counts % 1).any() and counts.min() > 1 and counts.max() < 12.32)
