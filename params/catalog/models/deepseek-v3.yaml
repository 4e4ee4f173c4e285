# DeepSeek-V3: 671B parameters, 37B of them active, with latent attention.
extends: null
values:
  model.layers: {value: 61, origin: published, source: DS}
  model.hidden: {value: 7168, origin: published, source: DS}
  model.ffn: {value: 18432, origin: published, source: DS}
  model.gated: {value: true, origin: published, source: DS}
  model.heads: {value: 128, origin: published, source: DS}
  model.kv_heads: {value: 128, origin: published, source: DS}
  model.head_size: {value: 160, origin: published, source: DS, why: keys of 192 and values of 128}
  model.attention_weights: {value: 187105280, origin: published, source: DS, why: latent ranks of 1536 for queries and 512 for keys and values}
  model.vocabulary: {value: 129280, origin: published, source: DS}
  model.experts: {value: 256, origin: published, source: DS}
  model.active_experts: {value: 8, origin: published, source: DS}
  model.shared_experts: {value: 1, origin: published, source: DS}
  model.expert_ffn: {value: 2048, origin: published, source: DS}
  model.dense_layers: {value: 3, origin: published, source: DS}
  model.expert_nodes: {value: 4, origin: published, source: DS, why: 4 of its 8 groups of experts}
  model.tied_embeddings: {value: false, origin: published, source: DS}
  model.window: {value: unlimited, origin: published, source: DS}
  model.other_weights: {value: 0, origin: published, source: DS}
  model.active_embeddings: {value: 2, origin: assumed, why: most makers count both}
