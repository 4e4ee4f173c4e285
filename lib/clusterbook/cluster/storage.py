"""What storage means to the rest of the cluster: waits for data, and checkpoint times. All broadcasts."""

import numpy as np

from clusterbook.cluster.caches import hit_curve, served
from clusterbook.cluster.dataset import dataset, doubt_passes, hydration_rate
from clusterbook.cluster.jobs import active_gpus
from clusterbook.cluster.reads import (
    at_pace,
    disk_read,
    hosts,
    objects_opened,
    read_rate,
    single_read,
    spread,
    step_time,
    window,
)
from clusterbook.models.quantities import Bytes, Count, Fraction, Number, Seconds
from clusterbook.models.storage.latency import hedged, lognormal, stalled_share
from clusterbook.models.storage.tiers import link_stall, tiered_read, with_epoch_starts
from clusterbook.models.storage.transfer import SharedStore, broadcast_time, burst_time
from clusterbook.scenario import Scenario
from clusterbook.scenario.recording import derived


@derived
def data_wait(job: Scenario, site: Scenario, pace: Number) -> Fraction:
    """Share of wall time that one job of a run waits for data. It warns if the run and the dataset disagree.

    `pace` is the job's speed over that of its own training step, which a power cap or a slower platform lowers.
    `site` is the scenario that the job was cut from, whose jobs share the link to the disks.
    """
    doubt_passes(job, dataset(site), size_matters=False)
    return waiting_share(on_site(job, site, pace))


@derived
def on_site(job: Scenario, site: Scenario, pace: Number = 1.0) -> Scenario:
    """One job as its storage sees it: with its rates worked out, the whole dataset, and its share of the disks."""
    link = hydration_rate(site) * job["job.gpus"] / active_gpus(site)
    shared = {"storage.dataset": dataset(site), "storage.copy_bandwidth": link, "storage.ingest_disk_bandwidth": link}
    return at_pace(job, pace).with_si(shared)


@derived
def waiting_share(s: Scenario) -> Fraction:
    """The worse of a job's losses: to slow reads and the starts of epochs, or to overloaded links."""
    shares, demand, ahead = served(s, hit_curve(s)), read_rate(s), s["storage.deep_prefetch"]
    read = tiered_read(
        shares,
        host=lognormal(s["storage.host_latency"], spread(s)),
        node=hedged(single_read(s), s["storage.hedge_after"]),
        disk=disk_read(s),
        fetched_ahead=(ahead > 0) & (s["storage.regional_flash"] > ahead * demand),
    )
    to_reads = stalled_share(read, objects_opened(s), window(s), step_time(s))
    if s["storage.workload"] == "epochs" and not s["storage.trace"]:
        to_reads = with_epoch_starts(to_reads, s["storage.epoch_start"], dataset(s) / demand)
    flash, network = hosts(s) * s["storage.host_flash_bandwidth"], hosts(s) * s["storage.host_bandwidth"]
    return np.maximum(to_reads, link_stall(demand, shares, flash, network, hydration_rate(s)))


@derived
def copies(s: Scenario) -> Count:
    """Copies of a checkpoint that the job loads."""
    return np.maximum(s["job.gpus"] / s["storage.copy_gpus"], 1)


@derived
def save_time(s: Scenario, size: Bytes) -> Seconds:
    """Time for all hosts together to write this much to storage."""
    return burst_time(size, _store(s)) / s["storage.save_efficiency"]


@derived
def load_time(s: Scenario, size: Bytes, wanted: Count | None = None) -> Seconds:
    """Time to load a checkpoint of this size, or some other number of copies of it, on to the hosts."""
    wanted = copies(s) if wanted is None else wanted
    if s["storage.peer_sharing"]:
        at_rated_speed = broadcast_time(size, wanted, _store(s))
    else:
        at_rated_speed = burst_time(size * wanted, _store(s))
    return at_rated_speed / s["storage.load_efficiency"]


def _store(s: Scenario) -> SharedStore:
    return SharedStore(
        bandwidth=s["storage.bandwidth"],
        latency=s["storage.latency_median"],
        hosts=hosts(s),
        host_bandwidth=s["storage.host_bandwidth"],
        request=s["storage.request_size"],
        concurrency=s["storage.concurrency"],
        timeout=s["storage.timeout"],
    )
