"""Steps that wait for a decision, the corrections in force, and the log."""

from crestline.analysis.keeping import Step, open_steps
from crestline.i18n import tr
from crestline.presentation.formats import precise, span
from crestline.presentation.table import Row, Table, columns
from crestline.project import edits
from crestline.site import Correction, Exclusion, Reset, Site
from crestline_gui.dialogs.corrections import ask_about_step
from crestline_gui.panels.base import Panel
from crestline_gui.widgets.basics import button, column, holding, label, row, split
from crestline_gui.widgets.table import TableView


def _corrections_table(site: Site, corrections: list[Correction | Exclusion | Reset]) -> Table:
    rows: list[Row] = []
    for correction in corrections:
        name = site.series[correction.series_id].label
        if isinstance(correction, Exclusion):
            rows.append((name, span(correction.start, correction.end), tr("Excluded"), correction.reason))
        elif isinstance(correction, Correction):
            rows.append((name, correction.time, f"{correction.raw:.10g} → {correction.value:.10g}", correction.reason))
        else:
            kind = tr("Reset of {offset}", offset=f"{correction.offset:+g}")
            rows.append((name, correction.time, kind, correction.reason))
    return Table("", columns(name=tr("Series"), time=tr("Date"), kind=tr("Correction"), reason=tr("Reason")), rows)


def _log_table(site: Site) -> Table:
    rows: list[Row] = [(entry.time, str(entry.text)) for entry in reversed(site.log)]
    return Table("", columns(time=tr("Date"), entry=tr("Entry")), rows)


def _steps_table(site: Site, steps: list[Step]) -> Table:
    rows: list[Row] = []
    for step in steps:
        point = site.series[step.point_id]
        rows.append((point.label, step.time, precise(step.size, least=2), point.unit))
    return Table("", columns(point=tr("Point"), time=tr("Date"), size=tr("Step"), unit=tr("Unit")), rows)


class CorrectionsPanel(Panel):
    def build(self) -> None:
        self.steps_table = TableView()
        self.in_force = TableView()
        self.log = TableView()
        self.steps: list[Step] = []
        self.corrections: list[Correction | Exclusion | Reset] = []
        self.decide = button(tr("Decide…"), self._decide)
        self.withdraw = button(tr("Withdraw"), self._withdraw)
        self.steps_table.chosen.connect(lambda place: self.state.select((self.steps[place].point_id,)))
        self.in_force.chosen.connect(self.refresh)
        steps = column(row(label(tr("Steps: movement or instrument?"), bold=True), None, self.decide), self.steps_table)
        in_force = column(row(label(tr("Corrections in force"), bold=True), None, self.withdraw), self.in_force)
        log = column(label(tr("Log"), bold=True), self.log)
        top = split(holding(steps), holding(in_force), share=0.4, across=True)
        self.setLayout(column(split(top, holding(log), share=0.55)))

    def refresh(self) -> None:
        site = self.state.site
        if self.changed("site", site):
            self._show_steps([])
            self.later("steps", lambda: open_steps(site) if site.kind and site.points else [], self._show_steps)
            self.corrections = [*site.corrections, *site.exclusions, *site.resets]
            self.in_force.show_table(_corrections_table(site, self.corrections))
            self.log.show_table(_log_table(site))
        self.withdraw.setEnabled(self.in_force.current is not None)

    def _show_steps(self, steps: list[Step]) -> None:
        site = self.state.site
        self.steps = [step for step in steps if step.point_id in site.series]
        self.steps_table.show_table(_steps_table(site, self.steps))
        self.decide.setEnabled(bool(self.steps))

    def _decide(self) -> None:
        ask_about_step(self, self.state, self.steps[self.steps_table.current or 0])

    def _withdraw(self) -> None:
        old = self.corrections[self.in_force.current or 0]
        if isinstance(old, Reset):
            self.state.edit(lambda site: edits.remove_reset(site, old))
        elif isinstance(old, Correction):
            self.state.edit(lambda site: edits.withdraw_correction(site, old))
        else:
            self.state.edit(lambda site: edits.restore(site, old.series_id, old.start, old.end))
