"""The stages of the works: those done, and the next one that is planned."""

from dataclasses import replace
from datetime import date

from PySide6.QtWidgets import QLineEdit

from crestline.i18n import tr
from crestline.presentation.register import stage_table
from crestline.project import edits
from crestline.site import Site, Stage
from crestline.statistics.works import zones_of
from crestline.typed import typed_number
from crestline_gui.panels.base import Panel
from crestline_gui.widgets.basics import Choice, button, check_box, column, label, row
from crestline_gui.widgets.dates import DayEdit
from crestline_gui.widgets.table import TableView

DEPTH_WIDTH = 110  # pixels


class StagesPanel(Panel):
    def build(self) -> None:
        self.day = DayEdit()
        self.day.set_day(date.today())
        self.zone = Choice()
        self.dug = QLineEdit(placeholderText=tr("Dug to (m)"))
        self.dug.setFixedWidth(DEPTH_WIDTH)
        self.note = QLineEdit(placeholderText=tr("Struts and notes"))
        self.planned = check_box(tr("Planned"))
        self.table = TableView()
        self.table.chosen.connect(self.refresh)
        self.confirm = button(tr("Done as planned"), self._confirm)
        self.remove = button(
            tr("Remove"), lambda: self.state.edit(lambda site: edits.remove_stage(site, self._chosen()))
        )
        add = button(tr("Add"), self._add, main=True)
        hint = tr(
            "Stages are marked on the plots. Enter the next one as planned, and forecasts allow for it. "
            "Columns headed 开挖深度 or 工况 are read from the workbook."
        )
        entry = row(self.day, self.zone, self.dug, self.note, self.planned, add, grow=self.note)
        foot = row(about := label(hint, muted=True, wrap=True), self.confirm, self.remove, grow=about)
        self.setLayout(column(entry, self.table, foot))

    def refresh(self) -> None:
        site = self.state.site
        if self.changed("zones", site.points):
            zones = dict.fromkeys(zone for point in site.points for zone in zones_of(point) if zone)
            self.zone.offer([("", tr("The whole site")), *((zone, zone) for zone in zones)])
        if self.changed("stages", site.stages):
            self.table.show_table(stage_table(site.stages))
        is_chosen = self.table.current is not None
        self.remove.setEnabled(is_chosen)
        self.confirm.setEnabled(is_chosen and self._chosen().is_planned)

    def _chosen(self) -> Stage:
        return self.state.site.stages[self.table.current or 0]

    def _added(self, site: Site) -> Site:
        depth = typed_number(self.dug.text()) if self.dug.text().strip() else None
        stage = Stage(
            self.day.moment().date(), depth, self.note.text().strip(), self.zone.value, self.planned.isChecked()
        )
        return edits.add_stage(site, stage)

    def _add(self) -> None:
        if self.state.edit(self._added):
            self.dug.clear()
            self.note.clear()

    def _confirm(self) -> None:
        self.state.edit(lambda site: edits.add_stage(site, replace(self._chosen(), is_planned=False)))
