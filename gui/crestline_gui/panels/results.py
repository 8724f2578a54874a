"""One point's fits, residuals, components and scores."""

from dataclasses import replace
from enum import IntEnum

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QTabBar

from crestline.evaluation.results import MODE_LABELS, MODE_TIPS, Mode, PointResult, Run
from crestline.i18n import moment, tr
from crestline.presentation import fit_charts, paper_charts, run_tables
from crestline.presentation.chart import Chart
from crestline.presentation.formats import result_label
from crestline.presentation.table import Table
from crestline.site import Point, Site
from crestline_gui.commands.jobs import resume
from crestline_gui.panels.base import Panel
from crestline_gui.plots.view import ChartView
from crestline_gui.widgets.basics import Banner, Choice, button, column, holding, label, row, split, tip
from crestline_gui.widgets.table import TableView


class View(IntEnum):
    """In the order of the tabs."""

    FIT = 0
    ALL_MODELS = 1
    RESIDUALS = 2
    COMPONENTS = 3
    RESPONSE = 4
    NETWORKS = 5
    CONVERGENCE = 6


def _is_stale(site: Site, run: Run, result: PointResult) -> bool:
    from crestline.analysis.training import out_of_date

    return bool(out_of_date(site, replace(run, point_ids=(result.point_id,), results=(result,))))


class ResultsPanel(Panel):
    def build(self) -> None:
        self.runs = Choice(chosen=lambda: self.state.show_run(self.runs.value))
        self.mode = Choice(chosen=self.refresh)
        self.model = Choice(chosen=self.refresh)
        self.views = QTabBar(drawBase=False, expanding=False)
        for text in (
            tr("Fit"),
            tr("All models"),
            tr("Residuals"),
            tr("Components"),
            tr("Response"),
            tr("Networks"),
            tr("Convergence"),
        ):
            self.views.addTab(text)
        self.views.currentChanged.connect(self.refresh)
        kinds = {
            "test": tr("Scores on the test part"),
            "train": tr("Scores on the training part"),
            "networks": tr("Network settings"),
            "parts": tr("Shares and drift"),
            "hst": tr("HST equation"),
            "all": tr("Scores of every point"),
            "verdicts": tr("Verdicts of every point"),
        }
        self.tables = Choice(kinds.items(), self.refresh)
        self.verdict = label(wrap=True, bold=True)
        self.banner = Banner()
        self.notes = label(wrap=True, muted=True)
        self.notes.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.stale = Banner()
        self.again = button(tr("Train again"), self._again)
        self.chart = ChartView()
        self.table = TableView()
        self.nothing = label(wrap=True, muted=True)
        self.nothing.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.table.chosen.connect(self._row_chosen)
        below = column(
            row(self.tables, self.notes, button(tr("Copy table"), self.table.copy_all), grow=self.notes), self.table
        )
        top = row(self.views, None, tr("Mode"), self.mode, tr("Model"), self.model, tr("Run"), self.runs)
        plots = split(self.chart, holding(below), share=0.66)
        self.body = holding(
            column(self.verdict, row(self.stale, self.again, grow=self.stale), self.banner, top, plots, grow=plots)
        )
        self.setLayout(column(self.body, self.nothing))

    def refresh(self) -> None:
        shown = self.state.shown_result()
        point = self.state.point
        if shown is None or point is None:
            self._show_nothing(tr("This point is not trained yet. Press Train (F5)."))
            return
        run, result = shown
        if not result.models:
            self._show_nothing(str(result.verdict))
            return
        self.body.show()
        self.nothing.hide()
        site = self.state.site
        runs = [(other.id, moment(other.created)) for other, _ in self.state.runs_of_point()]
        if self.changed("runs", runs, run.id):
            self.runs.offer(runs, preferred=run.id)
        if self.changed("stale", site, result):
            self._show_stale(False)
            self.later("stale", lambda: _is_stale(site, run, result), self._show_stale)
        if self.changed("result", result):
            self._show_result(result)
        mode = Mode(self.mode.value)
        if self.changed("mode", result, mode):
            self._offer_models(run, result, mode)
        model = self.model.value
        self._show_chart(point, result, mode, model)
        kind = self.tables.value
        if self.changed("table", run, result, mode, kind):
            self.later("table", lambda: _table(kind, run, result, mode), self._show_table)
        self._show_notes(result, mode, model)

    def _show_nothing(self, reason: str) -> None:
        self.body.hide()
        self.nothing.show()
        self.nothing.setText(reason)

    def _show_result(self, result: PointResult) -> None:
        self.verdict.setText(f"{result.label}: {result.verdict}")
        self.banner.say(*result.notes)
        modes = run_tables.modes_of(result)
        preferred = modes[0] if self.changed("modes", modes) else None
        self.mode.offer([(mode, tr(MODE_LABELS[mode])) for mode in modes], preferred)
        for view in (View.COMPONENTS, View.RESPONSE):
            self.views.setTabVisible(view, result.explanation is not None)
        for view in (View.NETWORKS, View.CONVERGENCE):
            self.views.setTabVisible(view, paper_charts.is_comparison(result))

    def _offer_models(self, run: Run, result: PointResult, mode: Mode) -> None:
        """Another run opens on its trusted model. Within a run, the user's choice stays."""
        self.mode.setToolTip(tip(tr(MODE_TIPS[mode])))
        options = [(name, result_label(model)) for name, model in result.models.items() if mode in model.curves]
        preferred = run_tables.trusted(result, mode) if self.changed("run", run.id) else None
        self.model.offer(options, preferred)

    def _show_chart(self, point: Point, result: PointResult, mode: Mode, model: str) -> None:
        view = View(self.views.currentIndex())
        self.model.setEnabled(view in (View.FIT, View.RESIDUALS))
        if self.changed("chart", result, mode, model, view):
            is_fit = view == View.FIT
            moved_on = self.changed("zoom", result, is_fit)
            charts = _charts(view, self.state.site, point, result, mode, model)
            nothing = tr("This is not available for this point.")
            self.chart.show_chart(charts, nothing, keep_zoom=is_fit and not moved_on)

    def _show_stale(self, stale: bool) -> None:
        text = tr("Out of date: the readings, loads or corrections have changed since this run.")
        self.stale.say(text if stale else "")
        self.again.setVisible(stale)

    def _again(self) -> None:
        run = self.state.shown_run()
        if run and not self.state.training.busy:
            resume(self.state, run)

    def _show_table(self, table: Table) -> None:
        self.table.show_table(table.compact())
        self.table.setToolTip(tip(" ".join(table.notes)))
        self.refresh()

    def _show_notes(self, result: PointResult, mode: Mode, model: str) -> None:
        kind = self.tables.value
        fitted = result.models[model]
        notes = self.table.source.table.notes
        texts = [notes[1]] if len(notes) > 1 else list(notes)  # there is room for one; the tooltip has them all
        equation = result.explanation.equation if result.explanation else None
        if kind == "hst" and equation:
            texts = [run_tables.equation_text(equation), run_tables.equation_legend(equation)]
        elif kind == "test" and (weights := fitted.curves[mode].weights):
            texts.insert(0, tr("Blend: {weights}.", weights=run_tables.blend_text(weights)))
        elif kind == "test" and fitted.network_share is not None:
            percent = round(100 * fitted.network_share)
            texts.insert(
                0, tr("Made by version 0.1: the structural model, plus {share} % of a network's output.", share=percent)
            )
        self.notes.setText(" ".join(texts))

    def _row_chosen(self, place: int) -> None:
        table = self.table.source.table
        cells = dict(zip((head.key for head in table.columns), table.rows[place], strict=True))
        self.model.setCurrentText(str(cells.get("model", "")))
        self.state.select(tuple(point.id for point in self.state.site.points if point.label == cells["point"]))


def _charts(view: View, site: Site, point: Point, result: PointResult, mode: Mode, model: str) -> list[Chart]:
    match view:
        case View.FIT:
            return fit_charts.fit_charts(point, result, mode, model)
        case View.ALL_MODELS:
            return fit_charts.comparison_charts(point, result)
        case View.RESIDUALS:
            return fit_charts.residual_charts(result, mode, model)
        case View.COMPONENTS:
            return fit_charts.component_charts(site, result)
        case View.RESPONSE:
            return fit_charts.component_charts(site, result)[1:]  # it follows the chart of the components
        case View.NETWORKS:
            return paper_charts.network_charts(point, result)
        case View.CONVERGENCE:
            return paper_charts.training_charts(result)


def _table(kind: str, run: Run, result: PointResult, mode: Mode) -> Table:
    match kind:
        case "networks":
            return run_tables.search_table([result])
        case "parts":
            return run_tables.component_table([result])
        case "hst":
            return run_tables.equation_table([result])
        case "verdicts":
            return run_tables.verdict_table(run.results)
        case _:
            results = run.results if kind == "all" else [result]
            return run_tables.metric_table(results, mode, kind == "train")
