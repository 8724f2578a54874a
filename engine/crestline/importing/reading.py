"""The whole import: files to pages, pages to tables, and tables to series. No stage alters what it is given."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from itertools import groupby
from pathlib import Path

import numpy as np

from crestline.errors import CrestlineError
from crestline.i18n import N_, Message, msg
from crestline.importing import ledger, spelling
from crestline.importing.account import Account, Claim
from crestline.importing.grid import DATE, NUMBER, moment_of
from crestline.importing.layout import years
from crestline.importing.layout.arranging import Arranged, arrange
from crestline.importing.layout.fitting import name_of
from crestline.importing.layout.guess import marking_of
from crestline.importing.layout.interpreting import interpret
from crestline.importing.layout.marked import runs_across
from crestline.importing.layout.sheet import Sheet
from crestline.importing.meaning import sequence
from crestline.importing.meaning.assembly import Assembly, assemble
from crestline.importing.meaning.extraction import Extract, extract
from crestline.importing.readers import limits
from crestline.importing.readers.files import read_pages
from crestline.importing.readers.folders import list_files
from crestline.importing.readers.page import Page
from crestline.importing.result import Fate, Imported, Notice, SheetView
from crestline.settings.mapping import Mapping
from crestline.settings.marking import Marking
from crestline.site import Load, Point, Site, Source, suggested_kind

_NUMBER = re.compile(r"(?s).*\d[.,]\d.*|\s*[-+]?\d+\s*")  # anywhere in a text, since a line may have been left unsplit


@dataclass(frozen=True, eq=False)
class Pages:
    """The files as they were saved."""

    name: str  # of the site
    pages: tuple[Page, ...]
    passed_over: tuple[str, ...] = ()


def read_site(paths: Sequence[Path], mapping: Mapping) -> Imported:
    saved = load(paths, mapping)
    imported = understand(saved, mapping)
    if refusal := nothing_read(saved, imported):
        raise CrestlineError(refusal)
    return imported


def site_name(paths: Sequence[Path]) -> str:
    return paths[0].stem if len(paths) == 1 else paths[0].parent.name or paths[0].stem


def load(paths: Sequence[Path], mapping: Mapping) -> Pages:
    listing = list_files(paths)
    pages = []
    cells = 0
    for path, name in listing.files.items():
        for page in read_pages(path, name, mapping):
            cells += page.grid.kinds.size
            limits.check_cells(page.source, cells)
            pages.append(page)
    return Pages(site_name(paths), tuple(pages), listing.passed_over)


def understand(saved: Pages, mapping: Mapping) -> Imported:
    """The site may have no series; `nothing_read` then says why."""
    sheets: list[Sheet] = []
    for _, of_file in groupby(saved.pages, key=lambda page: page.source.file):
        sheets += years.with_named_days(interpret(list(of_file), mapping), mapping)
    arranged = arrange(sheets, {page.source for page in saved.pages if page.hidden}, mapping)
    extracts = {one: [extract(table, mapping) for table in one.tables] for one in arranged}
    tables = [table for own in extracts.values() for table in own]
    runs = [run for table in tables for run in table.runs]
    account = [entry for table in tables for entry in table.account]
    if not mapping.keep_far_dates:
        runs, on_surveys = sequence.without_far_surveys(runs)
        account += on_surveys
    wanted = [one.sheet for one in arranged if one.rest != Fate.NOT_WANTED]
    assembly = assemble([*runs, *sequence.on_undated_sheets(wanted, runs)], mapping)
    views = _views(sheets, extracts, assembly, [*account, *assembly.account])

    loads = tuple(series for series in assembly.series if isinstance(series, Load))
    site = Site(
        name=saved.name,
        kind=suggested_kind(loads),
        points=tuple(series for series in assembly.series if isinstance(series, Point)),
        loads=loads,
        start=min((day for table in tables for day in _start(table.header.facts.get("start", ""))), default=None),
        dated=mapping.first_day is not None or not any(run.table.counted for run in runs),
        unread_columns=tuple(
            filter(None, (ledger.unread_columns(s, v.fates) for s, v in zip(sheets, views, strict=True)))
        ),
    )
    notices = [entry for entry in (*account, *assembly.account) if isinstance(entry, Notice)]
    notices += [notice for one, own in extracts.items() for notice in _on_sheet(one, own)]
    notices += [notice for one, view in zip(arranged, views, strict=True) for notice in _outgrown(one, view)]
    is_marked = any(one.fits for one in arranged)
    order = {sheet.source: at for at, sheet in enumerate(sheets)}
    return Imported(
        site=site,
        sheets=tuple(views),
        skipped=tuple(
            entry
            for sheet, view in zip(sheets, views, strict=True)
            for entry in ledger.skipped_cells(sheet, view.fates)
        ),
        notices=(
            *sorted(ledger.condensed(notices), key=lambda n: order[n.source]),
            *_on_site(saved, site, assembly, unused=() if is_marked else mapping.markings),
        ),
        wordy=tuple(assembly.wordy),
        markings={one.sheet.source: _markings(one, own) for one, own in extracts.items()},
    )


def _markings(arranged: Arranged, tables: list[Extract]) -> tuple[Marking, ...]:
    """How the sheet was read, as markings of its own."""
    name = name_of(arranged.sheet.source)
    found = [marking_of(table.header, table.body) for table in tables]
    markings = []
    for at, (marking, shift) in enumerate(arranged.fits):
        if shift and found:  # the table has moved since it was marked
            marking = found[at].model_copy(update={"date_format": marking.date_format, "values": marking.values})
        markings.append(marking.model_copy(update={"sheet": name, "alike": marking.alike and marking.sheet == name}))
    return tuple(markings or found)


def _views(
    sheets: list[Sheet], extracts: dict[Arranged, list[Extract]], assembly: Assembly, account: Account
) -> list[SheetView]:
    claims: dict[Source, list[Claim]] = defaultdict(list)
    for entry in account:
        if isinstance(entry, Claim):
            claims[entry.source].append(entry)
    readings = ledger.origins_by_source(assembly.series)
    views = []
    for sheet, (arranged, tables) in zip(sheets, extracts.items(), strict=True):
        fates = ledger.fates_of(sheet, claims[sheet.source], readings[sheet.source], arranged.rest)
        views.append(SheetView(sheet.source, _layout(arranged, tables), sheet.grid, fates))
    return views


def _with_readings(tables: list[Extract]) -> list[Extract]:
    return [table for table in tables if any(len(run.times) for run in table.runs)]


def _layout(arranged: Arranged, tables: list[Extract]) -> Message:
    if not _with_readings(tables):
        return msg("No readings")
    body = _with_readings(tables)[-1].body
    if body.table.survey is not None:
        layout = msg("One survey, a row for each point")
    elif body.table.sheet.across:
        layout = msg(N_("Counts across the columns") if body.table.counted else N_("Dates across the columns"))
    elif body.keys:
        layout = msg("A long table, a row for each point and time")
    else:
        layout = msg(N_("Counts down the rows") if body.table.counted else N_("Dates down the rows"))
    layout = layout if len(tables) == 1 else msg("{layout} ({count} tables)", layout=layout, count=len(tables))
    return msg("{layout}, as marked", layout=layout) if arranged.fits else layout


def _on_sheet(arranged: Arranged, tables: list[Extract]) -> list[Notice]:
    sheet = arranged.sheet
    if sheet.named_day is not None and any(table.body.table.survey == sheet.named_day for table in tables):
        return [sheet.notice(0, 0, years.year_added(sheet.named_day, sheet.named_day))]
    if not _with_readings(tables) and arranged.rest != Fate.NOT_WANTED and (sheet.kinds == NUMBER).any():
        return [Notice(sheet.source, None, msg("This sheet has numbers, but none was read."))]
    return []


def _outgrown(arranged: Arranged, view: SheetView) -> list[Notice]:
    """Numbers that were added to a marked sheet outside its tables may be the newest readings."""
    for marking, shift in arranged.fits[:1]:
        turned = arranged.sheet.turned() if runs_across(marking) else arranged.sheet
        fates = view.fates.T if turned.across else view.fates
        first = max((marking.length or len(fates)) + shift, 0)
        outside = (fates[first:] == Fate.OUTSIDE) & (turned.kinds[first:] == NUMBER)
        for row, column in np.argwhere(outside)[:1].tolist():
            text = msg("The sheet has grown since it was marked, and these numbers lie outside its marked tables.")
            return [turned.notice(first + row, column, text)]
    return []


def _on_site(saved: Pages, site: Site, assembly: Assembly, unused: Sequence[Marking]) -> list[Notice]:
    texts = [msg("A correction names {name}, but no series does.", name=key) for key in assembly.unmatched]
    texts += [
        msg("The marking made for {name} fits no sheet, and was not used.", name=m.sheet)
        for m in unused[:1]
        if not m.skip
    ]
    if not site.dated:
        texts.append(msg("There are no dates, only counts. The dates shown are nominal."))
    whole = Source(saved.pages[0].source.file if saved.pages else saved.name)
    passed_over = msg("This file was passed over: it is not a workbook or a text table.")
    return [
        *(Notice(whole, None, text) for text in texts),
        *(Notice(Source(name), None, passed_over) for name in saved.passed_over),
    ]


def _start(text: str) -> list[date]:
    written = [found[0] for found in spelling.embedded_dates(text) if found[0][:4].isdigit()]
    meant = spelling.meanings(written, Mapping(), str).values()
    return [moment_of(value).date() for kind, value in meant if kind == DATE]


def nothing_read(saved: Pages, imported: Imported) -> Message | None:
    """Why the files gave no series, if they gave none."""
    if imported.site.series:
        return None
    if not imported.skipped:
        return msg("{file} holds no readings.", file=imported.sheets[0].source.file if imported.sheets else "")
    worst = max(imported.skipped, key=lambda entry: entry.count)
    page = next(page for page in saved.pages if page.source == worst.source)
    if len(page.grid.kinds) == 1:
        return msg("{place} has only one row, its headings, and no readings under it.", place=worst.source)
    if not (page.grid.kinds == NUMBER).any() and not any(map(_NUMBER.fullmatch, page.grid.texts)):
        return msg("{place} holds no numbers. Look for an empty or missing column of readings.", place=worst.source)
    refusal = msg(
        "No readings were found. {place} {cells} ({text}): {reason}. "
        "A table needs dates with a year, elapsed days or survey numbers, and numbers beside them.",
        place=worst.source,
        cells=worst.cells,
        text=worst.text[:40],
        reason=worst.reason,
    )
    foreign = next((text for text in page.grid.texts if not text.isascii()), None)
    if foreign is None or not page.encoding:
        return refusal
    return msg(
        "{refusal} The file was read as {encoding}. "
        "If “{text}” is garbled, name its encoding, such as gbk (--encoding).",
        refusal=refusal,
        encoding=page.encoding,
        text=foreign[:40],
    )
