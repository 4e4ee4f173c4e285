"""How a job is divided among its GPUs, and what each must then hold in memory."""

from typing import NamedTuple

import numpy as np

from clusterbook.models.quantities import Bytes, Count, Fraction, Number
from clusterbook.models.training.transformer import Transformer
from clusterbook.record import formula

RECOMPUTE = ("none", "selective", "full")
SHARDING = ("none", "optimizer", "full")
CROSSING = ("data", "pipeline", "context", "expert", "tensor")
SELECTIVE, FULL = 1, 2
OPTIMIZER_BYTES = 12  # a 32-bit weight and Adam's two moments


class Workload(NamedTuple):
    model: Transformer
    sequence: Count
    precision: str
    sequence_parallel: bool
    fused_attention: bool
    gradient_bytes: Bytes
    schedule: str = "overlapped"
    activation_share: Fraction = 1.0  # of a layer's usual activations, that the software keeps


class Layout(NamedTuple):
    tensor: Count
    context: Count
    pipeline: Count
    expert: Count  # experts are spread over the GPUs of a stage, so this axis takes no GPUs of its own
    data: Count
    interleave: Count
    microbatch: Count
    batch: Count
    recompute: Number  # these three are positions in the lists above, so that they can be arrays
    sharding: Number
    crossing: Number

    @property
    def stage_gpus(self) -> Count:
        return self.tensor * self.context * self.data

    @property
    def gpus(self) -> Count:
        return self.stage_gpus * self.pipeline

    @property
    def microbatches(self) -> Count:
        return np.ceil(self.batch / (self.data * self.microbatch))

    @property
    def passes(self) -> Count:
        """Times that a microbatch goes through a layer: forward, backward, and forward again if it is recomputed."""
        return 2 + (self.recompute == FULL)

    @property
    def regathers(self) -> Number:
        """Whether each layer's weights are gathered for every microbatch, and let go again.

        That is full sharding with no pipeline. A pipeline's stage gathers once a step (Llama 3 report, section 3.3.2).
        """
        return (self.sharding == FULL) & (self.pipeline == 1)


@formula
def microbatch_tokens(job: Workload, layout: Layout) -> Count:
    """Tokens of one microbatch that one GPU sees: sequences x their length / context parallelism."""
    return layout.microbatch * job.sequence / layout.context


@formula
def weights_held(model: Transformer, layout: Layout) -> tuple[Count, Count, Count]:
    """Dense and expert weights that one GPU of the fullest stage works with, and its share if they are sharded.

    They are dense / tensor, experts / expert, and their sum / the stage's GPUs, over ceil(layers / pipeline) layers.
    """
    layers = np.ceil(model.layers / layout.pipeline)
    tables = 1 if model.tied_embeddings else 1 + (layout.pipeline == 1)
    embeddings = tables * model.embedding_weights + model.other_weights
    if_uneven = (layers * layout.pipeline > model.layers) * model.dense_weights  # an end stage has a layer fewer
    embeddings = np.maximum(embeddings - if_uneven, 0)
    dense = layers * model.dense_weights + embeddings
    expert_layers = np.ceil(layers * model.expert_share - 1e-9)  # whole ones
    experts = expert_layers * model.experts * (2 + model.gated) * model.hidden * model.expert_ffn
    return dense / layout.tensor, experts / layout.expert, (dense + experts) / layout.stage_gpus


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
