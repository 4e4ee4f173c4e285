"""A building's folded Clos fabric: non-blocking inside, with uplinks on its top tier.

Switches have `radix` ports, k, at least 4. The oversubscription, o, is at least 1. Counts are the fewest possible.
Without uplinks, three tiers are the fat tree of Al-Fares, Loukissas and Vahdat (2008).
"""

import numpy as np

from clusterbook.models.quantities import BytesPerSecond, Count, Number
from clusterbook.record import formula

SLACK = 1e-9  # keeps an exact fit from being rounded the wrong way


@formula
def top_downlinks(radix: Count, oversubscription: Number) -> Count:
    """Ports of a top-tier switch that face down, d = floor(k o / (o + 1)). The rest leave the building."""
    return np.floor(radix * oversubscription / (oversubscription + 1) + SLACK)


@formula
def uplink_bandwidth(switch_bandwidth: BytesPerSecond, oversubscription: Number) -> BytesPerSecond:
    """The part of a top-tier switch's capacity that leaves the building: 1 / (o + 1) of it."""
    return switch_bandwidth / (oversubscription + 1)


@formula
def capacity(radix: Count, tiers: Count, oversubscription: Number) -> Count:
    """Most endpoints that t tiers can join, d (k/2)^(t-1). Lower tiers turn half their ports down and half up."""
    return top_downlinks(radix, oversubscription) * (radix // 2) ** (tiers - 1)


@formula
def tiers(endpoints: Count, radix: Count, oversubscription: Number) -> Count:
    """Fewest tiers whose capacity is enough for N endpoints: 1 + ceil(log(N / d) / log(k/2)), and at least one."""
    below_top = np.log(endpoints / top_downlinks(radix, oversubscription)) / np.log(radix // 2)
    return 1 + np.maximum(np.ceil(below_top - SLACK), 0)


@formula
def switches(endpoints: Count, radix: Count, oversubscription: Number) -> Count:
    """Fewest switches, (t - 1) ceil(N / (k/2)) + ceil(N / d): each tier takes one link from below for each endpoint."""
    lower = (tiers(endpoints, radix, oversubscription) - 1) * np.ceil(endpoints / (radix // 2))
    return lower + np.ceil(endpoints / top_downlinks(radix, oversubscription))


@formula
def link_ends(endpoints: Count, tiers: Count) -> Count:
    """Ends of the links inside the fabric, 2 N t: two for each endpoint at each tier."""
    return 2 * endpoints * tiers


@formula
def links_for(bandwidth: BytesPerSecond, speed: BytesPerSecond) -> Count:
    """Links of this speed that it takes to carry a bandwidth: ceil(bandwidth / speed)."""
    return np.ceil(bandwidth / speed - SLACK)


@formula
def hub_switches(uplinks: Count, chassis_ports: Count) -> Count:
    """Chassis that take in so many uplinks, on half their ports. The other half face other hubs.

    That is ceil(uplinks / floor(ports / 2)).
    """
    return np.ceil(uplinks / (chassis_ports // 2))
