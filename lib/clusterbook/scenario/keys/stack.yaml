# The job's software: how well it uses the hardware, and how far our step time may be off.

job.speed:
  label: kernel speed against a tuned benchmark
  help: Speed of all computation, relative to the vendor's benchmark of the platform. A power cap lowers it.
  unit: fraction
  above: 0
  max: 200%
  default: {value: 80%, range: [68%, 100%], origin: assumed, why: Llama 3 in production reached 68% to 80% of NVIDIA's benchmark}

job.attention_efficiency:
  label: attention efficiency
  help: Speed of fused attention relative to very large 16-bit matrix products.
  unit: fraction
  above: 0
  default: {value: 73.1%, range: [60%, 90%], origin: fitted, source: DGXC, why: 30 published runs}

job.memory_efficiency:
  label: memory efficiency
  help: Share of peak memory bandwidth that kernels achieve, gaps between them included.
  unit: fraction
  above: 0
  default: {value: 64%, range: [50%, 75%], origin: fitted, source: DGXC, why: 30 published runs}

job.block_scale_efficiency:
  label: block-scaling efficiency
  help: Speed of matrix products in mxfp8 and fp4, relative to the same width with one scale for the whole tensor.
  unit: fraction
  above: 0
  default: {value: 95.5%, range: [85%, 100%], origin: fitted, source: BRIDGE, why: 30 published runs}

job.layer_overlap:
  label: overlap within a layer
  help: Share of tensor- and expert-parallel traffic that is hidden behind matrix products.
  unit: fraction
  default: {value: 91.3%, range: [50%, 95%], origin: fitted, source: DGXC, why: 30 published runs}

job.overlap:
  label: overlap of background traffic
  help: Share of data-, pipeline- and context-parallel traffic that is hidden, while there is computation to hide it.
  unit: fraction
  default: {value: 80%, range: [65%, 100%], origin: fitted, source: DGXC, why: the middle of the fits to single stacks}

job.jitter:
  label: straggler cost of each doubling
  help: Share of a pipeline stage's time that is added for each doubling of the job beyond 8 GPUs.
  unit: fraction
  default: {value: 1.26%, range: [0.5%, 1.5%], origin: fitted, source: SC21, why: 30 published runs}

job.schedule:
  label: pipeline schedule
  help: overlapped keeps enough microbatches in flight to hide the sends between stages. Plain 1f1b waits for them, and so pays the delay between sites for every microbatch. dualpipe also hides the experts' traffic behind other microbatches and has a shorter bubble, but holds the weights twice.
  unit: choice
  choices: [overlapped, 1f1b, dualpipe]
  default: {value: overlapped, origin: assumed, why: a job that spans sites would use a schedule made for it}

job.sync_steps:
  label: steps between synchronisations
  help: Steps that each replica takes alone before all average their weights, as in DiLoCo. 1 is ordinary data parallelism.
  unit: count
  min: 1
  max: 100k
  default: {value: 1, origin: assumed, why: every published frontier run synchronises at each step}

job.sync_replicas:
  label: replicas that train apart
  help: Equal parts of the job, each at its own site, if job.sync_steps is over 1. job.batch is that of each. auto is one for each building, and at least 2.
  unit: count
  min: 1
  words: [auto]
  default: {value: auto, origin: assumed, why: the links between buildings are the slowest}

job.sync_peers:
  label: replicas elsewhere
  help: Further replicas that the job synchronises with, if job.sync_steps is over 1. Their GPUs and tokens are not counted.
  unit: count
  default: {value: 0, origin: assumed, why: the scenario holds the whole job}

job.sync_bits:
  label: bits of a synchronised weight
  help: Bits in which each weight's update is sent between replicas, if job.sync_steps is over 1.
  unit: number
  above: 0
  max: 64
  default: {value: 16, origin: assumed, why: no compression}

job.sync_overlap:
  label: overlapped synchronisation
  help: Whether replicas send a few layers at a time while they go on training, as in Streaming DiLoCo.
  unit: flag
  default: {value: false, origin: assumed, why: plain DiLoCo stops to synchronise}

job.sync_loss:
  label: cost in quality of training apart
  help: The final loss grows as the replicas to this power, if job.sync_steps is over 1. It lowers token_worth.
  unit: number
  max: 0.1
  default: {value: 0.0116, range: [0, 0.049], origin: assumed, source: DILOCOLAWS, why: "fitted on up to 8 replicas of small models; from no loss, as two replicas of the largest had, to replicas whose batches add up and teach no more than one"}

job.narrow_efficiency:
  label: narrow-format efficiency
  help: Share of its peak that a product in 8 or 4 bits sustains, relative to one in 16.
  unit: fraction
  above: 0
  max: 150%
  default: {value: 100%, origin: fitted, source: BRIDGE, why: fits to NVIDIA's stacks give 95% to 105%}

job.traffic_efficiency:
  label: traffic efficiency
  help: Bandwidth of the job's transfers inside a building, relative to a benchmark that has the GPU to itself.
  unit: fraction
  above: 0
  max: 150%
  default: {value: 80%, range: [60%, 100%], origin: fitted, source: BRIDGE, why: the middle of the fits to single stacks}

job.host_time:
  label: host's time for a layer
  help: Time that the host takes to launch one dense layer's kernels, forward and backward. A GPU with less work than this waits.
  unit: s
  default: {value: 2 ms, range: [0.5 ms, 3 ms], origin: fitted, source: BRIDGE, why: the middle of the fits to single stacks}

job.step_overhead:
  label: fixed time in a step
  help: Time that every step spends outside its layers, on fetching a batch, checking gradients and logging.
  unit: s
  default: {value: 80 ms, range: [15 ms, 200 ms], origin: fitted, source: DGXC, why: the middle of the fits to single stacks}

job.expert_efficiency:
  label: efficiency of experts' products
  help: Speed of the grouped products of routed experts, relative to one product of the same size.
  unit: fraction
  above: 0
  max: 150%
  default: {value: 90%, range: [75%, 95%], origin: fitted, source: BRIDGE, why: the middle of the fits to single releases}

job.expert_time:
  label: time for each expert
  help: Time that each expert on a GPU adds to a layer, forward and backward, in launches and part-filled tiles.
  unit: s
  default: {value: 30 us, range: [20 us, 60 us], origin: assumed, why: a few launches; no published run fixes it}

job.routing_efficiency:
  label: routing efficiency
  help: Speed of the kernels that sort, quantise and activate routed tokens, relative to the other kernels bound by memory.
  unit: fraction
  above: 0
  max: 300%
  default: {value: 60%, range: [35%, 100%], origin: fitted, source: BRIDGE, why: fits give a third to a half before these kernels were fused and 100% after}

job.expert_host_time:
  label: host's time for a layer's experts
  help: What a layer with experts adds to job.host_time, since the host also routes and waits for the count of tokens.
  unit: s
  default: {value: 6 ms, range: [3 ms, 8 ms], origin: fitted, source: BRIDGE, why: runs of Qwen3 with one sequence in a microbatch}

job.expert_imbalance:
  label: imbalance of experts
  help: Standard deviation of the tokens that an expert receives, over their mean. All GPUs wait for the busiest.
  unit: fraction
  max: 300%
  default: {value: 10%, range: [0%, 30%], origin: assumed, why: from a forced balance to a router that a small loss keeps in check}

job.dispatch_efficiency:
  label: dispatch efficiency
  help: Speed of sending tokens to their experts and back, relative to the job's other traffic.
  unit: fraction
  above: 0
  max: 200%
  default: {value: 100%, range: [70%, 130%], origin: fitted, source: BRIDGE, why: the middle of the fits to single releases}

job.dispatch_merging:
  label: merging of dispatched tokens
  help: Share of a token's copies for experts in one domain that cross the network as one. 0% is a plain all-to-all.
  unit: fraction
  default: {value: 80%, range: [0%, 100%], origin: assumed, source: DS, why: from a plain all-to-all to DeepSeek's dispatcher}

job.activation_share:
  label: share of activations kept
  help: Share of a layer's activations that are stored, by software that narrows some and redoes cheap kernels for others.
  unit: fraction
  above: 0
  default: {value: 100%, origin: assumed, why: stock trainers keep them all unless job.recompute says otherwise}

job.memory_reserve:
  label: memory outside the allocator
  help: Memory of a GPU that the driver, the kernels' code and the collective library take.
  unit: B
  default: {value: 2 GB, range: [1.5 GB, 5 GB], origin: assumed, why: about 1 GB for the runtime and half as much for each communicator}

job.memory_waste:
  label: allocator's waste
  help: Memory that the allocator holds but cannot use, as a share of what is in use.
  unit: fraction
  default: {value: 10%, range: [3%, 20%], origin: assumed, why: from expandable segments to a cache that many sizes have fragmented}

job.logged_on:
  label: job that was logged
  help: Values that the logged job had, so that job.logged_speed stays with it when its file is edited. `clusterbook fit run` writes them.
  unit: text
  many: true
  example: job.gpus = 4096
  default: {value: [], origin: assumed, why: the job of the file that states the speed}

job.step_error:
  label: error of the step time
  help: How far the step's 90% interval reaches above it, for a job like the checked runs. It reaches as far below, up to 30%. `clusterbook fit steps` narrows it.
  unit: fraction
  max: 1000%
  default: {value: 50%, origin: measured, source: FOUNDRY, why: the 95th percentile over seven stacks that count equally is 46%}

job.step_quantile:
  label: draw of the step model's error
  help: Where the real step lies in the model's error. 50% is the prediction, 5% is step_low and 95% is step_high. Its range carries that error into every uncertainty.
  unit: fraction
  above: 0
  below: 100%
  default: {value: 50%, range: [0.1%, 99.9%], origin: assumed, why: every quantile is as likely as any other}

job.checked_gpus:
  label: job sizes checked
  help: Fewest and most GPUs among the runs behind job.step_error. The interval widens outside them; [] sets no bounds.
  unit: count
  min: 1
  many: true
  default: {value: [8, 16384], origin: assumed, why: those of the published runs}

job.checked_parameters:
  label: model sizes checked
  help: Fewest and most parameters among the runs behind job.step_error.
  unit: count
  min: 1
  many: true
  default: {value: [120M, 1.01T], origin: assumed, why: those of the published runs}

job.checked_sequence:
  label: sequence lengths checked
  help: Shortest and longest sequence among the runs behind job.step_error.
  unit: count
  min: 1
  many: true
  default: {value: [512, 262144], origin: assumed, why: those of the published runs}

job.checked_platforms:
  label: platforms checked
  help: Platforms whose GPUs the runs behind job.step_error used. The interval is wider on any other.
  unit: text
  many: true
  default: {value: [a100, h100, b200, b300, gb200, gb300, catalina, clemente], origin: assumed, why: those of the published runs}

job.checked_features:
  label: features checked
  help: What the runs behind job.step_error used. The interval widens for each other feature of the job; distance is spanning buildings.
  unit: choice
  choices: [16 bits, narrow formats, experts, tensor parallelism, context parallelism, pipelines, full sharding, distance]
  many: true
  default: {value: [16 bits, narrow formats, experts, tensor parallelism, context parallelism, pipelines, full sharding], origin: assumed, why: those of the published runs}
