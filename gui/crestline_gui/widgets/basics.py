"""Labels, buttons and rows. Users' text is never read as markup."""

import html
from collections.abc import Callable, Iterable
from typing import Any

from PySide6.QtCore import QEvent, QObject, QSignalBlocker, Qt
from PySide6.QtGui import QPalette
from PySide6.QtWidgets import (
    QBoxLayout,
    QCheckBox,
    QComboBox,
    QFormLayout,
    QLabel,
    QLayout,
    QPushButton,
    QScrollArea,
    QSplitter,
    QToolButton,
    QWidget,
)

from crestline.presentation import palette
from crestline_gui.appearance import css_colour

SCROLL_BAR_WIDTH = 16  # pixels
_SPLITTER_SIZE = 10_000  # pixels; more than any screen has, so that Qt keeps only the proportion


def tip(text: str) -> str:
    return f"<p>{html.escape(text)}</p>" if text else ""


def label(text: str = "", wrap: bool = False, muted: bool = False, bold: bool = False) -> QLabel:
    made = QLabel(text, wordWrap=wrap, textFormat=Qt.TextFormat.PlainText)
    if muted:
        made.setForegroundRole(QPalette.ColorRole.PlaceholderText)
    if bold:
        font = made.font()
        font.setBold(True)
        made.setFont(font)
    return made


def form_rows(*rows: tuple[str, QWidget]) -> QFormLayout:
    form = QFormLayout()
    for text, widget in rows:
        form.addRow(label(text), widget)
    return form


class Banner(QLabel):
    """A message inside a panel, hidden while it has none."""

    def __init__(self) -> None:
        super().__init__(wordWrap=True, textFormat=Qt.TextFormat.PlainText)
        tint = css_colour(palette.ORANGE, alpha=50)
        self.setStyleSheet(f"background: {tint}; border-left: 3px solid {palette.ORANGE}; padding: 4px 8px")
        self.hide()

    def say(self, *texts: object) -> None:
        self.setText(" ".join(str(text) for text in texts if text))
        self.setVisible(bool(self.text()))


def button(text: str, act: Callable[[], object], help_text: str = "", main: bool = False) -> QPushButton:
    made = QPushButton(text, autoDefault=False)
    made.setToolTip(tip(help_text))
    made.clicked.connect(lambda: act())
    if main:
        made.setStyleSheet(
            f"QPushButton:enabled {{background: {palette.BLUE}; color: white; border: none; border-radius: 3px}}"
            f"QPushButton:hover, QPushButton:focus {{background: {palette.ACCENT}}} QPushButton {{padding: 5px 14px}}"
        )
    return made


def check_box(text: str, checked: bool = False, help_text: str = "") -> QCheckBox:
    box = QCheckBox(text)
    box.setChecked(checked)
    box.setToolTip(tip(help_text))
    return box


class _WheelGuard(QObject):
    """Scrolling past a field must not change its value."""

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Wheel and isinstance(watched, QWidget) and not watched.hasFocus():
            event.ignore()
            return True
        return False


def guard_wheel(widget: QWidget) -> None:
    widget.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
    widget.installEventFilter(_WheelGuard(widget))


class Choice(QComboBox):
    """A combo box of Python values."""

    def __init__(self, options: Iterable[tuple[Any, str]] = (), chosen: Callable[[], object] | None = None) -> None:
        super().__init__()
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        self.setMaximumWidth(340)
        guard_wheel(self)
        self._values: list[Any] = []
        self.offer(options)
        if chosen:
            self.currentIndexChanged.connect(lambda _: chosen())

    def offer(self, options: Iterable[tuple[Any, str]], preferred: Any = None) -> None:
        """Keeps the present choice if it is still offered."""
        kept = self.value
        pairs = list(options)
        with QSignalBlocker(self):
            self.clear()
            self._values = [value for value, _ in pairs]
            self.addItems([text for _, text in pairs])
        self.choose(kept if preferred is None else preferred)

    @property
    def value(self) -> Any:
        return self._values[self.currentIndex()] if self.currentIndex() >= 0 else None

    def choose(self, value: Any) -> None:
        """Without a signal."""
        if value in self._values:
            with QSignalBlocker(self):
                self.setCurrentIndex(self._values.index(value))

    def choose_nothing(self) -> None:
        """Without a signal. The placeholder then shows."""
        with QSignalBlocker(self):
            self.setCurrentIndex(-1)


Item = QWidget | QLayout | str | None  # text is a label, and None is spare room


def _box(direction: QBoxLayout.Direction, items: Iterable[Item], grow: QWidget | QLayout | None) -> QBoxLayout:
    box = QBoxLayout(direction)
    for item in items:
        stretch = 1 if item is grow else 0
        if item is None:
            box.addStretch(1)
        elif isinstance(item, QLayout):
            box.addLayout(item, stretch)
        else:
            box.addWidget(label(item) if isinstance(item, str) else item, stretch)
    return box


def row(*items: Item, grow: QWidget | QLayout | None = None) -> QBoxLayout:
    return _box(QBoxLayout.Direction.LeftToRight, items, grow)


def column(*items: Item, grow: QWidget | QLayout | None = None) -> QBoxLayout:
    return _box(QBoxLayout.Direction.TopToBottom, items, grow)


def holding(layout: QLayout, margin: int = 0) -> QWidget:
    widget = QWidget()
    layout.setContentsMargins(margin, margin, margin, margin)
    widget.setLayout(layout)
    return widget


def folded(title: str, content: QWidget) -> QWidget:
    """Hidden until its heading is clicked."""
    heading = QToolButton(autoRaise=True, arrowType=Qt.ArrowType.RightArrow)
    heading.setText(title)
    heading.setCheckable(True)
    heading.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)

    def unfold(is_open: bool) -> None:
        heading.setArrowType(Qt.ArrowType.DownArrow if is_open else Qt.ArrowType.RightArrow)
        content.setVisible(is_open)

    heading.toggled.connect(unfold)
    content.hide()
    return holding(column(heading, content))


def scrolling(content: QWidget, width: int = 0) -> QScrollArea:
    area = QScrollArea(widgetResizable=True)
    area.setFrameShape(QScrollArea.Shape.NoFrame)
    area.setWidget(content)
    if width:
        area.setFixedWidth(max(width, content.minimumSizeHint().width() + SCROLL_BAR_WIDTH))
    return area


def split(first: QWidget, second: QWidget, share: float, across: bool = False) -> QSplitter:
    splitter = QSplitter(Qt.Orientation.Horizontal if across else Qt.Orientation.Vertical)
    splitter.addWidget(first)
    splitter.addWidget(second)
    splitter.setSizes([int(_SPLITTER_SIZE * share), int(_SPLITTER_SIZE * (1 - share))])
    return splitter
