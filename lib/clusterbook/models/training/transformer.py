"""The shape of a dense or mixture-of-experts transformer, and what follows from it alone."""

from typing import NamedTuple

import numpy as np

from clusterbook.models.quantities import Count, Flops, Fraction
from clusterbook.record import formula


class Transformer(NamedTuple):
    layers: Count
    hidden: Count
    ffn: Count
    gated: bool
    heads: Count
    kv_heads: Count
    head_size: Count
    attention_weights: Count  # of one layer
    vocabulary: Count
    experts: Count  # routed experts in a layer; 0 in a dense model
    active_experts: Count
    shared_experts: Count
    expert_ffn: Count
    expert_share: Fraction  # of the layers; every figure for "a layer" is the mean over both kinds
    tied_embeddings: bool = False
    window: Count = np.inf  # earlier tokens that a token attends to, in `window_share` of the layers
    window_share: Fraction = 1.0
    other_weights: Count = 0  # such as a vision encoder's: they take memory, but no time
    expert_nodes: Count = np.inf  # most domains that the router lets one token go to
    chunked: bool = False  # the window stays in place for all its tokens, and does not slide

    @property
    def dense_ffn(self) -> Count:
        """Feed-forward width that every token passes through."""
        return (1 - self.expert_share) * self.ffn + self.expert_share * self.shared_experts * self.expert_ffn

    @property
    def routes(self) -> Count:
        """Routed experts that a token visits in a layer."""
        return self.expert_share * self.active_experts

    @property
    def dense_weights(self) -> Count:
        """Weights of a layer outside its routed experts."""
        router = self.expert_share * self.experts
        return self.attention_weights + self.hidden * ((2 + self.gated) * self.dense_ffn + router)

    @property
    def embedding_weights(self) -> Count:
        """Weights of one embedding table: vocabulary x width."""
        return self.vocabulary * self.hidden

    def expert_weights(self, experts: Count) -> Count:
        """Weights of so many routed experts in a layer: two or three matrices each."""
        return self.expert_share * experts * (2 + self.gated) * self.hidden * self.expert_ffn

    def layer_weights(self, experts: Count) -> Count:
        """Weights of all the layers, with so many routed experts in each."""
        return self.layers * (self.dense_weights + self.expert_weights(experts))

    def parameters(self, experts: Count, embeddings: Count = 2) -> Count:
        """The same with so many of the input and output embeddings, which are one table if they are tied."""
        tables = np.minimum(embeddings, 2 - self.tied_embeddings)
        return self.layer_weights(experts) + tables * self.embedding_weights

    @property
    def total_parameters(self) -> Count:
        return self.parameters(self.experts) + self.other_weights

    def attended(self, sequence: Count) -> Count:
        """Earlier tokens that the mean token attends to: s / 2, w - w^2 / 2s in a window of w, or w / 2 in a chunk."""
        window = np.minimum(self.window, sequence)
        in_window = window / 2 if self.chunked else window - window**2 / (2 * sequence)
        return self.window_share * in_window + (1 - self.window_share) * sequence / 2

    def flops_per_token(self, sequence: Count) -> Flops:
        """Forward and backward, with nothing recomputed: 6 for each weight multiplied, and causal attention."""
        multiplied = self.layer_weights(self.active_experts) + self.embedding_weights
        return 6 * multiplied + 12 * self.layers * self.attended(sequence) * self.heads * self.head_size


@formula
def grouped_attention_weights(hidden: Count, heads: Count, kv_heads: Count, head_size: Count) -> Count:
    """Weights of a layer's queries, keys, values and output: 2 x width x head size x (heads + key-value heads).

    It holds for multi-head and grouped-query attention (Ainslie et al. 2023), and not for latent attention.
    """
    return 2 * hidden * head_size * (heads + kv_heads)
