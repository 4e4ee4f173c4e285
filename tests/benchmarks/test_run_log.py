"""`fit run` on a large synthetic log, against a bare loop with one regular expression over its lines."""

import os
import re
from datetime import UTC, datetime

import pytest

from clusterbook import load
from clusterbook.logs.run.fit import fit_run
from clusterbook.logs.run.runs import read_runs
from clusterbook.tables import Notes, Reading
from made_runs import make_run, megatron, torchtitan
from timing import best_of, peak_memory

SIZE = float(os.environ.get("CLUSTERBOOK_LOG_BYTES", 1e9))
STEPS = 20_000  # in each attempt


def steps_as(line):
    """A writer of the steps alone, from a template with the time `t`, `step`, `took` and `tokens`."""
    return lambda events: "".join(
        line.format(t=datetime.fromtimestamp(time, UTC), step=step, took=took, tokens=step * 2**20)
        for time, what, step, took in events
        if what == "step"
    )


NANOTRON = (
    "{t:%m/%d/%Y %H:%M:%S} [INFO|DP=0|PP=0|TP=0]: iteration: {step} / 90000000 | consumed_tokens: {tokens:.3g} | "
    "elapsed_time_per_iteration_ms: {took:.3g}K | tokens_per_sec: 142K | global_batch_size: 256 | lm_loss: 3.1\n"
)
OLMO = (
    "{t:%Y-%m-%d %H:%M:%S.%f}\tnode:0\tolmo.train:908\tINFO\t[step={step}/90000000,epoch=0]\n"
    "    train/CrossEntropyLoss=3.210\n    throughput/total_tokens={tokens:,}\n"
)
MAXTEXT = (
    "I{t:%m%d %H:%M:%S.%f} 1402 metric_logger.py:181] completed step: {step}, seconds: {took:.3f}, "
    "TFLOP/s/device: 310.2, Tokens/s/device: 4100.5, total_weights: 1048576, loss: 3.2\n"
)
FORMATS = {
    "Megatron-LM": (megatron, r"iteration +(\d+)/.*?iteration \(ms\): ([\d.]+)"),
    "torchtitan": (torchtitan, r"step: +(\d+)"),
    "nanotron": (steps_as(NANOTRON), r"iteration: (\d+) /.*?_ms: (\S+)"),
    "OLMo": (steps_as(OLMO), r"\[step=(\d+)/"),
    "MaxText": (steps_as(MAXTEXT), r"completed step: (\d+), seconds: ([\d.]+)"),
}


def write_log(path, write, size):
    """Attempts of one run, each of which goes back 100 steps."""
    events, number = make_run(steps=STEPS, save_every=1000, evaluate_every=2000).attempts[0], 0
    with path.open("w") as file:
        while file.tell() < size:
            later, further = number * 50_000, number * (STEPS - 100)
            file.write(write([(time + later, what, step + further, took) for time, what, step, took in events]))
            number += 1
    return number - 1


def bare_loop(path, pattern):
    search = re.compile(pattern).search
    with path.open() as lines:
        return sum(1 for line in lines if search(line))


def fit(path):
    return fit_run(read_runs([path], Reading(), Notes()), load("h100-cluster"))[0]


def memory_of_fit(path):
    return peak_memory(f"from clusterbook.cli import app; app(['fit', 'run', {str(path)!r}], standalone_mode=False)")


@pytest.mark.parametrize("name", FORMATS)
def test_a_large_log(tmp_path, record, name):
    (write, pattern), large, small = FORMATS[name], tmp_path / "large.log", tmp_path / "small.log"
    restarts = write_log(large, write, SIZE)
    write_log(small, write, SIZE / 5)
    assert fit(large).figures["restarts"].value == restarts
    ours, bare = best_of(lambda: fit(large), 2), best_of(lambda: bare_loop(large, pattern), 2)
    what = f"fit run, {SIZE / 1e9:g} GB of {name}"
    record(
        what, f"{ours:.1f} s, {ours / bare:.1f}x the loop", "3x a loop with one regular expression", ours <= 3 * bare
    )
    memory, less = memory_of_fit(large), memory_of_fit(small)
    measured = f"{memory / 1e6:.0f} MB, and {less / 1e6:.0f} MB for a fifth of it"
    record(f"{what}: memory", measured, "flat, taken as within 25%", memory <= 1.25 * less)
    large.unlink()
