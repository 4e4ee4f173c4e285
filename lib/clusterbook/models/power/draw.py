"""The levels between which one GPU's draw moves."""

from typing import NamedTuple

import numpy as np

from clusterbook.models.quantities import Count, Fraction, Watts
from clusterbook.record import formula


class Draw(NamedTuple):
    high: Watts  # computing, with no limit
    top: Watts  # computing, under the standing limit
    low: Watts  # waiting, with no limit and no floor
    floor: Watts  # waiting, with both
    idle: Watts
    host: Watts  # the GPU's share of the rest of its domain


@formula
def host_draw(domain_power: Watts, domain_gpus: Count, gpu_power: Watts, load: Fraction) -> Watts:
    """A GPU's share of its domain's CPUs, memory, cards and fans: load x (domain's rating / GPUs - GPU's rating)."""
    return load * np.maximum(domain_power / domain_gpus - gpu_power, 0)


@formula
def levels(high: Watts, low: Watts, idle: Watts, host: Watts, limit: Watts, floor_share: Fraction) -> Draw:
    """The levels under a standing limit, and a software floor at a share of `high`. The limit wins over the floor.

    top = min(limit, high), and floor = min(max(low, share x high), top).
    """
    top = np.minimum(limit, high)
    floor = np.minimum(np.maximum(low, floor_share * high), top)
    return Draw(high, top, low, floor, idle, host)


@formula
def mean_draw(gpu: Draw, limit: Watts, computing: Fraction) -> Watts:
    """Mean draw of a GPU that computes at its limit P for the share d of the time: d P + (1 - d) min(floor, P)."""
    return computing * limit + (1 - computing) * np.minimum(gpu.floor, limit)


@formula
def draw_between_faults(gpu: Draw, limit: Watts, computing: Fraction, running: Fraction) -> Watts:
    """Mean draw of a GPU whose job runs for the share r of the time, and idles otherwise: r mean + (1 - r) idle."""
    return running * mean_draw(gpu, limit, computing) + (1 - running) * gpu.idle


@formula
def floor_cost(gpu: Draw, duty: Fraction) -> Fraction:
    """Energy that a software floor adds to a GPU and its host: (1 - d) (floor - low), over their mean without it."""
    burnt = (1 - duty) * (gpu.floor - np.minimum(gpu.low, gpu.top))
    without_floor = gpu.host + mean_draw(gpu, gpu.top, duty) - burnt
    return burnt / np.maximum(without_floor, 1e-9)
