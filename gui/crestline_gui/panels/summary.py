"""The counts of statuses, how current they are, and the buttons that steer the check."""

from collections import Counter
from datetime import date

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel, QSizePolicy, QWidget

from crestline.i18n import moment, tr
from crestline.monitoring.boreholes import briefly
from crestline.monitoring.results import STATUS_LABELS, Overview, Status
from crestline.presentation.palette import STATUS_COLOURS
from crestline.presentation.unchecked import unchecked_notice
from crestline.project.contents import Project
from crestline.site import Site
from crestline_gui.appearance import css_colour
from crestline_gui.dialogs.checks import ChecksDialog, LimitsDialog
from crestline_gui.icons import STATUS_MARKS
from crestline_gui.state import State
from crestline_gui.widgets.basics import Banner, button, column, label, row


def _counts_html(site: Site, overview: Overview) -> str:
    """A borehole counts once."""
    counts = Counter(one.whole.status for one in briefly(site, overview.assessments))
    parts = []
    for status in Status:
        mark = f'<big style="color:{css_colour(STATUS_COLOURS[status])}">{STATUS_MARKS[status]}</big>'
        parts.append(f"{mark} {tr(STATUS_LABELS[status])} <b>{counts.get(status, 0)}</b>")
    return " &nbsp; ".join(parts)


def _warnings(project: Project, overview: Overview) -> list[object]:
    warnings: list[object] = [overview.silence(date.today())]
    if not overview.specification.has_reference and not overview.checks.limits:
        warnings.append(tr("Type the designer's limits to get statuses."))
    if project.notices:
        text = tr("Notes on doubtful dates or readings: {n}. See Readings ▸ Workbook.", n=len(project.notices))
        warnings.append(text)
    warnings.append(unchecked_notice(project.site))
    return warnings


def _dates_text(overview: Overview) -> str:
    as_of = moment(overview.as_of)
    until = overview.checks.reference_until
    if overview.specification.has_reference and until:
        return tr("As of {date}, against the reference period that ends on {until}.", date=as_of, until=moment(until))
    return tr("As of {date}.", date=as_of)


def _staleness(state: State) -> str:
    if state.project.overview and not state.project.overview.is_outdated:
        return ""
    if not state.site.kind:
        return tr("Choose the kind of site under Readings ▸ Workbook.")
    if not state.refreshing.busy:
        return tr("Not checked since the data last changed. Press Check site (F6).")
    return tr("Out of date: the site is being checked again.") if state.overview else tr("The site is being checked.")


class Summary(QWidget):
    def __init__(self, state: State) -> None:
        super().__init__()
        self.state = state
        self.counts = QLabel(textFormat=Qt.TextFormat.RichText)
        self.dates = label(muted=True)
        self.dates.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.stale = Banner()
        self.banner = Banner()
        self.limits = button(
            tr("Limits…"), lambda: LimitsDialog(self, state), tr("The designer's limits on value and rate.")
        )
        self.options = button(
            tr("Options…"), lambda: ChecksDialog(self, state), tr("The reference period and the rules.")
        )
        top = row(self.counts, " ", self.dates, self.limits, self.options, grow=self.dates)
        layout = column(top, self.stale, self.banner)
        layout.setContentsMargins(0, 0, 0, 0)
        self.setLayout(layout)
        self._shown: Overview | None = None

    def refresh(self) -> None:
        state = self.state
        for control in (self.limits, self.options):
            control.setEnabled(bool(state.site.kind and state.site.points))
        self.stale.say(_staleness(state))
        overview = state.overview
        if overview is not self._shown:
            self._shown = overview
            self.counts.setText(_counts_html(state.site, overview) if overview else "")
            self.dates.setText(_dates_text(overview) if overview else "")
            self.banner.say(*(_warnings(state.project, overview) if overview else ()))
