"""The switches and optics of a whole site: a Clos fabric in each building, and the hubs that join the buildings."""

from typing import NamedTuple

import numpy as np

from clusterbook.models.fabric import clos
from clusterbook.models.quantities import BytesPerSecond, Count, Number
from clusterbook.record import formula

REFERENCE_PORT = 50e9  # 400 Gb/s. Power and prices are given for this speed, and taken to scale with speed.


class Design(NamedTuple):
    gpu_bandwidth: BytesPerSecond
    port_speed: BytesPerSecond
    radix: Count
    oversubscription: Number
    backbone_speed: BytesPerSecond
    chassis_ports: Count
    hub_buildings: Count  # most buildings on one hub


class Plant(NamedTuple):
    tiers: Count
    largest_building: Count
    switches: Count  # in one building
    optics: Count  # link ends in one building
    uplink: BytesPerSecond  # of one building
    hubs: Count
    hub_switches: Count  # at all the hubs
    site_switches: Count  # in all the buildings
    site_optics: Count  # link ends in all the buildings and hubs
    switch_ports: Number  # all the switching, in reference ports
    optic_ports: Number  # all the optics, in reference ports


@formula
def plant(design: Design, gpus: Count, buildings: Count, building_gpus: Count, uplink: BytesPerSecond) -> Plant:
    """The network of `gpus` in buildings that are each laid out for `building_gpus`, and have this uplink.

    A GPU with several ports has a separate fabric for each. Buildings that are not full are fitted out in proportion
    to their GPUs. A lone building has no hub, and leaves its uplink ports empty. Links between hubs are not counted.
    """
    fabrics = clos.links_for(design.gpu_bandwidth, design.port_speed)
    tiers = clos.tiers(building_gpus, design.radix, design.oversubscription)
    switches = fabrics * clos.switches(building_gpus, design.radix, design.oversubscription)
    site_switches = np.ceil(switches * gpus / building_gpus - clos.SLACK)
    inner_optics = fabrics * clos.link_ends(gpus, tiers)

    joined = buildings > 1
    uplinks = joined * clos.links_for(uplink, design.backbone_speed)
    hubs = np.ceil(buildings / design.hub_buildings)
    hub_switches = hubs * clos.hub_switches(buildings * uplinks / hubs, design.chassis_ports)
    backbone_optics = 2 * buildings * uplinks

    inner_size, backbone_size = design.port_speed / REFERENCE_PORT, design.backbone_speed / REFERENCE_PORT
    return Plant(
        tiers=tiers,
        largest_building=clos.capacity(design.radix, tiers, design.oversubscription),
        switches=switches,
        optics=fabrics * clos.link_ends(building_gpus, tiers) + uplinks,
        uplink=uplink,
        hubs=joined * hubs,
        hub_switches=hub_switches,
        site_switches=site_switches,
        site_optics=inner_optics + backbone_optics,
        switch_ports=site_switches * design.radix * inner_size + hub_switches * design.chassis_ports * backbone_size,
        optic_ports=inner_optics * inner_size + backbone_optics * backbone_size,
    )


@formula
def total(network: Plant, switch_port: Number, optic: Number) -> Number:
    """The network's power or price, from that of one reference port of a switch and of one reference optic.

    It is switch ports x the first + optics x the second, in W or USD as they are.
    """
    return network.switch_ports * switch_port + network.optic_ports * optic
