"""How many domains to buy, and how often the job can be supplied."""

from clusterbook.cluster.jobs import (
    active_gpus,
    domains_in_use,
    doubt_room,
    installed_domains,
    installed_gpus,
    spare_pools,
)
from clusterbook.cluster.results import Answer, Result
from clusterbook.cluster.sizing import domains
from clusterbook.cluster.supply import availability
from clusterbook.models.failure.spares import spares_of_active, spares_of_installed
from clusterbook.scenario import Scenario
from clusterbook.scenario.recording import derived

H100_DOMAIN_GPUS = 8
RESULTS = {
    "domains": Result("count", "domains to install, the reserve included"),
    "domains_needed": Result("count", "domains that the jobs run on"),
    "active_gpus": Result("count", "GPUs in all the jobs"),
    "gpus_provisioned": Result("count", "GPUs to install", better="lower"),
    "overhead_of_provisioned": Result("fraction", "spare GPUs as a share of those installed"),
    "overhead_of_active": Result("fraction", "spare GPUs as a share of those in the jobs"),
    "availability": Result(
        "fraction",
        "share of time in which a job has enough domains with a whole slice healthy",
        better="higher",
        evidence="measured",
    ),
    "blast_radius": Result("number", "GPUs that a whole-domain fault takes, over the 8 of an H100 server"),
}


@derived
def answer(s: Scenario) -> Answer:
    doubt_room(s)
    pool = spare_pools(s).scenario
    installed, domain_gpus, active = installed_domains(s), s["hardware.domain_gpus"], active_gpus(s)
    return {
        "domains": installed,
        "domains_needed": domains_in_use(s),
        "active_gpus": active,
        "gpus_provisioned": installed_gpus(s),
        "overhead_of_provisioned": spares_of_installed(installed, domain_gpus, active),
        "overhead_of_active": spares_of_active(installed, domain_gpus, active),
        "availability": availability(pool, domains(pool)),
        "blast_radius": domain_gpus / H100_DOMAIN_GPUS,
    }
