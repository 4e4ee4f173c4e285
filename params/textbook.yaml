# The classical models alone, so that exact answers exist to check against.
extends: null
values:
  hardware.platform: {value: catalina, origin: assumed, why: domains of 72 GPUs}
  hardware.tray_gpus: {value: 1, origin: assumed, why: a fault takes one GPU}
  job.gpus: {value: 32768, origin: assumed, why: the reference case}

  # Independent faults, each of which interrupts the job and takes hardware out
  spares.slice: {value: 64, origin: assumed, why: the reference case}
  spares.reserve: {value: 2%, origin: assumed, why: the reference case}
  spares.slice_block: {value: 1, origin: assumed, why: any slice will do}
  failures.mtbi: {value: "47,000 GPU-hours", origin: assumed, why: the reference case}
  failures.baseline_mtbi: {value: 192 GPU-hours, origin: assumed, why: the reference case}
  failures.hardware_share: {value: 100%, origin: assumed, why: every interruption is a hardware fault}
  failures.repair: {value: 72 h, origin: assumed, why: the reference case}
  failures.domain_mtbf: {value: never, origin: assumed, why: no fault takes a whole domain}

  # Ingestion that only the link limits
  storage.ingest_disk_bandwidth: {value: unlimited, origin: assumed, why: only the link limits a copy}
  storage.ingest_copy_metadata: {value: 0 s, origin: assumed, why: only the link limits a copy}
  storage.ingest_list_metadata: {value: 0 s, origin: assumed, why: only the link limits a copy}
  storage.ingest_setup: {value: 0 s, origin: assumed, why: only the link limits a copy}

  # One blocking checkpoint after each interval, and one fixed time to recover
  checkpoint.interval: {value: 600 s, origin: assumed, why: the reference case}
  checkpoint.pause: {value: 10 s, origin: assumed, why: the reference case}
  checkpoint.size: {value: 0 B, origin: assumed, why: the pause and the restart cover all writing and loading}
  recovery.restart: {value: 600 s, origin: assumed, why: the reference case}
  recovery.restart_per_gpu: {value: 0 s, origin: assumed, why: the restart time is the whole recovery}
  recovery.detection: {value: 0 s, origin: assumed, why: the restart time is the whole recovery}
  recovery.shortage: {value: borrow, origin: assumed, why: the job never waits for spares}
  recovery.shrink_gpus: {value: 1, origin: assumed, why: a job that shrinks can use any number of domains}
  recovery.maintenance_interval: {value: never, origin: assumed, why: no planned stops}
  failures.building_mtbf: {value: never, origin: assumed, why: no fault takes a building}

  # A run is its steps and its stops
  job.layout_loss: {value: 0%, origin: assumed, why: the classical model}
  job.software_loss: {value: 0%, origin: assumed, why: the classical model}

  cost.storage_node: {value: 0 USD, origin: assumed, why: only drives are priced}

  # Faults are independent
  failures.burst_size: {value: 1, origin: assumed, why: the classical model}
  failures.bad_spread: {value: 0, origin: assumed, why: the classical model}

  # One lognormal read a reader a step, and one LRU cache
  storage.readers: {value: 25000, origin: assumed, why: the reference case}
  storage.latency_median: {value: 5 ms, origin: assumed, why: the reference case}
  storage.latency_p99: {value: 50 ms, origin: assumed, why: the reference case}
  storage.slow_share: {value: 0%, origin: assumed, why: the classical model}
  storage.epoch_start: {value: 0 s, origin: assumed, why: the classical model}
  storage.save_efficiency: {value: 100%, origin: assumed, why: bandwidths are met in full}
  storage.load_efficiency: {value: 100%, origin: assumed, why: bandwidths are met in full}
  storage.prefetch_window: {value: 300 ms, origin: assumed, why: the reference case}

  # Power: a square wave of GPUs alone
  power.high: {value: 1200 W, origin: assumed, why: the reference case}
  power.low: {value: 800 W, origin: assumed, why: the reference case}
  power.period: {value: 10 s, origin: assumed, why: the reference case}
  power.duty: {value: 80%, origin: assumed, why: the reference case}
  power.jitter: {value: 0 s, origin: assumed, why: every host changes phase at once}
  power.host_load: {value: 0%, origin: assumed, why: GPUs alone}
