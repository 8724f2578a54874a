"""The designer's limits, and the options of the check."""

from collections import Counter
from dataclasses import replace

from PySide6.QtWidgets import QLineEdit, QWidget

from crestline.i18n import tr
from crestline.instruments.registry import usual_specification
from crestline.monitoring.results import PointLimits
from crestline.presentation.formats import listed
from crestline.settings.checks import BOUNDS, CHOICE_LABELS, Checks, Limits
from crestline_gui.commands.jobs import check
from crestline_gui.dialogs.base import Dialog
from crestline_gui.state import State
from crestline_gui.widgets.basics import Choice, label, row
from crestline_gui.widgets.form import Form, fields_of

_LIMIT_FIELDS = ["size", "rate", "unit", "adverse", "upper", "lower", "warning", "persistence", "from_first"]


def _use(state: State, checks: Checks) -> None:
    state.update(replace(state.project, checks=checks, overview=None))
    check(state)


def ask_checks(parent: QWidget, state: State) -> None:
    checks, dialog = state.project.checks, Dialog(parent, tr("Options of the check"))
    has_reference = usual_specification(state.site.kind).has_reference
    form = Form(checks, fields_of(checks, but=["limits"]) if has_reference else ["stale_after"])
    dialog.offer(tr("Check site"), lambda: _use(state, form.settings))
    note = tr(
        "Move the reference period only over readings that you have judged normal: the model learns whatever is in it."
    )
    dialog.present(form, label(note if has_reference else "", wrap=True, muted=True))


class LimitsDialog(Dialog):
    """An empty field shows, greyed, what it inherits."""

    def __init__(self, parent: QWidget, state: State) -> None:
        super().__init__(parent, tr("Designer's limits"))
        self.site = state.site
        self.limits = dict(state.project.checks.limits)
        points = self.site.points
        self.targets = {"*": tr("All points")} | {p.group: tr("Group {name}", name=p.group) for p in points if p.group}
        self.targets |= {
            p.label: tr("Point {name}", name=p.label) for p in points if p is state.point or p.label in self.limits
        }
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
        served = [point for point in self.site.points if key in ("*", point.group, point.label)]
        units = Counter(point.unit for point in served)
        usual = "" if "" in units else "mm" if "mm" in units else units.most_common(1)[0][0]
        self.form.show_settings(self.limits.get(key, Limits(unit=usual)))
        wider = [self.limits[k] for k in dict.fromkeys((served[0].group, "*")) if k != key != "*" and k in self.limits]
        for name, (editor, _) in self.form.editors.items():
            source = next((limits for limits in wider if getattr(limits, name) is not None), None)
            if name != "unit":
                _show_inherited(
                    editor, getattr(source or PointLimits(), name), source.unit if source and name in BOUNDS else ""
                )
        self._show_summary()

    def _keep(self, edited: Limits) -> None:
        self.limits.pop(self.target.value, None)
        if edited != Limits(unit=edited.unit):
            self.limits[self.target.value] = edited
        self._show_summary()

    def _show_summary(self) -> None:
        names = [name for key, name in self.targets.items() if key in self.limits]
        text = tr("Limits are set for: {names}", names=listed(names)) if names else tr("No limits are set yet.")
        self.summary.setText(text)


def _show_inherited(editor: QWidget, value: object, unit: str) -> None:
    if isinstance(editor, QLineEdit):
        editor.setPlaceholderText("–" if value is None else f"{value:g} {unit}".strip())
    elif isinstance(editor, Choice):
        shown = tr(CHOICE_LABELS[value]) if isinstance(value, str) else tr("Yes") if value else tr("No")
        editor.setItemText(0, tr("Not set ({value})", value=shown))
