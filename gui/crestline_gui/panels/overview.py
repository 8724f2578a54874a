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
from crestline.project.contents import Project
from crestline.settings.report import ReportOptions
from crestline_gui.appearance import css_colour
from crestline_gui.commands.jobs import check
from crestline_gui.dialogs.checks import LimitsDialog, ask_checks
from crestline_gui.icons import STATUS_MARKS
from crestline_gui.panels.base import Panel
from crestline_gui.panels.episodes import EpisodeList, listed_episodes
from crestline_gui.panels.points import group_options
from crestline_gui.plots.view import ChartView
from crestline_gui.widgets.basics import Banner, Choice, button, column, holding, label, row, scrolling, split
from crestline_gui.widgets.table import NO_TABLE, TableView


def _details(assessment: Assessment) -> str:
    lines = [f"• {finding.text}" for finding in assessment.findings]
    if assessment.neighbours:
        lines.append(f"• {assessment.neighbours}")
    if assessment.reach:
        lines.append(tr("May reach the limit: {dates}", dates=site_tables.reach_text(assessment.reach)))
    if assessment.validation_rmse is not None:
        rmse = amount(precise(assessment.validation_rmse), assessment.unit)
        lines += ["", tr("Validation RMSE: {value}", value=rmse)]
    if assessment.hst_expected is not None and assessment.hst_s is not None:
        value = amount(precise(assessment.hst_expected, least=2), assessment.unit)
        two = precise(2 * assessment.hst_s, least=2)
        three = precise(3 * assessment.hst_s, least=2)
        lines.append(tr("HST regression: {value}, 2S = {two}, 3S = {three}", value=value, two=two, three=three))
        lines.append(_small_probability_text(assessment))
    return "\n".join(lines)


def _small_probability_text(assessment: Assessment) -> str:
    if not assessment.improbable:
        return tr("Small-probability limits: too few reference years")
    low, high = (precise(limit, least=2) for limit in assessment.improbable)
    return tr("Small-probability limits: {low} to {high}", low=low, high=amount(high, assessment.unit))


def _counts_html(overview: Overview) -> str:
    counts = overview.counts
    parts = []
    for status in Status:
        mark = f'<big style="color:{css_colour(STATUS_COLOURS[status])}">{STATUS_MARKS[status]}</big>'
        parts.append(f"{mark} {tr(STATUS_LABELS[status])} <b>{counts.get(status, 0)}</b>")
    return " &nbsp; ".join(parts)


def _warnings(project: Project, overview: Overview) -> list[object]:
    warnings: list[object] = []
    if not overview.specification.has_reference and not overview.checks.limits:
        warnings.append(tr("Type the designer's limits to get statuses."))
    if project.notices:
        warnings.append(tr("Notes on doubtful dates or readings: {n}. See them under Data.", n=len(project.notices)))
    warnings.append(unchecked_notice(project.site))
    return warnings


def _dates_text(overview: Overview) -> str:
    as_of = moment(overview.as_of)
    until = overview.checks.reference_until
    if overview.specification.has_reference and until:
        return tr("As of {date}, against the reference period that ends on {until}.", date=as_of, until=moment(until))
    return tr("As of {date}.", date=as_of)


def _rows(overview: Overview | None, group: str | None) -> tuple[list[Assessment], Table]:
    if overview is None:
        return [], NO_TABLE
    shown = [assessment for assessment in overview.assessments if group in (None, assessment.group)]
    table = site_tables.overview_table(overview.specification, shown)
    return shown, table.without("group", "rmse", "initial").compact()


class OverviewPanel(Panel):
    def build(self) -> None:
        state = self.state
        self.check = button(tr("Check site"), lambda: check(state), main=True)
        self.counts = QLabel(textFormat=Qt.TextFormat.RichText)
        self.dates = label(muted=True)
        self.group = Choice(chosen=self.refresh)
        self.banner = Banner()
        self.limits = button(
            tr("Limits…"), lambda: LimitsDialog(self, state), tr("The designer's limits on value and rate.")
        )
        self.options = button(
            tr("Options…"), lambda: ask_checks(self, state), tr("The reference period and the rules.")
        )
        self.table = TableView()
        self.chart = ChartView()
        self.episodes = EpisodeList(state)
        self.age = Banner()
        self.shown: list[Assessment] = []
        self.table.chosen.connect(lambda place: state.select((self.shown[place].point_id,)))
        self.heading = label(bold=True, wrap=True)
        self.details = label(wrap=True)
        self.tabs = QTabWidget(documentMode=True)
        reasons = scrolling(holding(column(self.heading, self.details, None), margin=6), width=300)
        self.tabs.addTab(holding(row(self.chart, reasons, grow=self.chart)), tr("Selected point"))
        self.tabs.addTab(self.episodes, "")
        top = row(self.check, self.counts, None, self.group, self.limits, self.options)
        body = split(self.table, self.tabs, share=0.48)
        self.setLayout(column(self.age, top, self.dates, self.banner, body, grow=body))

    def refresh(self) -> None:
        project = self.state.project
        overview = self.state.project.overview
        for control in (self.check, self.limits, self.options):
            control.setEnabled(bool(project.site.kind and project.site.points) and not self.state.tasks.busy)
        if self.changed("groups", project.site.points):
            self.group.offer(group_options(project.site.points))
        group = self.group.value
        if self.changed("table", overview, group):
            self._show_summary(overview)
            self.later("table", lambda: _rows(overview, group), self._show_rows)
        if self.changed("episodes", project.episodes, overview):
            self.later("episodes", lambda: listed_episodes(project), self.episodes.show_episodes)
            waiting = sum(episode.handling == Handling.OPEN for episode in project.episodes)
            self.tabs.setTabText(1, tr("Alarm history ({n} not acknowledged)", n=waiting))
        if self.changed("point", overview, self.state.point):
            self._show_point(overview)

    def _show_summary(self, overview: Overview | None) -> None:
        if overview is None:
            self.counts.clear()
            self.age.say()
            self.banner.say()
            self.dates.setText(tr("Not checked since the data last changed. Press Check site (F6)."))
        else:
            self.counts.setText(_counts_html(overview))
            self.age.say(overview.silence(date.today()))
            self.banner.say(*_warnings(self.state.project, overview))
            self.dates.setText(_dates_text(overview))

    def _show_rows(self, rows: tuple[list[Assessment], Table]) -> None:
        self.shown, table = rows
        self.table.show_table(table)
        self._follow()

    def _follow(self) -> None:
        for place, assessment in enumerate(self.shown):
            if self.state.is_on_show(assessment.point_id):
                self.table.go_to(place)

    def _show_point(self, overview: Overview | None) -> None:
        assessments = overview.assessments if overview else ()
        assessment = next((one for one in assessments if self.state.is_on_show(one.point_id)), None)
        if assessment is None:
            self.heading.clear()
            self.details.clear()
            self.chart.show_chart([])
        else:
            self.heading.setText(f"{assessment.label}: {tr(STATUS_LABELS[assessment.status])}")
            self.details.setText(_details(assessment))
            scope = Scope(self.state.site, ReportOptions(kind="daily"), overview=overview)
            self.chart.show_chart(site_charts.check_charts(scope, assessment))
        self._follow()
