"""Collective operations over three tiers: the NVLink domain, the building, and the backbone between buildings.

Data flows through all tiers at once, so an operation takes the time of its slowest tier plus the latency of its hops.
Operations and their sizes are those of nccl-tests: `size` is the whole buffer on one GPU.
"""

from functools import reduce
from typing import NamedTuple

import numpy as np

from clusterbook.models.quantities import Bytes, BytesPerSecond, Count, Number, Seconds
from clusterbook.record import formula

SERVER_GPUS = 8  # the most GPUs of one domain over which NCCL's trees keep their speed
LONG_CHAIN = 0.5  # share of NVLink left to a tree in a larger domain, where each GPU both sums and passes results on
# NCCL divides its channels among all the peers that a GPU might send to (graph/paths.cc and enqueue.cc).
MANY_PEERS = 8  # ranks for each network card of a server, beyond which a peer in another domain has one channel
LINK_CHANNELS = 16  # that fill a GPU's NVLink
CHANNEL_LOAD = 2**24  # bytes of a send that each channel takes before more are opened


class Fabric(NamedTuple):
    nvlink: BytesPerSecond  # bandwidths are those that one GPU achieves, one way
    network: BytesPerSecond
    uplink: BytesPerSecond  # one GPU's share of its building's uplinks
    window: Bytes  # that one GPU may have in flight to another building
    latency: tuple[Seconds, Seconds, Seconds]  # of one hop in each tier
    algorithm: str = "auto"
    in_switch: bool = False
    mesh_links: Count = 0  # a GPU's direct links, one to each other GPU of its domain; 0 if a switch joins them
    channel: BytesPerSecond = np.inf  # what one channel moves over the network; infinite if a send may open them all


class Group(NamedTuple):
    """How many GPUs take part, and how many of them share a domain and a building."""

    gpus: Count
    per_domain: Count
    per_building: Count

    @property
    def domains(self) -> Count:
        return self.gpus / self.per_domain

    @property
    def buildings(self) -> Count:
        return self.gpus / self.per_building

    @property
    def tiers_used(self) -> tuple[Number, Number, Number]:
        """Whether any traffic goes over NVLink, between domains, and between buildings."""
        return self.per_domain > 1, self.gpus > self.per_domain, self.gpus > self.per_building


class _Tier(NamedTuple):
    """An operation's load on one tier."""

    share: Number  # of the buffer
    rate: BytesPerSecond
    hops: Count


@formula
def bus_factor(operation: str, gpus: Count) -> Number:
    """Bytes that each GPU sends for each byte of the buffer, without help from the switches.

    For n GPUs it is (n - 1) / n, twice that for all-reduce, and 1 for send-receive, as nccl-tests defines it.
    """
    if operation == "sendrecv":
        return np.minimum(gpus - 1, 1)
    return (2 if operation == "all_reduce" else 1) * (gpus - 1) / gpus


@formula
def collective_time(operation: str, size: Bytes, group: Group, fabric: Fabric) -> Seconds:
    """size x (the largest share of the buffer over its tier's rate) + the sum over tiers of hops x latency.

    The alpha-beta model of Thakur et al. 2005, with a term for each tier. It is checked from 32 MiB up.
    """
    if np.any(fabric.mesh_links):
        peers = 1 if operation == "sendrecv" else np.maximum(group.per_domain - 1, 1)
        fabric = fabric._replace(nvlink=fabric.nvlink * peers / np.maximum(fabric.mesh_links, peers), in_switch=False)
    if operation == "sendrecv":
        return _time(size, _to_next_rank(size, group, fabric), fabric)
    if operation == "alltoall":
        return _time(size, _to_every_peer(group, fabric), fabric)

    passes = 2 if operation == "all_reduce" else 1
    hierarchy = _hierarchy(passes, group, fabric)
    if fabric.algorithm == "hierarchy":
        return _time(size, hierarchy, fabric)
    if fabric.algorithm == "ring":
        return _time(size, _ring(passes, group, fabric), fabric)
    if fabric.algorithm == "tree":
        return _time(size, _tree(passes, group, fabric), fabric)

    # As NCCL chooses: rings, and for all-reduce trees too, which in one domain or two servers are a hierarchy.
    between_buildings = hierarchy[2]
    ring = _time(size, [*_ring(passes, group, fabric)[:2], between_buildings], fabric)
    if passes == 1:
        return ring
    tree = _time(size, [*_tree(passes, group, fabric)[:2], between_buildings], fabric)
    small = (group.domains <= 1) | ((group.domains <= 2) & (group.per_domain <= SERVER_GPUS))
    return np.where(small, _time(size, hierarchy, fabric), np.minimum(ring, tree))


@formula
def network_send_rate(group: Group, fabric: Fabric, domains_sent_to: Count) -> BytesPerSecond:
    """What a GPU's direct sends achieve between domains: the link, or in a large group one channel to each domain."""
    is_large = group.gpus > MANY_PEERS * np.minimum(group.per_domain, SERVER_GPUS)
    return np.where(is_large, np.minimum(fabric.network, domains_sent_to * fabric.channel), fabric.network)


@formula
def nvlink_send_rate(size: Bytes, group: Group, fabric: Fabric) -> BytesPerSecond:
    """What one send achieves in a switched domain: the link x channels / 16.

    It starts with 32 channels over the group's GPUs, and gains one for each 16 MiB. So a send of 64 MiB takes as long
    as one of 256 MiB. A group that spans domains opens all its channels at once.
    """
    channels = np.maximum(size / CHANNEL_LOAD, np.maximum(2 * LINK_CHANNELS / group.gpus, 1))
    is_limited = (group.gpus <= group.per_domain) & (fabric.mesh_links == 0) & np.isfinite(fabric.channel)
    return fabric.nvlink * np.where(is_limited, np.minimum(channels / LINK_CHANNELS, 1), 1)


def _time(size: Bytes, tiers: list[_Tier], fabric: Fabric) -> Seconds:
    slowest = reduce(np.maximum, (tier.share / tier.rate for tier in tiers))
    waiting = sum(tier.hops * delay for tier, delay in zip(tiers, fabric.latency, strict=True))
    return size * slowest + waiting


def _one_sender(fabric: Fabric) -> BytesPerSecond:
    """What one GPU can send to another building: a window in each round trip."""
    return np.minimum(fabric.network, fabric.window / (2 * fabric.latency[2]))


def _all_senders(fabric: Fabric) -> BytesPerSecond:
    """The same when every GPU of the building sends at once."""
    return np.minimum(fabric.uplink, _one_sender(fabric))


def _from_one_domain(group: Group, fabric: Fabric) -> BytesPerSecond:
    """The rate out of a building when a single domain sends for the group."""
    return np.minimum(group.per_domain * _one_sender(fabric), group.per_building * fabric.uplink)


def _to_next_rank(size: Bytes, group: Group, fabric: Fabric) -> list[_Tier]:
    """One GPU in each domain, and one in each building, sends out of it. The first window waits for no reply."""
    in_domain, in_building, between = group.tiers_used
    waiting = np.maximum(size / fabric.window - 1, 0) * 2 * fabric.latency[2]
    network = network_send_rate(group, fabric, domains_sent_to=1)
    sending = size / np.minimum(network, group.per_building * fabric.uplink)
    return [
        _Tier(in_domain, nvlink_send_rate(size, group, fabric), in_domain),
        _Tier(in_building, network, in_building),
        _Tier(between, size / np.maximum(waiting, sending), between),
    ]


def _to_every_peer(group: Group, fabric: Fabric) -> list[_Tier]:
    """An equal part goes straight to each peer. What leaves a building has also left a domain."""
    gpus, per_domain, per_building = group
    in_domain, in_building, between = group.tiers_used
    network = network_send_rate(group, fabric, domains_sent_to=np.maximum(group.domains - 1, 1))
    return [
        _Tier((per_domain - 1) / gpus, fabric.nvlink, in_domain),
        _Tier((gpus - per_domain) / gpus, network, in_building),
        _Tier((gpus - per_building) / gpus, _all_senders(fabric), between),
    ]


def _hierarchy(passes: int, group: Group, fabric: Fabric) -> list[_Tier]:
    """Each tier reduces before the next, and every GPU sends its own shard onward. A hub joins all buildings."""
    per_domain, domains, buildings = group.per_domain, group.domains, group.buildings
    in_domain = passes * (per_domain - 1) / per_domain
    if fabric.in_switch and passes == 2:  # the buffer goes up once, and so does the GPU's own part of the sum
        in_domain = np.minimum(in_domain, 1 + 1 / per_domain)
    out_of_building = group.per_building * _all_senders(fabric)
    return [
        _Tier(in_domain, fabric.nvlink, passes * np.log2(per_domain)),
        _Tier(passes * (domains - 1) / domains, per_domain * fabric.network, passes * np.log2(domains)),
        _Tier(passes * (buildings - 1) / buildings, out_of_building, passes * (buildings > 1)),
    ]


def _ring(passes: int, group: Group, fabric: Fabric) -> list[_Tier]:
    """All but one GPU's part of the buffer goes through every tier, one hop at a time."""
    gpus, domains, buildings = group.gpus, group.domains, group.buildings
    share = passes * (gpus - 1) / gpus
    in_domain, in_building, between = group.tiers_used
    return [
        _Tier(share * in_domain, fabric.nvlink, passes * (gpus - domains)),
        _Tier(share * in_building, group.per_domain * fabric.network, passes * (domains - buildings)),
        _Tier(share * between, _from_one_domain(group, fabric), passes * (buildings - 1)),
    ]


def _tree(passes: int, group: Group, fabric: Fabric) -> list[_Tier]:
    """The whole buffer goes through every tier. Inside a domain, a tree is a chain."""
    in_domain, in_building, between = group.tiers_used
    chain = fabric.nvlink * np.where(group.per_domain > SERVER_GPUS, LONG_CHAIN, 1)
    return [
        _Tier(passes * in_domain, chain, passes * (group.per_domain - 1)),
        _Tier(passes * in_building, group.per_domain * fabric.network, passes * np.log2(group.domains)),
        _Tier(passes * between, _from_one_domain(group, fabric), passes * between),
    ]
