"""Time and bus bandwidth of one collective operation, as nccl-tests reports them."""

import numpy as np

from clusterbook.cluster.links import doubt_carrier, fabric
from clusterbook.cluster.results import Answer, Result
from clusterbook.cluster.sizing import buildings
from clusterbook.models.fabric.collectives import Group, bus_factor, collective_time
from clusterbook.scenario import Scenario
from clusterbook.scenario.recording import derived

RESULTS = {
    "time": Result("s", "time of one operation", evidence="measured"),
    "bus_bandwidth": Result("B/s", "size over time, scaled by the bytes that each GPU must send", evidence="measured"),
    "buildings": Result("count", "buildings that the operation spans"),
}
MOST_CHECKED = 1440  # GPUs in the largest measured operation


@derived
def answer(s: Scenario) -> Answer:
    operation, size, gpus = s["collective.operation"], s["collective.size"], s["collective.gpus"]
    domain = s["hardware.domain_gpus"]
    per_domain = s.unless_auto("collective.gpus_per_domain", domain)
    problem = f"is more than the {np.min(domain):,.0f} GPUs of one domain. Lower it, or set it to auto."
    s.require(per_domain <= domain, "collective.gpus_per_domain", problem)
    span = s.unless_auto("collective.buildings", buildings(s, gpus / per_domain))
    s.require(span <= gpus, "collective.buildings", "is more than collective.gpus. Lower it, or set it to auto.")

    per_building = gpus / span
    group = Group(gpus, np.minimum(per_domain, per_building), per_building)
    time = collective_time(operation, size, group, fabric(s, per_building))
    bus_bandwidth = size * bus_factor(operation, gpus) / np.where(gpus > 1, time, 1)
    doubt_carrier(s, span > 1)
    s.doubt(span > 1, "No measurement checks an operation between buildings.", of_model=True)
    s.doubt(
        gpus > MOST_CHECKED, f"No measurement checks an operation on more than {MOST_CHECKED:,} GPUs.", of_model=True
    )
    return {"time": time, "bus_bandwidth": bus_bandwidth, "buildings": span}
