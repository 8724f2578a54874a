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


def _runs_table(runs: tuple[Run, ...]) -> Table:
    rows: list[Row] = []
    for run in reversed(runs):
        models = listed([model_label(name) for name in run.recipe.models])
        finished = sum(not result.is_provisional for result in run.results)
        rows.append((run.created, f"{finished} / {len(run.point_ids)}", run.recipe.seed, models))
    return Table("", columns(time=tr("Started"), points=tr("Points"), seed=tr("Seed"), models=tr("Models")), rows)


class TrainingPanel(Panel):
    def __init__(self, state: State) -> None:
        super().__init__(state)
        self.searches: dict[str, dict[str, Search]] = {}  # by point label, then model
        self.following = ""
        state.training.progressed.connect(self._hear)
        state.training.busy_changed.connect(self._start_afresh)

    def _start_afresh(self) -> None:
        if self.state.training.busy:
            self.searches = {}
            self.following = ""

    def _hear(self, progress: Progress) -> None:
        if progress.search:
            self.searches.setdefault(progress.point, {})[progress.model] = progress.search  # the site's has no point
            self.following = self.following or progress.point
        elif (
            progress.point and progress.point == self.following and not progress.model
        ):  # on to the point whose search began last
            self.following = next(reversed(self.searches), "")
        self.sync()

    def build(self) -> None:
        self.busy = Busy(self.state.training, wide=True)
        self.chart = ChartView()
        self.best = label(wrap=True)
        self.table = TableView()
        self.table.chosen.connect(lambda _: self.refresh())
        self.view = button(tr("Show results"), self._view)
        self.resume = button(
            tr("Resume"),
            lambda: resume(self.state, self._chosen()),
            tr("Train the points that are missing or out of date."),
        )
        self.delete = button(tr("Delete…"), self._delete)
        runs = column(row(label(tr("Runs"), bold=True), None, self.view, self.resume, self.delete), self.table)
        body = split(holding(column(self.chart, self.best, grow=self.chart)), holding(runs), share=0.66)
        self.setLayout(column(self.busy, body, grow=body))

    def _chosen(self) -> Run:
        latest_first = self.state.project.runs[::-1]
        return latest_first[self.table.current or 0]

    def _view(self) -> None:
        run = self._chosen()
        trained = [result.point_id for result in run.results if result.point_id in self.state.site.series]
        if trained and not any(map(self.state.is_on_show, trained)):
            self.state.select((trained[0],))
        self.state.show_run(run.id)
        self.state.wanted.emit("results")

    def _delete(self) -> None:
        run = self._chosen()
        if confirm(self, tr("Delete this run and its results? This cannot be undone."), tr("Delete")):
            self.state.set(runs=tuple(other for other in self.state.project.runs if other is not run))

    def refresh(self) -> None:
        runs = self.state.project.runs
        busy = self.state.training.busy
        self.busy.setVisible(busy)
        if self.changed("runs", runs):
            self.table.show_table(_runs_table(runs))
        self.view.setEnabled(bool(runs))
        for control in (self.resume, self.delete):
            control.setEnabled(bool(runs) and not busy)
        name = self.following
        searches = dict(self.searches.get(name, {}))
        shown = self.state.shown_result()
        if shown and not busy:
            _, result = shown
            name = result.label
            searches = {key: model.search for key, model in result.models.items() if model.search}
        if self.changed("chart", name, searches, busy):
            unit = next((point.unit for point in self.state.site.points if point.label == name), "")
            idle = tr("The convergence of SSA-LSTM, MPSO-BP and PSO-BP is drawn here as they search.")
            self.chart.show_chart(convergence_charts(name, unit, searches), idle)
            self.best.setText(best_text(searches["ssa-lstm"]) if "ssa-lstm" in searches else "")
