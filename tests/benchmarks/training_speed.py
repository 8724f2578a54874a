"""Training speed and memory on synthetic dams. Needs the `bench` extra.

python tests/benchmarks/training_speed.py swarm | auto | scaling | workers [--scale 0.1]

Each job is a fresh process, timed from start to exit, once through the command line and once through Python. Memory is
the peak of the resident sizes of the process and its workers added up, so shared libraries count more than once.
"""

import argparse
import subprocess
import sys
import tempfile
import time
from contextlib import nullcontext, suppress
from pathlib import Path

WAYS = ("command line", "Python")


def synthetic_site(points, readings):
    """Weekly readings, or more often where they would not fit into twenty years."""
    from dataclasses import replace

    from crestline import synthetic

    every = min(7, 20 * 365.25 / readings)
    site = synthetic.dam(points=points, years=(1.03 * readings + 2) * every / 365.25, every=every).site
    return replace(site, points=tuple(replace(point, readings=point.readings[:readings]) for point in site.points))


def write_site(folder, points, readings):
    """A folder with a table of readings and a table of daily loads."""
    import pandas as pd

    site, folder = synthetic_site(points, readings), folder / f"{points}x{readings}"
    folder.mkdir(exist_ok=True)
    for name, columns in (
        ("readings", {point.name: point.readings for point in site.points}),
        ("loads", {load.role.value: load.readings for load in site.loads}),
    ):
        table = pd.DataFrame({heading: pd.Series(r.values, r.times) for heading, r in columns.items()})
        table.to_csv(folder / f"{name}.csv", index_label="date")
    return folder


def measure(label, *command):
    """Seconds, and the peak in megabytes."""
    import psutil

    with tempfile.TemporaryFile() as said:
        start, peak = time.perf_counter(), 0
        process = psutil.Popen([sys.executable, *map(str, command)], stdout=said, stderr=said)
        while process.poll() is None:
            with suppress(psutil.Error):
                peak = max(peak, sum(one.memory_info().rss for one in (process, *process.children(recursive=True))))
            time.sleep(0.05)
        seconds = time.perf_counter() - start
        said.seek(0)
        text = said.read().decode(errors="replace")
    if process.returncode or "calculation failed" in text:
        raise subprocess.SubprocessError(text[-2000:])
    print(f"{label:<60}{seconds:8.1f} s{peak / 1e6:8.0f} MB", flush=True)
    return seconds, peak / 1e6


def train(way, site, model="auto", jobs=2):
    label = f"{model}, {site.name}, {jobs} at a time, {way}"
    if way == "Python":
        return measure(label, __file__, "from-python", site, model, jobs)
    options = ["--set", f"models={model}", "--jobs", jobs, "--report", "none", "--out", site.with_name("out")]
    return measure(label, "-c", "from crestline.cli import main; main()", "run", site, *options)


def from_python(site, model, jobs):
    from crestline.analysis import keeping, training
    from crestline.jobs import Job
    from crestline.settings.recipe import Recipe
    from crestline.workers import Workers

    project, _ = keeping.open_project([Path(site)])
    with Workers(int(jobs)) if int(jobs) > 1 else nullcontext() as workers:
        run = training.run(project.site, Recipe(models=(model,)), job=Job(workers=workers))
    assert all(model in result.models for result in run.results)


def trees_peer(site, jobs):
    """Boosted trees on the nine factors and the lagged loads, as an engineer would script them, on the same cores."""
    import numpy as np
    import pandas as pd
    from joblib import Parallel, delayed
    from sklearn.ensemble import GradientBoostingRegressor

    readings, loads = (pd.read_csv(Path(site, n), index_col=0, parse_dates=True) for n in ("readings.csv", "loads.csv"))
    lives = {"level": (3, 10, 30, 90), "temperature": (1, 3, 7, 15, 30, 60, 120), "rainfall": (1, 3, 10, 30)}
    lagged = [loads[name].ewm(halflife=life).mean() for name in lives for life in lives[name]]
    x = pd.concat([loads, *lagged], axis=1).loc[readings.index].to_numpy()
    t, h = (readings.index - readings.index[0]).days.to_numpy() + 30.0, x[:, 0] - x[:, 0].mean()
    waves = [wave(k * 2 * np.pi * t / 365) for k in (1, 2) for wave in (np.sin, np.cos)]
    x, n = np.column_stack([h, h**2, h**3, *waves, t / 100, np.log(t / 100), x]), int(0.8 * len(t))

    def predict(y):
        trees = GradientBoostingRegressor(n_estimators=1000, learning_rate=0.01, max_depth=2, subsample=0.5)
        return trees.fit(x[:n], y[:n]).predict(x)

    Parallel(int(jobs))(delayed(predict)(readings[name].to_numpy()) for name in readings)


def swarm(folder, scale):
    """The published MPSO search, against the same swarm a particle at a time in torch. Target: 10 times faster."""
    import numpy as np
    import torch
    from threadpoolctl import threadpool_limits

    from crestline.analysis.batch import cases_of
    from crestline.models.neural.descent import BpNet
    from crestline.models.neural.published.bp import weight_problem
    from crestline.models.neural.published.training_set import TrainingSet
    from crestline.models.part import TrainingPart
    from crestline.optimizers.base import Problem
    from crestline.optimizers.swarm import mpso
    from crestline.settings.recipe import PRESETS, Recipe
    from crestline.synthetic import pit

    torch.set_num_threads(1)
    threadpool_limits(1)  # idle math threads spin, which would count as CPU time

    def compare(site):
        part = TrainingPart.of(cases_of(site, site.points[:1])[0].record, recipe := Recipe().changed(PRESETS["paper"]))
        samples = TrainingSet(part.folds[-1], recipe, flat=True).samples
        x, y, (units,) = torch.from_numpy(samples.x).flatten(1), torch.from_numpy(samples.y), recipe.bp.layers
        net = torch.nn.Sequential(torch.nn.Linear(x.shape[1], units), torch.nn.Tanh(), torch.nn.Linear(units, 1))

        @torch.no_grad()
        def error(particle):
            torch.nn.utils.vector_to_parameters(torch.tensor(particle, dtype=torch.float32), net.parameters())
            return torch.nn.functional.mse_loss(net(x)[:, 0], y).item()

        def timed(problem):
            start = time.process_time()
            best = list(mpso(problem, recipe.swarm, np.random.default_rng(0)))[-1]
            return time.process_time() - start, best.error

        batched = weight_problem(BpNet(x.shape[1], (units,)), samples)
        plain = Problem(lambda particles: np.array([error(one) for one in particles]), batched.low, batched.high)
        (ours, our_error), (theirs, their_error) = (min(timed(p) for _ in range(3)) for p in (batched, plain))
        print(
            f"{site.kind}, {len(y)} readings, {len(batched.low)} weights: {ours:.3f} s against {theirs:.3f} s of CPU,",
            f"{theirs / ours:.1f} times faster; errors {our_error:.4f} and {their_error:.4f}",
        )

    for site in (pit().site, synthetic_site(1, 150), synthetic_site(1, 1000)):
        compare(site)
    for way in WAYS:
        train(way, write_site(folder, 1, round(1000 * scale)), "mpso-bp")


def auto(folder, scale):
    """`auto` on 200 points of 1,000 readings. Target: 5 times faster than the trees peer, under 1 GB."""
    site = write_site(folder, round(200 * scale), 1000)
    ours = [train(way, site)[0] for way in WAYS]
    peer, _ = measure(f"trees peer, {site.name}, 2 at a time", __file__, "trees-peer", site, 2)
    print("times faster:", *(f"{peer / seconds:.1f} ({way})" for way, seconds in zip(WAYS, ours, strict=True)))


def scaling(folder, scale):
    """Ten times the readings or the points. Target: at most 12 times the time and memory; networks stay bounded."""
    many, points = round(10_000 * scale), max(round(20 * scale), 1)
    for model, small, large in (
        ("auto", (1, many), (1, 10 * many)),
        ("auto", (points, 1000), (10 * points, 1000)),
        ("ssa-lstm,mpso-bp", (points, 1000), (10 * points, 1000)),
        ("mpso-bp", (1, many), (1, 10 * many)),
        ("lstm", (1, many), (1, 10 * many)),
    ):
        sites = [write_site(folder, *size) for size in (small, large)]
        for way in WAYS if model == "auto" else WAYS[:1]:
            (time_before, memory_before), (time_after, memory_after) = (train(way, site, model) for site in sites)
            print(f"  time × {time_after / time_before:.1f}, memory × {memory_after / memory_before:.1f}")


def workers(folder, scale):
    """Two workers against one on a batch. Target: 1.7 times faster."""
    site = write_site(folder, round(200 * scale), 1000)
    for way in WAYS:
        print(f"  {train(way, site, jobs=1)[0] / train(way, site, jobs=2)[0]:.2f} times faster")


if __name__ == "__main__":
    if step := {"from-python": from_python, "trees-peer": trees_peer}.get("".join(sys.argv[1:2])):
        step(*sys.argv[2:])
        sys.exit()
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    commands = parser.add_subparsers(required=True)
    for benchmark in (swarm, auto, scaling, workers):
        command = commands.add_parser(benchmark.__name__, help=benchmark.__doc__)
        command.add_argument("--scale", type=float, default=1.0, help="a share of the full size, for a quick try")
        command.set_defaults(benchmark=benchmark)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        arguments.benchmark(Path(scratch), arguments.scale)
