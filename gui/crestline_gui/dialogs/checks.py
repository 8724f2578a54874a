"""The designer's limits, and the options of the check."""

from dataclasses import replace

from PySide6.QtWidgets import QWidget

from crestline.i18n import tr
from crestline.reports.formats import listed
from crestline.settings.checks import Checks, Limits
from crestline.site import Kind
from crestline_gui.commands.jobs import check
from crestline_gui.dialogs.base import Dialog
from crestline_gui.state import State
from crestline_gui.widgets.basics import Choice, label, row
from crestline_gui.widgets.form import Form, fields_of


def _use(state: State, checks: Checks) -> None:
    state.update(replace(state.project, checks=checks, overview=None))
    check(state)


def ask_checks(parent: QWidget, state: State) -> None:
    checks, dialog = state.project.checks, Dialog(parent, tr("Options of the check"))
    form = Form(checks, fields_of(checks, but=["limits"]) if state.site.kind == Kind.DAM else ["stale_after"])
    dialog.offer(tr("Check site"), lambda: _use(state, form.settings))
    note = tr(
        "Move the reference period only over readings that you have judged normal: the model learns whatever is in it."
    )
    dialog.present(form, label(note if state.site.kind == Kind.DAM else "", wrap=True, muted=True))


def ask_limits(parent: QWidget, state: State) -> None:
    site, limits, dialog = state.site, dict(state.project.checks.limits), Dialog(parent, tr("Designer's limits"))
    targets = {"*": tr("All points")} | {p.group: tr("Group {name}", name=p.group) for p in site.points if p.group}
    targets |= {p.label: tr("Point {name}", name=p.label) for p in site.points if p is state.point or p.label in limits}
    form, summary = (
        Form(
            limits.get("*", Limits()),
            ["size", "rate", "adverse", "upper", "lower", "warning", "persistence", "from_first"],
        ),
        label(wrap=True),
    )
    target: Choice = Choice(targets.items(), lambda: form.show_settings(limits.get(target.value, Limits())))

    def show_summary() -> None:
        names = [name for key, name in targets.items() if key in limits]
        summary.setText(
            tr("Limits are set for: {names}", names=listed(names)) if names else tr("No limits are set yet.")
        )

    def keep(edited: Limits) -> None:
        limits.pop(target.value, None)
        if any(bound is not None for bound in (edited.size, edited.rate, edited.upper, edited.lower)):
            limits[target.value] = edited
        show_summary()

    form.edited.connect(keep)
    show_summary()
    dialog.offer(
        tr("Check site"),
        lambda: _use(state, state.project.checks.model_copy(update={"limits": limits})),
    )
    note = tr(
        "In each point's own unit. A point's limits come before its group's, "
        "and those before the limits for all points."
    )
    dialog.present(row(tr("For"), target, grow=target), form, summary, label(note, wrap=True, muted=True))
