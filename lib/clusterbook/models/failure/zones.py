"""Placing a job and its spares in zones: parts of the network whose spares serve no other part (Quirk et al. 2026)."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from clusterbook.models.quantities import Count
from clusterbook.record import formula


class Zoning(NamedTuple):
    """The rules of placement, in domains. The defaults let any domain stand in for any other."""

    size: Count = np.inf  # of a full zone
    group: Count = 1  # the job's domains come in groups of this many, each of which must sit in one zone
    most: Count = np.inf  # zones that the site has


class Zones(NamedTuple):
    """So many equal zones, and the domains in each."""

    number: Count
    working: Count
    spare: Count


Placement = tuple[Zones, ...]


@formula
def deal(needed: Count, installed: Count, zoning: Zoning, zones: Count) -> Placement:
    """Groups, then spares, dealt as evenly as they go among so many zones. Spares that find no room are stranded.

    The first zones take the groups and spares that are left over, and the last takes a group that is not full. So
    there are four kinds of zone, though some may have no members.
    """
    groups = np.ceil(needed / zoning.group)
    groups_each, with_extra_group = np.divmod(groups, zones)
    spares_each, with_extra_spare = np.divmod(installed - needed, zones)
    edges = 0, np.minimum(with_extra_group, with_extra_spare), np.maximum(with_extra_group, with_extra_spare)
    placement = []
    for first, end in pairwise((*edges, zones - 1, zones)):
        missing = (first == zones - 1) * (groups * zoning.group - needed)
        working = (groups_each + (first < with_extra_group)) * zoning.group - missing
        room = np.maximum(zoning.size - working, 0)
        placement.append(Zones(end - first, working, np.minimum(spares_each + (first < with_extra_spare), room)))
    return tuple(placement)


@formula
def zone_counts(needed: Count, installed: Count, zoning: Zoning) -> tuple[Count, Count]:
    """Two numbers of zones worth trying: enough to hold every spare, and the next fewer that hold the groups.

    More zones split the spares more finely, and fewer may strand some. The two are equal where there is no choice.
    """
    groups = np.ceil(needed / zoning.group)

    def holding(domains_each: Count) -> Count:
        groups_each = np.maximum(np.floor(domains_each / zoning.group + 1e-9), 1)
        return np.where(domains_each >= needed, 1, np.ceil(groups / groups_each))

    fewest = holding(zoning.size)
    roomy = np.maximum(np.minimum(holding(zoning.size * needed / installed), zoning.most), fewest)
    fuller = np.ceil(groups / np.maximum(roomy - 1, 1))
    return roomy, np.maximum(np.ceil(groups / fuller), fewest)


@formula
def in_whole_groups(domains: Count, group: Count) -> Count:
    """The most of these domains that whole groups can use. The rest are stranded, unless they serve as spares."""
    return domains // group * group


@formula
def suits(slice_gpus: Count, block: Count) -> Count:
    """Whether blocks of so many GPUs tile slices: a slice holds whole blocks, or a block takes whole slices."""
    return (slice_gpus % block == 0) | (block % slice_gpus == 0)
