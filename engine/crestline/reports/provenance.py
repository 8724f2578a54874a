"""Where a report's numbers come from: files, settings, and the engineer's own corrections."""

from datetime import date

import numpy as np

from crestline import __version__
from crestline.i18n import tr
from crestline.models.registry import MODELS
from crestline.presentation.formats import Cell, cell_text, fixed, listed, model_label, precise, span
from crestline.presentation.scope import Scope
from crestline.presentation.table import Row, Table, columns, facts
from crestline.presentation.unchecked import unchecked_table, unchecked_worksheet
from crestline.reports.document import Document
from crestline.reports.layout import MOST_NAMES
from crestline.settings.base import Settings
from crestline.settings.checks import CHOICE_LABELS
from crestline.settings.recipe import USED_BY, Recipe
from crestline.settings.report import SECTION_LABELS
from crestline.site import KIND_LABELS, Series

_Part = tuple[str, list[tuple[str, Cell]]]  # the title of a part of the settings, and its labels and values


def _series(scope: Scope) -> dict[str, Series]:
    return {series.id: series for series in (*scope.site.loads, *scope.points.values())}


def source_files(scope: Scope) -> list[str]:
    """Each with the names of its sheets."""
    sheets_by_file: dict[str, list[str]] = {}
    for series in _series(scope).values():
        if series.origins:
            for source in series.origins.sources:
                sheets_by_file.setdefault(source.file or tr("Typed readings"), []).append(source.sheet)
    files = []
    for file, sheets in sheets_by_file.items():
        names = [name for name in dict.fromkeys(sheets) if name]
        files.append(f"{file} ({listed(names, most=8)})" if names else file)
    return files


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
            _, _, decimals = f"{value:.10f}".rstrip("0").partition(".")
            return fixed(value, digits=len(decimals))
    return value if isinstance(value, int | date) else None


def _is_unused(settings: Settings, name: str) -> bool:
    """Whether this part of a recipe belongs to models that were not trained."""
    return isinstance(settings, Recipe) and name in USED_BY and USED_BY[name].isdisjoint(settings.models)


def _parts(settings: Settings, title: str, only: str = "") -> list[_Part]:
    """The settings' own values under `title`, or `only` one of them, then those of each part that mattered."""
    own: list[tuple[str, Cell]] = []
    parts = []
    for name, field in type(settings).model_fields.items():
        label = tr(field.title or name)
        value = getattr(settings, name)
        if isinstance(value, dict):
            for key, part in value.items():
                target = tr("All points") if key == "*" else key
                parts += _parts(part, f"{label} ({target})")
        elif isinstance(value, Settings):
            if not _is_unused(settings, name):
                parts += _parts(value, label)
        elif (cell := _setting(value)) is not None and only in ("", name):
            own.append((label, cell))
    return [(title, own), *parts]


def settings_parts(scope: Scope) -> list[_Part]:
    if scope.options.kind == "model":
        return _parts(scope.run.recipe, tr("Settings")) if scope.run else []
    if scope.overview is None:
        return []
    only = "" if scope.specification.has_reference else "stale_after"  # the others are all about the reference
    return _parts(scope.overview.checks, tr("Settings"), only)


def source_facts(scope: Scope) -> list[tuple[str, Cell]]:
    run = scope.run if scope.options.kind == "model" else None
    overview = None if run else scope.overview
    return [
        (tr("Site"), f"{scope.site.name} ({tr(KIND_LABELS[scope.kind])})"),
        (tr("Source files"), listed(source_files(scope), most=40) or tr("Not recorded")),
        (tr("Period"), span(*scope.period)),
        (tr("Points"), len(scope.points)),
        (tr("Points of the whole site"), len(scope.site.points) if scope.options.points else None),
        (tr("Observation began"), scope.site.start),
        (tr("Trained"), run.created if run else None),
        (tr("Status as of"), overview.as_of if overview else None),
        (tr("Events"), len(scope.events) if overview else None),
        (tr("Seed"), run.recipe.seed if run else None),
        (tr("Version"), f"Crestline {run.version if run else __version__}"),
    ]


def add_sources(document: Document, scope: Scope, brief: bool = False) -> None:
    """If `brief`, the settings are left to the workbook."""
    parts = settings_parts(scope)
    page_rows = source_facts(scope)
    if brief and scope.overview:
        page_rows.insert(-1, (tr("Reference period ends"), scope.overview.checks.reference_until))
    for title, values in () if brief else parts:
        texts = [tr("{name}: {value}", name=name, value=cell_text(value)) for name, value in values]
        page_rows.append((title, listed(texts, strong=True)))
    document.heading(tr("Sources and settings"), key="sources")
    document.table(_formula_table(scope))
    if scope.options.kind != "model":
        document.table(unchecked_table(scope.site, MOST_NAMES))
        document.worksheet(unchecked_worksheet(scope.site), tr("Not checked"))
    document.table(facts("", page_rows))
    rows: list[Row] = [(title, name, value) for title, values in parts for name, value in values]
    document.worksheet(Table(tr("Settings"), columns(part=tr("Section"), name=tr("Setting"), value=tr("Value")), rows))


def _exclusion_table(scope: Scope) -> Table:
    _, end = scope.period
    covered = _series(scope)
    rows: list[Row] = []
    for exclusion in scope.site.exclusions:
        series = covered.get(exclusion.series_id)
        if series is not None and (scope.options.kind == "model" or exclusion.start.date() <= end):
            times = series.readings.times
            excluded = (times >= np.datetime64(exclusion.start)) & (times <= np.datetime64(exclusion.end))
            rows.append((series.label, exclusion.start, exclusion.end, int(excluded.sum()), exclusion.reason))
    heads = columns(name=tr("Series"), start=tr("From"), end=tr("To"), n=tr("Count"), reason=tr("Reason"))
    return Table(tr("Exclusions"), heads, rows)


def _reset_table(scope: Scope) -> Table:
    _, end = scope.period
    covered = _series(scope)
    rows: list[Row] = []
    for reset in scope.site.resets:
        series = covered.get(reset.series_id)
        if series is not None and reset.time.date() <= end:
            rows.append((series.label, reset.time, precise(reset.offset, least=2), series.unit, reset.reason))
    heads = columns(
        "unit", name=tr("Series"), time=tr("Date"), offset=tr("Offset"), unit=tr("Unit"), reason=tr("Reason")
    )
    return Table(tr("Instrument resets"), heads, rows)


def _correction_table(scope: Scope) -> Table:
    _, end = scope.period
    rows: list[Row] = [
        (series.label, correction.time, float(f"{correction.raw:.10g}"), correction.value, correction.reason)
        for series in _series(scope).values()
        for correction in scope.site.corrections_of(series)
        if correction.time.date() <= end
    ]
    heads = columns(
        name=tr("Series"), time=tr("Date"), raw=tr("Raw value"), value=tr("Corrected to"), reason=tr("Reason")
    )
    return Table(tr("Corrected readings"), heads, rows)


def _formula_table(scope: Scope) -> Table:
    rows: list[Row] = [
        (point.label, scope.site.formula_text(point)) for point in scope.points.values() if point.formula
    ]
    return Table(tr("Derived points"), columns(name=tr("Point"), formula=tr("Formula")), rows)


def _log_table(scope: Scope) -> Table:
    """From the period's start on: the log is dated by the edit, which may come long after the readings it concerns."""
    start, _ = scope.period
    rows: list[Row] = [(entry.time, str(entry.text)) for entry in scope.site.log if entry.time.date() >= start]
    return Table(tr("Log"), columns(time=tr("Date"), entry=tr("Entry")), rows)


def add_corrections(document: Document, scope: Scope, unless_none: bool = False) -> None:
    """Exclusions and resets up to the period's end, since earlier ones shape its numbers too, and the log.

    With `unless_none`, there is no chapter if there are none, and no log.
    """
    if not scope.wants("corrections"):
        return
    exclusions = _exclusion_table(scope)
    resets = _reset_table(scope)
    tables = [exclusions, resets, _correction_table(scope), *([] if unless_none else [_log_table(scope)])]
    if unless_none and not any(table.rows for table in tables):
        return
    document.heading(tr(SECTION_LABELS["corrections"]), key="corrections")
    if not (exclusions.rows or resets.rows):
        nothing = tr("No reading was excluded and no instrument was reset.")
        elsewhere = tr("No exclusion or reset bears on this report's points and period.")
        document.text(elsewhere if scope.site.exclusions or scope.site.resets else nothing)
    for table in tables:
        document.table(table)
        document.worksheet(table)
