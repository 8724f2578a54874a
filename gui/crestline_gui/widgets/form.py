"""Forms made from the settings' own declarations."""

from collections.abc import Callable, Sequence
from datetime import date
from typing import Any, Generic, Literal, NamedTuple, TypeVar, get_args, get_origin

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
Changed = Callable[[Any], None]

_LABELS = checks.CHOICE_LABELS | mapping.CHOICE_LABELS | report.CHOICE_LABELS


class Editor(NamedTuple):
    widget: QWidget
    show: Callable[[Any], object]  # a value in it


def _text(value: object) -> str:
    if isinstance(value, tuple):
        return ", ".join(map(_text, value))
    if isinstance(value, float):
        return f"{value:.12g}"
    return "" if value is None else str(value)


def _line(changed: Changed, optional: bool) -> Editor:
    line = QLineEdit(placeholderText="–" if optional else "")
    line.setMinimumWidth(56)
    if_empty = None if optional else ""
    line.editingFinished.connect(lambda: changed(line.text().strip() or if_empty))
    return Editor(line, lambda value: line.setText(_text(value)))


def _pair(changed: Changed) -> Editor:
    def either_changed(_: object) -> None:
        changed([line.text() for line in holder.findChildren(QLineEdit)])

    def show(ends: tuple[float, float]) -> None:
        for editor, end in zip((low, high), ends, strict=True):
            editor.show(end)

    low = _line(either_changed, optional=False)
    high = _line(either_changed, optional=False)
    holder = holding(row(low.widget, "–", high.widget))
    return Editor(holder, show)


def _bound(field: FieldInfo, name: str) -> int:
    bounds = [getattr(rule, name) for rule in field.metadata if hasattr(rule, name)]
    return int(bounds[-1])


def _spin(field: FieldInfo, changed: Changed) -> Editor:
    spin = QSpinBox(minimum=_bound(field, "ge"), maximum=_bound(field, "le"))
    spin.setKeyboardTracking(False)
    guard_wheel(spin)
    spin.valueChanged.connect(changed)
    return Editor(spin, spin.setValue)


def _choice(answers: list[tuple[object, str]], changed: Changed, optional: bool) -> Editor:
    if optional:
        answers = [(None, tr("Automatic")), *answers]
    choice: Choice = Choice(answers, lambda: changed(choice.value))
    return Editor(choice, choice.choose)


def _day(changed: Changed) -> Editor:
    day = DayEdit(tr("Automatic"))
    # In quotes, a refused text cannot be taken for a date by the settings' laxer rules.
    day.changed.connect(lambda: changed(f"“{day.text()}”" if day.refused else day.day()))
    return Editor(day, day.set_day)


def _words(kind: Any) -> tuple[str, ...]:
    """The values of a Literal, which may be optional."""
    for option in (kind, *get_args(kind)):
        if get_origin(option) is Literal:
            return get_args(option)
    return ()


def _editor(name: str, field: FieldInfo, changed: Changed) -> Editor:
    kind = field.annotation
    options = get_args(kind)
    optional = type(None) in options
    if kind is bool:
        box = QCheckBox(tr(field.title or name))
        box.toggled.connect(changed)
        return Editor(box, box.setChecked)
    if kind is int:
        return _spin(field, changed)
    if words := _words(kind):
        labels = {key: model.label for key, model in MODELS.items()} if name == "model" else _LABELS
        return _choice([(word, tr(labels[word])) for word in words], changed, optional)
    if bool in options:
        return _choice([(True, tr("Yes")), (False, tr("No"))], changed, optional)
    if date in options:
        return _day(changed)
    if get_origin(kind) is tuple and Ellipsis not in options:
        return _pair(changed)
    return _line(changed, optional)


class Form(QWidget, Generic[S]):
    """Edits some fields of `settings`, named by dotted paths. A refused value is explained in place."""

    edited = Signal(object)

    def __init__(self, settings: S, paths: Sequence[str]) -> None:
        super().__init__()
        self.settings = settings
        self.problem = Banner()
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
        owner = getattr(self.settings, section) if section else self.settings
        return owner, name

    def _add(self, path: str) -> None:
        owner, name = self._owner(path)
        field = type(owner).model_fields[name]
        self.editors[path] = _editor(name, field, lambda value: self._change(path, value))
        self._titles[path] = tr(field.title)
        widget = self.editors[path].widget
        widget.setToolTip(tip(tr(field.description)))
        widget.setAccessibleName(self._titles[path])
        if isinstance(widget, QCheckBox):
            self.rows.addRow(widget)
        else:
            title = label(self._titles[path])
            title.setToolTip(widget.toolTip())
            self.rows.addRow(title, widget)

    def add_beside(self, path: str, extra: QWidget) -> None:
        editor = self.editors[path].widget
        holder = QWidget()
        self.rows.replaceWidget(editor, holder)
        beside = row(editor, extra, grow=editor)
        beside.setContentsMargins(0, 0, 0, 0)
        holder.setLayout(beside)

    def set_row_visible(self, path: str, visible: bool) -> None:
        self.rows.setRowVisible(self.editors[path].widget, visible)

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
        old = self.settings
        self.settings = settings
        for path, (widget, show) in self.editors.items():
            if path not in self.refused or settings is not old:
                owner, name = self._owner(path)
                with QSignalBlocker(widget):
                    show(getattr(owner, name))
                self.refused.pop(path, None)
        self.problem.say(*self.refused.values())


def fields_of(settings: Settings, section: str = "", but: Sequence[str] = ()) -> list[str]:
    owner = getattr(settings, section) if section else settings
    return [f"{section}.{name}".lstrip(".") for name in type(owner).model_fields if name not in but]
