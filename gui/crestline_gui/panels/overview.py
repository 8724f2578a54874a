"""The site's events and every point's status, worst first, with the reasons and the alarm history."""

from datetime import date

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QLabel, QTabWidget

from crestline.i18n import moment, tr
from crestline.monitoring.results import STATUS_LABELS, Assessment, Event, Handling, Overview, Status
from crestline.presentation import events, site_tables
from crestline.presentation.palette import STATUS_COLOURS
from crestline.presentation.scope import Scope
from crestline.presentation.table import Table
from crestline.presentation.unchecked import unchecked_notice
from crestline.project.contents import Project
from crestline.settings.report import ReportOptions
from crestline_gui.appearance import css_colour
from crestline_gui.commands.jobs import check
from crestline_gui.dialogs.checks import ChecksDialog, LimitsDialog
from crestline_gui.icons import STATUS_MARKS
from crestline_gui.panels.base import Panel
from crestline_gui.panels.episodes import EpisodeList, listed_episodes
from crestline_gui.panels.findings import FindingView
from crestline_gui.panels.points import group_options
from crestline_gui.widgets.basics import Banner, Choice, button, column, label, row, split
from crestline_gui.widgets.table import NO_TABLE, TableView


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
    return shown, table.without("group", "rmse", "initial", "drift_period").compact()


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
            tr("Options…"), lambda: ChecksDialog(self, state), tr("The reference period and the rules.")
        )
        self.table = TableView()
        self.event_table = TableView()
        self.event_table.chosen.connect(self._choose_event)
        self.events: list[Event] = []
        self.finding = FindingView()
        self.episodes = EpisodeList(state)
        self.age = Banner()
        self.shown: list[Assessment] = []
        self.table.chosen.connect(lambda place: state.select((self.shown[place].point_id,)))
        self.lists = QTabWidget(documentMode=True)
        self.lists.addTab(self.event_table, "")
        self.lists.addTab(self.table, tr("Points"))
        self.lists.currentChanged.connect(self.refresh)
        self.tabs = QTabWidget(documentMode=True)
        self.tabs.addTab(self.finding, tr("Details"))
        self.tabs.addTab(self.episodes, "")
        top = row(self.check, self.counts, None, self.group, self.limits, self.options)
        body = split(self.lists, self.tabs, share=0.42)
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
            self._show_events(overview, group)
            self.later("table", lambda: _rows(overview, group), self._show_rows)
        if self.changed("episodes", project.episodes, overview):
            self.later("episodes", lambda: listed_episodes(project), self.episodes.show_episodes)
            waiting = sum(episode.handling == Handling.OPEN for episode in project.episodes)
            self.tabs.setTabText(1, tr("Alarm history ({n} not acknowledged)", n=waiting))
        event = self._event_on_show()
        if self.changed("details", overview, self.state.point, event):
            self._show_details(overview, event)

    def _show_events(self, overview: Overview | None, group: str | None) -> None:
        in_group = {point.id for point in self.state.site.points if group in (None, point.group)}
        self.events = [event for event in (overview.events if overview else ()) if in_group & set(event.point_ids)]
        self.event_table.show_table(events.brief_event_table(self.events))
        self.lists.setTabText(0, tr("Events ({n})", n=len(self.events)))
        with QSignalBlocker(self.lists):
            self.lists.setTabEnabled(0, bool(self.events))
            if self.changed("has events", bool(self.events)):
                self.lists.setCurrentWidget(self.event_table if self.events else self.table)

    def _event_on_show(self) -> Event | None:
        """The chosen event, or else the worst of the point on show. A point with none is shown in the other list."""
        if self.lists.currentWidget() is not self.event_table or not self.events:
            return None
        places = [self.event_table.current or 0, *range(len(self.events))]
        place = next((at for at in places if any(map(self.state.is_on_show, self.events[at].point_ids))), None)
        if self.changed("selection", self.state.point) and place is None:
            with QSignalBlocker(self.lists):
                self.lists.setCurrentWidget(self.table)
            return None
        self.event_table.go_to(places[0] if place is None else place)
        return self.events[self.event_table.current or 0]

    def _choose_event(self, place: int) -> None:
        self.state.select(self.events[place].point_ids[:1])
        self.refresh()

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

    def _show_details(self, overview: Overview | None, event: Event | None) -> None:
        scope = Scope(self.state.site, ReportOptions(kind="daily"), overview=overview)
        if event:
            self.finding.show_event(scope, event)
        else:
            on_show = (one for one in scope.assessments.values() if self.state.is_on_show(one.point_id))
            self.finding.show_point(scope, next(on_show, None))
        self._follow()
