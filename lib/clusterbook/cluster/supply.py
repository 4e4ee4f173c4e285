"""The domains that one job of `job.gpus` draws on, and how often they can supply it. Everything here broadcasts."""

import numpy as np

from clusterbook.cluster.sizing import (
    buildings,
    domains,
    hardware_mtbf,
    needed_domains,
    slice_gpus,
    tray_gpus,
)
from clusterbook.cluster.step import training_step
from clusterbook.models.failure import supply as model
from clusterbook.models.failure.bursts import Clustering
from clusterbook.models.failure.spares import fewest_domains, share_down
from clusterbook.models.failure.supply import Domain, Supply
from clusterbook.models.failure.zones import Placement, Zoning
from clusterbook.models.quantities import Count, Fraction
from clusterbook.scenario import Scenario
from clusterbook.scenario.recording import derived


@derived
def clustering(s: Scenario) -> Clustering:
    return Clustering(
        burst_size=s["failures.burst_size"],
        bad_spread=s["failures.bad_spread"],
        bad_length=s["failures.bad_length"],
        repair_spread=s["failures.repair_spread"],
    )


@derived
def domain(s: Scenario) -> Domain:
    return Domain(
        gpus=s["hardware.domain_gpus"],
        tray_gpus=tray_gpus(s),
        slice_gpus=slice_gpus(s),
        gpu_mtbf=hardware_mtbf(s),
        tray_repair=s["failures.repair"],
        mtbf=s["failures.domain_mtbf"],
        repair=s["failures.domain_repair"],
        clustering=clustering(s),
    )


@derived
def group_domains(s: Scenario) -> Count:
    """Domains that must sit in one zone together."""
    return np.ceil(s.unless_auto("spares.group_gpus", 1) / slice_gpus(s))


@derived
def zoning(s: Scenario) -> Zoning:
    if np.all(np.isinf(s["spares.zone_gpus"])):
        return Zoning()
    size = np.floor(s["spares.zone_gpus"] / s["hardware.domain_gpus"])
    s.require(size >= 1, "spares.zone_gpus", "is less than one domain. Raise it, or set it to unlimited.")
    group = np.minimum(group_domains(s), needed_domains(s))
    s.require(group <= size, "spares.group_gpus", "takes more domains than spares.zone_gpus holds. Lower it.")
    owned = s["site.gpus"] // s["hardware.domain_gpus"]
    return Zoning(size, group, most=np.where(s.where_auto("site.gpus"), np.inf, np.ceil(owned / size)))


@derived
def placement(s: Scenario) -> Placement:
    return model.best_placement(domain(s), needed_domains(s), domains(s), zoning(s))


@derived
def availability(s: Scenario, installed: Count) -> Fraction:
    return model.availability(domain(s), needed_domains(s), installed, zoning(s))


@derived
def domains_for_target(s: Scenario) -> Count:
    """The fewest domains that meet `spares.target`; infinite if no number does."""
    return fewest_domains(lambda installed: availability(s, installed), needed_domains(s), s["spares.target"])


@derived
def shrink_gpus(s: Scenario) -> Count:
    """GPUs that the job gives up at once when it runs short: whole replicas of its layout."""

    def of_the_layout() -> Count:
        step = training_step(s)
        replica = step["pipeline"] * np.maximum(step["tensor"] * step["context"], step["expert"])
        return np.where(s.where_auto("job.batch"), replica, model.shrinking_unit(s["job.gpus"], replica, step["batch"]))

    return s.unless_auto("recovery.shrink_gpus", of_the_layout)


@derived
def shrink_domains(s: Scenario, job: Scenario) -> Count:
    """The same in domains, for this job in the pool `s`."""
    return np.ceil(shrink_gpus(job.quietly()) / slice_gpus(s)) if s["recovery.shortage"] == "shrink" else 1


@derived
def least_domains(s: Scenario, unit: Count) -> Count:
    """The fewest usable domains on which the job runs, if it gives up `unit` at a time."""
    needed = needed_domains(s)
    if s["recovery.shortage"] == "shrink":
        return needed - unit * np.floor(needed * (1 - s["recovery.quorum"]) / unit + 1e-9)
    return needed * (s["recovery.shortage"] == "wait")


@derived
def supply(s: Scenario, job: Scenario | None = None) -> Supply:
    """The share of time in which a job has enough domains to run, and its mean size then, as a share of full.

    `s` is its pool. Name the `job` if it shares that with others.
    """
    if s["recovery.shortage"] == "borrow":
        return Supply(1.0, 1.0)
    unit = shrink_domains(s, s if job is None else job)
    installed, needed, least = domains(s), needed_domains(s), np.maximum(least_domains(s, unit), 1)
    one_domain, zones = domain(s), zoning(s)
    from_pool = model.pool_supply(one_domain, least, needed, installed, zones, unit)
    spanned = buildings(s, installed)
    dark = share_down(s["failures.building_mtbf"] / spanned, s["failures.building_repair"])
    left = model.left_in_an_outage(one_domain, needed, installed, zones, spanned)
    return model.through_outages(from_pool, dark, left, least, needed)
