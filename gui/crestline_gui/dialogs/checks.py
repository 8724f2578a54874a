"""The designer's limits, and the options of the check."""

from collections import Counter
from collections.abc import Container
from dataclasses import replace

from PySide6.QtWidgets import QLineEdit, QWidget

from crestline.i18n import tr
from crestline.instruments.registry import usual_specification
from crestline.monitoring.limits import usual_unit
from crestline.monitoring.results import PointLimits
from crestline.presentation.formats import listed
from crestline.settings.checks import BOUNDS, CHOICE_LABELS, Checks, Limits, Reference
from crestline.site import Point
from crestline_gui.commands.refreshing import check
from crestline_gui.dialogs.base import Dialog
from crestline_gui.state import State
from crestline_gui.widgets.basics import Choice, label, row
from crestline_gui.widgets.form import Form, fields_of

_LIMIT_FIELDS = ["size", "rate", "unit", "adverse", "upper", "lower", "warning", "persistence", "from_first"]
_ALL_POINTS = "*"  # as a key of the limits, beside groups and points' labels


def _use(state: State, checks: Checks) -> None:
    state.update(replace(state.project, checks=checks, overview=None))
    check(state)


class ChecksDialog(Dialog):
    def __init__(self, parent: QWidget, state: State) -> None:
        super().__init__(parent, tr("Options of the check"))
        checks = state.project.checks
        has_reference = usual_specification(state.site.kind).has_reference
        self.form = Form(checks, fields_of(checks, but=["limits", "references"]) if has_reference else ["stale_after"])
        self.references = dict(checks.references)
        self.offer(
            tr("Check site"), lambda: _use(state, self.form.settings.model_copy(update={"references": self.references}))
        )
        if not has_reference:
            self.present(self.form)
            return
        self.targets = _targets(state, self.references)
        del self.targets[_ALL_POINTS]
        self.own = Form(Reference(), ["start", "until"])
        self.own.edited.connect(self._keep)
        self.summary = label(wrap=True)
        self.target = Choice(self.targets.items(), self._show_target)
        self.target.choose(state.point.label if state.point else None)
        self.own.setEnabled(bool(self.targets))
        self._show_target()
        note = tr(
            "Move the reference period only over readings that you have judged normal: "
            "the model learns whatever is in it."
        )
        whose = row(label(tr("Own reference period"), bold=True), self.target, grow=self.target)
        self.present(self.form, whose, self.own, self.summary, label(note, wrap=True, muted=True))

    def _show_target(self) -> None:
        self.own.show_settings(self.references.get(self.target.value, Reference()))
        self._show_summary()

    def _keep(self, edited: Reference) -> None:
        self.references.pop(self.target.value, None)
        if edited != Reference():
            self.references[self.target.value] = edited
        self._show_summary()

    def _show_summary(self) -> None:
        names = [name for key, name in self.targets.items() if key in self.references]
        self.summary.setText(tr("With their own period: {names}.", names=listed(names)) if names else "")


def _targets(state: State, in_use: Container[str]) -> dict[str, str]:
    """What a setting can be made for: all points, a group, the point on show, or a point that has its own."""
    targets = {_ALL_POINTS: tr("All points")}
    for point in state.site.points:
        if point.group:
            targets[point.group] = tr("Group {name}", name=point.group)
    for point in state.site.points:
        if point is state.point or point.label in in_use:
            targets[point.label] = tr("Point {name}", name=point.label)
    return targets


def _usual_unit(points: list[Point]) -> str:
    units = Counter(point.unit for point in points)
    return "" if "" in units else usual_unit(units)


class LimitsDialog(Dialog):
    """An empty field shows, greyed, what it inherits."""

    def __init__(self, parent: QWidget, state: State) -> None:
        super().__init__(parent, tr("Designer's limits"))
        self.site = state.site
        self.limits = dict(state.project.checks.limits)
        self.targets = _targets(state, self.limits)
        self.form = Form(Limits(), _LIMIT_FIELDS)
        self.form.edited.connect(self._keep)
        self.summary = label(wrap=True)
        self.target = Choice(self.targets.items(), self._show_target)
        self._show_target()
        self.offer(
            tr("Check site"), lambda: _use(state, state.project.checks.model_copy(update={"limits": self.limits}))
        )
        note = tr(
            "A point takes each empty field from its group, and then from all points. "
            "Limits are converted to each point's unit."
        )
        top = row(tr("For"), self.target, grow=self.target)
        self.present(top, self.form, self.summary, label(note, wrap=True, muted=True))

    def _show_target(self) -> None:
        key = self.target.value
        served = [point for point in self.site.points if key in (_ALL_POINTS, point.group, point.label)]
        self.form.show_settings(self.limits.get(key, Limits(unit=_usual_unit(served))))
        wider = self._wider_limits(key, served[0].group)
        for name, editor in self.form.editors.items():
            if name != "unit":
                _show_inherited(editor.widget, *_inherited(name, wider))
        self._show_summary()

    def _wider_limits(self, key: str, group: str) -> list[Limits]:
        """Those that this target inherits from, the nearest first."""
        if key == _ALL_POINTS:
            return []
        return [self.limits[wider] for wider in (group, _ALL_POINTS) if wider != key and wider in self.limits]

    def _keep(self, edited: Limits) -> None:
        self.limits.pop(self.target.value, None)
        if edited != Limits(unit=edited.unit):
            self.limits[self.target.value] = edited
        self._show_summary()

    def _show_summary(self) -> None:
        names = [name for key, name in self.targets.items() if key in self.limits]
        text = tr("Limits are set for: {names}", names=listed(names)) if names else tr("No limits are set yet.")
        self.summary.setText(text)


def _inherited(name: str, wider: list[Limits]) -> tuple[object, str]:
    """The value that a field takes if it is left empty, and its unit."""
    for limits in wider:
        value = getattr(limits, name)
        if value is not None:
            return value, limits.unit if name in BOUNDS else ""
    return getattr(PointLimits(), name), ""


def _show_inherited(editor: QWidget, value: object, unit: str) -> None:
    if isinstance(editor, QLineEdit):
        editor.setPlaceholderText("–" if value is None else f"{value:g} {unit}".strip())
    elif isinstance(editor, Choice):
        if isinstance(value, str):
            shown = tr(CHOICE_LABELS[value])
        elif value:
            shown = tr("Yes")
        else:
            shown = tr("No")
        editor.setItemText(0, tr("Not set ({value})", value=shown))
