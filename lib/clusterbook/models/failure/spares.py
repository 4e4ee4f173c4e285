"""How many domains to buy, and how often enough of them are healthy."""

from bisect import bisect_left
from collections.abc import Callable

import numpy as np
from scipy import special

from clusterbook.models.failure.bursts import Clustering, average_over_load, load_variance
from clusterbook.models.quantities import Count, Fraction, Number, Seconds, Watts
from clusterbook.record import formula

MAX_DOMAINS_PER_NEEDED = 1024  # beyond this a target counts as out of reach


@formula
def domains_for_job(job_gpus: Count, slice_gpus: Count) -> Count:
    """Domains that a job runs on, when it uses a slice of each: ceil(job GPUs / slice)."""
    return np.ceil(job_gpus / slice_gpus)


@formula
def with_reserve(needed: Count, reserve: Fraction) -> Count:
    """Domains to buy: needed + ceil(needed * reserve).

    Rounding first keeps 10% of 100 at 10, which floating point would push to 11.
    """
    return needed + np.ceil(np.round(needed * reserve, 6))


@formula
def spares_of_installed(domains: Count, domain_gpus: Count, job_gpus: Count) -> Fraction:
    """Spare GPUs as a share of those installed: (installed - job) / installed."""
    installed = domains * domain_gpus
    return (installed - job_gpus) / installed


@formula
def spares_of_active(domains: Count, domain_gpus: Count, job_gpus: Count) -> Fraction:
    """Spare GPUs as a share of those in the job: (installed - job) / job."""
    return (domains * domain_gpus - job_gpus) / job_gpus


@formula
def share_down(time_to_fault: Seconds, repair: Seconds) -> Fraction:
    """Long-run share of time in repair for a part that fails only while in service, whatever the repairs' spread.

    It is repair / (time_to_fault + repair), by the renewal-reward theorem.
    """
    return repair / (time_to_fault + repair)


@formula
def at_least(needed: Count, of: Count, healthy: Fraction) -> Fraction:
    """Chance that `needed` or more `of` the independent parts are healthy: the binomial tail.

    For k of n, each healthy with chance h, it is the incomplete beta function I_h(k, n - k + 1), for 1 <= k <= n.
    """
    return special.betainc(needed, of - needed + 1, healthy)


@formula
def slice_healthy(domain_gpus: Count, tray_gpus: Count, slice_gpus: Count, tray_down: Fraction) -> Fraction:
    """Chance that a domain's healthy trays hold a whole slice. Spare GPUs count only in whole trays.

    With n trays of which k are spare, each down a share p of the time, it is the binomial P(at most k of n down).
    """
    trays = np.ceil(domain_gpus / tray_gpus)
    spare_trays = (domain_gpus - slice_gpus) // tray_gpus
    return at_least(trays - spare_trays, trays, 1 - tray_down)


@formula
def working_limit(full_rack_limit: Watts, idle: Watts, domain_gpus: Count, slice_gpus: Count) -> Watts:
    """Power for each working GPU of a rack that can feed `full_rack_limit` to every GPU, while its spares idle.

    It is (d * limit - (d - s) * idle) / s, for a slice of s in a domain of d (Quirk et al. 2026).
    """
    return (domain_gpus * full_rack_limit - (domain_gpus - slice_gpus) * idle) / slice_gpus


@formula
def fewest_domains(availability: Callable[[Count], Fraction], needed: Count, target: Fraction) -> Number:
    """Least number of domains whose availability meets the target, by bisection; infinite if none does."""
    too_few, enough = needed - 1, needed * MAX_DOMAINS_PER_NEEDED
    reachable = availability(enough) >= target
    while np.any(enough - too_few > 1):
        # Few spares are usual, so halve the ratio of the two counts of spares, not their difference.
        origin = needed - 2.0
        middle = origin + np.round(np.sqrt((too_few - origin) * (enough - origin)))
        middle = np.clip(middle, too_few + 1, enough)
        met = availability(middle) >= target
        too_few, enough = np.where(met, too_few, middle), np.where(met, middle, enough)
    return np.where(reachable, enough, np.inf)


@formula
def down_at_most(count: Count, nodes: Count, mtbf: Seconds, repair: Seconds, clustering: Clustering) -> Fraction:
    """Share of time with no more than `count` of a fleet's nodes down.

    It is the binomial P(at most `count` down), each a share repair / (mtbf + repair) of the time, averaged over the
    load. Exact for independent faults.
    """
    variance = load_variance(nodes * share_down(mtbf, repair), repair, clustering)
    return average_over_load(lambda x: at_least(nodes - count, nodes, 1 - share_down(mtbf / x, repair)), variance)


@formula
def spare_nodes(nodes: int, mtbf: Seconds, repair: Seconds, clustering: Clustering, target: Fraction) -> int:
    """The fewest of a fleet's nodes to keep spare so that they cover all those down for a `target` share of time."""
    return bisect_left(range(nodes), target, key=lambda count: down_at_most(count, nodes, mtbf, repair, clustering))
