"""Finding an object: the lookups of three designs, and the servers that answer them."""

import numpy as np

from clusterbook.models.quantities import Count, Fraction, PerSecond, Seconds
from clusterbook.record import formula

LEGACY_LOOKUPS = 3  # name, volume and container


@formula
def path_walk(lookup: Seconds, depth: Count) -> Seconds:
    """Mean time for a file system to open a file: one lookup for each part of its path."""
    return depth * lookup


@formula
def legacy_lookups(lookup: Seconds, remote: Count, round_trip: Seconds) -> Seconds:
    """Mean time of the three chained lookups of a legacy object store, of which `remote` go to another region.

    It is 3 x lookup + remote x round trip, for `remote` from 0 to 3.
    """
    return LEGACY_LOOKUPS * lookup + remote * round_trip


@formula
def flat_lookup(lookup: Seconds, cache: Seconds, hit_rate: Fraction) -> Seconds:
    """Mean time to get a read plan from a flat store: ask the cache, and make one lookup if that misses.

    It is cache + (1 - hit rate) x lookup.
    """
    return cache + (1 - hit_rate) * lookup


@formula
def metadata_shards(objects: Count, lookups: PerSecond, shard_objects: Count, shard_rate: PerSecond) -> Count:
    """Shards that can both index the objects and answer the lookups, if both spread evenly over them.

    That is ceil(max(objects / shard objects, lookups / shard rate)).
    """
    return np.ceil(np.maximum(objects / shard_objects, lookups / shard_rate))
