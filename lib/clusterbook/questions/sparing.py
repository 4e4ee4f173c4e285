"""The work that a slice and reserve get from the GPUs installed, given zones, the layout and the racks' power."""

import numpy as np

from clusterbook.cluster.goodput import site_goodput
from clusterbook.cluster.jobs import active_gpus, doubt_room, installed_gpus, largest_job, spare_pools
from clusterbook.cluster.results import Answer, Result
from clusterbook.cluster.sizing import domains, slice_gpus
from clusterbook.cluster.slices import rack_speed, slice_block, suits_job
from clusterbook.cluster.supply import placement
from clusterbook.scenario import Scenario
from clusterbook.scenario.recording import derived

RESULTS = {
    "zones": Result("count", "zones over which a pool of domains is spread"),
    "zone_spares": Result("count", "spare domains in the zone that has fewest"),
    "stranded_domains": Result("count", "spare domains for which no zone has room"),
    "block": Result("count", "GPUs that the layout keeps together on the fast links"),
    "suits": Result("flag", "whether the layout's blocks and the placement groups tile the slice"),
    "rack_speed": Result("fraction", "speed of the working GPUs under spares.full_rack_limit", better="higher"),
    "work": Result("number", "GPUs' worth of progress: active GPUs times goodput times speed"),
    "work_per_gpu": Result("fraction", "that work over the GPUs installed"),
}


@derived
def answer(s: Scenario) -> Answer:
    doubt_room(s)
    pools, job = spare_pools(s), largest_job(s)
    kinds = placement(pools.scenario)
    placed = sum(number * (working + spare) for number, working, spare in kinds)
    spares_by_kind = [np.where(number > 0, spare, np.inf) for number, _, spare in kinds]
    speed = rack_speed(s)
    work = active_gpus(s) * site_goodput(s)["goodput"] * speed
    return {
        "zones": sum(zones.number for zones in kinds),
        "zone_spares": np.min(np.broadcast_arrays(*spares_by_kind), axis=0),
        "stranded_domains": pools.number * (domains(pools.scenario) - placed),
        "block": slice_block(job),
        "suits": suits_job(job, slice_gpus(s)),
        "rack_speed": speed,
        "work": work,
        "work_per_gpu": work / installed_gpus(s),
    }
