"""The notes of an import and the cells that it skipped, the most doubtful first."""

from crestline.i18n import tr
from crestline.importing.result import REASONS, Fate, Imported, Notice, Skipped
from crestline.presentation.table import Row, Table, columns
from crestline.project.contents import Project
from crestline_gui.widgets.sheet import sheet_names

SHOWN_TEXT = 16  # characters, so that the reason stays in view
_HARMLESS = {REASONS[fate] for fate in (Fate.SUMMARY, Fate.DUPLICATE, Fate.NOT_WANTED)}

Doubts = tuple[list[Notice | Skipped], Table]


def doubts_of(read: Project | Imported) -> Doubts:
    skipped = sorted(read.skipped, key=lambda entry: entry.reason.template in _HARMLESS)
    names = dict(zip((sheet.source for sheet in read.sheets), sheet_names(read.sheets), strict=True))
    rows: list[Row] = [
        (names.get(n.source, str(n.source)), str(n.cells or ""), None, "", str(n.text)) for n in read.notices
    ]
    rows += [
        (names.get(s.source, str(s.source)), str(s.cells), s.count, s.text[:SHOWN_TEXT], str(s.reason)) for s in skipped
    ]
    heads = columns(source=tr("Sheet"), cells=tr("Cells"), count=tr("Skipped"), text=tr("Content"), reason=tr("Reason"))
    return [*read.notices, *skipped], Table("", heads, rows)
