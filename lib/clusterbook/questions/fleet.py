"""What burn-in, retirement and masking save, and how long firmware and pod upgrades take."""

import numpy as np

from clusterbook.cluster.jobs import site_gpus
from clusterbook.cluster.results import Answer, Result
from clusterbook.cluster.sizing import weak_trays
from clusterbook.models.failure import fleet
from clusterbook.models.quantities import Number, Seconds
from clusterbook.scenario import Scenario
from clusterbook.scenario.recording import derived

RESULTS = {
    "gpus": Result("count", "GPUs installed"),
    "nvlinks": Result("count", "NVLink connections of the GPUs installed"),
    "weak_caught": Result("fraction", "share of weak trays removed before they interrupt a job", evidence="assumed"),
    "weak_faults": Result("number", "faults that weak trays cause in service, over their life", better="lower"),
    "mtbi_unmasked": Result("GPU-s", "GPU time between interruptions without scrubbing and rebalancing"),
    "domains_rebalanced": Result("fraction", "share of domains that are running with a link bypassed"),
    "rollout": Result("s", "time for firmware to reach every GPU", better="lower", evidence="assumed"),
    "rollout_gpus_out": Result("count", "GPUs out of service during a wave", better="lower"),
    "pod_upgrade": Result("s", "p90 upgrade time of a pod that leaves its slowest hosts behind", better="lower"),
}


@derived
def answer(s: Scenario) -> Answer:
    gpus, weak = site_gpus(s), weak_trays(s)
    trays = gpus / s["hardware.tray_gpus"]
    memory = fleet.masked_faults(s["failures.memory_share"], s["failures.memory_masked"])
    links = fleet.masked_faults(s["failures.link_share"], s["failures.link_masked"])
    interruptions_of_a_domain = s["hardware.domain_gpus"] / s["failures.mtbi"]
    return {
        "gpus": gpus,
        "nvlinks": gpus * s["hardware.nvlinks"],
        "weak_caught": 1 - fleet.reaches_a_job(weak),
        "weak_faults": trays * weak.share * fleet.faults_of_weak_tray(weak),
        "mtbi_unmasked": fleet.unmasked_mtbi(s["failures.mtbi"], [memory, links]),
        "domains_rebalanced": fleet.share_bypassed(links * interruptions_of_a_domain, s["failures.repair"]),
        "rollout": fleet.rollout_time(s["site.wave_share"], s["site.wave_time"]),
        "rollout_gpus_out": np.ceil(gpus * s["site.wave_share"]),
        "pod_upgrade": _pod_upgrade(s),
    }


def _pod_upgrade(s: Scenario) -> Seconds:
    hosts = s["site.pod_hosts"]
    left_behind = fleet.hosts_left_behind(hosts, s["site.pod_stragglers"])
    sigma = _spread_of_hosts(s.as_stated("site.pod_upgrade"))
    return fleet.pod_upgrade(s["site.host_upgrade"], sigma, hosts, left_behind)


def _spread_of_hosts(s: Scenario) -> Number:
    median, slowest = s["site.host_upgrade"], s["site.pod_upgrade"]
    s.require(median <= slowest, "site.host_upgrade", "a host cannot take longer than site.pod_upgrade. Lower it.")
    return fleet.spread_of_hosts(median, slowest, s["site.pod_hosts"])
