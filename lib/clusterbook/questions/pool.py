"""What the jobs and their pools of spare domains take, cost and achieve."""

import numpy as np

from clusterbook.cluster.goodput import site_goodput
from clusterbook.cluster.jobs import (
    active_gpus,
    as_one_job,
    domains_in_use,
    doubt_room,
    mean_over_platforms,
    spare_pools,
)
from clusterbook.cluster.prices import gpu_price
from clusterbook.cluster.results import Answer, Result
from clusterbook.cluster.sizing import slice_gpus
from clusterbook.cluster.supply import availability
from clusterbook.models.failure.spares import with_reserve
from clusterbook.models.quantities import Count
from clusterbook.scenario import Scenario
from clusterbook.scenario.recording import derived

RESULTS = {
    "active_gpus": Result("count", "GPUs in all the jobs"),
    "domains_needed": Result("count", "domains that they run on; no two jobs share one"),
    "domains": Result("count", "domains to install, the reserve included"),
    "racks": Result("count", "racks that hold them"),
    "gpus_provisioned": Result("count", "GPUs to install", better="lower"),
    "price_of_gpus": Result("USD", "price of those GPUs", better="lower"),
    "availability": Result("fraction", "share of time in which a job has all its domains", better="higher"),
    "goodput": Result("fraction", "goodput of the jobs, weighted by their size", better="higher"),
}


@derived
def answer(s: Scenario) -> Answer:
    doubt_room(s)
    return share(s, domains_in_use(s))


@derived
def share(s: Scenario, needed: Count) -> Answer:
    """The answer if the jobs have `needed` domains in all, and the reserve on top."""
    pools = spare_pools(s)
    pool = as_one_job(s, needed * slice_gpus(s)) if s["job.mix"] else pools.scenario
    in_each = with_reserve(needed / pools.number, s["spares.reserve"])
    installed = pools.number * in_each
    provisioned = installed * s["hardware.domain_gpus"]
    return {
        "active_gpus": active_gpus(s),
        "domains_needed": needed,
        "domains": installed,
        "racks": np.ceil(installed * mean_over_platforms(s, lambda platform: platform["hardware.domain_racks"]) - 1e-9),
        "gpus_provisioned": provisioned,
        "price_of_gpus": provisioned * gpu_price(s),
        "availability": availability(pool, in_each),
        "goodput": site_goodput(s, pool)["goodput"],
    }
