# DeepSeek-V3's pre-training on 2,048 H800 GPUs, with its published layout. It took 2,664 K GPU-hours.
# Nothing here is fitted to that figure: the software, the faults and the stops are those of any team.
extends: h100-cluster
values:
  hardware.platform: {value: h800, origin: published, source: DS}
  model.name: {value: deepseek-v3, origin: published, source: DS}
  job.gpus: {value: 2048, origin: published, source: DS}
  job.tokens: {value: 14.8T, origin: published, source: DS}
  job.sequence: {value: 4096, origin: published, source: DS}
  job.batch: {value: 15360, origin: published, source: DS}
  job.precision: {value: fp8, origin: published, source: DS}
  job.gradient_bytes: {value: 4 B, origin: published, source: DS}

  job.tensor: {value: 1, origin: published, source: DS}
  job.context: {value: 1, origin: published, source: DS}
  job.pipeline: {value: 16, origin: published, source: DS}
  job.expert: {value: 64, origin: published, source: DS}
  job.interleave: {value: 1, origin: published, source: DS}
  job.sharding: {value: optimizer, origin: published, source: DS}
  job.schedule: {value: dualpipe, origin: published, source: DS}
  job.recompute: {value: none, origin: published, source: DS, why: only cheap kernels are redone}
  job.activation_share: {value: 40%, range: [35%, 50%], origin: assumed, source: DS, why: "what is left when norms, latent projections and SwiGLU are redone, and the experts' inputs are kept in 8 bits"}
  job.dispatch_efficiency: {value: 133%, origin: published, source: DS, why: tokens go out in 8 bits and come back in 16}
  job.dispatch_merging: {value: 100%, origin: published, source: DS, why: a token crosses the network once for each node}
  recovery.divergence_interval: {value: never, origin: published, source: DS, why: it reports no rollbacks}
