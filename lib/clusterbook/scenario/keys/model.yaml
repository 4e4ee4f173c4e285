# The shape of the model that is trained.

model.name:
  label: model
  help: The model, by its name in the catalogue or the path of its Hugging Face config.json. Any other model key overrides a figure from there.
  unit: text
  catalog: models
  needs: [model.layers, model.hidden]
  default: {value: llama3-70b, origin: assumed, why: a well-known model that suits small and large clusters}

model.family:
  label: family of the model
  help: The known model_type, such as llama, as which a config.json of an unknown one is read. State it in the same file as model.name; auto takes the model_type in the config.
  unit: text
  default: {value: auto, origin: assumed, why: a config names its own family}

model.layers:
  label: number of layers
  help: Transformer layers.
  unit: count
  min: 1
  max: 1000
  default: {value: 80, origin: published, source: L3}

model.hidden:
  label: model width
  help: Width of the residual stream.
  unit: count
  min: 1
  max: 1M
  default: {value: 8192, origin: published, source: L3}

model.ffn:
  label: feed-forward width
  help: Inner width of a dense layer's feed-forward network.
  unit: count
  min: 1
  max: 10M
  default: {value: 28672, origin: published, source: L3}

model.gated:
  label: gated feed-forward
  help: Whether feed-forward networks have three matrices, as with SwiGLU, instead of two.
  unit: flag
  default: {value: true, origin: published, source: L3}

model.heads:
  label: number of attention heads
  help: Query heads in a layer.
  unit: count
  min: 1
  max: 1024
  default: {value: 64, origin: published, source: L3}

model.kv_heads:
  label: number of key-value heads
  help: Key and value heads in a layer; the same as model.heads unless queries are grouped.
  unit: count
  min: 1
  default: {value: 8, origin: published, source: L3}

model.head_size:
  label: head size
  help: Width of one head, as the mean for keys and values if they differ; auto is model.hidden over model.heads.
  unit: count
  min: 1
  max: 1M
  words: [auto]
  default: {value: auto, origin: published, source: L3}

model.attention_weights:
  label: attention weights of a layer
  help: Weights in one layer's attention. State it for latent attention; auto counts the four usual projections.
  unit: count
  min: 1
  words: [auto]
  default: {value: auto, origin: published, source: L3}

model.vocabulary:
  label: vocabulary
  help: Tokens in the vocabulary, with any padding.
  unit: count
  min: 1
  max: 100M
  default: {value: 128256, origin: published, source: L3}

model.experts:
  label: number of experts
  help: Routed experts in a layer; 0 for a dense model, which then ignores the other expert keys.
  unit: count
  max: 4096
  default: {value: 0, origin: published, source: L3}

model.active_experts:
  label: experts for each token
  help: Routed experts that each token visits in a layer.
  unit: count
  min: 1
  default: {value: 2, origin: assumed, why: unused in a dense model}

model.shared_experts:
  label: number of shared experts
  help: Experts that every token visits, beside the routed ones.
  unit: count
  max: 4096
  default: {value: 0, origin: published, source: L3}

model.expert_ffn:
  label: expert width
  help: Inner width of one expert; auto is model.ffn.
  unit: count
  min: 1
  max: 10M
  words: [auto]
  default: {value: auto, origin: assumed, why: unused in a dense model}

model.expert_nodes:
  label: most nodes that a token is routed to
  help: Most NVLink domains over which the router spreads one token's experts. A limit saves traffic between them.
  unit: count
  min: 1
  words: [unlimited]
  default: {value: unlimited, origin: assumed, why: most routers choose among all the experts}

model.dense_layers:
  label: number of dense layers
  help: Layers of a mixture of experts that have a dense feed-forward network instead.
  unit: count
  default: {value: 0, origin: assumed, why: unused in a dense model}

model.tied_embeddings:
  label: tied embeddings
  help: Whether the output layer uses the weights of the input embedding.
  unit: flag
  default: {value: false, origin: published, source: L3}

model.window:
  label: attention window
  help: Earlier tokens that a token attends to in a layer with sliding or chunked attention.
  unit: count
  min: 1
  words: [unlimited]
  default: {value: unlimited, origin: published, source: L3}

model.chunked:
  label: chunked attention
  help: Whether the window is a fixed chunk, as in Llama 4, and does not slide.
  unit: flag
  default: {value: false, origin: assumed, why: unused without a window}

model.window_share:
  label: share of layers with a window
  help: Share of the layers whose attention is limited to model.window; the rest attend to the whole sequence.
  unit: fraction
  default: {value: 100%, origin: assumed, why: unused without a window}

model.other_weights:
  label: weights outside the language model's layers
  help: Weights of a vision encoder or of learnt positions. They count in the total and take memory, but no time.
  unit: count
  default: {value: 0, origin: published, source: L3}

model.active_embeddings:
  label: embedding tables counted as active
  help: How many of the input and output embeddings count in active_parameters. Makers differ, and no time depends on it.
  unit: count
  max: 2
  default: {value: 2, origin: assumed, why: most makers count both}
