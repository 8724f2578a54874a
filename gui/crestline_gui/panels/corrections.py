"""Steps that wait for a decision, the exclusions and resets in force, and the log."""

from crestline.analysis.keeping import Step, open_steps
from crestline.i18n import tr
from crestline.presentation.formats import precise, span
from crestline.presentation.table import Row, Table, columns
from crestline.project import edits
from crestline.site import Exclusion, Reset
from crestline_gui.dialogs.corrections import ask_about_step
from crestline_gui.panels.base import Panel
from crestline_gui.widgets.basics import button, column, holding, label, row, split
from crestline_gui.widgets.table import TableView


class CorrectionsPanel(Panel):
    def build(self) -> None:
        self.steps_table, self.in_force, self.log = TableView(), TableView(), TableView()
        self.steps: list[Step] = []
        self.corrections: list[Exclusion | Reset] = []
        self.decide = button(
            tr("Decide…"), lambda: ask_about_step(self, self.state, self.steps[self.steps_table.current or 0])
        )
        self.withdraw = button(tr("Withdraw"), self._withdraw)
        self.steps_table.chosen.connect(lambda place: self.state.select((self.steps[place].point_id,)))
        self.in_force.chosen.connect(self.refresh)
        steps = column(row(label(tr("Steps: movement or instrument?"), bold=True), None, self.decide), self.steps_table)
        in_force = column(row(label(tr("Exclusions and resets"), bold=True), None, self.withdraw), self.in_force)
        log = column(label(tr("Log"), bold=True), self.log)
        self.setLayout(column(split(split(holding(steps), holding(in_force), 0.4, across=True), holding(log), 0.55)))

    def refresh(self) -> None:
        site = self.state.site
        if self.changed("site", site):
            self._show_steps([])
            self.later("steps", lambda: open_steps(site) if site.kind and site.points else [], self._show_steps)
            self.corrections = [*site.exclusions, *site.resets]
            rows: list[Row] = [
                (site.series[c.series_id].label, span(c.start, c.end), tr("Excluded"), c.reason)
                if isinstance(c, Exclusion)
                else (
                    site.series[c.series_id].label,
                    c.time,
                    tr("Reset of {offset}", offset=f"{c.offset:+g}"),
                    c.reason,
                )
                for c in self.corrections
            ]
            self.in_force.show_table(
                Table("", columns(name=tr("Series"), time=tr("Date"), kind=tr("Correction"), reason=tr("Reason")), rows)
            )
            self.log.show_table(
                Table("", columns(time=tr("Date"), entry=tr("Entry")), [(e.time, str(e.text)) for e in site.log[::-1]])
            )
        self.withdraw.setEnabled(self.in_force.current is not None)

    def _show_steps(self, steps: list[Step]) -> None:
        series = self.state.site.series
        self.steps = [step for step in steps if step.point_id in series]
        rows: list[Row] = [
            (series[s.point_id].label, s.time, precise(s.size, 2), series[s.point_id].unit) for s in self.steps
        ]
        self.steps_table.show_table(
            Table("", columns(point=tr("Point"), time=tr("Date"), size=tr("Step"), unit=tr("Unit")), rows)
        )
        self.decide.setEnabled(bool(self.steps))

    def _withdraw(self) -> None:
        old = self.corrections[self.in_force.current or 0]
        if isinstance(old, Reset):
            self.state.edit(lambda site: edits.remove_reset(site, old))
        else:
            self.state.edit(lambda site: edits.restore(site, old.series_id, old.start, old.end))
