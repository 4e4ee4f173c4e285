"""Caches, one request at a time. Objects are numbered from 0, and time is counted in bytes read."""

from dataclasses import dataclass, field

import numpy as np

from clusterbook.models.compiled import kernel
from clusterbook.record import formula

# Held objects form a ring, in order of their last read, through entry 0. Its `size` is that of all of them.
ENTRY = np.dtype([("newer", "i4"), ("older", "i4"), ("size", "f8"), ("read", "f8"), ("misses", "i4"), ("held", "i4")])


@dataclass
class Cache:
    """An LRU cache, or one that pins what it first admits. It can be fed a trace in pieces."""

    capacity: float
    pin: bool = False
    idle: float = np.inf
    promote_after: int = 1
    entries: np.ndarray = field(default_factory=lambda: np.zeros(1, ENTRY), repr=False)

    def read(self, objects: np.ndarray, sizes: np.ndarray, times: np.ndarray) -> np.ndarray:
        """Which of these requests hit."""
        needed = objects.max(initial=0) + 2
        if len(self.entries) < needed:
            self.entries.resize(needed, refcheck=False)
        idle = np.inf if self.pin else float(self.idle)
        return _replay(objects, sizes, times, self.entries, float(self.capacity), self.pin, idle, self.promote_after)


@kernel
def _replay(objects, sizes, times, ring, capacity, pin, idle, promote_after):  # type: ignore[no-untyped-def]
    hits = np.zeros(len(objects), np.bool_)
    ends = ring[0]
    for request in range(len(objects)):
        index, size = objects[request] + 1, sizes[request]
        entry = ring[index]
        if entry.held:
            hits[request] = times[request] - entry.read <= idle
            ring[entry.newer].older = entry.older
            ring[entry.older].newer = entry.newer
        else:
            entry.misses += 1
            room = capacity - ends.size if pin else capacity
            if entry.misses < promote_after or size > room:
                continue
            while ends.newer and ends.size + size > capacity:
                oldest = ring[ends.newer]
                oldest.held = 0
                ends.size -= oldest.size
                ends.newer = oldest.newer
                ring[ends.newer].older = 0
            entry.size, entry.held, entry.misses = size, 1, 0
            ends.size += size
        # The entry becomes the newest.
        entry.read = times[request]
        entry.newer, entry.older = 0, ends.older
        ring[ends.older].newer = index
        ends.older = index
    return hits


@formula
def serving_tier(objects: np.ndarray, sizes: np.ndarray, caches: list[Cache], lead: float) -> np.ndarray:
    """For each request, the first cache that holds its object, or one more for the store behind them.

    Each cache sees the misses of the one before. With a `lead`, the last is also asked that many bytes ahead of each.
    """
    times = np.cumsum(sizes)
    tier = np.zeros(len(objects), np.int8)
    for level, cache in enumerate(caches):
        asked = np.flatnonzero(tier == level)
        ahead = asked if lead and cache is caches[-1] else asked[:0]
        when = np.concatenate([times[ahead] - lead, times[asked]])
        order = np.argsort(when, kind="stable")
        requests = np.concatenate([ahead, asked])[order]
        missed = ~cache.read(objects[requests], sizes[requests], when[order])
        awaited = order >= len(ahead)
        tier[requests[missed & awaited]] += 1
    return tier


@kernel
def reuse(objects: np.ndarray, sizes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For each request, the least LRU capacity and the least time to live at which it hits (Mattson 1970).

    Both are in bytes, and infinite for a first read. A Fenwick tree holds each object's size at its latest read.
    """
    capacity = np.full(len(objects), np.inf)
    gap = np.full(len(objects), np.inf)
    times = np.cumsum(sizes)
    tree = np.zeros(len(objects) + 1)
    latest = np.full(objects.max() + 1, -1)
    for now, name in enumerate(objects):
        before = latest[name]
        if before >= 0:
            capacity[now] = _sum_from(tree, before)
            gap[now] = times[now] - times[before]
            _add_at(tree, before, -sizes[before])
        _add_at(tree, now, sizes[now])
        latest[name] = now
    return capacity, gap


@kernel
def _sum_from(tree: np.ndarray, position: int) -> float:
    total, node = 0.0, position + 1
    while node < len(tree):
        total += tree[node]
        node += node & -node
    return total


@kernel
def _add_at(tree: np.ndarray, position: int, change: float) -> None:
    node = position + 1
    while node:
        tree[node] += change
        node &= node - 1


@formula
def pinned_capacity(objects: np.ndarray, sizes: np.ndarray, first_reads: np.ndarray) -> np.ndarray:
    """For each request, the least capacity at which a pinning cache hits: all that was first read up to its object.

    Objects must be numbered in order of first sight.
    """
    admitted = np.cumsum(sizes[first_reads])
    return np.where(first_reads, np.inf, admitted[objects])
