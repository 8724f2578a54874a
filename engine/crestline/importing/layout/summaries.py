"""Rows of a table that summarise its readings, or give its limits, and are not readings themselves."""

import numpy as np

from crestline.arrays import Floats, Ints, Mask
from crestline.importing import screening, words
from crestline.importing.grid import BLANK, DATE, NUMBER
from crestline.importing.layout.headers import Header
from crestline.importing.layout.remarks import without_verdict
from crestline.importing.layout.table import SheetTable


def summary_rows(table: SheetTable, header: Header, rows: Ints) -> Mask:
    summaries = np.zeros(len(rows), bool)
    for column in range(table.columns.start, table.axis + 1):
        summaries |= _labelled(table, header, rows, column)
    dated = table.sheet.kinds[rows, table.axis] == DATE
    if table.survey is None and dated.any():
        summaries |= _under_statistics(table, rows, dated)
        last = rows[dated][-1]
        for at in np.flatnonzero(rows > last)[:10].tolist():
            summaries[at] |= _is_digest(table, header, rows[at], last)
    return summaries


def _is_summary(text: str) -> bool:
    return words.is_summary(without_verdict(text.strip()))


def _is_footer(text: str) -> bool:
    """In place of a date, words such as "change this month" or "elevation" label a summary too."""
    return words.is_summary(text) or bool(words.FOOTER.search(words.bare(text)) or words.attribute(text))


def _labelled(table: SheetTable, header: Header, rows: Ints, column: int) -> Mask:
    """The rows that this column calls a summary. A note beside a date, or a point's name, may use the same words."""
    sheet = table.sheet
    axis = table.axis
    labelled = sheet.where(_is_summary if column < axis or table.survey is not None else _is_footer, (rows, column))
    if column == axis or not labelled.any():
        return labelled
    statistic = sheet.where(lambda text: words.ENDS_IN_STATISTIC.search(words.bare(text)), (rows, column))
    if table.survey is not None:
        return np.asarray(labelled & (statistic | (sheet.kinds[rows, axis] == BLANK)))
    dated = sheet.kinds[rows, axis] == DATE
    restates = _restating(np.where(dated, sheet.values[rows, axis], np.nan), labelled, statistic)
    heading = words.bare(" ".join(header.headings[column].parts))
    if words.REMARK.search(heading) or words.heads(words.NAME, heading):
        restates &= sheet.where(lambda text: words.STATISTIC.fullmatch(words.bare(text)), (rows, column))
    return np.asarray(labelled & (~dated | restates))


def _under_statistics(table: SheetTable, rows: Ints, dated: Mask) -> Mask:
    """Rows of headings such as Maximum, and the rows directly under them that give earlier dates again."""
    sheet = table.sheet
    right = slice(table.axis + 1, table.columns.stop)
    worded = np.flatnonzero(~dated)
    worded = worded[~(sheet.kinds[rows[worded], right] == NUMBER).any(axis=1)]
    statistics = sheet.where(lambda text: words.STATISTIC.fullmatch(words.bare(text)), (rows[worded], right))
    days = sheet.values[rows, table.axis]
    summaries = np.zeros(len(rows), bool)
    for heading in worded[statistics.any(axis=1)].tolist():
        earlier = days[:heading][dated[:heading]]
        summaries[heading] = True
        for at in range(heading + 1, len(rows) if len(earlier) else 0):
            if not dated[at] or rows[at] > rows[at - 1] + 1 or not earlier.min() <= days[at] <= earlier.max():
                break
            summaries[at] = True
    return summaries


def _is_digest(table: SheetTable, header: Header, row: int, last: int) -> bool:
    """Whether an undated row under a table is no record, but gathers the last cumulative values in other columns."""
    kinds = table.sheet.kinds
    values = table.sheet.values
    own = [column for column in table.columns if kinds[row, column] == NUMBER]
    recorded = [column for column in table.columns if kinds[last, column] == NUMBER]
    if len(own) > 2 / 3 * len(recorded):
        return False
    totals = [c for c in recorded if words.CUMULATIVE.search(words.bare(" ".join(header.headings[c].parts)))]
    gathered = np.isin(values[row, own].round(6), values[last, totals].round(6)) & ~np.isin(own, totals)
    return bool(gathered.sum() >= 2)


def _restating(days: Floats, labelled: Mask, statistic: Mask) -> Mask:
    """Rows that give the date of another row again. A dated row that carries on the sequence is data."""
    plain = np.flatnonzero(np.isfinite(days) & ~labelled)
    if not len(plain):
        return np.zeros(len(days), bool)
    way = screening.direction(days[plain]) or 1
    before = np.searchsorted(plain, np.arange(len(days))) - 1
    ahead = np.where(before >= 0, days - days[plain[before]], days[plain[0]] - days)
    within = (days >= days[plain].min()) & (days <= days[plain].max())
    return np.asarray((within & (way * ahead < 0)) | (statistic & np.isin(days, days[plain])))
