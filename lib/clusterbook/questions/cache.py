"""Hit rate of one cache, by replaying your trace or a synthetic workload."""

from collections.abc import Iterator

import numpy as np

from clusterbook.cluster.caches import ALL_WARMUP, idle_limit
from clusterbook.cluster.dataset import dataset
from clusterbook.cluster.jobs import largest_job
from clusterbook.cluster.results import Answer, Result
from clusterbook.models.storage.replay import Cache
from clusterbook.models.storage.tiers import hit_share
from clusterbook.models.storage.workloads import synthetic
from clusterbook.scenario import Scenario
from clusterbook.scenario.recording import derived
from clusterbook.tables.trace import Piece, possible_sizes, read_trace

BROADCASTS = False
RESULTS = {
    "hit_rate": Result("fraction", "share of requests that hit"),
    "byte_hit_rate": Result("fraction", "share of bytes that hit"),
    "requests": Result("count", "requests after the warm-up"),
    "misses": Result("count", "those that missed"),
}


@derived
def reads(s: Scenario) -> Iterator[Piece]:
    """The objects and sizes of the scenario's reads, in pieces."""
    if s["storage.trace"]:
        unused = possible_sizes(s["storage.trace"])
        s.doubt(
            bool(unused),
            f"The trace has no column called size, so each object takes storage.object_size. Passed over: "
            f"{', '.join(unused[:8])}. If one holds bytes, name it size.",
        )
        return read_trace(s["storage.trace"], s["storage.object_size"])
    count, passes = int(s["storage.synthetic_objects"]), int(s["storage.passes"])
    s.require(count * passes <= 5e7, "storage.passes", "times storage.synthetic_objects is over the limit of 50M.")
    seed = int(s["simulation.seed"])
    objects = synthetic(s["storage.workload"], count, passes, s["storage.zipf"], s["storage.job_lag"], seed)
    sizes = np.full(len(objects), max(dataset(s) // count, 1.0))
    return iter([(objects.astype(np.int32), sizes)])


@derived
def read_sequence(s: Scenario) -> Piece:
    """The objects that the scenario reads, as numbers in order, and their sizes: its trace, or a synthetic workload."""
    objects, sizes = zip(*reads(s), strict=True)
    return np.concatenate(objects), np.concatenate(sizes)


@derived
def answer(s: Scenario) -> Answer:
    pin, idle = s["storage.policy"] == "pin", idle_limit(largest_job(s))
    cache = Cache(s["storage.cache_size"], pin, idle, int(s["storage.promote_after"]))
    warmup, clock = int(s["storage.warmup"]), 0.0
    requests = hits = 0
    bytes_read = bytes_hit = 0.0
    for objects, sizes in reads(s):
        hit = cache.read(objects, sizes, clock + np.cumsum(sizes))[warmup:]
        counted = sizes[warmup:]
        requests += len(hit)
        hits += int(hit.sum())
        bytes_read += counted.sum()
        bytes_hit += counted @ hit
        warmup = max(warmup - len(objects), 0)
        clock += sizes.sum()
    s.require(requests > 0, "storage.warmup", ALL_WARMUP)
    return {
        "hit_rate": hit_share(hits, requests),
        "byte_hit_rate": hit_share(bytes_hit, bytes_read),
        "requests": requests,
        "misses": requests - hits,
    }
