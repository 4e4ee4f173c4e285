"""How often a pool of failing domains can supply a job, and how large a job it supplies."""

from typing import NamedTuple

import numpy as np

from clusterbook.models.failure.bursts import Clustering, average_over_load, load_variance
from clusterbook.models.failure.spares import at_least, share_down, slice_healthy
from clusterbook.models.failure.zones import Placement, Zoning, deal, zone_counts
from clusterbook.models.quantities import TINY, Count, Fraction, Number, Seconds
from clusterbook.record import formula

ONE_ZONE = Zoning()


class Domain(NamedTuple):
    """One domain: what it holds, how often it fails and how long it takes to mend."""

    gpus: Count
    tray_gpus: Count
    slice_gpus: Count  # those that a job uses
    gpu_mtbf: Seconds  # GPU time between faults that take a tray out
    tray_repair: Seconds
    mtbf: Seconds  # between faults that take all of it out
    repair: Seconds
    clustering: Clustering


class Supply(NamedTuple):
    running: Fraction  # share of time in which the job has enough domains to run
    size: Fraction  # its mean size then, as a share of full


@formula
def tray_down(domain: Domain, load: Number = 1.0) -> Fraction:
    """Share of time that a tray spends in repair, while faults come at `load` times their mean rate.

    It is repair / (repair + GPU mtbf / (tray GPUs x load)).
    """
    return share_down(domain.gpu_mtbf / domain.tray_gpus / load, domain.tray_repair)


@formula
def usable(domain: Domain, load: Number = 1.0) -> Fraction:
    """Chance that a domain can serve its slice: h = (1 - q) P(at most k of its trays are down).

    q is its share of time down whole, and k its spare trays. Exact for independent trays, at any spread of repairs.
    """
    whole = 1 - share_down(domain.mtbf, domain.repair)
    return whole * slice_healthy(domain.gpus, domain.tray_gpus, domain.slice_gpus, tray_down(domain, load))


@formula
def variance_of_load(domain: Domain, installed: Count) -> Number:
    """Variance that bursts and bad weeks give the `load` of `usable`, in a pool of so many domains."""
    trays = installed * domain.gpus / domain.tray_gpus
    return load_variance(trays * tray_down(domain), domain.tray_repair, domain.clustering)


def _with_members(placement: Placement) -> Placement:
    return tuple(zones for zones in placement if np.any(zones.number))


def _all_zones_supplied(domain: Domain, placement: Placement, installed: Count) -> Fraction:
    kinds = _with_members(placement)

    def at_load(load: Number) -> Fraction:
        healthy, chance = usable(domain, load), 1.0
        for number, working, spare in kinds:
            chance = chance * at_least(working, working + spare, healthy) ** number
        return chance

    return average_over_load(at_load, variance_of_load(domain, installed))


@formula
def availability(domain: Domain, needed: Count, installed: Count, zoning: Zoning = ONE_ZONE) -> Fraction:
    """Share of time in which every zone has as many usable domains as work there, under `best_placement`.

    It is the product of each zone's binomial tail, averaged over the load, and is exact for independent faults.
    """
    return _all_zones_supplied(domain, best_placement(domain, needed, installed, zoning), installed)


@formula
def best_placement(domain: Domain, needed: Count, installed: Count, zoning: Zoning) -> Placement:
    """Of the two numbers of zones that are worth trying, the placement that supplies the job more often."""
    zones, tight = zone_counts(needed, installed, zoning)
    if np.any(tight < zones):
        with_room = _all_zones_supplied(domain, deal(needed, installed, zoning, zones), installed)
        packed = _all_zones_supplied(domain, deal(needed, installed, zoning, tight), installed)
        zones = np.where(packed > with_room, tight, zones)
    return deal(needed, installed, zoning, zones)


def _mean_serving(least: Count, needed: Count, installed: Count, healthy: Fraction) -> Number:
    """Mean of min(U, needed) over the binomial count U of usable domains, counting nothing where U < `least`.

    The part below `needed` follows from E[U; U >= n] = installed * h * P(n - 1 or more of the others are usable).
    """

    def with_one_known(count: Count) -> Fraction:
        if not np.count_nonzero(count > 1):
            return 1.0
        return np.where(count > 1, at_least(count - 1, installed - 1, healthy), 1)

    shrunk = installed * healthy * (with_one_known(least) - with_one_known(needed))
    return needed * at_least(needed, installed, healthy) + shrunk


@formula
def mean_job_size(domain: Domain, least: Count, needed: Count, installed: Count, zoning: Zoning = ONE_ZONE) -> Fraction:
    """Mean share of its `needed` domains that a job has, counting nothing while it has fewer than `least`.

    Exact in one zone. In several, falling below `least` is taken to be independent of how short each zone is.
    """
    placement = best_placement(domain, needed, installed, zoning)
    zoned = sum(zones.number for zones in placement) > 1
    kinds, some_are_zoned, all_are_zoned = _with_members(placement), np.any(zoned), np.all(zoned)

    def at_load(load: Number) -> Fraction:
        healthy, in_one, in_several = usable(domain, load), 0.0, 0.0
        if not all_are_zoned:
            in_one = _mean_serving(least, needed, placement[-1].working + placement[-1].spare, healthy)
        if some_are_zoned:
            for number, working, spare in kinds:
                in_several = in_several + number * _mean_serving(1, working, working + spare, healthy)
            in_several = in_several * at_least(least, installed, healthy)
        return np.where(zoned, in_several, in_one) / needed

    return average_over_load(at_load, variance_of_load(domain, installed))


@formula
def shrinking_unit(gpus: Count, replica_gpus: Count, batch: Count) -> Count:
    """GPUs that a job gives up at once if it keeps its batch, of n sequences a replica: about GPUs / (n + 1).

    With one replica fewer, some other takes n + 1 sequences. The step then lasts as if all did.
    """
    replicas = np.maximum(gpus // replica_gpus, 1)
    needless = np.floor(replicas / (np.ceil(batch / replicas) + 1))
    return replica_gpus * np.maximum(needless, 1)


@formula
def in_whole_units(missing: Number, unit: Count) -> Number:
    """Mean domains that a job gives up, in whole units, while it is short by a mean of `missing`, of 1 or more.

    The shortage is taken to be geometric, which gives unit / (1 - (1 - 1 / missing)^unit). Exact for a unit of 1.
    """
    return unit / (1 - (1 - 1 / missing) ** unit)


@formula
def pool_supply(
    domain: Domain, least: Count, needed: Count, installed: Count, zoning: Zoning = ONE_ZONE, unit: Count = 1
) -> Supply:
    """What a job gets that wants `needed` domains, gives up `unit` at a time as far as `least`, and then waits."""
    shrinks, whole = least < needed, availability(domain, needed, installed, zoning)
    if not np.any(shrinks):
        return Supply(np.clip(whole, 0, 1), 1.0)
    running: Fraction = np.where(shrinks, availability(domain, least, installed), whole)
    missing = needed * np.maximum(running - mean_job_size(domain, least, needed, installed, zoning), 0)
    short = np.maximum(running - whole, TINY)  # share of the time
    given_up = np.minimum(in_whole_units(np.clip(missing / short, 1, needed), unit), needed - least)
    return Supply(np.clip(running, 0, 1), np.clip(1 - short * given_up / needed / (running + TINY), 0, 1))


@formula
def left_in_an_outage(domain: Domain, needed: Count, installed: Count, zoning: Zoning, buildings: Count) -> Count:
    """Domains that can serve while one of B equal buildings is out: (1 - 1 / B) of the usable ones.

    Spares stay in their zones, so with several zones only the `needed` domains count.
    """
    can_serve = np.where(installed > zoning.size, needed, installed * usable(domain))
    return can_serve * (1 - 1 / buildings)


@formula
def through_outages(supply: Supply, dark: Fraction, left: Count, least: Count, needed: Count) -> Supply:
    """The supply when a building is out for a share `dark` of the time, and `left` domains are usable meanwhile.

    First order in `dark`: two buildings are never out together.
    """
    stopped = dark * (left < least)
    shrunk = dark * (left >= least) * np.maximum(1 - left / needed, 0)
    return Supply(supply.running * (1 - stopped), supply.size * (1 - shrunk))
