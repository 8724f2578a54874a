"""Times a report of a synthetic dam against drawing its figures alone with default matplotlib.

python tests/benchmarks/report_speed.py [--points 200] [--kind yearly] [--jobs N]
"""

import argparse
import io
import tempfile
import threading
import time
from contextlib import suppress
from functools import partial
from pathlib import Path

import psutil

from crestline import synthetic
from crestline.analysis import checking, reporting
from crestline.errors import Cancelled
from crestline.jobs import Job
from crestline.settings.report import FORMATS, ReportOptions
from crestline.workers import Workers


def default_matplotlib(charts, dpi):
    """The same curves at the same size, as a script would draw them."""
    import matplotlib.pyplot as plt

    plt.switch_backend("agg")
    began = time.perf_counter()
    for chart in charts:
        heights = [panel.height for panel in chart.panels]
        figure, grid = plt.subplots(
            len(heights), figsize=(6.85, sum(heights) + 0.7), height_ratios=heights, squeeze=False
        )
        for axes, panel in zip(grid[:, 0], chart.panels, strict=True):
            for trace in panel.traces:
                if trace.style == "band":
                    axes.fill_between(trace.x, trace.y, trace.upper, alpha=0.2, label=trace.label)
                else:
                    axes.plot(trace.x, trace.y, "." if trace.style == "dots" else "-", label=trace.label)
            axes.set(xlabel=panel.x_label, ylabel=panel.y_label)
        if any(trace.label for trace in chart.panels[0].traces):
            grid[0, 0].legend()
        figure.savefig(io.BytesIO(), dpi=dpi)
        plt.close(figure)
    return time.perf_counter() - began


def measured(work):
    """Seconds, and the peak megabytes of this process and its workers together."""
    done, peaks, process = threading.Event(), [0], psutil.Process()

    def watch():
        while not done.wait(0.1):
            with suppress(psutil.NoSuchProcess):
                peaks.append(sum(p.memory_info().rss for p in (process, *process.children(recursive=True))))

    threading.Thread(target=watch).start()
    began = time.perf_counter()
    try:
        work()
    finally:
        done.set()
    return time.perf_counter() - began, max(peaks) / 1e6


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--points", type=int, default=200)
    parser.add_argument("--kind", default="yearly")
    parser.add_argument("--jobs", type=int)
    arguments = parser.parse_args()
    site, options = synthetic.dam(points=arguments.points, faults=True).site, ReportOptions(kind=arguments.kind)
    with Workers(arguments.jobs) as workers, tempfile.TemporaryDirectory() as folder:
        job = Job(workers=workers)
        material = reporting.Material(site, overview=checking.check(site, job=job))
        charts = reporting.preview(material, options, job).document.charts(".pdf")
        plain, sharp = (default_matplotlib(charts, dpi) for dpi in (100, reporting.REPORT_DPI))
        print(f"{arguments.points} points, {len(charts)} figures, {workers.count} workers")
        print(f"default matplotlib: {plain:.1f} s at 100 dpi, {sharp:.1f} s at the report's {reporting.REPORT_DPI} dpi")
        for suffixes in (*([suffix] for suffix in FORMATS), list(FORMATS)):
            paths = [Path(folder, f"report{suffix}") for suffix in suffixes]
            seconds, megabytes = measured(partial(reporting.write_report, material, options, paths, job))
            ratios = f"{seconds / plain:.2f} and {seconds / sharp:.2f} times those"
            print(f"{' '.join(suffixes):24}{seconds:5.1f} s, {ratios}, {megabytes:.0f} MB")
        threading.Timer(1, job.cancel.set).start()
        began = time.perf_counter()
        try:
            reporting.write_report(material, options, paths, job)
        except Cancelled:
            print(f"Cancel took {time.perf_counter() - began - 1:.2f} s")


if __name__ == "__main__":
    main()
