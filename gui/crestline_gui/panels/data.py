"""The sheets as read, the series found in them, and every cell that was not a reading."""

from typing import Any

from PySide6.QtWidgets import QSizePolicy, QTabWidget

from crestline.i18n import tr
from crestline.importing.result import Cells, Notice, Skipped
from crestline.project import edits
from crestline.site import KIND_LABELS, Source
from crestline_gui.panels.base import Panel
from crestline_gui.panels.series import SeriesTable, series_table
from crestline_gui.widgets.basics import Banner, Choice, button, column, holding, label, row, split, tip
from crestline_gui.widgets.dates import DayEdit
from crestline_gui.widgets.doubts import Doubts, doubts_of
from crestline_gui.widgets.sheet import SheetTable, sheet_names
from crestline_gui.widgets.table import TableView


class DataPanel(Panel):
    def build(self) -> None:
        self.kind = Choice([(kind, tr(text)) for kind, text in KIND_LABELS.items()], self._set_kind)
        self.kind.setPlaceholderText(tr("Choose"))
        self.start = DayEdit(tr("At the first reading"))
        self.start.setToolTip(tip(tr("Ageing is counted from this date.")))
        self.start.changed.connect(self._set_start)
        self.sheets, self.layout_text, self.banner = Choice(chosen=self._show_sheet), label(muted=True), Banner()
        self.layout_text.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.sheet, self.series, self.skipped = SheetTable(), SeriesTable(), TableView()
        self.entries: list[Notice | Skipped] = []
        self.series.chosen.connect(self._show_series)
        self.series.edited.connect(self._correct)
        self.series.failed.connect(self.state.failed)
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
            button(tr("Review the import…"), self.state.review_wanted.emit, tr("Say how a sheet is laid out.")),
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
            self.sheets.offer(zip(project.sheets, sheet_names(project.sheets), strict=True))
            self._show_sheet()
            counts = {"cells": sum(entry.count for entry in project.skipped), "notes": len(project.notices)}
            self.tabs.setTabText(1, tr("Skipped cells ({cells}) and notes ({notes})", **counts))
            self.later("entries", lambda: doubts_of(project), self._show_entries)

    def _show_entries(self, found: Doubts) -> None:
        self.entries = found[0]
        self.skipped.show_table(found[1])

    def _correct(self, series_id: str, key: str, value: Any) -> None:
        mapping = self.state.project.mapping
        if key in ("role", "unit"):  # these hold for later workbooks too
            mapping = mapping.extended({f"{key}s": {series_id: value}})
        if key == "role":
            self.state.edit(lambda site: edits.set_role(site, series_id, value), mapping=mapping)
        else:
            self.state.edit(lambda site: edits.describe(site, series_id, **{key: value}), mapping=mapping)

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
        if first := self.series.first_cell(place):
            self._reveal(*first)
        if series in self.state.site.points:
            self.state.select((series.id,))

    def _find_series(self, down: int, across: int) -> None:
        if (place := self.series.holding(self.sheets.value.source, down, across)) is not None:
            self.series.go_to(place)
