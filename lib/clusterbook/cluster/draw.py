"""What one GPU of a scenario draws, and when, and the stores that smooth it."""

import numpy as np

from clusterbook.cluster.jobs import largest_job, mean_over_jobs, means_over_platforms
from clusterbook.cluster.logged import metered_draw
from clusterbook.cluster.sizing import slice_gpus
from clusterbook.cluster.step import training_step
from clusterbook.models.failure.spares import working_limit
from clusterbook.models.power.caps import capped_speed
from clusterbook.models.power.draw import Draw, host_draw, levels
from clusterbook.models.power.swings import EnergyStore, smoothing_time
from clusterbook.models.quantities import Fraction, Seconds, Watts
from clusterbook.scenario import Scenario
from clusterbook.scenario.recording import derived

STORES = ("capacitor", "rack_battery", "site_battery")  # from the GPU outwards


@derived
def mean_gpu(s: Scenario) -> Draw:
    """The levels of the site's mean GPU. On mixed platforms, a limit takes the same share from each one's draw."""
    high, low, idle, host = means_over_platforms(s, _unlimited)
    s.require(s["power.limit"] > idle, "power.limit", "is no more than a GPU draws when idle. Raise it.")
    return levels(high, low, idle, host, np.minimum(s["power.limit"], _rack_limit(s, idle)), s["power.floor"])


@derived
def rhythm(s: Scenario) -> tuple[Seconds, Fraction]:
    """The largest job's period at full speed, and the share of their periods that the jobs spend computing."""
    return job_period(largest_job(s)), s.unless_auto("power.duty", lambda: mean_over_jobs(s, _duty))


@derived
def job_period(job: Scenario) -> Seconds:
    return job.unless_auto("power.period", lambda: training_step(job)["step"])


@derived
def speed_under(s: Scenario, gpu: Draw, limit: Watts) -> Fraction:
    return capped_speed(limit, gpu.high, gpu.idle, s["power.cap_exponent"])


@derived
def stores(s: Scenario) -> list[EnergyStore]:
    """The energy and power of each of `STORES`, for one GPU, without their losses."""
    return [
        EnergyStore(s["power.capacitor_energy"], s["power.capacitor_power"]),
        EnergyStore(s["power.rack_battery_energy"], s["power.rack_battery_power"]),
        EnergyStore(s["power.site_battery_energy"], s["power.site_battery_power"]),
    ]


@derived
def utility_lag(s: Scenario, drop: Watts) -> Seconds:
    """How slowly the grid must follow a load that moves by up to `drop`."""
    return smoothing_time(
        drop, s["power.jitter"], s["power.ramp_limit"], s["power.swing_limit"], s["power.swing_window"]
    )


def _unlimited(s: Scenario) -> tuple[Watts, Watts, Watts, Watts]:
    """One platform's draw while it computes, waits and idles, and that of its host."""
    rating = s["hardware.gpu_power"]
    high = metered_draw(s, "power.high", lambda: rating)
    low = metered_draw(s, "power.low", lambda: s["power.low_share"] * high)
    s.require(low <= high, "power.low", "is more than power.high. Lower it, or raise power.high.")
    idle = np.minimum(s["power.idle_share"] * high, low)
    host = host_draw(s["hardware.domain_power"], s["hardware.domain_gpus"], rating, s["power.host_load"])
    return high, low, idle, host


def _rack_limit(s: Scenario, idle: Watts) -> Watts:
    """What a rack's own supply leaves for each working GPU."""
    full_rack = s["spares.full_rack_limit"]
    s.require(full_rack > idle, "spares.full_rack_limit", "is no more than a GPU draws when idle. Raise it.")
    if np.all(np.isinf(full_rack)):
        return np.inf
    return working_limit(full_rack, idle, s["hardware.domain_gpus"], slice_gpus(s))


def _duty(job: Scenario) -> Fraction:
    """The share of a step outside its long waits. The others are too brief for the draw to fall."""
    step = training_step(job)
    waits = step["time_data"] + step["time_bubble"] + step["time_optimizer"] + step["time_stragglers"]
    return 1 - waits / step["step"]
