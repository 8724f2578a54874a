"""The whole import: files to pages, pages to tables, and tables to series. No stage alters what it is given."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from datetime import date
from itertools import groupby
from pathlib import Path

from crestline.errors import CrestlineError
from crestline.i18n import Message, msg
from crestline.importing import ledger, notices, spelling
from crestline.importing.account import Account, Claim
from crestline.importing.grid import DATE, NUMBER, moment_of
from crestline.importing.layout import years
from crestline.importing.layout.arranging import Arranged, arrange
from crestline.importing.layout.interpreting import interpret
from crestline.importing.layout.sheet import Sheet
from crestline.importing.markings import layout_text, markings_of
from crestline.importing.meaning import sequence, stages
from crestline.importing.meaning.assembly import Assembly, assemble
from crestline.importing.meaning.extraction import Extract, extract
from crestline.importing.readers import limits
from crestline.importing.readers.files import read_pages
from crestline.importing.readers.folders import list_files
from crestline.importing.readers.page import Page, Pages
from crestline.importing.result import Fate, Imported, Notice, SheetView
from crestline.settings.mapping import Mapping
from crestline.site import Load, Point, Site, Source, suggested_kind

_NUMBER = re.compile(r"(?s).*\d[.,]\d.*|\s*[-+]?\d+\s*")  # anywhere in a text, since a line may have been left unsplit


def read_site(paths: Sequence[Path], mapping: Mapping) -> Imported:
    saved = load(paths, mapping)
    imported = understand(saved, mapping)
    if refusal := nothing_read(saved, imported):
        raise CrestlineError(refusal)
    return imported


def _site_name(paths: Sequence[Path]) -> str:
    return paths[0].stem if len(paths) == 1 else paths[0].parent.name or paths[0].stem


def load(
    paths: Sequence[Path],
    mapping: Mapping,
    read: Callable[[Path, str, Mapping], Iterable[Page]] = read_pages,
    count_by_file: bool = False,
) -> Pages:
    """Too many cells are refused at the sheet that passes the limit or, with `count_by_file`, after its file."""
    listing = list_files(paths)
    pages = []
    cells = 0
    for path, name in listing.files.items():
        for page in read(path, name, mapping):
            cells += page.grid.kinds.size
            if not count_by_file:
                limits.check_cells(page.source, cells)
            pages.append(page)
        limits.check_cells(name, cells)
    return Pages(_site_name(paths), tuple(pages), listing.passed_over)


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
        stages=stages.of_site([table.stages for table in tables]),
        dated=mapping.first_day is not None or not any(run.table.counted for run in runs),
        unread_columns=tuple(
            filter(None, (ledger.unread_columns(s, v.fates) for s, v in zip(sheets, views, strict=True)))
        ),
    )
    on_sheets = [entry for entry in (*account, *assembly.account) if isinstance(entry, Notice)]
    for one, own in extracts.items():
        on_sheets += notices.on_sheet(one, own)
    for one, view in zip(arranged, views, strict=True):
        on_sheets += notices.on_growth(one, view)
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
            *sorted(ledger.condensed(on_sheets), key=lambda notice: order[notice.source]),
            *notices.on_site(saved, site, assembly.unmatched, unused=() if is_marked else mapping.markings),
        ),
        wordy=tuple(assembly.wordy),
        markings={one.sheet.source: markings_of(one, own) for one, own in extracts.items()},
    )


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
        views.append(SheetView(sheet.source, layout_text(arranged, tables), sheet.grid, fates))
    return views


def _start(text: str) -> list[date]:
    written = [match[0] for match in spelling.embedded_dates(text) if match[0][:4].isdigit()]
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
