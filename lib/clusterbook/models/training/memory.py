"""Whether a layout fits: all that a GPU's allocator holds at its peak, and how much the GPU can give it."""

import numpy as np

from clusterbook.models.quantities import Bytes, Fraction
from clusterbook.models.training.layout import Layout, Workload, activation_memory, state_memory
from clusterbook.record import formula


@formula
def buffer_memory(job: Workload, layout: Layout) -> Bytes:
    """Scratch space for the gradients of one layer and of the output layer, in 16 bits, before they are added up.

    It is 2 bytes x ((a layer's dense weights + one embedding) / tensor + one expert).
    """
    model = job.model
    one_expert = model.expert_weights(np.minimum(model.experts, 1))
    return 2 * ((model.dense_weights + model.embedding_weights) / layout.tensor + one_expert)


@formula
def peak_memory(job: Workload, layout: Layout) -> Bytes:
    """State + activations and logits + buffers on the fullest GPU, as the allocator counts them."""
    return state_memory(job, layout) + buffer_memory(job, layout) + activation_memory(job, layout)


@formula
def usable_memory(capacity: Bytes, reserve: Bytes, waste: Fraction) -> Bytes:
    """The largest peak that runs: (real capacity - the runtime's reserve) / (1 + the allocator's waste)."""
    return np.maximum(capacity - reserve, 0) / (1 + waste)
