"""Four tiers in a row: which one serves a read, and what the wait for it costs the job."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from clusterbook.models.quantities import Bytes, BytesPerSecond, Fraction, Number, Seconds
from clusterbook.models.storage.latency import Tail
from clusterbook.record import formula

Curve = Callable[[Bytes], Fraction]  # a cache's hit rate against its capacity


class Shares(NamedTuple):
    """The share of reads that each tier serves."""

    memory: Fraction
    flash: Fraction
    regional: Fraction
    disk: Fraction


@formula
def hit_share(hit: Number, asked: Number) -> Fraction:
    """A cache's hit rate, in requests or in bytes: hit / asked, and none if nothing was asked."""
    return hit / np.maximum(asked, 1)


@formula
def served_shares(hit_rate: Curve, memory: Bytes, flash: Bytes, regional: Bytes) -> Shares:
    """Shares of host memory, host flash, regional flash and disk, from the capacities of the first three.

    A read leaves a copy in each faster tier, so capacities do not add: the tiers down to any one hit as often as the
    largest of them would alone. That follows from the inclusion property of LRU (Mattson 1970).
    """
    in_memory = hit_rate(memory)
    on_hosts = hit_rate(np.maximum(memory, flash))
    in_region = hit_rate(np.maximum(np.maximum(memory, flash), regional))
    return Shares(in_memory, on_hosts - in_memory, in_region - on_hosts, 1 - in_region)


@formula
def tiered_read(shares: Shares, host: Tail, node: Tail, disk: Tail, fetched_ahead: Number) -> Tail:
    """A read from whichever tier has the data: the three tails, weighted by their shares.

    Where data is `fetched_ahead`, what comes from disk is already on a regional node when it is read.
    """
    on_hosts = shares.memory + shares.flash
    on_disk = np.where(fetched_ahead, 0, shares.disk)
    on_nodes = shares.regional + shares.disk - on_disk
    return lambda time: on_hosts * host(time) + on_nodes * node(time) + on_disk * disk(time)


@formula
def link_stall(
    demand: BytesPerSecond, shares: Shares, flash: BytesPerSecond, network: BytesPerSecond, source: BytesPerSecond
) -> Fraction:
    """Share of wall time lost to the most overloaded link: 1 - 1 / load, or 0 while every load is under 1.

    `flash` and `network` are the bandwidths of all the job's hosts together, and `source` is that from the disks.
    """
    flash_load = demand * shares.flash / flash
    network_load = demand * (shares.regional + shares.disk) / network
    source_load = demand * shares.disk / source
    load = np.maximum(np.maximum(flash_load, network_load), source_load)
    return 1 - 1 / np.maximum(load, 1)


@formula
def with_epoch_starts(stalled: Fraction, start: Seconds, epoch: Seconds) -> Fraction:
    """Share of wall time stalled, when each `epoch` of training also begins with a wait for empty loaders to fill.

    Waits add for each second of training: stalled / (1 - stalled) + start / epoch. In MLPerf Storage's runs the second
    term is half or more of the sum.
    """
    start_share = start / epoch * (1 - stalled)
    return (stalled + start_share) / (1 + start_share)


@formula
def speedup_without_stalls(stalled_now: Fraction, stalled_then: Fraction) -> Number:
    """Speed after over speed before, (1 - then) / (1 - now): the work itself takes as long as it did (Amdahl)."""
    return (1 - stalled_then) / (1 - stalled_now)
