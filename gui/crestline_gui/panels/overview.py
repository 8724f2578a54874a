"""Every point's status, worst first, with the reasons and the alarm history."""

from datetime import date

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel, QTabWidget

from crestline.i18n import moment, tr
from crestline.monitoring.results import STATUS_LABELS, Assessment, Handling, Overview, Status
from crestline.presentation import site_charts, site_tables
from crestline.presentation.formats import amount, precise
from crestline.presentation.palette import STATUS_COLOURS
from crestline.presentation.scope import Scope
from crestline.presentation.table import Table
from crestline.presentation.unchecked import unchecked_notice
from crestline.settings.report import ReportOptions
from crestline_gui.appearance import colour
from crestline_gui.commands.jobs import check
from crestline_gui.dialogs.checks import LimitsDialog, ask_checks
from crestline_gui.icons import STATUS_MARKS
from crestline_gui.panels.base import Panel
from crestline_gui.panels.episodes import EpisodeList, listed_episodes
from crestline_gui.panels.points import group_options
from crestline_gui.plots.view import ChartView
from crestline_gui.widgets.basics import Banner, Choice, button, column, holding, label, row, scrolling, split
from crestline_gui.widgets.table import TableView


def _details(found: Assessment) -> str:
    lines = [
        *(f"• {finding.text}" for finding in found.findings),
        *([f"• {found.neighbours}"] if found.neighbours else []),
    ]
    if found.reach:
        lines.append(tr("May reach the limit: {dates}", dates=site_tables.reach_text(found.reach)))
    if found.validation_rmse is not None:
        lines += ["", tr("Validation RMSE: {value}", value=amount(precise(found.validation_rmse), found.unit))]
    if found.hst_expected is not None and found.hst_s is not None:
        value, two, three = (precise(v, 2) for v in (found.hst_expected, 2 * found.hst_s, 3 * found.hst_s))
        lines += [
            tr(
                "HST regression: {value}, 2S = {two}, 3S = {three}",
                value=amount(value, found.unit),
                two=two,
                three=three,
            ),
        ]
        low, high = (precise(v, 2) for v in found.improbable or (None, None))
        text = tr("Small-probability limits: {low} to {high}", low=low, high=amount(high, found.unit))
        lines.append(text if found.improbable else tr("Small-probability limits: too few reference years"))
    return "\n".join(lines)


def _rows(overview: Overview, group: str | None) -> tuple[list[Assessment], Table]:
    shown = [one for one in overview.assessments if group in (None, one.group)]
    return shown, site_tables.overview_table(overview.specification, shown).without(
        "group", "rmse", "initial"
    ).compact()


class OverviewPanel(Panel):
    def build(self) -> None:
        state = self.state
        self.check = button(tr("Check site"), lambda: check(state), main=True)
        self.counts, self.dates = QLabel(textFormat=Qt.TextFormat.RichText), label(muted=True)
        self.group, self.banner = Choice(chosen=self.refresh), Banner()
        self.limits = button(
            tr("Limits…"), lambda: LimitsDialog(self, state), tr("The designer's limits on value and rate.")
        )
        self.options = button(
            tr("Options…"), lambda: ask_checks(self, state), tr("The reference period and the rules.")
        )
        self.table, self.chart = TableView(), ChartView()
        self.episodes = EpisodeList(state)
        self.age = Banner()
        self.shown: list[Assessment] = []
        self.table.chosen.connect(lambda place: state.select((self.shown[place].point_id,)))
        self.heading, self.details = label(bold=True, wrap=True), label(wrap=True)
        self.tabs = QTabWidget(documentMode=True)
        reasons = scrolling(holding(column(self.heading, self.details, None), 6), 300)
        self.tabs.addTab(holding(row(self.chart, reasons, grow=self.chart)), tr("Selected point"))
        self.tabs.addTab(self.episodes, "")
        top = row(self.check, self.counts, None, self.group, self.limits, self.options)
        self.setLayout(
            column(self.age, top, self.dates, self.banner, body := split(self.table, self.tabs, 0.48), grow=body)
        )

    def refresh(self) -> None:
        project, overview = self.state.project, self.state.project.overview
        for control in (self.check, self.limits, self.options):
            control.setEnabled(bool(project.site.kind and project.site.points) and not self.state.tasks.busy)
        if self.changed("groups", project.site.points):
            self.group.offer(group_options(project.site.points))
        if self.changed("table", overview, group := self.group.value):
            self._show_summary(overview)
            self.later(
                "table", lambda: _rows(overview, group) if overview else ([], Table("", (), [])), self._show_rows
            )
        if self.changed("episodes", project.episodes, overview):
            self.later("episodes", lambda: listed_episodes(project), self.episodes.show_episodes)
            waiting = sum(episode.handling == Handling.OPEN for episode in project.episodes)
            self.tabs.setTabText(1, tr("Alarm history ({n} not acknowledged)", n=waiting))
        if self.changed("point", overview, self.state.point):
            self._show_point(overview)

    def _show_summary(self, overview: Overview | None) -> None:
        counts = overview.counts if overview else {}
        self.counts.setText(
            " &nbsp; ".join(
                f'<big style="color:{colour(STATUS_COLOURS[s]).name()}">{STATUS_MARKS[s]}</big> '
                f"{tr(STATUS_LABELS[s])} <b>{counts.get(s, 0)}</b>"
                for s in (Status if overview else ())
            )
        )
        self.age.say(overview and overview.silence(date.today()))
        self.banner.say(
            overview
            and not overview.specification.has_reference
            and not overview.checks.limits
            and tr("Type the designer's limits to get statuses."),
            overview
            and (n := len(self.state.project.notices))
            and tr("Notes on doubtful dates or readings: {n}. See them under Data.", n=n),
            overview and unchecked_notice(self.state.site),
        )
        if overview is None:
            self.dates.setText(tr("Not checked since the data last changed. Press Check site (F6)."))
        elif overview.specification.has_reference and (until := overview.checks.reference_until):
            self.dates.setText(
                tr(
                    "As of {date}, against the reference period that ends on {until}.",
                    date=moment(overview.as_of),
                    until=moment(until),
                )
            )
        else:
            self.dates.setText(tr("As of {date}.", date=moment(overview.as_of)))

    def _show_rows(self, found: tuple[list[Assessment], Table]) -> None:
        self.shown = found[0]
        self.table.show_table(found[1])
        self._follow()

    def _follow(self) -> None:
        for place, one in enumerate(self.shown):
            if one.point_id in self.state.selected[:1]:
                self.table.go_to(place)

    def _show_point(self, overview: Overview | None) -> None:
        found = (
            next((a for a in overview.assessments if a.point_id in self.state.selected[:1]), None) if overview else None
        )
        self.heading.setText(f"{found.label}: {tr(STATUS_LABELS[found.status])}" if found else "")
        self.details.setText(_details(found) if found else "")
        scope = Scope(self.state.site, ReportOptions(kind="daily"), overview=overview)
        self.chart.show_chart(site_charts.check_charts(scope, found) if found else [])
        self._follow()
