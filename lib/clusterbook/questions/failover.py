"""Capacity left between two full hubs after fibre, switch or plane faults."""

from clusterbook.cluster.equipment import hub_buildings
from clusterbook.cluster.links import uplink_per_gpu
from clusterbook.cluster.results import Answer, Result
from clusterbook.models.fabric import clos
from clusterbook.models.fabric.failover import hub_share_down, planar, spread
from clusterbook.models.quantities import Count
from clusterbook.scenario import Scenario
from clusterbook.scenario.recording import derived

RESULTS = {
    "capacity_left": Result(
        "fraction", "share of the capacity between two hubs that is left, at worst", better="higher"
    ),
    "stranded": Result("fraction", "share of a hub's switches that can be up but have no link to the other hub"),
}


@derived
def answer(s: Scenario) -> Answer:
    cut = s["fabric.fibre_cuts"] / s["fabric.routes"]
    down = hub_share_down(_hub_switches(s), s["fabric.planes"], s["fabric.plane_faults"], s["fabric.switch_faults"])
    if s["fabric.wiring"] == "planar":
        return {"capacity_left": planar(cut, down), "stranded": 1 - planar(cut, down)}
    return {"capacity_left": spread(cut, down), "stranded": 1.0 * (spread(cut, down) == 0)}


def _hub_switches(s: Scenario) -> Count:
    """Chassis of a hub whose buildings are all full, as they are before a site needs a second hub."""
    gpus = s["site.building_gpus"]
    uplinks = clos.links_for(gpus * uplink_per_gpu(s, gpus), s["fabric.backbone_speed"])
    return clos.hub_switches(hub_buildings(s) * uplinks, s["fabric.chassis_ports"])
