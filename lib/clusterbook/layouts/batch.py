"""The batch of a job that states none. It depends on the GPUs and the stated layout, never on memory or speed."""

from functools import lru_cache

import numpy as np

from clusterbook.layouts.options import SERVER, divisors, gcd, grid_is_stated, least_layout, replicas_together
from clusterbook.models.quantities import Count, Number
from clusterbook.models.training.layout import Layout, Workload

SMALLEST_BATCH = 2**22  # tokens
EXPERT_GROUP = 64  # GPUs that the batch leaves room to spread experts over
LARGEST_PRIME = 31  # that a pipeline's depth can absorb, in the count of GPUs that an automatic batch is made for


def automatic_batch(job: Workload, given: Layout, gpus: Count, tokens_per_gpu: Count) -> Count:
    """Sequences in a step: max(GPUs x tokens for each, 2^22) / sequence, rounded to suit what `given` states."""
    least = least_layout(given)
    tokens = np.maximum(gpus * tokens_per_gpu, SMALLEST_BATCH)
    wanted = tokens / (job.sequence * least.microbatch)
    blocks = gpus / (least.tensor * least.context * least.pipeline)  # the replicas, if all three are stated

    # Each replica of a stated grid gets the same number of microbatches, and at least one for each stage.
    if_stated = blocks * np.maximum(np.ceil(wanted / blocks), least.pipeline)

    group = np.where(job.model.experts > 0, EXPERT_GROUP, SERVER)
    unit = group / gcd(group, least.tensor * least.context)
    together = replicas_together(least)
    otherwise = together * np.ceil(_easily_shared(wanted, blocks, unit) / together)
    return least.microbatch * np.where(grid_is_stated(given), if_stated, otherwise)


def _power_of_two_below(number: Number) -> Number:
    return 2 ** np.floor(np.log2(number))


@lru_cache(1)
def _round_numbers() -> np.ndarray:
    """The whole numbers up to 256 that have no large prime factor."""
    numbers = np.arange(1.0, 257)
    large_primes = [number for number in numbers[LARGEST_PRIME:] if len(divisors(number)) == 2]
    return numbers[(numbers[:, None] % large_primes != 0).all(axis=1)]


def _easily_shared(wanted: Count, gpus: Count, unit: Count) -> Count:
    """About `wanted` microbatches, rounded so that many layouts can share them evenly.

    The GPUs are rounded down to a multiple of `unit` that has only small factors, which costs a few per cent at most.
    The microbatches for each GPU are rounded up to three binary digits, which adds a quarter at most.
    """
    unit = np.maximum(np.minimum(unit, _power_of_two_below(gpus / 8)), _power_of_two_below(gpus / 128))
    unit = np.maximum(unit, 1)
    round_numbers = _round_numbers()
    usable = unit * round_numbers[np.searchsorted(round_numbers, gpus / unit, side="right") - 1]

    each = wanted / gpus
    last_digit = _power_of_two_below(each / 4)
    last_digit = np.where(each >= 1, np.maximum(last_digit, 1), last_digit)  # so that every GPU can be a replica
    return np.ceil(usable * np.ceil(each / last_digit) * last_digit)
