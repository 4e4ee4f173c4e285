"""Whether a layout fits: all that a GPU's allocator holds at its peak, and how much the GPU can give it."""

import numpy as np

from clusterbook.models.quantities import Bytes, Count, Fraction, Number
from clusterbook.models.training.layout import FULL, SELECTIVE, Layout, Workload, microbatch_tokens, weights_held
from clusterbook.record import formula

OPTIMIZER_BYTES = 12  # a 32-bit weight and Adam's two moments


@formula
def state_memory(job: Workload, layout: Layout) -> Bytes:
    """Weights, gradients and optimiser state. Full sharding gathers one layer at a time, or a whole stage.

    With the optimiser sharded d ways, a weight takes 6 + 12 / d bytes with 32-bit gradients, and 4 + 16 / d with
    16-bit ones, which the optimiser copies to 32 bits (Megatron-LM's distributed optimiser). Under DualPipe a GPU
    works with two stages, one for each direction.
    """
    dense, experts, shard = weights_held(job.model, layout)
    held = dense + experts
    gathered = np.minimum(held, shard + held / job.model.layers)
    working = np.where(layout.regathers, gathered, held)
    if job.schedule == "dualpipe":
        working = working * np.minimum(layout.pipeline, 2)
    updated = np.where(layout.sharding > 0, shard, held)
    # A fully sharded optimiser keeps its gradients only in its own precision.
    gradient_copy = 4 * (job.gradient_bytes < 4) * (layout.sharding != FULL)
    return (2 + job.gradient_bytes) * working + (OPTIMIZER_BYTES + gradient_copy) * updated


@formula
def layer_activations(job: Workload, tensor: Count, keeps_scores: Number) -> Bytes:
    """What one layer keeps of one token for the backward pass (after Korthikanti et al. 2022, section 4)."""
    model = job.model
    operand = 2 if job.precision in ("fp16", "bf16") else 1
    dropout = not job.fused_attention  # of the same vintage
    norms = (4 + 2 * operand + 2 * dropout) * model.hidden / (tensor if job.sequence_parallel else 1)
    attention = 4 * (model.heads + model.kv_heads) * model.head_size
    ffn = (2 + 2 * model.gated + operand) * (model.dense_ffn + model.routes * model.expert_ffn)
    scores = 5 * model.heads * job.sequence * keeps_scores * (not job.fused_attention)
    usual = norms + (attention + ffn + operand * model.routes * model.hidden + scores) / tensor
    return job.activation_share * usual


@formula
def activation_memory(job: Workload, layout: Layout) -> Bytes:
    """Activations on the fullest stage: the first, with most microbatches in flight, or the last, with the logits.

    The first holds p microbatches, or p + (p - 1) / v with v chunks a stage (Korthikanti et al. 2022, section 4.2).
    DualPipe holds one more.
    """
    tensor, pipeline, interleave = layout.tensor, layout.pipeline, layout.interleave
    layers = np.ceil(job.model.layers / pipeline)
    whole = layer_activations(job, tensor, layout.recompute != SELECTIVE)
    layer_input = 2 * job.model.hidden / (tensor if job.sequence_parallel else 1)
    kept = layers * np.where(layout.recompute == FULL, layer_input, whole)
    recomputed = whole * (layout.recompute == FULL)

    steady = pipeline + (interleave > 1) * (pipeline - 1) / interleave + (job.schedule == "dualpipe")
    in_flight = np.minimum(layout.microbatches, steady)
    logits = 4 * job.model.vocabulary / tensor
    first_stage = in_flight * kept + recomputed
    last_stage = kept + np.maximum(logits, recomputed)
    return microbatch_tokens(job, layout) * np.maximum(first_stage, last_stage)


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
