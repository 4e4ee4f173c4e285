"""How large a batch may be before its tokens teach less, and how large teams make it. Batches here are in tokens."""

import numpy as np

from clusterbook.models.quantities import Count, Fraction
from clusterbook.record import formula

SMALLEST_BATCH = 2**22  # tokens: the commonest batch of published runs, from 1B to 70B parameters
TOKENS_TO_KEEP_BUSY = 2048  # for each GPU: the published runs with most GPUs for their batch had 1,024 to 2,048
LARGEST_SHARE = 0.55  # of the critical batch: 32 published batches lie between 0.02 and 0.54 of it


@formula
def critical_tokens(tokens: Count) -> Count:
    """The batch at which a run of so many tokens would need twice as many: 2,048 x 0.0471 x tokens^0.462.

    That is 118M for 15T tokens, at any model size (Power Lines, arXiv 2505.13738). It was fitted on models of at most
    3.3B parameters.
    """
    return 2048 * 0.0471 * tokens**0.462


@formula
def worth_at_batch(batch: Count, critical: Count) -> Fraction:
    """What a token teaches at this batch, over what it teaches at a small one: 1 / (1 + batch / critical).

    A given loss takes 1 + batch / critical times the fewest tokens (McCandlish et al. 2018, arXiv 1812.06162).
    """
    return 1 / (1 + batch / critical)


@formula
def usual_tokens(tokens: Count, active_parameters: Count, parameters: Count) -> Count:
    """The batch that teams choose where GPUs do not force it up: max(4M, 0.1 x C^0.3271 x sqrt(parameters / active)).

    The exponent of the compute, C = 6 x active parameters x tokens, is DeepSeek LLM's. An expert sees only a part of
    each batch, so sparse models take larger ones. The 0.1 and the root were fitted to 32 published runs.
    """
    compute = 6 * active_parameters * tokens
    sparsity = parameters / active_parameters
    return np.maximum(0.1 * compute**0.3271 * np.sqrt(sparsity), SMALLEST_BATCH)
