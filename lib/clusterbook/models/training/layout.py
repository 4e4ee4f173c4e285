"""How a job is divided among its GPUs, and the tokens and weights that fall to each."""

from typing import NamedTuple

import numpy as np

from clusterbook.models.quantities import Bytes, Count, Fraction, Number
from clusterbook.models.training.transformer import Transformer
from clusterbook.record import formula

RECOMPUTE = ("none", "selective", "full")
SHARDING = ("none", "optimizer", "full")
CROSSING = ("data", "pipeline", "context", "expert", "tensor")
SELECTIVE, FULL = 1, 2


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
