"""What the my-run report is made from."""

import numpy as np
import pytest

from clusterbook import InputError, load, run_status
from clusterbook.models.training.drift import pace_change
from example_run import PATH, example
from made_runs import BATCH, SEQUENCE, as_files, make_run, megatron


def test_the_example_is_synthetic_and_says_so():
    assert PATH.read_text() == example()
    assert PATH.read_text().startswith("# Synthetic")
    assert run_status("h100-cluster").synthetic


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
