"""A job whose replicas seldom synchronise. `jobs` makes each replica a job, with its own batch, faults and spares."""

import numpy as np

from clusterbook.cluster.links import fabric, longest_spokes
from clusterbook.cluster.sizing import buildings, slice_gpus
from clusterbook.models.quantities import Count, Fraction, Seconds
from clusterbook.models.training import diloco
from clusterbook.models.training.transformer import Transformer
from clusterbook.scenario import Scenario
from clusterbook.scenario.recording import derived

MOST_TESTED = 8  # replicas in the runs behind job.sync_loss


@derived
def replicas_in(s: Scenario, gpus: Count) -> Count:
    """Replicas into which a job of this size is cut: 1 if it synchronises at every step."""
    seldom = s["job.sync_steps"] > 1
    if not np.any(seldom):
        return 1
    wanted = s.unless_auto("job.sync_replicas", lambda: np.maximum(buildings(s, gpus / slice_gpus(s)), 2))
    return np.where(seldom, np.minimum(wanted, gpus), 1)[()]


@derived
def replica_gpus(s: Scenario, gpus: Count) -> Count:
    """GPUs in each of them. Replicas share no domain, unless they are smaller than one."""
    replicas = replicas_in(s, gpus)
    if np.all(replicas == 1):
        return gpus
    each = gpus // replicas
    return np.where((replicas > 1) & (each > slice_gpus(s)), each - each % slice_gpus(s), each)[()]


@derived
def peers(s: Scenario) -> Count:
    """Replicas outside these GPUs with which the job synchronises."""
    seldom = s["job.sync_steps"] > 1
    return seldom * s["job.sync_peers"] if np.any(seldom) else 0


@derived
def at_one_site(s: Scenario) -> Scenario:
    """The scenario for traffic inside a replica, whose own buildings stand side by side however far its peers are."""
    is_replica = peers(s) > 0
    if not np.any(is_replica):
        return s
    distance = sum(longest_spokes(s))
    near = {"fabric.distance": np.where(is_replica, 0, distance), "fabric.spokes": ()}
    return s.with_si(near | {"fabric.site_link": np.where(is_replica, np.nan, s["fabric.site_link"])})


@derived
def synchronising(s: Scenario, model: Transformer, gpus: Count, step: Seconds) -> tuple[Seconds, Seconds]:
    """The time of one synchronisation of a replica with its peers, and what it adds to the mean step."""
    if not np.any(peers(s)):
        return 0.0, 0.0
    sync = diloco.sync_time(model.total_parameters, s["job.sync_bits"], 1 + peers(s), gpus, fabric(s, gpus))
    return sync, diloco.sync_wait(sync, step, s["job.sync_steps"], model.layers, s["job.sync_overlap"])


@derived
def sync_worth(s: Scenario) -> Fraction:
    """What a token teaches, over what it would if all replicas synchronised at every step."""
    replicas = replicas_in(s, max(s["job.mix"]) if s["job.mix"] else s["job.gpus"] // s["site.jobs"]) + peers(s)
    if np.all(replicas == 1):
        return 1.0
    s.doubt(
        replicas > MOST_TESTED,
        f"The cost in quality of {{replicas}} replicas is extrapolated from runs with at most {MOST_TESTED}.",
        of_model=True,
        replicas=(replicas, "count"),
    )
    return diloco.worth_with_replicas(replicas, s["job.sync_steps"], s["job.sync_loss"])
