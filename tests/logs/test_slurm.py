"""sacct logs. Those written here are synthetic."""

import numpy as np
import pandas as pd
import pytest

from clusterbook.logs.slurm import read_jobs
from clusterbook.logs.slurm_fit import fit_jobs
from clusterbook.tables import Notes, Reading

INTERRUPTIONS = ("NODE_FAIL", "BOOT_FAIL")
ROWS = [
    ("JobID", "State", "Start", "End", "Elapsed", "NNodes", "AllocTRES"),
    ("1", "NODE_FAIL", "2025-01-01T00:00:00", "2025-01-02T01:00:00", "1-01:00:00", "2", "gres/gpu:h100=16,gres/gpu=16"),
    ("1.batch", "CANCELLED", "2025-01-01T00:00:00", "2025-01-02T01:00:00", "1-01:00:00", "1", "gres/gpu=8"),
    ("1", "COMPLETED", "2025-01-02T01:10:00", "2025-01-02T06:10:00", "05:00:00", "2", "gres/gpumem=80,gres/gpu=16"),
    ("2_1", "CANCELLED by 1001", "2025-01-01T00:00:00", "2025-01-01T02:00:00", "02:00:00", "1", "gres/gpu:h100=8"),
    ("2_[2-9]", "PENDING", "Unknown", "Unknown", "00:00:00", "1", ""),
    ("3", "RUNNING", "2025-01-02T05:10:00", "Unknown", "01:00:00", "1", "cpu=8,gres/gpu=8"),
]
GPU_HOURS = 16 * 25 + 16 * 5 + 8 * 2 + 8 * 1


def parsable(rows=ROWS, without=()):
    return "".join("|".join(cell for at, cell in enumerate(row) if at not in without) + "|\n" for row in rows)


def fixed_width(widths=(12, 10, 19, 19, 10, 8, 10)):
    def line(row):
        return " ".join((c if len(c) <= w else c[: w - 1] + "+").rjust(w) for c, w in zip(row, widths, strict=True))

    return "\n".join(map(line, [ROWS[0], ["-" * width for width in widths], *ROWS[1:]]))


def fit_file(path, reading, notes):
    return fit_jobs(read_jobs([path], reading, notes), INTERRUPTIONS, reading, notes)


@pytest.fixture
def fit(tmp_path):
    def fit(log, **options):
        (tmp_path / "sacct.txt").write_text(log)
        return fit_file(tmp_path / "sacct.txt", Reading(**options), Notes())

    return fit


@pytest.mark.parametrize(
    "log",
    [
        parsable(),
        parsable() * 2,
        parsable(without=[4]),
        parsable(without=[6]),
        fixed_width(),
        fixed_width() + "\n" + fixed_width(),
    ],
)
def test_a_job_counts_once_with_all_its_runs(fit, log):
    found = {name: figure.value for name, figure in fit(log, gpus_per_node=8).figures.items()}
    assert (found["jobs"], found["gpu_hours"], found["interruptions"]) == (3, GPU_HOURS, 1)
    assert found["states"] == {"CANCELLED": 1, "COMPLETED": 1, "NODE_FAIL": 1, "RUNNING": 1}
    assert (found["mtbi"], found["restart_gap_median"]) == (GPU_HOURS * 3600, 600)


def test_a_list_of_resources_cut_short_is_unknown_and_not_zero(fit):
    result = fit(fixed_width())
    assert np.isnan(result.figures["gpu_hours"].value)
    assert "failures.mtbi" not in result.values


def test_the_default_columns_still_give_states(fit):
    found = fit(parsable(without=range(2, 7))).figures
    assert (found["interruptions"].value, np.isnan(found["gpu_hours"].value)) == (1, True)


def test_jobs_without_gpus_are_not_interruptions(fit):
    cpu_job = ("4", "NODE_FAIL", *ROWS[1][2:6], "cpu=8,node=2")
    assert fit(parsable([*ROWS, cpu_job]), gpus_per_node=8).figures["mtbi"].value == GPU_HOURS * 3600


def test_a_log_without_requeues_warns_and_gives_a_bound(fit):
    result = fit(parsable([ROWS[0], ROWS[3]]))
    assert "Without -D" in result.warnings[0]
    assert result.figures["mtbi_low"].value == pytest.approx(80 * 3600 / -np.log(0.025))
    assert not any("-D" in warning for warning in fit(parsable()).warnings)


@pytest.mark.slow
def test_intervals_cover_the_simulated_truth():
    rng, mtbi, gap = np.random.default_rng(0), 50_000 * 3600, 900
    covered = []
    for _ in range(100):
        elapsed, gaps = rng.exponential(mtbi / 1024, 60), rng.exponential(gap, 60)
        start = np.cumsum(elapsed + gaps) - elapsed
        runs = pd.DataFrame({"job": "1", "state": "NODE_FAIL", "start": start, "elapsed": elapsed, "gpus": 1024})
        runs = runs.assign(end=start + elapsed, nodes=128, hosts="", failed="", cluster="", file="a", row=range(60))
        values = fit_jobs(runs, INTERRUPTIONS, Reading(), Notes()).values
        (low, high), (least, most) = (estimate.interval for estimate in values.values())
        covered.append((low < mtbi < high, least < gap < most))
    assert (np.mean(covered, axis=0) >= 0.89).all()


@pytest.mark.parametrize(
    ("name", "jobs", "gpu_seconds", "skipped"),  # the files' own ElapsedRaw and AllocTRES
    [
        ("one-multiline", 2, 1024 * 79_396 + 256 * 87_356, 3),
        ("output-invalid-utf8", 2, 8 * 99 + 7212, 9),
        ("output-midnight-edge-case", 306, np.nan, 880),
    ],
)
def test_real_logs(traces, name, jobs, gpu_seconds, skipped):
    notes = Notes()
    found = fit_file(traces / f"slurm/sample-sacct-{name}.txt", Reading(), notes).figures
    assert (found["jobs"].value, notes.skipped.total()) == (jobs, skipped)
    assert found["gpu_hours"].value == pytest.approx(gpu_seconds / 3600, nan_ok=True)
