"""What dropping a replica gains if faults are counted one by one, as the FT-HSDP paper counts them."""

from clusterbook.cluster.jobs import largest_job
from clusterbook.cluster.recovery import paft_replicas
from clusterbook.cluster.results import Answer, Result
from clusterbook.models.failure.goodput import fault_by_fault
from clusterbook.scenario import Scenario
from clusterbook.scenario.recording import derived

RESULTS = {
    "with_restarts": Result("fraction", "effective time if every fault stops the job for one restart"),
    "with_paft": Result("fraction", "effective time if every fault stalls the job and drops one replica"),
}


@derived
def answer(s: Scenario) -> Answer:
    s = largest_job(s)
    mtbi, restart = s["failures.mtbi"] / s["job.gpus"], s["recovery.restart"]
    return {
        "with_restarts": fault_by_fault(mtbi, 0, restart, 1),
        "with_paft": fault_by_fault(mtbi, s["recovery.stall"], restart, paft_replicas(s)),
    }
