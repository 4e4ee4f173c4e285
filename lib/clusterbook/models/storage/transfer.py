"""Many clients on one store or one link."""

from typing import NamedTuple

import numpy as np

from clusterbook.models.quantities import Bytes, BytesPerSecond, Count, Seconds
from clusterbook.record import formula


class SharedStore(NamedTuple):
    """A store, and the hosts that use it all at once."""

    bandwidth: BytesPerSecond
    latency: Seconds  # of a request to an idle store
    hosts: Count
    host_bandwidth: BytesPerSecond
    request: Bytes
    concurrency: Count  # requests in flight from each host, or NaN if the hosts adapt
    timeout: Seconds


@formula
def congested(in_flight: Bytes, bandwidth: BytesPerSecond, idle: Seconds, timeout: Seconds) -> BytesPerSecond:
    """Useful bandwidth when clients keep this much in flight, and a request alone would take `idle`.

    Past what fills the store, requests only queue (Little's law). Waits in the queue are exponential, and the work
    done for a request that times out is wasted: in_flight / (idle + queue) x (1 - exp(-timeout / queue)).
    """
    queue = np.maximum(in_flight / bandwidth - idle, 1e-12)
    return in_flight / (idle + queue) * -np.expm1(-timeout / queue)


@formula
def burst_time(size: Bytes, store: SharedStore) -> Seconds:
    """Time for all hosts together to move this much to a store, or from it, limited by the store or by their links.

    Hosts that adapt keep just enough in flight to fill the store, and never less than one request each. It is size /
    min(`congested`, hosts x host bandwidth).
    """
    idle = store.latency + np.minimum(store.request, size) / store.host_bandwidth
    just_enough = np.maximum(store.bandwidth * idle / store.request / store.hosts, 1)
    concurrency = np.where(np.isnan(store.concurrency), just_enough, store.concurrency)
    in_flight = np.clip(store.hosts * concurrency * store.request, 1, np.maximum(size, 1))
    from_store = congested(in_flight, store.bandwidth, idle, store.timeout)
    return size / np.minimum(from_store, store.hosts * store.host_bandwidth)


@formula
def broadcast_time(size: Bytes, copies: Count, store: SharedStore) -> Seconds:
    """Time to put several copies on the hosts, when they fetch one from the store and pass it on as peers.

    Each request's worth goes down a tree of its own, whose holders double at each level: log2(copies) hops on top of
    the slower of the one fetch and the hosts' own links.
    """
    fetching = burst_time(size, store)
    receiving = size * copies / store.hosts / store.host_bandwidth
    hop = np.minimum(store.request, size) / store.host_bandwidth
    return np.maximum(fetching, receiving) + np.ceil(np.log2(copies)) * hop


@formula
def share_link(
    capacity: BytesPerSecond, demands: BytesPerSecond, floors: BytesPerSecond, ceiling: BytesPerSecond
) -> BytesPerSecond:
    """What each pod gets: its floor if it asks for that much, then a max-min fair share of the rest, to the ceiling.

    The pods lie along the last axis. Floors that together ask for more than the link has are cut in proportion.
    """
    wanted = np.minimum(demands, ceiling)
    owed = np.minimum(wanted, floors)
    all_owed = owed.sum(axis=-1, keepdims=True)
    extra = np.sort(wanted - owed)
    left = capacity - all_owed - (extra.cumsum(axis=-1) - extra)  # once each pod that wants less has it all
    level = np.max(left / np.arange(extra.shape[-1], 0, -1), axis=-1, keepdims=True)
    return np.where(level > 0, np.minimum(wanted, owed + level), owed * capacity / np.maximum(all_owed, capacity))


@formula
def time_to_fill(buffer: Bytes, inflow: BytesPerSecond, outflow: BytesPerSecond) -> Seconds:
    """How long an empty buffer lasts: buffer / (inflow - outflow), or for ever if it drains as fast as it fills."""
    excess = inflow - outflow
    return np.where(excess > 0, buffer / np.maximum(excess, 1), np.inf)
