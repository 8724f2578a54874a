"""A lane's progress, time left and Cancel button."""

from time import monotonic

from PySide6.QtWidgets import QProgressBar, QSizePolicy, QWidget

from crestline.i18n import tr
from crestline.jobs import Progress
from crestline_gui.lane import Lane
from crestline_gui.widgets.basics import button, label, row

MINUTE = 60  # s
HOUR = 3600  # s
BAR_STEPS = 1000


def duration(seconds: float) -> str:
    if seconds < 1.5 * MINUTE:
        return tr("{n} s", n=max(round(seconds), 1))
    if seconds < 1.5 * HOUR:
        return tr("{n} min", n=round(seconds / MINUTE))
    return tr("{n} h", n=round(seconds / HOUR, 1))


class Busy(QWidget):
    """Shown only while the lane works."""

    def __init__(self, lane: Lane, wide: bool = False) -> None:
        super().__init__()
        self.lane = lane
        self._began = monotonic()
        self.text = label()
        self.left = label(muted=True)
        self.bar = QProgressBar(textVisible=False)
        self.cancel = button(tr("Cancel"), lane.cancel)
        self.cancel.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        if not wide:
            self.bar.setFixedSize(140, 12)
        self.text.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Preferred)
        self.text.setMinimumWidth(1)
        layout = row(self.text, self.bar, self.left, self.cancel, grow=self.bar if wide else None)
        self.setLayout(layout)
        layout.setContentsMargins(0, 0, 0, 0)
        lane.progressed.connect(self._advance)
        lane.busy_changed.connect(self._reset)
        self._reset()

    def _reset(self) -> None:
        self._began = monotonic()
        self.bar.setRange(0, 0)  # Qt's bar for an unknown length
        self.text.setText(tr("Starting"))
        self.left.clear()
        if self.parent() or not self.lane.busy:  # shown with no parent, it would be a window of its own
            self.setVisible(self.lane.busy)

    def _advance(self, progress: Progress) -> None:
        text = str(progress.text)
        self.text.setText(text if progress.point in text else f"{progress.point}: {text}")
        if progress.fraction > 0:
            self.bar.setRange(0, BAR_STEPS)
            self.bar.setValue(round(BAR_STEPS * progress.fraction))
            left = (monotonic() - self._began) * (1 / progress.fraction - 1)
            self.left.setText(tr("about {time} left", time=duration(left)))
