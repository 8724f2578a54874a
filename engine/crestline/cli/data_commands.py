"""`inspect` and `readings`."""

from pathlib import Path
from typing import Any

from crestline.analysis.keeping import open_project
from crestline.cli.inspecting import print_inspection, print_readings
from crestline.cli.options import Files
from crestline.importing.result import Imported
from crestline.settings.mapping import Mapping


def _read(files: list[Path], mapping: dict[str, Any]) -> Imported:
    project, _ = open_project(files, Mapping().changed(mapping))
    return Imported(project.site, project.sheets, project.skipped, project.notices)


def inspect(files: Files, mapping: dict[str, Any]) -> None:
    """Show what was understood, and what was skipped and why."""
    print_inspection(_read(files, mapping))


def readings(files: Files, mapping: dict[str, Any]) -> None:
    """Print every raw reading as CSV."""
    print_readings(_read(files, mapping))
