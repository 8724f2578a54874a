"""The whole import: files, then sheets, tables, runs of readings and series."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date
from pathlib import Path

import numpy as np

from crestline.errors import CrestlineError
from crestline.i18n import N_, Message, msg
from crestline.importing import screening, spelling
from crestline.importing.grid import DATE, NUMBER, UNSAVED, moment_of
from crestline.importing.layout import years
from crestline.importing.layout.sheet import Sheet, interpret
from crestline.importing.layout.tables import Table, find_counted, find_dated
from crestline.importing.ledger import notices_of, skipped_cells, unread_columns
from crestline.importing.meaning.assembly import assemble
from crestline.importing.meaning.extraction import FAR_DATE, Run, extract
from crestline.importing.meaning.unread import misdated_cell
from crestline.importing.readers import limits
from crestline.importing.readers.files import list_files, read_pages
from crestline.importing.result import REASONS, Fate, Imported, Notice, SheetView, Skipped
from crestline.settings.mapping import Mapping
from crestline.site import Kind, Load, Point, Role, Site, Source


def read_site(paths: Sequence[Path], mapping: Mapping) -> Imported:
    sheets = _sheets(paths, mapping)
    tables = _tables(sheets, mapping)
    runs: list[Run] = []
    layouts: dict[Sheet, Message] = {}
    starts = []
    for sheet, found in tables.items():
        for table in found:
            more, header, long = extract(table, mapping)
            runs += more
            starts += _start(header.facts.get("start", ""))
            if any(len(run.times) for run in more):
                layouts[sheet] = _layout(table, len(found), long)
    if not mapping.keep_far_dates:
        runs = _without_far_surveys(runs)
    series, wordy, unmatched = assemble(runs, mapping)
    loads = tuple(one for one in series if isinstance(one, Load))

    views, skipped, notices = [], [], []
    for sheet in sheets:
        rest = (sheet.fates == Fate.EMPTY) & (sheet.kinds > 0) & (sheet.grid.kinds > 0)
        sheet.fates[rest] = Fate.OUTSIDE if tables[sheet] else Fate.NO_TABLE
        sheet.fates[sheet.kinds == UNSAVED] = Fate.UNSAVED
        sheet.fates[sheet.grid.kinds == 0] = Fate.EMPTY
        views.append(SheetView(sheet.source, layouts.get(sheet, msg("No readings")), sheet.grid, sheet.fates))
        skipped += skipped_cells(sheet)
        notices += notices_of(sheet)
        if sheet not in layouts and (sheet.kinds == NUMBER).any():
            notices.append(Notice(sheet.source, None, msg("This sheet has numbers, but none was read.")))
    if not any(len(one.readings) for one in series):
        raise CrestlineError(_nothing_read(sheets, skipped))
    whole = Source(sheets[0].source.file)
    notices += [
        Notice(whole, None, msg("A correction names {name}, but no series does.", name=key)) for key in unmatched
    ]
    site = Site(
        name=paths[0].stem if len(paths) == 1 else paths[0].parent.name or paths[0].stem,
        kind=Kind.DAM if any(load.role == Role.LEVEL for load in loads) else None,
        points=tuple(one for one in series if isinstance(one, Point)),
        loads=loads,
        start=min(starts, default=None),
        dated=mapping.first_day is not None or not any(run.table.counted for run in runs),
        unread_columns=tuple(columns for sheet in sheets if (columns := unread_columns(sheet))),
    )
    if not site.dated:
        notices.append(Notice(whole, None, msg("There are no dates, only counts. The dates shown are nominal.")))
    return Imported(site, tuple(views), tuple(skipped), tuple(notices), tuple(wordy))


def _sheets(paths: Sequence[Path], mapping: Mapping) -> list[Sheet]:
    sheets, cells = [], 0
    for path, name in list_files(paths).files.items():
        grids = []
        for page in read_pages(path, name, mapping):
            limits.check_cells(page.source, cells := cells + page.grid.kinds.size)
            grids.append((page.source, page.grid, page.epoch))
        found = interpret(grids, mapping)
        years.date_sheet_names(found, mapping)
        sheets += found
    return sheets


def _tables(sheets: list[Sheet], mapping: Mapping) -> dict[Sheet, list[Table]]:
    """Nominal dates are never mixed with real ones."""
    tables = {sheet: find_dated(sheet, mapping) if sheet.kinds.size else [] for sheet in sheets}
    dated = any(tables.values())
    for sheet in sheets:
        if sheet.kinds.size and not tables[sheet]:
            tables[sheet] = find_counted(sheet, mapping, guess=not dated)
            if tables[sheet] and dated and mapping.first_day is None:
                sheet.settle(slice(None), slice(None), Fate.NO_CALENDAR)
                tables[sheet] = []
    return tables


def _without_far_surveys(runs: list[Run]) -> list[Run]:
    """A survey's one date can only be judged beside those of the other surveys."""
    days = np.unique([run.table.survey for run in runs if run.table.survey is not None])
    far = set(days[screening.far_dates(days)].tolist())
    for run in runs:
        if run.table.survey in far and (day := run.table.survey) is not None:
            run.table.sheet.fates[run.rows, run.column.index] = Fate.FAR_DATE
            run.table.sheet.notice(run.table.body.start, run.table.axis, msg(FAR_DATE, date=moment_of(day)))
    kept = [run for run in runs if run.table.survey not in far]
    if far and runs[-1].table.survey in far:  # written last, so it may be the newest survey
        latest = max(set(days.tolist()) - far)
        for run in runs:
            if run.table.survey == runs[-1].table.survey and len(run.rows) and run.column.role == Role.POINT:
                entry = misdated_cell(run.table, run.rows[-1], run.column.index, latest, REASONS[Fate.FAR_DATE])
                kept.append(
                    replace(run, rows=run.rows[:0], times=run.times[:0], values=run.values[:0], unread=(entry,))
                )
    return kept


def _start(text: str) -> list[date]:
    written = [found[0] for found in spelling.embedded_dates(text) if found[0][:4].isdigit()]
    meant = spelling.meanings(written, Mapping(), str).values()
    return [moment_of(value).date() for kind, value in meant if kind == DATE]


def _layout(table: Table, count: int, long: bool) -> Message:
    if table.survey is not None:
        layout = msg("One survey, a row for each point")
    elif table.sheet.across:
        layout = msg(N_("Counts across the columns") if table.counted else N_("Dates across the columns"))
    elif long:
        layout = msg("A long table, a row for each point and time")
    else:
        layout = msg(N_("Counts down the rows") if table.counted else N_("Dates down the rows"))
    return layout if count == 1 else msg("{layout} ({count} tables)", layout=layout, count=count)


def _nothing_read(sheets: list[Sheet], skipped: list[Skipped]) -> Message:
    if not skipped:
        return msg("{file} holds no readings.", file=sheets[0].source.file if sheets else "")
    worst = max(skipped, key=lambda entry: entry.count)
    return msg(
        "No readings were found. {place} {cells} ({text}): {reason}. "
        "A table needs dates with a year, elapsed days or survey numbers, and numbers beside them.",
        place=worst.source,
        cells=worst.cells,
        text=worst.text[:40],
        reason=worst.reason,
    )
