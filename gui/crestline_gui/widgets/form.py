"""Forms made from the settings' own declarations."""

from collections.abc import Callable, Sequence
from datetime import date
from typing import Any, Generic, Literal, TypeVar, get_args, get_origin

from pydantic.fields import FieldInfo
from PySide6.QtCore import QSignalBlocker, Signal
from PySide6.QtWidgets import QCheckBox, QFormLayout, QLineEdit, QSpinBox, QWidget

from crestline.errors import CrestlineError
from crestline.i18n import tr
from crestline.models.registry import MODELS
from crestline.settings import checks, mapping, report
from crestline.settings.base import Settings
from crestline_gui.widgets.basics import Banner, Choice, guard_wheel, holding, label, row, tip
from crestline_gui.widgets.dates import DayEdit

S = TypeVar("S", bound=Settings)
Editor = tuple[QWidget, Callable[[Any], object]]  # a control, and how to show a value in it
Changed = Callable[[Any], None]

_LABELS = checks.CHOICE_LABELS | mapping.CHOICE_LABELS | report.CHOICE_LABELS


def _text(value: object) -> str:
    if isinstance(value, tuple):
        return ", ".join(map(_text, value))
    return "" if value is None else f"{value:.12g}" if isinstance(value, float) else str(value)


def _line(changed: Changed, optional: bool) -> Editor:
    line = QLineEdit(placeholderText="–" if optional else "")
    line.setMinimumWidth(56)
    line.editingFinished.connect(lambda: changed(line.text().strip() or (None if optional else "")))
    return line, lambda value: line.setText(_text(value))


def _pair(changed: Changed) -> Editor:
    def either(_: object) -> None:
        changed([line.text() for line in holder.findChildren(QLineEdit)])

    (low, show_low), (high, show_high) = _line(either, False), _line(either, False)
    holder = holding(row(low, "–", high))
    return holder, lambda value: (show_low(value[0]), show_high(value[1]))


def _editor(name: str, field: FieldInfo, changed: Changed) -> Editor:
    kind, options = field.annotation, get_args(field.annotation)
    if kind is bool:
        box = QCheckBox(tr(field.title or name))
        box.toggled.connect(changed)
        return box, box.setChecked
    if kind is int:
        bounds = {key: getattr(rule, key) for rule in field.metadata for key in ("ge", "le") if hasattr(rule, key)}
        spin = QSpinBox(minimum=bounds["ge"], maximum=bounds["le"])
        spin.setKeyboardTracking(False)
        guard_wheel(spin)
        spin.valueChanged.connect(changed)
        return spin, spin.setValue
    words = next((get_args(option) for option in (kind, *options) if get_origin(option) is Literal), ())
    if words or bool in options:
        labels = {key: model.label for key, model in MODELS.items()} if name == "model" else _LABELS
        answers: list[tuple[object, str]] = [(None, tr("Automatic"))] if type(None) in options else []
        answers += [(word, tr(labels[word])) for word in words] or [(True, tr("Yes")), (False, tr("No"))]
        choice: Choice = Choice(answers, lambda: changed(choice.value))
        return choice, choice.choose
    if date in options:
        day = DayEdit(tr("Automatic"))
        day.changed.connect(lambda: changed(f"“{day.text()}”" if day.refused else day.day()))
        return day, day.set_day
    if get_origin(kind) is tuple and Ellipsis not in options:
        return _pair(changed)
    return _line(changed, type(None) in options)


class Form(QWidget, Generic[S]):
    """Edits some fields of `settings`, named by dotted paths. A refused value is explained in place."""

    edited = Signal(object)

    def __init__(self, settings: S, paths: Sequence[str]) -> None:
        super().__init__()
        self.settings, self.problem = settings, Banner()
        self.editors: dict[str, Editor] = {}
        self.refused: dict[str, str] = {}
        self._titles: dict[str, str] = {}
        self.rows = QFormLayout(self)
        self.rows.setContentsMargins(0, 0, 0, 0)
        self.rows.setVerticalSpacing(4)
        for path in paths:
            self._add(path)
        self.rows.addRow(self.problem)
        self.show_settings(settings)

    def _owner(self, path: str) -> tuple[Any, str]:
        section, _, name = path.rpartition(".")
        return getattr(self.settings, section) if section else self.settings, name

    def _add(self, path: str) -> None:
        owner, name = self._owner(path)
        field = type(owner).model_fields[name]
        widget, _ = self.editors[path] = _editor(name, field, lambda value: self._change(path, value))
        widget.setToolTip(tip(tr(field.description)))
        widget.setAccessibleName(self._titles.setdefault(path, tr(field.title)))
        if isinstance(widget, QCheckBox):
            self.rows.addRow(widget)
        else:
            title = label(self._titles[path])
            title.setToolTip(widget.toolTip())
            self.rows.addRow(title, widget)

    def add_beside(self, path: str, extra: QWidget) -> None:
        editor = self.editors[path][0]
        holder = QWidget()
        self.rows.replaceWidget(editor, holder)
        holder.setLayout(beside := row(editor, extra, grow=editor))
        beside.setContentsMargins(0, 0, 0, 0)

    def _change(self, path: str, value: object) -> None:
        try:
            settings = self.settings.changed({path: value})
        except CrestlineError as error:
            cause = dict(error.message.values).get("cause", error.message)
            self.refused[path] = tr("{name}: {cause}.", name=self._titles[path], cause=cause)
        else:
            self.refused.pop(path, None)
            if settings != self.settings:
                self.settings = settings
                self.edited.emit(settings)
        self.problem.say(*self.refused.values())

    def commit(self) -> bool:
        """Take what is still being typed. False while a value stands refused."""
        for line in self.findChildren(QLineEdit):
            if line.hasFocus():
                line.clearFocus()
        return not self.refused

    def show_settings(self, settings: S) -> None:
        old, self.settings = self.settings, settings
        for path, (widget, show) in self.editors.items():
            if path not in self.refused or settings is not old:
                with QSignalBlocker(widget):
                    show(getattr(*self._owner(path)))
                self.refused.pop(path, None)
        self.problem.say(*self.refused.values())


def fields_of(settings: Settings, section: str = "", but: Sequence[str] = ()) -> list[str]:
    owner = getattr(settings, section) if section else settings
    return [f"{section}.{name}".lstrip(".") for name in type(owner).model_fields if name not in but]
