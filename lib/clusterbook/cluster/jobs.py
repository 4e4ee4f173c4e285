"""The jobs that a scenario runs, the spare pools behind them, and the platforms that they run on.

    job.mix                jobs of these sizes, which share one pool of spares; job.gpus and site.jobs are not read
    job.gpus, site.jobs    otherwise, so many equal jobs split these GPUs, and each has spares of its own
    job.sync_steps         if over 1, each of those jobs is cut into replicas, which count as jobs
    site.other_platforms   platforms that share the GPUs equally with hardware.platform
    site.gpus              the GPUs owned, if they are not just those that the jobs and their spares take

The other shared modules work on one job of `job.gpus`. This one cuts a scenario into such jobs, and adds them up.
"""

from collections import Counter
from collections.abc import Callable, Iterable
from typing import NamedTuple

import numpy as np

from clusterbook.cluster.replicas import peers, replica_gpus, replicas_in
from clusterbook.cluster.results import Answer
from clusterbook.cluster.sizing import domains, needed_domains, on_platform, slice_gpus
from clusterbook.models.failure.spares import domains_for_job
from clusterbook.models.quantities import Count, Fraction, Number
from clusterbook.models.training.waterfall import weighted_mean
from clusterbook.scenario import Scenario
from clusterbook.scenario.recording import derived, once

MOST_PLATFORMS = 20
SHARED_BY_JOBS = ("storage.bandwidth", "checkpoint.durable_bandwidth")  # each job has its GPUs' share of these


class Group(NamedTuple):
    """So many equal jobs, or equal spare pools."""

    number: Count
    gpus: Count  # active in each
    scenario: Scenario  # one of them, as a single job of `job.gpus`


@derived
def job_sizes(s: Scenario) -> list[tuple[Count, Count]]:
    """The number of jobs of each size, and that size, largest first."""
    return [(number * replicas_in(s, gpus), replica_gpus(s, gpus)) for number, gpus in _stated_jobs(s)]


def _stated_jobs(s: Scenario) -> list[tuple[Count, Count]]:
    if s["job.mix"]:
        return [(number, gpus) for gpus, number in sorted(Counter(s["job.mix"]).items(), reverse=True)]
    s.require(s["site.jobs"] <= s["job.gpus"], "site.jobs", "is more than job.gpus, which they share. Lower it.")
    return [(s["site.jobs"], s["job.gpus"] // s["site.jobs"])]


@derived
def job_count(s: Scenario) -> Count:
    return sum(number for number, _ in job_sizes(s))


@derived
def active_gpus(s: Scenario) -> Count:
    """GPUs in all the jobs."""
    return sum(number * gpus for number, gpus in job_sizes(s))


@derived
def stated_gpus(s: Scenario) -> Count:
    """`active_gpus`, and the few of `job.gpus` that are left over when `site.jobs` does not divide it."""
    return sum(s["job.mix"]) or s["job.gpus"]


@derived
def gpu_shares(s: Scenario) -> list[Fraction]:
    """Each group's share of the GPUs of `jobs(s)`."""
    active = active_gpus(s)
    return [number * gpus / active for number, gpus in job_sizes(s)]


@once
def is_one_job(s: Scenario) -> bool:
    """Whether the scenario is already a single job of `job.gpus`."""
    return not s["job.mix"] and bool(np.all(s["site.jobs"] * replicas_in(s, s["job.gpus"]) == 1))


@derived
def as_one_job(s: Scenario, gpus: Count) -> Scenario:
    """The scenario with one job of this size in place of its jobs, and nothing else changed."""
    return s.with_si({"job.gpus": gpus, "site.jobs": 1, "job.mix": ()})


@derived
def jobs(s: Scenario) -> list[Group]:
    """The jobs by size, largest first. Each one's scenario has only its share of what the jobs share."""
    if is_one_job(s):
        return [Group(1, s["job.gpus"], s)]
    active = active_gpus(s)
    groups = []
    for (number, gpus), (_, whole) in zip(job_sizes(s), _stated_jobs(s), strict=True):
        own = {key: s[key] * gpus / active for key in SHARED_BY_JOBS}
        if np.any(others := replicas_in(s, whole) - 1):
            own |= {"job.sync_replicas": 1, "job.sync_peers": peers(s) + others}
        groups.append(Group(number, gpus, as_one_job(s, gpus).with_si(own)))
    return groups


@derived
def largest_job(s: Scenario) -> Scenario:
    """The job that stands for the rest where a result cannot be added or averaged, such as a layout or an interval."""
    return jobs(s)[0].scenario


@derived
def total_over_jobs(s: Scenario, of_job: Callable[[Scenario], Number]) -> Number:
    """The sum of a quantity over every job."""
    return sum(group.number * of_job(group.scenario) for group in jobs(s))


@derived
def mean_over_jobs(s: Scenario, of_job: Callable[[Scenario], Number]) -> Number:
    """The mean of a quantity over the jobs, weighted by their GPUs."""
    return weighted_mean([of_job(group.scenario) for group in jobs(s)], gpu_shares(s))


@derived
def means_by_gpus(s: Scenario, answers: list[Answer], names: Iterable[str]) -> Answer:
    """The same for each of these names, from an answer for each group of `jobs(s)`."""
    shares = gpu_shares(s)
    return {name: weighted_mean([answer[name] for answer in answers], shares) for name in names}


@derived
def spare_pools(s: Scenario) -> Group:
    """The equal pools of domains, each with its own reserve: one for each of `site.jobs`, or one for all of `job.mix`.

    A shared pool's scenario is a single job on all its needed domains. No two jobs share a domain.
    """
    if not s["job.mix"]:
        return jobs(s)[0]
    needed = sum(number * domains_for_job(gpus, slice_gpus(s)) for number, gpus in job_sizes(s))
    return Group(1, active_gpus(s), as_one_job(s, needed * slice_gpus(s)))


@derived
def domains_in_use(s: Scenario) -> Count:
    """Domains that the jobs run on."""
    pools = spare_pools(s)
    return pools.number * needed_domains(pools.scenario)


@once
def installed_domains(s: Scenario) -> Count:
    """Domains of all the jobs, their reserves included."""
    pools = spare_pools(s)
    return pools.number * domains(pools.scenario)


@derived
def installed_gpus(s: Scenario) -> Count:
    """The order: GPUs of all the jobs, their spares included."""
    return installed_domains(s) * s["hardware.domain_gpus"]


@derived
def site_gpus(s: Scenario) -> Count:
    """GPUs on the site: those owned, or else the order."""
    return s.unless_auto("site.gpus", lambda: installed_gpus(s))


@derived
def doubt_room(s: Scenario) -> None:
    """Warn if the jobs, or their spares, do not fit in `site.gpus`."""
    if not s.is_auto("site.gpus"):
        order = installed_gpus(s)
        s.doubt(
            order > s["site.gpus"],
            "The jobs and their spares take {order} GPUs, but site.gpus is {owned}. Raise it or shrink the jobs; "
            "`plan` says what fits.",
            order=(order, "count"),
            owned=(s["site.gpus"], "count"),
        )


@derived
def platforms(s: Scenario) -> list[Scenario]:
    """The scenario on each of the site's platforms, `hardware.platform` first. Each has an equal share of the GPUs."""
    on = {s["hardware.platform"]: s} | _on_other_platforms(s)
    return [s, *(on[name] for name in s["site.other_platforms"])]


@once
def _on_other_platforms(s: Scenario) -> dict[str, Scenario]:
    key, own = "site.other_platforms", s["hardware.platform"]
    s.require(len(s[key]) <= MOST_PLATFORMS, key, f"names more than {MOST_PLATFORMS} platforms. Round their shares.")
    others = {name: on_platform(s, key, name) for name in dict.fromkeys(s[key]) if name != own}
    for name, other in others.items():
        alike = other["hardware.domain_gpus"] == s["hardware.domain_gpus"]
        s.require(alike, key, f"{name} and {own} differ in domain size. Remove it, or set [].")
    return others


@derived
def mean_over_platforms(s: Scenario, of_platform: Callable[[Scenario], Number]) -> Number:
    """The mean of a quantity that goes with each GPU or domain, such as its power, its racks or its price."""
    each = platforms(s)
    return sum(map(of_platform, each)) / len(each)


@derived
def means_over_platforms(s: Scenario, of_platform: Callable[[Scenario], Iterable[Number]]) -> list[Number]:
    """The same for each of several quantities that are worked out together."""
    each = platforms(s)
    return [sum(values) / len(each) for values in zip(*map(of_platform, each), strict=True)]
