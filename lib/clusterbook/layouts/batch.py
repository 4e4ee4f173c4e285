"""Rounding a batch so that many layouts can share it. That depends on the GPUs, and never on memory or speed."""

import numpy as np

from clusterbook.layouts.options import SERVER, divisors, gcd, grid_is_stated, least_layout, replicas_together
from clusterbook.models.quantities import Count, Number
from clusterbook.models.training.layout import Layout, Workload

EXPERT_GROUP = 64  # GPUs that the batch leaves room to spread experts over
LARGEST_PRIME = 31  # that a pipeline's depth can absorb, in the count of GPUs that a batch is made for
LARGE_PRIMES = [number for number in range(LARGEST_PRIME + 1, 257) if len(divisors(number)) == 2]
ROUND_NUMBERS = np.array([number for number in range(1, 257) if all(number % prime for prime in LARGE_PRIMES)], float)
SHARES = np.outer(2.0 ** np.arange(-60, 60), [1, 1.5]).ravel()  # ... 1/2, 3/4, 1, 3/2, 2, 3, 4, 6 ...


def shareable_batch(job: Workload, given: Layout, gpus: Count, wanted: Count, most: Count) -> Count:
    """About `wanted` sequences, and at most `most` unless the stated layout needs more to give each replica one."""
    least = least_layout(given)
    wanted, most = wanted / least.microbatch, most / least.microbatch
    blocks = gpus / (least.tensor * least.context * least.pipeline)  # the replicas, if all three are stated
    if_stated = blocks * _whole_rounds(wanted / blocks, most / blocks, least.pipeline)

    # Only a number of microbatches that is a multiple of the stages can be interleaved.
    group = np.where(job.model.experts > 0, EXPERT_GROUP, SERVER)
    usable = least.pipeline * _round_count(blocks, group / gcd(group, least.tensor * least.context))
    together = replicas_together(least)
    otherwise = together * np.maximum(usable * _simple_share(wanted / usable, most / usable) // together, 1)
    return least.microbatch * np.where(grid_is_stated(given), if_stated, otherwise)


def _whole_rounds(wanted: Count, most: Count, stages: Count) -> Count:
    """A replica's microbatches: a multiple of the stages, or as many as are allowed if that is fewer than one each."""
    rounds = np.minimum(np.maximum(np.round(wanted / stages), 1), most // stages)
    return np.where(rounds > 0, rounds * stages, np.maximum(np.floor(most), 1))


def _round_count(gpus: Count, unit: Count) -> Count:
    """The GPUs, rounded down to a multiple of `unit` that has only small factors. It costs a few per cent at most."""
    unit = np.maximum(np.minimum(unit, _power_of_two_below(gpus / 8)), _power_of_two_below(gpus / 128))
    unit = np.maximum(unit, 1)
    return unit * _largest_within(ROUND_NUMBERS, gpus / unit)


def _simple_share(wanted: Number, most: Number) -> Number:
    """Microbatches for each GPU: the nearest of `SHARES` that is allowed. They are about a root of two apart."""
    return _largest_within(SHARES, np.minimum(wanted * 2**0.25, most))


def _largest_within(ascending: np.ndarray, limit: Number) -> Number:
    return ascending[np.searchsorted(ascending, limit, side="right") - 1]


def _power_of_two_below(number: Number) -> Number:
    return 2 ** np.floor(np.log2(number))
