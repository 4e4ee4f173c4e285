"""`clusterbook size` on five platforms, from the start of the process, beside one `calc cluster`."""

import subprocess
import sys
import time

import pytest

PLATFORMS = [word for name in ("h100", "h200", "b200", "gb200", "gb300") for word in ("--platform", name)]


def seconds(*arguments):
    start = time.perf_counter()
    subprocess.run([sys.executable, "-m", "clusterbook", *arguments], capture_output=True, check=True)
    return time.perf_counter() - start


@pytest.mark.parametrize(
    ("scenario", "options", "target"),
    [
        ("h100-cluster", "--deadline 30d", 10),
        ("prometheus", "--deadline 90d", 10),
        ("h100-cluster", "--deadline 30d --set power.ceiling=4MW", 10),
        ("h100-cluster", "--deadline 30d --confidence 90%", 30),
        ("prometheus", "--deadline 90d --confidence 90%", 30),
    ],
)
def test_five_platforms(record, scenario, options, target):
    one_answer = seconds("calc", "cluster", scenario)
    ours = seconds("size", scenario, *options.split(), *PLATFORMS)
    measured = f"{ours:.1f} s; one `calc cluster` {one_answer:.1f} s"
    record(f"Size: five platforms on `{scenario}`, `{options}`", measured, f"under {target} s", ours < target)
