"""The buildings, switches, optics and storage that come with the site's GPUs, and what they draw."""

import numpy as np

from clusterbook.cluster.disks import stored
from clusterbook.cluster.jobs import means_over_platforms, site_gpus
from clusterbook.cluster.links import port_speed, radix, uplink_per_gpu
from clusterbook.cluster.sizing import buildings
from clusterbook.models.fabric import plant
from clusterbook.models.quantities import Count, Watts
from clusterbook.scenario import Scenario
from clusterbook.scenario.recording import derived, once


@derived
def site_buildings(s: Scenario) -> Count:
    return buildings(s, np.maximum(site_gpus(s) // s["hardware.domain_gpus"], 1))


@derived
def building_gpus(s: Scenario) -> Count:
    """GPUs that each building's fabric is laid out for: a full building, or the whole site if that is less."""
    return np.minimum(site_gpus(s), s["site.building_gpus"])


@derived
def hub_buildings(s: Scenario) -> Count:
    """Most buildings on one hub."""
    return len(s["fabric.spokes"]) or s["fabric.buildings"]


@once
def network(s: Scenario) -> plant.Plant:
    """The network of the site. With several platforms, each figure is the mean of theirs."""
    gpus, halls, per_building = site_gpus(s), site_buildings(s), building_gpus(s)

    def on(platform: Scenario) -> plant.Plant:
        uplink = per_building * uplink_per_gpu(platform, per_building)
        return plant.plant(_design(platform), gpus, halls, per_building, uplink)

    return plant.Plant(*means_over_platforms(s, on))


@derived
def network_draw(s: Scenario) -> Watts:
    """Draw of the switches and optics, for each GPU of the site."""
    return s.unless_auto(
        "power.network", lambda: plant.total(network(s), s["power.switch_port"], s["power.optic"]) / site_gpus(s)
    )


@derived
def storage_draw(s: Scenario) -> Watts:
    """Draw of the disks and regional flash, for each GPU of the site."""
    return s.unless_auto("power.storage", lambda: stored(s).power / site_gpus(s))


def _design(s: Scenario) -> plant.Design:
    return plant.Design(
        gpu_bandwidth=s["hardware.network_bandwidth"],
        port_speed=port_speed(s),
        radix=radix(s),
        oversubscription=s["fabric.oversubscription"],
        backbone_speed=s["fabric.backbone_speed"],
        chassis_ports=s["fabric.chassis_ports"],
        hub_buildings=hub_buildings(s),
    )
