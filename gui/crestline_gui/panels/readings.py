"""The selected points and any loads, overlaid beside their table, in which a wrong value is put right."""

from datetime import date
from functools import partial

import numpy as np
from PySide6.QtWidgets import QMenu, QPushButton

from crestline.i18n import tr
from crestline.presentation.readings import MOST_OVERLAID, overlay_charts, reading_time, readings_table
from crestline.presentation.table import Table
from crestline.site import Load, Point, Role
from crestline_gui.dialogs.corrections import ask_correction
from crestline_gui.panels.base import Panel
from crestline_gui.plots.view import ChartView
from crestline_gui.widgets.basics import check_box, column, holding, label, row, split
from crestline_gui.widgets.dates import DayEdit
from crestline_gui.widgets.table import TableView, Typed


class ReadingsPanel(Panel):
    def build(self) -> None:
        self.start = DayEdit(tr("First reading"))
        self.end = DayEdit(tr("Latest reading"))
        for edit in (self.start, self.end):
            edit.changed.connect(self.refresh)
        self.loads = QPushButton(tr("Loads shown"))
        self.loads.setMenu(QMenu(self.loads))
        self.ticked: dict[str, bool] = {}  # by load id, where the user has chosen
        self.hint = label(muted=True, wrap=True)
        self.notes = label(muted=True, wrap=True)
        self.chart = ChartView()
        self.chart.clicked.connect(self._reveal)
        self.table = TableView(by_rows=False)
        self.table.source.editable = self._is_correctable
        self.table.source.edit = self._correct
        self.loads_alone = check_box(tr("Table of the loads alone"))
        self.loads_alone.toggled.connect(self.refresh)
        top = row(tr("From"), self.start, tr("to"), self.end, self.loads, self.loads_alone, self.hint, grow=self.hint)
        body = split(self.chart, holding(column(self.table, self.notes)), share=0.62, across=True)
        self.setLayout(column(top, body, grow=body))

    def _is_shown(self, load: Load) -> bool:
        return self.ticked.get(load.id, load in self.state.site.loads_of(Role.LEVEL)[:1])

    def _tick(self, load_id: str, is_ticked: bool) -> None:
        self.ticked[load_id] = is_ticked
        self.refresh()

    def _offer_loads(self) -> None:
        loads = self.state.site.loads
        self.loads.setVisible(bool(loads))
        self.loads_alone.setVisible(bool(loads))
        self.loads.menu().clear()
        for load in loads:
            action = self.loads.menu().addAction(load.label.replace("&", "&&"))
            action.setCheckable(True)
            action.setChecked(self._is_shown(load))
            action.toggled.connect(partial(self._tick, load.id))

    def refresh(self) -> None:
        site = self.state.site
        selected = self.state.selected
        if self.changed("loads", site.loads):
            self._offer_loads()
        series: list[Point | Load] = [site.series[key] for key in selected[:MOST_OVERLAID]]
        series += [load for load in site.loads if self._is_shown(load)]
        period = self.start.day(), self.end.day()
        tabled = [one for one in series if isinstance(one, Load) or not self.loads_alone.isChecked()]
        if self.changed("table", site, tabled, period):
            self.later("table", lambda: readings_table(site, tabled, *period), self._show_table)
        if not self.changed("readings", site, series, period):
            return
        if len(selected) > MOST_OVERLAID:
            self.hint.setText(tr("The first {n} of the selected points are shown.", n=MOST_OVERLAID))
        else:
            self.hint.setText(tr("Ctrl-click points in the list to overlay them."))
        same_view = not self.changed("zoom", [one.id for one in series], period)
        nothing = tr("There are no readings in this period.")
        self.chart.show_chart(overlay_charts(site, series, *period), nothing, keep_zoom=same_view)

    def _show_table(self, table: Table) -> None:
        self.table.show_table(table)
        help_text = tr("Type over a wrong value to correct it. * is corrected, and (…) is excluded.")
        self.notes.setText(" ".join([help_text, *table.notes]))

    def _dates(self) -> list[date]:
        return [when for when, *_ in self.table.source.table.rows if isinstance(when, date)]

    def _reveal(self, time: np.datetime64) -> None:
        if dates := self._dates():  # the latest first
            self.table.go_to(int((np.array(dates, "datetime64[s]") <= time).argmax()))

    def _is_correctable(self, place: int, key: str) -> bool:
        series = self.state.site.series.get(key) if self.state.opened else None
        table = self.table.source.table
        has_reading = table.rows[place][[head.key for head in table.columns].index(key)] is not None
        return series is not None and series.formula is None and has_reading

    def _correct(self, typed: list[Typed]) -> None:
        dates = self._dates()
        series = self.state.site.series
        cells = [(one.key, reading_time(series[one.key], dates[one.row]), one.text) for one in typed]
        ask_correction(self, self.state, cells)
