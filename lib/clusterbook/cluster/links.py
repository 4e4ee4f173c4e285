"""Ports and links as a scenario describes them, and the three tiers that collectives find."""

import numpy as np

from clusterbook.models.fabric import clos, links
from clusterbook.models.fabric.collectives import Fabric
from clusterbook.models.quantities import BytesPerSecond, Count, Metres, Number, Seconds
from clusterbook.scenario import Scenario
from clusterbook.scenario.recording import derived


@derived
def port_speed(s: Scenario) -> BytesPerSecond:
    """Speed of a link in a building. A port that is faster than a GPU is split."""
    return np.minimum(s["fabric.port_speed"], s["hardware.network_bandwidth"])


@derived
def radix(s: Scenario) -> Count:
    """Ports of a switch in a building."""
    ports = np.floor(s["fabric.switch_bandwidth"] / port_speed(s) + clos.SLACK)
    s.require(ports >= 4, "fabric.switch_bandwidth", "a switch needs 4 ports. Raise it or lower fabric.port_speed.")
    return ports


@derived
def direct_reach(s: Scenario) -> Metres:
    """Longest link that direct-detect optics can serve."""
    return links.reach(s["fabric.direct_budget"], s["fabric.connector_loss"], s["fabric.fibre_loss"])


@derived
def link_delay(s: Scenario, length: Metres) -> Seconds:
    """One-way delay of one link of this length."""
    return links.link_delay(length, direct_reach(s), s["fabric.direct_delay"], s["fabric.coherent_delay"])


@derived
def longest_spokes(s: Scenario) -> tuple[Metres, Metres]:
    """Lengths of fibre from the two farthest buildings to the hub, the longer first. A lone spoke stands for both."""
    spokes = sorted(s["fabric.spokes"], reverse=True) or [s["fabric.distance"] / 2]
    return spokes[0], spokes[:2][-1]


@derived
def building_delay(s: Scenario) -> Seconds:
    """One-way delay between the farthest buildings, over two links that meet at the hub."""
    longer, shorter = longest_spokes(s)
    return link_delay(s, longer) + link_delay(s, shorter)


@derived
def is_long_haul(s: Scenario) -> Number:
    """Whether the farthest buildings are on separate sites, with a carrier's link between them."""
    return sum(longest_spokes(s)) > s["fabric.campus_reach"]


@derived
def site_link(s: Scenario) -> BytesPerSecond:
    """The link that a building's GPUs share: the stated one, or a carrier's. On a campus it grows with the GPUs."""
    if not np.any(is_long_haul(s)):
        return s.unless_auto("fabric.site_link", np.inf)
    return s.unless_auto("fabric.site_link", lambda: np.where(is_long_haul(s), s["fabric.carrier_link"], np.inf))


@derived
def uplink_per_gpu(s: Scenario, gpus_in_building: Count) -> BytesPerSecond:
    """What each of a building's GPUs can send to another building, when so many send at once."""
    port = s["hardware.network_bandwidth"]
    uplinks = s.unless_auto("fabric.site_link", lambda: gpus_in_building * port / s["fabric.oversubscription"])
    return np.minimum(np.minimum(uplinks, site_link(s)) / gpus_in_building, port)


@derived
def doubt_carrier(s: Scenario, crosses: Number) -> None:
    """Say which link is assumed, wherever traffic crosses between distant sites."""
    if not np.any(crosses) or not np.any(is_long_haul(s)):
        return
    s.doubt(
        crosses & is_long_haul(s) & s.where_auto("fabric.site_link"),
        "Sites {distance} apart are taken to share a carrier's link of {link} Tb/s. Set fabric.site_link to yours.",
        distance=(sum(longest_spokes(s)), "m"),
        link=(8 * site_link(s) / 1e12, "number"),
    )


@derived
def fabric(s: Scenario, gpus_in_building: Count) -> Fabric:
    """The fabric when so many of a building's GPUs send at once."""
    hop = s["collective.network_latency"]
    return Fabric(
        nvlink=s["hardware.nvlink_bandwidth"] * s["collective.nvlink_efficiency"],
        network=s["hardware.network_bandwidth"] * s["collective.network_efficiency"],
        uplink=uplink_per_gpu(s, gpus_in_building) * s["collective.backbone_efficiency"],
        window=s["collective.window"],
        latency=(s["collective.nvlink_latency"], hop, 2 * hop + building_delay(s)),  # through two buildings' fabrics
        algorithm=s["collective.algorithm"],
        in_switch=s["collective.in_switch"],
        mesh_links=s["hardware.domain_gpus"] - 1 if s["hardware.mesh"] else 0,
        channel=s["collective.channel_bandwidth"],
    )
