"""`inspect`, `readings` and `update`."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from crestline.analysis.keeping import is_project, open_project, plan_update
from crestline.cli.inspecting import print_inspection, print_readings
from crestline.cli.options import Files, KindOption, mention_skipped, session
from crestline.errors import CrestlineError
from crestline.i18n import msg, tr
from crestline.importing.result import Imported
from crestline.project.store import SUFFIX
from crestline.project.update import apply, changed_text
from crestline.reports.formats import listed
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


def update(
    project: Annotated[Path, Argument(help="The project file. It is made if it does not exist.")],
    files: Annotated[list[Path], Argument(metavar="FILE...", help="The later workbooks.")],
    mapping: dict[str, Any],
    accept: Annotated[
        bool | None, Option("--accept-changes/--keep-old", help="What to do about old values that have changed.")
    ] = None,
    kind: KindOption = None,
) -> None:
    """Add what is new in a workbook to a project. If old values have changed, list them and ask first."""
    if not is_project(project):
        raise CrestlineError(msg("Name the project first; its name ends in {suffix}.", suffix=SUFFIX))
    if not project.exists():
        points = session(files, mapping, kind, project).project.site.points
        print(tr("Made {name}. Points: {points}.", name=project.name, points=len(points)))
        return
    opened = session([project], {}, kind)
    old = opened.project.mapping
    merged = {name: getattr(old, name) | mapping[name] for name in ("roles", "units") if name in mapping}
    current = replace(opened.project, mapping=old.changed(mapping | merged))
    found = plan_update(current, files)
    for change in found.changes:
        print(changed_text(change))
    mention_skipped(found.incoming)
    if found.changes and accept is None:
        raise CrestlineError(
            msg(
                "Old values that have changed: {n}. Nothing was saved; add --accept-changes or --keep-old.",
                n=len(found.changes),
            )
        )
    opened.keep(apply(current, found, bool(accept)))
    print(
        tr(
            "Readings added: {added}; changed: {changed}.",
            added=found.added,
            changed=len(found.changes) if accept else 0,
        )
    )
    if found.new_series:
        print(tr("New: {names}", names=listed(found.new_series, 20)))
    if found.absent:
        print(tr("Not in this workbook: {names}", names=listed(found.absent, 20)))
