"""Goodput from simulated runs, fault by fault, with its confidence interval."""

import numpy as np
import pandas as pd

from clusterbook.cluster.goodput import SHARED
from clusterbook.cluster.jobs import doubt_room, gpu_shares, jobs, largest_job, spare_pools
from clusterbook.cluster.recovery import hardware_rates, interruption_rates, job
from clusterbook.cluster.results import Answer, Result
from clusterbook.cluster.sizing import buildings, domains, needed_domains, slice_gpus, tray_gpus
from clusterbook.cluster.supply import clustering, least_domains, placement, shrink_domains
from clusterbook.layouts.trees import map_leaves
from clusterbook.models.failure import simulator
from clusterbook.models.failure.goodput import Rates
from clusterbook.models.failure.recovery import LOSSES, RecoveryPlan
from clusterbook.models.failure.runs import mean_interval, most_events, repeated
from clusterbook.scenario import Scenario
from clusterbook.scenario.recording import derived

BROADCASTS = False
MAX_EVENTS, MAX_TIMELINE_ROWS, MAX_PARTS_DOWN = 1e9, 2e6, 1e7
RESULTS = SHARED | {
    "goodput_low": Result("fraction", "lower end of the 95% interval of the mean goodput"),
    "goodput_high": Result("fraction", "upper end of the 95% interval of the mean goodput"),
    "interruptions": Result("number", "interruptions of all the jobs in a run, on average"),
    "events": Result("count", "faults, repairs and other events in all the runs"),
}


@derived
def answer(s: Scenario) -> Answer:
    doubt_room(s)
    groups, count, duration = jobs(s), int(s["simulation.runs"]), float(s["simulation.duration"])
    inputs = [kernel_inputs(s, group.scenario) for group in groups]
    events = count * sum(most_events(plan, pool, duration) for plan, pool in inputs)
    _limit(s, events, MAX_EVENTS, "events", "simulation.runs, simulation.duration")
    runs = np.array([repeated(plan, pool, duration, count, int(s["simulation.seed"])) for plan, pool in inputs])

    goodputs = np.dot(gpu_shares(s), runs["progress"]) / duration  # one for each seed
    lost = np.dot(gpu_shares(s), runs["lost"].mean(axis=1)) / duration
    low, high = np.clip(mean_interval(goodputs), 0, 1)
    largest, _ = inputs[0]
    return {f"lost_{name}": share for name, share in zip(LOSSES, lost, strict=True)} | {
        "goodput": goodputs.mean(),
        "goodput_low": low,
        "goodput_high": high,
        "interval": largest.interval,
        "pause": largest.pause,
        "interruptions": np.dot([group.number for group in groups], runs["interruptions"].mean(axis=1)),
        "events": runs["events"].sum(),
    }


@derived
def timeline(s: Scenario) -> pd.DataFrame:
    """The largest job's first run, a row for each stretch of one activity. `progress` is the work kept by its end."""
    (plan, pool), duration = kernel_inputs(s), float(s["simulation.duration"])
    rows = most_events(plan, pool, duration) + 2 * duration / (plan.interval + plan.pause)
    _limit(s, rows, MAX_TIMELINE_ROWS, "rows of a timeline", "simulation.duration")
    run, rng = np.zeros(1, simulator.RUN), np.random.default_rng([int(s["simulation.seed"]), 0])
    stretches, *_ = simulator.simulate(plan, pool, duration, run[0], rng, True)
    frame = pd.DataFrame(stretches, columns=["start", "end", "activity", "speed", "progress"])
    return frame.assign(activity=np.take(simulator.ACTIVITIES, frame["activity"]))


@derived
def kernel_inputs(s: Scenario, one_job: Scenario | None = None) -> tuple[RecoveryPlan, simulator.Pool]:
    """A job, by default the largest, and its pool, in fixed types so that one compiled kernel serves them all."""
    one_job = largest_job(s) if one_job is None else one_job
    plan = job(one_job)
    cycle = plan.interval + plan.pause  # tiers take whole checkpoints
    tiers = [tier._replace(period=round(tier.period / cycle) * cycle) for tier in plan.tiers]
    three_tiers = (*tiers, tiers[-1], tiers[-1])[:3]
    its_pool = spare_pools(s).scenario
    unit = int(shrink_domains(its_pool, largest_job(s)))
    return map_leaves(float, plan._replace(tiers=three_tiers)), _pool(its_pool, interruption_rates(one_job), unit)


def _pool(s: Scenario, felt: Rates, unit: int) -> simulator.Pool:
    """The hardware under a job that is interrupted at the rates `felt`."""
    least, installed = int(least_domains(s, unit)), domains(s)
    domain, tray = s["hardware.domain_gpus"], tray_gpus(s)
    software, *_ = felt
    in_whole_pool = (software, *hardware_rates(s, installed * domain, installed)) if least else felt
    repairs = (0, s["failures.repair"], s["failures.domain_repair"], s["failures.building_repair"])
    pool = simulator.Pool(
        domains=int(installed),
        needed=int(needed_domains(s)),
        least=least,
        trays=int(np.ceil(domain / tray)),
        spare_trays=int((domain - slice_gpus(s)) // tray),
        buildings=int(buildings(s, installed)),
        fault_rates=map_leaves(float, in_whole_pool),
        interruption_rates=map_leaves(float, felt),
        repairs=map_leaves(float, repairs),
        clustering=map_leaves(float, clustering(s)),
        unit=unit,
    )
    if not least:
        return pool
    down = np.dot(pool.fault_rates, pool.repairs) * pool.clustering.burst_size
    _limit(s, down, MAX_PARTS_DOWN, "repairs at once", "failures.repair")
    return pool._replace(zones=map_leaves(float, tuple(map(tuple, placement(s)))))


def _limit(s: Scenario, count: float, limit: float, what: str, keys: str) -> None:
    problem = f"this would take about {count:,.0f} {what}, and the limit is {limit:,.0f}"
    advice = f"Reduce {keys} or job.gpus, or ask `goodput`, which has no limit"
    s.require(count <= limit, keys.partition(",")[0], f"{problem}. {advice}.")
