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

    cleaned = preview_cleaning(site, point.id, recipe)
    charts = cleaning_charts(site, point, cleaned, training_size(len(cleaned.raw), recipe.train_fraction))
    return charts, int(cleaned.flagged.sum()), open_steps(site, [point.id])


def _step_question(point: Point, step: Step) -> str:
    return tr(
        "The readings step by {size} on {date}. Is it movement or the instrument?",
        size=amount(precise(step.size, least=2), point.unit),
        date=moment(step.time),
    )


class PreprocessingPanel(Panel):
    def build(self) -> None:
        recipe = self.state.project.recipe
        self.form = Form(recipe, fields_of(recipe, "cleaning"))
        self.form.edited.connect(lambda recipe: self.state.set(recipe=recipe))
        self.chart = ChartView()
        self.count = label(wrap=True)
        self.picked_text = label(wrap=True)
        self.step_text = Banner()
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
        cleaning = QGroupBox(tr("Cleaning, in this order"))
        own = QGroupBox(tr("Your corrections"))
        cleaning.setLayout(column(self.form, self.count, note))
        self.exclude = button(tr("Exclude…"), lambda: corrections.ask_exclusion(self, self.state, self.picked))
        restore = button(
            tr("Restore…"), lambda: corrections.ask_exclusion(self, self.state, self.picked, restoring=True)
        )
        reset = button(tr("Reset…"), self._ask_reset)
        reset.setToolTip(tr("Record an instrument reset"))
        own.setLayout(column(self.picked_text, row(self.exclude, restore, reset)))
        right = column(row(self.step_text, self.decide, grow=self.step_text), self.chart, grow=self.chart)
        self.setLayout(row(scrolling(holding(column(cleaning, own, None)), width=290), right, grow=right))

    def refresh(self) -> None:
        site = self.state.site
        point = self.state.point
        recipe = self.state.project.recipe
        if self.changed("form", recipe):
            self.form.show_settings(recipe)
        if not self.changed("preview", site, point, recipe.cleaning, recipe.train_fraction):
            return
        if point is None:
            self.chart.show_chart([], tr("Select a point."))
        else:
            self.later("preview", lambda: _preview(site, point, recipe), lambda preview: self._show(point, *preview))

    def _ask_reset(self) -> None:
        start = min(self.picked) if self.picked else None
        corrections.ask_reset(self, self.state, start)

    def _show(self, point: Point, charts: list[Chart], flagged: int, steps: list[Step]) -> None:
        same_point = not self.changed("zoom", point)
        self.chart.show_chart(charts, tr("Every reading of this point is excluded."), keep_zoom=same_point)
        self.count.setText(tr("Flagged as outliers: {n}", n=flagged))
        self.picked = None
        self.picked_text.setText(tr("Click a reading on the plot. Shift-click another to take a period."))
        self.steps = steps
        self.decide.setVisible(bool(steps))
        self.step_text.say(_step_question(point, steps[0]) if steps else "")

    def _pick(self, time: np.datetime64, extend: bool) -> None:
        point = self.state.point
        if point is None:
            return
        times = point.readings.times  # excluded readings can be picked too
        moments = [times[np.abs(times - time).argmin()].item()]
        if extend and self.picked:
            moments.extend(self.picked)
        self.picked = min(moments), max(moments)
        self.chart.mark(*np.array(self.picked, "datetime64[s]"))
        self.picked_text.setText(tr("Picked: {period}", period=span(*self.picked)))
