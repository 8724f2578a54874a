"""The notes of an import and the cells that it skipped, the most doubtful first."""

from typing import NamedTuple

from crestline.i18n import tr
from crestline.importing.result import REASONS, Fate, Imported, Notice, Skipped
from crestline.presentation.table import Row, Table, columns
from crestline.project.contents import Project
from crestline_gui.widgets.sheet import sheet_names

SHOWN_TEXT = 16  # characters, so that the reason stays in view
_HARMLESS = {REASONS[fate] for fate in (Fate.SUMMARY, Fate.DUPLICATE, Fate.NOT_WANTED)}


class Doubts(NamedTuple):
    entries: list[Notice | Skipped]
    table: Table  # a row for each


def doubts_of(read: Project | Imported) -> Doubts:
    skipped = sorted(read.skipped, key=lambda entry: entry.reason.template in _HARMLESS)
    names = dict(zip((sheet.source for sheet in read.sheets), sheet_names(read.sheets), strict=True))
    rows: list[Row] = []
    for notice in read.notices:
        sheet_name = names.get(notice.source, str(notice.source))
        rows.append((sheet_name, str(notice.cells or ""), None, "", str(notice.text)))
    for entry in skipped:
        sheet_name = names.get(entry.source, str(entry.source))
        rows.append((sheet_name, str(entry.cells), entry.count, entry.text[:SHOWN_TEXT], str(entry.reason)))
    heads = columns(source=tr("Sheet"), cells=tr("Cells"), count=tr("Skipped"), text=tr("Content"), reason=tr("Reason"))
    return Doubts([*read.notices, *skipped], Table("", heads, rows))
