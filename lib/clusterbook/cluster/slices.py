"""What a slice does to one job, apart from its spares: whether the layout fits it, and how fast its GPUs run."""

import numpy as np

from clusterbook.cluster.draw import mean_gpu, speed_under
from clusterbook.cluster.step import training_step
from clusterbook.models.failure.zones import suits
from clusterbook.models.quantities import Count, Fraction
from clusterbook.scenario import Scenario
from clusterbook.scenario.recording import derived


@derived
def slice_block(s: Scenario) -> Count:
    """GPUs that the layout keeps together on the fast links."""

    def of_layout() -> Count:
        layout = training_step(s.quietly())
        return np.lcm(np.int64(layout["tensor"]), np.int64(layout["expert"]))

    return s.unless_auto("spares.slice_block", of_layout)


@derived
def suits_job(s: Scenario, slice_gpus: Count) -> Count:
    """Whether the job's layout and its placement groups tile slices of this size."""
    return suits(slice_gpus, slice_block(s)) & suits(slice_gpus, s.unless_auto("spares.group_gpus", 1))


@derived
def rack_speed(s: Scenario) -> Fraction:
    """Speed of the working GPUs on the power that their rack can feed them, over that with no such limit."""
    if np.all(np.isinf(s["spares.full_rack_limit"])):
        return 1.0
    fed, in_full = mean_gpu(s), mean_gpu(s.with_si({"spares.full_rack_limit": np.inf}))
    return speed_under(s, fed, fed.top) / speed_under(s, in_full, in_full.top)
