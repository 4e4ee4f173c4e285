# GPT-3 175B, with the padded vocabulary of NVIDIA's runs.
extends: null
values:
  model.layers: {value: 96, origin: published, source: RECOMP}
  model.hidden: {value: 12288, origin: published, source: RECOMP}
  model.ffn: {value: 49152, origin: published, source: RECOMP}
  model.gated: {value: false, origin: published, source: RECOMP}
  model.heads: {value: 96, origin: published, source: RECOMP}
  model.kv_heads: {value: 96, origin: published, source: RECOMP}
  model.vocabulary: {value: 51200, origin: published, source: RECOMP}
  model.head_size: {value: auto, origin: published, source: RECOMP}
  model.attention_weights: {value: auto, origin: published, source: RECOMP}
  model.experts: {value: 0, origin: published, source: RECOMP}
  model.active_experts: {value: 2, origin: assumed, why: unused in a dense model}
  model.shared_experts: {value: 0, origin: published, source: RECOMP}
  model.expert_ffn: {value: auto, origin: assumed, why: unused in a dense model}
  model.dense_layers: {value: 0, origin: assumed, why: unused in a dense model}
  model.expert_nodes: {value: unlimited, origin: assumed, why: most routers choose among all the experts}
  model.tied_embeddings: {value: true, origin: published, source: RECOMP}
  model.window: {value: unlimited, origin: published, source: RECOMP}
  model.other_weights: {value: 0, origin: published, source: RECOMP}
  model.active_embeddings: {value: 2, origin: assumed, why: most makers count both}
