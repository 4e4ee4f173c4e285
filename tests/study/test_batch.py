import os
import signal
import subprocess
from contextlib import closing, suppress
from dataclasses import replace
from pathlib import Path

import psutil
import pytest
import xarray as xr

from clusterbook import RunError, load, sweep
from clusterbook.study.batch import Pool, Task, run_batch, store
from workbooks import COMMAND, is_running, wait_until

SIMULATION = load("textbook", {"simulation.duration": "20 d", "simulation.runs": 4})
OVER = {"job.gpus": [1000, 10_000, 100_000], "recovery.restart": ["1 min", "10 min"]}
CALLS = []


def doubled(scenario):
    CALLS.append(scenario["job.gpus"])
    return 2 * scenario["job.gpus"] if scenario["job.gpus"] != 13 else 1 / 0


def jobs(*sizes, **values):
    CALLS.clear()
    return [Task(doubled, load("textbook", {"job.gpus": size} | values)) for size in sizes]


def interrupt_after_two(work):
    with closing(run_batch(work, Pool(1))) as outcomes:
        next(outcomes), next(outcomes)


@pytest.mark.slow
def test_results_do_not_depend_on_the_worker_count():
    one, two = (sweep("simulate", SIMULATION, OVER, workers=workers) for workers in (1, 2))
    xr.testing.assert_identical(one, two)


def test_a_batch_that_cannot_resume_still_shows_its_progress():
    own = {"with_reserve": lambda needed, reserve: needed}
    work, steps = [replace(job, scenario=job.scenario.with_formulas(own)) for job in jobs(1, 2)], []
    assert dict(run_batch(work, Pool(1, None, lambda *step: steps.append(step)))) == {0: 2, 1: 4}
    assert steps == [(1, 2), (2, 2)]


def test_a_bad_case_is_reported_and_only_it_is_run_again():
    results = dict(run_batch(jobs(1, 13, 3), Pool(1)))
    assert (results[0], type(results[1]), results[2]) == (2, RunError, 6)
    assert dict(run_batch(jobs(1, 14, 3), Pool(1))) == {0: 2, 1: 28, 2: 6}
    assert CALLS == [14]


def test_an_interrupted_batch_resumes_and_a_finished_one_leaves_nothing():
    interrupt_after_two(jobs(1, 2, 3))
    assert (dict(run_batch(jobs(1, 2, 3), Pool(1))), CALLS) == ({0: 2, 1: 4, 2: 6}, [3])
    assert list(Path(os.environ["CLUSTERBOOK_CACHE"]).iterdir()) == []


@pytest.mark.parametrize("change", ["value", "file", "code"])
def test_nothing_is_reused_after_a_change(change, tmp_path, monkeypatch):
    (trace := tmp_path / "trace.csv").write_text("object\na\n")
    values = {"storage.trace": str(trace)}
    interrupt_after_two(jobs(1, 2, 3, **values))
    if change == "value":
        values["spares.reserve"] = "3%"
    elif change == "file":
        trace.write_text("object\nb\n")
    else:
        monkeypatch.setattr(store, "code_digest", lambda: "edited")
    list(run_batch(jobs(1, 2, 3, **values), Pool(1)))
    assert CALLS == [1, 2, 3]


@pytest.mark.slow
@pytest.mark.parametrize("stop", [signal.SIGHUP, signal.SIGKILL])
def test_workers_end_with_their_parent(stop):
    endless = ["--set", "simulation.duration=10 years", "--set", "job.gpus=1M", "--over", "simulation.seed=1;2;3;4"]
    parent = psutil.Popen(
        [*COMMAND, "calc", "simulate", "textbook", "--workers=2", *endless],
        stderr=subprocess.DEVNULL,
        preexec_fn=lambda: signal.signal(signal.SIGHUP, signal.SIG_DFL),  # nohup would have it ignored
    )
    children = []
    try:
        # The workers are the children that compute, and not loky's book-keepers.
        wait_until(lambda: sum(child.cpu_times().user > 1.5 for child in parent.children()) == 2)
        children = parent.children(recursive=True)
        parent.send_signal(stop)
        assert parent.wait(60) == -stop
        wait_until(lambda: not any(is_running(child.pid) for child in children), 30)
    finally:
        for process in [*children, parent]:
            with suppress(psutil.NoSuchProcess):
                process.kill()
