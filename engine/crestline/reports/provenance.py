"""Where a report's numbers come from: files, settings, and the engineer's own corrections."""

from collections.abc import Iterator
from datetime import date

import numpy as np

from crestline import __version__
from crestline.i18n import tr
from crestline.models.registry import MODELS
from crestline.presentation.formats import Cell, cell_text, fixed, listed, model_label, precise, span
from crestline.presentation.scope import Scope
from crestline.presentation.table import Row, Table, columns, facts
from crestline.presentation.unchecked import unchecked_sheet, unchecked_table
from crestline.reports.document import Document
from crestline.settings.base import Settings
from crestline.settings.checks import CHOICE_LABELS
from crestline.settings.recipe import USED_BY, Recipe
from crestline.settings.report import SECTION_LABELS
from crestline.site import KIND_LABELS, Series

MOST_UNCHECKED = 60  # names on a page; the Excel report has them all


def _series(scope: Scope) -> dict[str, Series]:
    return {series.id: series for series in (*scope.site.loads, *scope.points.values())}


def source_files(scope: Scope) -> list[str]:
    sheets: dict[str, dict[str, None]] = {}
    for series in _series(scope).values():
        for source in series.origins.sources if series.origins else ():
            sheets.setdefault(source.file or tr("Typed readings"), {})[source.sheet] = None
    return [
        f"{file} ({listed(names, 8)})" if (names := list(filter(None, found))) else file
        for file, found in sheets.items()
    ]


def _setting(value: object) -> Cell:
    match value:
        case bool():
            return tr("Yes") if value else tr("No")
        case tuple():
            return listed([cell_text(_setting(item)) for item in value])
        case "":
            return None
        case str():
            return model_label(value) if value in MODELS else tr(CHOICE_LABELS.get(value, value))
        case float():
            return fixed(value, len(f"{value:.10f}".rstrip("0").partition(".")[2]))
    return value if isinstance(value, int | date) else None


def _parts(settings: Settings, title: str) -> Iterator[tuple[str, list[tuple[str, Cell]]]]:
    """The settings' own values under `title`, then those of each part that mattered."""
    fields = [
        (name, tr(field.title or name), getattr(settings, name)) for name, field in type(settings).model_fields.items()
    ]
    yield title, [(label, shown) for _, label, value in fields if (shown := _setting(value)) is not None]
    for name, label, value in fields:
        if isinstance(value, dict):
            for key, part in value.items():
                yield from _parts(part, f"{label} ({tr('All points') if key == '*' else key})")
        elif isinstance(value, Settings):
            unused = isinstance(settings, Recipe) and name in USED_BY and USED_BY[name].isdisjoint(settings.models)
            if not unused:
                yield from _parts(value, label)


def settings_parts(scope: Scope) -> list[tuple[str, list[tuple[str, Cell]]]]:
    run, overview = scope.run, scope.overview
    if scope.options.kind == "model":
        return list(_parts(run.recipe, tr("Settings"))) if run else []
    if overview is None:
        return []
    (title, own), *limits = _parts(overview.checks, tr("Settings"))
    if not scope.specification.has_reference:  # the other settings are all about that
        own = [pair for pair in own if pair[0] == tr("Stale after")]
    return [(title, own), *limits]


def source_facts(scope: Scope) -> list[tuple[str, Cell]]:
    run = scope.run if scope.options.kind == "model" else None
    overview = None if run else scope.overview
    return [
        (tr("Site"), f"{scope.site.name} ({tr(KIND_LABELS[scope.kind])})"),
        (tr("Source files"), listed(source_files(scope), 40) or tr("Not recorded")),
        (tr("Period"), span(*scope.period)),
        (tr("Points"), len(scope.points)),
        (tr("Observation began"), scope.site.start),
        (tr("Trained"), run.created if run else None),
        (tr("Status as of"), overview.as_of if overview else None),
        (tr("Seed"), (run.recipe if run else Recipe()).seed),
        (tr("Version"), f"Crestline {run.version if run else __version__}"),
    ]


def add_sources(document: Document, scope: Scope) -> None:
    parts = settings_parts(scope)
    joined = [
        (
            title,
            listed([tr("{name}: {value}", name=name, value=cell_text(value)) for name, value in values], strong=True),
        )
        for title, values in parts
    ]
    document.heading(tr("Sources and settings"))
    document.table(facts("", [*source_facts(scope), *joined]))
    if scope.options.kind != "model":
        document.table(unchecked_table(scope.site, MOST_UNCHECKED))
        document.sheet(unchecked_sheet(scope.site), tr("Not checked"))
    rows: list[Row] = [(title, name, value) for title, values in parts for name, value in values]
    document.sheet(Table(tr("Settings"), columns(part=tr("Section"), name=tr("Setting"), value=tr("Value")), rows))


def correction_tables(scope: Scope) -> list[Table]:
    """Exclusions and resets up to the period's end, since earlier ones shape its numbers too, and the log."""
    site, series, (start, end) = scope.site, _series(scope), scope.period
    exclusions: list[Row] = []
    for e in site.exclusions:
        if e.series_id in series and (scope.options.kind == "model" or e.start.date() <= end):
            times = series[e.series_id].readings.times
            count = int(((times >= np.datetime64(e.start)) & (times <= np.datetime64(e.end))).sum())
            exclusions.append((series[e.series_id].label, e.start, e.end, count, e.reason))
    resets: list[Row] = [
        (series[r.series_id].label, r.time, precise(r.offset, 2), series[r.series_id].unit, r.reason)
        for r in site.resets
        if r.series_id in series and r.time.date() <= end
    ]
    # The log is dated by the edit, which may come long after the readings that it concerns.
    log: list[Row] = [(entry.time, str(entry.text)) for entry in site.log if entry.time.date() >= start]
    name, reason = tr("Series"), tr("Reason")
    return [
        Table(
            tr("Exclusions"),
            columns(name=name, start=tr("From"), end=tr("To"), n=tr("Readings"), reason=reason),
            exclusions,
        ),
        Table(
            tr("Instrument resets"),
            columns("unit", name=name, time=tr("Date"), offset=tr("Offset"), unit=tr("Unit"), reason=reason),
            resets,
        ),
        Table(tr("Log"), columns(time=tr("Date"), entry=tr("Entry")), log),
    ]


def add_corrections(document: Document, scope: Scope) -> None:
    if scope.wants("corrections"):
        tables = correction_tables(scope)
        document.heading(tr(SECTION_LABELS["corrections"]))
        if not (tables[0].rows or tables[1].rows):
            nothing = tr("No reading was excluded and no instrument was reset.")
            elsewhere = tr("No exclusion or reset bears on this report's points and period.")
            document.text(elsewhere if scope.site.exclusions or scope.site.resets else nothing)
        for table in tables:
            document.table(table)
            document.sheet(table)
