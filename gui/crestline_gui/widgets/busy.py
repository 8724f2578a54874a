"""A lane's progress, time left and Cancel button."""

from time import monotonic

from PySide6.QtWidgets import QProgressBar, QSizePolicy, QWidget

from crestline.i18n import tr
from crestline.jobs import Progress
from crestline_gui.lane import Lane
from crestline_gui.widgets.basics import button, label, row


def duration(seconds: float) -> str:
    if seconds < 90:
        return tr("{n} s", n=max(round(seconds), 1))
    return tr("{n} min", n=round(seconds / 60)) if seconds < 5400 else tr("{n} h", n=round(seconds / 3600, 1))


class Busy(QWidget):
    """Shown only while the lane works."""

    def __init__(self, lane: Lane, wide: bool = False) -> None:
        super().__init__()
        self.lane, self._began = lane, monotonic()
        self.text, self.left, self.bar = label(), label(muted=True), QProgressBar(textVisible=False)
        self.cancel = button(tr("Cancel"), lane.cancel)
        self.cancel.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        if not wide:
            self.bar.setFixedSize(140, 12)
        self.text.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Preferred)
        self.text.setMinimumWidth(1)
        self.setLayout(layout := row(self.text, self.bar, self.left, self.cancel, grow=self.bar if wide else None))
        layout.setContentsMargins(0, 0, 0, 0)
        lane.progressed.connect(self._advance)
        lane.busy_changed.connect(self._reset)
        self._reset()

    def _reset(self) -> None:
        self._began = monotonic()
        self.bar.setRange(0, 0)
        self.text.setText(tr("Starting"))
        self.left.clear()
        if self.parent() or not self.lane.busy:
            self.setVisible(self.lane.busy)

    def _advance(self, progress: Progress) -> None:
        text = str(progress.text)
        self.text.setText(text if progress.point in text else f"{progress.point}: {text}")
        if progress.fraction > 0:
            self.bar.setRange(0, 1000)
            self.bar.setValue(round(1000 * progress.fraction))
            left = (monotonic() - self._began) * (1 / progress.fraction - 1)
            self.left.setText(tr("about {time} left", time=duration(left)))
