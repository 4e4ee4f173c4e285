"""What the site draws with its cooling, how many GPUs its feeds carry, and what a ceiling costs."""

import numpy as np

from clusterbook.cluster.cost import capital
from clusterbook.cluster.draw import rhythm, utility_lag
from clusterbook.cluster.results import Answer, Result
from clusterbook.cluster.site import BELOW_IDLE, Site, whole_site
from clusterbook.models.power.budget import gpus_fed, it_draw, meter_draw, stop_power
from clusterbook.models.power.caps import best_limit
from clusterbook.models.power.cooling import water_use
from clusterbook.models.power.draw import mean_draw
from clusterbook.models.power.swings import smoothing_store
from clusterbook.scenario import Scenario
from clusterbook.scenario.recording import derived

RESULTS = {
    "gpus": Result("count", "GPUs installed, spares included"),
    "buildings": Result("count", "buildings that share them equally"),
    "it_power": Result("W", "peak draw of domains, network and storage, with every GPU busy"),
    "pue": Result("number", "site power over IT power"),
    "busy_site_power": Result(
        "W", "peak draw at the meter with every GPU busy, if no ceiling holds it down", better="lower"
    ),
    "idle_power": Result("W", "draw at the meter with every GPU idle"),
    "gpus_per_feed": Result("count", "GPUs, in whole domains, that fit the feed of the least efficient building"),
    "gpus_fed": Result("count", "GPUs, in whole domains, that fit the ceiling, or the feeds if there is none"),
    "ceiling": Result("W", "site draw at which the ceiling or a building's feed is reached"),
    "gpu_limit": Result("W", "highest limit on the GPUs of the jobs that stays under it, with spares idle"),
    "speed": Result("fraction", "training speed at that limit, over full speed", better="higher"),
    "status": Result("text", "whether the ceiling can be met"),
    "site_mean_power": Result("W", "mean draw at the meter while training at that limit, with spares idle"),
    "water": Result("L/s", "water that cooling takes in", better="lower"),
    "heat": Result("W", "heat that could be recovered"),
    "closed_loop_water": Result(
        "number", "water use of closed-loop cooling, over that of the thriftier other kind", evidence="assumed"
    ),
    "best_limit": Result("W", "GPU limit that gives the most training per megawatt of feed"),
    "battery_power": Result("W", "power of a site battery that alone meets the ramp and swing limits"),
    "battery_energy": Result("J", "its usable energy"),
    "gpus_busy": Result("count", "GPUs that are in a job; the rest are spares"),
    "gpu_power": Result("W", "the part of it_power that GPUs draw"),
    "host_power": Result("W", "the part that the rest of their domains draws"),
    "network_power": Result("W", "the part that switches and optics draw"),
    "storage_power": Result("W", "the part that disks and regional flash draw"),
    "stop_power": Result("W", "fall at the meter if every GPU stops"),
    "capex": Result("USD", "price of the servers, spares, network, storage and buildings", better="lower"),
}


@derived
def answer(s: Scenario) -> Answer:
    site = whole_site(s)
    power = _peak(site) | _feeds(s, site) | _cap(s, site) | _in_training(s, site) | _battery(s, site)
    return power | {"capex": capital(s, site).total}


def _peak(site: Site) -> Answer:
    budget = site.budget
    all_busy = budget._replace(busy=budget.gpus)
    return {
        "gpus": budget.gpus,
        "buildings": site.buildings,
        "it_power": it_draw(all_busy, budget.gpu.top),
        "gpus_busy": np.round(budget.busy),
        "gpu_power": budget.gpus * budget.gpu.top,
        "host_power": budget.gpus * budget.gpu.host,
        "network_power": budget.gpus * budget.network,
        "storage_power": budget.gpus * budget.storage,
        "pue": budget.pue,
        "busy_site_power": meter_draw(all_busy, budget.gpu.top),
        "idle_power": meter_draw(budget, budget.gpu.idle),
    }


def _feeds(s: Scenario, site: Site) -> Answer:
    budget, domain = site.budget, s["hardware.domain_gpus"]
    each = budget.gpu.top + budget.beside_gpu
    feed = s.unless_auto("site.feed", s["site.building_gpus"] * each * site.worst_pue)
    per_feed = gpus_fed(feed, each * site.worst_pue, domain)
    under_ceiling = gpus_fed(s["power.ceiling"], each * budget.pue, domain)
    return {
        "gpus_per_feed": per_feed,
        "gpus_fed": np.where(s.where_auto("power.ceiling"), site.buildings * per_feed, under_ceiling),
    }


def _cap(s: Scenario, site: Site) -> Answer:
    gpu = site.budget.gpu
    return {
        "ceiling": site.ceiling,
        "gpu_limit": site.limit,
        "speed": site.speed,
        "status": np.select([site.allowed < gpu.idle, site.allowed < gpu.top], [BELOW_IDLE, "capped"], "uncapped"),
        "best_limit": best_limit(gpu.high, gpu.idle, site.budget.beside_gpu, s["power.cap_exponent"]),
    }


def _in_training(s: Scenario, site: Site) -> Answer:
    _, duty = rhythm(s)
    busy_gpu = mean_draw(site.budget.gpu, site.limit, duty)
    heat = it_draw(site.budget, busy_gpu)
    next_thriftiest = np.minimum(s["site.air_assisted_evaporation"], s["site.evaporative_evaporation"])
    return {
        "site_mean_power": meter_draw(site.budget, busy_gpu),
        "water": water_use(heat, site.cooling.evaporation),
        "heat": heat * site.cooling.recovery,
        "closed_loop_water": s["site.closed_loop_evaporation"] / np.maximum(next_thriftiest, 1e-9),
    }


def _battery(s: Scenario, site: Site) -> Answer:
    drop = stop_power(site.budget, s["power.conversion_loss"])
    battery = smoothing_store(drop, utility_lag(s, drop), s["power.site_battery_efficiency"])
    return {"stop_power": drop, "battery_power": battery.power, "battery_energy": battery.energy}
