"""Tiers, switches and optics of the site's network, sized to its GPUs, and what the buildings bring to the hubs."""

import numpy as np

from clusterbook.cluster.cost import network_price
from clusterbook.cluster.equipment import building_gpus, hub_buildings, network, network_draw, site_buildings
from clusterbook.cluster.jobs import doubt_room, site_gpus
from clusterbook.cluster.links import port_speed, radix
from clusterbook.cluster.results import Answer, Result
from clusterbook.scenario import Scenario
from clusterbook.scenario.recording import derived

RESULTS = {
    "tiers": Result("count", "tiers of switches in a building"),
    "largest_building": Result("count", "most GPUs that those tiers can join"),
    "switches": Result("count", "switches in a full building, or in the only one", better="lower"),
    "optics": Result("count", "optical link ends in that building, uplinks included"),
    "uplink": Result("B/s", "bandwidth that one building can send to a hub", better="higher"),
    "hub_bandwidth": Result("B/s", "bandwidth that all the buildings can send to their hubs"),
    "hub_switches": Result("count", "chassis at all the hubs"),
    "gpus": Result("count", "GPUs installed, spares included"),
    "buildings": Result("count", "buildings that hold them"),
    "building_gpus": Result("count", "GPUs that each building's fabric is laid out for"),
    "hubs": Result("count", "hubs that join the buildings; one building needs none"),
    "site_switches": Result("count", "switches in all the buildings"),
    "site_optics": Result("count", "optical link ends in all the buildings and hubs"),
    "hub_buildings": Result("count", "most buildings on one hub"),
    "port_speed": Result("B/s", "speed of a link in a building"),
    "switch_ports": Result("count", "ports of a switch in a building"),
    "network_power": Result("W", "draw of all the switches and optics"),
    "capex_network": Result("USD", "their price", better="lower"),
}


@derived
def answer(s: Scenario) -> Answer:
    doubt_room(s)
    found, buildings = network(s), site_buildings(s)
    return {
        "tiers": np.ceil(found.tiers),
        "largest_building": np.floor(found.largest_building),
        "switches": np.ceil(found.switches),
        "optics": np.ceil(found.optics),
        "uplink": found.uplink,
        "hub_bandwidth": buildings * found.uplink,
        "hub_switches": np.ceil(found.hub_switches),
        "gpus": site_gpus(s),
        "buildings": buildings,
        "building_gpus": building_gpus(s),
        "hubs": found.hubs,
        "site_switches": np.ceil(found.site_switches),
        "site_optics": np.ceil(found.site_optics),
        "hub_buildings": hub_buildings(s),
        "port_speed": port_speed(s),
        "switch_ports": radix(s),
        "network_power": site_gpus(s) * network_draw(s),
        "capex_network": network_price(s),
    }
