import gc
import multiprocessing
import threading

import pytest
from PySide6.QtCore import QEvent, QSettings, Qt
from PySide6.QtWidgets import QAbstractButton, QApplication, QDialog, QFileDialog, QMessageBox

from crestline_gui import appearance, state
from crestline_gui.dialogs import messages
from crestline_gui.state import State
from crestline_gui.window import Window


class User:
    """Works the real window. Questions are answered from `answers`, by the text of a button."""

    def __init__(self, qtbot, monkeypatch):
        self.qtbot, self.monkeypatch, self.answers, self.asked = qtbot, monkeypatch, [], []
        monkeypatch.setattr(QMessageBox, "exec", lambda box: self._answer(box))
        self.state = State()
        self.window = Window(self.state)
        self.window.resize(1366, 720)
        self.window.show()

    def _answer(self, box):
        self.asked.append(box.text())
        answer = self.answers.pop(0)
        next(button for button in box.buttons() if button.text().replace("&", "") == answer).click()

    def wait(self):
        def idle():
            QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
            lanes = (self.state.training, self.state.tasks, self.state.refreshing, self.state.saving)
            return not any(lane.busy for lane in lanes) and all(p.settled for p in self.window.panels.values())

        for _ in range(2):
            self.qtbot.wait(10)
            self.qtbot.waitUntil(idle, timeout=240_000)

    def do(self, action, wait=True):
        assert self.window.menus.actions[action].isEnabled(), action
        self.window.menus.actions[action].trigger()
        if wait:
            self.wait()

    def picks(self, path):
        self.monkeypatch.setattr(QFileDialog, "getOpenFileNames", lambda *_: ([str(path)], ""))
        self.monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(path), ""))
        self.monkeypatch.setattr(QFileDialog, "getExistingDirectory", lambda *_: str(path))

    def open(self, path):
        self.picks(path)
        self.do("open")

    def panel(self, name):
        self.do(f"show {name}")
        return self.window.panels[name]

    @property
    def dialog(self):
        return [widget for widget in self.window.findChildren(QDialog) if widget.isVisible()][-1]

    def click(self, text, within=None):
        buttons = (within or self.window).findChildren(QAbstractButton)
        (button,) = [b for b in buttons if b.text().replace("&", "") == text and b.isVisible()]
        assert button.isEnabled(), text
        button.click() if isinstance(within, QMessageBox) else self.qtbot.keyClick(button, Qt.Key.Key_Space)
        self.wait()

    def type(self, editor, text):
        editor.selectAll()
        self.qtbot.keyClicks(editor, text)
        editor.editingFinished.emit()

    def dismiss(self):
        """Close any message, and give its text."""
        boxes = [box for box in self.window.findChildren(QMessageBox) if box.isVisible()]
        texts = [box.text() for box in boxes]
        for box in boxes:
            box.done(0)
        return " ".join(texts)


@pytest.fixture
def user(qtbot, monkeypatch, tmp_path):
    QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, str(tmp_path / "preferences"))
    appearance.preferences().setValue("language", "en")
    appearance.apply()
    monkeypatch.setattr(state, "WINDOW_MODELS", ("auto",))  # the networks would take most of the tests' time
    gc.disable()  # as in the application, where only the GUI thread collects
    threads, processes = set(threading.enumerate()), set(multiprocessing.active_children())
    acting = User(qtbot, monkeypatch)
    yield acting
    monkeypatch.setattr(messages, "choose", lambda _, text, answers: answers[-1][0])
    for window in QApplication.topLevelWidgets():
        if isinstance(window, Window):
            assert window.close()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    gc.collect()
    gc.enable()
    assert set(multiprocessing.active_children()) <= processes
    assert not [t for t in set(threading.enumerate()) - threads if not t.name.startswith("Dummy")]
    assert not [widget for widget in QApplication.topLevelWidgets() if isinstance(widget, Window)]


@pytest.fixture
def dam(user):
    user.click("Demo dam")
    return user


@pytest.fixture
def pit(user):
    user.click("Demo pit")
    return user
