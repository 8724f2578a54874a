"""Line icons in the text colour, sharp at any scale."""

from functools import cache

from PySide6.QtCore import Qt
from PySide6.QtGui import QIcon, QPainter, QPixmap
from PySide6.QtSvg import QSvgRenderer

from crestline.monitoring.results import Status
from crestline.presentation import palette
from crestline_gui.appearance import colour

SIZES = (16, 20, 40, 80)  # pixels
# SVG paths on a square of 24.
ICONS = {
    "new": "M6 3h8l5 5v13H6zM14 3v5h5",
    "open": "M3 19V5h6l2 2h8v3M3 19l3-9h16l-3 9z",
    "save": "M4 4h13l3 3v13H4zM8 4v5h7V4M7 20v-7h10v7",
    "update": "M4 4h16v7M4 4v16h8M4 9h16M9 4v16M18 14v8M14 18h8",
    "type": "M3 7h18v11H3zM7 11h.1M11 11h.1M15 11h.1M8 15h8",
    "undo": "M8 5L4 9l4 4M4 9h10a5 5 0 0 1 0 10h-4",
    "redo": "M16 5l4 4-4 4M20 9H10a5 5 0 0 0 0 10h4",
    "check": "M12 3l8 3v6c0 4-3 7.5-8 9c-5-1.5-8-5-8-9V6zM8.5 12l2.5 2.5l4.5-5",
    "train": "M7 4l12 8l-12 8z",
    "forecast": "M3 4v16h18M6 16l4-5l3 2M15.5 11l1-1.3M19 7l1-1.3",
    "report": "M6 3h13v18H6zM9.5 8h6M9.5 12h6M9.5 16h3",
    "routine": "M4 6h16v14H4zM4 10h16M8 3v5M16 3v5M9 15l2 2l4-4",
    "site": "M3 20h18M10 20V4h4l6 16M3 8h7M3 12h3M5 16h3",
    "readings": "M3 4v16h18M6 14l4-6l4 8l6-9",
    "instruments": "M12 4a8 8 0 1 0 .01 0M12 12l4-4M7 12h.1M9 8h.1M8 21h8",
    "analysis": "M3 4v16h18M6 17L20 6M8 11h.1M12 16h.1M13 8h.1M18 12h.1",
    "models": "M6 7l6 5l-6 5M12 12h6M5 5a2 2 0 1 0 .01 0M5 15a2 2 0 1 0 .01 0M20 10a2 2 0 1 0 .01 0",
    "calendar": "M4 6h16v14H4zM4 10h16M8 3v5M16 3v5",
    "help": "M12 3a9 9 0 1 0 .01 0M9.5 9.5a2.5 2.5 0 1 1 3.5 2.3c-1 .5-1 1-1 2M12 17h.01",
}


# Shapes tell the statuses apart where colours cannot.
STATUS_MARKS = {Status.ALARM: "▲", Status.WATCH: "◆", Status.NOT_ASSESSED: "○", Status.NORMAL: "●"}
_STATUS_SHAPES = {
    Status.ALARM: '<path d="M12 2l11 19H1z" fill="{0}"/>',
    Status.WATCH: '<path d="M12 3l9 9l-9 9l-9-9z" fill="{0}"/>',
    Status.NOT_ASSESSED: '<circle cx="12" cy="12" r="6" fill="none" stroke="{0}" stroke-width="2.5"/>',
    Status.NORMAL: '<circle cx="12" cy="12" r="6.5" fill="{0}"/>',
}


@cache
def status_icon(status: Status) -> QIcon:
    drawn = _drawn(_STATUS_SHAPES[status].format(palette.STATUS_COLOURS[status]))
    drawn.addPixmap(drawn.pixmap(max(SIZES)), QIcon.Mode.Selected)  # untinted
    return drawn


def icon(name: str) -> QIcon:
    pen = f'stroke="{colour(palette.INK).name()}" stroke-width="1.5" stroke-linecap="round" stroke-linejoin="round"'
    return _drawn(f'<path d="{ICONS[name]}" fill="none" {pen}/>')


def _drawn(shapes: str) -> QIcon:
    svg = f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 24 24">{shapes}</svg>'
    renderer = QSvgRenderer(svg.encode())
    drawn = QIcon()
    for size in SIZES:
        picture = QPixmap(size, size)
        picture.fill(Qt.GlobalColor.transparent)
        with QPainter(picture) as painter:
            renderer.render(painter)
        drawn.addPixmap(picture)
    return drawn
