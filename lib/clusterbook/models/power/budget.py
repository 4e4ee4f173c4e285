"""A site's power budget, from the GPU to the meter, and the GPU limit that a ceiling forces.

Each GPU brings its host, and its share of network and storage. That is the IT power; the meter reads PUE times it.
"""

from typing import NamedTuple

import numpy as np

from clusterbook.models.power.draw import Draw
from clusterbook.models.quantities import Count, Fraction, Number, Watts
from clusterbook.record import formula

SLACK = 1e-9  # keeps an exact fit from being rounded down


class Budget(NamedTuple):
    gpus: Count  # installed
    busy: Count  # those in a job; the rest idle
    gpu: Draw
    network: Watts  # for each installed GPU
    storage: Watts  # for each installed GPU
    pue: Number

    @property
    def beside_gpu(self) -> Watts:
        """IT power that comes with each GPU, whatever the GPU does."""
        return self.gpu.host + self.network + self.storage


@formula
def busy_gpus(gpus: Count, active: Count, installed: Count) -> Count:
    """GPUs of a site that are in a job, when the jobs have `active` GPUs and take `installed` with their spares.

    A larger site is filled with more jobs like them. A smaller one gives up spares first. That is gpus x active /
    installed, but at least `active` and at most `gpus`.
    """
    return np.clip(active, gpus * active / installed, gpus)


@formula
def it_draw(budget: Budget, busy_gpu: Watts) -> Watts:
    """IT power while each of the B busy GPUs of N draws P: N (beside + idle) + B (P - idle)."""
    idle = budget.gpu.idle
    return budget.gpus * (budget.beside_gpu + idle) + budget.busy * (busy_gpu - idle)


@formula
def meter_draw(budget: Budget, busy_gpu: Watts) -> Watts:
    """The same at the meter: PUE x IT power."""
    return budget.pue * it_draw(budget, busy_gpu)


@formula
def stop_power(budget: Budget, conversion_loss: Fraction) -> Watts:
    """Fall at the meter if all N GPUs stop at once: N (top - idle) / (1 - loss). Cooling is too slow to follow."""
    return budget.gpus * (budget.gpu.top - budget.gpu.idle) / (1 - conversion_loss)


@formula
def site_ceiling(ceiling: Watts, feed: Watts, buildings: Count, pue: Number, worst_pue: Number) -> Watts:
    """Site draw at which the ceiling or a feed is reached: min(ceiling, buildings x feed x PUE / worst PUE).

    Buildings share the IT power equally, so the least efficient reaches its feed first. NaN is no limit.
    """
    through_feeds = feed * buildings * pue / worst_pue
    return np.fmin(np.fmin(ceiling, through_feeds), np.inf)


@formula
def allowed_draw(budget: Budget, ceiling: Watts) -> Watts:
    """What each busy GPU may draw under a ceiling at the meter: `meter_draw`, solved for P.

    It is below a GPU's idle draw if the ceiling cannot be met, and above its top draw if there is room to spare. P =
    idle + (ceiling / PUE - idle IT power) / busy GPUs.
    """
    headroom = ceiling / budget.pue - it_draw(budget, budget.gpu.idle)
    return budget.gpu.idle + headroom / budget.busy


@formula
def gpus_fed(supply: Watts, each: Watts, domain_gpus: Count) -> Count:
    """GPUs, in whole domains of D, that a supply carries at `each` watts a GPU: D floor(supply / (D each))."""
    return np.floor(supply / (each * domain_gpus) + SLACK) * domain_gpus
