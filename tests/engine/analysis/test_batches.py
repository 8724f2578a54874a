import multiprocessing
import pickle
import subprocess
import sys
import threading
import time
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor
from dataclasses import replace

import psutil
import pytest

from crestline.analysis import checking, reporting, training
from crestline.analysis.batch import cases_of, over_points
from crestline.analysis.opening import open_files
from crestline.cluster import Cluster
from crestline.errors import Cancelled, CrestlineError
from crestline.evaluation.contest import contest
from crestline.jobs import Job
from crestline.project.contents import Project
from crestline.project.store import ProjectFile
from crestline.settings.report import ReportOptions
from crestline.workers import Workers
from engine.analysis import tasks
from engine.sites import assert_same, shifted, small_site, write_csv

SITE = small_site("pit", 4)
CASES = cases_of(SITE, SITE.points)


def eventually(holds):
    deadline = time.monotonic() + 90
    while not holds():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def test_cancel_ends_busy_workers_and_the_pool_can_be_used_again(tmp_path):
    processes, threads = set(multiprocessing.active_children()), set(threading.enumerate())
    with Workers(2) as pool:
        job = Job(workers=pool)
        with ThreadPoolExecutor(1) as thread:
            batch = thread.submit(
                over_points, CASES, lambda c, j: j.call(tasks.waiting, tmp_path / c.label), print, job
            )
            eventually(lambda: len(list(tmp_path.iterdir())) == 2)
            job.cancel.set()
            with pytest.raises(Cancelled):
                batch.result(60)
        assert set(multiprocessing.active_children()) == processes
        eventually(lambda: set(threading.enumerate()) <= threads)
        assert list(Job(workers=pool).map(tasks.doubled, zip(range(50)), ahead=3)) == list(range(0, 100, 2))
    assert set(multiprocessing.active_children()) == processes


@pytest.mark.parametrize("delay", [0.15, 0.3, 0.5])
def test_workers_stop_while_one_is_sending_a_large_result(tmp_path, delay):
    workers = Workers(1)
    for _ in range(20):
        workers.submit(tasks.Bulky, tmp_path / "sending")
    eventually((tmp_path / "sending").exists)
    time.sleep(delay)
    stopping = threading.Thread(target=workers.stop, daemon=True)
    stopping.start()
    stopping.join(60)
    assert not stopping.is_alive()
    with workers:
        assert workers.submit(tasks.doubled, 2).result() == 4


def test_workers_end_with_a_killed_parent():
    script = "import os, time\nfrom crestline.workers import Workers\npool = Workers(1)\n"
    script += "print(pool.submit(os.getpid).result(), flush=True)\npool.submit(time.sleep, 120).result()"
    with subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as parent:
        worker = psutil.Process(int(parent.stdout.readline()))
        parent.kill()

    def ended():
        try:
            return worker.status() == psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return True

    eventually(ended)


def test_a_point_that_kills_its_worker_does_not_stop_the_others():
    with Workers(2) as pool:
        found = over_points(
            CASES, lambda c, job: job.call(tasks.dying_on, c.label, "DB-2"), lambda _, why: str(why), Job(workers=pool)
        )
    assert "worker process ended" in found.pop(1)
    assert found == ["DB-1", "DB-3", "DB-4"]


def test_a_failing_point_does_not_stop_the_others_and_is_tried_again_on_resuming(monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(training, "contest", lambda case, *rest: 1 / (case.label != "DB-2") and contest(case, *rest))
        run = training.run(SITE)
    assert [bool(result.models) for result in run.results] == [True, False, True, True]
    assert "ZeroDivisionError" in str(run.results[1].verdict)
    assert_same(training.resume(SITE, run).results, training.run(SITE).results)


def test_work_that_a_cancel_breaks_off_is_not_kept_as_a_failure():
    def broken_off(case, job):
        job.cancel.set()
        raise CancelledError  # as a cluster's futures do

    kept = []
    with pytest.raises(Cancelled):
        over_points(CASES, broken_off, lambda *_: "failed", Job(), kept.append)
    assert kept == []


def test_a_cancelled_batch_resumes_from_its_project_and_retrains_only_what_it_must(tmp_path):
    file, job = ProjectFile(tmp_path / "a.crestline"), Job()

    def keep(run):
        file.save(Project(site=SITE).with_run(run))
        if len(run.results) == 2:
            job.cancel.set()

    with pytest.raises(Cancelled):
        training.run(SITE, job=job, keep=keep)
    begun, site, told = file.load().latest_run, shifted(SITE, 1.0), []
    done = training.resume(site, begun, Job(told.append))
    assert done.id == begun.id and done.results[1] is begun.results[1]
    assert_same(done.results, training.run(site).results)
    fractions = [progress.fraction for progress in told]
    assert fractions == sorted(fractions) and fractions[-1] == pytest.approx(1)
    assert {progress.point for progress in told} == {"DB-1", "DB-3", "DB-4"}


def test_workers_that_cannot_see_this_machines_files_are_given_no_path(tmp_path):
    class Elsewhere(Workers):
        IS_LOCAL = Cluster.IS_LOCAL

        def submit(self, function, *args):
            assert b"pathlib" not in pickle.dumps(args)
            future = Future()
            future.set_result(function(*args))
            return future

    job = Job(workers=Elsewhere())
    site = replace(open_files([write_csv(small_site("pit"), tmp_path / "a.csv")], job=job).site, kind=SITE.kind)
    material = reporting.Material(site, training.run(site, job=job))
    for names in (["a.xlsx"], ["a.docx", "b.xlsx"]):
        reporting.write_report(material, ReportOptions(), [tmp_path / name for name in names], job)
    assert {path.name for path in tmp_path.iterdir()} == {"a.csv", "a.xlsx", "a.docx", "b.xlsx"}


def test_a_dask_cluster_gives_the_same_numbers():
    from distributed import LocalCluster

    site = small_site("dam", 3)
    options = {"host": "127.0.0.1", "dashboard_address": None, "worker_dashboard_address": None}
    options["scheduler_kwargs"] = {"dashboard": False, "dashboard_address": "127.0.0.1:0"}
    with LocalCluster(n_workers=0, threads_per_worker=1, **options) as dask:
        with pytest.raises(CrestlineError, match="no workers"):
            Cluster(dask.scheduler_address)
        dask.scale(2)
        dask.wait_for_workers(2, 90)
        with Cluster(dask.scheduler_address) as cluster:
            job = Job(workers=cluster)
            assert cluster.count == 2
            assert_same(training.run(site, job=job).results, training.run(site).results)
            assert_same(checking.check(site, job=job), checking.check(site))
            job = replace(job, progress=lambda _: job.cancel.set())
            with pytest.raises(Cancelled):
                training.run(site, job=job)
