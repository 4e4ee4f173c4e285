"""The scenario's caches: their capacities, and the share of reads that each serves."""

from pathlib import Path

import numpy as np

from clusterbook.cluster.dataset import dataset
from clusterbook.cluster.reads import hosts, read_rate
from clusterbook.models.quantities import Bytes, Fraction
from clusterbook.models.storage.tiers import Curve, Shares, served_shares
from clusterbook.models.storage.workloads import epoch_hits, pinned_hits, shared_hits, zipf_hits
from clusterbook.record import remembered
from clusterbook.scenario import Scenario
from clusterbook.scenario.recording import derived

ALL_WARMUP = "leaves no request to count. Lower it."


@derived
def idle_limit(s: Scenario) -> Bytes:
    """How much the job reads before an unread object expires. What is pinned never does."""
    if s["storage.policy"] == "pin" or np.all(np.isinf(s["storage.ttl"])):
        return np.inf
    return s["storage.ttl"] * read_rate(s)


@derived
def hit_curve(s: Scenario) -> Curve:
    """Hit rate against capacity: for a trace from one pass over it, and otherwise in closed form."""
    if s["storage.trace"]:
        return _trace_curve(s)
    size = dataset(s)
    idle = idle_limit(s) / size
    return lambda capacity: np.round(_synthetic_hits(s, np.minimum(capacity / size, 1), idle), 10)


@derived
def capacities(s: Scenario) -> list[Bytes]:
    """Memory, host flash and regional flash. Without peers, one job cannot use what another's hosts hold."""
    apart = s["storage.workload"] == "shared" and not s["storage.peer_sharing"] and not s["storage.trace"]
    pooled = 0 if apart else hosts(s)
    return [pooled * s["storage.host_memory"], pooled * s["storage.host_flash"], s["storage.regional_flash"]]


@derived
def served(s: Scenario, curve: Curve) -> Shares:
    """The share of reads that each of the four tiers serves."""
    return served_shares(curve, *capacities(s))


def _synthetic_hits(s: Scenario, held: Fraction, idle: Fraction) -> Fraction:
    workload, pin = s["storage.workload"], s["storage.policy"] == "pin"
    if workload == "epochs":
        return pinned_hits(held) if pin else epoch_hits(held, idle)
    if workload == "shared":
        jobs = s["storage.passes"]
        return pinned_hits(held, jobs) if pin else shared_hits(held, idle, jobs, s["storage.job_lag"])
    if workload == "zipf":
        return zipf_hits(held, idle, s["storage.synthetic_objects"], s["storage.zipf"])
    return np.zeros_like(held)


def _trace_curve(s: Scenario) -> Curve:
    path, warmup = s["storage.trace"], s["storage.warmup"]
    s.require(np.ndim(warmup) == 0, "storage.warmup", "cannot be swept here. Use a table of cases.")
    version = Path(path).stat().st_mtime_ns if Path(path).exists() else 0
    needed, gaps, sized = _thresholds(path, version, s["storage.policy"] == "pin", int(warmup))
    s.require(len(needed) > 0, "storage.warmup", ALL_WARMUP)
    unit = 1 if sized else s["storage.object_size"]
    fresh = gaps.searchsorted(idle_limit(s) / unit, "right")
    return lambda capacity: np.minimum(needed.searchsorted(capacity / unit, "right"), fresh) / len(gaps)


@remembered(1)
def _thresholds(path: str, version: int, pin: bool, warmup: int) -> tuple[np.ndarray, np.ndarray, bool]:
    """The capacities and idle times at which requests hit, sorted: in bytes, or in objects if there are no sizes."""
    # Imported here, so that closed forms load neither numba nor the reader.
    from clusterbook.models.storage.replay import pinned_capacity, reuse
    from clusterbook.tables.trace import read_trace

    objects, sizes = map(np.concatenate, zip(*read_trace(path, 0), strict=True))
    weights = sizes if sizes.any() else np.ones(len(sizes))
    needed, gaps = reuse(objects, weights)
    if pin:
        needed = pinned_capacity(objects, weights, first_reads=np.isinf(needed))
    return np.sort(needed[warmup:]), np.sort(gaps[warmup:]), bool(sizes.any())
