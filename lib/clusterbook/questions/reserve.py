"""The smallest reserve of spare domains that meets an availability target."""

from clusterbook.cluster.jobs import active_gpus, domains_in_use, spare_pools
from clusterbook.cluster.results import Answer, Result
from clusterbook.cluster.supply import domains_for_target
from clusterbook.models.failure.spares import spares_of_active
from clusterbook.scenario import Scenario
from clusterbook.scenario.recording import derived

RESULTS = {
    "reserve": Result("fraction", "smallest spares.reserve that meets spares.target"),
    "domains": Result("count", "domains to install for that"),
    "gpus_provisioned": Result("count", "GPUs to install for that", better="lower"),
    "overhead_of_active": Result("fraction", "spare GPUs as a share of those in the jobs"),
}


@derived
def answer(s: Scenario) -> Answer:
    pools = spare_pools(s)
    installed = pools.number * domains_for_target(pools.scenario)
    provisioned = installed * s["hardware.domain_gpus"]
    s.doubt(
        provisioned > s["site.gpus"],
        "The target takes {order} GPUs, but site.gpus is {owned}. `plan` says what fits.",
        order=(provisioned, "count"),
        owned=(s["site.gpus"], "count"),
    )
    return {
        "reserve": installed / domains_in_use(s) - 1,
        "domains": installed,
        "gpus_provisioned": provisioned,
        "overhead_of_active": spares_of_active(installed, s["hardware.domain_gpus"], active_gpus(s)),
    }
