"""The disks and flash that hold and serve the site's data and checkpoints. Everything here broadcasts."""

from typing import NamedTuple

import numpy as np

from clusterbook.cluster.caches import hit_curve, served
from clusterbook.cluster.dataset import dataset
from clusterbook.cluster.jobs import jobs, total_over_jobs
from clusterbook.cluster.reads import hosts, read_rate
from clusterbook.cluster.recovery import checkpoint_size
from clusterbook.models.quantities import Bytes, BytesPerSecond, Count, Watts
from clusterbook.models.storage import media
from clusterbook.scenario import Scenario
from clusterbook.scenario.recording import derived, once


class Stored(NamedTuple):
    """The disks, the regional cache and the store for checkpoints behind the site's jobs."""

    disk_reads: BytesPerSecond
    disk_throughput: BytesPerSecond  # of one disk
    disks_for_capacity: Count
    disks_for_seeks: Count
    disk_nodes: Count
    disk_bytes: Bytes  # of the disks installed, parity included
    disk_power: Watts
    flash_nodes: Count  # of the regional cache
    checkpoint_nodes: Count  # flash nodes that take and give checkpoints
    flash_bytes: Bytes  # of both
    flash_power: Watts

    @property
    def nodes(self) -> Count:
        return self.disk_nodes + self.flash_nodes + self.checkpoint_nodes

    @property
    def power(self) -> Watts:
        return self.disk_power + self.flash_power


@once
def stored(s: Scenario) -> Stored:
    """The disks that hold the dataset and serve the jobs' misses, and the flash for the cache and for checkpoints."""
    disk_reads = flash_reads = 0
    for group in jobs(s):
        rate = read_rate(group.scenario)
        job = group.scenario.with_si({"storage.dataset": dataset(s), "storage.consumption": rate})
        shares, demand = served(job, hit_curve(job)), group.number * rate
        disk_reads = disk_reads + shares.disk * demand
        flash_reads = flash_reads + (shares.regional + shares.disk) * demand

    data, parity, flash = s["storage.data_shards"], s["storage.parity_shards"], s["storage.regional_flash"]
    each = media.disk_throughput(s["storage.request_size"], s["storage.disk_seek"], s["storage.disk_bandwidth"])
    holding = media.devices_for(dataset(s) * media.raw_per_byte(data, parity), s["storage.disk_size"])
    seeking = media.devices_for(disk_reads, each)
    disks = np.maximum(holding, seeking)
    disk_nodes = media.disk_nodes(disks, s["storage.node_disks"], data + parity)
    installed = media.disks_installed(disks, s["storage.node_disks"], data + parity)

    node = s["storage.flash_node_size"], s["storage.flash_node_bandwidth"]
    flash_nodes = media.flash_nodes(flash, flash_reads, *node)
    checkpoints = s["cost.checkpoints_kept"] * total_over_jobs(s, checkpoint_size)
    checkpoint_nodes = media.flash_nodes(checkpoints, checkpoint_bandwidth(s), *node)
    return Stored(
        disk_reads=disk_reads,
        disk_throughput=each,
        disks_for_capacity=holding,
        disks_for_seeks=seeking,
        disk_nodes=disk_nodes,
        disk_bytes=installed * s["storage.disk_size"],
        disk_power=installed * s["storage.disk_power"],
        flash_nodes=flash_nodes,
        checkpoint_nodes=checkpoint_nodes,
        flash_bytes=(flash_nodes + checkpoint_nodes) * s["storage.flash_node_size"],
        flash_power=(flash_nodes + checkpoint_nodes) * s["storage.flash_node_power"],
    )


@derived
def checkpoint_bandwidth(s: Scenario) -> BytesPerSecond:
    """What saves and loads rely on: the rate stated for them, or as much of the store's as the hosts can use."""
    usable = np.minimum(s["storage.bandwidth"], total_over_jobs(s, hosts) * s["storage.host_bandwidth"])
    return s.unless_auto("checkpoint.durable_bandwidth", usable)
