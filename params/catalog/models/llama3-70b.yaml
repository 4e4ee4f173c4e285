# Llama 3 70B.
extends: null
values:
  model.layers: {value: 80, origin: published, source: L3}
  model.hidden: {value: 8192, origin: published, source: L3}
  model.ffn: {value: 28672, origin: published, source: L3}
  model.gated: {value: true, origin: published, source: L3}
  model.heads: {value: 64, origin: published, source: L3}
  model.kv_heads: {value: 8, origin: published, source: L3}
  model.vocabulary: {value: 128256, origin: published, source: L3}
  model.head_size: {value: auto, origin: published, source: L3}
  model.attention_weights: {value: auto, origin: published, source: L3}
  model.experts: {value: 0, origin: published, source: L3}
  model.active_experts: {value: 2, origin: assumed, why: unused in a dense model}
  model.shared_experts: {value: 0, origin: published, source: L3}
  model.expert_ffn: {value: auto, origin: assumed, why: unused in a dense model}
  model.dense_layers: {value: 0, origin: assumed, why: unused in a dense model}
  model.expert_nodes: {value: unlimited, origin: assumed, why: most routers choose among all the experts}
  model.tied_embeddings: {value: false, origin: published, source: L3}
  model.window: {value: unlimited, origin: published, source: L3}
  model.other_weights: {value: 0, origin: published, source: L3}
  model.active_embeddings: {value: 2, origin: assumed, why: most makers count both}
