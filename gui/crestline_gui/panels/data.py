"""The sheets as read, the series found in them, and every cell that was not a reading."""

from PySide6.QtWidgets import QSizePolicy, QTabWidget

from crestline.i18n import tr
from crestline.importing.result import Cells, Notice, Skipped
from crestline.project import edits
from crestline.project.contents import Project
from crestline.reports.table import Row, Table, columns
from crestline.site import KIND_LABELS, Source
from crestline_gui.panels.base import Panel
from crestline_gui.panels.series import SeriesTable, series_table
from crestline_gui.widgets.basics import Banner, Choice, column, holding, label, row, split, tip
from crestline_gui.widgets.dates import DayEdit
from crestline_gui.widgets.sheet import SheetTable
from crestline_gui.widgets.table import TableView


def _entries(project: Project) -> tuple[list[Notice | Skipped], Table]:
    rows: list[Row] = [(str(n.source), str(n.cells or ""), None, "", str(n.text)) for n in project.notices]
    rows += [(str(s.source), str(s.cells), s.count, s.text, str(s.reason)) for s in project.skipped]
    heads = columns(source=tr("Sheet"), cells=tr("Cells"), count=tr("Skipped"), text=tr("Content"), reason=tr("Reason"))
    return [*project.notices, *project.skipped], Table("", heads, rows)


class DataPanel(Panel):
    def build(self) -> None:
        self.kind = Choice([(kind, tr(text)) for kind, text in KIND_LABELS.items()], self._set_kind)
        self.kind.setPlaceholderText(tr("Choose"))
        self.start = DayEdit(tr("At the first reading"))
        self.start.setToolTip(tip(tr("Ageing is counted from this date.")))
        self.start.changed.connect(self._set_start)
        self.sheets, self.layout_text, self.banner = Choice(chosen=self._show_sheet), label(muted=True), Banner()
        self.layout_text.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.sheet, self.series, self.skipped = SheetTable(), SeriesTable(self.state), TableView()
        self.entries: list[Notice | Skipped] = []
        self.series.chosen.connect(self._show_series)
        self.skipped.chosen.connect(lambda k: self._reveal(self.entries[k].source, self.entries[k].cells))
        self.sheet.clicked.connect(lambda index: self._find_series(index.row(), index.column()))
        self.tabs = QTabWidget(documentMode=True)
        hint = label(tr("Double-click a role, unit or detail to correct it."), muted=True)
        self.tabs.addTab(holding(column(self.series, hint)), tr("Columns and roles"))
        self.tabs.addTab(self.skipped, "")
        top = row(
            tr("Sheet"),
            self.sheets,
            self.layout_text,
            tr("Site"),
            self.kind,
            tr("Observation began"),
            self.start,
            grow=self.layout_text,
        )
        self.setLayout(column(top, self.banner, body := split(self.sheet, self.tabs, 0.5), grow=body))

    def refresh(self) -> None:
        project, site = self.state.project, self.state.site
        if self.changed("site", site):
            self.kind.blockSignals(True)
            self.kind.setCurrentIndex(list(KIND_LABELS).index(site.kind) if site.kind else -1)
            self.kind.blockSignals(False)
            self.start.set_day(site.start)
            self.banner.say(
                not site.kind
                and tr("No reservoir level was found. Choose the kind of site, or give a column that role."),
                not site.points and tr("No points were found. Give a column the role of a point."),
                not site.dated and tr("The file counts days or surveys, so the dates shown are nominal."),
            )
            self.later("series", lambda: series_table(site), self.series.show_series)
        if self.changed("sheets", project.sheets):
            several = len({sheet.source.file for sheet in project.sheets}) > 1
            self.sheets.offer(
                (s, str(s.source) if several else s.source.sheet or s.source.file) for s in project.sheets
            )
            self._show_sheet()
            counts = {"cells": sum(entry.count for entry in project.skipped), "notes": len(project.notices)}
            self.tabs.setTabText(1, tr("Skipped cells ({cells}) and notes ({notes})", **counts))
            self.later("entries", lambda: _entries(project), self._show_entries)

    def _show_entries(self, found: tuple[list[Notice | Skipped], Table]) -> None:
        self.entries = found[0]
        self.skipped.show_table(found[1])

    def _set_kind(self) -> None:
        self.state.edit(lambda site: edits.set_kind(site, self.kind.value))

    def _set_start(self) -> None:
        if not self.start.refused and self.start.day() != self.state.site.start:
            self.state.edit(lambda site: edits.set_start(site, self.start.day()))

    def _show_sheet(self) -> None:
        self.sheet.show_sheet(self.sheets.value)
        self.layout_text.setText(str(self.sheets.value.layout) if self.sheets.value else "")

    def _reveal(self, source: Source, cells: Cells | None) -> None:
        for sheet in self.state.project.sheets:
            if sheet.source == source:
                self.sheets.choose(sheet)
                self._show_sheet()
                if cells:
                    self.sheet.show_cells(cells)

    def _show_series(self, place: int) -> None:
        series = self.series.series[place]
        if (origins := series.origins) and len(series.readings):
            at = int(origins.row[0]), int(origins.column[0])
            self._reveal(origins.sources[origins.source[0]], Cells(*at, *at))
        if series in self.state.site.points:
            self.state.select((series.id,))

    def _find_series(self, down: int, across: int) -> None:
        """The series that holds this cell or, failing that, this column."""
        source, best = self.sheets.value.source, (0, 0)
        for place, series in enumerate(self.series.series):
            if (origins := series.origins) and source in origins.sources:
                rows = origins.row[(origins.column == across) & (origins.source == origins.sources.index(source))]
                best = max(best, (int(len(rows) > 0) + int(down in rows), place))
        if best[0]:
            self.series.go_to(best[1])
