"""Disks, flash and erasure codes: how many a tier needs, and how long they last."""

import numpy as np

from clusterbook.models.quantities import YEAR, Bytes, BytesPerSecond, Count, Fraction, Number, PerSecond, Seconds
from clusterbook.record import formula


@formula
def disk_throughput(request: Bytes, seek: Seconds, bandwidth: BytesPerSecond) -> BytesPerSecond:
    """What a disk delivers when it seeks before every request: request / (seek + request / bandwidth)."""
    return request / (seek + request / bandwidth)


@formula
def raw_per_byte(data: Count, parity: Count) -> Number:
    """Bytes on disk for each byte of data, with this many data and parity shards in a stripe.

    It is 1 + parity / data, as for any Reed-Solomon code.
    """
    return 1 + parity / data


@formula
def devices_for(need: Number, each: Number) -> Count:
    """Whole disks or nodes that give this much space or bandwidth, when each gives `each` in the same unit.

    That is ceil(need / each).
    """
    return np.ceil(need / each)


@formula
def disk_nodes(disks: Count, node_disks: Count, stripe_width: Count) -> Count:
    """Head nodes for these disks. No two shards of a stripe may share a node, so there are at least that many."""
    return np.maximum(devices_for(disks, node_disks), stripe_width)


@formula
def disks_installed(disks: Count, node_disks: Count, stripe_width: Count) -> Count:
    """Disks in those nodes, which all hold the same number. A tier with more nodes than it needs leaves bays empty."""
    nodes = disk_nodes(disks, node_disks, stripe_width)
    filled = devices_for(disks, node_disks) >= stripe_width
    return nodes * np.where(filled, node_disks, devices_for(disks, nodes))


@formula
def flash_nodes(size: Bytes, reads: BytesPerSecond, node_size: Bytes, node_bandwidth: BytesPerSecond) -> Count:
    """Nodes for a flash tier, by capacity or by bandwidth, whichever takes more. A tier of no size has none."""
    return (size > 0) * np.maximum(devices_for(size, node_size), devices_for(reads, node_bandwidth))


@formula
def flash_life(size: Bytes, writes: BytesPerSecond, endurance: Number) -> Seconds:
    """Time until flash has been written in full `endurance` times, with even wear and no write amplification.

    It is size x endurance / writes, and infinite if nothing is written.
    """
    worn = (size > 0) & (writes > 0)
    return np.where(worn, size * endurance / np.maximum(writes, 1), np.inf)


@formula
def time_to_loss(data: Count, parity: Count, failures: PerSecond, rebuild: Seconds) -> Seconds:
    """Mean life of a stripe whose shards each fail at the rate `failures`, and are rebuilt one at a time.

    The mean time from k lost shards to k + 1 is t(k) = (1 + t(k - 1) / rebuild) / (shards left x failures). The life is
    the sum up to k = parity, which is exact for a birth-death chain of independent failures.
    """
    life: Number = 0
    onward: Number = 0
    for lost in range(int(np.max(parity)) + 1):
        shards_left = np.maximum(data + parity - lost, 1)
        onward = (1 + onward / rebuild) / (shards_left * failures)
        life = life + np.where(lost <= parity, onward, 0)
    return life


@formula
def annual_loss(data: Count, parity: Count, failures_a_year: Fraction, rebuild: Seconds) -> Fraction:
    """Chance that one stripe is lost in a year: 1 - exp(-year / mean life), for rebuilds much shorter than a year."""
    return -np.expm1(-YEAR / time_to_loss(data, parity, failures_a_year / YEAR, rebuild))
