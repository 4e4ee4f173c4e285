"""The three tiers of the training network, as collectives find them."""

from clusterbook.cluster.links import building_delay, uplink_per_gpu
from clusterbook.models.fabric.collectives import Fabric
from clusterbook.models.quantities import Count
from clusterbook.scenario import Scenario
from clusterbook.scenario.recording import derived


@derived
def fabric(s: Scenario, gpus_in_building: Count | None = None) -> Fabric:
    """The fabric when so many of a building's GPUs send at once, or else all that it holds."""
    senders = s["site.building_gpus"] if gpus_in_building is None else gpus_in_building
    hop = s["collective.network_latency"]
    return Fabric(
        nvlink=s["hardware.nvlink_bandwidth"] * s["collective.nvlink_efficiency"],
        network=s["hardware.network_bandwidth"] * s["collective.network_efficiency"],
        uplink=uplink_per_gpu(s, senders) * s["collective.backbone_efficiency"],
        window=s["collective.window"],
        latency=(s["collective.nvlink_latency"], hop, 2 * hop + building_delay(s)),  # through two buildings' fabrics
        algorithm=s["collective.algorithm"],
        in_switch=s["collective.in_switch"],
        mesh_links=s["hardware.domain_gpus"] - 1 if s["hardware.mesh"] else 0,
        channel=s["collective.channel_bandwidth"],
    )
