"""The sheets as read, the series found in them, and every cell that was not a reading."""

from PySide6.QtWidgets import QTabWidget

from crestline.i18n import tr
from crestline.project import edits
from crestline.site import KIND_LABELS, Site
from crestline_gui.panels.base import Panel
from crestline_gui.panels.browser import SheetBrowser
from crestline_gui.panels.series import series_table
from crestline_gui.widgets.basics import Banner, Choice, button, column, holding, label, row, split, tip
from crestline_gui.widgets.dates import DayEdit
from crestline_gui.widgets.doubts import doubts_of


def _warnings(site: Site) -> list[str]:
    warnings = []
    if not site.kind:
        warnings.append(tr("No reservoir level was found. Choose the kind of site, or give a column that role."))
    if not site.points:
        warnings.append(tr("No points were found. Give a column the role of a point."))
    if not site.dated:
        warnings.append(tr("The file counts days or surveys, so the dates shown are nominal."))
    return warnings


class DataPanel(Panel):
    def build(self) -> None:
        self.kind = Choice([(kind, tr(text)) for kind, text in KIND_LABELS.items()], self._set_kind)
        self.kind.setPlaceholderText(tr("Choose"))
        self.start = DayEdit(tr("At the first reading"))
        self.start.setToolTip(tip(tr("Ageing is counted from this date.")))
        self.start.changed.connect(self._set_start)
        self.banner = Banner()
        self.browser = SheetBrowser(self)
        self.series = self.browser.series
        self.series.chosen.connect(self._select_point)
        self.series.edited.connect(self.state.enter)
        self.browser.series_clicked.connect(self.series.go_to)
        self.tabs = QTabWidget(documentMode=True)
        hint = label(tr("Double-click a role or unit to correct it."), muted=True)
        self.tabs.addTab(holding(column(self.series, hint)), tr("Columns and roles"))
        self.tabs.addTab(self.browser.doubts, "")
        top = row(
            tr("Sheet"),
            self.browser.sheets,
            self.browser.layout_text,
            button(tr("Review the import…"), self.state.review_wanted.emit, tr("Say how a sheet is laid out.")),
            tr("Site"),
            self.kind,
            tr("Observation began"),
            self.start,
            grow=self.browser.layout_text,
        )
        body = split(self.browser.cells, self.tabs, share=0.5)
        self.setLayout(column(top, self.banner, body, grow=body))

    def refresh(self) -> None:
        project = self.state.project
        site = self.state.site
        if self.changed("site", site):
            if site.kind:
                self.kind.choose(site.kind)
            else:
                self.kind.choose_nothing()
            self.start.set_day(site.start)
            self.banner.say(*_warnings(site))
            self.later("series", lambda: series_table(site), self.series.show_series)
        if self.changed("sheets", project.sheets):
            self.browser.show_sheets(project.sheets)
            skipped = sum(entry.count for entry in project.skipped)
            title = tr("Skipped cells ({cells}) and notes ({notes})", cells=skipped, notes=len(project.notices))
            self.tabs.setTabText(1, title)
            self.later("doubts", lambda: doubts_of(project), self.browser.show_doubts)

    def _set_kind(self) -> None:
        self.state.edit(lambda site: edits.set_kind(site, self.kind.value))

    def _set_start(self) -> None:
        if not self.start.refused and self.start.day() != self.state.site.start:
            self.state.edit(lambda site: edits.set_start(site, self.start.day()))

    def _select_point(self, place: int) -> None:
        series = self.series.series[place]
        if series in self.state.site.points:
            self.state.select((series.id,))
