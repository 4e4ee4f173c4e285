"""Where the wall time of the jobs goes, in closed form. Everything here broadcasts."""

from clusterbook.cluster.jobs import jobs, largest_job, means_by_gpus, spare_pools
from clusterbook.cluster.recovery import interruption_rates, job
from clusterbook.cluster.results import Answer, Result
from clusterbook.cluster.supply import supply
from clusterbook.models.failure.goodput import in_good_and_bad_weeks, recovery_time
from clusterbook.models.failure.recovery import LOSSES, TRAY, delta_costs
from clusterbook.models.failure.supply import Supply
from clusterbook.scenario import Scenario
from clusterbook.scenario.recording import derived, once

SHARES = ["goodput", *(f"lost_{name}" for name in LOSSES)]  # of wall time, which sum to one
AFTER_A_FAULT = ("lost_redone", "lost_detection", "lost_restart", "lost_load", "lost_stall", "lost_degraded")
SHARED = {  # the results that the closed form and the simulator both give
    "goodput": Result(
        "fraction",
        "share of wall time kept as training progress; of several jobs, by their GPUs",
        better="higher",
        evidence="measured",
    ),
    "interval": Result("s", "work between checkpoints, in the largest job"),
    "pause": Result("s", "time for which a checkpoint blocks training"),
} | {f"lost_{name}": Result("fraction", f"share of wall time lost to {what}") for name, what in LOSSES.items()}


@derived
def job_goodput(s: Scenario, supplied: Supply | None = None) -> Answer:
    """One job of `job.gpus`, under the names of the `goodput` question's results. By default it has its own spares."""
    plan = job(s)
    running, size = supplied or supply(s)
    shares = in_good_and_bad_weeks(plan, interruption_rates(s), s["failures.bad_spread"], running, size)
    written, _ = delta_costs(s["checkpoint.deltas"], s["checkpoint.delta_share"])
    return {f"lost_{name}": shares[name] for name in LOSSES} | {
        "goodput": shares["goodput"],
        "interval": plan.interval,
        "pause": plan.pause,
        "recovery": recovery_time(plan, TRAY),
        "durable_period": plan.tiers[-1].period,
        "delta_saving": 1 - written,
    }


@once
def own_supply(s: Scenario) -> Supply:
    """What the jobs get of their own pool."""
    return supply(spare_pools(s).scenario, largest_job(s))


@derived
def goodput_by_job(s: Scenario, pool: Scenario | None = None) -> list[Answer]:
    """An answer for each group of `jobs(s)`. Jobs that share a pool all suffer whenever it runs short."""
    supplied = own_supply(s) if pool is None else supply(pool, largest_job(s))
    return [job_goodput(group.scenario, supplied) for group in jobs(s)]


@derived
def site_goodput(s: Scenario, pool: Scenario | None = None) -> Answer:
    """The shares of all the jobs, weighted by their GPUs, with the times of the largest."""
    answers = goodput_by_job(s, pool)
    if len(answers) == 1:
        return answers[0]
    return answers[0] | means_by_gpus(s, answers, SHARES)
