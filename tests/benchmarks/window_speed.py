"""Time to a shown window, and the longest event-loop stall while the window is in use. Needs a display."""

import csv
import statistics
import subprocess
import sys
import tempfile
import time
from itertools import pairwise
from pathlib import Path

PANELS = ("site", "overview", "alarms", "readings", "register", "regression", "correlation", "plots", "corrections")
BARE = """
import pyqtgraph as pg
from PySide6.QtWidgets import QApplication, QMainWindow
app = QApplication([]); window = QMainWindow(); window.setCentralWidget(pg.PlotWidget()); window.resize(1366, 720)
window.show(); app.processEvents(); print(flush=True)
"""
OURS = """
import sys
from crestline_gui import launch
app = launch.QApplication([]); window = launch.start(app)
app.processEvents(); assert "torch" not in sys.modules; print(flush=True)
"""


def time_to_show(code):
    start = time.perf_counter()
    with subprocess.Popen([sys.executable, "-c", code], stdout=subprocess.PIPE) as process:
        assert process.stdout.readline()
        return time.perf_counter() - start


def write(path, points, readings, minutes):
    import numpy as np

    rng, day = np.random.default_rng(0), np.arange(readings) * minutes / 1440
    level = 140 + 6 * np.sin(day / 58.1) + 2 * np.sin(day / 17)
    values = level[:, None] * rng.uniform(0.2, 1, points) + rng.normal(0, 0.2, (readings, points))
    times = np.datetime64("2005-01-01T00:00") + np.arange(readings) * np.timedelta64(minutes, "m")
    with path.open("w", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["date", "level", *(f"P{k}" for k in range(points))])
        writer.writerows(
            [t, *row] for t, row in zip(times.astype(str), np.c_[level, values].round(3).tolist(), strict=True)
        )
    return path


def in_use(folder):
    from PySide6.QtCore import QEventLoop, QSettings, Qt, QTimer
    from PySide6.QtWidgets import QApplication, QFileDialog

    from crestline_gui import launch

    files = {
        "2,000 points × 400 readings": write(folder / "wide.csv", 2000, 400, 7 * 1440),
        "1 point × 1,000,000 readings": write(folder / "long.csv", 1, 1_000_000, 5),
        "1 point × 5,000 readings": write(folder / "small.csv", 1, 5000, 1440),
    }
    QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, str(folder))
    application = QApplication([])
    window = launch.start(application)
    state, actions, panels = window.state, window.menus.actions, window.panels

    def busy():
        lanes = (state.tasks, state.training, state.refreshing, state.saving)
        return any(lane.busy for lane in lanes) or not all(panel.settled for panel in panels.values())

    def step(name, act, still=busy):
        loop, ticker, ticks, ends = QEventLoop(), QTimer(interval=2, timerType=Qt.TimerType.PreciseTimer), [], []

        def tick():
            ticks.append(time.perf_counter())
            ends[:] = [] if still() else ends or ticks[-1:]
            if ends and ticks[-1] - ends[0] > 0.15:
                loop.quit()

        ticker.timeout.connect(tick)
        ticker.start()
        ticks.append(time.perf_counter())
        act()
        loop.exec()
        ticker.stop()
        stall = max(b - a for a, b in pairwise(ticks))
        print(f"  {name:<22}{ends[0] - ticks[0]:8.2f} s   longest stall {1000 * stall:4.0f} ms", flush=True)
        if box := QApplication.activeModalWidget():
            box.close()

    def saving(name, action):
        QFileDialog.getSaveFileName = lambda *_: (str(folder / name), "")
        actions[action].trigger()

    step("first screen", lambda: None)
    for title, path in files.items():
        print(title)
        step("import", lambda path=path: window.files.open([path]), lambda: state.tasks.busy)
        if path.stem != "long":
            step("the check that follows", lambda: None)
        step("preprocessing", actions["show preprocessing"].trigger)
        for name in ("gaussian", "wavelet", "interpolate"):
            step(f"preview: {name}", panels["preprocessing"].form.editors[f"cleaning.{name}"].widget.click)
        state.set(recipe=type(state.project.recipe)())
        if path.stem == "long":
            box = panels["preprocessing"].chart.items[0].vb
            step("zoom", lambda box=box: box.scaleBy(x=0.1))
        if path.stem == "wide":
            step("save", lambda: saving("wide.crestline", "save"))
            for number, name in enumerate(PANELS):
                step(f"show {name}", actions[f"show {name}"].trigger)
                step("  select a point", lambda number=number: state.select((state.site.points[number].id,)))
                if name == "site":
                    step("  move the slider", lambda: panels["site"].slider.setValue(60))
                if name == "register":
                    table = panels["register"].table
                    step("  select every row", lambda table=table: table.select_rows(set(range(2001))))
                    step("  fill every unit", lambda table=table: table.source.setData(table.source.index(5, 2), "mm"))
            state.set(recipe=state.project.recipe.changed({"models": ["structural"]}))
            for action in ("train all", "forecast"):
                step(action, actions[action].trigger)
            step(
                "every point's scores",
                lambda: (state.wanted.emit("results"), panels["results"].tables.setCurrentIndex(5)),
            )
            step("export to Excel", lambda: saving("wide.xlsx", "xlsx"))
        if path.stem == "small":
            state.set(recipe=state.project.recipe.changed({"models": ["ssa-lstm"]}))
            until = time.perf_counter() + 15
            step("search, first 15 s", actions["train"].trigger, lambda until=until: time.perf_counter() < until)
            step("cancel", actions["cancel"].trigger)
        state.open(None)
    window.close()


if __name__ == "__main__":
    runs = [(time_to_show(BARE), time_to_show(OURS)) for _ in range(7)]
    bare, ours = map(statistics.median, zip(*runs, strict=True))
    print(f"window shown in {ours:.2f} s; bare PySide6 and pyqtgraph {bare:.2f} s; ratio {ours / bare:.2f}")
    with tempfile.TemporaryDirectory() as scratch:
        in_use(Path(scratch))
