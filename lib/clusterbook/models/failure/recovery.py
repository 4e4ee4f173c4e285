"""How a job checkpoints and recovers: the description that the closed form and the simulator share."""

from typing import NamedTuple

import numpy as np

from clusterbook.models.quantities import TINY, Count, Fraction, Seconds
from clusterbook.record import formula

# What a fault takes out of service. Tuples "by reach" are in this order.
SOFTWARE, TRAY, DOMAIN, BUILDING = range(4)
BYTES_PER_PARAMETER = 14  # in a checkpoint: BF16 weights, FP32 master weights and two Adam moments
LOSSES = {
    "checkpoint": "checkpoint pauses",
    "redone": "work that a rollback undid",
    "detection": "detecting faults",
    "restart": "restarts",
    "load": "loading checkpoints",
    "stall": "stalls while a replica drops out",
    "degraded": "running without some replicas or domains",
    "waiting": "waiting for hardware",
    "maintenance": "planned stops",
    "unattended": "waiting for a person",
    "divergence": "training that diverged",
    "evaluation": "evaluation",
}


class CheckpointStore(NamedTuple):
    """One place where checkpoints are kept, before the job's cadence is known."""

    survives: int  # the widest reach that leaves it intact
    wanted: Seconds  # between the checkpoints that it should take; 0 takes them all
    write: Seconds
    load: Seconds


class Tier(NamedTuple):
    """A store at the job's cadence."""

    survives: int  # the widest reach that leaves it intact
    period: Seconds  # running time between the checkpoints that it takes
    lag: Seconds  # running time from the end of a pause until that checkpoint is safe here
    load: Seconds


class RecoveryPlan(NamedTuple):
    """How one job saves its work, and what a fault costs it."""

    interval: Seconds
    pause: Seconds
    tiers: tuple[Tier, ...]  # fastest first; the last survives everything
    detection: Seconds
    restart: Seconds
    absorbed: tuple[Fraction, ...] = (0.0,) * 4  # by reach: the share of faults that stay inside one replica
    replicas: Count = 1
    droppable: Count = 0  # replicas that may be out at once; none without PAFT
    stall: Seconds = 0.0
    rejoin: Seconds = 0.0  # from a replica's latest fault until it has restarted
    maintenance_interval: Seconds = np.inf  # between planned stops, a queue's among them
    maintenance_stop: Seconds = 0.0
    catch_up: Seconds = 0.0  # running time of the others for which a restarted replica copies their state
    manual_share: Fraction = 0.0  # of rollbacks, which wait for a person before the recovery begins
    manual_wait: Seconds = 0.0
    divergence_interval: Seconds = np.inf
    divergence_loss: Seconds = 0.0  # from the last good checkpoint until the job is started again from it
    evaluation: Fraction = 0.0  # of the job's work


@formula
def drained_tier(survives: int, wanted: Seconds, write: Seconds, load: Seconds, cycle: Seconds, pause: Seconds) -> Tier:
    """A tier that writes one checkpoint at a time. If it falls behind, it skips those that come while it is busy.

    Its period is max(wanted, ceil(write / cycle) * cycle), and its lag what is left of the write after the pause.
    """
    busy_cycles = np.maximum(np.ceil(write / cycle - 1e-9), 1)
    return Tier(survives, np.maximum(wanted, busy_cycles * cycle), np.maximum(write - pause, 0), load)


@formula
def with_checkpoints(job: RecoveryPlan, interval: Seconds, stores: list[CheckpointStore]) -> RecoveryPlan:
    """The job with a checkpoint after each `interval` of work, which each store takes as often as it can."""
    cycle = interval + job.pause
    tiers = tuple(drained_tier(*store, cycle, job.pause) for store in stores)
    return job._replace(interval=interval, tiers=tiers)


@formula
def droppable_replicas(replicas: Count, quorum: Fraction) -> Count:
    """Replicas that may be out at once: floor(n (1 - quorum)), but always one and never all. For two or more."""
    return np.clip(np.floor(replicas * (1 - quorum) + 1e-9), 1, replicas - 1)


@formula
def delta_costs(deltas: Count, share: Fraction) -> tuple[Fraction, Fraction]:
    """Mean bytes written by a save, and read by a restore, in full checkpoints.

    With k deltas of size d after each full one, they are (1 + kd) / (1 + k) and, for half a chain, 1 + kd / 2.
    """
    return (1 + deltas * share) / (1 + deltas), 1 + deltas * share / 2


@formula
def share_by_hand(gpus: Count, automated_from: Count) -> Fraction:
    """Share of a job's stops that need a person: 1 / (1 + (GPUs / N)^2), which is half at N GPUs.

    Stops grow with the job and so does the cost of each, so the case for automating them grows as its square.
    """
    return 1 / (1 + (gpus / automated_from) ** 2)


@formula
def planned_stops(interval: Seconds, stop: Seconds, time_limit: Seconds, wait: Seconds) -> tuple[Seconds, Seconds]:
    """Maintenance and a queue's time limit as one kind of stop: the time between two, and their mean length.

    They are 1 / (1 / interval + 1 / limit), and the mean of `stop` and `wait`, weighted by how often each comes.
    """
    rate = 1 / interval + 1 / time_limit
    with np.errstate(divide="ignore"):
        return np.divide(1, rate), (stop / interval + wait / time_limit) / (rate + TINY)
