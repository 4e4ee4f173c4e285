"""The sizes that a job may have, and how the `cluster` model says that each would do."""

from typing import Any, NamedTuple

import numpy as np

from clusterbook.cluster.batch import batch_results, critical_batch, token_worth, usual_batch
from clusterbook.cluster.job import peak_flops, transformer
from clusterbook.cluster.jobs import job_count, largest_job
from clusterbook.cluster.layout import layout_problem
from clusterbook.cluster.replicas import sync_worth
from clusterbook.cluster.run import training_run
from clusterbook.cluster.step import training_step
from clusterbook.errors import InputError
from clusterbook.models.quantities import Count, Fraction, Number, Seconds
from clusterbook.models.training.batch import worth_at_batch
from clusterbook.models.training.waterfall import time_to_train
from clusterbook.scenario import Scenario

MOST_GPUS = 2**24
ROUNDING = 1.25  # by which a batch may grow so that the GPUs can share it


class Trial(NamedTuple):
    """A job of one size."""

    time: Seconds  # to train, even if the layout does not fit
    fits: bool
    kept: Fraction  # of the steps' pace, after faults, waits for data and the power cap
    used: Count  # GPUs in the layout
    refusal: InputError | None = None  # why the stated layout cannot have this size

    @property
    def finish(self) -> Seconds:
        return self.time if self.fits else np.inf


def job_sizes(s: Scenario, most: int = MOST_GPUS) -> np.ndarray:
    """For each number of domains, ascending, the largest job in their slices that the stated layout divides."""
    tensor, context, pipeline, expert, microbatch = (
        int(s.unless_auto(key, 1))
        for key in ("job.tensor", "job.context", "job.pipeline", "job.expert", "job.microbatch")
    )
    block = np.lcm(tensor * context, expert) * pipeline
    sizes = np.arange(1, most // s["spares.slice"] + 1) * s["spares.slice"] // block * block
    if not np.isnan([s["job.tensor"], s["job.context"], s["job.pipeline"], s["job.batch"]]).any():
        replica = tensor * context * pipeline  # the replicas must then share the batch evenly
        sizes = np.arange(1, most // block + 1) * block
        sizes = sizes[s["job.batch"] % (sizes // replica * microbatch) == 0]
    sizes = sizes[np.diff(sizes, prepend=0) > 0]
    s.require(len(sizes) > 0, "job.batch", "no job of any size has the stated layout. Change it, or use auto.")
    return sizes.astype(float)


def job_of(s: Scenario, gpus: Count, changes: dict[str, Any] | None = None) -> Scenario:
    """The scenario with a job of this size and these SI values, and with the tokens that it takes to learn as much.

    `job.tokens` is taken to be at the stated batch, or else the usual one, and synchronised at every step.
    """
    job = s.with_si({"job.gpus": gpus} | (changes or {}))
    tokens, planned = job["job.tokens"], np.fmax(s["job.batch"], usual_batch(job))
    learns_less = (batch_of(job) > ROUNDING * planned) | (sync_worth(job) < 1)
    if not np.any(learns_less):
        return job
    learning = tokens * worth_at_batch(planned, critical_batch(job))
    for _ in range(3):  # more tokens allow a larger batch again
        enough = rounded(learning / token_worth(job, batch_of(job)), way=1)
        job = job.with_si({"job.tokens": np.where(learns_less, np.maximum(enough, tokens), tokens)[()]})
    return job


def batch_of(job: Scenario) -> Count:
    """It takes no search for a layout. Replicas that seldom synchronise each have a batch of this size."""
    return layout_problem(largest_job(job)).given.batch


def batch_binds(job: Scenario) -> Number:
    """Whether the job's GPUs would take a larger batch than `auto` allows."""
    return batch_results(largest_job(job), batch_of(job))["batch_binds"]


def rounded(value: Number, way: int) -> Number:
    """To three figures, up (1) or down (-1)."""
    last = 10.0 ** (np.floor(np.log10(value)) - 2)
    return way * np.ceil(way * value / last - 1e-9) * last


def gpus_at_peak(s: Scenario, deadline: Seconds) -> float:
    """GPUs that would meet the deadline if they ran at their peak and lost nothing."""
    return float(s["job.tokens"] * transformer(s).flops_per_token(s["job.sequence"]) / (peak_flops(s) * deadline))


def central_trials(s: Scenario, gpus: np.ndarray) -> list[Trial]:
    """A trial of each size, at the stated inputs."""
    try:
        run = training_run(job_of(s, gpus))
    except InputError as refusal:  # a stated layout may overflow the memory of a few GPUs, and fit that of many
        if len(gpus) == 1:
            return [Trial(np.inf, False, 0.0, gpus[0], refusal)]
        return [trial for size in gpus for trial in central_trials(s, np.array([size]))]
    time = time_to_train(run.scenario["job.tokens"], run.rate)
    kept = run.kept["downtime"] * run.kept["data"] * run.kept["power"]
    used = job_count(run.scenario) * training_step(largest_job(run.scenario))["gpus_used"]
    columns = np.broadcast_arrays(time, run.fits, kept, used)
    return [Trial(*row) for row in zip(*(column.tolist() for column in columns), strict=True)]
