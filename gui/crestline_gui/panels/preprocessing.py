"""Raw against cleaned readings, as the settings change, and the engineer's own corrections."""

from datetime import datetime

import numpy as np
from PySide6.QtWidgets import QGroupBox

from crestline.analysis.keeping import Step, open_steps
from crestline.i18n import moment, tr
from crestline.presentation.chart import Chart
from crestline.presentation.fit_charts import cleaning_charts
from crestline.presentation.formats import amount, precise, span
from crestline.settings.recipe import Recipe
from crestline.site import Point, Site
from crestline.statistics.splits import training_size
from crestline_gui.dialogs import corrections
from crestline_gui.panels.base import Panel
from crestline_gui.plots.view import ChartView
from crestline_gui.widgets.basics import Banner, button, column, holding, label, row, scrolling
from crestline_gui.widgets.form import Form, fields_of


def _preview(site: Site, point: Point, recipe: Recipe) -> tuple[list[Chart], int, list[Step]]:
    from crestline.analysis.training import preview_cleaning

    found = preview_cleaning(site, point.id, recipe)
    charts = cleaning_charts(site, point, found, training_size(len(found.raw), recipe.train_fraction))
    return charts, int(found.flagged.sum()), open_steps(site, [point.id])


class PreprocessingPanel(Panel):
    def build(self) -> None:
        recipe = self.state.project.recipe
        self.form = Form(recipe, fields_of(recipe, "cleaning"))
        self.form.edited.connect(lambda recipe: self.state.set(recipe=recipe))
        self.chart, self.count, self.picked_text, self.step_text = (
            ChartView(),
            label(wrap=True),
            label(wrap=True),
            Banner(),
        )
        self.chart.clicked.connect(self._pick)
        self.picked: tuple[datetime, datetime] | None = None
        self.steps: list[Step] = []
        self.decide = button(tr("Decide…"), lambda: corrections.ask_about_step(self, self.state, self.steps[0]))
        self.decide.hide()
        note = label(
            tr("Cleaning changes only what models learn from. Scores always use the raw readings."),
            wrap=True,
            muted=True,
        )
        cleaning, own = QGroupBox(tr("Cleaning, in this order")), QGroupBox(tr("Your corrections"))
        cleaning.setLayout(column(self.form, self.count, note))
        self.exclude = button(tr("Exclude…"), lambda: corrections.ask_exclusion(self, self.state, self.picked))
        restore = button(
            tr("Restore…"), lambda: corrections.ask_exclusion(self, self.state, self.picked, restoring=True)
        )
        reset = button(tr("Reset…"), lambda: corrections.ask_reset(self, self.state, self.picked and self.picked[0]))
        reset.setToolTip(tr("Record an instrument reset"))
        own.setLayout(column(self.picked_text, row(self.exclude, restore, reset)))
        right = column(row(self.step_text, self.decide, grow=self.step_text), self.chart, grow=self.chart)
        self.setLayout(row(scrolling(holding(column(cleaning, own, None)), 290), right, grow=right))

    def refresh(self) -> None:
        site, point, recipe = self.state.site, self.state.point, self.state.project.recipe
        if self.changed("form", recipe):
            self.form.show_settings(recipe)
        if not self.changed("preview", site, point, recipe.cleaning, recipe.train_fraction):
            return
        if point is None:
            self.chart.show_chart([], tr("Select a point."))
        else:
            self.later("preview", lambda: _preview(site, point, recipe), lambda found: self._show(point, *found))

    def _show(self, point: Point, charts: list[Chart], flagged: int, steps: list[Step]) -> None:
        self.chart.show_chart(charts, tr("Every reading of this point is excluded."), not self.changed("zoom", point))
        self.count.setText(tr("Flagged as outliers: {n}", n=flagged))
        self.picked, self.steps = None, steps
        self.picked_text.setText(tr("Click a reading on the plot. Shift-click another to take a period."))
        self.decide.setVisible(bool(steps))
        self.step_text.say()
        for step in steps[:1]:
            size = amount(precise(step.size, 2), point.unit)
            self.step_text.say(
                tr(
                    "The readings step by {size} on {date}. Is it movement or the instrument?",
                    size=size,
                    date=moment(step.time),
                )
            )

    def _pick(self, time: np.datetime64, extend: bool) -> None:
        if (point := self.state.point) is None:
            return
        times = point.readings.times  # excluded readings can be picked too
        moments = [times[np.abs(times - time).argmin()].item(), *(self.picked if extend and self.picked else ())]
        self.picked = min(moments), max(moments)
        self.chart.mark(*np.array(self.picked, "datetime64[s]"))
        self.picked_text.setText(tr("Picked: {period}", period=span(*self.picked)))
