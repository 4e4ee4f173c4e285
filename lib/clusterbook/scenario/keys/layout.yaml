# The job's batch and precision, and how it is split over its GPUs.

job.sequence:
  label: sequence length
  help: Tokens in one sequence.
  unit: count
  min: 1
  max: 100M
  default: {value: 8192, range: [4096, 16384], origin: assumed, why: usual lengths in pre-training}

job.batch:
  label: batch
  help: Sequences in one step. auto is what teams choose for such a model and run, raised to keep the GPUs busy, and at most 0.55 of the critical batch.
  unit: count
  min: 1
  max: 1e12
  words: [auto]
  default: {value: auto, origin: assumed, why: what teams choose}

job.tokens_per_gpu:
  label: batch in tokens per GPU
  help: Tokens in one step for each GPU of the job, when job.batch is auto. That batch is still at least 4M tokens and at most 0.55 of the critical batch. auto is the usual batch, or 2,048 tokens a GPU if that is more.
  unit: count
  min: 1
  max: 100M
  words: [auto]
  default: {value: auto, origin: assumed, why: what teams choose}

job.critical_batch_factor:
  label: critical batch over the published law
  help: The batch at which a run needs twice the tokens, as a multiple of the law that gives 118M tokens for a run of 15T. Set it if you have measured yours.
  unit: number
  above: 0
  max: 1e6
  default: {value: 1, range: [0.31, 3.2], origin: assumed, why: the law was fitted on models of at most 3.3B parameters}

job.microbatch:
  label: microbatch
  help: Sequences that pass through a pipeline together; auto is the fastest, up to 16.
  unit: count
  min: 1
  max: 1M
  words: [auto]
  default: {value: auto, origin: assumed, why: the fastest that fits}

job.precision:
  label: precision
  help: Number format of the layers' matrix products. Attention and the output layer stay in 16 bits.
  unit: choice
  choices: [fp16, bf16, fp8, mxfp8, fp4]
  default: {value: bf16, origin: assumed, why: every platform has it}

job.gradient_bytes:
  label: size of a gradient
  help: Bytes in which each weight's gradient is kept and sent; 4 B for 32 bits and 2 B for 16.
  unit: B
  min: 1 B
  max: 8 B
  default: {value: 4 B, range: [2 B, 4 B], origin: measured, source: L3}

job.tensor:
  label: tensor parallelism
  help: GPUs that share each matrix. auto is the fastest that fits in memory.
  unit: count
  min: 1
  words: [auto]
  default: {value: auto, origin: assumed, why: the fastest that fits}

job.context:
  label: context parallelism
  help: GPUs that share each sequence. auto is the fastest that fits in memory, up to 256.
  unit: count
  min: 1
  words: [auto]
  default: {value: auto, origin: assumed, why: the fastest that fits}

job.pipeline:
  label: pipeline parallelism
  help: Stages, which need not divide the layers. auto is the fastest that fits in memory.
  unit: count
  min: 1
  words: [auto]
  default: {value: auto, origin: assumed, why: the fastest that fits}

job.expert:
  label: expert parallelism
  help: GPUs of a stage over which a layer's experts are spread. auto is the fastest that fits in memory.
  unit: count
  min: 1
  words: [auto]
  default: {value: auto, origin: assumed, why: the fastest that fits}

job.interleave:
  label: interleave
  help: Separate chunks of layers in each pipeline stage. auto is the fastest that fits in memory, up to 16.
  unit: count
  min: 1
  words: [auto]
  default: {value: auto, origin: assumed, why: the fastest that fits}

job.recompute:
  label: recomputation
  help: What the backward pass computes again; selective is attention alone. auto is the fastest that fits in memory.
  unit: choice
  choices: [auto, none, selective, full]
  default: {value: auto, origin: assumed, why: the fastest that fits}

job.sharding:
  label: sharding
  help: State that replicas split among them; full adds weights and gradients. auto is the faster of optimizer and full that fits.
  unit: choice
  choices: [auto, none, optimizer, full]
  default: {value: auto, origin: assumed, why: the fastest that fits}

job.crossing:
  label: axis that crosses buildings
  help: The parallel axis that spans buildings, if the job needs more than one. auto is the faster of data and pipeline.
  unit: choice
  choices: [auto, data, pipeline, context, expert, tensor]
  default: {value: auto, origin: assumed, why: the fastest that fits}

job.sequence_parallel:
  label: sequence parallelism
  help: Whether tensor-parallel GPUs also split norms and residuals.
  unit: flag
  default: {value: true, origin: assumed, why: usual since 2022}

job.fused_attention:
  label: fused attention
  help: Whether attention runs as one kernel that keeps its scores out of memory, as FlashAttention does.
  unit: flag
  default: {value: true, origin: assumed, why: usual since 2023}
