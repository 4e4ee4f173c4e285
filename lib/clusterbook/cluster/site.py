"""The site as a whole: its buildings and their cooling, its power budget, and the one cap on its GPUs."""

from typing import NamedTuple

import numpy as np

from clusterbook.cluster.draw import mean_gpu, speed_under
from clusterbook.cluster.equipment import network_draw, site_buildings, storage_draw
from clusterbook.cluster.jobs import active_gpus, doubt_room, installed_gpus, site_gpus
from clusterbook.models.power.budget import Budget, allowed_draw, busy_gpus, site_ceiling
from clusterbook.models.power.cooling import Cooling, mean_cooling, pue, worst_overhead
from clusterbook.models.quantities import Count, Fraction, Number, Watts
from clusterbook.scenario import Scenario
from clusterbook.scenario.recording import derived

COOLING_KEYS = {  # in the order of Cooling's fields
    "air-assisted": ("site.air_assisted_overhead", "site.air_assisted_evaporation", "site.air_assisted_recovery"),
    "closed-loop": ("site.closed_loop_overhead", "site.closed_loop_evaporation", "site.closed_loop_recovery"),
    "evaporative": ("site.evaporative_overhead", "site.evaporative_evaporation", "site.evaporative_recovery"),
}
BELOW_IDLE = "the ceiling is below idle draw"


class Site(NamedTuple):
    buildings: Count
    cooling: Cooling  # the mean of the buildings
    worst_pue: Number
    budget: Budget
    ceiling: Watts  # at the meter
    allowed: Watts  # what the ceiling leaves for each busy GPU
    limit: Watts  # the cap: that, within a GPU's idle and top draws
    speed: Fraction  # under the cap


@derived
def cooling_kinds(s: Scenario) -> list[Cooling]:
    s.require(len(s["site.cooling"]) > 0, "site.cooling", "is empty. Name a kind, such as [closed-loop].")
    return [Cooling(*(s[key] for key in COOLING_KEYS[kind])) for kind in s["site.cooling"]]


@derived
def whole_site(s: Scenario) -> Site:
    doubt_room(s)
    gpus, buildings = site_gpus(s), site_buildings(s)
    kinds = cooling_kinds(s)
    cooling = mean_cooling(kinds, buildings)
    worst_pue = pue(s["power.conversion_loss"], worst_overhead(kinds, buildings))
    gpu = mean_gpu(s)
    budget = Budget(
        gpus=gpus,
        busy=busy_gpus(gpus, active_gpus(s), installed_gpus(s)),
        gpu=gpu,
        network=network_draw(s),
        storage=storage_draw(s),
        pue=pue(s["power.conversion_loss"], cooling.overhead),
    )
    ceiling = site_ceiling(s["power.ceiling"], s["site.feed"], buildings, budget.pue, worst_pue)
    allowed = allowed_draw(budget, ceiling)
    limit = np.clip(allowed, gpu.idle, gpu.top)
    return Site(buildings, cooling, worst_pue, budget, ceiling, allowed, limit, speed_under(s, gpu, limit))
