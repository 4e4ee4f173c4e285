# An assumed mixture of experts of about 2T parameters. It stands in for Muse, whose shape is unpublished.
extends: null
values:
  model.layers: {value: 96, range: [61, 126], origin: assumed, why: between DeepSeek-V3 and Llama 3 405B}
  model.hidden: {value: 12288, range: [7168, 16384], origin: assumed, why: between DeepSeek-V3 and Llama 3 405B}
  model.ffn: {value: 40960, range: [18432, 53248], origin: assumed, why: between DeepSeek-V3 and Llama 3 405B}
  model.gated: {value: true, origin: assumed, why: as in both of those}
  model.heads: {value: 96, origin: assumed, why: heads of 128 at this width}
  model.kv_heads: {value: 8, range: [4, 16], origin: assumed, why: as in Llama 3}
  model.head_size: {value: auto, origin: assumed, why: the width is split among the heads}
  model.attention_weights: {value: auto, origin: assumed, why: grouped queries as in Llama 3}
  model.vocabulary: {value: 200000, range: [128000, 256000], origin: assumed, why: vocabularies have been growing}
  model.experts: {value: 64, origin: assumed, why: one for each active GPU of a domain}
  model.active_experts: {value: 4, range: [2, 8], origin: assumed, why: from two large experts to eight small ones}
  model.shared_experts: {value: 1, range: [0, 2], origin: assumed, why: none or one is usual}
  model.expert_ffn: {value: 8192, range: [4096, 16384], origin: assumed, why: about 1T to 4T parameters in all}
  model.dense_layers: {value: 0, range: [0, 3], origin: assumed, why: DeepSeek-V3 has three}
  model.expert_nodes: {value: unlimited, origin: assumed, why: most routers choose among all the experts}
  model.tied_embeddings: {value: false, origin: assumed, why: as in most recent models}
  model.window: {value: unlimited, origin: assumed, why: as in most recent models}
  model.other_weights: {value: 0, origin: assumed, why: as in most recent models}
  model.active_embeddings: {value: 2, origin: assumed, why: most makers count both}
