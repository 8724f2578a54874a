"""Progress, the live convergence curve, the best settings so far, and the project's runs."""

from crestline.evaluation.results import Run
from crestline.i18n import tr
from crestline.jobs import Progress, Search
from crestline.presentation.fit_charts import convergence_charts
from crestline.presentation.formats import listed, model_label
from crestline.presentation.table import Row, Table, columns
from crestline.settings.recipe import Lstm
from crestline_gui.commands.jobs import resume
from crestline_gui.dialogs.messages import confirm
from crestline_gui.panels.base import Panel
from crestline_gui.plots.view import ChartView
from crestline_gui.state import State
from crestline_gui.widgets.basics import button, column, holding, label, row, split
from crestline_gui.widgets.busy import Busy
from crestline_gui.widgets.table import TableView


def best_text(search: Search) -> str:
    settings = [f"{tr(Lstm.model_fields[name].title or name)} {value:g}" for name, value in search.best.items()]
    return tr("Best so far: {settings}. Candidates trained: {n}.", settings=listed(settings), n=search.trained)


class TrainingPanel(Panel):
    def __init__(self, state: State) -> None:
        super().__init__(state)
        self.searches: dict[str, dict[str, Search]] = {}  # by point label, then model
        self.following = ""
        state.training.progressed.connect(self._hear)
        state.training.busy_changed.connect(self._start_afresh)

    def _start_afresh(self) -> None:
        if self.state.training.busy:
            self.searches, self.following = {}, ""

    def _hear(self, progress: Progress) -> None:
        if progress.search:
            self.searches.setdefault(progress.point, {})[progress.model] = progress.search
            self.following = self.following or progress.point
        elif progress.point == self.following and not progress.model and list(self.searches)[-1:] != [progress.point]:
            self.following = list(self.searches)[-1] if self.searches else ""
        self.sync()

    def build(self) -> None:
        self.busy, self.chart, self.best, self.table = (
            Busy(self.state.training, wide=True),
            ChartView(),
            label(wrap=True),
            TableView(),
        )
        self.table.chosen.connect(lambda _: self.refresh())
        self.view = button(tr("Show results"), self._view)
        self.resume = button(
            tr("Resume"),
            lambda: resume(self.state, self._chosen()),
            tr("Train the points that are missing or out of date."),
        )
        self.delete = button(tr("Delete…"), self._delete)
        runs = column(row(label(tr("Runs"), bold=True), None, self.view, self.resume, self.delete), self.table)
        body = split(holding(column(self.chart, self.best, grow=self.chart)), holding(runs), 0.66)
        self.setLayout(column(self.busy, body, grow=body))

    def _chosen(self) -> Run:
        return self.state.project.runs[::-1][self.table.current or 0]

    def _view(self) -> None:
        run = self._chosen()
        if not any(result.point_id in self.state.selected[:1] for result in run.results):
            self.state.select(tuple(r.point_id for r in run.results if r.point_id in self.state.site.series)[:1])
        self.state.show_run(run.id)
        self.state.wanted.emit("results")

    def _delete(self) -> None:
        run = self._chosen()
        if confirm(self, tr("Delete this run and its results? This cannot be undone."), tr("Delete")):
            self.state.set(runs=tuple(other for other in self.state.project.runs if other is not run))

    def refresh(self) -> None:
        runs, busy = self.state.project.runs, self.state.training.busy
        self.busy.setVisible(busy)
        if self.changed("runs", runs):
            rows: list[Row] = [
                (
                    r.created,
                    f"{len(r.results)} / {len(r.point_ids)}",
                    r.recipe.seed,
                    listed([model_label(m) for m in r.recipe.models]),
                )
                for r in runs[::-1]
            ]
            self.table.show_table(
                Table("", columns(time=tr("Started"), points=tr("Points"), seed=tr("Seed"), models=tr("Models")), rows)
            )
        for control in (self.view, self.resume, self.delete):
            control.setEnabled(bool(runs) and (control is self.view or not busy))
        name, searches = self.following, dict(self.searches.get(self.following, {}))
        if not busy and (shown := self.state.shown_result()):
            name, searches = shown[1].label, {key: m.search for key, m in shown[1].models.items() if m.search}
        if self.changed("chart", name, searches, busy):
            unit = next((point.unit for point in self.state.site.points if point.label == name), "")
            idle = tr("The convergence of SSA-LSTM, MPSO-BP and PSO-BP is drawn here as they search.")
            self.chart.show_chart(convergence_charts(name, unit, searches), idle)
            self.best.setText(best_text(searches["ssa-lstm"]) if "ssa-lstm" in searches else "")
