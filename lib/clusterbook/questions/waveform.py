"""The site's draw simulated step by step, with the Dimmer and the buffers, against a utility's limits."""

import numpy as np
import xarray as xr

from clusterbook.cluster.draw import STORES, job_period, mean_gpu, rhythm, speed_under, stores, utility_lag
from clusterbook.cluster.jobs import job_count, jobs
from clusterbook.cluster.results import Answer, Result
from clusterbook.cluster.site import BELOW_IDLE, whole_site
from clusterbook.models.power import kernels, traces, waveform
from clusterbook.models.power.budget import meter_draw
from clusterbook.models.power.draw import mean_draw
from clusterbook.models.power.swings import EnergyStore
from clusterbook.questions import simulate
from clusterbook.scenario import Scenario
from clusterbook.scenario.recording import derived

BROADCASTS = False
MOST_STEPS = 2_000_000
MOST_JOB_STEPS = 100_000_000
LIMITS_TABULATED = 4097  # at which the compiled loop is told the speed
STATES = {  # in any other activity, a job is stopped
    "training": kernels.TRAINING,
    "divergence": kernels.TRAINING,
    "evaluation": kernels.TRAINING,
    "checkpoint": kernels.PAUSED,
    "detection": kernels.PAUSED,
    "stall": kernels.PAUSED,
}
EFFICIENCIES = ("power.capacitor_efficiency", "power.rack_battery_efficiency", "power.site_battery_efficiency")
LIMITS = {  # a utility's: the result that each holds down, and its key
    "ramp limit": ("ramp", "power.ramp_limit"),
    "swing limit": ("swing_power", "power.swing_limit"),
    "band limit": ("band_share", "power.band_limit"),
}
RESULTS = {
    "site_mean_power": Result("W", "mean draw from the grid", evidence="measured"),
    "grid_peak_power": Result("W", "highest draw from the grid"),
    "swing": Result(
        "fraction", "fall from the 99th to the 1st percentile, over the 99th", better="lower", evidence="measured"
    ),
    "swing_power": Result("W", "largest rise or fall within the utility's window", better="lower"),
    "ramp": Result("W/s", "fastest rise or fall", better="lower"),
    "band_share": Result("fraction", "share of the variance in the critical band"),
    "time_over_ceiling": Result("fraction", "share of the time above the ceiling or a curtailment request"),
    "speed": Result("fraction", "mean training speed, over full speed", better="higher"),
    "buffer_loss": Result("W", "mean power that the stores turn to heat"),
    "training": Result("fraction", "share of the jobs' GPU time in which they train, redone work included"),
    "status": Result("text", "the limits that are not met"),
}


@derived
def answer(s: Scenario) -> Answer:
    return measure(s, series(s))


@derived
def job_states(s: Scenario) -> np.ndarray:
    """What each job does in a simulated run: a row for each `power.time_step`, and a column for each job.

    A state is `TRAINING`, `PAUSED` or `STOPPED`, from `clusterbook.models.power.kernels`.
    No job waits for spares: a run spent waiting would be flat, and so would seem to meet every limit.
    """
    s = s.with_si({"recovery.shortage": "borrow", "simulation.duration": s["power.duration"]})
    steps = round(s["power.duration"] / s["power.time_step"])
    s.require(2 <= steps <= MOST_STEPS, "power.time_step", f"must cut power.duration into 2 to {MOST_STEPS:,} steps.")
    too_many = f"gives the jobs over {MOST_JOB_STEPS:,} steps in all. Raise it, or shorten power.duration."
    s.require(steps * job_count(s) <= MOST_JOB_STEPS, "power.time_step", too_many)
    each = _each_job(s)
    states = np.empty((steps, len(each)), np.int8)
    for column, job in enumerate(each):
        stretches = simulate.timeline(job.with_si({"simulation.seed": s["simulation.seed"] + column}))
        codes = [STATES.get(activity, kernels.STOPPED) for activity in stretches["activity"]]
        states[:, column] = waveform.at_each_step(stretches["start"].to_numpy(), codes, steps, s["power.time_step"])
    return states


@derived
def series(s: Scenario, states: np.ndarray | None = None) -> xr.Dataset:
    """The whole site over time, in W and J: `demand` before the stores, `grid` after them, and each one's charge."""
    site, dt = whole_site(s), s["power.time_step"]
    period = min(job_period(group.scenario) for group in jobs(s))
    _, duty = rhythm(s)
    s.require(dt <= period / 4, "power.time_step", f"must be at most a quarter of the period, {period:.3g} s.")
    states = job_states(s) if states is None else states
    gpu = site.budget.gpu
    busy_gpu = mean_draw(gpu, site.limit, duty)
    meter = waveform.meter(site.budget, busy_gpu, s["power.conversion_loss"])

    ceiling = np.full(len(states), float(site.ceiling))
    if s["power.curtailment"]:
        request = meter.reads(busy_gpu) * (1 - s["power.curtailment"])
        ceiling = waveform.curtailed(ceiling, request, s["power.curtailment_time"], dt)

    running, limits = _jobs(s, states), np.linspace(gpu.idle, gpu.top, LIMITS_TABULATED)
    draw, limit = kernels.run_jobs(
        running,
        _dimmer(s, ceiling, meter),
        low=float(gpu.floor),
        idle=float(gpu.idle),
        top=float(gpu.top),
        speeds=speed_under(s, gpu, limits) * np.ones_like(limits),
    )
    demand, idle, top = meter.reads(draw), meter.reads(gpu.idle), meter.reads(gpu.top)
    installed = _site_stores(s, site.budget.gpus)
    grid, charges = waveform.through_stores(demand, ceiling, (idle, top), installed, utility_lag(s, top - idle), dt)

    columns = {"demand": demand, "grid": grid, "ceiling": ceiling, "limit": limit}
    columns |= dict(zip(STORES, charges, strict=True))
    columns["training"] = waveform.share_training(running)
    return xr.Dataset(
        {name: ("time", values) for name, values in columns.items()},
        coords={"time": np.arange(len(states)) * dt},
        attrs={"idle_power": meter_draw(site.budget, gpu.idle)},
    )


@derived
def measure(s: Scenario, run: xr.Dataset) -> Answer:
    """The results of a run of `series`."""
    s.require(s["power.band_low"] < s["power.band_high"], "power.band_low", "must be under power.band_high.")
    grid, ceiling, dt = run["grid"].values, run["ceiling"].values, s["power.time_step"]
    speeds = speed_under(s, mean_gpu(s), run["limit"].values)
    charge = np.sum([run[store].values for store in STORES], axis=0)
    found = {
        "site_mean_power": grid.mean(),
        "grid_peak_power": grid.max(),
        "swing": traces.usual_swing(grid),
        "swing_power": traces.largest_swing(grid, max(round(s["power.swing_window"] / dt), 1)),
        "ramp": traces.fastest_ramp(grid, dt),
        "band_share": traces.band_share(grid, dt, s["power.band_low"], s["power.band_high"]),
        "time_over_ceiling": np.mean(grid > ceiling * (1 + 1e-9)),
        "speed": np.average(speeds, weights=run["training"] + 1e-15),
        "training": run["training"].values.mean(),
        "buffer_loss": traces.store_loss(grid, run["demand"].values, charge, dt),
    }
    return found | {"status": BELOW_IDLE if ceiling.min() < run.attrs["idle_power"] else _status(s, found)}


def _status(s: Scenario, found: Answer) -> str:
    missed = [name for name, (result, key) in LIMITS.items() if found[result] > s[key] * 1.001]
    if found["time_over_ceiling"]:
        missed.append("ceiling")
    return f"cannot meet the {' or the '.join(missed)}" if missed else "within every limit"


def _each_job(s: Scenario) -> list[Scenario]:
    return [group.scenario for group in jobs(s) for _ in range(int(group.number))]


def _in_steps(s: Scenario, key: str, most: int) -> int:
    return min(round(s[key] / s["power.time_step"]), most)


def _jobs(s: Scenario, states: np.ndarray) -> kernels.Jobs:
    """The scenario's jobs in these states. With another number of columns, so many copies of its largest job."""
    steps, columns = states.shape
    period, duty = rhythm(s)
    sizes, periods = np.ones(columns), np.full(columns, period)
    if columns == len(s["job.mix"]):
        each = _each_job(s)
        sizes = np.array([job["job.gpus"] for job in each], float)
        periods = np.array([job_period(job) for job in each])
    phases, periods = waveform.drifting(np.random.default_rng(int(s["simulation.seed"])), periods)
    jitter = max(_in_steps(s, "power.jitter", steps), 1)
    return kernels.Jobs(states, phases, s["power.time_step"] / periods, float(duty), jitter, sizes / sizes.mean())


def _dimmer(s: Scenario, ceiling: np.ndarray, meter: waveform.Meter) -> kernels.Dimmer:
    steps = ceiling.size
    if not s["power.dimmer"]:
        return kernels.Dimmer(targets=np.full(steps, np.inf), poll=steps, delay=0, restore=0.0)
    return kernels.Dimmer(
        targets=meter.allows(ceiling * (1 - s["power.dimmer_margin"])),
        poll=max(_in_steps(s, "power.dimmer_poll", steps), 1),
        delay=_in_steps(s, "power.dimmer_delay", steps),
        restore=s["power.dimmer_restore"] * s["power.dimmer_poll"],
    )


def _site_stores(s: Scenario, gpus: float) -> list[EnergyStore]:
    each = zip(stores(s), EFFICIENCIES, strict=True)
    return [EnergyStore(gpus * store.energy, gpus * store.power, s[key]) for store, key in each]
