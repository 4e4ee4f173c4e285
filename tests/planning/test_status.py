"""What the my-run report is made from."""

from pathlib import Path

import numpy as np
import pytest

from clusterbook import InputError, load, run_status
from clusterbook.models.training.drift import pace_change
from example_run import PATH, example
from made_runs import BATCH, SEQUENCE, as_files, make_run, megatron


def test_the_example_is_synthetic_and_says_so():
    assert PATH.read_text() == example()
    assert PATH.read_text().startswith("# Synthetic")
    status = run_status("h100-cluster")
    assert (status.synthetic, status.change.kind) == (True, "jump")


def test_logs_are_found_by_a_pattern_and_progress_falls_at_each_restart(tmp_path):
    for name, text in as_files(make_run(steps=900, crashes=[333, 777]), megatron).items():
        (tmp_path / name).write_text(text)
    status = run_status(load("h100-cluster", {"job.logs": [str(tmp_path / "job-*.log")]}))
    progress = status.progress
    assert not status.synthetic
    assert progress["tokens"][progress["restart"]].tolist() == pytest.approx(
        [332 * BATCH * SEQUENCE, 776 * BATCH * SEQUENCE], rel=1e-3
    )
    assert (progress["tokens"].diff() < 0).sum() == 2


def test_the_last_days_hold_their_own_goodput_and_restarts(tmp_path):
    made = make_run(steps=2500, pace=100, crashes=[333, 2399], evaluate_every=0)
    (tmp_path / "run.log").write_text("".join(map(megatron, made.attempts)))
    days = run_status(load("h100-cluster", {"job.logs": [str(tmp_path / "run.log")]})).days
    assert days["restarts"].tolist() == [1, 0, 1, 0]
    assert days["redone"][0] == pytest.approx(198 * 100 / 86_400, rel=0.01)
    assert np.average(days["kept"], weights=days["seconds"]) == pytest.approx(made.goodput, rel=0.005)


def test_logs_are_read_again_with_the_options_of_the_fit(cli, empty_folder):
    Path("run.log").write_text("".join(f"n={step} dt={3 / 60}\n" for step in range(1, 50)))
    options = ["--pattern", r"n=(?P<step>\d+) dt=(?P<took>\S+)", "--time-unit", "min"]
    assert cli("fit", "run", "run.log", *options, "--out", "my.yaml").exit_code == 0
    assert run_status("my.yaml").measured["step"] == pytest.approx(3)


def test_a_missing_log_is_named(tmp_path):
    with pytest.raises(InputError, match=r"gone\.log"):
        run_status(load("h100-cluster", {"job.logs": [str(tmp_path / "gone.log")]}))


def test_a_jump_a_drift_and_noise_are_told_apart():
    rng, place = np.random.default_rng(0), np.arange(60)
    jump = pace_change(1 + 0.05 * (place >= 40) + 0.005 * rng.normal(size=60))
    drift = pace_change(1 + 0.05 * place / 59 + 0.005 * rng.normal(size=60))
    assert (jump.kind, jump.at, drift.kind) == ("jump", 40, "drift")
    assert (jump.size, drift.size) == pytest.approx((0.05, 0.05), abs=0.005)
    false_alarms = [pace_change(1 + 0.05 * rng.normal(size=60)).kind != "steady" for _ in range(200)]
    assert np.mean(false_alarms) <= 0.02
