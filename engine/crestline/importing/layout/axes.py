"""Time written as numbers: serial numbers, 20251030, year, month and day columns, elapsed days, survey numbers.

Each `with_…` function returns the sheet with those numbers turned into dates, or the sheet itself if it has none.
"""

import re
from collections.abc import Sequence
from datetime import date, datetime, time

import numpy as np

from crestline.arrays import Floats, Ints
from crestline.importing import words
from crestline.importing.grid import BLANK, CLOCK, DATE, NUMBER, ORDINAL, TEXT, days_of
from crestline.importing.layout.keys import last_given
from crestline.importing.layout.sheet import Dates, Sheet
from crestline.importing.spelling import day

NOMINAL_FIRST_DAY = date(2000, 1, 1)
HEAD = 60  # rows within which a heading is looked for
MOST_COUNTED = 1e5  # days or surveys
_SERIALS = (18264, 73051)  # 1950 to 2100
_STAMPS = (6e8, 4e9)  # seconds since 1970: 1989 to 2096
_COMPACT_FROM = 1.9e7  # 19000000, as in 20251030


def headings(sheet: Sheet, pattern: re.Pattern[str]) -> list[tuple[int, int]]:
    def heads(text: str) -> bool:
        """Data (mm) and T (mm) are points, but 时间/位移(mm) is a corner cell."""
        return words.heads(pattern, text) and (words.split_unit(text)[1] != "mm" or "/" in text or "\\" in text)

    return [(row, column) for row, column in np.argwhere(sheet.where(heads, np.s_[:HEAD, :])).tolist()]


def numbers_below(sheet: Sheet, row: int, column: int) -> Ints:
    return row + 1 + np.flatnonzero(sheet.kinds[row + 1 :, column] == NUMBER)


def _compact(number: float) -> float | None:
    """20251030, with or without hours, minutes and seconds."""
    digits = f"{number:.0f}"
    if len(digits) not in (8, 10, 12, 14) or number % 1 or digits[:2] not in ("19", "20"):
        return None
    month, day_of_month, hour, minute, second = (int(digits[at : at + 2] or 0) for at in range(4, 14, 2))
    return day(int(digits[:4]), month, day_of_month, hour / 24 + minute / 1440 + second / 86400)


def as_days(numbers: Floats, epoch: float, stamps: bool) -> Floats:
    """Not a number where it can be no date. With `stamps`, seconds since 1970 will do."""
    days = np.where((numbers >= _SERIALS[0]) & (numbers < _SERIALS[1]), numbers + epoch, np.nan)
    large = numbers > _COMPACT_FROM
    distinct, inverse = np.unique(numbers[large], return_inverse=True)
    days[large] = np.array([_compact(number) for number in distinct], float)[inverse]
    if stamps and np.isfinite(days).mean() < 0.5:
        return np.where((numbers > _STAMPS[0]) & (numbers < _STAMPS[1]), numbers / 86400, np.nan)
    return days


def numbered_dates(sheet: Sheet, row: int, column: int) -> list[Dates]:
    """The numbers under this heading, if most of them are dates."""
    rows = numbers_below(sheet, row, column)
    if not len(rows):
        return []
    days = as_days(sheet.values[rows, column], sheet.epoch, stamps=True)
    dated = np.isfinite(days).sum() + (sheet.kinds[row + 1 :, column] == DATE).sum()
    return [Dates(rows, column, days)] if dated > len(rows) / 2 else []


def with_headed_dates(sheet: Sheet) -> Sheet:
    """For the numbers that a heading says are dates, or the years, months and days of dates."""
    headed = [cell for cell in headings(sheet, words.DATE) if not elapsed_unit(sheet.text(*cell))]
    sheet = sheet.with_dates(dates for row, column in headed for dates in numbered_dates(sheet, row, column))
    for row, column in headings(sheet, words.YEAR):
        nearby = range(max(column - 2, 0), sheet.kinds.shape[1])
        day_heading = words.GERMAN_DAY if words.bare(sheet.text(row, column)) == "jahr" else words.DAY
        others = [
            next((c for c in nearby if words.heads(part, sheet.text(row, c))), None)
            for part in (words.MONTH, day_heading, words.HOUR)
        ]
        if others[0] is not None and not (sheet.kinds[row + 1 :] == DATE).any():
            sheet = with_joined_parts(sheet, row, [column, *others]).without(row, column)
    return sheet


def with_joined_parts(sheet: Sheet, row: int, columns: Sequence[int | None]) -> Sheet:
    """For the year, month, day and hour columns under `row`. Year and month may be written only where they change."""
    given = [column for column in columns if column is not None]
    rows = numbers_below(sheet, row, given[min(len(given), 3) - 1])
    parts = []
    for column, default in zip([*columns, None, None][:4], (0, 1, 1, 0), strict=True):
        if column is None:
            parts.append([default] * len(rows))
            continue
        last = last_given(sheet.kinds[rows, column] != BLANK)
        numbers = np.where(sheet.kinds[rows, column] == NUMBER, sheet.values[rows, column], 0)
        parts.append(numbers[last].clip(0, 9999).astype(int).tolist())
    days = np.array([day(y, m, d, h / 24) if y else None for y, m, d, h in zip(*parts, strict=True)], float)
    return sheet.without(slice(max(row, 0), None), np.array(given[1:])).with_dates([Dates(rows, given[0], days)])


def _leading(sheet: Sheet) -> tuple[Ints, int] | None:
    """The numbers of the first column that has any, if they run one way."""
    for column in np.flatnonzero((sheet.kinds == NUMBER).sum(axis=0) >= 3)[:1]:
        rows = numbers_below(sheet, -1, column)
        steps = np.diff(sheet.values[rows, column])
        if max((steps > 0).mean(), (steps < 0).mean()) >= 0.9:
            return rows, int(column)
    return None


def with_bare_dates(sheet: Sheet) -> Sheet:
    """For a first column that can only be dates, though no heading says so."""
    if leading := _leading(sheet):
        days = as_days(sheet.values[leading], sheet.epoch, stamps=False)
        if np.isfinite(days).mean() >= 0.9 and np.nanmedian(abs(np.diff(days))) >= 1 / 1440:
            return sheet.with_dates([Dates(*leading, days)])
    return sheet


def elapsed_unit(heading: str) -> float | None:
    """In days."""
    unit = words.split_unit(heading)[1].lower() or words.bare(heading)
    return 1 / 24 if re.search("^h$|hour|小时", unit) else 1.0 if re.search("^d$|day|天", unit) else None


def origin_of(first_day: date | None) -> float:
    return days_of(datetime.combine(first_day or NOMINAL_FIRST_DAY, time()))


def with_counts(sheet: Sheet, first_day: date | None, guess: bool) -> Sheet:
    """For elapsed days or survey numbers. With `guess`, a row counter or a column with no heading will do."""
    origin = origin_of(first_day)
    first_counts = {words.ELAPSED: 0, words.DATE: 0, words.SURVEY: 1} | ({words.SERIAL: 1} if guess else {})
    for pattern, first in first_counts.items():
        if columns := _headed_counts(sheet, pattern, origin, first):
            return sheet.with_dates(columns)
    ordinals = sheet.kinds == ORDINAL
    if ordinals.sum() >= 2:
        first_day_of_all = origin - min(1, sheet.values[ordinals].min())
        by_column = {column: np.flatnonzero(ordinals[:, column]) for column in np.flatnonzero(ordinals.any(axis=0))}
        return sheet.with_dates(
            Dates(rows, int(column), first_day_of_all + sheet.values[rows, column].clip(0, MOST_COUNTED))
            for column, rows in by_column.items()
        )
    if guess and (leading := _leading(sheet)) and not np.isin(sheet.kinds[leading[0]], (DATE, CLOCK)).any():
        rows, column = leading
        counts = sheet.values[leading]
        unheaded = not (sheet.kinds[: rows[-1], : column + 1] == TEXT).any()
        if unheaded and not (counts % 1).any() and 0 <= counts[0] < counts[-1] < 1000 * len(counts) < 1e8:
            return sheet.with_dates([Dates(rows, column, origin + counts.clip(0, MOST_COUNTED))])
    return sheet


def _headed_counts(sheet: Sheet, pattern: re.Pattern[str], origin: float, first: int) -> list[Dates]:
    columns = []
    for row, column in headings(sheet, pattern):
        rows = numbers_below(sheet, row, column)
        counts = sheet.values[rows, column]
        if len(rows) < 2 or (np.diff(counts) >= 0).mean() < 0.7 or abs(counts).max() >= MOST_COUNTED:
            continue
        if pattern is words.DATE and (counts.min() > 1000 or _looks_like_month_day(counts)):
            continue
        scale = elapsed_unit(sheet.text(row, column)) or 1.0
        columns.append(Dates(rows, column, origin + (counts - min(first, counts.min())) * scale))
    return columns


def _looks_like_month_day(counts: Floats) -> bool:
    """Such as 6.07 for 7 June, which is no count of days."""
    return bool((counts % 1).any() and counts.min() > 1 and counts.max() < 12.32)
