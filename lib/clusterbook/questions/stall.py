"""How often, and for how long, a step waits for its slowest read."""

import numpy as np

from clusterbook.cluster.jobs import largest_job
from clusterbook.cluster.reads import readers, single_read, step_time, window
from clusterbook.cluster.results import Answer, Result
from clusterbook.models.storage.latency import exceeded, hedged, slowest, stalled_share
from clusterbook.scenario import Scenario
from clusterbook.scenario.recording import derived

RESULTS = {
    "steps_stalled": Result("fraction", "share of steps in which a read outlasts the prefetch window"),
    "time_stalled": Result(
        "fraction",
        "share of wall time lost to the slowest read, if every reader asks a storage node in every step",
        better="lower",
        evidence="measured",
    ),
    "slowest_over_median": Result("number", "the slowest read of a typical step, over the median read"),
    "hedge_load": Result("fraction", "extra reads that hedging sends"),
    "window_needed": Result("s", "prefetch window that meets the target for stalled steps", evidence="measured"),
    "prefetch_depth": Result("count", "batches ahead that make that window"),
    "readers": Result("count", "reads that a step of the largest job waits for"),
    "window": Result("s", "how long before its step a read is sent"),
    "step_time": Result("s", "length of a step that waits for no data"),
}


@derived
def answer(s: Scenario) -> Answer:
    job = largest_job(s)
    single = single_read(job)
    read = hedged(single, job["storage.hedge_after"])
    last = slowest(read, readers(job))
    needed = exceeded(last, job["storage.steps_stalled_target"])
    return {
        "steps_stalled": last(window(job)),
        "time_stalled": stalled_share(read, readers(job), window(job), step_time(job)),
        "slowest_over_median": exceeded(last, 0.5) / exceeded(read, 0.5),
        "hedge_load": single(job["storage.hedge_after"]),
        "window_needed": needed,
        "prefetch_depth": np.ceil(needed / step_time(job)),
        "readers": readers(job),
        "window": window(job),
        "step_time": step_time(job),
    }
