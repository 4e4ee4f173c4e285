"""Replicas that train apart and seldom synchronise (DiLoCo): what that costs in time, and in what a token teaches."""

import numpy as np

from clusterbook.models.fabric.collectives import Fabric, Group, collective_time
from clusterbook.models.quantities import Count, Fraction, Number, Seconds
from clusterbook.record import formula

FRAGMENT_LAYERS = 3  # that Streaming DiLoCo sends at a time, each beside one step (Douillard et al. 2025)
TESTED_STEPS = 100  # between synchronisations, up to which the loss has been seen not to grow
LOSS_PER_COMPUTE = 0.049  # assumed: the loss of a language model falls as about this power of compute


@formula
def sync_time(weights: Count, bits: Number, replicas: Count, replica_gpus: Count, fabric: Fabric) -> Seconds:
    """Averaging the replicas' updates once: 2 (M - 1) / M x weights x bits / the link, and the delay of a ring.

    Each GPU of a replica sends its share, and all of them share the replica's link.
    """
    ring = Group(gpus=replicas, per_domain=1, per_building=1)
    return collective_time("all_reduce", weights * bits / 8 / replica_gpus, ring, fabric._replace(algorithm="ring"))


@formula
def sync_wait(sync: Seconds, step: Seconds, steps: Count, layers: Count, overlapped: bool) -> Seconds:
    """What synchronising adds to the mean step: max(sync - cover, 0) / steps between synchronisations.

    If it is overlapped, the model goes in fragments of three layers, and one step covers each.
    """
    cover = overlapped * np.minimum(np.ceil(layers / FRAGMENT_LAYERS), steps) * step
    return np.maximum(sync - cover, 0) / steps


@formula
def worth_with_replicas(replicas: Count, steps: Count, loss_exponent: Number) -> Fraction:
    """What a token teaches, over what it does in ordinary data parallelism: replicas^(-exponent / 0.049).

    The loss grows as replicas^exponent, measured for up to 8 (Charles et al. 2025), and more tokens make that up.
    Beyond 100 steps between synchronisations, we take the exponent to grow with their logarithm.
    """
    drift = np.maximum(np.log(steps) / np.log(TESTED_STEPS), 1)
    return replicas ** (-loss_exponent * drift / LOSS_PER_COMPUTE)
