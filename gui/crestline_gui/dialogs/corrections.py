"""Correcting, excluding and restoring readings, recording a reset, and asking what a step is."""

from collections.abc import Sequence
from datetime import datetime

import numpy as np
from PySide6.QtWidgets import QLineEdit, QWidget

from crestline.analysis.keeping import Step
from crestline.i18n import moment, tr
from crestline.monitoring.places import Places
from crestline.presentation import palette
from crestline.presentation.chart import Chart, Plot, Trace
from crestline.presentation.formats import amount, listed, precise, with_unit
from crestline.presentation.site_charts import level_panel
from crestline.project import edits
from crestline.site import Load, Point, Role, Site
from crestline.typed import typed_number
from crestline_gui.dialogs.base import Dialog
from crestline_gui.plots.view import ChartView
from crestline_gui.state import State
from crestline_gui.widgets.basics import Choice, form_rows, label
from crestline_gui.widgets.dates import DayEdit

AROUND = 15  # readings shown on each side of a step


def _moment_edit(time: datetime) -> DayEdit:
    edit = DayEdit()
    edit.set_day(time.replace(microsecond=0))
    return edit


def _series_choice(state: State) -> Choice:
    """The point on show, or a load."""
    offered: list[Point | Load] = [state.point] if state.point else []
    offered += [load for load in state.site.loads if load.role != Role.OTHER]
    return Choice((series.id, series.label) for series in offered)


def _last(point: Point) -> datetime:
    """The time of the point's newest entry, read or not."""
    if point.newest_unread:
        return point.newest_unread.time
    return point.readings.times[-1].item() if len(point.readings) else datetime.now()


def _commit(state: State, site: Site) -> None:
    state.commit(state.project.with_site(site))


def ask_exclusion(
    parent: QWidget, state: State, period: tuple[datetime, datetime] | None, restoring: bool = False
) -> None:
    if state.point is None:
        return
    dialog = Dialog(parent, tr("Restore readings") if restoring else tr("Exclude readings"))
    first, last = period or (_last(state.point), _last(state.point))
    series = _series_choice(state)
    start = _moment_edit(first)
    end = _moment_edit(last)
    reason = QLineEdit()

    def correct() -> None:
        edit = edits.restore if restoring else edits.exclude
        _commit(state, edit(state.site, series.value, start.moment(), end.moment(), reason.text()))

    dialog.offer(tr("Restore") if restoring else tr("Exclude"), correct)
    note = label(
        tr("The raw readings are kept. This is logged, appears in reports and can be undone."), wrap=True, muted=True
    )
    dialog.present(
        form_rows((tr("Series"), series), (tr("From"), start), (tr("To"), end), (tr("Reason"), reason)), note
    )
    reason.setFocus()


def ask_correction(parent: QWidget, state: State, cells: Sequence[tuple[str, datetime, str]]) -> None:
    """Each cell is a series id, the time of its reading, and the value as typed."""
    dialog = Dialog(parent, tr("Correct readings"))
    reason = QLineEdit()

    def correct() -> None:
        site = state.site
        for series_id, time, text in cells:
            site = edits.correct(site, series_id, time, typed_number(text.removesuffix("*")), reason.text())
        _commit(state, site)

    changes = [f"{state.site.series[series_id].label}, {moment(time)} → {text}" for series_id, time, text in cells]
    dialog.offer(tr("Correct"), correct)
    note = label(
        tr("The raw readings are kept. This is logged, appears in reports and can be undone."), wrap=True, muted=True
    )
    dialog.present(label(listed(changes, most=5), wrap=True, bold=True), form_rows((tr("Reason"), reason)), note)
    reason.setFocus()


def ask_reset(parent: QWidget, state: State, time: datetime | None) -> None:
    if state.point is None:
        return
    dialog = Dialog(parent, tr("Record an instrument reset"))
    series = _series_choice(state)
    when = _moment_edit(time or _last(state.point))
    offset = QLineEdit()
    reason = QLineEdit()

    def record() -> None:
        site = edits.record_reset(state.site, series.value, when.moment(), typed_number(offset.text()), reason.text())
        _commit(state, site)

    dialog.offer(tr("Record"), record)
    note = label(tr("The offset is subtracted from this reading and all later ones."), wrap=True, muted=True)
    dialog.present(
        form_rows((tr("Series"), series), (tr("From"), when), (tr("Offset"), offset), (tr("Reason"), reason)), note
    )


def _step_chart(site: Site, point: Point, time: np.datetime64) -> Chart:
    times = point.readings.times
    row = int(np.searchsorted(times, time))
    start = times[max(row - AROUND, 0)]
    end = times[min(row + AROUND, len(times) - 1)]
    shades = (palette.VERMILION, palette.BLUE, *palette.SERIES[2:])
    traces = []
    for one, shade in zip([point, *Places(site).nearest(point.id)], shades, strict=False):
        near = site.accepted(one)
        near = near[(near.times >= start) & (near.times <= end)]
        before = near.values[near.times < time]
        if len(before):
            change = near.values - before[-1]
            traces.append(Trace(one.label, near.times, change, shade, "readings" if one is point else "line"))
    plots = [Plot(with_unit(tr("Change"), point.unit), traces), *level_panel(site, start, end)]
    return Chart(tr("{point} and its neighbours", point=point.label), plots, divider=(time, tr("Step")))


def ask_about_step(parent: QWidget, state: State, step: Step) -> None:
    point = state.site.point(step.point_id)
    dialog = Dialog(parent, tr("Movement or instrument?"))
    chart = ChartView()
    offset = QLineEdit(f"{step.size:.4g}")
    reason = QLineEdit()
    chart.show_chart([_step_chart(state.site, point, np.datetime64(step.time, "s"))])
    text = tr(
        "{point} steps by {size} on {date}. If its neighbours moved too, the structure probably did. "
        "Nothing is corrected unless you say so.",
        point=point.label,
        size=amount(precise(step.size, least=2), point.unit),
        date=moment(step.time),
    )
    dialog.offer(tr("It is movement"), lambda: _commit(state, edits.confirm_movement(state.site, point.id, step.time)))

    def record_reset() -> None:
        _commit(state, edits.record_reset(state.site, point.id, step.time, typed_number(offset.text()), reason.text()))

    dialog.offer(tr("It is the instrument: record a reset"), record_reset)
    dialog.resize(820, 560)
    dialog.present(
        label(text, wrap=True), chart, form_rows((tr("Offset"), offset), (tr("Reason for a reset"), reason)), grow=chart
    )
