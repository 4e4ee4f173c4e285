"""One job's interruptions, checkpoints and recovery, as a scenario describes them. Everything here broadcasts."""

import numpy as np

from clusterbook.cluster.job import transformer
from clusterbook.cluster.sizing import buildings, domains, hardware_mtbf, needed_domains, slice_gpus
from clusterbook.cluster.storage import copies, load_time, save_time
from clusterbook.models.failure.bursts import mean_burst
from clusterbook.models.failure.goodput import Rates, tuned_interval
from clusterbook.models.failure.rates import split_by_reach
from clusterbook.models.failure.recovery import (
    BUILDING,
    BYTES_PER_PARAMETER,
    DOMAIN,
    SOFTWARE,
    TRAY,
    CheckpointStore,
    RecoveryPlan,
    delta_costs,
    droppable_replicas,
    planned_stops,
    share_by_hand,
    with_checkpoints,
)
from clusterbook.models.quantities import Bytes, BytesPerSecond, Count, Fraction, Seconds
from clusterbook.scenario import Scenario
from clusterbook.scenario.recording import derived

REACHES = {"software": SOFTWARE, "tray": TRAY, "domain": DOMAIN}


@derived
def checkpoint_size(s: Scenario) -> Bytes:
    return s.unless_auto("checkpoint.size", lambda: BYTES_PER_PARAMETER * transformer(s).total_parameters)


@derived
def paft_replicas(s: Scenario) -> Count:
    return np.maximum(s["job.gpus"] // s["recovery.replica_gpus"], 2)


@derived
def hardware_rates(s: Scenario, gpus: Count, among: Count) -> Rates:
    """Bursts of tray faults on so many GPUs, faults among so many domains, and building outages, each a second."""
    bursts = gpus / hardware_mtbf(s) / mean_burst(s["failures.burst_size"])
    whole_domains = among / s["failures.domain_mtbf"]
    outages = buildings(s, domains(s)) / s["failures.building_mtbf"]
    return bursts, whole_domains, outages


@derived
def interruption_rates(s: Scenario) -> Rates:
    """Rates by reach, which sum to what `failures.mtbi` says."""
    return split_by_reach(s["job.gpus"] / s["failures.mtbi"], hardware_rates(s, s["job.gpus"], needed_domains(s)))


@derived
def stores(s: Scenario) -> list[CheckpointStore]:
    """The places that take checkpoints, fastest first. The first takes every one."""
    size = checkpoint_size(s)

    def on_hosts(survives: str, wanted: Seconds, written: Bytes, bandwidth: BytesPerSecond) -> CheckpointStore:
        rate = s["job.gpus"] * bandwidth
        return CheckpointStore(REACHES[survives], wanted, write=written / rate, load=size * copies(s) / rate)

    found = []
    if s["checkpoint.memory_survives"] != "unused":
        written = s.unless_auto("checkpoint.memory_size", 2 * size)
        found.append(on_hosts(s["checkpoint.memory_survives"], 0, written, s["checkpoint.memory_bandwidth"]))
    if s["checkpoint.flash_survives"] != "unused":
        written = s.unless_auto("checkpoint.flash_size", 2 * size)
        wanted = s["checkpoint.flash_interval"] if found else 0
        found.append(on_hosts(s["checkpoint.flash_survives"], wanted, written, s["checkpoint.flash_bandwidth"]))
    return [*found, _durable_store(s, size, s["checkpoint.durable_interval"] if found else 0)]


def _durable_store(s: Scenario, size: Bytes, wanted: Seconds) -> CheckpointStore:
    written, read = delta_costs(s["checkpoint.deltas"], s["checkpoint.delta_share"])
    stated, is_auto = s["checkpoint.durable_bandwidth"], s.where_auto("checkpoint.durable_bandwidth")
    write = np.where(is_auto, save_time(s, size * written), size * written / stated)
    load = np.where(is_auto, load_time(s, size * read), size * read / stated)
    return CheckpointStore(BUILDING, wanted, write, load)


@derived
def queue_wait(s: Scenario) -> Seconds:
    return s["recovery.queue_wait"] if np.isfinite(s["recovery.time_limit"]).any() else 0.0


@derived
def queued_share(s: Scenario) -> Fraction:
    """Share of wall time in which the job waits in the queue, and so holds no GPUs."""
    queued = queue_wait(s) / s["recovery.time_limit"]
    return queued / (1 + queued + s["recovery.maintenance_stop"] / s["recovery.maintenance_interval"])


@derived
def job(s: Scenario) -> RecoveryPlan:
    kept = stores(s)
    start_up = s["job.gpus"] * s["recovery.restart_per_gpu"]
    by_hand = s.unless_auto("recovery.manual_share", lambda: share_by_hand(s["job.gpus"], s["recovery.automated_from"]))
    between_stops, planned_stop = planned_stops(
        s["recovery.maintenance_interval"], s["recovery.maintenance_stop"], s["recovery.time_limit"], queue_wait(s)
    )
    plan = RecoveryPlan(
        interval=np.nan,
        pause=s.unless_auto("checkpoint.pause", kept[0].write),
        tiers=(),
        detection=s["recovery.detection"],
        restart=s["recovery.restart"] + start_up,
        maintenance_interval=between_stops,
        maintenance_stop=planned_stop,
        manual_share=by_hand,
        manual_wait=s["recovery.manual_wait"] if np.any(by_hand) else 0.0,
        divergence_interval=s["recovery.divergence_interval"],
        divergence_loss=s["recovery.divergence_loss"] if np.isfinite(s["recovery.divergence_interval"]).any() else 0.0,
        evaluation=s["recovery.evaluation"],
    )
    if s["recovery.paft"]:
        plan = _with_paft(s, plan, start_up, kept[0].load)
    interval = s.unless_auto("checkpoint.interval", lambda: tuned_interval(plan, interruption_rates(s), kept[0].write))
    return with_checkpoints(plan, interval, kept)


def _with_paft(s: Scenario, plan: RecoveryPlan, start_up: Seconds, load: Seconds) -> RecoveryPlan:
    replicas, covered = paft_replicas(s), s["recovery.paft_coverage"]
    holds_a_domain = s["job.gpus"] / replicas >= slice_gpus(s)
    return plan._replace(
        absorbed=(covered, covered, covered * holds_a_domain, 0.0),
        replicas=replicas,
        droppable=droppable_replicas(replicas, s["recovery.quorum"]),
        stall=s["recovery.stall"],
        rejoin=plan.detection + s["recovery.restart"] + start_up / replicas + load,
        catch_up=s["recovery.catch_up"],
    )
