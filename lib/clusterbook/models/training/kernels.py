"""Time that one GPU spends on one microbatch in one layer: multiplying, attending and moving bytes.

The small whole numbers are bytes read and written for each element, counted from the kernels that a layer runs.
"""

from typing import NamedTuple

import numpy as np

from clusterbook.models.quantities import BytesPerSecond, Count, FlopsPerSecond, Fraction, Number, Seconds
from clusterbook.models.training.layout import FULL, Layout, Workload, microbatch_tokens, weights_held
from clusterbook.record import formula

TILE = 128 * 256  # results that one core computes at a time
# Keys' worth of time that fused attention spends on each query besides: loading it, and masked work on the diagonal.
# It is why long sequences run nearer the peak than short ones.
ATTENTION_START = 256
# Quantising reads 16 bits once for one scale a tensor, once each way for block scales, and once more for FP4's
# outer scale. It writes a copy by rows and a copy by columns.
QUANTISING_BYTES = {"fp16": 0, "bf16": 0, "fp8": 2 + 2, "mxfp8": 4 + 2, "fp4": 6 + 1}


class Gpu(NamedTuple):
    """Rates that the software achieves on large problems."""

    matmul: FlopsPerSecond  # in the job's precision
    matmul_16: FlopsPerSecond
    attention: FlopsPerSecond
    bandwidth: BytesPerSecond
    cores: Count
    expert_efficiency: Fraction = 1.0  # of grouped products, against one product of the same size
    expert_time: Seconds = 0.0  # that each expert on a GPU adds to a layer: its launches, and its part-filled tiles
    routing_efficiency: Fraction = 1.0  # of the kernels that move routed tokens, against other kernels' bandwidth


class _Product(NamedTuple):
    """Rows of `inputs` numbers times a matrix, or divided among several matrices, in a share of the layers."""

    rows: Count
    inputs: Count
    outputs: Count
    matrices: Count = 1
    share: Fraction = 1


class _Passes(NamedTuple):
    forward: Number
    backward: Number

    def total(self, forwards: Count) -> Number:
        return forwards * self.forward + self.backward


@formula
def product_flops(tokens: Count, inputs: Count, outputs: Count, cores: Count, matrices: Count = 1) -> tuple[Count, ...]:
    """FLOPs that a linear layer occupies the GPU for, forward and backward.

    The last wave of tiles in a product leaves half the cores idle on average, which is what makes small ones slow.
    Forward, that is 2 x inputs x (tokens x outputs + cores x tile / 2). Backward, there are two such products.
    """
    work, idle = tokens * inputs * outputs, cores * TILE / 2
    return 2 * (work + idle * inputs), 2 * (2 * work + idle * (outputs + tokens / matrices))


@formula
def layer_times(job: Workload, layout: Layout, gpu: Gpu) -> dict[str, Seconds]:
    """Forward, backward and any recomputation, by kind of work: FLOPs over their rate, and bytes over the bandwidth."""
    dense = _dense_products(job, layout)
    forwards = 1 + (layout.recompute == FULL)
    attention_forwards = 1 + (layout.recompute > 0)
    moved = _product_bytes(dense, job.precision).total(forwards) + _elementwise_bytes(job, layout).total(forwards)
    return {
        "matmul": _occupied_flops(dense, gpu.cores).total(forwards) / gpu.matmul + expert_time(job, layout, gpu),
        "attention": _attention_times(job, layout, gpu).total(attention_forwards),
        "memory": moved / gpu.bandwidth + _routing_time(job, layout, gpu),
    }


@formula
def expert_time(job: Workload, layout: Layout, gpu: Gpu) -> Seconds:
    """The routed experts' products in one layer, evenly loaded: FLOPs at a lower rate, and a cost for each expert.

    It is FLOPs / (matmul rate x efficiency) + experts on the GPU x the time of each. A dense model has none.
    """
    if not np.any(job.model.experts):
        return 0.0
    forwards = 1 + (layout.recompute == FULL)
    flops = _occupied_flops(_expert_products(job, layout), gpu.cores).total(forwards)
    experts_called = job.model.expert_share * job.model.experts / layout.expert * (forwards + 2) / 3
    return flops / (gpu.matmul * gpu.expert_efficiency) + experts_called * gpu.expert_time


def _routing_time(job: Workload, layout: Layout, gpu: Gpu) -> Seconds:
    """Moving the routed tokens' bytes: sorting them by expert, the activation, and around the experts' products."""
    model = job.model
    if not np.any(model.experts):
        return 0.0
    forwards = 1 + (layout.recompute == FULL)
    routed = microbatch_tokens(job, layout) * model.routes / layout.tensor
    sorting = 4 * routed * model.hidden * (forwards + 1)
    activation = _activation_bytes(routed * model.expert_ffn, model.gated).total(forwards)
    around_products = _product_bytes(_expert_products(job, layout), job.precision).total(forwards)
    return (sorting + activation + around_products) / (gpu.bandwidth * gpu.routing_efficiency)


def _dense_products(job: Workload, layout: Layout) -> list[_Product]:
    """The linear layers that every token passes through, as one GPU sees them."""
    model, tokens = job.model, microbatch_tokens(job, layout)
    hidden, gates = model.hidden, 1 + model.gated
    projected = model.attention_weights / (hidden * layout.tensor)
    attended = projected * model.heads / (2 * (model.heads + model.kv_heads))
    ffn = model.dense_ffn / layout.tensor
    return [
        _Product(tokens, hidden, projected - attended),  # queries, keys and values
        _Product(tokens, attended, hidden),
        _Product(tokens, hidden, gates * ffn),
        _Product(tokens, ffn, hidden),
    ]


def _expert_products(job: Workload, layout: Layout) -> list[_Product]:
    model = job.model
    routed = microbatch_tokens(job, layout) * model.active_experts / layout.tensor
    local_experts = np.maximum(model.experts / layout.expert, 1)
    return [
        _Product(routed, model.hidden, (1 + model.gated) * model.expert_ffn, local_experts, model.expert_share),
        _Product(routed, model.expert_ffn, model.hidden, local_experts, model.expert_share),
    ]


def _occupied_flops(products: list[_Product], cores: Count) -> _Passes:
    forward = backward = 0.0
    for rows, inputs, outputs, matrices, share in products:
        one_forward, one_backward = product_flops(rows, inputs, outputs, cores, matrices)
        forward = forward + share * one_forward
        backward = backward + share * one_backward
    return _Passes(forward, backward)


def _product_bytes(products: list[_Product], precision: str) -> _Passes:
    """Quantising each product's operands, writing its results, and adding to its gradient, costed at 32 bits."""
    quantising = QUANTISING_BYTES[precision]
    forward = backward = 0.0
    for rows, inputs, outputs, matrices, share in products:
        accumulating = 8 * matrices * inputs * outputs
        forward = forward + share * rows * (quantising * inputs + 2 * outputs)
        backward = backward + share * (rows * (quantising * outputs + 2 * inputs) + accumulating)
    return _Passes(forward, backward)


def _activation_bytes(elements: Count, gated: bool) -> _Passes:
    gates = 1 + gated
    return _Passes(forward=(2 + 2 * gates) * elements, backward=(2 + 4 * gates) * elements)


def _elementwise_bytes(job: Workload, layout: Layout) -> _Passes:
    """Norms and residuals, the activation, positions, and merging a split sequence."""
    model, tokens = job.model, microbatch_tokens(job, layout)
    stream = tokens * model.hidden / (layout.tensor if job.sequence_parallel else 1)
    activation = _activation_bytes(tokens * model.dense_ffn / layout.tensor, model.gated)
    queries_and_keys = tokens * (model.heads + model.kv_heads) * model.head_size / layout.tensor

    positions = 8 * queries_and_keys
    merging = 6 * layout.context * (layout.context > 1) * queries_and_keys
    return _Passes(
        forward=22 * stream + activation.forward + positions + merging,
        backward=30 * stream + activation.backward + positions + merging,
    )


def _attention_times(job: Workload, layout: Layout, gpu: Gpu) -> _Passes:
    model = job.model
    queries = microbatch_tokens(job, layout) * model.heads / layout.tensor
    if job.fused_attention:  # masked scores are skipped; the backward pass has five products to the forward's two
        keys = model.attended(job.sequence) + ATTENTION_START
        product = 2 * queries * keys * model.head_size / gpu.attention
        return _Passes(2 * product, 5 * product)
    # Every score goes to memory and back, through two products, a softmax and a dropout.
    scores = queries * job.sequence
    product = scores * np.maximum(2 * model.head_size / gpu.matmul_16, 2 / gpu.bandwidth)
    byte_each = scores / gpu.bandwidth
    return _Passes(2 * product + 9 * byte_each, 4 * product + 11 * byte_each)


@formula
def head_time(job: Workload, layout: Layout, gpu: Gpu) -> Seconds:
    """The output layer, which stays in 16 bits, and the loss, which passes over every logit in 32.

    It is FLOPs / the 16-bit rate + (24 x tokens + 8 x width) x the GPU's share of the vocabulary / bandwidth.
    """
    tokens = microbatch_tokens(job, layout)
    words = job.model.vocabulary / layout.tensor
    moved = (24 * tokens + 8 * job.model.hidden) * words
    flops = sum(product_flops(tokens, job.model.hidden, words, gpu.cores))
    return flops / gpu.matmul_16 + moved / gpu.bandwidth


@formula
def optimizer_time(job: Workload, layout: Layout, gpu: Gpu) -> Seconds:
    """Adam's update, once a step: 40 bytes moved for each weight that the GPU updates."""
    dense, experts, shard = weights_held(job.model, layout)
    updated = np.where(layout.sharding > 0, shard, dense + experts)
    return 40 * updated / gpu.bandwidth
