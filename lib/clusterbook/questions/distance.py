"""What splitting a job over buildings, and the distance between them, add to its step."""

from functools import reduce

import numpy as np

from clusterbook.cluster.checked import doubt_unchecked
from clusterbook.cluster.job import cluster, training_job
from clusterbook.cluster.jobs import largest_job
from clusterbook.cluster.layout import chosen_layout, layout_problem
from clusterbook.cluster.links import uplink_per_gpu
from clusterbook.cluster.replicas import peers, synchronising
from clusterbook.cluster.results import Answer, Result
from clusterbook.cluster.step import training_step
from clusterbook.models.quantities import Seconds
from clusterbook.models.training.layout import Layout
from clusterbook.models.training.step import whole_step
from clusterbook.questions import step
from clusterbook.scenario import Scenario
from clusterbook.scenario.recording import derived

RESULTS = {
    "split_slowdown": Result("fraction", "extra step time from the split, links and all, against one building"),
    "slowdown": Result("fraction", "extra step time from the distance, against the buildings side by side"),
    "added": Result("s", "extra step time from the distance: the fibre's delay, and a carrier's link if it needs one"),
    "site_link": Result("B/s", "bandwidth each way that the job's GPUs in one building have to the others"),
    "step": step.RESULTS["step"],
}
SIDE_BY_SIDE = {"fabric.distance": 0.0, "fabric.spokes": ()}
ONE_BUILDING = SIDE_BY_SIDE | {"site.building_gpus": 1e12, "job.sync_peers": 0}


@derived
def answer(s: Scenario) -> Answer:
    """Each case has the fastest layout that keeps what is stated. The model's error is common to the cases."""
    job = largest_job(s)
    result = training_step(job)
    doubt_unchecked(s, result["unchecked"])

    # A layout that divides evenly may be chosen over a faster one, so the cases may borrow each other's.
    near, together = job.with_si(SIDE_BY_SIDE), job.with_si(ONE_BUILDING)
    layouts = [_layout(job), _layout(near)]
    in_one_building = _layout(together)
    if job.is_auto("job.crossing"):
        layouts.append(in_one_building)

    apart = _fastest(job, layouts)
    slowdown = apart / _fastest(near, layouts) - 1
    senders = result["gpus_used"] / np.where(peers(job), 1, result["buildings"])
    return {
        "split_slowdown": apart / _fastest(together, [*layouts, in_one_building]) - 1,
        "slowdown": slowdown,
        "added": result["step"] * slowdown / (1 + slowdown),
        "site_link": senders * uplink_per_gpu(job, senders),
        "step": result["step"],
    }


def _layout(s: Scenario) -> Layout:
    return chosen_layout(s, layout_problem(s))


def _fastest(s: Scenario, layouts: list[Layout]) -> Seconds:
    job, machine = training_job(s), cluster(s)
    steps = []
    for layout in layouts:
        alone = whole_step(job, layout, machine)
        _, sync_wait = synchronising(s, job.model, layout.gpus, alone)
        steps.append(alone + sync_wait)
    return reduce(np.minimum, steps)
