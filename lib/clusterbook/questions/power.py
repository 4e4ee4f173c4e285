"""What the jobs' racks draw, how far the draw swings, and the store that would make it flat.

Several jobs are taken to dip together, which is the worst case. `waveform` lets them drift.
"""

import numpy as np

from clusterbook.cluster.draw import mean_gpu, rhythm, speed_under, stores
from clusterbook.cluster.jobs import doubt_room, stated_gpus
from clusterbook.cluster.results import Answer, Result
from clusterbook.models.power.draw import floor_cost, mean_draw
from clusterbook.models.power.swings import computing_extremes, flattening_store, swing_absorbed
from clusterbook.scenario import Scenario
from clusterbook.scenario.recording import derived

RESULTS = {
    "mean_power": Result("W", "mean draw of the jobs' GPUs and their hosts", evidence="measured"),
    "peak_power": Result("W", "their highest draw"),
    "swing": Result("fraction", "drop within a step, over the peak", better="lower", evidence="measured"),
    "start_power": Result("W", "rise from idle when the jobs start"),
    "period": Result("s", "time from one drop to the next"),
    "duty": Result("fraction", "share of that time spent computing"),
    "buffer_energy": Result("J", "lossless store that makes the draw flat"),
    "swing_absorbed": Result(
        "fraction", "largest share of the swing that the installed stores can take", evidence="assumed"
    ),
    "computing_power": Result("W", "draw of one GPU while it computes"),
    "waiting_power": Result("W", "its draw while it waits"),
    "floor_cost": Result("fraction", "energy that the software floor adds"),
}


@derived
def answer(s: Scenario) -> Answer:
    doubt_room(s)
    gpus, gpu = stated_gpus(s), mean_gpu(s)
    full_speed_period, duty = rhythm(s)
    period = full_speed_period / speed_under(s, gpu, gpu.top)
    least, most = computing_extremes(period, duty, s["power.jitter"])
    trough = gpu.host + mean_draw(gpu, gpu.top, least)
    peak = gpu.host + mean_draw(gpu, gpu.top, most)
    needed = flattening_store(gpu.top - gpu.floor, period, duty, s["power.jitter"])
    return {
        "mean_power": gpus * (gpu.host + mean_draw(gpu, gpu.top, duty)),
        "peak_power": gpus * peak,
        "swing": (peak - trough) / np.maximum(peak, 1e-9),
        "start_power": gpus * (gpu.top - gpu.idle),
        "period": period,
        "duty": duty,
        "buffer_energy": gpus * needed.energy,
        "swing_absorbed": swing_absorbed(stores(s), needed),
        "computing_power": gpu.top,
        "waiting_power": gpu.floor,
        "floor_cost": floor_cost(gpu, duty),
    }
