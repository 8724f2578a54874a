"""`inspect` and `readings`."""

from pathlib import Path
from typing import Any

from typer import Context

from crestline.analysis.keeping import open_project
from crestline.cli.inspecting import READING_COLUMNS, print_inspection, print_readings, reading_rows
from crestline.cli.options import (
    Comma,
    DayFirst,
    Encoding,
    FilesArgument,
    FirstDay,
    Hidden,
    KeepFar,
    KeepFiller,
    Lang,
    MappingFile,
    Repeats,
    Roles,
    Separator,
    TableOut,
    UnitsOption,
    YearFirst,
    mapping_changes,
)
from crestline.cli.output import print_csv
from crestline.i18n import set_language
from crestline.importing.result import Imported
from crestline.settings.mapping import Mapping


def _read(files: list[Path], mapping: dict[str, Any]) -> Imported:
    project, _ = open_project(files, Mapping().changed(mapping))
    return Imported(project.site, project.sheets, project.skipped, project.notices)


def inspect(
    context: Context,
    files: FilesArgument,
    lang: Lang = "en",
    day_first: DayFirst = None,
    year_first: YearFirst = None,
    decimal_comma: Comma = None,
    first_day: FirstDay = None,
    roles: Roles = None,
    units: UnitsOption = None,
    keep_far_dates: KeepFar = False,
    keep_filler: KeepFiller = False,
    encoding: Encoding = "",
    separator: Separator = "",
    hidden_sheets: Hidden = None,
    repeats: Repeats = None,
    mapping_file: MappingFile = None,
) -> None:
    """Show what was understood, and what was skipped and why."""
    set_language(lang)
    mapping = mapping_changes(context)
    print_inspection(_read(files, mapping))


def readings(
    context: Context,
    files: FilesArgument,
    out: TableOut = None,
    lang: Lang = "en",
    day_first: DayFirst = None,
    year_first: YearFirst = None,
    decimal_comma: Comma = None,
    first_day: FirstDay = None,
    roles: Roles = None,
    units: UnitsOption = None,
    keep_far_dates: KeepFar = False,
    keep_filler: KeepFiller = False,
    encoding: Encoding = "",
    separator: Separator = "",
    hidden_sheets: Hidden = None,
    repeats: Repeats = None,
    mapping_file: MappingFile = None,
) -> None:
    """Print every raw reading as CSV."""
    set_language(lang)
    mapping = mapping_changes(context)
    imported = _read(files, mapping)
    if out:
        print_csv(READING_COLUMNS, reading_rows(imported), out)
    else:
        print_readings(imported)
