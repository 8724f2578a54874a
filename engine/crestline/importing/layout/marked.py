"""The tables of a sheet as a marking describes them."""

from dataclasses import replace

import numpy as np

from crestline.errors import CrestlineError
from crestline.i18n import Message, msg
from crestline.importing import spelling, words
from crestline.importing.grid import BLANK, DATE, NUMBER, TEXT
from crestline.importing.layout import axes, surveys, years
from crestline.importing.layout.references import are_rows, area_in, cell_in, is_cell, lines_in
from crestline.importing.layout.sheet import Dates, Sheet
from crestline.importing.layout.table import Marks, SheetTable
from crestline.settings.mapping import Mapping
from crestline.settings.marking import Marking

# Campbell's specification: line 1 describes the logger, 2 names the fields, 3 gives units and 4 the processing.
TOA5 = Marking(range="A5", date="A", name="2", unit="3")


def is_toa5(sheet: Sheet) -> bool:
    return len(sheet.kinds) > 4 and sheet.text(0, 0) == "TOA5"


def runs_across(marking: Marking) -> bool:
    return are_rows(marking.date)


def marked_table(upright: Sheet, marking: Marking, shift: int, mapping: Mapping) -> SheetTable:
    """`shift` is how many rows further down the table stands than when it was marked."""
    across = runs_across(marking)
    sheet = upright.turned() if across else upright
    rows, columns = area_in(marking.range, *upright.kinds.shape)
    rows, columns = (columns, rows) if across else (rows, columns)
    marks = _marks(marking, shift, columns)
    heading_rows = [row for row in (*marks.heading_rows, marks.name_row, marks.unit_row) if row is not None]
    start = max([rows.start + shift, *(row + 1 for row in heading_rows)])
    dates = () if is_cell(marking.date) else lines_in(marking.date)
    axis = dates[0] if dates else next(iter((*marks.names, *marks.keys)), None)
    if axis is None:
        raise _refusal(sheet, msg("mark its dates or, for one survey, its point names"))
    if start >= len(sheet.kinds) or start < 0 or not set(dates) | {axis} <= set(columns):
        raise _refusal(sheet, msg("the dates and at least one row must lie inside the table"))
    if any(
        column not in columns for column in (*marks.names, *marks.keys, *([] if marks.unit is None else [marks.unit]))
    ):
        raise _refusal(sheet, msg("a marked column lies outside the table"))
    stop = min(rows.stop + shift, len(sheet.kinds)) if rows.stop < len(sheet.kinds) else len(sheet.kinds)
    stop = max(stop, start)
    is_later_copy = marking.filled not in (None, np.count_nonzero(sheet.grid.kinds))
    # The dates of a later copy may run on past the marked end.
    table = SheetTable(
        sheet,
        axis,
        range(start),
        range(start, len(sheet.kinds) if is_later_copy and dates else stop),
        columns,
        marks=marks,
    )
    table = _with_dates(table, dates, marking, mapping) if dates else _with_survey_day(table, marking, shift, mapping)
    table = replace(table, body=range(start, stop))
    if not marking.headings and not heading_rows:
        table = _with_headings_found(table)
    return _with_end_followed(table) if is_later_copy else table


def _refusal(sheet: Sheet, cause: Message) -> CrestlineError:
    return CrestlineError(msg("The marking of {place} cannot be used: {cause}.", place=sheet.source, cause=cause))


def _marks(marking: Marking, shift: int, columns: range) -> Marks:
    """A reference that runs as the dates do is a column of the turned sheet. One that crosses them is a heading row."""
    across = runs_across(marking)

    def along(text: str) -> tuple[int, ...]:
        return lines_in(text) if are_rows(text) == across else ()

    def crossing(text: str) -> tuple[int, ...]:
        return tuple(row + shift for row in lines_in(text)) if are_rows(text) != across else ()

    dates = () if is_cell(marking.date) else lines_in(marking.date)
    return Marks(
        heading_rows=(*crossing(marking.headings), *crossing(marking.name)[1:], *crossing(marking.keys)),
        name_row=next(iter(crossing(marking.name)), None),
        unit_row=next(iter(crossing(marking.unit)), None),
        clock=dates[1] if len(dates) == 2 else None,
        names=along(marking.name),
        keys=along(marking.keys),
        unit=next(iter(along(marking.unit)), None),
        values=tuple(column for column in along(marking.values) if column in columns),
    )


def _with_dates(table: SheetTable, columns: tuple[int, ...], marking: Marking, mapping: Mapping) -> SheetTable:
    """Whatever stands in a column that is marked as dates is taken for them, if it can be."""
    sheet = table.sheet
    axis = table.axis
    above = table.body.start - 1
    if marking.date_format:
        sheet = sheet.with_dates([_formatted(table, marking.date_format)])
    elif len(columns) > 2:
        sheet = axes.with_joined_parts(sheet, above, columns)
    elif words.heads(words.YEAR, sheet.text(max(above, 0), axis)):
        sheet = axes.with_headed_dates(sheet)
    else:
        sheet = sheet.with_dates(axes.numbered_dates(sheet, above, axis))
        sheet = years.with_years_below(sheet, above, axis, True, mapping)
    body = slice(table.body.start, table.body.stop)
    if (sheet.kinds[body, axis] == DATE).any():
        return replace(table, sheet=sheet)
    rows = table.body.start + np.flatnonzero(sheet.kinds[body, axis] == NUMBER)
    counts = sheet.values[rows, axis]
    if not len(rows) or marking.date_format or abs(counts).max() >= axes.MOST_COUNTED:
        example = next((text for row in table.body[:50] if (text := sheet.text(row, axis))), "")
        raise _refusal(
            sheet,
            msg(
                "no date can be read in {cell} (“{text}”) or after it; give the date format",
                cell=sheet.address(table.body.start, axis),
                text=example[:40],
            ),
        )
    scale = axes.elapsed_unit(sheet.text(max(above, 0), axis)) or 1.0
    dates = Dates(rows, axis, axes.origin_of(mapping.first_day) + counts * scale)
    return replace(table, sheet=sheet.with_dates([dates]), counted=True)


def _formatted(table: SheetTable, date_format: str) -> Dates:
    rows = table.body.start + np.flatnonzero(table.sheet.kinds[table.body.start : table.body.stop, table.axis] != BLANK)
    texts = [table.sheet.text(row, table.axis) for row in rows.tolist()]
    days = {text: spelling.formatted(text, date_format) for text in set(texts)}
    return Dates(rows, table.axis, np.array([days[text] for text in texts], float))


def _with_survey_day(table: SheetTable, marking: Marking, shift: int, mapping: Mapping) -> SheetTable:
    sheet = table.sheet
    row, column = cell_in(marking.date)
    if row is None or column is None:
        below = range(table.body.stop, min(table.body.stop + surveys.SIGNATURE_ROWS, len(sheet.kinds)))
        day = surveys.day_in(sheet, table.header, mapping, surveys.PLAIN)
        day = day or surveys.untitled_day(sheet, table.header, below, mapping)
    else:
        # A title that was added above the table may stand before or after the cell of its date.
        days = (surveys.day_at(sheet, at, column, marking.date_format, mapping) for at in (row + shift, row))
        day = next(filter(None, days), None)
    if day is None:
        raise _refusal(sheet, msg("the survey has no date; mark the dates, or the cell that holds its date"))
    return replace(table, survey=day)


def _with_headings_found(table: SheetTable) -> SheetTable:
    """With none marked, the rows of the table that stand before its first record are its headings."""
    kinds = table.sheet.kinds[table.body.start : table.body.stop]
    records = (kinds == NUMBER).any(axis=1) if table.survey is not None else kinds[:, table.axis] == DATE
    start = table.body.start + int(np.argmax(records))
    worded = [row for row in range(table.body.start, start) if (table.sheet.kinds[row] == TEXT).sum() > 1]
    marks = replace(table.marks or Marks(), heading_rows=tuple(worded))
    return replace(table, header=range(start), body=range(start, table.body.stop), marks=marks)


def _with_end_followed(table: SheetTable) -> SheetTable:
    """A later copy has more rows or fewer. The table then ends with the run of records that its marked end is in."""
    sheet = table.sheet
    if table.body.stop == len(sheet.kinds):
        return table
    on_axis = sheet.kinds[:, table.axis]
    is_record = on_axis == DATE if table.survey is None else (on_axis != BLANK) & (sheet.kinds == NUMBER).any(axis=1)
    stop = table.body.stop
    while stop < len(is_record) and is_record[stop]:
        stop += 1
    while stop > table.body.start + 1 and not is_record[stop - 1]:
        stop -= 1
    # A row that follows at once may be a record whose date was forgotten, and must not be passed over.
    undated = stop < len(on_axis) and on_axis[stop] == BLANK and (sheet.kinds[stop, table.columns] == NUMBER).any()
    return replace(table, body=range(table.body.start, stop + bool(undated)))
