"""One point's fits, residuals, components and scores."""

from collections.abc import Callable
from dataclasses import replace

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QTabBar

from crestline.evaluation.results import MODE_LABELS, MODE_TIPS, Mode, PointResult, Run
from crestline.i18n import moment, tr
from crestline.presentation import fit_charts, run_tables
from crestline.presentation.chart import Chart
from crestline.presentation.formats import model_label
from crestline.presentation.table import Table
from crestline.site import Point, Site
from crestline_gui.commands.jobs import resume
from crestline_gui.panels.base import Panel
from crestline_gui.plots.view import ChartView
from crestline_gui.widgets.basics import Banner, Choice, button, column, holding, label, row, split, tip
from crestline_gui.widgets.table import TableView


def _is_stale(site: Site, run: Run, result: PointResult) -> bool:
    from crestline.analysis.training import out_of_date

    return bool(out_of_date(site, replace(run, point_ids=(result.point_id,), results=(result,))))


class ResultsPanel(Panel):
    def build(self) -> None:
        self.runs = Choice(chosen=lambda: self.state.show_run(self.runs.value))
        self.mode, self.model = Choice(chosen=self.refresh), Choice(chosen=self.refresh)
        self.views = QTabBar(drawBase=False, expanding=False)
        for text in (tr("Fit"), tr("All models"), tr("Residuals"), tr("Components"), tr("Response")):
            self.views.addTab(text)
        self.views.currentChanged.connect(self.refresh)
        scores = [("test", tr("Scores on the test part")), ("train", tr("Scores on the training part"))]
        others = [("networks", tr("Network settings")), ("parts", tr("Shares and drift")), ("hst", tr("HST equation"))]
        whole = [("all", tr("Scores of every point")), ("verdicts", tr("Verdicts of every point"))]
        self.tables = Choice([*scores, *others, *whole], self.refresh)
        self.verdict, self.banner, self.notes = label(wrap=True, bold=True), Banner(), label(wrap=True, muted=True)
        self.notes.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.stale, self.again = Banner(), button(tr("Train again"), self._again)
        self.chart, self.table, self.nothing = ChartView(), TableView(), label(wrap=True, muted=True)
        self.nothing.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.table.chosen.connect(self._row_chosen)
        below = column(
            row(self.tables, self.notes, button(tr("Copy table"), self.table.copy_all), grow=self.notes), self.table
        )
        top = row(self.views, None, tr("Mode"), self.mode, tr("Model"), self.model, tr("Run"), self.runs)
        plots = split(self.chart, holding(below), 0.66)
        self.body = holding(
            column(self.verdict, row(self.stale, self.again, grow=self.stale), self.banner, top, plots, grow=plots)
        )
        self.setLayout(column(self.body, self.nothing))

    def refresh(self) -> None:
        shown, site, point = self.state.shown_result(), self.state.site, self.state.point
        self.body.setVisible(bool(shown and shown[1].models))
        self.nothing.setVisible(not (shown and shown[1].models))
        self.nothing.setText(str(shown[1].verdict) if shown else tr("This point is not trained yet. Press Train (F5)."))
        if not (shown and point and shown[1].models):
            return
        run, result = shown
        if self.changed("runs", runs := [(r.id, moment(r.created)) for r, _ in self.state.runs_of_point()], run.id):
            self.runs.offer(runs, run.id)
        if self.changed("stale", site, result):
            self._show_stale(False)
            self.later("stale", lambda: _is_stale(site, run, result), self._show_stale)
        if self.changed("result", result):
            self.verdict.setText(f"{result.label}: {result.verdict}")
            self.banner.say(*result.notes)
            modes = run_tables.modes_of(result)
            self.mode.offer(
                [(mode, tr(MODE_LABELS[mode])) for mode in modes], modes[0] if self.changed("modes", modes) else None
            )
            for view in (3, 4):
                self.views.setTabVisible(view, result.explanation is not None)
        mode, view = Mode(self.mode.value), self.views.currentIndex()
        if self.changed("mode", result, mode):
            self.mode.setToolTip(tip(tr(MODE_TIPS[mode])))
            names = [name for name, model in result.models.items() if mode in model.curves]
            self.model.offer(
                [(n, model_label(n)) for n in names],
                run_tables.trusted(result, mode) if self.changed("run", run.id) else None,
            )
        model, kind = self.model.value, self.tables.value
        self.model.setEnabled(view in (0, 2))
        if self.changed("chart", result, mode, model, view):
            same = not self.changed("zoom", result, view == 0) and view == 0
            self.chart.show_chart(
                _charts(site, point, result, mode, model)[view](), tr("This is not available for this point."), same
            )
        if self.changed("table", run, result, mode, kind):
            self.later("table", lambda: _table(kind, run, result, mode), self._show_table)
        self._show_notes(result, mode, model)

    def _show_stale(self, stale: bool) -> None:
        self.stale.say(stale and tr("Out of date: the readings, loads or corrections have changed since this run."))
        self.again.setVisible(stale)

    def _again(self) -> None:
        if (shown := self.state.shown_result()) and not self.state.training.busy:
            resume(self.state, shown[0])

    def _show_table(self, table: Table) -> None:
        self.table.show_table(table.compact())
        self.table.setToolTip(tip(" ".join(table.notes)))
        self.refresh()

    def _show_notes(self, result: PointResult, mode: Mode, model: str) -> None:
        found, texts = result.models[model], list(self.table.source.table.notes[1:2] or self.table.source.table.notes)
        if self.tables.value == "hst" and result.explanation and (equation := result.explanation.equation):
            texts = [run_tables.equation_text(equation), run_tables.equation_legend(equation)]
        elif self.tables.value == "test" and found.curves[mode].weights:
            texts.insert(0, tr("Blend: {weights}.", weights=run_tables.blend_text(found.curves[mode].weights)))
        elif self.tables.value == "test" and found.network_share is not None:
            texts.insert(
                0, tr("Validation kept {share} % of this network's output.", share=round(100 * found.network_share))
            )
        self.notes.setText(" ".join(texts))

    def _row_chosen(self, place: int) -> None:
        table = self.table.source.table
        cells = dict(zip((head.key for head in table.columns), table.rows[place], strict=True))
        self.model.setCurrentText(str(cells.get("model", "")))
        self.state.select(tuple(point.id for point in self.state.site.points if point.label == cells["point"]))


def _charts(site: Site, point: Point, result: PointResult, mode: Mode, model: str) -> list[Callable[[], list[Chart]]]:
    """In the order of the tabs."""
    return [
        lambda: fit_charts.fit_charts(point, result, mode, model),
        lambda: fit_charts.comparison_charts(point, result),
        lambda: fit_charts.residual_charts(result, mode, model),
        lambda: fit_charts.component_charts(site, result),
        lambda: fit_charts.component_charts(site, result)[1:],
    ]


def _table(kind: str, run: Run, result: PointResult, mode: Mode) -> Table:
    if kind in ("test", "train", "all"):
        return run_tables.metric_table(run.results if kind == "all" else [result], mode, kind == "train")
    if kind == "verdicts":
        return run_tables.verdict_table(run.results)
    return {"networks": run_tables.search_table, "parts": run_tables.component_table, "hst": run_tables.equation_table}[
        kind
    ]([result])
