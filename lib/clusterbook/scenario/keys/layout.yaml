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
  help: Sequences in one step. auto follows job.tokens_per_gpu, or 4M tokens if that is more, rounded so that it divides well.
  unit: count
  min: 1
  max: 1e12
  words: [auto]
  default: {value: auto, origin: assumed, why: grows with the job}

job.tokens_per_gpu:
  label: batch in tokens per GPU
  help: Tokens in one step for each GPU of the job, when job.batch is auto.
  unit: count
  min: 1
  max: 100M
  default: {value: 4096, range: [1024, 16384], origin: assumed, why: Llama 3 had 1024 to 2048 and NVIDIA's DeepSeek-V3 benchmark far more}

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
