# The ledger: what was claimed, by whom, and the result that it is judged on. Verdicts are computed, never typed.

- id: spare-overhead
  report: spares
  headline: true
  by: meta
  source: PROM
  text: About 13% of the GPUs installed for a job are spares.
  question: spares
  result: overhead_of_provisioned
  comparator: about
  reported: 13%
  tolerance: 0.5%
  premises: [job.gpus, site.jobs, job.mix, spares.slice, spares.reserve, hardware.domain_gpus]
  settled_by: The number of GPUs that Meta installed for one such job, beside the number that it ran on.
- id: spare-racks
  report: spares
  by: meta
  source: PROM
  text: 32,768 active GPUs at 64 a domain, with about 2% spare domains, take 523 domains and so 37,656 GPUs.
  question: spares
  result: domains
  comparator: about
  reported: 523
  suffix: domains
  tolerance: 0
  premises: [job.gpus, site.jobs, job.mix, spares.slice, spares.reserve, hardware.domain_gpus]
- id: spare-overhead-of-active
  report: spares
  by: coverage
  source: COVERAGE
  text: The spares add 13% on top of the active GPUs.
  question: spares
  result: overhead_of_active
  comparator: about
  reported: 13%
  tolerance: 0.5%
  premises: [job.gpus, site.jobs, job.mix, spares.slice, spares.reserve, hardware.domain_gpus]
  note: Meta's share is of the GPUs installed, not of the GPUs in the job.
- id: spare-reserve
  report: spares
  by: meta
  source: PROM
  text: Eight spare GPUs a domain and 2% spare domains keep the job supplied.
  question: spares
  result: availability
  comparator: at least
  reported: 99%
  suffix: of the time
  ours: waiting for hardware should cost little beside the other losses
  premises: [job.gpus, site.jobs, job.mix, spares.slice, spares.reserve, hardware.domain_gpus, failures.mtbi]
  switch: {spares.slice: auto, spares.reserve: 0%}
- id: blast-radius
  report: spares
  by: meta
  source: PROM
  text: A domain fault takes nine times the GPUs that it did on H100.
  question: spares
  result: blast_radius
  comparator: about
  reported: 9
  suffix: times the GPUs
  tolerance: 0.5
  premises: [hardware.domain_gpus]

- id: interruption-remedies
  report: interruptions
  headline: true
  by: meta
  source: PROM
  text: Interruptions fell 99% in a year, from nearly 1,000 per 8,000 GPUs a day to under 10, through burn-in, retirement, fixes and masking.
  question: interruptions
  result: explained_cut
  comparator: at least
  reported: 99%
  premises: [failures.mtbi, failures.baseline_mtbi]
  switch:
    failures.burn_in: 0 s
    failures.weak_flagged: 0%
    failures.retire_after: never
    failures.fixes: 0
    failures.memory_masked: 0%
    failures.link_masked: 0%
  reproduced_with: {failures.fixes: 34}
  settled_by: Meta's interruption rate after each remedy reached the fleet, counted in the same way throughout.
  break_even: failures.fixes
  note: Meta names these remedies and reports the fall. That they are its whole cause is our reading, and their sizes are our assumptions.
- id: interruption-cut
  report: interruptions
  by: meta
  source: PROM
  text: Interruptions fell 99% in a year, from nearly 1,000 per 8,000 GPUs a day in mid-2025.
  question: interruptions
  result: cut
  comparator: at least
  reported: 99%
  premises: [failures.mtbi, failures.baseline_mtbi]
  note: The early events may have been counted differently from the later ones.
- id: interruption-firmware
  report: interruptions
  by: meta
  source: PROM
  text: New firmware raised the GPU-hours between interruptions from 47,000 to 54,000.
  reported: 54,000 GPU-hours
  needs: the interruption counts and GPU-hours before and after the firmware change
- id: interruption-target
  report: interruptions
  by: meta
  source: PROM
  text: The target of 2 interruptions per 8,000 GPUs a day is about 100,000 GPU-hours between them.
  question: interruptions
  result: target_mtbi
  comparator: about
  reported: 100,000 GPU-hours
  tolerance: 5,000 GPU-hours
  premises: [failures.target_per_8k_gpu_day]

- id: ingestion-longest
  report: ingestion
  by: meta
  source: BF
  text: The longest wait for data before a job starts, once 89 hours, can be as short as 3.
  question: ingestion
  result: after
  comparator: at most
  reported: 3 h
  premises: [storage.ingest_before, storage.dataset]
  switch: {storage.ingest_staged: 100%}
  break_even: storage.ingest_staged
  note: A shorter wait meets this claim. Whether the wait is about 3 hours is judged apart. Neither says anything of stalls once the job runs.
- id: ingestion-longest-value
  report: ingestion
  headline: true
  by: meta
  source: BF
  text: The longest wait for data before a job starts fell from 89 hours to about 3.
  question: ingestion
  result: after
  comparator: about
  reported: 3 h
  tolerance: 27 min
  note: We read "about" as within 15%.
  premises: [storage.ingest_before, storage.dataset]
  switch: {storage.ingest_staged: 100%}
  break_even: storage.ingest_staged
  reproduced_with: {storage.ingest_staged: 4%, storage.ingest_setup: 5 min}
  settled_by: A log of what crossed the link between regions during one long wait.
- id: ingestion-mean
  report: ingestion
  by: meta
  source: BF
  text: The average wait, once 150 minutes, can be as short as 10.
  question: ingestion
  result: after
  comparator: at most
  reported: 10 min
  premises: [storage.dataset]
  given: {storage.ingest_before: 150 min}
  switch: {storage.ingest_staged: 100%}
  break_even: storage.ingest_staged
- id: ingestion-mean-value
  report: ingestion
  by: meta
  source: BF
  text: The average wait fell from 150 minutes to 10.
  question: ingestion
  result: after
  comparator: about
  reported: 10 min
  tolerance: 90 s
  note: We allow 15% either way.
  premises: [storage.dataset]
  given: {storage.ingest_before: 150 min}
  switch: {storage.ingest_staged: 100%}
  break_even: storage.ingest_staged
  reproduced_with: {storage.ingest_staged: 4%, storage.ingest_setup: 5 min}
  settled_by: A log of what crossed the link between regions during one long wait.
- id: prefetch-lead
  report: ingestion
  by: meta
  source: STOR
  text: Fetching a few minutes ahead hides the disks from the job.
  question: ingestion
  result: time_stalled
  comparator: at most
  reported: 1%
  ours: a stall that is hidden should cost next to nothing
  premises: [storage.ingest_before, storage.dataset]
  switch: {storage.lead_window: 0 s, storage.deep_prefetch: 0 s}
  break_even: job.bytes_per_token

- id: gb300-gain
  report: hardware
  by: meta
  source: PROM
  text: GB300 trains 5-10% faster than GB200.
  question: speedup
  result: gain
  comparator: between
  reported: [5%, 10%]
  premises: [job.gpus]
  given: {hardware.platform: clemente, hardware.baseline: catalina}
  note: >-
    Our figure is not a measurement of Meta's job. It comes from NVIDIA's benchmark of another workload, Llama 3 405B,
    to which we fitted each GPU's matrix efficiency, the share of its peak that it sustains. At equal efficiency only
    GB300's larger memory would count, and the job that we assume for Prometheus would gain far
    less. Meta gives both ends, so a larger gain misses too. Its claim that attention runs about twice as fast is not
    checked.

- id: scale-out-800
  report: hardware
  by: meta
  source: PROM
  text: 800 Gb/s for each GPU, up from 400, keeps the network from limiting an NVL72 system.
  question: speedup
  result: network_cost
  comparator: at most
  reported: 5%
  suffix: of a step lost to the network
  ours: a network is not the limit if unlimited bandwidth would shorten the step by no more than a twentieth
  premises: [hardware.platform, hardware.network_bandwidth, job.gpus]
  given: {hardware.baseline: catalina}
  note: This tests that 800 Gb/s is enough for the job that we assume, not that 400 would be too little.

- id: rubin-efficiency
  report: hardware
  by: meta
  source: PROM
  text: Rubin will do 10-20% more work per watt than GB300.
  question: generations
  result: per_watt_gain
  comparator: between
  reported: [10%, 20%]
  premises: []
  given: {hardware.platform: san-miguel, hardware.baseline: clemente}
  break_even: hardware.domain_power
  note: >-
    Judged on data-sheet peaks, with the same mix of number formats on both; Meta may mean speed on its own jobs. It
    gives both ends, so a larger gain misses too.

- id: compute-growth
  report: hardware
  by: meta
  source: STOR
  text: GPU compute grows about threefold every two years.
  question: generations
  result: compute_growth
  comparator: about
  reported: 3
  suffix: times in two years
  tolerance: 0.5
  premises: []
  given: {hardware.platform: san-miguel, hardware.baseline: a100}
  break_even: hardware.narrow_share
  note: >-
    Judged from A100 to Rubin. Meta names no number format, and an operation on 4 bits (FP4) is worth less than one on
    16 (BF16).

- id: blog-growth
  report: hardware
  by: blog
  source: BLOG
  text: GPU compute grows 300% a year.
  question: generations
  result: yearly_growth
  comparator: about
  reported: 300%
  suffix: a year
  tolerance: 50%
  premises: []
  given:
    hardware.platform: h100
    hardware.baseline: h100
    hardware.year: 2024
    hardware.flops_bf16: 2967 TFLOP/s
    hardware.narrow_share: 0%
  note: The same post says threefold in two years. The computed figure is that growth as a yearly rate.

- id: building-size
  report: fabric
  by: meta
  source: PROM
  text: One building's fabric joins 20,736 GPUs.
  question: fabric
  result: tiers
  comparator: at most
  reported: 3
  suffix: tiers of switches
  ours: three tiers of switches is the deepest Clos fabric in common use
  premises: [site.building_gpus, fabric.switch_bandwidth, fabric.port_speed]

- id: bag-bandwidth
  report: fabric
  by: meta
  source: BAG
  text: The backbone carries petabits a second between regions.
  question: fabric
  result: hub_bandwidth
  comparator: at least
  reported: 2 Pb/s
  ours: petabits are two or more
  premises: [site.building_gpus, fabric.oversubscription, hardware.network_bandwidth]
  given: {site.gpus: 82944}  # a region: four buildings of 20,736
  note: This tests that a region's four buildings can send that much to their hub. The links between hubs are not checked.

- id: optics-reach
  report: fabric
  by: meta
  source: PROM
  text: FR4 optics reach about 10 km; only longer links need the costlier coherent optics.
  question: backbone
  result: direct_reach
  comparator: at least
  reported: 10 km
  premises: []
  break_even: fabric.direct_budget
  note: The standard rates FR4 for 2 km. Only loss is checked; dispersion may end a link sooner.

- id: deep-buffers
  report: fabric
  by: meta
  source: BAG
  text: Long links need switches with deep buffers to stay lossless.
  question: backbone
  result: shallow_reach
  comparator: at most
  reported: 100 km
  suffix: on shallow buffers
  ours: deep buffers are needed if a shallow switch cannot serve the longest links that Meta reports
  premises: [fabric.switch_bandwidth, fabric.oversubscription]
  break_even: fabric.switch_buffer

- id: nsf-balance
  report: fabric
  by: meta
  source: PROM
  text: Dynamic load balancing can replace a scheduled fabric, which sprays data over every link.
  question: balance
  result: flowlets_of_sprayed
  comparator: at least
  reported: 90%
  suffix: of what spraying carries
  ours: a replacement should carry nine tenths of what spraying does at full load
  premises: [fabric.switch_bandwidth, fabric.port_speed]
  break_even: fabric.flowlets
  switch: {fabric.flowlets: 1, fabric.path_choices: 1}
  note: >-
    Flowlets are the pieces of a flow that can take different links. Judged on one switch, without congestion control
    or reordering.

- id: plane-failover
  report: fabric
  by: meta
  source: PROM
  text: A cut fibre slows traffic but pauses no job.
  question: failover
  result: capacity_left
  comparator: at least
  reported: 50%
  suffix: of the capacity left
  ours: traffic is slowed rather than stopped if half the capacity is left
  premises: [fabric.fibre_cuts, fabric.switch_faults, fabric.plane_faults]
  break_even: fabric.routes
  switch: {fabric.routes: 1}
  note: Only the capacity left is checked. Whether a job pauses also depends on the time to reroute, which is unpublished.

- id: goodput-pretraining
  report: goodput
  by: meta
  source: PROM
  text: Goodput is over 85% in pre-training.
  question: goodput
  result: goodput
  comparator: at least
  reported: 85%
  premises: [job.gpus, site.jobs, job.mix, failures.mtbi]
  switch: {recovery.paft: false}
  break_even: recovery.restart
  note: >-
    For Prometheus we assume that the job trains on while a failed part of it restarts (PAFT); Meta does not say which jobs do.
    Nor does it say how it measures goodput. We count all wall time, planned stops included.

- id: goodput-rl
  report: goodput
  by: meta
  source: PROM
  text: Goodput is over 90% in reinforcement learning.
  question: rl
  result: goodput
  comparator: at least
  reported: 90%
  premises: [failures.mtbi]
  given:
    job.gpus: {value: 16384, range: [4096, 65536], origin: assumed, why: the size is unpublished; jobs have up to tens of thousands of GPUs}
    site.jobs: {value: 1, origin: assumed, why: the claim is about one job}
    job.mix: {value: [], origin: assumed, why: the claim is about one job}
  break_even: job.gpus
  note: >-
    The job's size is our assumption, as are PAFT and that generators and trainers work at the same time. We count the wait
    for new weights as lost; Meta may count it as work.

- id: paft-gain
  report: goodput
  by: meta
  source: FT
  text: At 100,000 GPUs, dropping a replica in place of a restart lifts effective training time from 44% to 80%.
  question: paft
  result: with_paft
  comparator: about
  reported: 80%
  tolerance: 0.5%
  given:
    job.gpus: 100k
    site.jobs: 1
    job.mix: []
    failures.mtbi: 30,000 GPU-hours  # one fault in 18 minutes
    recovery.restart: 10 min
    recovery.stall: 3 min
    recovery.replica_gpus: 8192
  switch: {recovery.stall: 10 min}  # every replica waits out the restart
  note: Both figures are the paper's arithmetic, not long-run measurements. It lets no fault strike a recovery; with random faults the gain is smaller.

- id: delta-checkpoint
  report: goodput
  by: meta
  source: PROM
  text: Writing only what has changed makes checkpoints cheap.
  question: goodput
  result: delta_saving
  comparator: at least
  reported: 50%
  suffix: of the bytes saved
  ours: we take cheap to mean that at least half of the bytes are saved
  switch: {checkpoint.deltas: 0}
  break_even: checkpoint.delta_share
  note: A language model changes nearly every weight at every step, so what has changed (the delta) is small only if it compresses.

- id: nvlink-count
  report: fleet
  by: meta
  source: PROM
  text: There are over 600,000 NVLink connections to keep healthy.
  question: fleet
  result: nvlinks
  comparator: at least
  reported: 600,000
  suffix: connections
  premises: [job.gpus, site.jobs, job.mix, spares.slice, spares.reserve]
  note: We count only the GPUs installed for one job, spares included. Hundreds of thousands of GPUs would have millions.

- id: burn-in
  report: fleet
  by: meta
  source: PROM
  text: Burn-in, telemetry and retirement remove weak links and memory before jobs meet them.
  question: fleet
  result: weak_caught
  comparator: at least
  reported: 50%
  suffix: of weak trays caught
  ours: we take it to mean that most weak trays are gone before they interrupt a job
  premises: [failures.mtbi]
  switch: {failures.burn_in: 0 s, failures.weak_flagged: 0%}
  break_even: failures.burn_in
  note: Only burn-in and telemetry count here, since retirement acts after a job has met the fault.

- id: firmware-rollout
  report: fleet
  by: meta
  source: PROM
  text: New firmware reaches 100,000 GPUs in a few hours.
  question: fleet
  result: rollout
  comparator: at most
  reported: 5 h
  ours: we take a few hours to mean five or fewer
  given: {job.gpus: 100k}
  break_even: site.wave_share
  note: The time follows from the size and length of a wave, both unpublished, and not from the number of GPUs.

- id: pod-upgrade
  report: fleet
  by: meta
  source: PROM
  text: The time within which nine pods (groups of servers) in ten are upgraded fell from over 7 hours to 2.
  reported: 2 h
  needs: the size of a pod, and the upgrade times of its servers before and after
  note: Faster servers, fewer very slow ones, or not waiting for the slowest could each give it.

- id: bag-reach
  report: training
  by: meta
  source: PROM
  text: One synchronous job can span buildings from 2 km to over 100 km apart.
  question: distance
  result: split_slowdown
  comparator: at most
  reported: 5%
  suffix: slower
  ours: no figure is published; a job whose step is under 5% longer at 100 km is still worth running
  premises: [job.gpus, fabric.oversubscription]
  given: {fabric.distance: 100 km}
  break_even: collective.window
  note: The slowdown is that of the whole split, against one building. The layout is free to suit the links, and the software is taken to hide what it can.

- id: long-haul
  report: training
  by: coverage
  source: COVERAGE
  text: Between Ohio and Louisiana, distance stops mattering to a training job.
  question: distance
  result: slowdown
  comparator: at most
  reported: 1%
  suffix: slower
  ours: no figure is published; 1% is the day-to-day variation in Llama 3's throughput
  premises: [job.gpus]
  given:
    fabric.distance: {value: 1500 km, range: [1100 km, 2200 km], origin: assumed, why: the sites are about 1100 km apart and fibre routes are up to twice as long}
  break_even: collective.window
  note: The slowdown is that of the distance and of a link that a carrier sells, against the same buildings side by side.

- id: metadata-legacy
  report: read-path
  by: meta
  source: STOR
  text: Three chained metadata lookups, some across regions, took hundreds of milliseconds.
  question: read_path
  result: legacy_lookup
  comparator: between
  reported: [100 ms, 1 s]
  ours: we read "hundreds" as a mean between a hundred and a thousand
  premises: []
  switch: {storage.remote_lookups: 0}
  break_even: storage.region_round_trip
- id: metadata-flat
  report: read-path
  by: meta
  source: STOR
  text: One cached lookup takes 1 to 2 ms.
  question: read_path
  result: flat_lookup
  comparator: at most
  reported: 2 ms
  premises: []
  switch: {storage.plan_hit_rate: 0%}
  note: >-
    A read plan says where an object's data is. We average over hits and misses of its cache, which is the stricter
    reading. A faster lookup meets the claim.
- id: tail-stall
  report: read-path
  by: meta
  source: STOR
  text: At 100,000 GPUs, step time is set by the worst read of each step.
  question: stall
  result: slowest_over_median
  comparator: at least
  reported: 10
  suffix: times the median read
  ours: the tail rules if a typical step's slowest read takes ten times the median read
  premises: [storage.readers]
  given: {job.gpus: 100k, storage.hedge_after: never}
  switch: {storage.readers: 1}
  break_even: storage.latency_p99
  note: >-
    This tests that the wait for data is set by the worst read, not the typical one. It is judged without resending
    slow reads or fetching ahead, which are the cures.
- id: owl-hit
  report: read-path
  by: meta
  source: STOR
  text: Spare host memory, shared between peers, serves 80% of reads.
  question: tiers
  result: served_memory
  comparator: at least
  reported: 80%
  premises: [storage.peer_sharing, storage.workload, storage.trace]
  switch: {storage.peer_sharing: false}
  break_even: storage.passes
  note: An object's first read always misses, so the claim needs that much sharing, however large the cache.
- id: thundering-herd
  report: read-path
  by: coverage
  source: COVERAGE
  text: Peer sharing and direct reads survive a million GPUs starting at once.
  question: startup
  result: start_time
  comparator: at most
  reported: 5 min
  suffix: to load
  ours: loading should take no longer than the quickest whole restarts reported for Meta's research clusters
  premises: [storage.peer_sharing, storage.concurrency]
  switch: {storage.peer_sharing: false}
  given: {job.gpus: 1M}
  note: Only the time to move the bytes is counted. The servers that introduce hosts to one another are not modelled.

- id: disk-tier
  report: tiers
  by: meta
  source: BF
  text: Head nodes of 216 disks carry exabytes.
  question: storage_nodes
  result: capacity_bandwidth
  comparator: at least
  reported: 2 TB/s
  suffix: from an exabyte of disks
  ours: the disks that hold one exabyte should also deliver what Llama 3's flash storage sustained
  premises: [storage.node_disks]
  given: {storage.dataset: 1 EB, storage.trace: ""}
  break_even: storage.request_size
- id: blog-hit-rate
  report: tiers
  by: blog
  source: BLOG
  text: 1 TB of flash in each host serves 92% of reads, in front of a warm tier that holds 30% of the data.
  question: tiers
  result: served_flash
  comparator: at least
  reported: 92%
  premises: []
  given:
    job.gpus: 8
    hardware.tray_gpus: 8
    storage.host_memory: 0 B
    storage.host_flash: 1 TB
    storage.trace: ""
    storage.workload: epochs
    storage.dataset: {value: 10 TB, range: [1 TB, 100 TB], origin: assumed, why: "one host's share of the data, from just fitting to a hundred times too large"}
  break_even: storage.dataset
  note: >-
    Judged for one host and its share of the data, shuffled afresh for each pass, with a cache that drops the least
    recently used object.
- id: blog-step-io
  report: tiers
  by: blog
  source: BLOG
  text: A step's I/O takes 1.8 ms on average, with 256 MB shards read at 2 µs a 4 KB page.
  question: tiers
  result: object_time
  comparator: at most
  reported: 1.8 ms
  premises: []
  given: {storage.object_size: 256 MB, storage.host_flash_bandwidth: 2.048 GB/s, storage.trace: ""}
  note: The claimed figure is the sum of the latencies on a miss, and leaves out the time to move the shard.
- id: blog-speedup
  report: tiers
  by: blog
  source: BLOG
  text: Cutting stalls from 12% to 4% made epochs 1.8 times faster.
  question: tiers
  result: speedup
  comparator: at least
  reported: 1.8
  suffix: times as fast
  premises: []
  given: {storage.time_stalled_now: 12%, storage.time_stalled_target: 4%, storage.trace: ""}
- id: blog-hot-share
  report: tiers
  by: blog
  source: BLOG
  text: Each further 10% of the working set held in host flash removes 8% of stall time, and utilisation stays over 95%.
  question: tiers
  result: next_tenth
  comparator: at least
  reported: 8%
  premises: []
  given:
    job.gpus: 8
    hardware.tray_gpus: 8
    storage.host_flash: 1 TB
    storage.trace: ""
    storage.workload: epochs
    storage.dataset: {value: 3 TB, range: [1.1 TB, 10 TB], origin: assumed, why: from nine tenths of a host's data held hot to one tenth}
  break_even: storage.dataset
  note: >-
    This tests one further tenth, with stall time in proportion to misses. For every tenth to do as well, the cache
    must pin its data: one that drops the least recently used object gains little from its first tenths. Utilisation
    also needs a read rate, so it is not judged.
- id: blog-credits
  report: tiers
  by: blog
  source: BLOG
  text: Credits guarantee each pod 200 GB/s, and lend it up to 400 GB/s.
  question: startup
  result: pod_share
  comparator: at least
  reported: 200 GB/s
  premises: []
  given: {storage.pod_ceiling: 400 GB/s}
  break_even: storage.bandwidth
  note: Credits divide a link and cannot add to it. We have no figure for the post's link or its number of pods.
- id: blog-erasure
  report: tiers
  by: blog
  source: BLOG
  text: 12 shards with 8 of data cost 1.5 times the space and give 99.999% durability.
  question: storage_nodes
  result: annual_loss
  comparator: at most
  reported: 0.001%
  suffix: chance of losing a stripe in a year
  premises: []
  given: {storage.data_shards: 8, storage.parity_shards: 4, storage.trace: ""}
  note: Read as the chance of losing one set of shards in a year, to independent disk failures alone.
- id: blog-ssd-wear
  report: tiers
  by: blog
  source: BLOG
  text: Flash under near-constant writing lasts about two years.
  question: storage_nodes
  result: flash_life
  comparator: about
  reported: 2 years
  tolerance: 0.5 years
  premises: []
  given:
    storage.consumption: 5 GB/s
    storage.trace: ""
    storage.workload: one_pass
    storage.policy: lru
    storage.regional_flash: {value: 32 TB, range: [16 TB, 128 TB], origin: assumed, why: the flash in one node}
  break_even: storage.regional_flash
  note: >-
    Judged for the flash of one shared node, filled without pause at the post's own 5 GB/s. The claim warns of a short
    life, so a much longer one misses too.
- id: blog-small-cluster
  report: tiers
  by: blog
  source: BLOG
  text: Local flash in front of an object store cuts stalls from 10% to 3%, and training time by 30%.
  question: tiers
  result: time_saved
  comparator: at least
  reported: 30%
  premises: []
  given: {storage.time_stalled_now: 10%, storage.time_stalled_target: 3%, storage.trace: ""}

- id: power-swing
  report: power
  by: meta
  source: PROM
  text: A training job's load swings by 30-40%.
  question: power
  result: swing
  comparator: between
  reported: [30%, 40%]
  premises: [hardware.platform, power.high, power.low, power.floor, power.limit]
  note: Meta does not say where it meters. This is the drop within a training step at the job's racks, before any battery. A public run on 512 H100s, metered slowly, swung less; see the validation report.

- id: power-step
  report: power
  by: meta
  source: PROM
  text: A job that starts or pauses moves tens of megawatts in seconds.
  question: power
  result: start_power
  comparator: at least
  reported: 20 MW
  ours: twenty is the least that can be called tens.
  premises: [job.gpus, hardware.platform, power.high, power.limit]

- id: dimmer
  report: power
  by: meta
  source: DIM
  text: Lowering GPU power limits keeps training under the electrical ceiling.
  question: waveform
  result: time_over_ceiling
  comparator: at most
  reported: 1%
  suffix: of the time over the ceiling
  ours: breakers ride through overloads of a few seconds, so we allow one second in a hundred.
  premises: [hardware.platform, site.feed, power.dimmer, power.dimmer_poll, power.curtailment]
  switch: {power.dimmer: false}
  given:
    site.gpus: 83k
    power.ceiling: 150 MW
    power.capacitor_energy: {value: 0 J, origin: assumed, why: the Dimmer is judged alone}
    power.rack_battery_energy: {value: 0 J, origin: assumed, why: the Dimmer is judged alone}
    power.site_battery_energy: {value: 0 J, origin: assumed, why: the Dimmer is judged alone}
    power.period: {value: 6 s, range: [2 s, 30 s], origin: assumed, why: usual step times of large models}
    power.duty: {value: 80%, range: [60%, 95%], origin: assumed, why: from a deep pipeline to well-hidden traffic}
    power.duration: {value: 1 h, origin: assumed, why: long enough for checkpoints and a fault}
    power.time_step: {value: 100 ms, origin: assumed, why: well under the polling interval}
  note: >-
    The Dimmer is Meta's controller for this. We judge our own version of it on the site in Meta's paper (83,000 GPUs,
    150 MW, taken to include cooling). The reported loss of speed at a lower limit is an input here, so it is not checked.

- id: power-buffers
  report: power
  by: meta
  source: PROM
  text: Capacitors, rack batteries and site batteries absorb the swings.
  question: power
  result: swing_absorbed
  comparator: at least
  reported: 90%
  suffix: of the swing absorbed
  ours: we take a swing as absorbed when a tenth or less is left.
  premises: [hardware.platform]
  switch: {power.capacitor_energy: 0 J, power.rack_battery_energy: 0 J, power.site_battery_energy: 0 J}
  note: Meta gives no sizes. This is the swing within a step under ideal control; a job that stops needs far more.

- id: closed-loop-water
  report: power
  by: meta
  source: PROM
  text: Closed-loop liquid cooling uses the least water.
  question: site
  result: closed_loop_water
  comparator: at most
  reported: 1
  suffix: as a ratio to the next kind's water
  ours: least means no more than the thriftier of the other two kinds, for the same IT load.
  premises: []
  note: >-
    This only compares the evaporation that we assume for each kind of cooling, so it is no evidence about Meta's
    buildings. It leaves out the water that the extra electricity takes at the power station.

- id: gigawatt
  report: million
  by: meta
  source: PROM
  text: The finished system, of about a million GPUs, is gigawatt-scale.
  question: cluster
  result: all_racks_power
  comparator: at least
  reported: 1 GW
  premises: [hardware.platform]
  given:  # a million GPUs in all, so no spares on top
    job.gpus: 1M
    spares.slice: auto
    spares.reserve: 0%
    site.other_platforms: []
    site.jobs: 1
    job.mix: []
  note: This counts racks alone, all of one platform. Network, storage and cooling come on top.

- id: goodput-million
  report: million
  by: coverage
  source: COVERAGE
  text: Goodput of 85% holds for one job on a million GPUs.
  question: goodput
  result: goodput
  comparator: at least
  reported: 85%
  premises: [failures.mtbi]
  given: {job.gpus: 1M, site.jobs: 1, job.mix: []}
  break_even: failures.mtbi
  note: >-
    PAFT lets a job train on while a failed group of its GPUs restarts. Meta reports no job of this size; its figure is
    for jobs of tens of thousands of GPUs.
