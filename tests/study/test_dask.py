"""Batches on a real scheduler and workers, which these tests start on the loopback interface."""

import json
import os
import pickle
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import pytest
import xarray as xr

from clusterbook import InputError, RunError, load, sweep
from clusterbook.questions import find_question
from clusterbook.study.batch import Pool, Task, code_digest, remote
from clusterbook.study.sweep import sweep_each
from workbooks import COMMAND, run, wait_until

distributed = pytest.importorskip("distributed")
pytestmark = pytest.mark.xdist_group("dask")

SIMULATION = load("textbook", {"simulation.duration": "20 d", "simulation.runs": 4})
OVER = {"job.gpus": [1000, 10_000, 100_000], "simulation.seed": list(range(8))}


class Cluster(NamedTuple):
    address: str
    scheduler: subprocess.Popen
    workers: list[subprocess.Popen]


@contextmanager
def cluster_of(workers, folder):
    """Each process has a folder of its own."""
    processes = []

    def start(program, *words):
        (home := folder / f"dask-{len(processes)}").mkdir()
        command = [sys.executable, "-m", f"distributed.cli.{program}", *words, "--host=127.0.0.1", "--no-dashboard"]
        command.append("--dashboard-address=127.0.0.1:0")
        processes.append(subprocess.Popen(command, cwd=home, stderr=subprocess.DEVNULL))

    try:
        found = folder / "scheduler.json"
        start("dask_scheduler", "--port=0", f"--scheduler-file={found}")
        wait_until(lambda: found.exists() and found.read_text().endswith("}"))
        address = json.loads(found.read_text())["address"]
        for _ in range(workers):
            start("dask_worker", address, "--nthreads=1", "--no-nanny")
        with distributed.Client(address, set_as_default=False) as client:
            client.wait_for_workers(workers, timeout=120)
        yield Cluster(address, processes[0], processes[1:])
    finally:
        for process in processes:
            process.kill()
            process.wait()


@pytest.mark.slow
def test_the_loss_of_one_worker_changes_nothing_and_that_of_all_is_one_message(tmp_path, monkeypatch):
    monkeypatch.setattr(remote, "NO_WORKER_SECONDS", 1)
    expected = sweep("simulate", SIMULATION, OVER, workers=1)
    with cluster_of(2, tmp_path) as cluster:

        def sweep_and_kill(worker):
            pool = Pool(scheduler=cluster.address, on_progress=lambda done, total: done == 2 and worker.kill())
            return sweep_each(find_question("simulate"), [SIMULATION], OVER, pool)

        found, errors = sweep_and_kill(cluster.workers[0])
        assert (errors, cluster.workers[0].wait(10)) == ([], -9)
        xr.testing.assert_identical(found.isel(case=0), expected)

        with pytest.raises(RunError, match=r"all workers of .* are gone. Finished cases are kept"):
            sweep_and_kill(cluster.workers[1])
    assert len(list(Path(os.environ["CLUSTERBOOK_CACHE"]).iterdir())) >= 2
    xr.testing.assert_identical(sweep("simulate", SIMULATION, OVER, workers=1), expected)


@pytest.mark.slow
def test_a_report_is_the_same_there_and_a_lost_scheduler_is_one_message(empty_folder):
    Path("mine.yaml").write_text("extends: textbook\nvalues: {job.gpus: 640}")
    with cluster_of(1, empty_folder) as cluster:
        for out, flags in {"here": [], "there": ["--scheduler", cluster.address]}.items():
            assert run("report", "interruptions", "mine.yaml", "--out", out, *flags).returncode == 0
        assert Path("here/interruptions.html").read_bytes() == Path("there/interruptions.html").read_bytes()

        seeds = f"simulation.seed={';'.join(map(str, range(200)))}"
        words = ["calc", "simulate", "textbook", "--over", seeds, "--scheduler", cluster.address]
        with subprocess.Popen([*COMMAND, *words], stderr=subprocess.PIPE, text=True) as command:
            assert command.stderr.readline() == "1 of 200 done\n"
            cluster.scheduler.kill()
            lines = command.stderr.read().splitlines()
    assert command.returncode == 1
    [message] = [line for line in lines if not line.endswith("of 200 done")]
    assert message.startswith(f"error: the Dask scheduler at {cluster.address} was lost. Finished cases are kept")
    assert list(Path(os.environ["CLUSTERBOOK_CACHE"]).iterdir())


def test_a_remote_job_brings_its_files(tmp_path):
    (trace := tmp_path / "trace.csv").write_text("object\na\nb\na\na\n")
    job = Task(find_question("cache").answer, load("textbook", {"storage.trace": str(trace)}))
    files = {key: path.read_bytes() for key, path in job.files().items()}
    trace.unlink()
    assert isinstance(job.attempt(), InputError)
    assert remote.attempt_remotely(pickle.dumps(job), code_digest(), files)["hit_rate"] == 0.5
    assert "another version" in str(remote.attempt_remotely(b"", "other code", {}))
