"""Which cache tier serves the reads, and how much of the GPUs' time the misses cost."""

import numpy as np

from clusterbook.cluster.caches import capacities, hit_curve, served
from clusterbook.cluster.dataset import dataset, describes_a_run, doubt_passes
from clusterbook.cluster.jobs import jobs, largest_job, means_by_gpus, total_over_jobs
from clusterbook.cluster.reads import bytes_read, read_rate
from clusterbook.cluster.results import Answer, Result
from clusterbook.cluster.storage import on_site, waiting_share
from clusterbook.models.storage.tiers import speedup_without_stalls
from clusterbook.scenario import Scenario
from clusterbook.scenario.recording import derived

RESULTS = {
    "served_memory": Result("fraction", "share of reads served by host memory"),
    "served_flash": Result("fraction", "share served by host flash"),
    "served_regional": Result("fraction", "share served by regional flash without a disk read"),
    "served_disk": Result("fraction", "share read from disk, on demand or ahead of time", better="lower"),
    "time_stalled": Result(
        "fraction",
        "share of wall time lost to misses, full links and the starts of epochs, once the caches have filled",
        better="lower",
        evidence="measured",
    ),
    "next_tenth": Result("fraction", "hit rate that another tenth of the dataset in host flash would add"),
    "object_time": Result("s", "time to read one object from host flash"),
    "speedup": Result("number", "speed at the target for time stalled, over speed now"),
    "time_saved": Result("fraction", "share of wall time that reaching the target saves"),
    "read_rate": Result("B/s", "rate at which all the jobs read while they are not stalled"),
    "dataset": Result("B", "size of the dataset"),
    "passes_made": Result(
        "number", "passes over it that job.tokens takes; storage.passes for a workload stated on its own"
    ),
}


@derived
def answer(s: Scenario) -> Answer:
    passes_made = s["storage.passes"]
    if describes_a_run(s):
        doubt_passes(largest_job(s), dataset(s))
        passes_made = bytes_read(largest_job(s)) / dataset(s)
    by_job = [_of_one_job(on_site(group.scenario, s)) for group in jobs(s)]
    results = means_by_gpus(s, by_job, names=by_job[0])
    now = s.unless_auto("storage.time_stalled_now", results["time_stalled"])
    speedup = np.maximum(speedup_without_stalls(now, s["storage.time_stalled_target"]), 1)
    return results | {
        "object_time": s["storage.object_size"] / s["storage.host_flash_bandwidth"],
        "speedup": speedup,
        "time_saved": 1 - 1 / speedup,
        "read_rate": total_over_jobs(s, read_rate),
        "dataset": dataset(s),
        "passes_made": passes_made,
    }


def _of_one_job(job: Scenario) -> Answer:
    curve = hit_curve(job)
    shares = served(job, curve)
    _, host_flash, _ = capacities(job)
    return {
        "served_memory": shares.memory,
        "served_flash": shares.flash,
        "served_regional": shares.regional,
        "served_disk": shares.disk,
        "time_stalled": waiting_share(job),
        "next_tenth": curve(host_flash + dataset(job) / 10) - curve(host_flash),
    }
