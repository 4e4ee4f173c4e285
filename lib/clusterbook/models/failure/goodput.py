"""Goodput in closed form. Exact for Poisson faults and one tier; approximate with PAFT or several tiers."""

from itertools import pairwise

import numpy as np
from scipy import special

from clusterbook.models.failure.recovery import BUILDING, RecoveryPlan
from clusterbook.models.quantities import TINY, Fraction, Number, PerSecond, Seconds
from clusterbook.record import formula

Rates = tuple[PerSecond, ...]  # of interruptions, by reach
Shares = dict[str, Fraction]
BANDS = 8  # of good and bad weeks


@formula
def best_interval(mtbi: Seconds, pause: Seconds) -> Seconds:
    """The interval T that maximises T / (M e^(R/M) (e^((T+C)/M) - 1)), whatever the restart R (Daly 2006)."""
    return mtbi * (1 + special.lambertw(-np.exp(-1 - np.maximum(pause / mtbi, 1e-12))).real)


def _time_out(job: RecoveryPlan, drops: PerSecond) -> Seconds:
    """Wall time for which a dropped replica is out: its restart, then a catch-up that goes on only between stalls.

    Only replicas that are in can stall the job, so their share and this time are found together, by iteration.
    """
    time_out, share_in = job.rejoin, 1.0
    for _ in range(3 if np.any(job.catch_up) else 0):
        unstalled = np.maximum(np.exp(-drops * share_in * job.stall), TINY)
        time_out = job.rejoin + job.catch_up / unstalled
        share_in = _share_in(job, drops, time_out)
    return time_out


def _share_in(job: RecoveryPlan, drops: PerSecond, time_out: Seconds) -> Fraction:
    """Share of the replicas that train between stalls."""
    spared = np.exp(-drops / job.replicas * np.maximum(time_out - job.stall, 0))
    return np.maximum(spared, 1 - job.droppable / job.replicas)


@formula
def replica_drops(job: RecoveryPlan, rates: Rates) -> tuple[Rates, Fraction, Fraction]:
    """The rates that still roll the job back, the share of time free of stalls, and the throughput between stalls.

    A replica is out if it had a fault within the rejoin time. One too many out rolls the job back and brings all
    of them in again, so at least `droppable` faults pass between two such overflows.
    """
    n, k = job.replicas, job.droppable
    if not np.any(k):
        return rates, 1.0, 1.0
    local = sum(rate * share for rate, share in zip(rates, job.absorbed, strict=True))
    time_out = _time_out(job, local)
    out = -np.expm1(-local / n * time_out)
    crowded = special.betainc(k, n - k, out)  # k or more of the others are out
    ridden = 1 - crowded / (1 + k * crowded)
    rollbacks = tuple(rate * (1 - share * ridden) for rate, share in zip(rates, job.absorbed, strict=True))
    drops = local * ridden
    speed = _share_in(job, drops, time_out)
    return rollbacks, np.maximum(np.exp(-drops * speed * job.stall), TINY), speed


@formula
def tuned_interval(job: RecoveryPlan, rates: Rates, write: Seconds) -> Seconds:
    """Daly's best interval for the faults that roll the job back, but no shorter than the first store's `write`.

    It is max(`best_interval`, write - pause), at the running time between rollbacks (Daly 2006).
    """
    rollbacks, unstalled, _ = replica_drops(job, rates)
    running_time_between = np.clip(unstalled / (sum(rollbacks) + TINY), 1e-3, 1e10)
    drain = np.maximum(write - job.pause, 1e-3)
    return np.maximum(best_interval(running_time_between, job.pause), drain)


@formula
def kept_share(job: RecoveryPlan, rollbacks: Rates) -> Fraction:
    """Share of running time that no rollback undoes, at these rates for each second of running.

    One tier of period P and lag L keeps rP e^(-rL) / (e^(rP) - 1) at rate r. Each slower tier then meets only
    the faults that the faster ones do not survive, and adds only what it loses beyond them.
    """

    def log_kept(rate: PerSecond, period: Seconds, lag: Seconds) -> Number:
        return -rate * (period + lag) - np.log(special.exprel(-rate * period))

    first, rate = job.tiers[0], sum(rollbacks) + TINY
    exposure, covered = rate * first.period, first.survives
    with np.errstate(over="ignore"):
        kept = exposure / np.expm1(exposure) * np.exp(-rate * first.lag)
    for faster, tier in pairwise(job.tiers):
        rate = sum(rollbacks[covered + 1 :]) / np.maximum(kept, TINY)
        further = log_kept(rate, tier.period, tier.lag) - log_kept(rate, faster.period, faster.lag)
        kept, covered = kept * np.exp(np.minimum(further, 0)), max(covered, tier.survives)
    return kept


@formula
def recovery_time(job: RecoveryPlan, reach: int) -> Seconds:
    """From a rollback until training resumes, on the fastest tier that survives it, if no further fault strikes.

    It is detection + restart + that tier's load.
    """
    return job.detection + job.restart + next(tier.load for tier in job.tiers if tier.survives >= reach)


@formula
def recovered_share(job: RecoveryPlan, rollbacks: Rates) -> Fraction:
    """Share of time outside recoveries. Each starts afresh at any rollback, from the widest reach that it has met.

    Times are in mean gaps between rollbacks. Working down from the widest reach, `wider` is the chance that the next
    rollback is wider than this one, and `beyond` is the time to recover from it, weighted by that chance. With one tier
    it is e^(-rate x recovery time), exactly (Daly 2006).
    """
    rate, wider, beyond = sum(rollbacks) + TINY, 0.0, 0.0
    if len(job.tiers) == 1:  # every recovery takes as long
        return np.exp(-rate * recovery_time(job, 0))
    for reach in reversed(range(len(rollbacks))):
        clear, chance = np.exp(-rate * recovery_time(job, reach)) + TINY, rollbacks[reach] / rate
        beyond = beyond + chance * (1 - clear) * (1 + beyond) / (clear + (1 - clear) * wider)
        wider = wider + chance
    return 1 / (1 + beyond)


def _planned_rate(job: RecoveryPlan) -> PerSecond:
    """The rate r of random stops that cost as much as the planned ones, which are regular: e^(-rR) = 1 - R / I."""
    recovery = recovery_time(job, BUILDING) + TINY
    return -np.log1p(-np.minimum(recovery / job.maintenance_interval, 1 - 1e-12)) / recovery


def _spared_by_stops(job: RecoveryPlan, rollbacks: Rates, supplied: Fraction) -> Shares:
    """For each way of standing still, from the outside in, the share that it leaves of what reaches it.

    Any rollback starts a recovery afresh, so the job is more than t past the start of one for a share e^(-rt).
    """
    fresh_starts = _planned_rate(job) + 1 / job.divergence_interval  # each ends in a durable load
    recoveries = (*rollbacks[:-1], rollbacks[-1] + fresh_starts)
    detected = np.exp(-sum(recoveries) * job.detection)
    restarted = np.exp(-sum(recoveries) * job.restart)
    loaded = recovered_share(job, recoveries) / (detected * restarted + TINY)
    return {
        "maintenance": 1 / (1 + job.maintenance_stop / job.maintenance_interval),
        "divergence": 1 / (1 + job.divergence_loss / job.divergence_interval),
        "waiting": supplied,
        "unattended": 1 / (1 + sum(rollbacks) * job.manual_share * job.manual_wait),
        "detection": detected,
        "restart": restarted,
        "load": np.minimum(loaded, 1).round(13),
    }


def _while_running(job: RecoveryPlan, rollbacks: Rates, speed: Fraction) -> Shares:
    """How running time divides, with rollbacks at these rates for each second of it."""
    rate = sum(rollbacks) + TINY
    with np.errstate(over="ignore", divide="ignore"):  # a pause comes only after an interval with no fault
        paused = 1 / (1 + np.expm1(rate * job.interval) / np.abs(np.expm1(-rate * job.pause)))
    working = 1 - paused
    kept = kept_share(job, rollbacks) * job.interval / (job.interval + job.pause)
    learning = speed * (1 - job.evaluation)
    return {
        "checkpoint": paused,
        "degraded": working * (1 - speed),
        "evaluation": working * speed * job.evaluation,
        "redone": np.maximum(working - kept, 0) * learning,
        "goodput": kept * learning,
    }


@formula
def time_shares(job: RecoveryPlan, rates: Rates, supplied: Fraction = 1.0, size: Fraction = 1.0) -> Shares:
    """Goodput and each of the LOSSES, summing to one, with interruptions at these `rates` a second.

    The job has its hardware for a share `supplied` of the time, and then has a mean share `size` of its GPUs. With one
    tier and no other loss, goodput is T / (M e^(R/M) (e^((T+C)/M) - 1)) exactly (Daly 2006).
    """
    rollbacks, unstalled, speed = replica_drops(job, rates)
    shares, left = {}, 1.0
    for name, spared in (_spared_by_stops(job, rollbacks, supplied) | {"stall": unstalled}).items():
        shares[name] = left * (1 - spared)
        left = left * spared
    per_running_second = tuple(rate / unstalled for rate in rollbacks)
    for name, share in _while_running(job, per_running_second, speed * size).items():
        shares[name] = left * share
    return shares


@formula
def in_good_and_bad_weeks(
    job: RecoveryPlan, rates: Rates, spread: Number, supplied: Fraction, size: Fraction
) -> Shares:
    """`time_shares` averaged over a gamma multiplier on tray faults, of mean one and standard deviation `spread`.

    The multiplier is taken at its mean in each of 8 equally likely bands, and as lasting long enough to settle.
    """
    if not np.any(spread):
        return time_shares(job, rates, supplied, size)
    software, trays, *wider = rates
    weeks = [time_shares(job, (software, trays * load, *wider), supplied, size) for load in _band_means(spread)]
    return {name: sum(week[name] for week in weeks) / BANDS for name in weeks[0]}


def _band_means(spread: Number) -> Number:
    shape = np.maximum(spread, 1e-4) ** -2
    edges = [special.gammaincinv(shape, band / BANDS) for band in range(BANDS + 1)]
    mean_below = np.array([special.gammainc(shape + 1, edge) for edge in edges])
    return BANDS * np.diff(mean_below, axis=0)


@formula
def fault_by_fault(mtbi: Seconds, stall: Seconds, rejoin: Seconds, replicas: Number) -> Fraction:
    """Effective time as the FT-HSDP paper counts it: no work is redone, and no fault strikes a recovery.

    It is 1 - (stall + (rejoin - stall) / replicas) / mtbi, and holds only while that loss is small.
    """
    return np.maximum(1 - (stall + np.maximum(rejoin - stall, 0) / replicas) / mtbi, 0)
