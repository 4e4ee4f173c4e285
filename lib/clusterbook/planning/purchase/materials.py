"""The bill of materials: what a vendor is asked to quote for. It holds no prices."""

import numpy as np
import pandas as pd

from clusterbook.cluster.disks import checkpoint_bandwidth, stored
from clusterbook.cluster.equipment import site_buildings
from clusterbook.questions import cluster, fabric, pool
from clusterbook.scenario import Scenario, fmt

TB, MW = 1e12, 1e6
Row = tuple[str, float, str, str]


def bill_of_materials(s: Scenario) -> pd.DataFrame:
    """A row for each item that the site needs, with its `quantity`, `unit` and `specification`."""
    rows = [*_compute(s), *_network(s), *_storage(s), *_site(s)]
    table = pd.DataFrame(rows, columns=["item", "quantity", "unit", "specification"], dtype=object)
    return table[table["quantity"] > 0].reset_index(drop=True)


def _compute(s: Scenario) -> list[Row]:
    order, platform = pool.answer(s), s["hardware.platform"]
    spare_gpus = int(order["gpus_provisioned"] - order["active_gpus"])
    spare_domains = int(order["domains"] - order["domains_needed"])
    domain = f"{s['hardware.domain_gpus']} GPUs and {s.text('hardware.domain_power')} each; {spare_domains:,} spare"
    kind = "Servers" if s["hardware.domain_gpus"] == s["hardware.tray_gpus"] else "NVLink domains"
    return [
        ("GPUs", int(order["gpus_provisioned"]), "", f"{platform}, {s.text('hardware.memory')}; {spare_gpus:,} spare"),
        (kind, int(order["domains"]), "", domain),
        ("Racks", int(order["racks"]), "", "for the GPUs alone"),
    ]


def _network(s: Scenario) -> list[Row]:
    found = fabric.answer(s)
    port, backbone = (fmt(speed, "B/s", show="Gb/s") for speed in (found["port_speed"], s["fabric.backbone_speed"]))
    switch = f"{found['switch_ports']:.0f} ports of {port}; tiers: {found['tiers']:.0f}"
    return [
        ("Switches", int(found["site_switches"]), "", switch),
        ("Hub chassis", int(found["hub_switches"]), "", f"{s['fabric.chassis_ports']} ports of {backbone}"),
        ("Optics", int(found["site_optics"]), "", f"link ends, with fibre; {port} within a building"),
    ]


def _storage(s: Scenario) -> list[Row]:
    needed, bandwidth = stored(s), fmt(checkpoint_bandwidth(s), "B/s")
    return [
        ("Disk nodes", int(needed.disk_nodes), "", f"up to {s['storage.node_disks']} disks each"),
        ("Disk capacity", int(np.ceil(needed.disk_bytes / TB)), "TB", "raw, parity included"),
        ("Flash nodes for data", int(needed.flash_nodes), "", "shared cache"),
        ("Flash nodes for checkpoints", int(needed.checkpoint_nodes), "", f"{bandwidth} in all"),
        ("Flash capacity", int(np.ceil(needed.flash_bytes / TB)), "TB", "apart from the hosts' own"),
    ]


def _site(s: Scenario) -> list[Row]:
    megawatts = float(f"{cluster.answer(s)['site_power'] / MW:.3g}")
    halls = "leased" if s["cost.colocated"] else "built"
    cooling = ", ".join(dict.fromkeys(s["site.cooling"]))
    return [
        ("Site power", megawatts, "MW", "peak at the meter, cooling included"),
        ("Buildings", int(site_buildings(s)), "", f"{halls}; {cooling} cooling"),
    ]
